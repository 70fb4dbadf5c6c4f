#include "base/memory.h"
#include "contact/simultaneous.h"
#include "math/elementary.h"
#include "math/scalar.h"
#include "support/check.h"

enum { MOST_BODIES = 40, MOST_PAIRS = 300, LONG_CHAIN = 10000 };

typedef struct {
    ImpactBody bodies[MOST_BODIES];
    TouchingPair pairs[MOST_PAIRS];
    size_t body_count, pair_count;
} Sample;

static ClusterOutcome resolve(Cluster cluster, SweepOrder order)
{
    ClusterSolver *solver = cluster_solver_create();
    ClusterOutcome outcome;
    Fault fault = {0};
    assert_ok(cluster_resolve(solver, &cluster, order, &outcome, &fault), fault.error);
    cluster_solver_destroy(solver);
    return outcome;
}

static Cluster cluster_of(Sample *sample)
{
    return (Cluster){sample->bodies, sample->pairs, sample->body_count, sample->pair_count};
}

/* Unit masses at rest along x. */
static Cluster chain(size_t count, double restitution)
{
    Cluster cluster = {allocate(count, sizeof(ImpactBody)), allocate(count, sizeof(TouchingPair)), count, count - 1};
    for (uint32_t i = 0; i < count; i++) {
        cluster.bodies[i].inverse_mass = 1;
        cluster.pairs[i] =
            (TouchingPair){.a = i + 1, .b = i, .law = {.normal = {{1, 0, 0}}, .restitution = restitution}};
    }
    return cluster;
}

static void release_chain(Cluster cluster)
{
    release(cluster.bodies);
    release(cluster.pairs);
}

static Cluster symmetric_three(void)
{
    const Cluster cluster = chain(3, 0.8);
    cluster.bodies[0].velocity.x = 1;
    cluster.bodies[1].inverse_mass = 0.5;
    cluster.bodies[2].velocity.x = -1;
    return cluster;
}

TEST(a_symmetric_impact_stays_symmetric_only_when_taken_together)
{
    const double wanted[][3] = {[SWEEP_TOGETHER] = {-0.8, 0, 0.8},
                                [SWEEP_IN_ORDER] = {-0.392, -0.264, 0.92},
                                [SWEEP_IN_REVERSE] = {-0.92, 0.264, 0.392}};
    for (SweepOrder order = SWEEP_TOGETHER; order <= SWEEP_IN_REVERSE; order++) {
        const Cluster cluster = symmetric_three();
        resolve(cluster, order);
        for (int i = 0; i < 3; i++) assert_near(cluster.bodies[i].velocity.x, wanted[order][i], 1e-14);
        release_chain(cluster);
    }
}

static bool depends_on_order(Cluster cluster)
{
    ClusterSolver *solver = cluster_solver_create();
    const ImpactBody *forward, *reverse;
    Fault fault = {0};
    bool differ;
    assert_ok(cluster_compare_orders(solver, &cluster, &differ, &forward, &reverse, &fault), fault.error);
    cluster_solver_destroy(solver);
    release_chain(cluster);
    return differ;
}

TEST(order_matters_to_three_at_once_but_not_to_a_cradle)
{
    const Cluster cradle = chain(5, 1);
    cradle.bodies[0].velocity.x = 1;
    assert_false(depends_on_order(cradle));
    assert_true(depends_on_order(symmetric_three()));
}

TEST(a_pulse_crosses_a_long_elastic_chain)
{
    const Cluster cluster = chain(LONG_CHAIN, 1);
    cluster.bodies[0].velocity.x = 1;
    assert_false(resolve(cluster, SWEEP_TOGETHER).capped);
    for (size_t i = 0; i < LONG_CHAIN; i++) assert_near(cluster.bodies[i].velocity.x, i + 1 == LONG_CHAIN, 0);
    release_chain(cluster);
}

TEST(a_long_lossy_chain_moves_off_as_one)
{
    for (int tenths = 0; tenths <= 5; tenths += 5) {
        const Cluster cluster = chain(LONG_CHAIN, tenths / 10.);
        cluster.bodies[0].velocity.x = 1;
        assert_near(resolve(cluster, SWEEP_TOGETHER).dissipated, 0.5 - 0.5 / LONG_CHAIN, 1e-11);
        for (size_t i = 0; i < LONG_CHAIN; i++) assert_near(cluster.bodies[i].velocity.x, 1. / LONG_CHAIN, 1e-13);
        release_chain(cluster);
    }
}

