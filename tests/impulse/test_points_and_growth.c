/* Bodies of no size, and bodies that grow as they spin, under each model that `auto` may give them. */
#include "support/check.h"
#include "support/worlds.h"
#include "world/world.h"
#include <stdio.h>
#include <string.h>

static const char *const models[] = {"auto", "impulse"};

/* They end on the floor, which has then taken their weight for the whole run. */
TEST(points_that_fall_on_one_another_come_to_rest_on_the_floor)
{
    for (int i = 0; i < 40; i++) {
        const int tenths = i / 2 % 10;
        const double restitution = 0.1 * tenths, mass = i < 20 ? 1 : 2.5;
        carom_world *world = world_after_run(
            "model: %s\nuntil: 30\ngravity: -9.81\nmaterial: {restitution: %g}\nwalls: [{point: 0, normal: 1}]\n"
            "bodies: [{position: 1, radius: 0}, {position: 2, radius: 0, mass: %g}, {position: 3, radius: 0}, "
            "{position: 4, radius: 0}]",
            models[i % 2], restitution, mass);
        for (size_t k = 0; k < 4; k++) assert_near(body_of(world, k).position.x, 0, 1e-5);
        assert_near(world->wall_impulses[0], (3 + mass) * 9.81 * 30, 1e-6);
        assert_audit_passes(world);
        carom_world_destroy(world);
    }
}

/* A fixed sequence of numbers in [0, 1) that look random. */
static double scatter(int seed, int index)
{
    return fmod((seed * 37 + index * index * 11 + index) * 0.6180339887498949, 1);
}

/* In a ring they may lap the box, but never each other. */
TEST(points_on_a_line_or_a_ring_never_change_places)
{
    static const char *const spaces[] = {"gravity: -9.81\nbox: {max: [7]}", "box: {min: [-100], max: [7]}",
                                         "box: {max: [7], boundary: periodic}"};
    enum { POINTS = 6 };
    for (int seed = 0; seed < 30; seed++) {
        Text points = {0};
        for (int k = 0; k < POINTS; k++) {
            text_format(&points, "  - {position: %g, radius: 0, mass: %g, velocity: %g, force: %g}\n",
                        k + 0.1 + 0.8 * scatter(seed, k), 0.5 + 5 * scatter(seed, k + 10),
                        4 * scatter(seed, k + 20) - 2, seed % 3 == 2 ? 3 - k : 0.0);
        }
        carom_world *world = world_from("model: impulse\nuntil: 6\n%s\nmaterial: {restitution: %g}\nbodies:\n%s",
                                        spaces[seed % 3], 0.2 * (seed % 5), points.bytes);
        text_release(&points);
        for (int look = 1; look <= 12; look++) {
            advance_to(world, 0.5 * look);
            double along[POINTS];
            for (size_t k = 0; k < POINTS; k++)
                along[k] = body_of(world, k).position.x + 7 * body_of(world, k).image[0];
            for (size_t k = 1; k < POINTS; k++) assert_below(along[k - 1], along[k]);
            assert_below(along[POINTS - 1] - along[0], seed % 3 == 2 ? 7 : 107);
        }
        assert_audit_passes(world);
        carom_world_destroy(world);
    }
}

/* Its spin stays at 4 as its radius doubles, so the work is the gain in I w^2 / 2. */
TEST(growth_does_work_on_a_body_that_spins)
{
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        carom_world *world = world_after_run(
            "model: %s\nuntil: 5\nbodies: [{position: [0, 0], spin: 4, radius: 0.5, growth: 0.1}]", models[i]);
        assert_near(audit_of(world).work, 0.5 * (1 - 0.25) * 16 / 2, 1e-9);
        assert_audit_passes(world);
        carom_world_destroy(world);
    }
}

TEST(rough_growing_bodies_balance_their_books_and_resume_to_the_bit)
{
    static const char *const scenes[] = {
        "gravity: [0, -10]\nmaterial: {restitution: 0.5, friction: 0.3}\nwalls: [{point: [0, 0], normal: [0, 1]}]\n"
        "bodies: [{position: [0, 0.5], velocity: [1, 0], radius: 0.5, growth: 0.1}]",
        "box: {max: [3, 3, 3]}\nmaterial: {friction: 0.3}\n"
        "bodies: [{fill: {count: 6}, radius: 0.4, growth: 0.02, temperature: 1000}]"};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        carom_world *plain = world_from("%s", scenes[i]), *resumed = world_from("%s", scenes[i]);
        advance_to(plain, 4);
        for (int leg = 1; leg <= 4; leg++) {
            advance_to(resumed, leg);
            resumed = through_checkpoint(resumed);
        }
        assert_audit_passes(plain);
        assert_same_report(plain, resumed);
        carom_world_destroy(plain);
        carom_world_destroy(resumed);
    }
}

static carom_world *world_that_jams(const char *scene, const char *reason)
{
    carom_error error;
    carom_world *world = world_from("model: impulse\nuntil: 3\n%s", scene);
    assert_int_equal(carom_world_run(world, &error), CAROM_RUN_FAILED);
    assert_contains(error.message, reason);
    assert_null(strstr(error.message, "spring"));
    return world;
}

/* In a periodic box each of the four touches its neighbour on both sides. */
TEST(four_growing_disks_jam_when_they_fill_a_square)
{
    static const char *const settings[] = {
        "box: {max: [1, 1], boundary: periodic}",
        "box: {max: [1, 1], boundary: periodic}\nmaterial: {restitution: 0}",
        "box: {max: [1, 1]}",
        "box: {max: [1, 1]}\ngravity: [0, -10]\nmaterial: {restitution: 0.3, friction: 0.3}",
    };
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        char scene[256];
        snprintf(scene, sizeof scene, "%s\nbodies: [{fill: {lattice: square, count: 4}, radius: 0.1, growth: 0.1}]",
                 settings[i]);
        carom_world *world = world_that_jams(scene, "wedged");
        assert_near(carom_world_time(world), (0.25 - 0.1) / 0.1, 0.011);
        assert_audit_passes(world);
        carom_world_destroy(world);
    }
}

TEST(a_body_cannot_outgrow_a_periodic_box)
{
    carom_world_destroy(world_that_jams(
        "box: {max: [1, 2], boundary: periodic}\nbodies: [{position: [0.5, 0.5], radius: 0.1, growth: 0.2}]",
        "at t = 2 body 1 has grown as wide"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_that_fall_on_one_another_come_to_rest_on_the_floor),
        cmocka_unit_test(points_on_a_line_or_a_ring_never_change_places),
        cmocka_unit_test(growth_does_work_on_a_body_that_spins),
        cmocka_unit_test(rough_growing_bodies_balance_their_books_and_resume_to_the_bit),
        cmocka_unit_test(four_growing_disks_jam_when_they_fill_a_square),
        cmocka_unit_test(a_body_cannot_outgrow_a_periodic_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
