/* Pieces, poses and searches, against brute force and closed forms. */
#include "base/memory.h"
#include "space/boundary/gap_bound.h"
#include "space/overlap.h"
#include "space/walls.h"
#include "world/setup_table.h"

static const struct {
    int dimension;
    const char *keys;
} shapes[] = {
    {2, "from: [-0.7, 0.2], to: [0.9, -0.4]"},
    {2, "center: [0.1, 0.2], radius: 0.8"},
    {2, "centre: [0.1, 0.2], radius: 0.8, arc: [1, 2.5]"},
    {2, "centre: [0.1, 0.2], radius: 0.8, arc: [2, 1]"},
    {2, "points: [[0, 0], [1, 0], [1, 0], [0.2, 0.3], [0.5, 1], [-1, 0.4], [-0.5, -1]], closed: true"},
    {3, "center: [0.1, 0.2, 0], radius: 0.8"},
    {3, "from: [-0.5, 0.1, 0], to: [0.6, 0.4, 0.3], radius: 0.5"},
    {3, "from: [0, 0, -0.5], to: [0.2, 0.1, 0.7], radius: [0, 0.8]"},
    {3, "point: [0, 0, 0], axis: [1, 2, 2], profile: [[0, 0], [0, 0.7], [0.5, 0.9], [0.8, 0.2]]"},
    {3, "mesh: 5"},
};

static const char *const motions[2][3] = {
    {"", ", velocity: [0.3, -0.2], amplitude: [0.1, 0.2], frequency: 1.3", ", spin: 2, pivot: [0.3, 0.1]"},
    {"", ", velocity: [0.3, -0.2, 0.1], amplitude: [0.1, 0.2, 0], frequency: 1.3",
     ", spin: [1, -2, 0.5], pivot: [0.3, 0.1, 0]"}};

static PiecePoint nearest_of_all(const WallSet *set, Vec3 point, uint32_t *piece)
{
    PiecePoint best = {.distance = INFINITY};
    for (uint32_t i = 0; i < set->piece_count; i++) {
        const PiecePoint near = piece_nearest(&set->pieces[i], point);
        if (near.distance >= best.distance) continue;
        best = near;
        *piece = i;
    }
    return best;
}

typedef struct {
    Vec3 point;
    double distance, measure;
} Drawn;

static void sample_facet(void *context, const Vec3 *points, int count)
{
    enum { CUTS = 24 };
    Drawn *drawn = context;
    const Vec3 first = vec3_sub(points[1], points[0]), second = vec3_sub(points[count - 1], points[0]);
    drawn->measure += count == 2 ? vec3_length(first) : vec3_length(vec3_cross(first, second)) / 2;
    for (int i = 0; i <= CUTS && isfinite(drawn->point.x); i++) {
        for (int j = 0; i + j <= CUTS; j++) {
            const Vec3 at = vec3_add_scaled(vec3_add_scaled(points[0], first, 1.0 * i / CUTS), second, 1.0 * j / CUTS);
            drawn->distance = fmin(vec3_length(vec3_sub(at, drawn->point)), drawn->distance);
        }
    }
}

TEST(the_nearest_point_is_on_the_wall_and_no_drawn_point_is_nearer)
{
    uint64_t draws = 0;
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        Setup setup = walls_from(shapes[s].dimension, "walls: {%s}", shapes[s].keys);
        for (int trial = 0; trial < 40; trial++) {
            Drawn drawn = {vector_within(&draws, setup.dimension, 1.5), INFINITY, 0};
            uint32_t piece = 0;
            const PiecePoint near = nearest_of_all(setup.wall_set, drawn.point, &piece);
            wall_draw(setup.wall_set, 0, 40, sample_facet, &drawn);
            assert_below(near.distance, drawn.distance + 0.006);
            assert_below(drawn.distance, hypot(near.distance, 0.04) + 0.006);
            const Vec3 foot = vec3_add_scaled(drawn.point, near.normal, -near.distance);
            assert_near(nearest_of_all(setup.wall_set, foot, &piece).distance, 0, 1e-14);
        }
        setup_release(&setup);
    }
}