TEST(a_light_body_between_heavy_ones_passes_on_the_push)
{
    const Cluster cluster = chain(3, 0);
    cluster.bodies[0] = (ImpactBody){.velocity = {{1, 0, 0}}, .inverse_mass = 1e-9};
    cluster.bodies[2].inverse_mass = 1e-9;
    resolve(cluster, SWEEP_TOGETHER);
    for (int i = 0; i < 3; i++) assert_near(cluster.bodies[i].velocity.x, 1e9 / (2e9 + 1), 1e-6);
    release_chain(cluster);
}

TEST(a_body_between_walls_is_stopped_or_crushed)
{
    for (int wall_speed = 0; wall_speed <= 1; wall_speed++) {
        const Cluster cluster = chain(3, 0.5);
        cluster.bodies[0] = (ImpactBody){.velocity = {{wall_speed, 0, 0}}};
        cluster.bodies[1].velocity.x = 0.3;
        cluster.bodies[2].inverse_mass = 0;
        assert_int_equal(resolve(cluster, SWEEP_TOGETHER).wedged, wall_speed);
        if (wall_speed == 0) assert_near(cluster.bodies[1].velocity.x, 0, 1e-12);
        release_chain(cluster);
    }
}

/* Balls on sites of a close-packed lattice, where contacts are often redundant. A few are fixed. */
static Sample packed_sample(Random *random, int dimension, double restitution, double friction)
{
    const Vec3 basis[] = {{{1, 0, 0}}, {{0.5, sqrt(0.75), 0}}, {{0.5, sqrt(1 / 12.), sqrt(2 / 3.)}}};
    Sample sample = {0};
    Vec3 centres[MOST_BODIES];
    for (int site = 0; site < (dimension == 3 ? 27 : 16); site++) {
        if (random_uniform(random) < 0.2) continue;
        const int side = dimension == 3 ? 3 : 4, steps[] = {site % side, site / side % side, site / side / side};
        const uint32_t index = (uint32_t)sample.body_count++;
        const double inverse_mass = random_uniform(random) < 0.1 ? 0 : random_between(random, 0.2, 5);
        sample.bodies[index] =
            (ImpactBody){.radius = 0.5, .inverse_mass = inverse_mass, .inverse_inertia = 10 * inverse_mass};
        centres[index] = vec3(0, 0, 0);
        for (int k = 0; k < dimension; k++) {
            centres[index] = vec3_add_scaled(centres[index], basis[k], steps[k]);
            sample.bodies[index].velocity.axis[k] = inverse_mass > 0 ? random_normal(random) : 0;
        }
        for (uint32_t other = 0; other < index; other++) {
            const Vec3 normal = vec3_sub(centres[index], centres[other]);
            if (vec3_length(normal) > 1.01) continue;
            sample.pairs[sample.pair_count++] =
                (TouchingPair){.a = index, .b = other, .law = {normal, 0, restitution, friction}};
        }
    }
    return sample;
}

static double energy_of(const Sample *sample)
{
    double energy = 0;
    for (size_t i = 0; i < sample->body_count; i++) {
        const ImpactBody *body = &sample->bodies[i];
        if (body->inverse_mass == 0) continue;
        energy += vec3_dot(body->velocity, body->velocity) / (2 * body->inverse_mass);
        energy += vec3_dot(body->spin, body->spin) / (2 * body->inverse_inertia);
    }
    return energy;
}

static void shuffle_pairs(Sample *sample, Random *random)
{
    for (size_t i = sample->pair_count; i > 1; i--) {
        const size_t j = random_bits(random) % i;
        const TouchingPair pair = sample->pairs[j];
        sample->pairs[j] = sample->pairs[i - 1];
        sample->pairs[i - 1] = pair;
    }
}

static double closing_of(const Sample *sample, size_t index)
{
    const TouchingPair *pair = &sample->pairs[index];
    return closing_speed(&sample->bodies[pair->a], &sample->bodies[pair->b], &pair->law);
}

/* These conditions have one solution, so they prove the projection right. */
TEST(a_projection_meets_its_optimality_conditions)
{
    ClusterSolver *solver = cluster_solver_create();
    for (uint64_t seed = 0; seed < 400; seed++) {
        Random random = random_stream(seed, 0, 0);
        Sample sample = packed_sample(&random, 2 + seed % 2, 1, 0);
        Cluster cluster = cluster_of(&sample);
        ClusterOutcome outcome;
        Fault fault = {0};
        assert_ok(cluster_project(solver, &cluster, &outcome, &fault), fault.error);
        for (size_t i = 0; i < sample.pair_count; i++) {
            assert_below(closing_of(&sample, i), 1e-12);
            assert_true(sample.pairs[i].outcome.normal_impulse >= 0);
            assert_near(sample.pairs[i].outcome.normal_impulse * closing_of(&sample, i), 0, 1e-11);
        }
    }
    cluster_solver_destroy(solver);
}

