/* Curved, cut and moving walls, pistons and thermal walls, against closed forms. */
#include "base/random.h"
#include "math/scalar.h"
#include "support/check.h"
#include "support/worlds.h"
#include <string.h>

#define EVENTS "model: events\n"

static void assert_vector(Vec3 got, double x, double y, double z, double tolerance)
{
    assert_below(vec3_length(vec3_sub(got, vec3(x, y, z))), tolerance);
}

/* The unit square as a closed chain, with each side cut into that many pieces. */
static Text cut_square(int cuts)
{
    Text text = {0};
    for (int k = 0; k < 4 * cuts; k++) {
        const double along = (double)(k % cuts) / cuts;
        const double points[4][2] = {{along, 0}, {1, along}, {1 - along, 1}, {0, 1 - along}};
        text_format(&text, "%s[%.17g, %.17g]", k > 0 ? ", " : "", points[k / cuts][0], points[k / cuts][1]);
    }
    return text;
}

TEST(a_square_of_many_pieces_acts_as_four_half_spaces_in_any_motion)
{
    static const char *const motions[] = {"spin: 0", "velocity: [0.3, -0.2]", "amplitude: [0.02, 0.03], frequency: 1.5",
                                          "spin: 0.7, pivot: [0.4, 0.6]"};
    static const double radii[] = {0, 0.05, 0.1};
    for (uint64_t seed = 0; seed < 48; seed++) {
        Random random = random_stream(seed, 0, 0);
        const char *motion = motions[seed % 4];
        const double across = random_between(&random, 1, 3), up = random_between(&random, -3, 3);
        Text common = {0}, points = cut_square(1 + (int)(random_bits(&random) % 30));
        text_format(&common,
                    EVENTS "until: 1.5\ngravity: [0, %d]\nmaterial: {friction: %g}\nbodies: [{position: [0.5, 0.5], "
                           "radius: %g, velocity: [%.17g, %.17g]}]\n",
                    -(int)(seed / 4 % 2), seed / 8 % 2 ? 0.05 : 0, radii[seed / 16], across, up);
        carom_world *cut =
            world_after_run("%swalls: [{points: [%s], closed: true, %s}]", common.bytes, points.bytes, motion);
        carom_world *whole =
            world_after_run("%swalls: [{point: [0, 0], normal: [1, 0], %s}, {point: [0, 0], normal: [0, 1], %s}, "
                            "{point: [1, 1], normal: [-1, 0], %s}, {point: [1, 1], normal: [0, -1], %s}]",
                            common.bytes, motion, motion, motion, motion);
        assert_true(audit_of(cut).collisions > 0);
        assert_int_equal(audit_of(cut).collisions, audit_of(whole).collisions);
        assert_below(vec3_length(vec3_sub(body_of(cut, 0).position, body_of(whole, 0).position)), 1e-10);
        assert_near(audit_of(cut).work, audit_of(whole).work, 1e-10);
        close_audited(cut);
        close_audited(whole);
        text_release(&common);
        text_release(&points);
    }
}

/* A disk that grips takes a third of the surface's speed. */
TEST(a_rough_drum_drags_each_ball_its_own_way)
{
    carom_world *world = world_after_run(EVENTS "until: 1\nmaterial: {friction: 2}\n"
                                                "walls: [{center: [5, 5], radius: 1, spin: 3}]\nbodies:\n"
                                                "- {position: [5.1, 5], velocity: [1, 0], radius: 0.1}\n"
                                                "- {position: [4.9, 5], velocity: [-1, 0], radius: 0.1}");
    assert_vector(body_of(world, 0).velocity, -1, 1, 0, 1e-14);
    assert_vector(body_of(world, 1).velocity, 1, -1, 0, 1e-14);
    assert_near(audit_of(world).work, 6, 1e-13);
    assert_near(carom_world_wall(world, 0)->torque[2], -2, 1e-13);
    close_audited(world);
}

TEST(a_ball_slides_over_seams_on_a_shaken_floor_which_bears_its_weight)
{
    carom_world *world = world_after_run(
        EVENTS "until: 2\ngravity: [0, -10]\nwalls: [{points: [[-1, 0], [0.3, 0], [0.31, 0], [1, 0], [5, 0]], "
               "amplitude: [0.2, 0.01], frequency: 1}]\n"
               "bodies: [{position: [0, 0.1], velocity: [1, 0.02*pi], radius: 0.1, mass: 2}]");
    assert_vector(body_of(world, 0).position, 2, 0.1, 0, 1e-11);
    assert_int_equal(audit_of(world).collisions, 0);
    assert_near(carom_world_wall(world, 0)->force[1], -20, 1e-10);
    /* The mean of -(t - 0.2 s) 2 (10 - 0.04 pi^2 s), where s = sin(2 pi t). */
    assert_near(carom_world_wall(world, 0)->torque[2], -2 * (10 + 0.02 * PI + 0.004 * PI * PI), 1e-10);
    close_audited(world);
}

