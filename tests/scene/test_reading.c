#include "base/random.h"
#include "math/scalar.h"
#include "scenes.h"
#include <string.h>

#define BALL "bodies: {position: 0, radius: 1}\n"

TEST(scenes_read_the_same_however_they_are_saved)
{
    static const char *const forms[] = {
        "\ufeffbodies:\r\n  - name: Cañón\r\n    position: −2\r\n    radius: 0,5\r\n",
        "\n\t\nBODIES:\n\t# a note\n  - {Name: Ca\xf1\xf3n,   POSITION:   -2E0 , Radius: '0,5', Fixed: No}",
        "{\n\t\"bodies\": [{\"name\":\"Cañón\",\"position\":[-2],\"radius\":0.5,\"mass\":null}]\n}",
        "bodies:\n\u00a0\u00a0-\u00a0name:\u00a0Cañón\n \u00a0 \u00a0position: -2\n    radius: 0.5",
        "---\nbodies: {<<: {radius: 50 cm, position: 7}, name: Cañón, position: -2}\nwalls:\n...\n"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        BuiltScene built = built_from("%s", forms[i]);
        assert_string_equal(NAME_OF(&built.setup, 0), "Cañón");
        assert_near(built.bodies.items[0].position.x, -2, 0);
        assert_near(built.bodies.items[0].radius, 0.5, 0);
        built_scene_release(&built);
    }
}

