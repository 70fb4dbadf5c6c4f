/* The engine starts from a state at any time. An edit that writes back what it read forces such a start. */
#include "engines/events/events.h"
#include "engines/events/simulation.h"
#include "support/check.h"
#include "support/worlds.h"
#include "world/world.h"

#define EVENTS "model: events\n"

enum { MOST_VALUES = 256 };

static void restart(carom_world *world)
{
    carom_error error;
    double velocities[MOST_VALUES];
    const size_t count = carom_world_body_count(world) * (size_t)carom_world_dimension(world);
    assert_true(count <= MOST_VALUES);
    assert_ok(carom_world_read(world, CAROM_VELOCITY, velocities, count, &error), error);
    assert_ok(carom_world_write(world, CAROM_VELOCITY, velocities, count, &error), error);
}

/* Returns how many events there were, and leaves the time of the first in `first`. */
static int run_in_frames(carom_world *world, double until, int frames, double *first)
{
    int events = 0;
    carom_world_record(world, CAROM_RECORD_EVENTS);
    for (int frame = 1; frame <= frames; frame++) {
        advance_to(world, until * frame / frames);
        for (const carom_event *event; (event = carom_world_poll_event(world)) != NULL;)
            if (events++ == 0 && first != NULL) *first = event->time;
        if (carom_world_stopped_by(world) != NULL) break;
        restart(world);
    }
    return events;
}

TEST(a_column_on_a_gently_vibrating_floor_rides_on_with_no_event)
{
    carom_world *world =
        world_from(EVENTS "gravity: -9.8\nwalls: [{point: 0, normal: 1, amplitude: 0.01, frequency: 2}]\n"
                          "bodies: [{position: 0.5, radius: 0.5, velocity: 0.04*pi},"
                          "{position: 1.5, radius: 0.5, mass: 1000, velocity: 0.04*pi}]");
    assert_int_equal(run_in_frames(world, 50.1, 333, NULL), 0);
    assert_near(body_of(world, 1).position.x, 1.5 + 0.01 * sin(4 * PI * 50.1), 1e-11);
    close_audited(world);
}

TEST(a_vibrating_floor_still_lets_go_on_time)
{
    carom_world *world =
        world_from(EVENTS "gravity: -9.8\nwalls: [{point: 0, normal: 1, amplitude: 0.02, frequency: 5}]\n"
                          "bodies: [{position: 0.5, radius: 0.5, velocity: 0.2*pi}]");
    double liftoff = 0;
    assert_int_equal(run_in_frames(world, 0.03, 17, &liftoff), 1);
    assert_near(liftoff, asin(9.8 / (0.02 * square(10 * PI))) / (10 * PI), 1e-8);
    close_audited(world);
}

TEST(a_bead_stays_on_its_dome_until_it_leaves)
{
    carom_world *world =
        world_from(EVENTS "gravity: [0, -9.81]\nbodies: [{position: [0, 0], radius: 0.95, fixed: true},"
                          "{position: [0, 1], velocity: [0.3, 0], radius: 0.05}]");
    double liftoff = 0;
    assert_int_equal(run_in_frames(world, 1, 97, &liftoff), 1);
    /* A quadrature of the energy gives the time. */
    assert_near(liftoff, 0.91876697, 5e-4);
    close_audited(world);
}

TEST(an_edit_can_lift_a_resting_ball_or_drive_it_into_the_floor)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        carom_error error;
        carom_world *world =
            world_from(EVENTS "gravity: -10\nmaterial: {restitution: 0.5}\n"
                              "walls: [{point: 0, normal: 1}]\nbodies: [{position: 0.5, radius: 0.5}]");
        advance_to(world, 1);
        assert_ok(carom_world_write(world, CAROM_VELOCITY, &(double){4.0 * sign}, 1, &error), error);
        advance_to(world, 1.1);
        assert_near(body_of(world, 0).velocity.x, (sign > 0 ? 4 : 2) - 1, 1e-12);
        close_audited(world);
    }
}

TEST(growth_reaches_its_packing_on_time)
{
    carom_world *world = world_from(EVENTS "stop: {packing: 0.45}\nbodies: [{fill: {lattice: square, count: 16, "
                                           "packing: 0.2}, radius: 0.5, growth: 0.1, temperature: 1}]");
    run_in_frames(world, 4, 31, NULL);
    assert_string_equal(carom_world_stopped_by(world), "packing");
    assert_near(carom_world_time(world), 0.5 * (sqrt(0.45 / 0.2) - 1) / 0.1, 1e-12);
    close_audited(world);
}

