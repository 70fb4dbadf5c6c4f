/* The law of one instantaneous impact between round bodies. */
#pragma once

#include "math/vec3.h"
#include <float.h>

/* A wall is a body of radius 0. Walls and fixed bodies have inverse mass and inertia 0, and keep their velocity. */
typedef struct {
    Vec3 velocity, spin;
    double radius, inverse_mass, inverse_inertia;
    bool on_rails; /* A piston, which friction cannot move. It must be the `b` of its pairs. */
} ImpactBody;

typedef struct {
    Vec3 normal;   /* The unit vector from b to a. */
    double growth; /* How fast the two radii grow together. */
    double restitution, friction;
} ImpactLaw;

/* Each term comes from its own formula, not from the change in energy. */
typedef struct {
    Vec3 impulse; /* On a; b gets the opposite. */
    double normal_impulse;
    double dissipated;
    double work; /* By growth, and by a party that moves but cannot be moved. */
} ImpactOutcome;

/* Positive when the surfaces approach. */
static inline double closing_speed(const ImpactBody *a, const ImpactBody *b, const ImpactLaw *law)
{
    return law->growth - vec3_dot(vec3_sub(a->velocity, b->velocity), law->normal);
}

/* A closing speed below this may be nothing but the round-off of the two velocities. */
static inline double closing_round_off(const ImpactBody *a, const ImpactBody *b, const ImpactLaw *law)
{
    double size = fabs(law->growth);
    for (int k = 0; k < 3; k++)
        size += fabs(law->normal.axis[k]) * (fabs(a->velocity.axis[k]) + fabs(b->velocity.axis[k]));
    return 2 * DBL_EPSILON * size;
}

/* Gives an approaching pair its new velocities and spins. Friction stops the slip if it can. */
ImpactOutcome impact_resolve(ImpactBody *a, ImpactBody *b, const ImpactLaw *law);

/* The pieces of that law, for impacts among many bodies. */

/* How fast a's surface slides over b's. */
Vec3 slip_velocity(const ImpactBody *a, const ImpactBody *b, Vec3 normal);

/* The slip that a unit of tangential impulse removes. */
static inline double tangential_mobility(const ImpactBody *a, const ImpactBody *b)
{
    return (a->inverse_mass + a->radius * a->radius * a->inverse_inertia) +
           (b->on_rails ? 0 : b->inverse_mass + b->radius * b->radius * b->inverse_inertia);
}

/* Follows the outcome's normal impulse with the friction that it allows. */
void add_friction(ImpactBody *a, ImpactBody *b, const ImpactLaw *law, ImpactOutcome *outcome);

void apply_normal_impulse(ImpactBody *a, ImpactBody *b, Vec3 normal, double impulse);
void apply_tangential_impulse(ImpactBody *a, ImpactBody *b, Vec3 normal, Vec3 impulse);

/* The work done through `impulse` on a, and its opposite on b, by whichever of them cannot be moved. */
double driven_work(const ImpactBody *a, const ImpactBody *b, Vec3 impulse);

/* `impulse`, shortened if need be to the length `limit`. */
Vec3 within_friction_limit(Vec3 impulse, double limit);
