/* The room that closed walls leave, against closed forms, and fills that keep to it. */
#include "base/memory.h"
#include "base/random.h"
#include "scene/scenes.h"
#include "space/compartments.h"
#include "space/enclosure.h"
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define SPECK_2D "bodies: [{position: [0.01, 0.02], radius: 0.001}]\n"
#define SPECK_3D "bodies: [{position: [0.01, 0.02, 0.03], radius: 0.001}]\n"
#define STADIUM                                                                                          \
    "walls: [{name: rim, center: [1, 0], radius: 1, arc: [-pi/2, pi/2]}, {from: [-1, 1], to: [1, 1]},\n" \
    "        {from: [-1, -1], to: [1, -1]}, {center: [-1, 0], radius: 1, arc: [pi/2, 3*pi/2]}]\n"

/* Returns how many warnings that gave. */
static size_t survey(BuiltScene *built)
{
    Journal journal;
    journal_init(&journal, LANGUAGE_ENGLISH);
    assert_true(interior_set_build(&built->setup));
    assert_int_equal(survey_compartments(&built->setup, &built->bodies, &journal, &(Fault){0}), CAROM_OK);
    const size_t warnings = journal.warning_count;
    journal_release(&journal);
    return warnings;
}

/* A volume is withheld with a warning, and only then. */
static double room_of(BuiltScene built, double time)
{
    const size_t warnings = survey(&built);
    const double volume = enclosure_volume(&built.setup, instant(time, NULL));
    assert_int_equal(warnings, built.setup.room_is_unknown);
    built_scene_release(&built);
    return warnings > 0 ? -1 : volume;
}

static const double WITHHELD = -1;

