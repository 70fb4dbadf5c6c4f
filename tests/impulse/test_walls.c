/* Curved and moving walls, and pistons. */
#include "engines/impulse/stepper.h"
#include "support/check.h"
#include "support/worlds.h"
#include "world/world.h"

#define IMPULSE "model: impulse\n"

static WallState wall_state(carom_world *world, size_t wall)
{
    return ((Stepper *)world->engine)->wall_states[wall];
}

static void finish(carom_world *world)
{
    assert_audit_passes(world);
    if (world->journal.warning_count > 0) fail_msg("%s", carom_world_warning(world, 0));
    carom_world_destroy(world);
}

/* ---- Lasting contacts ---- */

#define DOWN_2D "gravity: [0, -10]\n"
#define DOWN_3D "gravity: [0, 0, -10]\n"
#define SMOOTH "material: {restitution: 0.5}\n"
#define ROUGH "material: {restitution: 0.5, friction: 5}\n"

/* None of these loses energy. Each starts in contact, and if it is rough, rolling. */
static const char *const conservative_scenes[] = {
    DOWN_2D SMOOTH "walls: [{center: [0, 0], radius: 1.1, arc: [pi, 2*pi]}]\n"
                   "bodies: [{position: [0.8, -0.6], radius: 0.1}]",
    DOWN_2D ROUGH "walls: [{center: [0, 0], radius: 1.1}]\n"
                  "bodies: [{position: [0, -1], radius: 0.1, velocity: [7, 0], spin: -70}]",
    DOWN_3D ROUGH "walls: [{center: [0, 0, 0], radius: 1.1}]\n"
                  "bodies: [{position: [0.8, 0, -0.6], radius: 0.1, velocity: [0, 1, 0], spin: [-6, 0, -8]}]",
    DOWN_3D SMOOTH "walls: [{from: [0, 0, 0], to: [0, 0, 3], radius: [0, 4]}]\n"
                   "bodies: [{position: [0.74, 0, 0.68], radius: 0.1, velocity: [0, 1.5, 0]}]",
    DOWN_3D ROUGH "walls: [{from: [0, -20, 0], to: [0, 20, 0], radius: 1.1}]\n"
                  "bodies: [{position: [0.6, 0, -0.8], radius: 0.1, velocity: [0, 1, 0], spin: [-8, 0, -6]}]",
    SMOOTH "gravity: [0, 0, -0.1]\nwalls: [{center: [0, 0, 0], radius: 0.9}]\n"
           "bodies: [{position: [0, 0, 1], radius: 0.1, velocity: [0.1, 0.1, 0]}]",
};

/* The most by which the energy strays, as a share of the greatest kinetic energy. */
static double energy_error(const char *scene, double step)
{
    carom_world *world = world_from(IMPULSE "impulse: {step: %g}\n%s", step, scene);
    double worst = 0;
    for (int k = 1; k <= 20; k++) {
        advance_to(world, 0.12 * k);
        worst = greater(fabs(audit_of(world).dissipated), worst);
    }
    worst /= ((Stepper *)world->engine)->peak_kinetic;
    assert_int_equal(audit_of(world).collisions, 0);
    assert_below(audit_of(world).max_overlap, 1e-5);
    finish(world);
    return worst;
}

TEST(a_ball_keeps_its_energy_to_second_order_on_any_curved_wall)
{
    for (size_t i = 0; i < COUNT_OF(conservative_scenes); i++) {
        const double coarse = energy_error(conservative_scenes[i], 0.004);
        assert_below(coarse, 1e-3);
        assert_below(energy_error(conservative_scenes[i], 0.001), coarse / 12 + 1e-10);
    }
}

/* With no gravity it goes round at a steady speed, from arc to segment and back, in (4 + 2 pi 0.9) / 2 s. */
TEST(a_disk_slides_round_a_stadium_with_no_impact)
{
    const double lap = (4 + 2 * PI * 0.9) / 2;
    carom_world *world = world_after_run(
        IMPULSE "impulse: {step: %.17g}\nuntil: %.17g\n" SMOOTH
                "walls: [{center: [1, 0], radius: 1, arc: [-pi/2, pi/2]}, {from: [1, 1], to: [-1, 1]},\n"
                "  {center: [-1, 0], radius: 1, arc: [pi/2, 3*pi/2]}, {from: [-1, -1], to: [1, -1]}]\n"
                "bodies: [{position: [1.9, 0], velocity: [0, 2], radius: 0.1}]",
        lap / 4000, 2 * lap);
    assert_near(body_of(world, 0).position.y, 0, 1e-3);
    assert_near(body_of(world, 0).velocity.y, 2, 1e-4);
    assert_int_equal(audit_of(world).collisions, 0);
    finish(world);
}

