/* Single contacts against closed forms. */
#include "springs.h"

#define FLOOR_3D "walls: [{point: [0, 0, 0], normal: [0, 0, 1]}]\n"

TEST(restitution_is_achieved_for_every_law_and_mass)
{
    const double restitutions[] = {0.02, 0.3, 0.7, 1}, masses[] = {1e-3, 1, 50};
    for (int variant = 0; variant < 4 * 4 * 3; variant++) {
        const double restitution = restitutions[variant / 4 % 4], mass = masses[variant / 16];
        carom_world *world =
            world_after_run("model: spring\nspring: {law: %s, attraction: %s}\nmaterial: {restitution: %g}\n"
                            "bodies: [{position: 0, velocity: 3, radius: 0.5}, {position: 1, radius: 0.2, mass: %g}]",
                            variant & 1 ? "hertz" : "linear", variant & 2 ? "true" : "false", restitution, mass);
        const double parting = body_of(world, 1).velocity.x - body_of(world, 0).velocity.x;
        assert_near(parting / 3, restitution, 0.01);
        assert_near(event_of(world, 0)->restitution, parting / 3, 1e-12);
        assert_near(event_of(world, 0)->energy_lost, audit_of(world).dissipated, 1e-9);
        assert_below(event_of(world, 0)->peak_overlap, 1e-3 * 0.2);
        assert_string_equal(carom_world_stopped_by(world), "finished");
        finish(world);
    }
}

TEST(damping_ratio_and_restitution_are_inverse)
{
    assert_near(spring_restitution(1, false), exp(-2), 1e-15);
    assert_near(spring_restitution(2, false), exp(-4 * acosh(2) / sqrt(3)), 1e-15);
    assert_near(spring_restitution(0.6, false), exp(-1.2 * acos(0.6) / 0.8), 1e-15);
    assert_near(spring_restitution(0.6, true), exp(-PI * 0.6 / 0.8), 1e-15);
    for (int percent = 1; percent < 100; percent += 7)
        for (int attraction = 0; attraction < 2; attraction++)
            assert_near(spring_restitution(spring_damping_ratio(percent / 100.0, attraction), attraction),
                        percent / 100.0, 1e-13);
}

TEST(hertz_impact_on_a_wall_of_another_material)
{
    carom_world *world = world_after_run(
        "model: spring\nspring: {law: hertz, step: 1e-8}\n"
        "materials: {glass: {young: 7e10, poisson: 0.25}, brass: {young: 1e11, poisson: 0.35}}\n"
        "walls: [{point: [0, 0, 0], normal: [0, 0, 1], material: brass}]\n"
        "bodies: [{position: [0, 0, 0.011], velocity: [0, 0, -2], radius: 0.01, mass: 0.01, material: glass}]");
    const double young = 1 / ((1 - 0.25 * 0.25) / 7e10 + (1 - 0.35 * 0.35) / 1e11);
    const double overlap = pow(15 * 0.01 * 4 / (16 * young * sqrt(0.01)), 0.4);
    assert_near(event_of(world, 0)->time, 5e-4, 1e-12);
    assert_near(event_of(world, 0)->peak_overlap / overlap, 1, 1e-6);
    assert_near(event_of(world, 0)->peak_force / (4 * young / 3 * sqrt(0.01) * pow(overlap, 1.5)), 1, 1e-6);
    assert_near(event_of(world, 0)->duration / (2.943275 * overlap / 2), 1, 1e-5);
    finish(world);
}

/* While the contact slides throughout, the tangential impulse is the friction times the normal one. */
TEST(a_sphere_slides_through_an_oblique_impact)
{
    for (int hertz = 0; hertz < 2; hertz++) {
        carom_world *world =
            world_after_run("model: spring\nspring: {law: %s}\nmaterial: {restitution: 0.8, friction: 0.1}\n" FLOOR_3D
                            "bodies: [{position: [0, 0, 0.2], velocity: [3, 0, -1], spin: [40, 0, 7], radius: 0.1}]",
                            hertz ? "hertz" : "linear");
        const Body ball = body_of(world, 0);
        const double impulse = 0.1 * (1 + ball.velocity.z); /* Against a slip of (3, 4). */
        assert_near(ball.velocity.z, 0.8, 0.003);
        assert_near(ball.velocity.x, 3 - 0.6 * impulse, 1e-9);
        assert_near(ball.velocity.y, -0.8 * impulse, 1e-9);
        assert_near(ball.spin.x, 40 - 0.8 * impulse * 25, 1e-8);
        assert_near(ball.spin.y, 0.6 * impulse * 25, 1e-8);
        assert_near(ball.spin.z, 7, 1e-12);
        finish(world);
    }
}

