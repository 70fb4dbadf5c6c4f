/* Pausing, saving, writing, ending, refusing, and the audit. */
#include "engines/rigid/state.h"
#include "rigid/runs.h"
#include "world/world.h"

static const char *const SCENES[] = {
    ON_A_FLOOR
    "until: 1.5\nmaterial: {restitution: 0.3, friction: 0.4, static_friction: 0.5}\nbodies:\n"
    "- {size: [1, 0.1], position: [0, 0.05], velocity: [1, 0]}\n- {size: [0.3, 0.2], position: [0.1, 0.5], angle: 0.4, "
    "spin: 3}\n"
    "- {radius: 0.1, position: [0.15, 1], drag: {quadratic: 0.1}}\n- {size: [0.2, 0.2], position: [-3, 0.1]}",
    "until: 1.5\ngravity: [0, -9.81]\nrigid: {integrator: rk4, step: 0.001}\nmaterial: {restitution: 0.2, friction: "
    "0.3}\n"
    "walls: [{point: [0, 0], normal: [0, 1], amplitude: 0.02, frequency: 3}]\nbodies: [{size: [1, 0], position: [0, "
    "0.6], angle: 1}]",
    "until: 1.5\nbox: {min: [0, 0], max: [3, 3], boundary: periodic}\nbodies:\n- {size: [1, 0.2], position: [0.5, 1], "
    "velocity: [-9, 1], spin: 2}\n"
    "- {radius: 0.5, position: [2, 1.2], velocity: [1, 5]}"};

TEST(pauses_and_checkpoints_change_no_bit)
{
    for (size_t i = 0; i < COUNT_OF(SCENES); i++) {
        carom_world *straight = world_after_run("%s", SCENES[i]), *broken = world_from("%s", SCENES[i]);
        for (int pause = 0; pause < 300; pause++) {
            carom_error error;
            if (pause % 3 == 0) assert_ok(carom_world_advance_event(broken, &error), error);
            if (carom_world_time(broken) < pause * 0.005) advance_to(broken, pause * 0.005);
            const double force = normal_force_on(broken, 0);
            const uint64_t hash = state_hash(broken);
            broken = through_checkpoint(broken);
            assert_true(state_hash(broken) == hash && normal_force_on(broken, 0) == force);
        }
        run_to_end(broken);
        assert_true(audit_of(straight).collisions > 0);
        assert_true(state_hash(broken) == state_hash(straight));
        assert_true(audit_of(broken).dissipated == audit_of(straight).dissipated);
        assert_int_equal(audit_of(broken).steps, audit_of(straight).steps);
        close_audited(straight);
        close_audited(broken);
    }
}

static carom_world *resting_block(void)
{
    return world_from(
        ON_A_FLOOR
        "material: {friction: 0.5, restitution: 0}\nbodies: [{name: block, size: [0.4, 0.2], position: [0, 0.1]}]");
}

TEST(a_sleeping_block_can_be_shoved_and_lifted)
{
    carom_world *world = resting_block();
    carom_error error;
    advance_to(world, 1);
    assert_ok(carom_world_write(world, CAROM_VELOCITY, (double[]){2, 0}, 2, &error), error);
    advance_to(world, 2);
    assert_near(body_of(world, 0).position.x, 4 / GRAVITY, 1e-12);

    const uint64_t hash = state_hash(world);
    assert_int_equal(carom_world_write(world, CAROM_POSITION, (double[]){0, 0.05}, 2, &error), CAROM_BAD_INPUT);
    assert_contains(error.message, "overlap by 0.05");
    assert_true(state_hash(world) == hash);

    assert_ok(carom_world_write(world, CAROM_POSITION, (double[]){0, 1.1}, 2, &error), error);
    assert_near(time_of_next(world, CAROM_IMPACT), 2 + sqrt(2 / GRAVITY), 1e-12);
    close_audited(world);
}

TEST(a_run_finishes_when_nothing_more_can_happen)
{
    carom_world *world = example_with("sliding-disk", "until", "null", NULL);
    run_to_end(world);
    assert_string_equal(carom_world_stopped_by(world), "finished");
    assert_near(carom_world_time(world), 3 / (3 * 0.2 * GRAVITY), 1e-12);
    close_audited(world);

    world = world_after_run(
        "bodies: [{size: [1, 0], position: [0, 0], spin: 1}, {size: [1, 1], position: [40, 0.3], velocity: [-1, 0]}]");
    assert_string_equal(carom_world_stopped_by(world), "finished");
    assert_true(audit_of(world).collisions > 0);
    close_audited(world);
}

TEST(points_on_a_line_collide)
{
    carom_world *world = world_after_run("model: rigid\nbodies: [{radius: 0, position: 0, velocity: 1}, {radius: 0, "
                                         "position: 2}, {radius: 0.5, position: 4}]");
    assert_near(body_of(world, 0).position.x, 2, 1e-12);
    assert_near(body_of(world, 2).velocity.x, 1, 1e-12);
    close_audited(world);
}

