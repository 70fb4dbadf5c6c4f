/* Scenes that give no stiffness and no step: soft contacts and the adaptive step, against closed forms. */
#include "engines/spring/touch.h"
#include "springs.h"

static const double promised_overlap = 5e-4; /* In diameters. */

static void finish_within(carom_world *world, double most_effort)
{
    assert_true(is_adaptive(spring_of(world)));
    assert_below(audit_of(world).max_overlap, promised_overlap);
    assert_below((double)spring_of(world)->tally.effort, most_effort);
    finish(world);
}

TEST(the_soft_law_is_the_slope_of_its_energy_and_meets_the_linear_one)
{
    const SoftLaw law = {.frequency = 30, .depth = 1e-3};
    const double frequency = 3e4, nudge = 1e-10;
    assert_near(spring_softness(&law, frequency, 0).scale, 1e-3, 1e-15);
    for (int k = 1; k < 40; k++) {
        const double overlap = k * 3.1e-5;
        const Softness below = spring_softness(&law, frequency, overlap - nudge);
        const Softness here = spring_softness(&law, frequency, overlap);
        const Softness above = spring_softness(&law, frequency, overlap + nudge);
        assert_near((above.compression - below.compression) / (2 * nudge) / here.scale, 1, 1e-6);
        const double stiffness = (above.compression * above.scale - below.compression * below.scale) / (2 * nudge);
        assert_below(stiffness, square(here.frequency_share) * (1 + 1e-6));
        assert_true(here.compression > overlap - law.depth);
    }
    assert_near(spring_softness(&law, frequency, law.depth).scale, 1, 1e-12);
}

/* A fast body far away sets the stiffness, so the slower impacts here are soft. */
TEST(restitution_holds_at_every_speed_and_mass)
{
    const double restitutions[] = {0.01, 0.1, 0.5, 0.9, 1}, masses[] = {1, 1e4};
    for (size_t k = 0; k < 2 * COUNT_OF(restitutions); k++) {
        for (int slowing = 0; slowing < 12; slowing++) {
            const double restitution = restitutions[k / 2], mass = masses[k % 2], speed = pow(0.5, slowing);
            carom_world *world = world_after_run(
                "model: spring\nuntil: %g\nmaterial: {restitution: %g}\nbodies:\n"
                "- {position: 0, velocity: %.17g, radius: 0.1, mass: %g}\n- {position: 0.21, radius: 0.1}\n"
                "- {position: -1, velocity: -1, radius: 0.1, mass: %g}",
                0.02 / speed + 1, restitution, speed, mass, mass);
            assert_near((body_of(world, 1).velocity.x - body_of(world, 0).velocity.x) / speed, restitution, 0.01);
            assert_int_equal(audit_of(world).collisions, 1);
            finish_within(world, 1e4);
        }
    }
}

/* The velocities are those of five equal linear springs, from two independent integrators. */
TEST(an_impact_stays_linear_along_a_row)
{
    const double wanted[] = {-0.132279485, -0.07532917, -0.031010829, 0.29621775, 0.942401733};
    carom_world *world = world_after_run(
        "model: spring\nuntil: 1\nbodies: [{position: -0.3, velocity: 1, radius: 0.5}, {position: 1, radius: 0.5},"
        " {position: 2, radius: 0.5}, {position: 3, radius: 0.5}, {position: 4, radius: 0.5}]");
    for (size_t i = 0; i < COUNT_OF(wanted); i++) assert_near(body_of(world, i).velocity.x, wanted[i], 1e-3);
    finish_within(world, 1e4);
}

#define ON_A_FLOOR "model: spring\ngravity: [0, 0, -10]\nwalls: [{name: floor, point: [0, 0, 0], normal: [0, 0, 1]}]\n"

TEST(a_sliding_sphere_rolls_at_five_sevenths_of_its_speed)
{
    for (int elastic = 0; elastic < 2; elastic++) {
        carom_world *world =
            world_after_run(ON_A_FLOOR "until: 2\nmaterial: {restitution: %g, friction: 0.2}\n"
                                       "bodies: [{position: [0, 0, 0.1], velocity: [7, 0, 0], radius: 0.1}]",
                            elastic ? 1 : 0.5);
        /* It slides for 1 s, at a mean speed of 6 m/s. */
        assert_near(body_of(world, 0).velocity.x, 5, 1e-3);
        assert_near(body_of(world, 0).position.x, 11, 1e-3);
        assert_near(audit_of(world).dissipated, 7, 1e-3);
        finish_within(world, 1e6);
    }
}

TEST(a_dropped_ball_bounces_on_time_and_stops_a_run_before_it_touches)
{
    const char *const scene = ON_A_FLOOR "%s\nmaterial: {restitution: 0.5}\n"
                                         "bodies: [{name: A, position: [0, 0, 1.35], radius: 0.1}]";
    carom_world *world = world_after_run(scene, "stop: {contact: [A, floor]}");
    assert_near(carom_world_time(world), 0.5, 1e-6);
    assert_true(body_of(world, 0).position.z >= 0.1);
    finish_within(world, 1e3);

    world = world_after_run(scene, "stop: {rest: true}");
    assert_near(event_of(world, 1)->time, 1, 0.005);
    assert_near(carom_world_time(world), 1.5, 0.05);
    finish_within(world, 1e5);
}