TEST(spinning_disks_throw_each_other_sideways)
{
    carom_world *world = world_after_run("model: spring\nmaterial: {stiffness: 1e12, friction: 0.2}\n"
                                         "bodies: [{position: [0, 0], velocity: [1, 0], spin: 10, radius: 0.5},\n"
                                         "         {position: [1, 0], radius: 0.25, mass: 3, inertia: 0.1}]");
    const double impulse = 0.2 * 2 * 0.75;
    assert_near(body_of(world, 0).velocity.y, -impulse, 1e-3);
    assert_near(body_of(world, 1).velocity.y, impulse / 3, 1e-3);
    assert_near(body_of(world, 0).spin.z, 10 - impulse * 0.5 / 0.125, 1e-3);
    assert_near(body_of(world, 1).spin.z, -impulse * 0.25 / 0.1, 1e-3);
    finish(world);
}

/* With 2/7 of the stiffness the tangential spring keeps time with the normal one, and reverses the slip. */
TEST(a_gripping_sphere_bounces_like_a_superball)
{
    carom_world *world = world_after_run("model: spring\nmaterial: {friction: 100}\n" FLOOR_3D
                                         "bodies: [{position: [0, 0, 0.2], velocity: [1, 0, -2], radius: 0.1}]");
    assert_near(body_of(world, 0).velocity.x, 3.0 / 7, 2e-3);
    assert_near(body_of(world, 0).spin.y, 100.0 / 7, 5e-2);
    finish(world);
}

/* With so much inertia a ball slides like a block. */
static double speed_on_slope(double tangent, double start)
{
    carom_world *world =
        world_after_run("model: spring\nuntil: 1\ngravity: [%.17g, -10]\n"
                        "material: {stiffness: 1e5, restitution: 0.1, friction: 0.2, static_friction: 0.5}\n"
                        "walls: [{point: [0, 0], normal: [0, 1]}]\n"
                        "bodies: [{position: [0, 0.0999], velocity: [%g, 0], radius: 0.1, inertia: 1e9}]",
                        10 * tangent, start);
    const double speed = body_of(world, 0).velocity.x;
    finish(world);
    return speed;
}

TEST(static_friction_holds_what_kinetic_friction_cannot)
{
    assert_near(speed_on_slope(0.35, 0), 0, 1e-6);
    assert_near(speed_on_slope(0.35, 1), 1 + 3.5 - 2, 1e-3);
    assert_near(speed_on_slope(0.6, 0), 6 - 2, 0.03);
}

TEST(rolling_friction_slows_a_ball_and_then_holds_it)
{
    for (int on_ball = 0; on_ball < 2; on_ball++) {
        carom_world *world =
            world_from("model: spring\ngravity: [0, 0, -10]\n"
                       "material: {stiffness: 1e5, restitution: 0.2, friction: 1, rolling_friction: 0.07}\n%s"
                       "bodies: [{position: [0, 0, 0.0999], velocity: [1, 0, 0], spin: [0, 10, 0], radius: 0.1}%s]",
                       on_ball ? "" : FLOOR_3D, on_ball ? ", {position: [0, 0, -1e5], radius: 1e5, fixed: true}" : "");
        advance_to(world, 1);
        assert_near(body_of(world, 0).velocity.x, 1 - 0.07 * 10 / 1.4, 2e-3);
        advance_to(world, 3);
        assert_near(body_of(world, 0).position.x, 1, 5e-3);
        assert_near(body_of(world, 0).velocity.x, 0, 1e-6);
        finish(world);
    }
}

