/* Contacts that are redundant, lined up, or of no thickness. */
#include "base/random.h"
#include "math/scalar.h"
#include "model/wall.h"
#include "rigid/runs.h"

TEST(a_stack_of_equal_blocks_stands)
{
    Text blocks = {0};
    for (int i = 0; i < 10; i++) text_format(&blocks, "- {size: [0.2, 0.1], position: [0, %g]}\n", 0.05 + 0.1 * i);
    for (int rough = 0; rough < 2; rough++) {
        carom_world *world =
            world_after_run(ON_A_FLOOR "until: 1000\nmaterial: {friction: %g}\nbodies:\n%s", 0.5 * rough, blocks.bytes);
        assert_near(body_of(world, 9).position.y, 0.95, 1e-14);
        assert_near(normal_force_on(world, wall_id(0)), 10 * GRAVITY, 1e-10);
        assert_int_equal(audit_of(world).collisions, 0);
        close_audited(world);
    }
    text_release(&blocks);
}

TEST(a_pyramid_stands)
{
    Text blocks = {0};
    for (int row = 0; row < 8; row++) {
        for (int i = 0; i < 8 - row; i++)
            text_format(&blocks, "- {size: [2, 1], position: [%d, %g]}\n", 2 * i + row, row + 0.5);
    }
    carom_world *world = world_after_run(ON_A_FLOOR "until: 10\nmaterial: {friction: 0.4}\nbodies:\n%s", blocks.bytes);
    assert_near(body_of(world, 35).position.y, 7.5, 1e-13);
    assert_near(normal_force_on(world, wall_id(0)), 36 * GRAVITY, 1e-9);
    close_audited(world);
    text_release(&blocks);
}

TEST(a_leaning_stack_stands_up_to_the_harmonic_overhang)
{
    for (int side = -1; side <= 1; side += 2) {
        Text blocks = {0};
        double centre = -0.5;
        for (int i = 0; i < 5; i++) {
            centre += (1 + side * 1e-7) / (2 * (5 - i));
            text_format(&blocks, "- {size: [1, 0.1], position: [%.17g, %g]}\n", centre, 0.05 + 0.1 * i);
        }
        carom_world *world = world_after_run("until: 0.2\ngravity: [0, -9.81]\nmaterial: {friction: 0.5, restitution: "
                                             "0}\nwalls: [{from: [-3, 0], to: [0, 0]}]\nbodies:\n%s",
                                             blocks.bytes);
        assert_int_equal(body_of(world, 4).spin.z != 0, side > 0);
        close_audited(world);
        text_release(&blocks);
    }
}

TEST(three_supports_share_a_plank_evenly)
{
    carom_world *world = world_after_run(
        "until: 1\ngravity: [0, -9]\nmaterial: {friction: 0.5}\nbodies:\n- {size: [4, 0.2], position: [0, 0.1]}\n"
        "- {radius: 0.5, position: [-1.5, -0.5], fixed: true}\n- {radius: 0.5, position: [0, -0.5], fixed: true}\n"
        "- {radius: 0.5, position: [1.5, -0.5], fixed: true}");
    for (int support = 1; support <= 3; support++) assert_near(normal_force_on(world, support), 3, 1e-7);
    close_audited(world);
}

TEST(a_heavy_block_rests_on_a_light_one)
{
    carom_world *world =
        world_after_run(ON_A_FLOOR "until: 1\nmaterial: {friction: 0.2}\nbodies:\n- {size: [1, 0.1], position: [0, "
                                   "0.05], mass: 1e-3, velocity: [1, 0]}\n"
                                   "- {size: [0.5, 0.1], position: [0, 0.15], mass: 1e3, velocity: [1, 0]}");
    assert_near(body_of(world, 1).position.x, 1 / (2 * 0.2 * GRAVITY), 1e-7);
    close_audited(world);
}

TEST(nothing_catches_on_a_seam)
{
    static const char *const floors[] = {
        "walls: [{from: [-9, 0], to: [0, 0]}, {from: [0, 0], to: [9, 0]}]\nbodies:\n- {radius: 1, position: [0, -9], "
        "fixed: true}\n- {radius: 1, position: [5, -9], fixed: true}\n",
        "bodies:\n- {size: [9, 1], position: [-4.5, -0.5], fixed: true}\n- {size: [9, 1], position: [4.5, -0.5], "
        "fixed: true}\n"};
    static const char *const sliders[] = {"size: [0.4, 0.2], position: [-1, 0.1]", "size: [0.4, 0], position: [-1, 0]",
                                          "radius: 0.1, spin: 60, position: [-1, 0.1]", "radius: 0, position: [-1, 0]"};
    for (size_t i = 0; i < COUNT_OF(floors) * COUNT_OF(sliders); i++) {
        carom_world *world =
            world_after_run("until: 3\ngravity: [0, -10]\nmaterial: {friction: 0.2}\n%s- {%s, velocity: [3, 0]}",
                            floors[i % 2], sliders[i / 2]);
        assert_near(body_of(world, 2).position.x, -1 + 9 / 4.0, 1e-10);
        assert_int_equal(audit_of(world).collisions, 0);
        close_audited(world);
    }
}