TEST(errors_give_place_cause_and_remedy)
{
    static const char *const cases[][3] = {
        {"bodies:\n  - {position: 0, velocty: 1}", "s.yaml:2:19:", "did you mean 'velocity'"},
        {"bodies:\n  - {position: 0, masa: 1}", ":2:19:", "did you mean 'mass'"},
        {"restitution: 0.5", ":1:1:", "put it under: material"},
        {"bodies: {position: 0, gravity: 1}", ":1:23:", "top level"},
        {"until: 1\nUntil: 2", ":2:1:", "repeated"},
        {"material: {restitution: 0,8}", ":1:25:", "write 0.8"},
        {"bodies: {position: [0,5, 1], radius: 1}", ":1:20:", "comma"},
        {"dimension: 2\nbodies: {position: [0,5, 1], radius: 1}", ":2:20:", "comma"},
        {"bodies:\n- {position: [0, 0], radius: 1}\n- {position: 5, radius: 1}", ":3:14:", "line 2 makes the scene 2D"},
        {"bodies:\n\t- {position: 0}", ":2:1:", "tab"},
        {"bodies: {position:0}", ":1:", "space"},
        {"gravity: [0, 1\nuntil: 1", ":2:", "opens in line 1"},
        {"```yaml\nuntil: 1\n```", ":1:1:", "Markdown"},
        {"x,y\n1,2", ":1:1:", "not a scene"},
        {"until: 1\n---\nuntil: 2", ":3:1:", "second"},
        {"model: sprng", ":1:8:", "did you mean 'spring'"},
        {"", "s.yaml: ", "no bodies"},
        {"bodies: {position: 0}", ":1:9:", "no shape"},
        {"bodies: {position: 0, radius: -1}", ":1:31:", "negative"},
        {"bodies: {position: 0, radius: 1, mass: 1, density: 1}", ":1:43:", "both given"},
        {"bodies: {position: 0, radius: 0, density: 1}", ":1:43:", "give 'mass'"},
        {"bodies: {position: 0, radius: 1, fixed: true, pivot: 1}", ":1:54:", "no 'spin'"},
        {"bodies: {position: 0, radius: 1, spin: 1}", ":1:40:", "1D"},
        {"bodies: {position: 0, radius: 1, temperature: 1}", ":1:34:", "for a fill"},
        {"bodies: {position: 0, radius: 1, material: steal}\nmaterials: {steel: {}}", ":1:44:", "'steel'"},
        {"bodies: {position: [0, 0, 0], size: [1, 1]}", ":1:37:", "2D"},
        {"bodies:\n- {name: A, position: 0, radius: 1}\n- {name: A, position: 5, radius: 1}", ":3:3:", "twice"},
        {"bodies:\n- {name: 2, position: 0, radius: 1}\n- {position: 5, radius: 1}", ":2:3:", "twice"},
        {"bodies:\n- {name: g, fill: {lattice: line, count: 9, packing: 0.1}}\n- {name: g7, position: 0, radius: 0}",
         ":2:3:", "'g7'"},
        {BALL "box: {min: 1, max: 5}", ":1:9:", "outside the box"},
        {BALL "box: {min: 5, max: 1}", ":2:6:", "'max' above"},
        {BALL "box: {boundary: periodic}", ":2:6:", "no size"},
        {BALL "material: {friction: 0.5, static_friction: 0.2}", ":2:44:", "below the kinetic"},
        {BALL "walls: {point: 0, normal: 0}", ":2:27:", "zero"},
        {BALL "walls: {point: 0}", ":2:8:", "'normal'"},
        {BALL "walls: {name: floor, point: -2, normal: 1}\nstop: {contact: [1, flor]}", ":3:21:", "'floor'"},
        {BALL "source: {min: 0, max: 1, radius: 1}", ":2:9:", "'rate'"},
        {BALL "sink: {}", ":2:7:", "every body"},
        {BALL "impulse: {step: 0}", ":2:17:", "positive"},
        {"until: *late", ":1:8:", "refers to nothing"},
        {"bodies: &all [*all]", ":1:15:", "inside"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const carom_error error = build_refusal("%s", cases[i][0]);
        assert_contains(error.message, cases[i][1]);
        assert_contains(error.message, cases[i][2]);
        assert_contains(error.message, "; ");
    }
}

TEST(nesting_and_aliases_are_limited)
{
    Text text = {0};
    for (int i = 0; i < 100; i++) text_format(&text, "[");
    assert_contains(build_refusal("bodies: %s", text_string(&text)).message, "nested more than 32");
    text_clear(&text);
    for (int i = 0; i < 12; i++) text_format(&text, "a%d: &a%d [*a%d, *a%d, *a%d, *a%d]\n", i + 1, i + 1, i, i, i, i);
    assert_contains(build_refusal("a0: &a0 1\n%s", text_string(&text)).message, "aliases expand");
    text_release(&text);
}

TEST(materials_inherit_mix_and_give_way_to_pairs)
{
    BuiltScene built = built_from(BALL "material: {restitution: 0.9, friction: 0.3, static_friction: 0.6}\n"
                                       "materials: {rubber: {friction: 0.8, stiffness: 100}, steel: {stiffness: 300}}\n"
                                       "pairs: [{between: [Steel, rubber], restitution: 0.95}]");
    const Setup *setup = &built.setup;
    assert_near(setup_law(setup, 1, 1)->static_friction, 0.8, 0);
    assert_near(setup_law(setup, 2, 2)->static_friction, 0.6, 0);
    assert_near(setup_law(setup, 0, 1)->restitution, 0.9, 0);
    assert_near(setup_law(setup, 1, 2)->restitution, 0.95, 0);
    assert_near(setup_law(setup, 2, 1)->friction, 0.3, 0);
    assert_near(setup_law(setup, 2, 1)->stiffness, 150, 1e-12);
    built_scene_release(&built);
}

TEST(walls_sources_and_options_reach_the_setup)
{
    BuiltScene built = built_from(
        "box: {min: [-5, -5], max: [5, 5], boundary: [Periodic, wall]}\n"
        "walls: {point: [0, -4], normal: [3, 4], amplitude: 1 mm, frequency: 50 Hz}\n"
        "bodies: {position: [7, 0], radius: 1, drag: {quadratic: 2}, force: [1, 0], spin: 3}\n"
        "source: {min: [0, 4], max: [1, 4], rate: 9, radius: {min: 0.1, max: 0.2}, density: 5}\n"
        "sink: [{max: [9, -3]}]\nstop: {contact: [1, ymax], packing: 0.6}\n"
        "events: {simultaneous: in_order, thermostat: 2}\nspring: {law: hertz}\nimpulse: {detection: overlap}");
    const Setup *setup = &built.setup;
    assert_int_equal(setup->wall_count, 3);
    assert_near(setup->walls[0].normal.y, 0.8, 0);
    assert_string_equal(NAME_OF(setup, setup->stop.contact[1]), "ymax");
    assert_near(setup->walls[2].normal.y, -1, 0);
    assert_near(built.bodies.items[0].position.x, -3, 0);
    assert_near(built.bodies.items[0].spin.z, 3, 0);
    assert_near(setup->kinds[0].quadratic_drag, 2, 0);
    assert_true(setup->sources[0].mass == 0 && setup->sources[0].radii.max == 0.2 && setup->sources[0].kind == 1);
    assert_true(setup->sinks[0].min.y == -INFINITY && setup->sinks[0].max.y == -3);
    assert_true(setup->events.in_order && setup->spring.law == FORCE_HERTZ && setup->impulse.overlap_detection &&
                !setup->rigid.rk4);
    built_scene_release(&built);
}

/* A regular polygon of circumradius R has I / m = R^2 (1 + 2 cos^2(pi / n)) / 6. */
TEST(regular_polygons_have_their_textbook_properties)
{
    Random random = {4};
    for (int sides = 3; sides < 40; sides++) {
        const double x = random_between(&random, -50, 50), radius = random_between(&random, 0.1, 9);
        const double turn = (sides % 2 ? 2 : -2) * PI / sides, phase = random_uniform(&random);
        Text corners = {0};
        for (int i = 0; i < sides + (sides % 3 == 0); i++)
            text_format(&corners, "[%.17g, %.17g], ", x + radius * cos(phase + i % sides * turn),
                        radius * sin(phase + i % sides * turn));
        BuiltScene built = built_from("bodies: {density: 2, vertices: [%s]}", text_string(&corners));
        const Body *body = built.bodies.items;
        const BodyKind *kind = built.setup.kinds;
        assert_int_equal(kind->vertex_count, sides);
        assert_near(body->position.x, x, 1e-12);
        assert_near(body->mass, sides * square(radius) * sin(2 * PI / sides), 1e-10);
        assert_near(kind->inertia / body->mass, square(radius) * (1 + 2 * square(cos(PI / sides))) / 6, 1e-11);
        assert_below(0, vec3_cross(kind->vertices[0], kind->vertices[1]).z);
        built_scene_release(&built);
        text_release(&corners);
    }
}

TEST(bad_polygons_are_refused)
{
    static const char *const cases[][2] = {{"[0, 0], [2, 0], [1, 0.5], [2, 2], [0, 2]", "not convex"},
                                           {"[0, 0], [1, 1], [1, 0], [0, 1]", "not convex"},
                                           {"[0, 3], [2, -3], [-3, 1], [3, 1], [-2, -3]", "not convex"},
                                           {"[0, 0], [1, 1], [2, 2]", "no area"},
                                           {"[0, 0], [0.1, 0.3], [0.2, 0.6], [0.7, 2.1]", "no area"},
                                           {"[1, 1], [1, 1], [1, 1]", "no area"},
                                           {"[0, 0], [1, 1]", "3 to"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(build_refusal("bodies: {vertices: [%s]}", cases[i][0]).message, cases[i][1]);
}

TEST(a_file_gives_box_names_and_fixed_types)
{
    BuiltScene built = built_from("bodies: {file: three.dump, radius: 0.5, density: 6/pi, fixed_types: [2]}");
    const Body *bodies = built.bodies.items;
    assert_string_equal(built.setup.input_paths[0], "lab/three.dump");
    assert_int_equal(built.setup.wall_count, 2);
    assert_string_equal(NAME_OF(&built.setup, 2), "30");
    assert_near(bodies[0].mass, 1, 1e-15);
    assert_true(bodies[2].position.x == 9 && bodies[2].image[0] == -1);
    assert_true(setup_kind(&built.setup, &bodies[2])->fixed && vec3_is_zero(bodies[2].velocity));
    built_scene_release(&built);

    built = built_from("dimension: 2\nbodies: {file: three.dump, radius: 0.1, name: grain}");
    assert_string_equal(NAME_OF(&built.setup, 1), "grain20");
    built_scene_release(&built);
    assert_contains(build_refusal("bodies: {file: three.dump}").message, "radius");
    assert_contains(build_refusal("dimension: 1\nbodies: {file: three.dump, radius: 0}").message, "along y");
}

TEST(repair_shrinks_no_more_than_it_must)
{
    BuiltScene built = built_from("bodies: {file: three.dump, radius: 0.5, repair: true}");
    assert_near(built.bodies.items[2].radius, 0.4995, 1e-9);
    assert_below(0, least_gap(&built));
    assert_near(built.bodies.items[1].velocity.y, 2, 0);
    assert_contains(text_string(&built.warnings), "0.1%");
    built_scene_release(&built);
}

/* Whatever a slip of the hand makes of a scene, it is built or refused with a message. */
TEST(mistyped_scenes_end_cleanly)
{
    static const char original[] =
        "parameters: {n: 9, r: 0.2}\nbox: {max: [9, 9]}\nmaterials: {a: &m {friction: 0.1}, b: {<<: *m}}\n"
        "bodies:\n- {fill: {lattice: random, count: n}, radius: {min: r/2, max: r}, temperature: 1}\n"
        "- {name: A, vertices: [[1, 1], [2, 1], [1, 2]], material: a}\n- {fill: {lattice: square, count: 4}, radius: "
        "r}\n";
    Random random = {5};
    int refused = 0;
    for (int trial = 0; trial < 3000; trial++) {
        char text[sizeof original];
        memcpy(text, original, sizeof text);
        text[random_bits(&random) % (sizeof text - 1)] = " \n,:-0.9[]{}*ax"[random_bits(&random) % 15];
        carom_scene *scene = scene_from(" ");
        Fault fault = {0};
        BuiltScene built = {0};
        carom_status status = carom_scene_parse(scene, text, sizeof text - 1, NULL, &fault.error);
        if (status == CAROM_OK) status = scene_build(scene, NULL, (Share){0, 1}, &built, &fault);
        if (status != CAROM_OK) assert_contains(fault.error.message, "; ");
        refused += status == CAROM_BAD_INPUT;
        built_scene_release(&built);
        carom_scene_destroy(scene);
    }
    assert_in_range(refused, 1500, 2999);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scenes_read_the_same_however_they_are_saved),
        cmocka_unit_test(errors_give_place_cause_and_remedy),
        cmocka_unit_test(nesting_and_aliases_are_limited),
        cmocka_unit_test(materials_inherit_mix_and_give_way_to_pairs),
        cmocka_unit_test(walls_sources_and_options_reach_the_setup),
        cmocka_unit_test(regular_polygons_have_their_textbook_properties),
        cmocka_unit_test(bad_polygons_are_refused),
        cmocka_unit_test(a_file_gives_box_names_and_fixed_types),
        cmocka_unit_test(repair_shrinks_no_more_than_it_must),
        cmocka_unit_test(mistyped_scenes_end_cleanly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
