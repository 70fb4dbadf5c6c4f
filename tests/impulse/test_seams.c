/* A wall gives the same motion however it is cut into pieces. */
#include "math/scalar.h"
#include "support/check.h"
#include "support/worlds.h"
#include "world/world.h"

typedef enum { WHOLE, END_TO_END, OVERLAPPING, TWICE_OVER, CUT_COUNT } Cut;

static void add_wall(Text *walls, Vec3 from, Vec3 to, Cut cut)
{
    const int pieces = (int[]){1, 30, 7, 2}[cut];
    for (int i = 0; i < pieces; i++) {
        const double first = cut == TWICE_OVER ? 0 : (double)i / pieces;
        const double last = cut == TWICE_OVER ? 1 : lesser((i + (cut == OVERLAPPING ? 1.3 : 1)) / pieces, 1);
        const Vec3 a = vec3_add_scaled(from, vec3_sub(to, from), i % 2 ? last : first),
                   b = vec3_add_scaled(from, vec3_sub(to, from), i % 2 ? first : last);
        text_format(walls, "  - {from: [%.17g, %.17g], to: [%.17g, %.17g]}\n", a.x, a.y, b.x, b.y);
    }
}

/* Two walls meet at the origin. A disk of radius 0.1 starts at rest on the first, 1 m from there. */
static carom_world *disk_after_run(double slope_in, double slope_out, Cut cut, const char *settings)
{
    const Vec3 in = vec3(-cos(slope_in), sin(slope_in), 0), out = vec3(cos(slope_out), -sin(slope_out), 0);
    Text walls = {0};
    add_wall(&walls, vec3_scale(in, 2), vec3(0, 0, 0), cut);
    add_wall(&walls, vec3(0, 0, 0), vec3_scale(out, 6), cut);
    carom_world *world = world_after_run("model: impulse\ngravity: [0, -10]\nimpulse: {step: 0.001}\n%s\nwalls:\n%s"
                                         "bodies: [{position: [%.17g, %.17g], radius: 0.1}]",
                                         settings, walls.bytes, in.x + 0.1 * in.y, in.y - 0.1 * in.x);
    text_release(&walls);
    assert_audit_passes(world);
    assert_int_equal(world->journal.warning_count, 0);
    return world;
}

TEST(a_disk_slides_or_rolls_down_a_slope_of_pieces_without_an_impact)
{
    static const char *const settings[] = {
        "until: 1.2\nmaterial: {restitution: 0}", "until: 1.2\nmaterial: {restitution: 0, friction: 0.5}",
        "until: 1.2\nmaterial: {restitution: 0.9}", "until: 1.2\nmaterial: {restitution: 0.9, friction: 0.5}"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        for (Cut cut = WHOLE; cut < CUT_COUNT; cut++) {
            carom_world *world = disk_after_run(0.4, 0.4, cut, settings[i]);
            assert_near(vec3_length(body_of(world, 0).velocity), (i % 2 ? 2.0 / 3 : 1) * 10 * sin(0.4) * 1.2, 1e-8);
            assert_int_equal(audit_of(world).collisions, 0);
            carom_world_destroy(world);
        }
    }
}

/* It meets the level floor r tan(a / 2) before the bend, and keeps the part of its velocity along that floor. */
TEST(a_sticky_disk_has_one_impact_in_a_hollow_bend)
{
    for (Cut cut = WHOLE; cut < CUT_COUNT; cut++) {
        carom_world *world = disk_after_run(0.4, 0, cut, "until: 1.5\nmaterial: {restitution: 0}");
        assert_near(body_of(world, 0).velocity.x, sqrt(20 * sin(0.4) * (1 - 0.1 * tan(0.2))) * cos(0.4), 5e-3);
        assert_int_equal(audit_of(world).collisions, 1);
        carom_world_destroy(world);
    }
}

/* It is too slow to leave the surface, so it keeps its energy. */
TEST(a_slow_disk_goes_over_a_ridge_without_an_impact)
{
    for (Cut cut = WHOLE; cut < CUT_COUNT; cut++) {
        carom_world *world = disk_after_run(0.02, 0.3, cut, "until: 4\nmaterial: {restitution: 0}");
        const Body disk = body_of(world, 0);
        const double drop = sin(0.02) + 0.1 * cos(0.02) - disk.position.y;
        assert_below(1, disk.position.x);
        assert_near(vec3_length(disk.velocity), sqrt(20 * drop), 1e-4);
        assert_int_equal(audit_of(world).collisions, 0);
        carom_world_destroy(world);
    }
}

