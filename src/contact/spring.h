/* The coefficients of a spring contact, and what follows from them. The force itself is in spring_lanes.h, and its
 * normal part in one of normal_laws.h. That also gives a `scale`, by which every spring and dashpot is multiplied. */
#pragma once

#include "math/scalar.h"
#include "model/material.h"
#include <math.h>

/* No spring is fully plastic, and the step shrinks as it nears that. */
#define SPRING_LEAST_RESTITUTION 0.01

/* Below this restitution the damping is heavy: a stretch set against it would lose up to a third of the friction in a
 * sliding impact. At this value it loses 2%, and at 0.5 nothing. */
#define SPRING_HEAVILY_DAMPED_RESTITUTION 0.3

/* For a reduced mass m, the force per unit speed and unit scale is per_mass m + per_root_mass sqrt(m / scale).
 * A given damping is of the first form. The second yields one restitution at every mass and speed. */
typedef struct {
    double per_mass, per_root_mass;
} Dashpot;

/* In rows of four, which a kernel loads whole. */
typedef struct {
    double stiffness, tangential_stiffness;
    Dashpot damping;

    Dashpot tangential_damping;
    double tangential_compliance; /* 0 where there is no tangential spring. */
    double friction;

    double static_friction, rolling_friction, twisting_friction;
    double restitution; /* NaN if the damping was given instead. */

    double pull_per_radius; /* The pull-off force over the reduced radius. */
    double neck;            /* See laws/jkr.h. */
} SpringLaw;

/* The force goes as the overlap to this power. The damping, the default step and the advice on stiffness follow. */
static inline double spring_power(ForceLaw force)
{
    switch (force) {
    case FORCE_LINEAR: return 1;
    case FORCE_HERTZ: return 1.5;
    }
    __builtin_unreachable();
}

SpringLaw spring_law(const ContactLaw *contact, ForceLaw force, bool attraction, double default_stiffness);

/* The restitution of a linear spring with a damping ratio, and the inverse. */
double spring_restitution(double damping_ratio, bool attraction);
double spring_damping_ratio(double restitution, bool attraction);

/* How long such a spring bears force, times its undamped angular frequency. Never more than pi. */
double spring_loaded_phase(double damping_ratio, bool attraction);

static inline double dashpot_coefficient(Dashpot dashpot, double mass, double scale)
{
    return dashpot.per_mass * mass * scale + dashpot.per_root_mass * sqrt(mass * scale);
}

/* A soft contact is the linear one behind a lever: its spring is compressed by only `scale` times each change of the
 * overlap, and its forces are scaled to match. Whatever the scale does, energy is conserved as before, and an impact
 * has the same outcome and only takes longer. The scale starts at what gives `frequency`, and rises as
 * 1 / (1 - overlap / depth)^2 until it is 1. So no load makes the overlap more than `depth` deeper than it would be.
 *
 * Strong dashpots are unstable at a step that the spring could take. So where the step times the frequency is above
 * `damped_phase`, a soft contact's dashpots are weakened in proportion. No impact is taken in such long steps.
 *
 * A body that is laid down sinks in, and with no damping it would ring for ever where a hard one lies still. So a soft
 * contact that is no impact has a damping ratio of at least SPRING_SETTLING_RATIO. That force stops growing at
 * `settling_speed`, so all that it can take from an impact that passes through is about weight times depth. */
typedef struct {
    double frequency, depth, damped_phase, settling_speed;
} SoftLaw;

#define SPRING_SETTLING_RATIO 0.1

typedef struct {
    double scale, compression;
    double frequency_share; /* Small oscillations have at most this share of the linear contact's frequency. */
} Softness;

/* `frequency` is that of the linear contact. */
static inline Softness spring_softness(const SoftLaw *law, double frequency, double overlap)
{
    const double first = lesser(law->frequency / frequency, 1);
    const double soft_part = lesser(overlap, law->depth * (1 - sqrt(first)));
    const double growth = law->depth / (law->depth - soft_part), scale = first * growth * growth;
    return (Softness){scale, first * growth * soft_part + (overlap - soft_part), scale * sqrt(3 - 2 / growth)};
}