TEST(a_slow_ball_goes_round_a_bend_without_an_impact)
{
    carom_world *world = world_after_run(EVENTS "until: 3\ngravity: [0, -10]\n"
                                                "walls: [{points: [[-1, 0], [0, 0], [1, -0.2], [20, -4]]}]\n"
                                                "bodies: [{position: [-0.1, 0.5], velocity: [0.2, 0], radius: 0.5}]");
    const Body ball = body_of(world, 0);
    assert_true(ball.position.x > 2);
    assert_near((ball.position.y + 0.2 * ball.position.x) / sqrt(1.04), 0.5, 1e-9);
    assert_int_equal(audit_of(world).collisions, 0);
    close_audited(world);
}

/* Dropped from a height h, it stops after sqrt(2 h / g) (1 + e) / (1 - e). */
TEST(a_lively_ball_comes_to_rest_on_any_shape_without_sinking)
{
    static const char *const walls[] = {
        "center: [0, 0, 1], radius: 1",
        "center: [0, 0, -1], radius: 1",
        "from: [-1, 0, 2], to: [1, 0, 2], radius: 2",
        "point: [0.2, 0, 0], axis: [0, 0, 1], profile: [[0, 0], [0, 1]]",
        "from: [1, 0, -1], to: [1, 0, 0], radius: 1",
    };
    for (size_t k = 0; k < COUNT_OF(walls); k++) {
        carom_world *world = world_after_run(EVENTS "gravity: [0, 0, -10]\nmaterial: {restitution: 0.99}\n"
                                                    "walls: [{%s}]\nbodies: [{position: [0, 0, 0.3], radius: 0.1}]",
                                             walls[k]);
        assert_near(carom_world_time(world), 0.2 * 199, 1e-3);
        assert_vector(body_of(world, 0).position, 0, 0, 0.1, 1e-12);
        close_audited(world);
    }
}

TEST(a_run_finishes_when_the_ball_has_left_the_walls_behind)
{
    static const char *const scenes[] = {
        "walls: [{from: [1, -1], to: [1, 1], spin: 0.01}]\nbodies: [{position: [0, 0], velocity: [1, 0], radius: 0.1}]",
        "walls: [{center: [3, 0], radius: 1, velocity: [-1, 0]}]\nbodies: [{position: [0, 0], radius: 0.1}]",
        "bodies: [{position: 0, radius: 0.1}, {position: 3, radius: 1, fixed: true, velocity: -1}]",
        "walls: [{point: 3, normal: -1, mass: 2, force: -0.1, velocity: -1}]\nbodies: [{position: 0, radius: 0.1}]",
    };
    for (size_t k = 0; k < COUNT_OF(scenes); k++) {
        carom_world *world = world_after_run(EVENTS "%s", scenes[k]);
        assert_string_equal(carom_world_stopped_by(world), "finished");
        assert_int_equal(audit_of(world).collisions, 1);
        close_audited(world);
    }
}

/* The piston is at 2 - 2 (1 - exp(-t / 2)), so it meets the ball at 2 ln 2, and at half its speed. */
TEST(a_piston_with_drag_strikes_at_its_logarithm)
{
    carom_world *world = world_after_run(EVENTS "until: 3\nbodies: [{position: 0.9, radius: 0.1, mass: 2}]\n"
                                                "walls: [{point: 2, normal: -1, mass: 2, drag: 1, velocity: -1}]");
    assert_near(body_of(world, 0).position.x, 0.9 - 0.5 * (3 - 2 * log(2)), 1e-14);
    assert_near(carom_world_wall(world, 0)->offset[0], -1, 1e-14);
    close_audited(world);
}

/* Together they are one body of the piston's mass. Friction takes a third of each one's slip. */
TEST(two_balls_strike_a_rough_piston_at_once)
{
    carom_world *world = world_after_run(EVENTS "until: 2\nmaterial: {friction: 1}\n"
                                                "walls: [{point: [1.1, 0], normal: [-1, 0], mass: 2}]\nbodies:\n"
                                                "- {position: [0, 1], velocity: [1, 0.3], radius: 0.1}\n"
                                                "- {position: [0, -1], velocity: [1, 0.6], radius: 0.1}");
    assert_near(body_of(world, 0).velocity.y, 0.2, 1e-15);
    assert_near(body_of(world, 1).velocity.y, 0.4, 1e-15);
    assert_near(body_of(world, 0).velocity.x + body_of(world, 1).velocity.x +
                    2 * carom_world_wall(world, 0)->velocity[0],
                2, 1e-14);
    close_audited(world);
}

