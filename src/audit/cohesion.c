#include "audit/cohesion.h"

#include "math/elementary.h"
#include "math/scalar.h"

/* With a the radius of the contact, the overlap is a^2 / R - 2 sqrt(pi g a / E). That is convex, so Newton's method
 * from above closes in on the root that is stable. */
static void find_neck(double energy, double young, double radius, double overlap, CohesiveForce *force)
{
    const double rate = 2 * sqrt(PI * energy / young), least = square(portable_cbrt(rate * radius / 4));
    force->range = rate * sqrt(least) - square(least) / radius;
    double a = overlap > -force->range ? 4 * least + 2 * sqrt(greater(overlap, 0) * radius) : least;
    for (int k = 0; k < 60 && a > least; k++) {
        const double miss = square(a) / radius - rate * sqrt(a) - overlap;
        const double next = a - miss / (2 * a / radius - rate / (2 * sqrt(a)));
        if (!(next < a)) break;
        a = greater(next, least);
    }
    force->scale = a;
    force->push = 4 * young * a * square(a) / (3 * radius);
    force->pull = 4 * sqrt(PI * energy * young * a * square(a));
}

bool find_cohesive_force(const Setup *setup, const Party *a, const Party *b, double overlap, double stiffness,
                         CohesiveForce *force)
{
    if (b->solid.wall != NULL && b->solid.wall->shape == WALL_BALLS) return false;
    const double own = a->solid.radius, other = b->solid.radius;
    const double radius = b->id < 0 ? own : own * other * inverse_or_zero(own + other);
    const double energy = asked_cohesion(setup, a->material, b->material);
    const double given = asked_spring(setup, a->material, b->material).stiffness;
    if (!isnan(given)) stiffness = given;
    const double pull_off = 3 * PI * energy * radius;
    *force = (CohesiveForce){.pull_off = pull_off, .scale = 1, .push = stiffness * overlap, .pull = pull_off};
    if (setup->spring.law == FORCE_HERTZ) find_neck(energy, 0.75 * stiffness, radius, overlap, force);
    return true;
}

double greatest_pull_off(const Setup *setup, uint32_t material, double radius)
{
    double energy = 0;
    for (uint32_t other = 0; setup->model == MODEL_SPRING && other < setup->material_count; other++)
        energy = greater(asked_cohesion(setup, material, other), energy);
    return 3 * PI * energy * radius;
}

double cohesive_load(const Setup *setup, const CohesiveForce *force, double normal_force)
{
    if (setup->spring.law == FORCE_HERTZ) return force->push - force->pull + 2 * force->pull_off;
    return fabs(normal_force + force->pull);
}
