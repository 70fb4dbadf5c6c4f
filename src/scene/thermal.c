/* Maxwell velocities with no net momentum and exactly the kinetic energy of their temperature. */
#include "math/elementary.h"
#include "math/scalar.h"
#include "scene/build.h"

typedef struct {
    double count, mass, doubled_energy;
    Vec3 momentum;
} Moments;

static Vec3 draw(const Build *build, const Entry *entry, int64_t row, double mass)
{
    Random random = random_stream(build->setup->seed, purpose_of(build, entry, DRAW_VELOCITY), (uint64_t)row);
    Vec3 velocity = vec3(0, 0, 0);
    for (int k = 0; k < build->setup->dimension; k++) velocity.axis[k] = random_normal(&random);
    return vec3_scale(velocity, 1 / sqrt(mass));
}

/* Leaves the raw draws in the bodies that are kept. Those of other shares count in the sums all the same. */
static Moments draw_block(const Build *build, const Entry *entry, int64_t start)
{
    Moments moments = {0};
    for (int64_t row = start; row < start + SUM_BLOCK && row < entry->count; row++) {
        Body elsewhere, *body = &elsewhere;
        if (row >= entry->skipped && row < entry->skipped + entry->kept) {
            body = &entry->bodies[row - entry->skipped];
        } else {
            elsewhere = fill_body(build, entry, row);
        }
        if (setup_kind(build->setup, body)->fixed) continue;
        body->velocity = draw(build, entry, row, body->mass);
        moments.count++;
        moments.mass += body->mass;
        moments.doubled_energy += body->mass * vec3_dot(body->velocity, body->velocity);
        moments.momentum = vec3_add_scaled(moments.momentum, body->velocity, body->mass);
    }
    return moments;
}

void draw_velocities(const Build *build, const Entry *entry)
{
    Sum mass = {0}, doubled_energy = {0}, momentum[3] = {0};
    double count = 0;
    for (int64_t start = 0; start < entry->count; start += SUM_BLOCK) {
        const Moments block = draw_block(build, entry, start);
        count += block.count;
        sum_add(&mass, block.mass);
        sum_add(&doubled_energy, block.doubled_energy);
        for (int k = 0; k < 3; k++) sum_add(&momentum[k], block.momentum.axis[k]);
    }
    /* A lone body cannot have both energy and no momentum, and keeps the energy. */
    Vec3 drift = vec3(0, 0, 0);
    for (int k = 0; k < 3 && count > 1; k++) drift.axis[k] = sum_value(momentum[k]) / sum_value(mass);
    const double drawn = sum_value(doubled_energy) - sum_value(mass) * vec3_dot(drift, drift);
    const double scale = drawn > 0 ? sqrt(build->setup->dimension * count * entry->temperature / drawn) : 0;
    for (Body *body = entry->bodies; body < entry->bodies + entry->kept; body++)
        if (!setup_kind(build->setup, body)->fixed)
            body->velocity = vec3_add_scaled(entry->body.velocity, vec3_sub(body->velocity, drift), scale);
}