/* A quarter pipe at each end of a floor. It rolls up to the height that it fell from, again and again. */
TEST(a_disk_rolls_from_an_arc_to_a_floor_and_back_with_no_impact)
{
    carom_world *world =
        world_from(IMPULSE DOWN_2D ROUGH
                   "walls: [{point: [0, -1.1], normal: [0, 1]}, {center: [0.5, 0], radius: 1.1, arc: [-pi/2, "
                   "0]},\n  {center: [-0.5, 0], radius: 1.1, arc: [pi, 3*pi/2]}]\n"
                   "bodies: [{position: [1.3, -0.6], radius: 0.1}]");
    advance_to(world, 10);
    assert_near(audit_of(world).dissipated, 0, 2e-4);
    assert_int_equal(audit_of(world).collisions, 0);
    finish(world);
}

/* Its centre is 0.005 from the axis, and goes round by 4 radians in a step. */
TEST(a_ball_goes_round_a_pipe_that_it_nearly_fills_and_gains_nothing)
{
    carom_world *world = world_after_run(
        IMPULSE "impulse: {step: 0.01}\nuntil: 1\n" SMOOTH "walls: [{from: [0, 0, -1], to: [0, 0, 9], radius: 0.105}]\n"
                "bodies: [{position: [0.005, 0, 0], velocity: [0, 2, 1], radius: 0.1}]");
    assert_near(body_of(world, 0).position.z, 1, 1e-9);
    assert_below(vec3_length(body_of(world, 0).velocity), sqrt(5));
    assert_below(audit_of(world).max_overlap, 0.02);
    finish(world);
}

/* Its centre ends r / sin(a) above the apex of a cone of half-angle a, which bears its weight. */
TEST(a_ball_comes_to_rest_at_the_bottom_of_a_cone)
{
    for (int i = 0; i < 6; i++) {
        const double height = 1 + i % 2;
        carom_world *world =
            world_after_run(IMPULSE DOWN_3D "until: 1e6\nmaterial: {restitution: 0.3, friction: %g}\n"
                                            "walls: [{from: [0, 0, 0], to: [0, 0, %g], radius: [0, 1]}]\n"
                                            "bodies: [{position: [0.24, 0.18, 1.5], radius: 0.1}]",
                            0.6 * floor(i / 2.0), height);
        assert_near(body_of(world, 0).position.z, 0.1 * sqrt(1 + square(height)), 1e-5);
        assert_near(wall_state(world, 0).impulse.z / 1e6, -10, 1e-2);
        finish(world);
    }
}

/* The two copies of the peg are 1 apart, so each pushes at 30 degrees to the vertical. */
TEST(a_disk_rests_between_a_wall_and_its_periodic_copy)
{
    carom_world *world =
        world_after_run(IMPULSE DOWN_2D SMOOTH
                        "until: 9\nstop: {rest: true}\nbox: {max: [1, 9], boundary: [periodic, open]}\n"
                        "walls: [{center: [0.5, 0], radius: 0.8}]\nbodies: [{position: [0.2, 1.2], radius: 0.2}]");
    assert_string_equal(carom_world_stopped_by(world), "rest");
    assert_near(body_of(world, 0).position.y, sqrt(0.75), 1e-6);
    finish(world);
}

/* ---- Walls that turn ---- */

static double error_on_turntable(double step)
{
    carom_world *world = world_after_run(
        IMPULSE DOWN_3D ROUGH
        "until: 2\nimpulse: {step: %g}\nwalls: [{point: [0, 0, 0], normal: [0, 0, 1], spin: [0, 0, 7]}]\n"
        "bodies: [{radius: 0.05, position: [0.3, 0, 0.05], velocity: [0, 0.2, 0], spin: [38, 0, 0]}]",
        step);
    const Vec3 exact = vec3(0.2 + 0.1 * cos(4), 0.1 * sin(4), 0.05);
    const double error = vec3_length(vec3_sub(body_of(world, 0).position, exact)) + fabs(audit_of(world).dissipated);
    finish(world);
    return error;
}

/* It goes round a circle of its own at 2/7 of the table's rate, and makes no heat. */
TEST(a_ball_rolls_on_a_turntable_to_second_order)
{
    assert_below(error_on_turntable(0.002), 1e-4);
    assert_below(error_on_turntable(0.0005), error_on_turntable(0.002) / 12);
}

