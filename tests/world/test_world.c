/* The public API of a world, under every model where that makes a difference. */
#include "math/scalar.h"
#include "support/check.h"
#include "support/worlds.h"
#include "world/checkpoint.h"

static const char *const models[] = {"events", "rigid", "spring", "impulse"};

#define TWO_DISKS                               \
    "model: %s\nmaterial: {restitution: 0.5}\n" \
    "bodies: [{name: A, position: [0, 0], velocity: [1, 0], radius: 0.5}, {position: [2, 0], radius: 0.5, mass: 3}]"

#define GAS "bodies: [{fill: {lattice: square, count: 36, packing: 0.4}, radius: 0.5, temperature: 1}]\n"

TEST(one_event_is_polled_with_its_parties)
{
    carom_world *world = world_from(TWO_DISKS, "events");
    carom_error error;
    assert_ok(carom_world_advance_event(world, &error), error);
    const carom_event *event = carom_world_poll_event(world);
    assert_near(event->time, 1, 1e-15);
    assert_near(event->energy_lost, 0.75 * 0.75 / 2, 1e-15);
    assert_string_equal(carom_world_name(world, carom_event_party(event, 0)->id), "A");
    assert_near(carom_event_party(event, 1)->after.velocity[0], 0.375, 1e-15);
    assert_null(carom_event_party(event, 2));
    assert_null(carom_world_poll_event(world));

    assert_ok(carom_world_advance_event(world, &error), error);
    assert_null(carom_world_poll_event(world));
    assert_string_equal(carom_world_stopped_by(world), "finished");
    advance_to(world, 5);
    assert_near(body_of(world, 1).position.x, 3.5, 1e-14);
    assert_int_equal(carom_world_advance(world, 4, &error), CAROM_BAD_INPUT);
    carom_world_destroy(world);
}

TEST(a_change_from_outside_is_booked)
{
    for (size_t m = 0; m < COUNT_OF(models); m++) {
        carom_world *world = world_from(TWO_DISKS, models[m]);
        carom_error error;
        advance_to(world, 0.5);
        assert_ok(carom_world_write(world, CAROM_VELOCITY, (double[]){2, 0, -1, 0}, 4, &error), error);
        advance_to(world, 2);
        double velocities[4];
        assert_ok(carom_world_read(world, CAROM_VELOCITY, velocities, 4, &error), error);
        assert_near(velocities[0], 2 - 1.5 * 0.75 * 3, 0.03);
        assert_near(audit_of(world).work, 3.5 - 0.5, 1e-12);
        assert_near(audit_of(world).external_impulse[0], -2, 1e-12);
        assert_audit_passes(world);
        carom_world_destroy(world);
    }
}

TEST(a_refused_change_leaves_the_world_as_it_was)
{
    carom_world *world = world_from(TWO_DISKS, "events");
    const uint64_t before = state_hash(world);
    carom_error error;
    assert_int_equal(carom_world_write(world, CAROM_POSITION, (double[]){0, 0, 0.75, 0}, 4, &error), CAROM_BAD_INPUT);
    assert_contains(error.message, "overlap by 0.25");
    assert_int_equal(carom_world_write(world, CAROM_VELOCITY, (double[]){0, NAN, 0, 0}, 4, &error), CAROM_BAD_INPUT);
    assert_int_equal(carom_world_write(world, CAROM_VELOCITY, (double[]){0, 0, 0}, 3, &error), CAROM_BAD_INPUT);
    assert_int_equal(carom_world_write(world, CAROM_MASS, (double[]){1, 1}, 2, &error), CAROM_BAD_INPUT);
    assert_int_equal(carom_world_read(world, CAROM_MASS, NULL, 2, &error), CAROM_BAD_INPUT);
    assert_int_equal(state_hash(world), before);
    carom_world_destroy(world);
}

TEST(the_whole_result_is_the_same_however_the_run_is_broken_up)
{
    for (size_t m = 0; m < COUNT_OF(models); m++) {
        carom_world *whole = world_after_run("model: %s\nuntil: 2\nmeasure: {after: 0.5}\n" GAS, models[m]);
        carom_world *broken = world_from("model: %s\nuntil: 2\nmeasure: {after: 0.5}\n" GAS, models[m]);
        carom_error error;
        for (int k = 1; k < 17; k++) {
            advance_to(broken, 0.113 * k);
            audit_of(broken);
            if (k % 5 == 0) broken = through_checkpoint(broken);
        }
        assert_ok(carom_world_run(broken, &error), error);
        assert_same_report(whole, broken);
        carom_world_destroy(whole);
        carom_world_destroy(broken);
    }
}