TEST(random_clusters_end_apart_with_their_energy_booked_in_any_order)
{
    for (uint64_t seed = 0; seed < 64; seed++) {
        Random random = random_stream(seed, 1, 0);
        const double restitutions[] = {1, 0.9, 0.5, 0}, friction = seed % 3 == 0 ? 0.3 : 0;
        Sample sample = packed_sample(&random, 2 + seed % 2, restitutions[seed / 2 % 4], friction), shuffled = sample;
        shuffle_pairs(&shuffled, &random);
        const double before = energy_of(&sample);
        const ClusterOutcome outcome = resolve(cluster_of(&sample), SWEEP_TOGETHER);
        resolve(cluster_of(&shuffled), SWEEP_TOGETHER);

        assert_true(outcome.dissipated >= 0);
        /* Wedged elastic bodies take 300,000 sweeps, each with its round-off. */
        const double round_off = 1e-12 + DBL_EPSILON * (double)outcome.sweeps;
        assert_near(energy_of(&sample) + outcome.dissipated, before, round_off * before);
        for (size_t i = 0; i < sample.pair_count; i++) assert_below(closing_of(&sample, i), 1e-11);
        for (size_t i = 0; i < sample.body_count; i++) {
            assert_below(vec3_length(vec3_sub(sample.bodies[i].velocity, shuffled.bodies[i].velocity)), 1e-8);
        }
    }
}

static void assert_in_cone(const TouchingPair *pair)
{
    const double normal = pair->outcome.normal_impulse;
    const Vec3 friction = vec3_add_scaled(pair->outcome.impulse, pair->law.normal, -normal);
    assert_true(normal >= 0);
    assert_below(vec3_length(friction), pair->law.friction * normal + 1e-9 * (1 + normal));
}

static Sample spinning_sample(Random *random, int dimension)
{
    const double restitutions[] = {1, 0.9, 0.5, 0}, frictions[] = {0.05, 0.3, 1};
    const double restitution = restitutions[random_bits(random) % 4];
    Sample sample = packed_sample(random, dimension, restitution, frictions[random_bits(random) % 3]);
    for (ImpactBody *body = sample.bodies; body < sample.bodies + sample.body_count; body++) {
        for (int k = dimension == 3 ? 0 : 2; k < 3 && body->inverse_mass > 0; k++)
            body->spin.axis[k] = 2 * random_normal(random);
    }
    return sample;
}

TEST(rough_clusters_keep_to_the_friction_cone_and_gain_no_energy)
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        Random random = random_stream(seed, 2, 0);
        Sample sample = spinning_sample(&random, 2 + seed % 2);
        const double before = energy_of(&sample);
        const ClusterOutcome outcome = resolve(cluster_of(&sample), SWEEP_TOGETHER);
        assert_int_equal(outcome.fallbacks & fallback_bit(FALLBACK_DROPPED_FRICTION), 0);
        assert_below(energy_of(&sample), before);
        assert_near(energy_of(&sample) + outcome.dissipated, before, 1e-12 * before);
        for (size_t i = 0; i < sample.pair_count; i++) {
            assert_below(closing_of(&sample, i), 1e-11);
            assert_in_cone(&sample.pairs[i]);
        }
    }
}

/* A rotation by the angles whose cosines are 3/5 and 5/13, about x and then y. */
static Vec3 tilted(Vec3 v)
{
    const Vec3 w = vec3(v.x, 0.6 * v.y - 0.8 * v.z, 0.8 * v.y + 0.6 * v.z);
    return vec3((5 * w.x + 12 * w.z) / 13, w.y, (5 * w.z - 12 * w.x) / 13);
}

/* The plane and space have different solvers, so each checks the other. */
TEST(a_rough_impact_is_the_same_in_a_tilted_plane)
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        Random random = random_stream(seed, 3, 0);
        Sample flat = packed_sample(&random, 2, 0.9, 0.1), sloping = flat;
        for (size_t i = 0; i < flat.body_count; i++) sloping.bodies[i].velocity = tilted(flat.bodies[i].velocity);
        for (size_t i = 0; i < flat.pair_count; i++) sloping.pairs[i].law.normal = tilted(flat.pairs[i].law.normal);
        resolve(cluster_of(&flat), SWEEP_TOGETHER);
        resolve(cluster_of(&sloping), SWEEP_TOGETHER);
        for (size_t i = 0; i < flat.body_count; i++) {
            assert_below(vec3_length(vec3_sub(sloping.bodies[i].velocity, tilted(flat.bodies[i].velocity))), 1e-7);
            assert_below(vec3_length(vec3_sub(sloping.bodies[i].spin, tilted(flat.bodies[i].spin))), 1e-7);
        }
    }
}