TEST(moving_walls_do_work)
{
    carom_world *world = world_after_run("model: spring\nuntil: 3\nmaterial: {restitution: 0.5}\n"
                                         "walls: [{point: 0, normal: 1, velocity: 1}]\n"
                                         "bodies: [{position: 3.5, velocity: -2, radius: 0.5}]");
    assert_near(body_of(world, 0).velocity.x, 2.5, 0.015);
    assert_near(audit_of(world).work, 4.5, 0.015);
    finish(world);

    world = world_after_run("model: spring\nuntil: 1\nwalls: [{point: 0, normal: 1, amplitude: 0.1, frequency: 2}]\n"
                            "bodies: [{position: 0.55, radius: 0.5}]");
    assert_near(event_of(world, 0)->time, 1.0 / 24, 1e-9);
    assert_near(body_of(world, 0).velocity.x, 0.8 * PI * cos(PI / 6), 0.005);
    finish(world);
}

/* Once in leaps, and once in steps, which a second ball that lies on a floor makes necessary. */
TEST(force_and_drag_follow_their_closed_forms)
{
    for (int stepped = 0; stepped < 2; stepped++) {
        carom_world *world =
            world_after_run("model: spring\nuntil: 2\nspring: {step: 1e-4}\nmaterial: {stiffness: 1e4}\n"
                            "walls: [{point: [0, -9], normal: [0, 1]}]\nbodies:\n"
                            "- {position: [0, 0], radius: 0.1, mass: 2, force: [6, 0], drag: 3}\n"
                            "- {position: [0, 1], radius: 0.1, mass: 2, force: [8, 0], drag: {quadratic: 0.5}}\n%s",
                            stepped ? "- {position: [0, -8.901], radius: 0.1, force: [0, -10]}" : "");
        assert_near(body_of(world, 0).velocity.x, 2 * (1 - exp(-3)), 1e-7);
        assert_near(body_of(world, 1).velocity.x, 4 * tanh(2), 1e-7);
        assert_near(body_of(world, 1).position.x, 4 * log(cosh(2)), 1e-7);
        assert_near(audit_of(world).work, 6 * body_of(world, 0).position.x + 32 * log(cosh(2)), 1e-6);
        assert_below(audit_of(world).energy_error, 1e-7);
        finish(world);
    }
}

TEST(a_floor_bears_the_weight_of_a_column)
{
    carom_world *world = world_after_run(
        "model: spring\nuntil: 1000\nmeasure: {after: 5}\ngravity: -10\nmaterial: {stiffness: 1e5, restitution: 0.2}\n"
        "walls: [{point: 0, normal: 1}]\n"
        "bodies: [{position: 0.6, radius: 0.5, mass: 2}, {position: 1.7, radius: 0.5, mass: 3}]");
    Estimate force, pressure;
    world_wall_load(world, 0, &force, &pressure);
    assert_near(force.mean, 50, 1e-6);
    assert_near(body_of(world, 1).position.x, 1.5 - 80 / 1e5, 1e-12);
    assert_near(audit_of(world).elastic, (50 * 50 + 30 * 30) / 2e5, 1e-10);
    assert_below((double)world->tally.effort, 1e6); /* It has slept for most of the time. */
    finish(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(restitution_is_achieved_for_every_law_and_mass),
        cmocka_unit_test(damping_ratio_and_restitution_are_inverse),
        cmocka_unit_test(hertz_impact_on_a_wall_of_another_material),
        cmocka_unit_test(a_sphere_slides_through_an_oblique_impact),
        cmocka_unit_test(spinning_disks_throw_each_other_sideways),
        cmocka_unit_test(a_gripping_sphere_bounces_like_a_superball),
        cmocka_unit_test(static_friction_holds_what_kinetic_friction_cannot),
        cmocka_unit_test(rolling_friction_slows_a_ball_and_then_holds_it),
        cmocka_unit_test(moving_walls_do_work),
        cmocka_unit_test(force_and_drag_follow_their_closed_forms),
        cmocka_unit_test(a_floor_bears_the_weight_of_a_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