TEST(a_flat_landing_stays_flat)
{
    static const char *const shapes[] = {"size: [0.4, 0], position: [0, 1]", "size: [0.4, 0.2], position: [0, 1.1]",
                                         "size: [2, 0], position: [0, 1]"};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        carom_world *world = world_from("until: 3\ngravity: [0, -9.81]\nmaterial: {restitution: 0.5, friction: "
                                        "0.3}\nwalls: [{from: [-1, 0], to: [1, 0]}]\nbodies: [{%s}]",
                                        shapes[i]);
        time_of_next(world, CAROM_IMPACT);
        assert_near(body_of(world, 0).velocity.y, sqrt(2 * GRAVITY) / 2, 1e-12);
        assert_near(time_of_next(world, CAROM_REST), 3 * sqrt(2 / GRAVITY), 1e-5);
        run_to_end(world);
        assert_near(audit_of(world).dissipated, GRAVITY, 1e-10);
        assert_near(body_of(world, 0).angle, 0, 1e-11);
        close_audited(world);
    }
}

TEST(a_lying_rod_does_not_slip_under_a_block)
{
    carom_world *world = world_after_run(ON_A_FLOOR "until: 2\nbodies:\n- {size: [1, 0], position: [-2, 0], velocity: "
                                                    "[1, 0]}\n- {size: [1, 1], position: [0, 0.5], fixed: true}");
    assert_near(body_of(world, 0).velocity.x, -1, 1e-12);
    close_audited(world);
}

TEST(a_block_passes_under_a_peg_with_no_clearance)
{
    carom_world *world =
        world_after_run(ON_A_FLOOR "until: 4\nbodies:\n- {size: [1, 1], position: [-2, 0.5], velocity: [1, 0]}\n- "
                                   "{radius: 0.5, position: [0, 1.5], fixed: true}");
    assert_near(body_of(world, 0).position.x, 2, 1e-9);
    close_audited(world);
}

TEST(a_row_of_blocks_is_a_cradle)
{
    carom_world *world =
        world_after_run(ON_A_FLOOR "until: 2\nbodies:\n- {size: [1, 1], position: [-2, 0.5], velocity: [1, 0]}\n"
                                   "- {size: [1, 1], position: [0, 0.5]}\n- {size: [1, 1], position: [1, 0.5]}\n- "
                                   "{size: [1, 1], position: [2, 0.5]}");
    for (size_t i = 0; i < 4; i++) assert_near(body_of(world, i).velocity.x, i == 3, 1e-12);
    assert_int_equal(audit_of(world).collisions, 1);
    close_audited(world);
}

TEST(a_corner_meets_a_corner)
{
    for (int degrees = 0; degrees <= 40; degrees += 10) {
        carom_world *world = world_after_run(
            "until: 3\nparameters: {a: %d deg}\nbodies:\n- {size: [1, 1], angle: 45 deg, position: [0, 0]}\n"
            "- {size: [1, 1], angle: 45*deg + a, position: [-2 - sqrt(0.5)*(1 + cos(a)), -sqrt(0.5)*sin(a)], velocity: "
            "[1, 0]}",
            degrees);
        assert_true(audit_of(world).collisions > 0);
        assert_near(audit_of(world).kinetic + audit_of(world).rotational, 0.5, 1e-12);
        close_audited(world);
    }
}

TEST(a_thin_fast_rod_passes_through_nothing)
{
    Random random = random_stream(7, 0, 0);
    for (int shot = 0; shot < 200; shot++) {
        const double speed = pow(10, random_between(&random, 0, 6)), spin = random_between(&random, -30, 30) * speed;
        carom_world *world = world_after_run(
            "until: %.17g\nmaterial: {friction: 0.3}\nwalls: [{from: [1, -90], to: [1, 90]}]\n"
            "bodies: [{size: [0.1, 0], position: [0, 0], angle: %.17g, spin: %.17g, velocity: [%.17g, 0]}]",
            10 / speed, random_between(&random, 0, PI), shot % 4 == 0 ? 0 : spin, speed);
        assert_true(audit_of(world).collisions > 0);
        assert_below(body_of(world, 0).position.x, 1);
        close_audited(world);
    }
}

TEST(a_spinning_rod_finds_a_peg_that_it_barely_reaches)
{
    for (int side = -1; side <= 1; side += 2) {
        carom_world *world = world_after_run("until: 1\nbodies:\n- {size: [2, 0], position: [0, 0], spin: 1000}\n- "
                                             "{radius: 0.01, position: [0, %.17g], fixed: true}",
                                             1.01 + side * 1e-9);
        assert_int_equal(audit_of(world).collisions > 0, side < 0);
        close_audited(world);
    }
}

TEST(ten_dominoes_fall)
{
    carom_world *world = example_with("dominoes", NULL);
    run_to_end(world);
    for (size_t i = 0; i < 10; i++) assert_below(body_of(world, i).angle, -1.2);
    assert_below(audit_of(world).kinetic, 1e-20);
    close_audited(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stack_of_equal_blocks_stands),
        cmocka_unit_test(a_pyramid_stands),
        cmocka_unit_test(a_leaning_stack_stands_up_to_the_harmonic_overhang),
        cmocka_unit_test(three_supports_share_a_plank_evenly),
        cmocka_unit_test(a_heavy_block_rests_on_a_light_one),
        cmocka_unit_test(nothing_catches_on_a_seam),
        cmocka_unit_test(a_flat_landing_stays_flat),
        cmocka_unit_test(a_lying_rod_does_not_slip_under_a_block),
        cmocka_unit_test(a_block_passes_under_a_peg_with_no_clearance),
        cmocka_unit_test(a_row_of_blocks_is_a_cradle),
        cmocka_unit_test(a_corner_meets_a_corner),
        cmocka_unit_test(a_thin_fast_rod_passes_through_nothing),
        cmocka_unit_test(a_spinning_rod_finds_a_peg_that_it_barely_reaches),
        cmocka_unit_test(ten_dominoes_fall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