/* Each frame has far fewer impacts than the thermostat or a reading of the pressure waits for. */
TEST(the_thermostat_and_the_pressure_count_across_starts)
{
    carom_world *world =
        world_from(EVENTS "stop: {pressure: 5}\nevents: {thermostat: 1}\nbodies: [{fill: {lattice: square, "
                          "count: 36, packing: 0.3}, radius: 0.5, growth: 0.01, temperature: 1}]");
    run_in_frames(world, 30, 900, NULL);
    assert_string_equal(carom_world_stopped_by(world), "pressure");
    assert_near(audit_of(world).kinetic, 36, 1e-9);
    close_audited(world);
}

TEST(the_collapse_time_remembers_an_impact_before_the_start)
{
    carom_world *world = world_from(EVENTS "events: {collapse_time: 10}\nmaterial: {restitution: 0.5}\n"
                                           "box: {min: 0, max: 2}\nbodies: [{position: 1, radius: 0.5, velocity: 1}]");
    assert_int_equal(run_in_frames(world, 3, 7, NULL), 2);
    assert_near(body_of(world, 0).velocity.x, 0.5, 1e-15);
    close_audited(world);
}

/* Equal points exchange velocities, so n that all approach have n (n - 1) / 2 impacts and end in reverse. */
TEST(points_on_a_line_keep_their_order_at_the_instant_of_an_impact)
{
    carom_world *world = world_from(EVENTS "bodies: [{position: 3.3, velocity: -1.7, radius: 0}, {position: 1.1, "
                                           "velocity: 0.1, radius: 0}, {position: 0.7, velocity: 0.3, radius: 0},"
                                           "{position: -2.9, velocity: 1.3, radius: 0}]");
    for (int impact = 0; impact < 6; impact++) {
        carom_error error;
        assert_ok(carom_world_advance_event(world, &error), error);
        restart(world);
    }
    advance_to(world, 100);
    assert_int_equal(audit_of(world).collisions, 6);
    static const double velocities[] = {1.3, 0.3, 0.1, -1.7};
    for (size_t k = 0; k < COUNT_OF(velocities); k++) assert_near(body_of(world, k).velocity.x, velocities[k], 1e-14);
    close_audited(world);
}

/* Their common speed is what is left of far larger ones, so its round-off is large beside it. */
TEST(a_plastic_impact_is_not_repeated)
{
    for (int k = 1; k <= 20; k++) {
        carom_world *world =
            world_from(EVENTS "material: {restitution: 0}\nbodies: [{position: 0, radius: 0.5, velocity: %d.3},"
                              "{position: 2, radius: 0.5, mass: 123457}]",
                       100 * k);
        assert_int_equal(run_in_frames(world, 1, 5, NULL), 1);
        close_audited(world);
    }
}

/* It is as if the checkpoint came from a version whose epochs are longer. */
TEST(a_cache_from_the_middle_of_a_longer_epoch_is_done_without)
{
    carom_world *world = world_from(EVENTS "box: {min: 0, max: 2}\nbodies: [{position: 1, radius: 0.5, velocity: 1}]");
    advance_to(world, 3.25);
    ((Simulation *)events_inner(world->engine))->books.other_events += 1000;
    world = through_checkpoint(world);
    advance_to(world, 200.25);
    assert_int_equal(audit_of(world).collisions, 200);
    assert_near(body_of(world, 0).position.x, 1.25, 1e-12);
    close_audited(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_column_on_a_gently_vibrating_floor_rides_on_with_no_event),
        cmocka_unit_test(a_vibrating_floor_still_lets_go_on_time),
        cmocka_unit_test(a_bead_stays_on_its_dome_until_it_leaves),
        cmocka_unit_test(an_edit_can_lift_a_resting_ball_or_drive_it_into_the_floor),
        cmocka_unit_test(growth_reaches_its_packing_on_time),
        cmocka_unit_test(the_thermostat_and_the_pressure_count_across_starts),
        cmocka_unit_test(the_collapse_time_remembers_an_impact_before_the_start),
        cmocka_unit_test(points_on_a_line_keep_their_order_at_the_instant_of_an_impact),
        cmocka_unit_test(a_plastic_impact_is_not_repeated),
        cmocka_unit_test(a_cache_from_the_middle_of_a_longer_epoch_is_done_without),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
