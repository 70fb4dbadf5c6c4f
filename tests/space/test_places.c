/* One contact for each place, on curved walls and in 3D. test_seams.c has straight walls in 2D. */
#include "space/walls.h"

static const double radius = 0.2;

typedef struct {
    Vec3 force;
    double energy;
    size_t places;
} Load;

/* Of unit springs. */
static Load load_at(const Setup *setup, Vec3 centre)
{
    NearbyPieces list = {0};
    Load load = {0};
    assert_true(list_places(setup->wall_set, &(Vicinity){.centre = centre, .reach = radius}, 1e-14, &list));
    find_creases(list.touches, list.count);
    for (size_t k = 0; k < list.count; k++) {
        const PieceTouch *touch = &list.touches[k];
        if (touch->place != k) continue;
        const double depth = radius - touch->distance, shared = fmax(radius - touch->crease.distance, 0);
        load.places++;
        load.energy += (depth * depth - shared * shared) / 2;
        load.force = vec3_add_scaled(load.force, touch->normal, depth - shared * touch->crease.slope[0]);
        load.force =
            vec3_add_scaled(load.force, list.touches[touch->crease.other].normal, -shared * touch->crease.slope[1]);
    }
    nearby_release(&list);
    return load;
}

TEST(cutting_or_repeating_a_surface_changes_no_force)
{
    static const struct {
        int dimension;
        const char *whole, *cut;
    } pairs[] = {
        {2, "{center: [0, 0], radius: 0.5}",
         "{center: [0, 0], radius: 0.5, arc: [0, 0.1]}, {center: [0, 0], radius: 0.5, arc: [0.1, 3]}, "
         "{center: [0, 0], radius: 0.5, arc: [2.5, 0]}"},
        {3, "{from: [0, 0, -2], to: [0, 0, 2], radius: [0.3, 0.7]}",
         "{point: [0, 0, 0], axis: [0, 0, 1], profile: [[-2, 0.3], [0, 0.5], [0.1, 0.51], [2, 0.7]]}"},
        {3, "{mesh: 1, scale: 1e-90}", "{mesh: 13, scale: 1e-90}, {mesh: 4, scale: 1e-90}"},
        {3, "{mesh: 1, scale: 1e-90}", "{point: [0, 0, 0], axis: [0, 0, 1], profile: [[0, 0], [0, 0.3], [0, 2]]}"},
        {3, "{mesh: 7}", "{mesh: 7}, {mesh: 7}"},
    };
    uint64_t draws = 0;
    for (size_t k = 0; k < COUNT_OF(pairs); k++) {
        Setup whole = walls_from(pairs[k].dimension, "walls: [%s]", pairs[k].whole);
        Setup cut = walls_from(pairs[k].dimension, "walls: [%s]", pairs[k].cut);
        size_t touching = 0;
        for (int trial = 0; trial < 3000; trial++) {
            const Vec3 centre = vector_within(&draws, whole.dimension, 0.7);
            if (any_wall_within(whole.wall_set, &(Vicinity){.centre = centre, .reach = radius / 2})) continue;
            const Load a = load_at(&whole, centre), b = load_at(&cut, centre);
            assert_int_equal(a.places, b.places);
            assert_below(vec3_length(vec3_sub(a.force, b.force)), 1e-9);
            touching += a.places > 0;
        }
        assert_true(touching > 200);
        setup_release(&whole);
        setup_release(&cut);
    }
}

/* The force has no jump, and its work is the change in energy. */
static void assert_smooth_on(Setup setup, Vec3 from, Vec3 to, size_t most_places)
{
    enum { STEPS = 4000 };
    const Vec3 move = vec3_scale(vec3_sub(to, from), 1.0 / STEPS);
    Load before = load_at(&setup, from);
    double energy = before.energy;
    size_t places = 0;
    for (int step = 1; step <= STEPS; step++) {
        const Load now = load_at(&setup, vec3_add_scaled(from, move, step));
        energy -= vec3_dot(vec3_add(now.force, before.force), move) / 2;
        assert_below(vec3_length(vec3_sub(now.force, before.force)), 3 * vec3_length(move));
        assert_near(now.energy, energy, 1e-8);
        places = now.places > places ? now.places : places;
        before = now;
    }
    assert_int_equal(places, most_places);
    setup_release(&setup);
}