/* A disk that rolls in a steadily turning drum swings as it does in one that stands. */
TEST(a_disk_swings_in_a_turning_drum_as_in_a_still_one)
{
    Body ends[2];
    for (int spin = 0; spin < 2; spin++) {
        carom_world *world =
            world_after_run(IMPULSE DOWN_2D ROUGH "until: 3\nimpulse: {step: 0.001}\n"
                                                  "walls: [{center: [0, 0], radius: 1.1, spin: %d}]\n"
                                                  "bodies: [{position: [0.8, -0.6], radius: 0.1, spin: %d}]",
                            2 * spin, 22 * spin);
        ends[spin] = body_of(world, 0);
        assert_near(audit_of(world).dissipated, 0, 2e-4);
        finish(world);
    }
    assert_below(vec3_length(vec3_sub(ends[0].position, ends[1].position)), 1e-4);
}

/* Along a smooth paddle x'' = w^2 x, so from x = 1 and x' = 1 it is at cosh(w t) + sinh(w t) / w. The paddle's torque
 * does the work. */
static double error_on_paddle(const char *wall, double step)
{
    carom_world *world =
        world_after_run(IMPULSE SMOOTH "until: 1\nimpulse: {step: %g}\nwalls: [{%s, spin: 2}]\n"
                                       "bodies: [{position: [1, 0.1], velocity: [0.8, 2], radius: 0.1}]",
                        step, wall);
    const double error = fabs(vec3_dot(body_of(world, 0).position, vec3(cos(2), sin(2), 0)) - cosh(2) - sinh(2) / 2);
    assert_near(-2 * wall_state(world, 0).angular_impulse.z, audit_of(world).work, 1e-9);
    assert_near(audit_of(world).dissipated, 0, 1e-3 * audit_of(world).work);
    assert_int_equal(audit_of(world).collisions, 0);
    finish(world);
    return error;
}

TEST(a_disk_slides_out_along_a_paddle_to_second_order)
{
    static const char *const walls[] = {"from: [0, 0], to: [9, 0]", "point: [0, 0], normal: [0, 1]",
                                        "points: [[0, 0], [1.5, 0], [2, 0], [9, 0]], pivot: [0, 0]"};
    for (size_t i = 0; i < COUNT_OF(walls); i++) {
        for (int steps = 250; steps <= 4000; steps *= 4)
            assert_below(error_on_paddle(walls[i], 1.0 / steps), 20 / square(steps));
    }
}

/* ---- Impacts ---- */

static const char *const lively_scenes[] = {
    "walls: [{center: [0, 0], radius: 1}]\nbodies: [{position: [0.3, 0.2], velocity: [30, 11], radius: 0.01}]",
    "walls: [{center: [0, 0], radius: 1}]\nbodies: [{position: [0.3, 0.2], velocity: [30, 11], radius: 0}]",
    "walls: [{points: [[-1, -1], [1, -1], [1, 1], [-1, 1]], closed: true, spin: 0.5}]\n"
    "bodies: [{position: [0.3, 0.2], velocity: [9, 4], radius: 0.01}]",
    "walls: [{point: [0, 0, 0], axis: [1, 1, 1], profile: [[-1, 0], [0, 1], [1, 0]], amplitude: [0.1, 0, 0], "
    "frequency: 0.3}]\nbodies: [{position: [0.1, 0.2, 0], velocity: [5, -3, 1], radius: 0.01}]",
    "box: {max: [1, 1], boundary: periodic}\nbodies: [{position: [0.5, 0.5], radius: 0.2, fixed: true, velocity: [0.7, "
    "0]},"
    " {position: [0.1, 0.1], velocity: [7, 3.1], radius: 0.02}]",
    "walls: [{point: [0, 0], normal: [1, 0]}, {point: [2, 0], normal: [-1, 0], mass: 30, force: 60}]\n"
    "bodies: [{position: [1, 0], velocity: [9, 0], radius: 0.1}]",
};

TEST(swept_impacts_are_the_same_at_any_step)
{
    for (size_t i = 0; i < COUNT_OF(lively_scenes); i++) {
        carom_world *fine = world_after_run(IMPULSE "until: 1\nimpulse: {step: 0.001}\n%s", lively_scenes[i]);
        carom_world *coarse = world_after_run(IMPULSE "until: 1\nimpulse: {step: 0.5}\n%s", lively_scenes[i]);
        assert_below(2, (double)audit_of(fine).collisions);
        assert_int_equal(audit_of(coarse).collisions, audit_of(fine).collisions);
        assert_below(vec3_length(vec3_sub(body_of(coarse, 0).position, body_of(fine, 0).position)), 1e-7);
        finish(fine);
        finish(coarse);
    }
}

