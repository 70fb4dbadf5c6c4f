/* Contact properties. */
#pragma once

#include "base/fault.h"

/* How a spring's force grows with the overlap: the scene's `spring.law`. The numbers are stored in checkpoints. */
typedef enum { FORCE_LINEAR, FORCE_HERTZ } ForceLaw;
enum { FORCE_LAW_COUNT = FORCE_HERTZ + 1 };

/* In the order of the laws, and then NULL. */
extern const char *const force_law_names[];

/* A pair closer than `range` times the sum of its radii has the energy -depth. With no well, both are 0. */
typedef struct {
    double range, depth;
} Well;

static inline bool well_acts(Well well)
{
    return well.range > 1 && well.depth != 0;
}

/* A spring property that the scene did not give is NaN, and the engine chooses it. */
typedef struct {
    char *name; /* NULL for material 0, the scene's `material`. */
    Place place;
    double restitution, friction, static_friction, rolling_friction, twisting_friction;
    double stiffness, tangential_stiffness, damping, tangential_damping, young, poisson;
    double cohesion; /* The surface energy. */
    bool sticky;
    Well well;
} Material;

/* What holds between two materials, by the mixing rule or from `pairs`. NaN as in Material. */
typedef struct {
    double restitution, friction, static_friction, rolling_friction, twisting_friction;
    double stiffness, tangential_stiffness, damping, tangential_damping;
    double effective_young, effective_shear; /* Hertz's E* and Mindlin's G* */
    double cohesion;
    bool sticky;
    Well well;
} ContactLaw;

/* An entry of `pairs` as it was written, with NaN for what it leaves to the mixing rule. Only the auditor reads it. */
typedef struct {
    uint32_t materials[2];
    double restitution, friction, static_friction, twisting_friction;
    double sticky; /* 0 or 1. */
    double cohesion;
    Well well;
} PairRule;

Material material_defaults(void);

/* The smaller restitution, friction, cohesion and well, the harmonic mean of stiffness and the mean of damping.
 * A spring property that only one side gives is that side's. They stick if either is sticky. */
ContactLaw material_mix(const Material *a, const Material *b);