#define CYLINDER(piston)                                                                                  \
    EVENTS "box: {max: [40, 20]}\nwalls: [{name: piston, point: [30, 0], normal: [-1, 0], " piston "}]\n" \
           "bodies: [{fill: {count: 400, max: [30, 20]}, radius: 0.1, temperature: 1}]\n"

static const carom_wall *piston_of(carom_world *world)
{
    size_t index = 0;
    while (strcmp(carom_world_wall(world, index)->name, "piston") != 0) index++;
    return carom_world_wall(world, index);
}

/* In 2D, T x (the area less twice that of the disks) stays the same while a thin gas is slowly squeezed. */
TEST(a_heavy_piston_squeezes_a_gas_adiabatically_until_its_stop)
{
    const double disks = 400 * PI * 0.01;
    carom_world *world = world_after_run(CYLINDER("mass: 1e6, force: 60") "stop: {packing: %.17g}", disks / 300);
    const carom_wall *piston = piston_of(world);
    assert_string_equal(carom_world_stopped_by(world), "packing");
    assert_near(piston->offset[0], -15, 1e-12);
    assert_near(audit_of(world).work + 1e6 * square(piston->velocity[0]) / 2, 60 * 15, 1e-8);
    assert_near(audit_of(world).kinetic / 400, (600 - 2 * disks) / (300 - 2 * disks), 0.05);
    close_audited(world);
}

TEST(a_gas_between_two_thermal_walls_takes_their_temperature)
{
    static const char *const scenes[] = {
        "box: {max: 400, boundary: open}\nwalls: [{point: 0, normal: 1, temperature: 3}, "
        "{point: 400, normal: -1, temperature: 3}]\nbodies: [{fill: {count: 20}, radius: 0.5, mass: 0.001, "
        "temperature: 1}]",
        "box: {max: [10, 40], boundary: [open, periodic]}\nwalls: [{point: [0, 0], normal: [1, 0], temperature: 3}, "
        "{point: [10, 0], normal: [-1, 0], temperature: 3, mass: 3, force: 30}]\n"
        "bodies: [{fill: {count: 100}, radius: 0.3, mass: 2, temperature: 1}]",
        ("walls: [{name: can, center: [0, 0, 0], radius: 4, temperature: 3}]\n"
         "bodies: [{fill: {count: 60, inside: can}, radius: 0.2, mass: 2, temperature: 9}]"),
    };
    static const int bodies[] = {20, 100, 60};
    for (int dimension = 1; dimension <= 3; dimension++) {
        carom_world *world = world_from(EVENTS "%s", scenes[dimension - 1]);
        const int samples = dimension == 1 ? 1000 : 100;
        double energy = 0;
        for (int sample = 0; sample < samples; sample++) {
            advance_to(world, 100 + 10 * sample);
            energy += audit_of(world).kinetic / samples;
        }
        assert_near(2 * energy / (dimension * bodies[dimension - 1]), 3, 0.15);
        assert_near(audit_of(world).dissipated, 0, 0);
        close_audited(world);
    }
}

/* The cone's half-angle has a sine of 0.6, so the ball rests with its centre 1 above the tip. */
#define BALL_IN_A_CONE                                                                              \
    "gravity: [0, 0, -10]\nuntil: 1.2\nwalls: [{from: [0, 0, 0], to: [0, 0, 4], radius: [0, 3]}]\n" \
    "material: {restitution: 0.5, friction: %g}\nbodies:\n- {position: [0, 0, %g], radius: 0.6, spin: [%g, %g, 0]}\n"

TEST(a_ball_comes_to_rest_on_the_axis_of_a_cone)
{
    carom_world *world = world_after_run(EVENTS BALL_IN_A_CONE, 0.0, 1.2, 0.0, 0.0);
    assert_vector(body_of(world, 0).position, 0, 0, 1, 1e-11);
    assert_near(audit_of(world).dissipated, 2, 1e-10);
    close_audited(world);
}

