#include "base/random.h"
#include "math/scalar.h"
#include "scenes.h"
#include "space/overlap.h"

static void check_fill(BuiltScene built, size_t count, double packing)
{
    assert_int_equal(built.bodies.count, count);
    if (packing > 0) assert_near(packing_of(&built), packing, 1e-12);
    assert_below(-least_gap(&built), 1e-11);
    built_scene_release(&built);
}

static BuiltScene packed(int dimension, const char *lattice, int count, double packing, const char *radius)
{
    return built_from("dimension: %d\nbodies: {fill: {lattice: %s, count: %d, packing: %.17g}, radius: %s}", dimension,
                      lattice, count, packing, radius);
}

TEST(lattices_hold_any_count)
{
    static const struct {
        const char *name;
        int dimension;
        double packing;
    } lattices[] = {{"line", 1, 1}, {"square", 2, 0.6}, {"hexagonal", 2, 0.7}, {"cubic", 3, 0.4}, {"fcc", 3, 0.55}};
    Random random = {1};
    for (int trial = 0; trial < 200; trial++) {
        const int count = 20 + (int)(random_bits(&random) % 400), k = trial % 5;
        const double packing = lattices[k].packing * (trial < 50 ? 1 : random_between(&random, 0.01, 1));
        check_fill(packed(lattices[k].dimension, lattices[k].name, count, packing, "0.5"), count, packing);
    }
    for (int count = 1; count < 20; count++) check_fill(packed(3, "fcc", count, 0.2, "0.5"), count, 0.2);
}

TEST(perfect_crystals_reach_close_packing)
{
    check_fill(packed(3, "fcc", 500, PI / sqrt(18), "0.5"), 500, PI / sqrt(18));
    check_fill(packed(2, "square", 100, PI / 4, "2"), 100, PI / 4);
    check_fill(packed(2, "hexagonal", 120, 0.9068, "0.5"), 120, 0.9068);
}

TEST(the_box_is_square_where_the_lattice_allows)
{
    for (int k = 0; k < 2; k++) {
        BuiltScene built = packed(2, k ? "square" : "hexagonal", 870, 0.67, "0.5");
        assert_near(built.setup.box.max.x, sqrt(870 * PI / 4 / 0.67), 1e-12);
        assert_true(built.setup.box.max.x == built.setup.box.max.y);
        assert_int_equal(built.setup.box.boundary[1], BOUNDARY_PERIODIC);
        check_fill(built, 870, 0.67);
    }
}

TEST(random_fills_pass_the_limit_of_insertion)
{
    check_fill(packed(1, "random", 1000, 0.999, "{min: 0.1, max: 1}"), 1000, 0.999);
    check_fill(packed(2, "random", 1000, 0.3, "0.5"), 1000, 0.3);
    check_fill(packed(2, "random", 1000, 0.82, "0.5"), 1000, 0.82);
    check_fill(packed(2, "random", 1000, 0.82, "{min: 0.1, max: 1}"), 1000, 0.82);
    check_fill(packed(3, "random", 1000, 0.62, "1e-6"), 1000, 0.62);
    check_fill(packed(3, "random", 1000, 0.62, "{min: 0.4, max: 0.6}"), 1000, 0.62);
}

TEST(a_large_random_fill_is_even)
{
    enum { COUNT = 70000, STRIPS = 10 };
    BuiltScene built = packed(2, "random", COUNT, 0.2, "0.5");
    int in_strip[STRIPS] = {0};
    for (int i = 0; i < COUNT; i++)
        in_strip[(int)(STRIPS * built.bodies.items[i].position.y / built.setup.box.max.y)]++;
    for (int k = 0; k < STRIPS; k++) assert_near(in_strip[k], (double)COUNT / STRIPS, 4 * sqrt((double)COUNT / STRIPS));
    Overlap overlap;
    const BodySet set = body_set_of(&built.bodies);
    assert_true(overlap_deepest(&built.setup, &set, 0, &overlap));
    assert_near(overlap.depth, 0, 0);
    built_scene_release(&built);
}

TEST(mixtures_share_a_box)
{
    for (int dimension = 1; dimension <= 3; dimension++) {
        const int large = dimension == 3 ? 4 : 10, small = dimension == 1 ? 100 : dimension == 2 ? 1000 : 4000;
        const double share = dimension == 3 ? 0.2 : 0.38;
        check_fill(built_from("dimension: %d\nbodies:\n- {fill: {count: %d, packing: %g}, radius: 0.5}\n"
                              "- {fill: {count: %d}, radius: 5}",
                              dimension, small, share, large),
                   large + small, 2 * share);
    }
}

TEST(fills_go_around_what_is_there)
{
    static const char *const lattices[] = {"square", "hexagonal", "random"};
    Random random = {2};
    for (int trial = 0; trial < 60; trial++) {
        const int count = 1 + (int)(random_bits(&random) % 150);
        check_fill(built_from("seed: %d\nbox: {max: [20, 20], boundary: [%s, wall]}\n"
                              "walls: [{from: [5, 16], to: [15, 18]}, {point: [0, 2], normal: [0, 1]}]\n"
                              "bodies:\n- {fill: {lattice: %s, count: %d}, radius: 0.5}\n"
                              "- {position: [%.17g, 8], radius: 3}",
                              trial, trial % 2 ? "periodic" : "wall", lattices[trial % 3], count,
                              trial % 2 ? random_between(&random, 0, 20) : 10),
                   count + 1, 0);
    }
    check_fill(built_from("box: {max: 100}\nbodies: [{position: 30, radius: 10}, {fill: {count: 75}, radius: 0.5}]"),
               76, 0.95);
}