TEST(rooms_in_the_plane)
{
    const double cap = PI / 3 - sqrt(3) / 4; /* Of a unit disk, beyond half its radius. */
    const struct {
        const char *scene;
        double area;
    } cases[] = {
        {"walls: {center: [0, 0], radius: 2}", 4 * PI},
        {"walls: {center: [0, 0], radius: 2}\nbox: {min: [-2, -2], max: [2, 2]}", 4 * PI},
        {"walls: {center: [0, 0], radius: 2}\nbox: {max: [5, 5]}", PI},
        {"walls: [{center: [0, 0], radius: 1}, {point: [0.5, 0], normal: [-1, 0]}]", PI - cap},
        {"walls: [{center: [0, 0], radius: 3}, {center: [1, 0], radius: 0.5}, {center: [0, 0], radius: 9}]", 8.75 * PI},
        {"walls: {center: [4, 2], radius: 1}\nbox: {max: [4, 4], boundary: periodic}", 16 - PI},
        {"walls: {center: [4, 4], radius: 1}\nbox: {max: [4, 4]}", 16 - PI / 4},
        {"walls: {points: [[-1, -1], [-1, 2], [1, 2], [1, 1], [2, 1], [2, -1]], closed: true}", 8},
        {"walls: [{points: [[3, 1], [-1, 1], [-1, -1], [3, -1]]}, {point: [2, 0], normal: [-1, 0], mass: 1}]", 6},
        {"walls: [{center: [0, 0], radius: 1, arc: [0.2, -0.2]}, {point: [0.5, 0], normal: [-1, 0]}]", PI - cap},
        {STADIUM, 4 + PI},
        {"walls: {center: [2, 2], radius: 1, arc: [0, 4]}\nbox: {max: [4, 4]}", 16},
        {"walls: {points: [[2, -1], [3, 2], [2, 5]]}\nbox: {max: [4, 4]}", WITHHELD},
        {"walls: [{center: [2, 2], radius: 1}, {center: [2.5, 2], radius: 1}]\nbox: {max: [4, 4]}", WITHHELD},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_near(room_of(built_from(SPECK_2D "%s", cases[i].scene), 0), cases[i].area, 1e-12);
    assert_true(isnan(room_of(built_from(SPECK_2D "walls: {center: [5, 0], radius: 1}"), 0)));
}

TEST(a_stop_by_a_volume_that_is_not_known_is_refused)
{
    const char *const cases[][2] = {
        {"walls: {name: fence, points: [[2, -1], [3, 2], [2, 5]]}\nbox: {max: [4, 4]}", "fence closes off"},
        {"walls: {center: [5, 0], radius: 1}", "needs a volume"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        BuiltScene built = built_from(SPECK_2D "stop: {pressure: 1}\n%s", cases[i][0]);
        Fault fault = {0};
        assert_true(interior_set_build(&built.setup));
        assert_int_equal(survey_compartments(&built.setup, &built.bodies, &(Journal){0}, &fault), CAROM_BAD_INPUT);
        assert_contains(fault.error.message, cases[i][1]);
        built_scene_release(&built);
    }
}

TEST(rooms_in_space)
{
    const struct {
        const char *scene;
        double volume;
    } cases[] = {
        {"walls: {center: [0, 0, 0], radius: 2}", 32 * PI / 3},
        {"walls: {center: [0, 0, 0], radius: 2}\nbox: {max: [5, 5, 5]}", 4 * PI / 3},
        {"walls: {center: [0, 0, 0], radius: 1.2}\nbox: {min: [-1, -1, -1], max: [1, 1, 1]}",
         4 * PI / 3 * 1.728 - 6 * PI * 0.04 * 3.4 / 3},
        {"walls: [{from: [0, 0, 0], to: [0, 0, 9], radius: 1}, {point: [0, 0, 0], normal: [0, 0, 1]},\n"
         "        {point: [0, 0, 4], normal: [1, 0.5, -1]}]",
         4 * PI},
        {"walls: {from: [0, 5, 0], to: [0, 8, 0], radius: 1, spin: [0, 1, 0]}\n"
         "box: {min: [-1, 0, -1], max: [1, 3, 1], boundary: [open, periodic, open]}",
         3 * PI},
        {"walls: {point: [0, 0, -1], axis: [0, 0, 1], profile: [[0, 0], [0, 1], [2, 1], [5, 0]]}", 3 * PI},
        {"walls: {from: [2, 2, 0], to: [2, 2, 4], radius: [1, 0]}\nbox: {max: [4, 4, 4]}", 64 - 4 * PI / 3},
        {"walls: {from: [2, 2, 1], to: [2, 2, 3], radius: 1}\nbox: {max: [4, 4, 4]}", 64},
        {"walls: {point: [2, 2, 2], axis: [0, 0, 1], profile: [[0, 0], [0, 5]]}\nbox: {max: [4, 4, 4]}", WITHHELD},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_near(room_of(built_from(SPECK_3D "%s", cases[i].scene), 0), cases[i].volume, 1e-9);
}

TEST(the_room_follows_its_walls)
{
    const char *turning =
        "box: {min: [-1, -1], max: [1, 1]}\nwalls: {point: [1, 0], normal: [-1, 0], spin: 1, pivot: [0, 0]}";
    assert_near(room_of(built_from(SPECK_2D "%s", turning), PI / 4), 4 - square(sqrt(2) - 1), 1e-12);
    const char *leaving = "box: {min: [-4, -4], max: [4, 4]}\nwalls: {center: [2, 0], radius: 1, velocity: [1, 0]}";
    assert_near(room_of(built_from(SPECK_2D "%s", leaving), 2), 64 - PI / 2, 1e-12);

    BuiltScene built = built_from(SPECK_3D "walls: [{from: [0, 0, 0], to: [0, 0, 9], radius: 2},\n"
                                           "  {point: [0, 0, 0], normal: [0, 0, 1]},\n"
                                           "  {point: [0, 0, 4], normal: [0, 0, -1], mass: 1, velocity: [0, 0, 7]}]");
    assert_int_equal(survey(&built), 0);
    const Interval now = instant(5, (WallState[3]){[2].offset = 1});
    assert_near(enclosure_volume(&built.setup, now), 12 * PI, 1e-12);
    assert_near(enclosure_wall_area(&built.setup, 0, now), 12 * PI, 1e-8);
    assert_near(enclosure_wall_area(&built.setup, 1, now), 4 * PI, 1e-8);
    assert_near(enclosure_wall_area(&built.setup, 2, now), 4 * PI, 1e-8);
    assert_true(isnan(enclosure_volume(&built.setup, instant(5, (WallState[3]){[2].offset = -6}))));
    built_scene_release(&built);
}

/* The octahedron |x| + |y| + |z| = 1, wound at random. One face is cut in two, which makes a T-joint. */
static void write_octahedron(const char *path, uint64_t seed, int faces)
{
    Random random = random_stream(seed, 0, 0);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs("v 1 0 0\nv -1 0 0\nv 0 1 0\nv 0 -1 0\nv 0 0 1\nv 0 0 -1\nv 0.5 0.5 0\nf 1 7 5\nf 7 3 5\n", file);
    for (int k = 1; k < faces; k++) {
        const int x = 1 + k % 2, y = 3 + k / 2 % 2, z = 5 + k / 4;
        const bool flips = seed > 0 ? random_uniform(&random) < 0.5 : (k + k / 2 + k / 4) % 2;
        fprintf(file, "f %d %d %d\n", x, flips ? z : y, flips ? y : z);
    }
    fclose(file);
}

TEST(a_mesh_holds_its_volume_however_it_is_wound)
{
    char path[] = "/tmp/carom-octahedron-XXXXXX";
    close(mkstemp(path));
    for (uint64_t seed = 0; seed < 8; seed++) {
        write_octahedron(path, seed, 8);
        assert_near(room_of(built_from(SPECK_3D "walls: {mesh: %s}", path), 0), 4.0 / 3, 1e-14);
        assert_near(room_of(built_from(SPECK_3D "walls: [{mesh: %s}, {point: [0, 0, 0.5], normal: [0, 0, -1]},\n"
                                                "  {point: [0, 0, 0], normal: [1, 0, 0]}]",
                                       path),
                            0),
                    (4.0 / 3 - 2.0 / 3 / 8) / 2, 1e-14);
        BuiltScene built = built_from("walls: {name: gem, mesh: %s}\nbodies: {fill: {inside: gem, count: 60, "
                                      "lattice: %s}, radius: 0.08}",
                                      path, seed % 2 ? "cubic" : "random");
        assert_int_equal(built.bodies.count, 60);
        for (const Body *body = built.bodies.items; body < built.bodies.items + 60; body++)
            assert_true(fabs(body->position.x) + fabs(body->position.y) + fabs(body->position.z) <= 1 - 0.08 * sqrt(3));
        built_scene_release(&built);
    }
    write_octahedron(path, 0, 7);
    assert_contains(
        build_refusal("walls: {name: gem, mesh: %s}\nbodies: {fill: {inside: gem, count: 6}, radius: 0.01}", path)
            .message,
        "has holes");
    remove(path);
}

TEST(fills_keep_inside_and_pack_the_inside)
{
    const char *const lattices[] = {"random", "square", "hexagonal"};
    for (size_t i = 0; i < COUNT_OF(lattices); i++) {
        const double packing = i == 0 ? 0.75 : 0.6;
        BuiltScene built = built_from(STADIUM "bodies: {fill: {inside: rim, packing: %g, lattice: %s, max: [9, 0.0]}, "
                                              "radius: 0.04}",
                                      packing, lattices[i]);
        assert_int_equal(built.bodies.count, (size_t)round(packing * (4 + PI) / 2 / (PI * 0.0016)));
        assert_false(built.setup.box.present);
        assert_true(least_gap(&built) >= -1e-12);
        for (const Body *body = built.bodies.items; body < built.bodies.items + built.bodies.count; body++) {
            const double beyond = greater(fabs(body->position.x) - 1, 0);
            assert_true(sqrt(square(beyond) + square(body->position.y)) <= 0.96 + 1e-12 &&
                        body->position.y <= -0.04 + 1e-12);
        }
        built_scene_release(&built);
    }
    BuiltScene built = built_from("walls: {name: horn, from: [0, 0, 0], to: [3, 4, 0], radius: [0.5, 1]}\n"
                                  "bodies: {fill: {inside: horn, count: 500, packing: 0.45}}");
    const double radius = built.bodies.items[0].radius;
    assert_near(500 * 4 * radius * radius * radius, 0.45 * 5 * 1.75, 1e-9);
    for (const Body *body = built.bodies.items; body < built.bodies.items + 500; body++) {
        const double along = vec3_dot(body->position, vec3(0.6, 0.8, 0));
        assert_true(along >= 0 && along <= 5);
        assert_true(vec3_length(vec3_across(body->position, vec3(0.6, 0.8, 0))) < 0.5 + along / 10 - 0.9 * radius);
    }
    built_scene_release(&built);
}

TEST(what_has_no_inside_is_refused)
{
    const char *const cases[][2] = {
        {"{name: cup, points: [[0, 1], [0, 0], [1, 0], [1, 1]]}", "loose ends at (0, 1) and (1, 1)"},
        {"{name: cup, point: [0, 0], normal: [0, 1]}", "cup is not closed"},
        {"{name: cup, from: [0, 0], to: [0, 1]}", "cup is not closed"},
        {"{name: cups, center: [0, 0], radius: 1}", "did you mean 'cups'"},
        {"{name: cup, center: [-0.8, -0.8], radius: 1}", "no part of this region is inside cup"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *keys = "inside: cup, min: [0, 0], max: [1, 1]";
        assert_contains(
            build_refusal("walls: %s\nbodies: {fill: {%s, count: 3}, radius: 0.01}", cases[i][0], keys).message,
            cases[i][1]);
        assert_contains(build_refusal("walls: %s\nsource: {%s, rate: 1, radius: 0.01}", cases[i][0], keys).message,
                        cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rooms_in_the_plane),
        cmocka_unit_test(a_stop_by_a_volume_that_is_not_known_is_refused),
        cmocka_unit_test(rooms_in_space),
        cmocka_unit_test(the_room_follows_its_walls),
        cmocka_unit_test(a_mesh_holds_its_volume_however_it_is_wound),
        cmocka_unit_test(fills_keep_inside_and_pack_the_inside),
        cmocka_unit_test(what_has_no_inside_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