TEST(a_ball_that_is_struck_or_spun_on_the_axis_of_a_cone_stays_inside)
{
    for (uint64_t seed = 0; seed < 24; seed++) {
        Random random = random_stream(seed, 0, 0);
        const double x = seed % 3 == 0 ? 0 : random_between(&random, -0.5, 0.5), y = random_between(&random, -0.5, 0.5);
        const double spin = seed % 4 < 2 ? 0 : 9;
        carom_world *world = world_after_run(BALL_IN_A_CONE "- {position: [%.17g, %.17g, 3], radius: 0.3}",
                                             seed % 2 ? 0.9 : 0, seed < 12 ? 1 : 1.2, spin * y, spin * x, x, y);
        const Vec3 centre = body_of(world, 0).position;
        assert_true(0.6 * centre.z - 0.8 * sqrt(square(centre.x) + square(centre.y)) > 0.6 - 1e-3);
        close_audited(world);
    }
}

/* The two contacts that stand for the ring lie in one plane, and the blow may come from any side. */
TEST(a_ball_that_is_knocked_sideways_in_a_cone_is_never_followed_by_its_two_contacts)
{
    carom_error error;
    carom_world *world = world_from(
        EVENTS
        "until: 2\nwalls: [{from: [0, 0, 0], to: [0, 0, 4], radius: [0, 3]}]\nbodies:\n"
        "- {position: [0, 0, 1], radius: 0.6}\n- {position: [0.18, 0.24, 3], velocity: [0, 0, -1], radius: 0.3}");
    assert_int_equal(carom_world_run(world, &error), CAROM_RUN_FAILED);
    assert_contains(error.message, "all round");
    assert_near(carom_world_time(world), 2 - sqrt(0.72), 1e-12);
    close_audited(world);
}

/* It keeps 4 of its 5 m/s along the ramp, and then loses 6 m/s each second. */
TEST(a_point_that_slides_to_the_foot_of_a_ramp_goes_up_it)
{
    static const char *const floors[] = {"point: [0, 0], normal: [0, 1]", "from: [-1, 0], to: [0, 0]"};
    for (size_t k = 0; k < COUNT_OF(floors); k++) {
        carom_world *world = world_after_run("gravity: [0, -10]\nuntil: 0.2\nmaterial: {restitution: 0}\n"
                                             "walls: [{%s}, {from: [0, 0], to: [40, 30]}]\n"
                                             "bodies: [{position: [-0.5, 0], velocity: [5, 0], radius: 0}]",
                                             floors[k]);
        assert_vector(body_of(world, 0).position, 0.37 * 0.8, 0.37 * 0.6, 0, 1e-9);
        close_audited(world);
    }
}

/* It leaves the loop where the height above the centre is (v^2 - 2 g L) / 3 g. */
TEST(a_body_that_slides_into_a_loop_is_handed_over_with_no_impact)
{
    for (int k = 0; k < 8; k++) {
        const double radius = k % 2 ? 0.05 : 0, speed = 5 + 0.2 * k, length = 1 - radius;
        carom_error error;
        carom_world *world = world_from("gravity: [0, -10]\nwalls: [{point: [0, 0], normal: [0, 1]}, {center: [0, 1], "
                                        "radius: 1, arc: [-pi/2, pi/2]}]\n"
                                        "bodies: [{position: [-0.5, %g], velocity: [%.17g, 0], radius: %g}]",
                                        radius, speed, radius);
        advance_to(world, 0.15);
        assert_ok(carom_world_advance_event(world, &error), error);
        assert_near(body_of(world, 0).position.y, 1 + (square(speed) - 20 * length) / 30, 1e-8);
        assert_int_equal(audit_of(world).collisions, 0);
        close_audited(world);
    }
}

TEST(a_run_stops_at_a_packing_inside_walls_with_no_box)
{
    carom_world *world =
        world_after_run(EVENTS "until: 99\nstop: {packing: 0.64}\nwalls: [{center: [7, 0], radius: 2}]\n"
                               "bodies: [{position: [7, 0], radius: 0.1, growth: 0.5}]");
    assert_near(carom_world_time(world), 3, 1e-12);
    close_audited(world);
    /* The ball's volume, pi / 6, is a 48th of 2 m of the cylinder. */
    world = world_after_run(
        EVENTS "until: 99\nstop: {packing: 1 / 48}\nbodies: [{position: [0, 0, 1], radius: 0.5}]\n"
               "walls: [{from: [0, 0, 0], to: [0, 0, 10], radius: 2}, {point: [0, 0, 0], normal: [0, 0, 1]}, "
               "{point: [0, 0, 10], normal: [0, 0, -1], velocity: [0, 0, -1]}]");
    assert_near(carom_world_time(world), 8, 1e-12);
    close_audited(world);
}