/* Its centre ends r / sin(a) above the apex of a wedge of half-angle a. */
TEST(a_rough_disk_comes_to_rest_in_a_wedge_of_pieces)
{
    for (Cut cut = WHOLE; cut < CUT_COUNT; cut++) {
        const double slope = PI / 2 - 0.15;
        carom_world *world = disk_after_run(
            slope, -slope, cut, "until: 5\nstop: {rest: true}\nmaterial: {restitution: 0.5, friction: 0.3}");
        assert_string_equal(carom_world_stopped_by(world), "rest");
        assert_near(body_of(world, 0).position.y, 0.1 / sin(0.15), 1e-4);
        carom_world_destroy(world);
    }
}

/* Each bend takes sin^2 of its angle of the kinetic energy, which is at most that of the fall to the bottom. */
TEST(a_sticky_disk_loses_no_more_in_a_bowl_of_segments_than_its_bends_take)
{
    enum { PIECES = 200 };
    const double bend = PI / PIECES, start = 10.5 * bend, distance = cos(bend / 2) - 0.1;
    Text walls = {0};
    for (int i = 0; i < PIECES; i++)
        add_wall(&walls, vec3(-cos(i * bend), -sin(i * bend), 0), vec3(-cos((i + 1) * bend), -sin((i + 1) * bend), 0),
                 WHOLE);
    carom_world *world = world_after_run(
        "model: impulse\nuntil: 0.8\ngravity: [0, -10]\nimpulse: {step: 0.002}\nmaterial: {restitution: 0}\n"
        "walls:\n%sbodies: [{position: [%.17g, %.17g], radius: 0.1}]",
        walls.bytes, -distance * cos(start), -distance * sin(start));
    text_release(&walls);
    assert_below(0.5, body_of(world, 0).position.x);
    assert_below(audit_of(world).dissipated, PIECES * square(sin(bend)) * 10 * (0.9 - distance * sin(start)));
    carom_world_destroy(world);
}

TEST(a_point_comes_to_rest_at_the_apex_of_two_segments)
{
    for (int i = 0; i < 24; i++) {
        carom_world *world =
            world_after_run("model: impulse\nuntil: 8\ngravity: [0, -10]\nmaterial: {restitution: %g, friction: %g}\n"
                            "walls: [{from: [-1, %g], to: [0, 0]}, {from: [0, 0], to: [1, 1.5]}]\n"
                            "bodies: [{position: [0.1, 0.2], radius: 0}]",
                            0.2 * (i % 4), 0.2 * (i / 4 % 2 != 0), 0.5 + 1.5 * floor(i / 8.0));
        assert_below(vec3_length(body_of(world, 0).position), 1e-4);
        assert_audit_passes(world);
        carom_world_destroy(world);
    }
}

TEST(a_run_can_stop_at_one_piece_of_a_floor)
{
    carom_world *world =
        world_after_run("model: impulse\nuntil: 2\ngravity: [0, -10]\nstop: {contact: [puck, far]}\n"
                        "walls: [{from: [-1, 0], to: [0, 0]}, {name: far, from: [0, 0], to: [5, 0]}]\n"
                        "bodies: [{name: puck, position: [-0.5, 0.1], velocity: [1, 0], radius: 0.1}]");
    assert_near(carom_world_time(world), 0.5, 0.003);
    carom_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_disk_slides_or_rolls_down_a_slope_of_pieces_without_an_impact),
        cmocka_unit_test(a_sticky_disk_has_one_impact_in_a_hollow_bend),
        cmocka_unit_test(a_slow_disk_goes_over_a_ridge_without_an_impact),
        cmocka_unit_test(a_rough_disk_comes_to_rest_in_a_wedge_of_pieces),
        cmocka_unit_test(a_sticky_disk_loses_no_more_in_a_bowl_of_segments_than_its_bends_take),
        cmocka_unit_test(a_point_comes_to_rest_at_the_apex_of_two_segments),
        cmocka_unit_test(a_run_can_stop_at_one_piece_of_a_floor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
