/* Lasting contacts against closed forms, awkward scenes, and runs that must stop with a reason. */
#include "math/scalar.h"
#include "support/check.h"
#include "support/worlds.h"

#define ON_A_FLOOR "gravity: -9.8\nwalls: [{point: 0, normal: 1%s}]\n"

static double time_of_first(carom_world *world, carom_event_kind kind)
{
    for (;;) {
        carom_error error;
        assert_null(carom_world_stopped_by(world));
        assert_ok(carom_world_advance_event(world, &error), error);
        for (const carom_event *event; (event = carom_world_poll_event(world)) != NULL;)
            if (event->kind == kind) return event->time;
    }
}

TEST(a_ball_leaves_a_dome_where_its_weight_no_longer_bends_its_path)
{
    carom_world *world =
        world_from("model: events\ngravity: [0, -9.8]\nbodies: [{position: [0, 0], radius: 1, fixed: true},"
                   "{position: [0, 1.5], velocity: [1, 0], radius: 0.5}]");
    time_of_first(world, CAROM_LIFTOFF);
    assert_near(body_of(world, 1).position.y / 1.5, (2 + 1 / (9.8 * 1.5)) / 3, 1e-3);
    close_audited(world);
}

TEST(a_fast_ball_flies_off_the_end_of_a_segment_and_over_no_seam)
{
    carom_world *world = world_after_run("until: 1\ngravity: [0, -9.8]\n"
                                         "walls: [{from: [-1, 0], to: [1, 0]}, {from: [1, 0], to: [2, 0]}]\n"
                                         "bodies: [{position: [0, 0.1], velocity: [5, 0], radius: 0.1}]");
    assert_near(body_of(world, 0).position.y, 0.1 - 4.9 * square(0.6), 1e-9);
    assert_int_equal(audit_of(world).collisions, 0);
    close_audited(world);
}

TEST(a_vibrating_floor_lets_go_when_it_falls_faster_than_gravity)
{
    carom_world *world = world_from(ON_A_FLOOR "material: {restitution: 0}\nbodies: [{position: 0.6, radius: 0.5}]",
                                    ", amplitude: 0.02, frequency: 5");
    const double pulsation = 10 * PI;
    assert_near(0.02 * square(pulsation) * sin(pulsation * time_of_first(world, CAROM_LIFTOFF)), 9.8, 1e-4);
    advance_to(world, 500);
    close_audited(world);
}

TEST(a_point_comes_to_rest_on_the_floor)
{
    carom_world *world =
        world_after_run(ON_A_FLOOR "material: {restitution: 0.5}\nbodies: [{position: 1, radius: 0}]", "");
    assert_near(carom_world_time(world), 3 * sqrt(2 / 9.8), 1e-6);
    assert_near(body_of(world, 0).position.x, 0, 1e-12);
    close_audited(world);
}

TEST(a_column_comes_to_rest_on_a_moving_floor_as_on_a_still_one)
{
    static const double restitutions[] = {0, 0.3, 0.6, 0.8};
    for (size_t k = 0; k < COUNT_OF(restitutions); k++) {
        carom_world *world =
            world_after_run("model: events\nuntil: 6\ngravity: [0, 0, -9.81]\nmaterial: {restitution: %g}\n"
                            "walls: [{point: [0, 0, 0], normal: [0, 0, 1], velocity: [3, -2, 1]}]\nbodies:\n"
                            "- {position: [0, 0, 1.03], radius: 0.03, velocity: [3, -2, 1]}\n"
                            "- {position: [0, 0, 1.091], radius: 0.03, velocity: [3, -2, 1]}\n"
                            "- {position: [0, 0, 1.172], radius: 0.05, velocity: [3, -2, 1]}\n"
                            "- {position: [0, 0, 1.273], radius: 0.05, velocity: [3, -2, 1]}",
                            restitutions[k]);
        assert_below(vec3_length(vec3_sub(body_of(world, 3).position, vec3(18, -12, 6.27))), 1e-10);
        close_audited(world);
    }
}

TEST(the_floor_bears_a_tall_column_to_round_off)
{
    carom_world *world =
        world_after_run("until: 1\n" ON_A_FLOOR
                        "bodies: [{fill: {lattice: line, count: 5000, min: 0, max: 5000}, radius: 0.5, mass: 1.3}]",
                        "");
    assert_near(audit_of(world).external_impulse[0], 0, 1e-14 * 5000 * 1.3 * 9.8);
    close_audited(world);
}