TEST(outlines_have_the_length_or_area_of_their_closed_forms)
{
    const struct {
        size_t shape;
        double measure;
    } known[] = {{1, 1.6 * PI},      {2, 0.8 * 1.5},       {3, 0.8 * (2 * PI - 1)},
                 {5, 4 * PI * 0.64}, {6, PI * sqrt(1.39)}, {7, PI * 0.8 * sqrt(1.49 + 0.64)}};
    for (size_t k = 0; k < COUNT_OF(known); k++) {
        Setup setup = walls_from(shapes[known[k].shape].dimension, "walls: {%s}", shapes[known[k].shape].keys);
        Drawn drawn = {.point.x = NAN};
        wall_draw(setup.wall_set, 0, 400, sample_facet, &drawn);
        assert_near(drawn.measure / known[k].measure, 1, 1e-4);
        setup_release(&setup);
    }
}

TEST(the_normal_and_the_curvature_are_the_derivatives_of_the_distance)
{
    uint64_t draws = 0;
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        Setup setup = walls_from(shapes[s].dimension, "walls: {%s}", shapes[s].keys);
        for (uint32_t trial = 0; trial < 500; trial++) {
            const Piece *piece = &setup.wall_set->pieces[trial % setup.wall_set->piece_count];
            const Vec3 point = vector_within(&draws, setup.dimension, 1.5);
            const Vec3 move = vector_within(&draws, setup.dimension, 1e-7);
            const PiecePoint near = piece_nearest(piece, point), after = piece_nearest(piece, vec3_add(point, move));
            const Curvature curvature = piece_curvature(piece, point, &near);
            const Vec3 turn = vec3_sub(after.normal, near.normal);
            assert_near(after.distance - near.distance, vec3_dot(near.normal, move), 1e-11);
            assert_below(vec3_length(vec3_sub(turn, normal_rate(&curvature, near.normal, move))),
                         1e-3 * vec3_length(turn) + 1e-13);
        }
        setup_release(&setup);
    }
}

TEST(a_pose_follows_the_motion_and_the_bounds_hold_for_ever)
{
    Setup setup = walls_from(3, "walls: {mesh: 3%s%s}", motions[1][1], motions[1][2]);
    const Wall *wall = setup.walls;
    const Aabb bounds = wall_bounds_for_ever(setup.wall_set, 0);
    assert_true(isfinite(bounds.min.x) && isfinite(bounds.max.y));
    const double h = 1e-4;
    for (size_t i = 0; i < 40 * wall->vertex_count; i++) {
        const double time = 0.003 * (double)i;
        const Vec3 own = wall->vertices[i % wall->vertex_count];
        const WallPose poses[] = {wall_pose(wall, NULL, time - h), wall_pose(wall, NULL, time),
                                  wall_pose(wall, NULL, time + h)};
        const Vec3 at = pose_point_to_world(&poses[1], own);
        const Vec3 back = vec3_sub(pose_point_to_world(&poses[0], own), at);
        const Vec3 on = vec3_sub(pose_point_to_world(&poses[2], own), at);
        assert_below(vec3_length(vec3_sub(seen_from_wall(wall, at, time), own)), 1e-14);
        assert_below(vec3_length(vec3_add_scaled(pose_velocity_at(&poses[1], at), vec3_sub(on, back), -0.5 / h)), 1e-6);
        assert_below(vec3_length(vec3_add_scaled(pose_acceleration_at(&poses[1], at), vec3_add(on, back), -1 / h / h)),
                     1e-5);
        assert_true(aabb_within(&bounds, &(Aabb){at, at}, 0));
    }
    setup_release(&setup);
}

TEST(a_piston_with_drag_follows_its_exponential)
{
    Setup setup = walls_from(1, "walls: {point: 0, normal: -1, mass: 2, force: 3, drag: 5, velocity: 4}");
    for (int k = -20; k < 8; k++) {
        WallState piston = wall_first_state(setup.walls);
        const double time = ldexp(1, k), fade = expm1(-2.5 * time);
        piston_advance(setup.walls, &piston, 1, time);
        assert_near(piston.speed, 0.4 - 4.4 * (1 + fade), 4e-15);
        assert_near(piston.offset, 0.4 * time + 4.4 * fade / 2.5, 4e-15 * time);
    }
    setup_release(&setup);
}

