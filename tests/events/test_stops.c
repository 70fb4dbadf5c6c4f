/* Where the engine pauses and gives up, as a world that would hand the run over sees it. */
#include "engines/events/effort.h"
#include "engines/events/event_audit.h"
#include "support/check.h"
#include "support/worlds.h"
#include "world/restart.h"

#define EVENTS "model: events\n"
#define IN_A_BIN(width)                                                                                               \
    "gravity: [0, -9.81]\nwalls: [{point: [0, 0], normal: [0, 1]}, {point: [0, 0], normal: [1, 0]}, {point: [" #width \
    ", 0], normal: [-1, 0]}]\n"

typedef struct {
    carom_status status;
    SceneFeature lacking;
    Tally tally;
} Stop;

/* Drives the engine itself, so that the world hands nothing over. */
static Stop drive(carom_world *world, double time, uint64_t effort)
{
    Halt halt;
    Fault fault = {0};
    const Goal goal = {.time = time, .collisions = UINT64_MAX, .effort = effort};
    const carom_status status = world->type->advance(world->engine, &goal, &halt, &fault);
    world_take_tally(world, false);
    return (Stop){status, world->journal.lacking, world->tally};
}

static Stop stop_of(const char *yaml, SceneFeature handed_over, double until)
{
    carom_world *world = world_from(EVENTS "%s", yaml);
    world->host.handed_over = handed_over != FEATURE_NONE ? feature_bit(handed_over) : 0;
    const Stop stop = drive(world, until, 20000000);
    assert_true(stop.status == CAROM_OK ? stop.tally.time == until : stop.lacking != FEATURE_NONE);
    assert_audit_passes(world);
    carom_world_destroy(world);
    return stop;
}

TEST(an_advance_pauses_at_the_very_event_that_reaches_the_effort)
{
    static const char gas[] =
        EVENTS "box: {min: [0, 0], max: [20, 20]}\nbodies: [{fill: {count: 100}, radius: 0.5, temperature: 1}]";
    carom_world *stepped = world_from("%s", gas), *leaping = world_from("%s", gas);
    leaping->journal.history_cut = true;
    for (int event = 1; event <= 300; event++) {
        const Tally tally = drive(stepped, INFINITY, stepped->tally.effort + 1).tally;
        assert_int_equal(tally.collisions, event);
        if (event % 7 != 0) continue;
        const Tally reached = drive(leaping, INFINITY, tally.effort - event % 2).tally;
        assert_int_equal(reached.collisions, event);
        assert_int_equal(reached.effort, tally.effort);
        if (event % 3 == 0) leaping = through_checkpoint(leaping);
    }
    carom_world_destroy(stepped);
    carom_world_destroy(leaping);
}