static void assert_smooth(int dimension, const char *walls, Vec3 from, Vec3 to, size_t most_places)
{
    assert_smooth_on(walls_from(dimension, "walls: [%s]", walls), from, to, most_places);
}

/* Folded along x = 0, which is an edge of its triangles if the number of rows is even. */
static Setup folded_sheet(int rows, double slope)
{
    Setup setup = walls_from(3, "walls: {mesh: %d}", rows);
    for (size_t i = 0; i < setup.walls->vertex_count; i++)
        setup.walls->vertices[i].z = slope * fabs(setup.walls->vertices[i].x);
    assert_true(wall_set_build(&setup));
    return setup;
}

TEST(forces_are_continuous_over_the_fold_of_a_mesh_however_fine)
{
    for (int rows = 2; rows < 100; rows *= 4) {
        assert_smooth_on(folded_sheet(rows, 0.05), vec3(-0.15, -0.1, 0.19), vec3(0.15, 0.1, 0.19), 2);
        assert_smooth_on(folded_sheet(rows, 0.3), vec3(-0.15, -0.1, 0.19), vec3(0.15, 0.13, 0.19), 2);
        assert_smooth_on(folded_sheet(rows, -0.2), vec3(-0.15, -0.1, 0.17), vec3(0.15, 0.1, 0.17), 1);
    }
}

TEST(forces_are_continuous_over_joints_and_bends)
{
    const Vec3 left = vec3(-0.15, 0.19, 0), right = vec3(0.15, 0.19, 0);
    assert_smooth(2, "{from: [-1, 0], to: [0, 0]}, {center: [0, 1], radius: 1, arc: [-pi/2, 0]}", left, right, 1);
    assert_smooth(2, "{point: [0, 0], normal: [0, 1]}, {center: [0, 1], radius: 1}", left, right, 1);
    assert_smooth(2, "{from: [-1, 0.1], to: [0, 0]}, {center: [0, 1], radius: 1, arc: [-pi/2, 0]}", left, right, 2);
    assert_smooth(2, "{from: [-1, 0.1], to: [0, 0]}, {center: [0, -1], radius: 1, arc: [0, pi/2]}", left, right, 2);
    assert_smooth(2, "{center: [0.05, 1], radius: 1}, {center: [-0.05, 1], radius: 1}", left, right, 2);
    assert_smooth(3, "{point: [0, 1, 0], axis: [1, 0, 0], profile: [[-1, 0.9], [0, 1], [1, 0.95]]}", left,
                  vec3(0.15, 0.19, 0.05), 2);
    assert_smooth(3, "{point: [0, 1, 0], axis: [1, 0, 0], profile: [[-1, 1.1], [0, 1], [1, 1.2]]}", left, right, 1);
}

TEST(a_ball_in_a_funnel_or_on_a_hole_crosses_the_axis_smoothly)
{
    assert_smooth(3, "{from: [0, 0, 0], to: [0, 0, 1], radius: [0, 0.75]}", vec3(-0.03, 0, 0.31), vec3(0.03, 0, 0.31),
                  2);
    assert_smooth(3, "{from: [0, 0, 0], to: [0, 0, 0.1], radius: [0, 1]}", vec3(-0.1, 0, 0.19), vec3(0.1, 0, 0.19), 2);
    assert_smooth(3, "{from: [0, 0, 0], to: [0, 0, -1], radius: 0.15}", vec3(-0.03, 0, 0.12), vec3(0.03, 0, 0.12), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cutting_or_repeating_a_surface_changes_no_force),
        cmocka_unit_test(forces_are_continuous_over_the_fold_of_a_mesh_however_fine),
        cmocka_unit_test(forces_are_continuous_over_joints_and_bends),
        cmocka_unit_test(a_ball_in_a_funnel_or_on_a_hole_crosses_the_axis_smoothly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