static bool is_listed(const NearbyPieces *list, uint32_t piece, Vec3 shift)
{
    for (size_t k = 0; k < list->count; k++) {
        if (list->copies[k].piece == piece && vec3_is_zero(vec3_sub(list->copies[k].shift, shift))) return true;
    }
    return false;
}

/* Returns how many copies are within reach of the point. The period along x and y is 3, or 0. */
static size_t assert_all_listed(const Setup *setup, const NearbyPieces *list, Vec3 point, double reach, double time)
{
    const int laps = setup->box.present ? 3 : 0;
    size_t count = 0;
    for (uint32_t i = 0; i < setup->wall_set->piece_count; i++) {
        const Piece *piece = &setup->wall_set->pieces[i];
        for (int x = -laps; x <= laps; x++) {
            for (int y = -laps; y <= laps; y++) {
                const Vec3 shift = vec3(3 * x, 3 * y, 0);
                const Vec3 own = seen_from_wall(&setup->walls[piece->wall], vec3_sub(point, shift), time);
                if (piece_nearest(piece, own).distance > reach) continue;
                assert_true(is_listed(list, i, shift));
                count++;
            }
        }
    }
    return count;
}

static Setup all_shapes(int dimension, bool periodic)
{
    Text text = {0};
    if (periodic)
        text_format(&text, "box: %s\n",
                    dimension == 2 ? "{min: [4, 0], max: [7, 3], boundary: periodic}"
                                   : "{max: [3, 3, 3], boundary: [periodic, periodic, open]}");
    text_format(&text, "walls:\n");
    for (size_t i = 0; i < 3 * COUNT_OF(shapes); i++) {
        if (shapes[i / 3].dimension == dimension)
            text_format(&text, "- {%s%s}\n", shapes[i / 3].keys, motions[dimension - 2][i % 3]);
    }
    const Setup setup = walls_from(dimension, "%s", text.bytes);
    text_release(&text);
    return setup;
}

TEST(a_search_finds_what_trying_every_copy_of_every_piece_finds)
{
    uint64_t draws = 0;
    NearbyPieces list = {0};
    size_t found = 0;
    for (int scene = 0; scene < 4; scene++) {
        Setup setup = all_shapes(2 + scene % 2, scene / 2);
        for (int trial = 0; trial < 60; trial++) {
            Vicinity near = {vector_within(&draws, setup.dimension, setup.box.present ? 3 : 1.5), between(&draws, 0, 1),
                             .time = between(&draws, 0, 3)};
            assert_true(list_nearby(setup.wall_set, &near, &list));
            assert_int_equal(assert_all_listed(&setup, &list, near.centre, near.reach, near.time), list.count);
            found += list.count;

            near.span = between(&draws, 0, 0.3);
            near.half_sides = vec3(0.3, 0.1, 0);
            assert_true(list_nearby(setup.wall_set, &near, &list));
            for (int k = 0; k < 4; k++) {
                const Vec3 corner = aabb_corner(aabb_about(near.centre, near.half_sides), k);
                assert_all_listed(&setup, &list, corner, near.reach, near.time + near.span * (k + 1) / 4);
            }

            near.stride = vec3(0.3, trial % 2 ? 0.1 : -0.1, 0);
            assert_true(list_nearby(setup.wall_set, &near, &list));
            for (int k = 0; k <= 4; k++) {
                const Vec3 point = vec3_add_scaled(near.centre, near.stride, k / 2.0 - 1);
                assert_all_listed(&setup, &list, point, near.reach, near.time + near.span * k / 4);
            }
        }
        setup_release(&setup);
    }
    assert_true(found > 1000);
    nearby_release(&list);
}

static void count_item(void *count, uint32_t item)
{
    (void)item;
    ++*(size_t *)count;
}