TEST(fills_follow_a_polygon_and_not_its_circle)
{
    for (int k = 0; k < 2; k++) {
        BuiltScene built =
            built_from("box: {max: [20, 20]}\nbodies:\n- {size: [20, 4], position: [10, 10], fixed: true}\n"
                       "- {fill: {lattice: %s, count: 250}, radius: 0.5}",
                       k ? "random" : "square");
        for (size_t i = 1; i <= 250; i++) assert_below(2.5 - 1e-9, fabs(built.bodies.items[i].position.y - 10));
        built_scene_release(&built);
    }
}

TEST(two_of_count_packing_and_radius_give_the_third)
{
    check_fill(built_from("box: {max: [10, 10]}\nbodies: {fill: {lattice: square, packing: 0.3}, radius: 0.5}"), 38, 0);
    check_fill(built_from("box: {max: [10, 10]}\nbodies: {fill: {lattice: square, packing: 0.3, count: 25}}"), 25, 0.3);
    BuiltScene built = built_from("box: {max: [10, 10]}\nbodies: {fill: {packing: 0.3, count: 2}, radius: 1}");
    assert_contains(text_string(&built.warnings), "0.06283");
    built_scene_release(&built);
}

TEST(a_region_holds_its_bodies_whole)
{
    BuiltScene built =
        built_from("bodies: {fill: {lattice: square, count: 16, min: [1, 2]}, max: [5, 6], radius: 0.5}");
    assert_false(built.setup.box.present);
    assert_near(built.bodies.items[0].position.x, 1.5, 1e-15);
    assert_near(built.bodies.items[15].position.y, 5.5, 1e-15);
    built_scene_release(&built);
}

TEST(temperature_is_exact_with_no_net_momentum)
{
    for (int count = 2; count < 10000; count *= 9) {
        BuiltScene built =
            built_from("dimension: 3\nbodies: {fill: {lattice: cubic, count: %d, packing: 0.01}, density: 2,"
                       " radius: {min: 0.2, max: 0.5}, temperature: 3, velocity: [1, 0, 0]}",
                       count);
        Vec3 momentum = vec3(0, 0, 0);
        double energy = 0;
        for (const Body *body = built.bodies.items; body < built.bodies.items + count; body++) {
            const Vec3 velocity = vec3_sub(body->velocity, vec3(1, 0, 0));
            momentum = vec3_add_scaled(momentum, velocity, body->mass);
            energy += body->mass * vec3_dot(velocity, velocity) / 2;
            assert_near(body->mass, 8 * PI / 3 * pow(body->radius, 3), 1e-14);
        }
        assert_near(energy / count, 4.5, 1e-12);
        assert_below(vec3_length(momentum), 1e-11);
        built_scene_release(&built);
    }
}

TEST(shares_are_slices_of_the_whole)
{
    for (int k = 0; k < 2; k++) {
        carom_scene *scene =
            scene_from("box: {max: [40, 40, 40]}\nbodies:\n- {position: [9, 9, 9], radius: 3}\n"
                       "- {fill: {lattice: %s, count: 5000}, radius: {min: 0.3, max: 0.5}, temperature: 1}\n"
                       "- {position: [30, 30, 30], radius: 1}",
                       k ? "fcc" : "random");
        BuiltScene whole = build_share(scene, (Share){0, 1});
        size_t next = 0;
        for (int index = 0; index < 3; index++) {
            BuiltScene part = build_share(scene, (Share){index, 3});
            assert_memory_equal(part.bodies.items, whole.bodies.items + next, part.bodies.count * sizeof(Body));
            next += part.bodies.count;
            built_scene_release(&part);
        }
        assert_int_equal(next, 5002);
        built_scene_release(&whole);
        carom_scene_destroy(scene);
    }
}

TEST(what_cannot_be_filled_is_refused)
{
    assert_contains(build_refusal("bodies: {fill: {lattice: fcc, count: 4000, packing: 0.75}}").message, "0.7405");
    assert_contains(build_refusal("bodies: {fill: {lattice: square, count: 100, packing: 0.8}}").message,
                    "packing of 0.8");
    assert_contains(build_refusal("dimension: 3\nbodies: {fill: {count: 100000, packing: 0.7}}").message, "jam");
    assert_contains(
        build_refusal("dimension: 3\nbodies: {fill: {count: 500, packing: 0.665}, radius: {min: 1, max: 1.2}}").message,
        "jam");
    assert_contains(build_refusal("box: {max: 10}\nbodies: {fill: {count: 11}, radius: 0.5}").message,
                    "packing of 1.1");
    assert_contains(build_refusal("bodies: {fill: {lattice: fcc, count: 1e12, packing: 0.4}}").message, "memory");
    assert_contains(build_refusal("box: {max: [9, 9]}\nwalls: {point: [0, 20], normal: [0, 1]}\n"
                                  "bodies: {fill: {lattice: square, count: 5}, radius: 0}")
                        .message,
                    "do not fit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lattices_hold_any_count),
        cmocka_unit_test(perfect_crystals_reach_close_packing),
        cmocka_unit_test(the_box_is_square_where_the_lattice_allows),
        cmocka_unit_test(random_fills_pass_the_limit_of_insertion),
        cmocka_unit_test(a_large_random_fill_is_even),
        cmocka_unit_test(mixtures_share_a_box),
        cmocka_unit_test(fills_go_around_what_is_there),
        cmocka_unit_test(fills_follow_a_polygon_and_not_its_circle),
        cmocka_unit_test(two_of_count_packing_and_radius_give_the_third),
        cmocka_unit_test(a_region_holds_its_bodies_whole),
        cmocka_unit_test(temperature_is_exact_with_no_net_momentum),
        cmocka_unit_test(shares_are_slices_of_the_whole),
        cmocka_unit_test(what_cannot_be_filled_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