TEST(bad_scenes_are_refused_with_the_reason)
{
    carom_error error = refusal_of("bodies:\n- {name: A, size: [2, 0], position: [0, 0]}\n- {name: B, size: [2, 0], "
                                   "angle: 90 deg, position: [0, 0.75]}");
    assert_contains(error.message, "A and B overlap by 0.25");
    assert_int_equal(error.line, 3);
    assert_contains(refusal_of(ON_A_FLOOR "bodies: [{name: A, size: [1, 1], position: [0, 0.4]}]").message,
                    "A and floor overlap by 0.1");
    assert_contains(refusal_of("bodies: [{size: [1, 1], position: [0, 0]}, {radius: 0.1, position: [0, 0.1]}]").message,
                    "overlap by 0.5");
    assert_contains(refusal_of("model: rigid\nbodies: [{radius: 1, position: [0, 0, 0]}]").message, "3D");
    assert_contains(refusal_of("model: rigid\nbodies: [{radius: 1, position: [0, 0], growth: 1}]").message, "grow");
    assert_contains(
        refusal_of("box: {min: [0, 0], max: [3, 3], boundary: periodic}\nbodies: [{size: [2, 0], position: [1, 1]}]")
            .message,
        "periodic");
}

static void assert_run_fails(carom_world *world, const char *reason, double time)
{
    carom_error error;
    assert_int_equal(carom_world_run(world, &error), CAROM_RUN_FAILED);
    assert_contains(error.message, reason);
    assert_near(carom_world_time(world), time, 1e-6);
    assert_true(isfinite(body_of(world, 0).position.x));
    carom_world_destroy(world);
}

TEST(a_crushed_block_stops_the_run)
{
    assert_run_fails(world_from("until: 9\nmaterial: {restitution: 0}\nwalls: [{point: [0, 0], normal: [1, 0]}, "
                                "{point: [3, 0], normal: [-1, 0], velocity: [-1, 0]}]\n"
                                "bodies: [{size: [1, 1], position: [1.5, 0]}]"),
                     "no motion is consistent", 2);
}

TEST(a_huge_island_stops_the_run)
{
    Text blocks = {0};
    for (int i = 0; i < 200; i++) text_format(&blocks, "- {size: [1, 1], position: [%d, 0.5]}\n", i);
    assert_run_fails(world_from(ON_A_FLOOR "until: 1\nbodies:\n%s", blocks.bytes), "too large", 0);
    text_release(&blocks);
}

/* A box that first lands at t = 0.42, stopped on the way down. */
static carom_world *falling_box(Rigid **rigid)
{
    carom_world *world = world_from(ON_A_FLOOR "until: 3\nmaterial: {restitution: 0.4, friction: 0.5}\nbodies: [{name: "
                                               "box, size: [0.2, 0.2], position: [0, 1], angle: 0.3}]");
    advance_to(world, 0.1);
    *rigid = (Rigid *)world->engine;
    return world;
}

static void assert_audit_blames(carom_world *world, const char *words)
{
    run_to_end(world);
    const carom_audit audit = audit_of(world);
    assert_false(audit.passed);
    assert_contains(audit.first_failure, words);
    carom_world_destroy(world);
}

TEST(the_audit_catches_a_wrong_impulse)
{
    Rigid *rigid;
    carom_world *world = falling_box(&rigid);
    rigid->parts[0].inverse_inertia *= 1 + 1e-6;
    assert_audit_blames(world, "between box and floor at t = 0.42");
}

TEST(the_audit_catches_a_stale_velocity)
{
    Rigid *rigid;
    carom_world *world = falling_box(&rigid);
    rigid->poses[0].velocity.linear.y *= 1 + 1e-6;
    assert_audit_blames(world, "between box and floor at t = 0.42");
}

TEST(the_audit_catches_a_skipped_event)
{
    Rigid *rigid;
    carom_world *world = falling_box(&rigid);
    advance_to(world, 0.42);
    assert_int_equal(rigid->step.cause, CAUSE_GEOMETRY);
    rigid->step.cause = CAUSE_NONE;
    rigid->step.length += 1e-7;
    advance_to(world, 0.43);
    assert_true(audit_of(world).max_overlap > 1e-6);
    assert_audit_blames(world, "box and floor");
}

TEST(the_audit_catches_heat_that_is_not_booked)
{
    carom_world *world = example_with("slope", NULL);
    ((Rigid *)world->engine)->contacts[0].sliding = 0;
    ((Rigid *)world->engine)->contacts[0].level[FRICTION] = -1e9;
    assert_audit_blames(world, "energy is off");
}

TEST(a_coarse_fixed_step_fails_the_audit_and_advises_another)
{
    assert_audit_blames(example_with("ladder", "rigid.integrator", "rk4", "rigid.step", "0.4", NULL),
                        "try a step of 0.1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pauses_and_checkpoints_change_no_bit),
        cmocka_unit_test(a_sleeping_block_can_be_shoved_and_lifted),
        cmocka_unit_test(a_run_finishes_when_nothing_more_can_happen),
        cmocka_unit_test(points_on_a_line_collide),
        cmocka_unit_test(bad_scenes_are_refused_with_the_reason),
        cmocka_unit_test(a_crushed_block_stops_the_run),
        cmocka_unit_test(a_huge_island_stops_the_run),
        cmocka_unit_test(the_audit_catches_a_wrong_impulse),
        cmocka_unit_test(the_audit_catches_a_stale_velocity),
        cmocka_unit_test(the_audit_catches_a_skipped_event),
        cmocka_unit_test(the_audit_catches_heat_that_is_not_booked),
        cmocka_unit_test(a_coarse_fixed_step_fails_the_audit_and_advises_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