TEST(a_pulse_crosses_a_long_chain_in_space_and_the_run_finishes)
{
    carom_world *world =
        world_after_run("bodies:\n- {position: [-0.5, 0, 0], velocity: [1, 0, 0], radius: 0.5}\n"
                        "- {fill: {lattice: line, count: 2000, min: [0, -1, -1], max: [2000, 1, 1]}, radius: 0.5}");
    assert_string_equal(carom_world_stopped_by(world), "finished");
    assert_near(body_of(world, 2000).velocity.x, 1, 1e-12);
    close_audited(world);
}

TEST(a_ball_from_far_away_is_not_lost)
{
    carom_world *world = world_from("bodies: [{position: [1e9, 5], velocity: [-1, 0], radius: 0.5},"
                                    "{fill: {count: 100, lattice: square, min: [0, 0], max: [20, 20]}, radius: 0.5}]");
    assert_near(time_of_first(world, CAROM_IMPACT), 1e9 - 20, 1e-6);
    close_audited(world);
}

TEST(what_cannot_be_followed_stops_with_the_reason)
{
    static const char *const cases[][2] = {
        {"gravity: [0, -9.8]\nmaterial: {restitution: 0.3}\nbox: {min: [0, 0], max: [10, 20]}\n"
         "bodies: [{fill: {count: 60}, radius: 0.5}]",
         "pile"},
        {"material: {restitution: 0.5}\nwalls: [{point: 0, normal: 1, velocity: 1}, {point: 10, normal: -1}]\n"
         "bodies: [{position: 5, radius: 0.5}, {position: 7, radius: 0.5}]",
         "crushed"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        carom_error error;
        carom_world *world = world_from("model: events\nuntil: 20\n%s", cases[k][0]);
        assert_int_equal(carom_world_run(world, &error), CAROM_RUN_FAILED);
        assert_contains(error.message, cases[k][1]);
        close_audited(world);
    }
}

static void assert_explains(const char *yaml, const char *first, const char *second)
{
    carom_error error;
    carom_world *world = world_from("material: {restitution: 0.8}\n%s", yaml);
    carom_world_record(world, CAROM_RECORD_EXPLANATIONS);
    assert_ok(carom_world_advance_event(world, &error), error);
    const char *explanation = carom_world_poll_event(world)->explanation;
    assert_contains(explanation, first);
    assert_contains(explanation, second);
    close_audited(world);
}

TEST(explanations_give_the_numbers_and_both_orders)
{
    assert_explains(
        "bodies: [{position: 2, radius: 0.5, velocity: 4}, {position: 8, radius: 0.5, mass: 2, velocity: 1},"
        "{position: 12, radius: 0.5}]",
        "2 and 3: gap / closing speed = 3 / 1 = 3 s", "(1 + 0.8) x 0.666667 x 3 = 3.6");
    assert_explains("bodies: [{position: 0, radius: 0.5, velocity: 1}, {position: 1, radius: 0.5, mass: 2},"
                    "{position: 2, radius: 0.5, velocity: -1}]",
                    "1 would leave at -0.392 m/s with the pairs in order, and at -0.92", "2 would leave at -0.264");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_leaves_a_dome_where_its_weight_no_longer_bends_its_path),
        cmocka_unit_test(a_fast_ball_flies_off_the_end_of_a_segment_and_over_no_seam),
        cmocka_unit_test(a_vibrating_floor_lets_go_when_it_falls_faster_than_gravity),
        cmocka_unit_test(a_point_comes_to_rest_on_the_floor),
        cmocka_unit_test(a_column_comes_to_rest_on_a_moving_floor_as_on_a_still_one),
        cmocka_unit_test(the_floor_bears_a_tall_column_to_round_off),
        cmocka_unit_test(a_pulse_crosses_a_long_chain_in_space_and_the_run_finishes),
        cmocka_unit_test(a_ball_from_far_away_is_not_lost),
        cmocka_unit_test(what_cannot_be_followed_stops_with_the_reason),
        cmocka_unit_test(explanations_give_the_numbers_and_both_orders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