TEST(what_cannot_be_followed_at_the_start_leaves_the_clock_there)
{
    static const struct {
        SceneFeature lacking;
        const char *yaml;
    } cases[] = {
        {FEATURE_ROUGH_SLIDING,
         IN_A_BIN(9) "material: {friction: 0.3}\nbodies: [{position: [2, 0.5], velocity: [1, 0], radius: 0.5}]"},
        {FEATURE_CURVED_SLIDING, "gravity: [0, -9.81]\nbodies: [{position: [0, 0], radius: 0.5, fixed: true}, "
                                 "{position: [0.6, 0.8], radius: 0.5}]"},
        {FEATURE_PILE, IN_A_BIN(9) "bodies: [{position: [4, 0.5], radius: 0.5}, {position: [4.28, 1.46], radius: 0.5},"
                                   "{position: [4, 2.42], radius: 0.5}, {position: [4.28, 3.38], radius: 0.5}]"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        Fault fault = {0};
        State exported;
        Inspection inspection;
        carom_world *world = world_from(EVENTS "%s", cases[k].yaml);
        /* A second start, by an engine that knows of the model that waits. */
        world->host.handed_over = feature_bit(FEATURE_CURVED_SLIDING);
        assert_ok(world_export(world, &exported, &fault), fault.error);
        assert_ok(world_restart(world, MODEL_EVENTS, &exported, &inspection, &fault), fault.error);
        state_release(&exported);
        const Stop stop = drive(world, 1, UINT64_MAX);
        assert_int_equal(stop.status, CAROM_RUN_FAILED);
        assert_int_equal(stop.lacking, cases[k].lacking);
        assert_near(stop.tally.time, 0, 0);
        assert_int_equal(world->journal.history_count, 0);
        carom_world_destroy(world);
    }
}

TEST(sliding_on_a_curve_is_handed_over_at_its_first_instant)
{
    static const char table[] = "gravity: [0, -9.81]\nwalls: [{from: [-1, 0], to: [0.5, 0]}]\n"
                                "bodies: [{position: [0, 0.1], velocity: [0.25, 0], radius: 0.1}]";
    const Stop stop = stop_of(table, FEATURE_CURVED_SLIDING, 3);
    assert_int_equal(stop.lacking, FEATURE_CURVED_SLIDING);
    assert_near(stop.tally.time, 2, 1e-10);
    assert_int_equal(stop_of(table, FEATURE_NONE, 3).status, CAROM_OK);
}

TEST(a_collapse_on_a_line_is_handed_over_after_little_work)
{
    static const char shaken[] = "gravity: -9.81\nmaterial: {restitution: 0.8}\n"
                                 "walls: [{point: 0, normal: 1, amplitude: 0.05, frequency: 5}]\n"
                                 "bodies: [{fill: {lattice: line, count: 60, min: 0.1, max: 7}, radius: 0.05}]";
    const Stop stop = stop_of(shaken, FEATURE_PILE, 20);
    assert_int_equal(stop.lacking, FEATURE_PILE);
    const uint64_t auditing = (uint64_t)AUDITED_EVENTS * EFFORT_PER_AUDITED_PARTY * 61;
    assert_true(stop.tally.effort < auditing + 1500000);
}

TEST(what_is_exact_and_cheap_is_not_handed_over)
{
    static const char *const scenes[] = {
        "walls: [{point: 0, normal: 1}]\nbodies: [{position: 1, radius: 0.1}, {position: 2, radius: 0.1, mass: 1e8, "
        "velocity: -1}]",
        "bodies: [{position: -0.5, velocity: 1, radius: 0.5}, {fill: {lattice: line, count: 3000, min: 0, max: 3000}, "
        "radius: 0.5}]",
        "gravity: -9.81\nmaterial: {restitution: 0.5}\nwalls: [{point: 0, normal: 1}]\n"
        "bodies: [{fill: {lattice: line, count: 6, min: 0, max: 2}, radius: 0.1}]",
    };
    for (size_t k = 0; k < COUNT_OF(scenes); k++)
        assert_int_equal(stop_of(scenes[k], FEATURE_PILE, 20).status, CAROM_OK);
}

/* Whether each finishes or stops, its audit must pass, and no wall that leaves room may be blamed. */
TEST(contacts_that_lock_give_no_wrong_answer)
{
    static const char *const scenes[] = {
        /* Rows that just fit between two walls. */
        "gravity: [0, -9.81]\nbox: {max: [0.6, 0.72]}\nmaterial: {restitution: 0.459}\nbodies:\n"
        "- {position: [0.167, 0.138], radius: 0.1, velocity: [-1.85, 2.81]}\n"
        "- {position: [0.158, 0.548], radius: 0.1, velocity: [-0.717, -1.58]}\n"
        "- {position: [0.489, 0.157], radius: 0.1, velocity: [0.768, -3.97]}",
        IN_A_BIN(0.4) "material: {restitution: 0.95}\nbodies:\n"
                      "- {position: [0.1, 0.1], radius: 0.1, mass: 0.17}\n"
                      "- {position: [0.30000000000000004, 0.1], radius: 0.1, mass: 0.17}\n"
                      "- {position: [0.2, 0.27320508075688776], radius: 0.1, mass: 0.17}\n"
                      "- {position: [0.28, 1.1962050807568878], radius: 0.1, mass: 0.17}",
        "gravity: [0, -10]\nmaterial: {restitution: 0}\nwalls: [{point: [0, 0], normal: [0, 1], amplitude: 0.745, "
        "frequency: 1}, {point: [0, 0], normal: [1, 0]}, {point: [0.6, 0], normal: [-1, 0]}]\nbodies:\n"
        "- {position: [0.398, 0.308], radius: 0.1, mass: 0.05}\n"
        "- {position: [0.159, 0.323], radius: 0.1, mass: 0.05}\n"
        "- {position: [0.26, 0.774], radius: 0.1, mass: 0.05}",
        /* Four walls hold the lowest ball where three would do, and others slide over it. */
        "gravity: [0, 0, -9.81]\nmaterial: {restitution: 0.5}\nwalls:\n"
        "- {point: [0, 0, 0], normal: [0.9659258262890683, 0, 0.258819045102521]}\n"
        "- {point: [0, 0, 0], normal: [0, 0.9659258262890683, 0.258819045102521]}\n"
        "- {point: [0, 0, 0], normal: [-0.7071067811865475, 0, 0.707106781186548]}\n"
        "- {point: [0, 0, 0], normal: [0, -0.7071067811865475, 0.707106781186548]}\nbodies:\n"
        "- {position: [0.0271, 0.00167, 0.235], radius: 0.0138, mass: 0.17}\n"
        "- {position: [0.0421, 0.0363, 0.117], radius: 0.011, mass: 0.17}\n"
        "- {position: [-0.0296, -0.0161, 0.193], radius: 0.0182, mass: 0.17}\n"
        "- {position: [0.0558, 0.0135, 0.169], radius: 0.0155, mass: 0.17}\n"
        "- {position: [0.0157, 0.0294, 0.192], radius: 0.0179, mass: 0.17}\n"
        "- {position: [0.0385, 0.0233, 0.0918], radius: 0.0119, mass: 0.17}",
    };
    for (size_t k = 0; k < COUNT_OF(scenes); k++)
        assert_int_not_equal(stop_of(scenes[k], FEATURE_NONE, 2).lacking, FEATURE_CRUSHING);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_advance_pauses_at_the_very_event_that_reaches_the_effort),
        cmocka_unit_test(what_cannot_be_followed_at_the_start_leaves_the_clock_there),
        cmocka_unit_test(sliding_on_a_curve_is_handed_over_at_its_first_instant),
        cmocka_unit_test(a_collapse_on_a_line_is_handed_over_after_little_work),
        cmocka_unit_test(what_is_exact_and_cheap_is_not_handed_over),
        cmocka_unit_test(contacts_that_lock_give_no_wrong_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