TEST(a_search_among_slanting_slivers_misses_none_and_tries_few)
{
    uint64_t draws = 0;
    NearbyPieces list = {0};
    Setup setup = walls_from(3, "walls: [{mesh: pipe, spin: [1, 1, 1]}]");
    size_t found = 0, tried = 0;
    assert_true(fabs(setup.wall_set->of_wall[0].lever - 0.5) < 1e-12);
    for (int trial = 0; trial < 3000; trial++) {
        const Vicinity near = {vector_within(&draws, 3, 1.2), between(&draws, 0, 0.2), .time = 0};
        assert_true(list_nearby(setup.wall_set, &near, &list));
        assert_int_equal(assert_all_listed(&setup, &list, near.centre, near.reach, 0), list.count);
        found += list.count;
        tree_visit(&setup.wall_set->of_wall[0].tree, &(Aabb){near.centre, near.centre}, near.reach, count_item, &tried);
    }
    assert_true(found > 1000 && tried < 3 * found);
    setup_release(&setup);
    nearby_release(&list);
}

TEST(a_point_stays_over_a_face_for_as_long_as_it_is_sure_to)
{
    uint64_t draws = 0;
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        Setup setup = walls_from(shapes[s].dimension, "walls: {%s}", shapes[s].keys);
        for (int trial = 0; trial < 200; trial++) {
            uint32_t index = 0;
            const RelativeMotion motion = {.position = vector_within(&draws, setup.dimension, 1),
                                           .velocity = vector_within(&draws, setup.dimension, 1),
                                           .acceleration = vector_within(&draws, setup.dimension, 2)};
            const bool at_edge = nearest_of_all(setup.wall_set, motion.position, &index).at_edge;
            const Piece *piece = &setup.wall_set->pieces[index];
            const double sure = fmin(piece_face_time(piece, &motion, 0), 10);
            assert_int_equal(sure == 0, at_edge);
            for (int k = 1; k < 20 && !at_edge; k++) {
                const double time = sure * k / 20;
                const Vec3 mean = vec3_add_scaled(motion.velocity, motion.acceleration, time / 2);
                assert_false(piece_nearest(piece, vec3_add_scaled(motion.position, mean, time)).at_edge);
            }
        }
        setup_release(&setup);
    }
}

TEST(a_drum_through_a_periodic_box_is_one_endless_piece_that_need_not_turn)
{
    Setup setup = walls_from(3, "box: {max: [9, 2, 9], boundary: [open, periodic, open]}\n"
                                "walls: {from: [0, -1, 0], to: [0, 4, 0], radius: 3, spin: [0, 2, 0]}");
    const WallPose pose = wall_pose(setup.walls, NULL, 1);
    assert_false(pose.turned);
    assert_near(pose_velocity_at(&pose, vec3(0, 1, 3)).x, 6, 0);
    NearbyPieces list = {0};
    for (int y = -50; y < 50; y++) {
        assert_true(list_places(setup.wall_set, &(Vicinity){vec3(2.5, y / 2.0, 0), 0.6, .time = 1}, 0, &list));
        assert_int_equal(list.count, 1);
        assert_near(list.touches[0].distance, 0.5, 0);
    }
    nearby_release(&list);
    setup_release(&setup);
}

static Text stored(const Setup *setup)
{
    Text bytes = {0};
    Archive archive = archive_writer(text_write, &bytes);
    setup_table_write(&archive, setup);
    archive_close(&archive);
    return bytes;
}

static void assert_same_walls(const Setup *a, const Setup *b)
{
    uint64_t draws = 0;
    assert_int_equal(a->wall_set->piece_count, b->wall_set->piece_count);
    for (uint32_t i = 0; i < a->wall_set->piece_count; i++) {
        const uint32_t wall = a->wall_set->pieces[i].wall;
        const WallPose poses[] = {wall_pose(&a->walls[wall], NULL, 1), wall_pose(&b->walls[wall], NULL, 1)};
        const Vec3 point = vector_within(&draws, a->dimension, 1);
        assert_near(copy_nearest(a->wall_set, &(PieceCopy){.piece = i}, &poses[0], point).distance,
                    copy_nearest(b->wall_set, &(PieceCopy){.piece = i}, &poses[1], point).distance, 0);
        assert_near(vec3_length(vec3_sub(poses[0].acceleration, poses[1].acceleration)), 0, 0);
        assert_near(a->walls[wall].temperature, b->walls[wall].temperature, 0);
    }
}

