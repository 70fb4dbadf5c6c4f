/* Runs through the public API, with callbacks for outputs. */
#include "io/output/schedule.h"
#include "support/check.h"
#include "support/worlds.h"

static const char GAS[] = "{dimension: 2, until: 20, bodies: [{fill: {lattice: square, count: 16, packing: 0.3}, "
                          "radius: 0.5, temperature: 1}]}";

static bool always_pause(void *context, double fraction)
{
    (void)context, (void)fraction;
    return false;
}

static carom_run *run_with_logs(carom_world *world, Text *events, Text *series)
{
    carom_error error;
    carom_run *run;
    assert_ok(carom_run_create(world, &run, &error), error);
    assert_ok(carom_run_add_writer(run, "events", NULL, text_write, events, &error), error);
    assert_ok(carom_run_add_writer(run, "series", "csv", text_write, series, &error), error);
    return run;
}

TEST(pauses_do_not_change_the_outputs)
{
    Text events[2] = {0}, series[2] = {0};
    int pauses = 0;
    for (int k = 0; k < 2; k++) {
        carom_world *world = world_from("%s", GAS);
        carom_world_set_monitor(world, k == 1 ? always_pause : NULL, NULL);
        carom_run *run = run_with_logs(world, &events[k], &series[k]);
        while (carom_run_advance(run, NULL) == CAROM_PAUSED) pauses++;
        assert_int_equal(carom_run_finish(run, NULL), CAROM_OK);
        assert_string_equal(carom_world_stopped_by(world), "until");
        carom_run_destroy(run);
        carom_world_destroy(world);
    }
    assert_true(pauses >= 99);
    assert_contains(text_string(&series[0]), "\n20,");
    assert_string_equal(text_string(&events[0]), text_string(&events[1]));
    assert_string_equal(text_string(&series[0]), text_string(&series[1]));
    for (int k = 0; k < 2; k++) text_release(&events[k]), text_release(&series[k]);
}

TEST(a_run_refuses_what_it_cannot_do)
{
    carom_world *world = world_from("%s", GAS);
    Text events = {0}, series = {0};
    carom_error error;
    carom_run *run = run_with_logs(world, &events, &series);
    assert_int_equal(carom_run_add_writer(run, "gossip", NULL, text_write, &events, &error), CAROM_BAD_INPUT);
    assert_contains(error.message, "gossip");
    assert_int_equal(carom_run_set(run, "colour", "1", NULL), CAROM_BAD_INPUT);
    assert_int_equal(carom_run_set(run, "every", NULL, NULL), CAROM_BAD_INPUT);
    assert_int_equal(carom_run_advance(NULL, NULL), CAROM_BAD_INPUT);
    assert_int_equal(carom_world_report(world, (carom_style)7, text_write, &events, NULL), CAROM_BAD_INPUT);
    assert_ok(carom_run_advance(run, &error), error);
    assert_int_equal(carom_run_set(run, "every", "1", &error), CAROM_BAD_INPUT);
    assert_contains(error.message, "already started");
    carom_run_destroy(run);
    carom_world_destroy(world);
    text_release(&events);
    text_release(&series);
}

TEST(one_event_is_reported_in_either_style)
{
    carom_world *world = world_from("bodies: [{position: 0, radius: 1, velocity: 2}, {position: 5, radius: 1}]");
    carom_error error;
    assert_ok(carom_world_advance_event(world, &error), error);
    const carom_event *event = carom_world_poll_event(world);
    Text text = {0};
    assert_ok(carom_world_report_event(world, event, CAROM_TEXT, text_write, &text, &error), error);
    assert_ok(carom_world_report_event(world, event, CAROM_JSON, text_write, &text, &error), error);
    assert_contains(text_string(&text), "t = 1.5 s · impact · 1, 2\n");
    assert_contains(text_string(&text), "\"time\": 1.5,");
    text_release(&text);
    carom_world_destroy(world);
}

TEST(sampling_times_are_those_that_one_would_write)
{
    const Schedule even = {.every = 0.003}, logarithmic = {.every = 0.01, .per_decade = 1};
    double time = 0;
    for (int k = 1; k <= 100000; k++) assert_near(time = schedule_next(&even, time), 3 * k / 1000.0, 0);
    time = 0.01;
    for (double power = 1; power < 1e12;) {
        power *= 10;
        assert_near(time = schedule_next(&logarithmic, time), power / 100, 0);
    }
    assert_true(schedule_next(&(Schedule){.every = 1e-300}, 1e9) > 1e9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pauses_do_not_change_the_outputs),
        cmocka_unit_test(a_run_refuses_what_it_cannot_do),
        cmocka_unit_test(one_event_is_reported_in_either_style),
        cmocka_unit_test(sampling_times_are_those_that_one_would_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