/* One heavy ball hits a ring of light ones, each 50 degrees off its path, and all slip throughout. The largest rings
 * have too many rows for a matrix. */
TEST(a_ball_hits_a_ring_of_any_size)
{
    const double c = portable_cos(50 * PI / 180), s = portable_sin(50 * PI / 180), e = 0.3, friction = 0.05;
    for (uint32_t count = 3; count < MOST_BODIES; count += 6) {
        Sample ring = {.body_count = count + 1, .pair_count = count};
        ring.bodies[count] =
            (ImpactBody){.velocity = {{0, 0, 1}}, .radius = 1, .inverse_mass = 0.1, .inverse_inertia = 0.25};
        for (uint32_t i = 0; i < count; i++) {
            const double turn = 2 * PI * i / count;
            const Vec3 normal = vec3(s * portable_cos(turn), s * portable_sin(turn), c);
            ring.bodies[i] = (ImpactBody){.radius = 0.05, .inverse_mass = 1, .inverse_inertia = 1000};
            ring.pairs[i] = (TouchingPair){.a = i, .b = count, .law = {normal, 0, e, friction}};
        }
        assert_int_equal(resolve(cluster_of(&ring), SWEEP_TOGETHER).fallbacks, 0);
        const double impulse = (1 + e) * c / (1 + 0.1 * count * c * (c + friction * s));
        for (size_t i = 0; i < count; i++) assert_near(ring.bodies[i].velocity.z, impulse * (c + friction * s), 1e-11);
    }
}

/* As at the end of a collapse, the surfaces slip 1e10 times faster than they close. */
TEST(a_rough_collapse_ends_without_reaching_the_cap)
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        Random random = random_stream(seed, 4, 0);
        Sample sample = packed_sample(&random, 2, 0.2, 0.3);
        for (ImpactBody *body = sample.bodies; body < sample.bodies + sample.body_count; body++) {
            body->velocity = vec3_scale(body->velocity, 1e-10);
            body->spin.z = body->inverse_mass > 0 ? random_normal(&random) : 0;
        }
        assert_false(resolve(cluster_of(&sample), SWEEP_TOGETHER).capped);
        for (size_t i = 0; i < sample.pair_count; i++) assert_below(closing_of(&sample, i), 1e-12);
    }
}

TEST(friction_leaves_a_sphere_rolling_at_five_sevenths)
{
    ImpactBody ball = {.velocity = {{1, 0, -2}}, .radius = 0.1, .inverse_mass = 1, .inverse_inertia = 250}, floor = {0};
    const ImpactOutcome outcome = impact_resolve(&ball, &floor, &(ImpactLaw){{{0, 0, 1}}, 0, 0.8, 0.5});
    assert_near(ball.velocity.x, 5 / 7., 1e-15);
    assert_near(ball.spin.y, 50 / 7., 1e-14);
    assert_near(outcome.dissipated, 2 * (1 - 0.64) + 1 / 7., 1e-15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_symmetric_impact_stays_symmetric_only_when_taken_together),
        cmocka_unit_test(order_matters_to_three_at_once_but_not_to_a_cradle),
        cmocka_unit_test(a_pulse_crosses_a_long_elastic_chain),
        cmocka_unit_test(a_long_lossy_chain_moves_off_as_one),
        cmocka_unit_test(a_light_body_between_heavy_ones_passes_on_the_push),
        cmocka_unit_test(a_body_between_walls_is_stopped_or_crushed),
        cmocka_unit_test(a_projection_meets_its_optimality_conditions),
        cmocka_unit_test(random_clusters_end_apart_with_their_energy_booked_in_any_order),
        cmocka_unit_test(rough_clusters_keep_to_the_friction_cone_and_gain_no_energy),
        cmocka_unit_test(a_rough_impact_is_the_same_in_a_tilted_plane),
        cmocka_unit_test(a_ball_hits_a_ring_of_any_size),
        cmocka_unit_test(a_rough_collapse_ends_without_reaching_the_cap),
        cmocka_unit_test(friction_leaves_a_sphere_rolling_at_five_sevenths),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