TEST(every_wall_comes_back_from_a_checkpoint_and_a_false_corner_does_not)
{
    Setup setups[] = {all_shapes(2, true), all_shapes(3, false),
                      walls_from(1,
                                 "walls: {point: 0, normal: 1, mass: 2, force: 3, drag: 1, velocity: 1, temperature: "
                                 "4}\nbodies: {position: 3, radius: 1, fixed: true, velocity: 2}"),
                      walls_from(3, "walls: {mesh: 1}")};
    setups[3].walls->triangles[1].corners[2] = 4;
    for (size_t k = 0; k < COUNT_OF(setups); k++) {
        Setup loaded;
        setups[k].model = MODEL_EVENTS;
        Text bytes = stored(&setups[k]);
        Archive archive = archive_reader(bytes.bytes, bytes.length);
        setup_table_read(&archive, &loaded);
        assert_int_equal(archive_good(&archive), k < 3);
        if (k < 3) assert_same_walls(&setups[k], &loaded);
        text_release(&bytes);
        setup_release(&loaded);
        setup_release(&setups[k]);
    }
}

TEST(fixed_bodies_that_move_become_walls)
{
    Setup setup = walls_from(2, "box: {max: [20, 20]}\nbodies:\n"
                                "- {name: roller, position: [2, 2], radius: 1, fixed: true, spin: 3}\n"
                                "- {name: ball, position: [5, 2], radius: 1}\n"
                                "- {position: [9, 2], size: [2, 1], angle: 90 deg, fixed: true, velocity: [1, 0]}\n"
                                "- {fill: {lattice: square, count: 9, min: [1, 10], max: [7, 16]}, radius: 0.5, fixed: "
                                "true, amplitude: [0, 1], frequency: 2}\n"
                                "stop: {contact: [ball, roller]}");
    assert_int_equal(setup.initial_body_count, 1);
    assert_string_equal(NAME_OF(&setup, 0), "ball");
    assert_int_equal(setup.stop.contact[1], wall_id(0));
    assert_true(setup.walls[0].of_bodies && !wall_turns_shape(&setup.walls[0]) && setup.walls[3].of_box);
    assert_near(piece_nearest(&setup.wall_set->pieces[0], vec3(2, 2.25, 0)).distance, -0.75, 0);
    assert_near(setup.wall_set->of_wall[1].envelope.max.y, 3, 1e-12);
    assert_int_equal(setup.walls[2].ball_count, 9);
    setup_release(&setup);
}

TEST(an_overlap_is_found_where_the_wall_is_at_that_time)
{
    Setup setup = walls_from(2, "walls: [{center: [0, 0], radius: 1, arc: [0, 1], spin: pi}, {point: [0, -2], normal: "
                                "[0, 1], mass: 1}]\nbodies: {position: [0, 0], radius: 0.2}");
    Body ball = {.position = vec3(-0.9, -0.1, 0), .radius = 0.2};
    const BodyList list = {.items = &ball, .count = 1};
    BodySet bodies = body_set_of(&list);
    Overlap overlap;
    assert_true(overlap_deepest(&setup, &bodies, 0, &overlap) && overlap.depth == 0);
    assert_true(overlap_deepest(&setup, &bodies, 1, &overlap) && overlap.b == wall_id(0));
    assert_near(overlap.depth, hypot(0.9, 0.1) - 0.8, 1e-15);
    bodies.walls = (WallState[2]){[1].offset = 1.75};
    assert_true(overlap_deepest(&setup, &bodies, 0, &overlap) && overlap.b == wall_id(1));
    assert_near(overlap.depth, 0.05, 1e-15);
    setup_release(&setup);
}

TEST(a_dense_fill_keeps_clear_of_every_shape)
{
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        const int dimension = shapes[s].dimension;
        BuiltScene built = built_with_walls(
            dimension, "box: %s\nwalls: {%s}\nbodies: {fill: {count: 200, packing: 0.4}}",
            dimension == 2 ? "{min: [-2, -2], max: [2, 2]}" : "{min: [-2, -2, -2], max: [2, 2, 2]}", shapes[s].keys);
        for (size_t i = 0; i < built.bodies.count; i++) {
            uint32_t piece;
            const Body *body = &built.bodies.items[i];
            assert_below(body->radius, nearest_of_all(built.setup.wall_set, body->position, &piece).distance);
        }
        built_scene_release(&built);
    }
}