/* ---- Pistons ---- */

/* Friction stops the slip of a disk at 2/3 of its speed, whatever the piston weighs. */
TEST(a_rough_piston_recoils_only_along_its_normal)
{
    carom_world *world = world_after_run(IMPULSE ROUGH "until: 1\nwalls: [{point: [1, 0], normal: [-1, 0], mass: 3}]\n"
                                                       "bodies: [{position: [0, 0], velocity: [2, 3], radius: 0.1}]");
    assert_near(body_of(world, 0).velocity.x, -0.25, 1e-12);
    assert_near(body_of(world, 0).velocity.y, 2, 1e-12);
    assert_near(wall_state(world, 0).speed, -0.75, 1e-12);
    assert_near(audit_of(world).work, -1.5 * square(0.75), 1e-12);
    finish(world);
}

/* Both disks stick to it: all three share the momentum along the normal, and each disk rolls on at 2/3 of its speed. */
TEST(a_simultaneous_impact_with_a_rough_piston_is_solved_as_one)
{
    carom_world *world = world_after_run(
        IMPULSE
        "until: 0.2\nmaterial: {restitution: 0, friction: 5}\nwalls: [{point: [0, 0], normal: [0, 1], mass: 2}]\n"
        "bodies: [{position: [-1.3, 0.2], velocity: [3, -1], radius: 0.1}, {position: [0.7, 0.2], velocity: [3, -1], "
        "radius: 0.1}]");
    assert_int_equal(audit_of(world).collisions, 1);
    assert_near(wall_state(world, 0).speed, -0.5, 1e-9);
    assert_near(body_of(world, 1).velocity.x, 2, 1e-9);
    finish(world);
}

/* Together they obey 4 v' = 8 - drag v, and the disk's slip along the piston ends at 2/3 of its speed. */
TEST(a_piston_pushes_a_disk_against_its_own_drag)
{
    for (int drag = 0; drag <= 2; drag += 2) {
        carom_world *world =
            world_after_run(IMPULSE "until: 2\nmaterial: {restitution: 0.5, friction: 0.5}\n"
                                    "walls: [{point: [0, 0], normal: [1, 0], mass: 3, force: 8, drag: %d}]\n"
                                    "bodies: [{position: [0.1, 0], velocity: [0, 0.9], radius: 0.1}]",
                            drag);
        assert_near(body_of(world, 0).velocity.x, drag == 0 ? 4 : 4 * (1 - exp(-1)), 2e-3 * drag + 1e-9);
        assert_near(wall_state(world, 0).offset, drag == 0 ? 4 : 8 * exp(-1), 2e-3 * drag + 1e-9);
        assert_near(body_of(world, 0).velocity.y, 0.6, 1e-9);
        assert_int_equal(audit_of(world).collisions, 0);
        finish(world);
    }
}

TEST(a_piston_comes_to_rest_on_a_column_and_loads_the_floor)
{
    for (int g = 0; g <= 10; g += 10) {
        carom_world *world = world_after_run(
            IMPULSE SMOOTH "until: 1e6\ngravity: [%d]\n"
                           "walls: [{point: [0], normal: [1]}, {point: [1], normal: [-1], mass: 5, force: 40}]\n"
                           "bodies: [{position: [0.2], radius: 0.1}, {position: [0.6], radius: 0.1}]",
            -g);
        assert_near(wall_state(world, 1).offset, 0.6, 1e-5);
        assert_near(wall_state(world, 0).impulse.x / 1e6, -40 - 2 * g, 1e-3);
        finish(world);
    }
}

/* ---- The same bits ---- */

static const char *const busy_scenes[] = {
    DOWN_3D "box: {min: [-7, 0, -7], max: [7, 12, 7], boundary: [open, periodic, open]}\n"
            "material: {restitution: 0, friction: 0.5}\n"
            "walls: [{from: [0, 0, 0], to: [0, 12, 0], radius: 6.5, spin: [0, 0.5, 0]}]\n"
            "bodies: [{fill: {count: 1100, min: [-4.5, 0, -4.5], max: [4.5, 12, 3]}, radius: 0.4}]",
    DOWN_2D "box: {max: [6, 9], boundary: [periodic, open]}\nmaterial: {restitution: 0.3, friction: 0.3}\n"
            "walls: [{points: [[0, 0], [2, 0.5], [3, 0.5], [6, 0]], velocity: [3, 0]},\n"
            "  {point: [0, 4], normal: [0, -1], mass: 20, force: 200, drag: 1}]\n"
            "bodies: [{fill: {count: 30, min: [0, 0.6], max: [6, 4]}, radius: 0.25}]",
    DOWN_2D "material: {restitution: 0.3, friction: 0.3}\n"
            "walls: [{points: [[-2, -2], [2, -2], [2, 2], [-2, 2]], closed: true, spin: 1}]\n"
            "bodies: [{fill: {count: 30, min: [-2, -2], max: [2, 2]}, radius: 0.2}]",
};

