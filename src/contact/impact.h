/* The law of one instantaneous impact between round bodies. */
#pragma once

#include "math/vec3.h"

/* A wall is a body of radius 0. Walls and fixed bodies have inverse mass and inertia 0, and keep their velocity. */
typedef struct {
    Vec3 velocity, spin;
    double radius, inverse_mass, inverse_inertia;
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

/* Gives an approaching pair its new velocities and spins. Friction stops the slip if it can. */
ImpactOutcome impact_resolve(ImpactBody *a, ImpactBody *b, const ImpactLaw *law);