TEST(a_thermal_wall_may_send_a_ball_into_one_that_it_touches)
{
    for (int seed = 0; seed < 8; seed++) {
        carom_world *world = world_after_run(
            EVENTS "seed: %d\nuntil: 1\nwalls: [{point: [0, 0], normal: [0, 1], temperature: 4}]\nbodies:\n"
                   "- {position: [0, 1], velocity: [0, -1], radius: 0.5}\n- {position: [0, 2], velocity: [0, -1], "
                   "radius: 0.5}",
            seed);
        assert_true(body_of(world, 1).velocity.y > 0);
        close_audited(world);
    }
}

TEST(what_a_wall_holds_in_contact_stops_the_run_at_once_or_is_handed_over)
{
    static const char *const cases[][2] = {
        {"walls: [{center: [0, 0], radius: 1}]\nbodies: [{position: [0, 0.9], velocity: [1, 0], radius: 0.1}]",
         "curve"},
        {"material: {restitution: 0.5}\nwalls: [{center: [0, 0, 0], radius: 1}]\n"
         "bodies: [{position: [0, 0.8, 0], velocity: [1, 0, 0], radius: 0.1}]",
         "curve"},
        {"gravity: [0, -1]\nwalls: [{point: [0, 0], normal: [0, 1]}, {center: [1, 1], radius: 1, arc: [-pi/2, 0]}]\n"
         "bodies: [{position: [0, 0.1], velocity: [1, 0], radius: 0.1}]",
         "curve"},
        {"material: {restitution: 0.3}\nwalls: [{from: [0, 0], to: [9, 0], spin: 2}]\n"
         "bodies: [{position: [0, 0.8], radius: 0.1}]",
         "turning wall"},
        {"material: {restitution: 0.5}\nwalls: [{point: 2, normal: -1, mass: 3, force: 9}]\n"
         "bodies: [{position: 1.5, radius: 0.1}]",
         "piston"},
        {"gravity: [0, 0, -10]\nmaterial: {friction: 0.5}\nwalls: [{point: [0, 0, 0], normal: [0, 0, 1], spin: [0, 0, "
         "1]}]\n"
         "bodies: [{position: [1, 0, 0.1], velocity: [0, 1, 0], radius: 0.1}]",
         "friction"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        carom_error error;
        carom_world *world = world_from(EVENTS "until: 3\n%s", cases[k][0]);
        assert_int_equal(carom_world_run(world, &error), CAROM_RUN_FAILED);
        assert_contains(error.message, cases[k][1]);
        assert_true(audit_of(world).collisions < 40);
        close_audited(world);
        world = world_after_run("until: 3\n%s", cases[k][0]);
        assert_near(carom_world_time(world), 3, 1e-9);
        close_audited(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_square_of_many_pieces_acts_as_four_half_spaces_in_any_motion),
        cmocka_unit_test(a_rough_drum_drags_each_ball_its_own_way),
        cmocka_unit_test(a_ball_slides_over_seams_on_a_shaken_floor_which_bears_its_weight),
        cmocka_unit_test(a_slow_ball_goes_round_a_bend_without_an_impact),
        cmocka_unit_test(a_lively_ball_comes_to_rest_on_any_shape_without_sinking),
        cmocka_unit_test(a_run_finishes_when_the_ball_has_left_the_walls_behind),
        cmocka_unit_test(a_piston_with_drag_strikes_at_its_logarithm),
        cmocka_unit_test(two_balls_strike_a_rough_piston_at_once),
        cmocka_unit_test(a_heavy_piston_squeezes_a_gas_adiabatically_until_its_stop),
        cmocka_unit_test(a_gas_between_two_thermal_walls_takes_their_temperature),
        cmocka_unit_test(a_ball_comes_to_rest_on_the_axis_of_a_cone),
        cmocka_unit_test(a_ball_that_is_struck_or_spun_on_the_axis_of_a_cone_stays_inside),
        cmocka_unit_test(a_ball_that_is_knocked_sideways_in_a_cone_is_never_followed_by_its_two_contacts),
        cmocka_unit_test(a_point_that_slides_to_the_foot_of_a_ramp_goes_up_it),
        cmocka_unit_test(a_body_that_slides_into_a_loop_is_handed_over_with_no_impact),
        cmocka_unit_test(a_run_stops_at_a_packing_inside_walls_with_no_box),
        cmocka_unit_test(a_thermal_wall_may_send_a_ball_into_one_that_it_touches),
        cmocka_unit_test(what_a_wall_holds_in_contact_stops_the_run_at_once_or_is_handed_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
