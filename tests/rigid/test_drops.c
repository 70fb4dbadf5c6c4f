/* Seeded drops of polygons onto slopes, steps and each other. */
#include "base/random.h"
#include "math/scalar.h"
#include "rigid/runs.h"
#include <stdlib.h>
#include <string.h>

/* Corners on an ellipse, spaced unevenly. */
static void write_polygon(Text *scene, Random *random)
{
    const int count = 3 + (int)(random_bits(random) % 5);
    const double width = random_between(random, 0.1, 0.2), height = width * random_between(random, 0.4, 1);
    text_format(scene, "vertices: [");
    for (int i = 0; i < count; i++) {
        const double angle = 2 * PI * (i + random_between(random, -0.2, 0.2)) / count;
        text_format(scene, "[%.6f, %.6f], ", width * cos(angle), height * sin(angle));
    }
    text_format(scene, "]");
}

static void write_body(Text *scene, Random *random, int number)
{
    const double shape = random_uniform(random), length = random_between(random, 0.1, 0.4),
                 thickness = random_between(random, 0.02, 0.25);
    double draws[5];
    for (size_t i = 0; i < COUNT_OF(draws); i++) draws[i] = random_between(random, -1, 1);
    text_format(scene, "- {position: [%.6f, %g], angle: %.6f, velocity: [%.6f, 0], spin: %.6f, mass: %.6f, ",
                0.1 * draws[0], 0.8 + 0.55 * number, PI * draws[1], 0.5 * draws[2], 5 * draws[3], 1.5 + draws[4]);
    if (shape < 0.65) {
        write_polygon(scene, random);
    } else {
        text_format(scene, "size: [%.6f, %.6f]", length, shape < 0.92 ? thickness : 0);
    }
    text_format(scene, "}\n");
}

static void write_drop(Text *scene, int seed)
{
    Random random = random_stream((uint64_t)seed, 0, 0);
    const double restitution = seed % 5 == 0 ? 0 : random_between(&random, 0, 0.6),
                 friction = random_between(&random, 0.1, 0.9);
    const double grip = random_between(&random, 1, 1.4), slope = seed % 3 == 0 ? random_between(&random, 0.05, 0.7) : 0;
    text_format(scene,
                "gravity: [0, -9.81]\nstop: {rest: true}\nuntil: 60\nmaterial: {restitution: %.6f, friction: %.6f, "
                "static_friction: %.6f}\n",
                restitution, friction, friction * grip);
    text_format(scene,
                "walls:\n- {point: [0, 0], normal: [%.6f, 1]}\n- {point: [-1, 0], normal: [1, 0]}\n- {point: [1, 0], "
                "normal: [-1, 0]}\nbodies:\n",
                tan(slope));
    for (int step = 0; seed % 3 == 1 && step < 3; step++)
        text_format(scene, "- {size: [1.2, 0.15], position: [%g, %g], fixed: true}\n", -0.3 - 0.3 * step,
                    0.075 + 0.15 * step);
    const int count = seed % 3 == 2 ? 2 + seed % 2 : 1 + seed % 2;
    for (int i = 0; i < count; i++) write_body(scene, &random, i);
}

static double energy_of(const carom_audit *audit)
{
    return audit->kinetic + audit->rotational + audit->potential;
}

static void check_drop(int seed)
{
    Text scene = {0};
    write_drop(&scene, seed);
    carom_world *world = world_from("%s", scene.bytes);
    carom_audit audit = audit_of(world);
    for (int look = 1; carom_world_stopped_by(world) == NULL; look++) {
        const double before = energy_of(&audit);
        advance_to(world, 0.1 * look);
        audit = audit_of(world);
        if (!audit.passed) fail_msg("drop %d: %s\n%s", seed, audit.first_failure, scene.bytes);
        assert_below(energy_of(&audit), before + 1e-10 * audit.initial_energy);
    }
    if (strcmp(carom_world_stopped_by(world), "rest") != 0)
        fail_msg("drop %d did not come to rest\n%s", seed, scene.bytes);
    assert_below(audit.max_overlap, 1e-8);
    carom_world_destroy(world);
    text_release(&scene);
}

TEST(every_drop_comes_to_rest_with_no_gain_and_no_overlap)
{
#ifdef __SANITIZE_ADDRESS__
    const int count = 150;
#else
    const int count = 1000;
#endif
    for (int seed = 0; seed < count; seed++) check_drop(seed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_drop_comes_to_rest_with_no_gain_and_no_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
