/* Properties of simultaneous impacts, over random clusters of touching balls. */
#include "math/scalar.h"
#include "sketch.h"
#include "support/check.h"
#include "support/worlds.h"

enum { CLUSTERS = 150 };

/* Long enough for the first impact, and too short for the chaos of later ones. */
#define MOMENT 1e-9

static bool fits(const Sketch *sketch, const SketchBall *ball)
{
    for (int k = 0; k < sketch->count; k++)
        if (vec3_length(vec3_sub(ball->position, sketch->balls[k].position)) <
            ball->radius + sketch->balls[k].radius - 1e-14)
            return false;
    return true;
}

/* On a close-packed lattice the contacts form rings, so some are redundant. */
static Vec3 random_direction(Random *random, int dimension, bool on_lattice)
{
    Vec3 direction = random_vector(random, dimension, -1, 1);
    if (on_lattice && dimension == 2) {
        const double angle = PI / 3 * (double)(random_bits(random) % 6);
        direction = vec3(cos(angle), sin(angle), 0);
    } else if (on_lattice && dimension == 3) {
        direction = vec3(copysign(1, direction.x), copysign(1, direction.y), copysign(1, direction.z));
        direction.axis[random_bits(random) % 3] = 0;
    }
    return vec3_scale(direction, 1 / vec3_length(direction));
}

static Sketch random_cluster(uint64_t seed)
{
    static const double restitutions[] = {1, 0.9, 0.5, 0.05, 0};
    Random random = random_stream(seed, 2, 0);
    Sketch sketch = {.dimension = 1 + (int)(seed % 3), .restitution = restitutions[seed / 3 % 5]};
    const bool on_lattice = seed % 2 == 0;
    for (const int wanted = 3 + (int)(random_bits(&random) % 10); sketch.count < wanted;) {
        SketchBall ball = {.velocity = random_vector(&random, sketch.dimension, -1, 1),
                           .radius = on_lattice ? 0.5 : random_between(&random, 0.2, 0.7),
                           .mass = random_between(&random, 0.3, 3)};
        if (sketch.count > 0) {
            const SketchBall *host = &sketch.balls[random_bits(&random) % (uint64_t)sketch.count];
            ball.position = vec3_add_scaled(host->position, random_direction(&random, sketch.dimension, on_lattice),
                                            host->radius + ball.radius);
        }
        if (fits(&sketch, &ball)) sketch.balls[sketch.count++] = ball;
    }
    return sketch;
}

static Sketch after(Sketch sketch, double time)
{
    carom_world *world = sketch_world(&sketch);
    advance_to(world, time);
    assert_audit_passes(world);
    for (int k = 0; k < sketch.count; k++) sketch.balls[k].velocity = body_of(world, (size_t)k).velocity;
    carom_world_destroy(world);
    return sketch;
}

static void assert_same_velocities(const Sketch *got, const Sketch *wanted)
{
    for (int k = 0; k < wanted->count; k++)
        assert_below(vec3_length(vec3_sub(got->balls[k].velocity, wanted->balls[k].velocity)), 1e-8);
}

/* Transforming and then running must give what running and then transforming does. */
static void assert_commutes(Sketch (*transform)(Sketch, uint64_t seed))
{
    for (uint64_t seed = 0; seed < CLUSTERS; seed++) {
        const Sketch cluster = random_cluster(seed);
        const Sketch got = after(transform(cluster, seed), MOMENT), wanted = transform(after(cluster, MOMENT), seed);
        assert_same_velocities(&got, &wanted);
    }
}

static Sketch shuffled(Sketch sketch, uint64_t seed)
{
    Random random = random_stream(seed, 3, 0);
    for (int k = sketch.count - 1; k > 0; k--) {
        const uint64_t other = random_bits(&random) % (uint64_t)(k + 1);
        const SketchBall ball = sketch.balls[k];
        sketch.balls[k] = sketch.balls[other];
        sketch.balls[other] = ball;
    }
    return sketch;
}

static Sketch mirrored(Sketch sketch, uint64_t seed)
{
    const uint64_t axis = seed / 3 % (uint64_t)sketch.dimension;
    for (int k = 0; k < sketch.count; k++) {
        sketch.balls[k].position.axis[axis] *= -1;
        sketch.balls[k].velocity.axis[axis] *= -1;
    }
    return sketch;
}

static Sketch in_a_moving_frame(Sketch sketch, uint64_t seed)
{
    Random random = random_stream(seed, 4, 0);
    const Vec3 drift = random_vector(&random, sketch.dimension, -100, 100);
    for (int k = 0; k < sketch.count; k++) sketch.balls[k].velocity = vec3_add(sketch.balls[k].velocity, drift);
    return sketch;
}

TEST(the_order_of_bodies_does_not_matter)
{
    assert_commutes(shuffled);
}

TEST(a_mirror_image_stays_one)
{
    assert_commutes(mirrored);
}

TEST(a_moving_frame_sees_the_same)
{
    assert_commutes(in_a_moving_frame);
}

TEST(scale_does_not_matter)
{
    for (uint64_t seed = 0; seed < 2 * CLUSTERS; seed++) {
        const double factor = seed < CLUSTERS ? 1e6 : 1e-6;
        const Sketch cluster = random_cluster(seed % CLUSTERS), wanted = after(cluster, MOMENT);
        const Sketch scaled = after(sketch_scaled(&cluster, factor, 1, factor), MOMENT);
        const Sketch got = sketch_scaled(&scaled, 1 / factor, 1, 1 / factor);
        assert_same_velocities(&got, &wanted);
    }
}

static double energy_of(const Sketch *sketch, Vec3 *momentum)
{
    double energy = 0;
    *momentum = vec3(0, 0, 0);
    for (const SketchBall *ball = sketch->balls; ball < sketch->balls + sketch->count; ball++) {
        *momentum = vec3_add_scaled(*momentum, ball->velocity, ball->mass);
        energy += ball->mass * vec3_dot(ball->velocity, ball->velocity) / 2;
    }
    return energy;
}

TEST(every_run_ends_with_its_momentum_and_no_more_energy)
{
    for (uint64_t seed = 0; seed < CLUSTERS; seed++) {
        Sketch cluster = random_cluster(seed);
        cluster.friction = seed % 4 == 3 ? 0.4 : 0;
        Vec3 before, now;
        const double energy = energy_of(&cluster, &before);
        carom_error error;
        carom_world *world = sketch_world(&cluster);
        assert_ok(carom_world_run(world, &error), error);
        assert_string_equal(carom_world_stopped_by(world), "finished");
        assert_audit_passes(world);
        for (int k = 0; k < cluster.count; k++) cluster.balls[k].velocity = body_of(world, (size_t)k).velocity;
        const double left = energy_of(&cluster, &now) + audit_of(world).rotational;
        assert_below(left, energy * (1 + 1e-12));
        if (cluster.restitution == 1 && cluster.friction == 0) assert_near(left, energy, 1e-10 * energy);
        assert_below(vec3_length(vec3_sub(now, before)), 1e-11);
        carom_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_order_of_bodies_does_not_matter),
        cmocka_unit_test(a_mirror_image_stays_one),
        cmocka_unit_test(a_moving_frame_sees_the_same),
        cmocka_unit_test(scale_does_not_matter),
        cmocka_unit_test(every_run_ends_with_its_momentum_and_no_more_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