TEST(slips_in_a_wall_are_refused_with_their_cause)
{
    static const struct {
        int dimension;
        const char *keys, *words;
    } slips[] = {
        {2, "center: [0, 0]", "also needs 'radius'"},
        {2, "center: [0, 0], centre: [0, 0], radius: 1", "both given"},
        {2, "center: [0, 0], radius: 0", "radius is 0"},
        {2, "center: [0, 0], radius: [1, 2]", "only a cone"},
        {2, "center: [0, 0], radius: 1, arc: [0, 180]", "90 deg"},
        {2, "center: [0, 0], radius: 1, arc: [1, 1]", "whole turn"},
        {3, "center: [0, 0, 0], radius: 1, arc: [0, 1]", "needs a 2D scene"},
        {2, "centre: [0, 0], radius: 1, closed: true", "'closed' does not go with 'centre'"},
        {2, "points: [[1, 1], [1, 1]]", "two different points"},
        {2, "points: [1, 1]", "list of pairs"},
        {3, "from: [0, 0, 0], to: [1, 0, 0]", "add a 'radius'"},
        {3, "from: [0, 0, 0], to: [0, 0, 0], radius: 1", "no length"},
        {3, "point: [0, 0, 0], axis: [0, 0, 0], profile: [[0, 1], [1, 1]]", "axis is zero"},
        {3, "point: [0, 0, 0], axis: [0, 0, 1], profile: [[0, 1], [1, -1]]", "cannot be negative"},
        {2, "mesh: 1", "needs a 3D scene"},
        {2, "from: [0, 0], to: [1, 0], amplitude: 1, frequency: 1", "as a vector"},
        {2, "from: [0, 0], to: [1, 0], mass: 1", "only a half-space"},
        {2, "point: [0, 0], normal: [1, 0], force: 1", "only a piston"},
        {2, "point: [0, 0], normal: [1, 0], mass: 1, velocity: [0, 1]", "only slides"},
        {2, "point: [0, 0]", "no one shape"},
    };
    for (size_t k = 0; k < COUNT_OF(slips); k++) {
        const carom_error error = refusal_of_walls(slips[k].dimension, "walls: {%s}", slips[k].keys);
        assert_contains(error.message, slips[k].words);
        assert_int_equal(error.line, 1);
    }
    assert_contains(
        refusal_of_walls(2, "box: {max: [1, 1], boundary: periodic}\nwalls: {center: [0, 0], radius: 50}").message,
        "100 of its periods");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_point_is_on_the_wall_and_no_drawn_point_is_nearer),
        cmocka_unit_test(outlines_have_the_length_or_area_of_their_closed_forms),
        cmocka_unit_test(the_normal_and_the_curvature_are_the_derivatives_of_the_distance),
        cmocka_unit_test(a_pose_follows_the_motion_and_the_bounds_hold_for_ever),
        cmocka_unit_test(a_piston_with_drag_follows_its_exponential),
        cmocka_unit_test(a_search_finds_what_trying_every_copy_of_every_piece_finds),
        cmocka_unit_test(a_search_among_slanting_slivers_misses_none_and_tries_few),
        cmocka_unit_test(a_point_stays_over_a_face_for_as_long_as_it_is_sure_to),
        cmocka_unit_test(a_drum_through_a_periodic_box_is_one_endless_piece_that_need_not_turn),
        cmocka_unit_test(every_wall_comes_back_from_a_checkpoint_and_a_false_corner_does_not),
        cmocka_unit_test(fixed_bodies_that_move_become_walls),
        cmocka_unit_test(an_overlap_is_found_where_the_wall_is_at_that_time),
        cmocka_unit_test(a_dense_fill_keeps_clear_of_every_shape),
        cmocka_unit_test(slips_in_a_wall_are_refused_with_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
