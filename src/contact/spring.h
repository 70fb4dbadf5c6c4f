/* The coefficients of a soft contact, and what follows from them. The force itself is in spring_lanes.h.
 *
 * Hertz's law is the linear one with every force multiplied by a `scale` of sqrt(overlap x reduced radius).
 * For the linear law the scale is 1. */
#pragma once

#include "model/material.h"
#include <math.h>

/* No spring is fully plastic, and the step shrinks as it nears that. */
#define SPRING_LEAST_RESTITUTION 0.01

/* For a reduced mass m, the force per unit speed and unit scale is per_mass m + per_root_mass sqrt(m / scale).
 * A given damping is of the first form. The second yields one restitution at every mass and speed. */
typedef struct {
    double per_mass, per_root_mass;
} Dashpot;

typedef struct {
    double stiffness, tangential_stiffness;
    double tangential_compliance; /* 0 where there is no tangential spring. */
    Dashpot damping, tangential_damping;
    double friction, static_friction, rolling_friction;
    double restitution; /* NaN if the damping was given instead. */
} SpringLaw;

/* The normal stiffness that the materials give, or NaN. */
double spring_given_stiffness(const ContactLaw *contact, bool hertz);

SpringLaw spring_law(const ContactLaw *contact, bool hertz, bool attraction, double default_stiffness);

/* The restitution of a linear spring with a damping ratio, and the inverse. */
double spring_restitution(double damping_ratio, bool attraction);
double spring_damping_ratio(double restitution, bool attraction);

/* How long such a spring bears force, times its undamped angular frequency. Never more than pi. */
double spring_loaded_phase(double damping_ratio, bool attraction);

static inline double dashpot_coefficient(Dashpot dashpot, double mass, double scale)
{
    return dashpot.per_mass * mass * scale + dashpot.per_root_mass * sqrt(mass * scale);
}

/* What the normal spring holds. */
static inline double spring_energy(const SpringLaw *law, bool hertz, double overlap, double scale)
{
    return (hertz ? 0.4 : 0.5) * law->stiffness * scale * overlap * overlap;
}