static void add_floor_force(void *force, const ContactForce *contact)
{
    if (contact->b < 0) *(double *)force += contact->normal_force;
}

TEST(a_light_ball_bears_one_that_is_ten_thousand_times_heavier)
{
    carom_world *world = world_after_run(ON_A_FLOOR "until: 10\nmaterial: {restitution: 0.1}\nbodies:\n"
                                                    "- {position: [0, 0, 0.1], radius: 0.1}\n"
                                                    "- {position: [0, 0, 0.3], radius: 0.1, mass: 1e4}");
    double force = 0;
    world->type->visit_contacts(world->engine, add_floor_force, &force);
    assert_near(force, 100010, 0.1);
    finish_within(world, 3e7);
}

/* Hard balls would lie still. Soft ones may lose no more than their fall into the promised overlap. */
TEST(an_elastic_stack_that_is_laid_down_comes_to_rest)
{
    carom_world *world = world_after_run(
        "model: spring\nuntil: 10\ngravity: [0, -10]\nbox: {max: [0.2, 1]}\nmaterial: {friction: 0.9}\nbodies:\n"
        "- {position: [0.05, 0.05], radius: 0.05}\n- {position: [0.15, 0.05], radius: 0.05}\n"
        "- {position: [0.1, 0.05 + 0.05 * sqrt(3)], radius: 0.05}");
    assert_below(audit_of(world).kinetic, 1e-15);
    assert_below(audit_of(world).dissipated, 3 * 10 * 5e-5);
    assert_int_equal(audit_of(world).collisions, 0);
    finish_within(world, 1e6);
}

static carom_world *small_pile(void)
{
    return world_from("model: spring\nuntil: 1\ngravity: [0, -10]\nbox: {max: [0.62, 1]}\n"
                      "material: {restitution: 0.4, friction: 0.3, static_friction: 0.4, rolling_friction: 0.02}\n"
                      "walls: [{point: [0, 0.002], normal: [0, 1], amplitude: 0.001, frequency: 5}]\nbodies:\n"
                      "- {fill: {lattice: random, count: 5}, radius: 0.1, temperature: 1}\n"
                      "- {fill: {lattice: random, count: 2}, radius: 0.07, mass: 30, force: [9, 0], drag: 3}");
}

TEST(a_pause_or_a_checkpoint_inside_a_stride_changes_nothing)
{
    carom_world *straight = small_pile(), *paused = small_pile();
    int inside = 0;
    for (int pause = 1; pause < 100; pause++) {
        advance_to(paused, 0.0101 * pause);
        const Spring *spring = spring_of(paused);
        assert_near(carom_world_time(paused), 0.0101 * pause, spring->settings.step);
        inside += is_leaping(spring) && spring->leap.kind == LEAP_STRIDE && spring->contact_count > 0;
        assert_audit_passes(paused);
        paused = through_checkpoint(paused);
    }
    assert_true(inside > 20);
    advance_to(paused, 1);
    advance_to(straight, 1);
    assert_int_equal(state_hash(paused), state_hash(straight));
    assert_true(audit_of(paused).dissipated == audit_of(straight).dissipated);
    assert_int_equal(spring_of(paused)->tally.effort, spring_of(straight)->tally.effort);
    finish(straight);
    finish_within(paused, 1e7);
}

TEST(edits_leave_soft_contacts_soft)
{
    double velocities[2 * 7];
    carom_error error;
    carom_world *world = small_pile();
    for (int frame = 1; frame <= 60; frame++) {
        advance_to(world, frame / 60.0);
        const carom_audit before = audit_of(world);
        assert_ok(carom_world_read(world, CAROM_VELOCITY, velocities, COUNT_OF(velocities), &error), error);
        assert_ok(carom_world_write(world, CAROM_VELOCITY, velocities, COUNT_OF(velocities), &error), error);
        assert_near(audit_of(world).elastic, before.elastic, 0.02 * before.elastic + 1e-4);
    }
    finish_within(world, 1e7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_soft_law_is_the_slope_of_its_energy_and_meets_the_linear_one),
        cmocka_unit_test(restitution_holds_at_every_speed_and_mass),
        cmocka_unit_test(an_impact_stays_linear_along_a_row),
        cmocka_unit_test(a_sliding_sphere_rolls_at_five_sevenths_of_its_speed),
        cmocka_unit_test(a_dropped_ball_bounces_on_time_and_stops_a_run_before_it_touches),
        cmocka_unit_test(a_light_ball_bears_one_that_is_ten_thousand_times_heavier),
        cmocka_unit_test(an_elastic_stack_that_is_laid_down_comes_to_rest),
        cmocka_unit_test(a_pause_or_a_checkpoint_inside_a_stride_changes_nothing),
        cmocka_unit_test(edits_leave_soft_contacts_soft),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