TEST(threads_lanes_and_checkpoints_change_no_bit_among_walls)
{
    for (size_t i = 0; i < COUNT_OF(busy_scenes); i++) {
        carom_error error;
        carom_world *plain = world_from(IMPULSE "impulse: {step: 0.01}\n%s", busy_scenes[i]);
        carom_world *varied = world_from(IMPULSE "impulse: {step: 0.01}\n%s", busy_scenes[i]);
        advance_to(plain, 1.5);
        assert_below(0, (double)((Stepper *)plain->engine)->contacts.count);
        for (int leg = 1; leg <= 10; leg++) {
            assert_ok(carom_world_set_threads(varied, leg == 7 ? 2 : 1, &error), error);
            if (leg % 3 == 0) varied->host.simd = SIMD_BASELINE;
            advance_to(varied, 0.15 * leg);
            varied = through_checkpoint(varied);
        }
        assert_int_equal(state_hash(varied), state_hash(plain));
        const WallState walls[2] = {wall_state(plain, 0), wall_state(varied, 0)};
        assert_memory_equal(&walls[0], &walls[1], sizeof walls[0]);
        finish(plain);
        finish(varied);
    }
}

/* An edit starts the engine again from the portable state, as a hand-over does. */
TEST(an_edit_keeps_the_contacts_with_pieces_and_pistons)
{
    for (size_t i = 1; i < COUNT_OF(busy_scenes); i++) {
        carom_error error;
        carom_world *world = world_from(IMPULSE "%s", busy_scenes[i]);
        advance_to(world, 1.5);
        size_t lasting[2] = {0};
        const WallState before = wall_state(world, world->setup.wall_count - 1);
        for (int pass = 0; pass < 2; pass++) {
            const ContactList *contacts = &((Stepper *)world->engine)->contacts;
            for (size_t k = 0; k < contacts->count; k++)
                lasting[pass] += contacts->items[k].lasting && contacts->items[k].pair.b < 0;
            double velocities[60];
            assert_ok(carom_world_read(world, CAROM_VELOCITY, velocities, 60, &error), error);
            velocities[0] *= 1.001;
            assert_ok(carom_world_write(world, CAROM_VELOCITY, velocities, 60, &error), error);
        }
        assert_below(0, (double)lasting[0]);
        assert_int_equal(lasting[1], lasting[0]);
        assert_near(wall_state(world, world->setup.wall_count - 1).offset, before.offset, 0);
        advance_to(world, 1.6);
        finish(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_keeps_its_energy_to_second_order_on_any_curved_wall),
        cmocka_unit_test(a_disk_slides_round_a_stadium_with_no_impact),
        cmocka_unit_test(a_disk_rolls_from_an_arc_to_a_floor_and_back_with_no_impact),
        cmocka_unit_test(a_ball_goes_round_a_pipe_that_it_nearly_fills_and_gains_nothing),
        cmocka_unit_test(a_ball_comes_to_rest_at_the_bottom_of_a_cone),
        cmocka_unit_test(a_disk_rests_between_a_wall_and_its_periodic_copy),
        cmocka_unit_test(a_ball_rolls_on_a_turntable_to_second_order),
        cmocka_unit_test(a_disk_swings_in_a_turning_drum_as_in_a_still_one),
        cmocka_unit_test(a_disk_slides_out_along_a_paddle_to_second_order),
        cmocka_unit_test(swept_impacts_are_the_same_at_any_step),
        cmocka_unit_test(a_rough_piston_recoils_only_along_its_normal),
        cmocka_unit_test(a_simultaneous_impact_with_a_rough_piston_is_solved_as_one),
        cmocka_unit_test(a_piston_pushes_a_disk_against_its_own_drag),
        cmocka_unit_test(a_piston_comes_to_rest_on_a_column_and_loads_the_floor),
        cmocka_unit_test(threads_lanes_and_checkpoints_change_no_bit_among_walls),
        cmocka_unit_test(an_edit_keeps_the_contacts_with_pieces_and_pistons),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
