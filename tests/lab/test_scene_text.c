#include "io/lab/scene_text.h"
#include "support/check.h"
#include "support/worlds.h"
#include <string.h>

static carom_error error;

static carom_scene *parsed(const char *text)
{
    carom_scene *scene;
    assert_ok(carom_scene_create(&scene, &error), error);
    assert_ok(carom_scene_parse(scene, text, strlen(text), NULL, &error), error);
    return scene;
}

/* Takes over the scene. */
static void assert_text_means_the_same(carom_scene *scene)
{
    carom_world *original;
    assert_ok(carom_world_create(scene, &original, &error), error);
    Text text = {0};
    scene_text(scene, carom_world_dimension(original), &text);
    carom_world *reread = world_from("%s", text_string(&text));
    advance_to(original, 5);
    advance_to(reread, 5);
    assert_int_equal(state_hash(reread), state_hash(original));
    for (size_t id = 0; id < carom_world_body_count(original); id++)
        assert_string_equal(carom_world_name(reread, (int64_t)id), carom_world_name(original, (int64_t)id));
    carom_world_destroy(original);
    carom_world_destroy(reread);
    carom_scene_destroy(scene);
    text_release(&text);
}

TEST(a_changed_scene_keeps_its_merges_and_odd_names)
{
    carom_scene *scene = parsed("bodies:\n"
                                "  - &ball {name: 'a: \"b\", \\ #c', position: 0, radius: 10 cm, velocity: '0,5'}\n"
                                "  - {<<: *ball, name: 'null', position: 1, velocity: -2^2}\n");
    assert_ok(carom_scene_set(scene, "material.restitution", "0.3", &error), error);
    assert_text_means_the_same(scene);
}

TEST(bodies_from_a_program_are_written_out)
{
    for (int dimension = 2; dimension <= 3; dimension++) {
        carom_scene *scene = parsed(dimension == 2 ? "dimension: 2" : "dimension: 3");
        assert_ok(carom_scene_set(scene, "materials", "{clay: {restitution: 0.2, friction: 0.4}}", &error), error);
        carom_body_def ball = carom_body_defaults();
        ball.radius = 0.5;
        ball.velocity[0] = 1.0 / 3;
        ball.spin[2] = 7;
        assert_ok(carom_scene_add_body(scene, &ball, &error), error);
        const double positions[] = {2, 0.1, 4, -0.2}, velocities[] = {0, 0, -1, 0}, radii[] = {0.5, 0.6};
        assert_ok(
            carom_scene_add_bodies(scene, 2, 2, positions, velocities, NULL, radii, radii, "{material: clay}", &error),
            error);
        assert_text_means_the_same(scene);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_changed_scene_keeps_its_merges_and_odd_names),
        cmocka_unit_test(bodies_from_a_program_are_written_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
