/* A message names another model only if that would run the scene. */
#include "support/check.h"
#include "support/worlds.h"
#include <string.h>

static carom_error failure_of(carom_world *world)
{
    carom_error error;
    assert_int_equal(carom_world_advance(world, 100, &error), CAROM_RUN_FAILED);
    carom_world_destroy(world);
    return error;
}

static const char crushed[] = "model: events\nuntil: 100\nmaterial: {restitution: 0}\n"
                              "walls: [{point: [0], normal: [1], velocity: [1]}, {point: [4], normal: [-1]}]\n";

TEST(crushed_bodies_are_sent_to_springs_only_if_springs_take_them)
{
    const carom_error carts = failure_of(world_from("%sbodies: [{position: [1], radius: 0.5}]", crushed));
    assert_contains(carts.message, "(to go on, use model: spring)");

    const carom_error growing = failure_of(world_from("%sbodies: [{position: [1], radius: 0.5, growth: 1}]", crushed));
    assert_contains(growing.message, "crushed");
    assert_null(strstr(growing.message, "spring"));

    const carom_error points = failure_of(world_from(
        "%sbodies: [{position: [1], radius: 0.5}, {position: [2], radius: 0}, {position: [3], radius: 0}]", crushed));
    assert_contains(points.message, "crushed");
    assert_null(strstr(points.message, "spring"));
}

TEST(a_refusal_names_no_model_if_none_takes_the_scene)
{
    const carom_error error = refusal_of("model: rigid\nbodies: [{position: [0, 0], size: [1, 1]},\n"
                                         "         {position: [3, 0], radius: 1, growth: 1}]");
    assert_contains(error.message, "cannot grow");
    assert_null(strstr(error.message, "another model"));
    assert_null(strstr(error.message, "models that can"));
}

static bool report_names_springs(const char *shape)
{
    carom_world *world = world_after_run(
        "model: rigid\nuntil: 1\nmaterial: {rolling_friction: 0.1}\nbodies: [{position: [0, 0], %s}]", shape);
    Text report = {0};
    carom_error error;
    assert_ok(carom_world_report(world, CAROM_JSON, text_write, &report, &error), error);
    assert_contains(report.bytes, "rolling_friction has no effect");
    const bool named = strstr(report.bytes, "the spring model") != NULL;
    text_release(&report);
    carom_world_destroy(world);
    return named;
}

TEST(an_ignored_key_points_to_a_model_that_has_it_and_takes_the_bodies)
{
    assert_true(report_names_springs("radius: 1"));
    assert_false(report_names_springs("size: [1, 1]"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crushed_bodies_are_sent_to_springs_only_if_springs_take_them),
        cmocka_unit_test(a_refusal_names_no_model_if_none_takes_the_scene),
        cmocka_unit_test(an_ignored_key_points_to_a_model_that_has_it_and_takes_the_bodies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
