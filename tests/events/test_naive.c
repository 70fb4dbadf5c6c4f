/* The engine against a simulator that tries every pair, event by event. */
#include "naive.h"
#include "support/check.h"
#include "support/worlds.h"

/* Chaos parts two right simulators within a few dozen impacts, so the naive one restarts from the engine's state. */
enum { SCENES = 60, EVENTS = 160, EVENTS_BETWEEN_RESTARTS = 2 };
#define PATIENCE 200.0

static void restart_from(Sketch *sketch, carom_world *world)
{
    for (int k = 0; k < sketch->count; k++) {
        const Body body = body_of(world, (size_t)k);
        sketch->balls[k].position = body.position;
        sketch->balls[k].velocity = body.velocity;
    }
}

static void assert_same_impact(const carom_event *event, const NaiveImpact *impact, const Sketch *sketch)
{
    assert_non_null(event);
    assert_int_equal(event->kind, CAROM_IMPACT);
    assert_int_equal(event->party_count, 2);
    const int wanted[2] = {impact->a, impact->b};
    for (size_t k = 0; k < 2; k++) {
        const carom_party *party = carom_event_party(event, k);
        assert_int_equal(party->id < 0 ? NAIVE_WALL : party->id, wanted[k]);
        for (int axis = 0; axis < 3 && party->id >= 0; axis++)
            assert_near(party->after.velocity[axis], sketch->balls[party->id].velocity.axis[axis], 1e-6);
    }
}

/* Returns how many impacts were compared. */
static int compare(Sketch *sketch)
{
    carom_error error;
    carom_world *world = sketch_world(sketch);
    double time = 0;
    int count = 0;
    for (; count < EVENTS; count++) {
        if (count % EVENTS_BETWEEN_RESTARTS == 0) restart_from(sketch, world);
        const NaiveImpact impact = naive_step(sketch, PATIENCE);
        if (impact.delay == INFINITY) {
            advance_to(world, time + PATIENCE);
            break;
        }
        assert_ok(carom_world_advance_event(world, &error), error);
        assert_same_impact(carom_world_poll_event(world), &impact, sketch);
        assert_near(carom_world_time(world), time + impact.delay, 1e-6);
        time = carom_world_time(world);
    }
    assert_int_equal(audit_of(world).collisions, count);
    assert_audit_passes(world);
    carom_world_destroy(world);
    return count;
}

static void compare_in(int dimension)
{
    int compared = 0;
    for (uint64_t seed = 0; seed < SCENES; seed++) {
        Random random = random_stream(seed, 0, (uint64_t)dimension);
        Sketch sketch = random_gas(&random, dimension);
        compared += compare(&sketch);
    }
    assert_true(compared > SCENES * EVENTS / 2);
}

TEST(rods_agree)
{
    compare_in(1);
}

TEST(disks_agree)
{
    compare_in(2);
}

TEST(spheres_agree)
{
    compare_in(3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(rods_agree), cmocka_unit_test(disks_agree),
                                       cmocka_unit_test(spheres_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
