/* The contact law that a scene asks for, worked out from its materials and `pairs` and not from the engines' table. */
#pragma once

#include "model/setup.h"

typedef struct {
    double restitution, friction, static_friction;
} AskedLaw;

AskedLaw asked_law(const Setup *setup, uint32_t material_a, uint32_t material_b);

double asked_twisting_friction(const Setup *setup, uint32_t material_a, uint32_t material_b);

/* A stiffness or a damping that the scene leaves open is NaN. For two materials with an entry in `pairs`, these alone
 * are read from the engines' table. */
typedef struct {
    double stiffness, tangential_stiffness, damping, tangential_damping, rolling_friction;
} AskedSpring;

AskedSpring asked_spring(const Setup *setup, uint32_t material_a, uint32_t material_b);

double asked_cohesion(const Setup *setup, uint32_t material_a, uint32_t material_b);

/* Its depth is 0 where there is none. */
Well asked_well(const Setup *setup, uint32_t material_a, uint32_t material_b);

/* The radius gained in a second by a body that has this one at this time. */
static inline double asked_growth(const BodyKind *kind, double radius, double time)
{
    if (kind->relative_growth == 0) return kind->growth;
    return kind->relative_growth * (radius / (1 + kind->relative_growth * (time - kind->growing_since)));
}

bool asks_to_stick(const Setup *setup, uint32_t material_a, uint32_t material_b);

/* Whether any two materials may have it, or twisting friction. Their torques are not among the listed forces. */
bool has_rolling_friction(const Setup *setup);

/* The damping ratio of a linear spring that rebounds with that restitution. */
double damping_ratio_for(double restitution, bool may_pull);

/* For a setup that was stored without its `pairs`: takes each law that mixing does not give as one of them.
 * Returns false when out of memory. */
bool recover_pair_rules(Setup *setup);