static bool pause_and_meddle(void *world, double fraction)
{
    assert_true(fraction > 0 && fraction <= 1);
    assert_int_equal(carom_world_run(world, NULL), CAROM_BAD_INPUT);
    audit_of(world);
    return false;
}

TEST(a_monitor_pauses_the_run_and_changes_nothing)
{
    carom_world *whole = world_after_run("until: 3000\n" GAS), *paused = world_from("until: 3000\n" GAS);
    carom_world_set_monitor(paused, pause_and_meddle, paused);
    int pauses = 0;
    while (carom_world_run(paused, NULL) == CAROM_PAUSED) pauses++;
    assert_true(pauses > 1);
    assert_same_report(whole, paused);
    carom_world_destroy(whole);
    carom_world_destroy(paused);
}

TEST(an_endless_scene_stops_at_the_cap_and_says_so)
{
    carom_world *world = world_after_run("box: {min: 0, max: 3}\nbodies: [{position: 1, velocity: 1, radius: 0.5}]");
    assert_string_equal(carom_world_stopped_by(world), "limit");
    assert_int_equal(audit_of(world).collisions, 1000000);
    assert_contains(carom_world_warning(world, 0), "until");
    carom_world_destroy(world);
}

/* A ball between two walls has an impact each second, from t = 0.5 on. */
TEST(a_result_says_whether_it_lists_every_event)
{
    for (size_t m = 0; m < COUNT_OF(models); m++) {
        carom_world *world = world_from(
            "model: %s\nbox: {min: 0, max: 2}\nbodies: [{position: 1, velocity: 1, radius: 0.5}]", models[m]);
        for (uint64_t impacts = JOURNAL_HISTORY; impacts <= JOURNAL_HISTORY + 1; impacts++) {
            while (world->tally.collisions < impacts) advance_to(world, carom_world_time(world) + 0.4);
            assert_int_equal(world->journal.history_count, JOURNAL_HISTORY);
            assert_int_equal(world->journal.history_cut, impacts > JOURNAL_HISTORY);
        }
        carom_world_destroy(world);
    }
}

TEST(the_checksum_is_the_standard_one)
{
    assert_int_equal(checksum_update(checksum_update(0, "1", 1), "23456789", 8), 0xCBF43926);
}

static void assert_refused(const Text *bytes, size_t length, const char *cause)
{
    carom_world *world = NULL;
    carom_error error;
    assert_int_equal(carom_world_restore(bytes->bytes, length, &world, &error), CAROM_BAD_INPUT);
    assert_contains(error.message, cause);
    assert_null(world);
}

TEST(every_cut_and_every_flipped_byte_of_a_checkpoint_is_refused)
{
    carom_world *world = world_from(TWO_DISKS, "events");
    Text bytes = {0};
    carom_error error;
    assert_ok(carom_world_save(world, text_write, &bytes, &error), error);
    for (size_t at = 0; at < bytes.length; at++) {
        assert_refused(&bytes, at, "truncated");
        bytes.bytes[at] ^= 0x10;
        assert_refused(&bytes, bytes.length, at < 8 ? "not a Carom checkpoint" : at < 12 ? "newer" : "corrupt");
        bytes.bytes[at] ^= 0x10;
    }
    text_release(&bytes);
    carom_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_event_is_polled_with_its_parties),
        cmocka_unit_test(a_change_from_outside_is_booked),
        cmocka_unit_test(a_refused_change_leaves_the_world_as_it_was),
        cmocka_unit_test(the_whole_result_is_the_same_however_the_run_is_broken_up),
        cmocka_unit_test(a_monitor_pauses_the_run_and_changes_nothing),
        cmocka_unit_test(an_endless_scene_stops_at_the_cap_and_says_so),
        cmocka_unit_test(a_result_says_whether_it_lists_every_event),
        cmocka_unit_test(the_checksum_is_the_standard_one),
        cmocka_unit_test(every_cut_and_every_flipped_byte_of_a_checkpoint_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
