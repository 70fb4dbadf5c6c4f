/* Bodies are sent through curved, cut and turning walls, and past them. */
#include "audit/forgery.h"
#include "base/memory.h"
#include <stdio.h>

/* A ball flies from the origin along x at 1 m/s. */
static Finding verdict_on_flight(int dimension, const char *wall, double radius, double span)
{
    const char *z = dimension == 3 ? ", 0" : "";
    Forgery forgery = forgery_of(world_from("model: impulse\nuntil: 9\nwalls: [%s]\n"
                                            "bodies: [{position: [0, 0%s], velocity: [1, 0%s], radius: %g}]",
                                            wall, z, z, radius));
    forge_flight(&forgery, span);
    return verdict_on(&forgery);
}

/* The flight is sound until the ball's surface reaches the wall at x = 2, and not once it is through. */
static void assert_stands_at_two(int dimension, const char *wall)
{
    assert_int_equal(verdict_on_flight(dimension, wall, 0.1, 1.8999).kind, FINDING_NONE);
    const Finding touching = verdict_on_flight(dimension, wall, 0.1, 1.91);
    assert_int_equal(touching.kind, FINDING_OVERLAP);
    assert_near(touching.seen, 0.01, 1e-12);
    const Finding through = verdict_on_flight(dimension, wall, 0.1, 2.7);
    assert_int_equal(through.kind, FINDING_OVERLAP);
    assert_near(through.time, 2, 0.1);
}

TEST(every_shape_stands_where_the_scene_puts_it)
{
    assert_stands_at_two(2, "{center: [0, 0], radius: 2}");
    assert_stands_at_two(2, "{center: [5, 0], radius: 3, arc: [3, 4]}");
    assert_stands_at_two(2, "{points: [[-1, 5], [2, 5], [2, -1], [-1, -1]]}");
    assert_stands_at_two(2, "{points: [[2, 5], [-1, 5], [-1, -1], [2, -1]], closed: true}");
    assert_stands_at_two(3, "{center: [0.5, 0, 0], radius: 1.5}");
    assert_stands_at_two(3, "{from: [0, 0, -1], to: [0, 0, 1], radius: 2, spin: [0, 0, 7]}");
    assert_stands_at_two(3, "{point: [0, 0, 0], axis: [1, 0, 0], profile: [[0, 1], [2, 1], [2, 0]]}");
}

TEST(a_ball_may_leave_by_an_opening)
{
    assert_int_equal(verdict_on_flight(2, "{center: [0, 0], radius: 2, arc: [0.06, 6.2]}", 0.1, 3).kind, FINDING_NONE);
    assert_int_equal(verdict_on_flight(2, "{points: [[2, 5], [-1, 5], [-1, -1], [2, -1]]}", 0.1, 3).kind, FINDING_NONE);
    assert_int_equal(verdict_on_flight(3, "{from: [0, 0, 0], to: [2, 0, 0], radius: [1, 0.11]}", 0.1, 3).kind,
                     FINDING_NONE);
    assert_int_equal(verdict_on_flight(3, "{from: [0, 0, 0], to: [2, 0, 0], radius: [1, 0.05]}", 0.1, 3).kind,
                     FINDING_OVERLAP);
}

TEST(a_point_is_seen_to_cross_a_face)
{
    const Finding finding = verdict_on_flight(2, "{center: [0, 1.5], radius: 2.5}", 0, 2.7);
    assert_int_equal(finding.kind, FINDING_CROSSING);
    assert_near(finding.time, 2, 0.01);
    assert_int_equal(verdict_on_flight(2, "{center: [0, 1.5], radius: 2.5}", 0, 1.999).kind, FINDING_NONE);
    assert_int_equal(verdict_on_flight(2, "{points: [[2, 0.001], [2, 1], [3, 1]]}", 0, 2.7).kind, FINDING_NONE);
}

/* The paddle hangs from (2, 1), and is level at first. It points down at t = 2 if it turns at pi / 4. */
TEST(a_wall_is_met_where_its_motion_has_taken_it)
{
    assert_int_equal(verdict_on_flight(2, "{from: [2, 1], to: [0.8, 1], spin: pi/4}", 0.1, 3).kind, FINDING_OVERLAP);
    assert_int_equal(verdict_on_flight(2, "{from: [2, 1], to: [0.8, 1], spin: -pi/4}", 0.1, 3).kind, FINDING_NONE);
    assert_int_equal(verdict_on_flight(2, "{from: [2, 2], to: [2, 3], velocity: [0, -1.2]}", 0.1, 3).kind,
                     FINDING_OVERLAP);
    assert_int_equal(verdict_on_flight(2, "{from: [2, 2], to: [2, 3], velocity: [0, -0.8]}", 0.1, 3).kind,
                     FINDING_NONE);
}

/* A square at x = 2, in enough triangles for the index to have some depth. The flight meets it at a vertex. */
TEST(a_mesh_is_searched_through_its_index)
{
    enum { SIDE = 21 };
    FILE *file = fopen("audited-square.obj", "w");
    assert_non_null(file);
    for (int k = 0; k < SIDE * SIDE; k++) assert_true(fprintf(file, "v 2 %d %d\n", k / SIDE - 3, k % SIDE - 15) > 0);
    for (int k = 1; k < SIDE * (SIDE - 1); k++)
        if (k % SIDE != 0) assert_true(fprintf(file, "f %d %d %d %d\n", k, k + 1, k + SIDE + 1, k + SIDE) > 0);
    assert_int_equal(fclose(file), 0);
    assert_stands_at_two(3, "{mesh: audited-square.obj, scale: 1}");
    assert_int_equal(verdict_on_flight(3, "{mesh: audited-square.obj, scale: 1, offset: [0, 3.11, 0]}", 0.1, 3).kind,
                     FINDING_NONE);
    assert_int_equal(remove("audited-square.obj"), 0);
}

/* A disk of 1 kg meets a drum whose surface runs at 4 m/s. With no rebound lost, the normal impulse is 2 N s. */
static FindingKind verdict_in_drum(double friction_impulse)
{
    Forgery forgery = forgery_of(world_from("model: impulse\nuntil: 9\nmaterial: {friction: 0.1}\n"
                                            "walls: [{center: [0, 0], radius: 2, spin: 2}]\n"
                                            "bodies: [{position: [0, 0], velocity: [1, 0], radius: 0.5}]"));
    forge_flight(&forgery, 1.5);
    forge_impact(&forgery, 0, wall_id(0),
                 (Body[2]){{.velocity = vec3(-1, friction_impulse, 0), .spin = vec3(0, 0, 4 * friction_impulse)}});
    return verdict_on(&forgery).kind;
}

TEST(friction_in_an_impact_follows_a_turning_surface)
{
    assert_int_equal(verdict_in_drum(0.2), FINDING_NONE);
    assert_int_equal(verdict_in_drum(0), FINDING_IMPACT_FRICTION);
    assert_int_equal(verdict_in_drum(-0.2), FINDING_IMPACT_FRICTION);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_stands_where_the_scene_puts_it),
        cmocka_unit_test(a_ball_may_leave_by_an_opening),
        cmocka_unit_test(a_point_is_seen_to_cross_a_face),
        cmocka_unit_test(a_wall_is_met_where_its_motion_has_taken_it),
        cmocka_unit_test(a_mesh_is_searched_through_its_index),
        cmocka_unit_test(friction_in_an_impact_follows_a_turning_surface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
