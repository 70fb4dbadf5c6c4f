/* The working for what impulses do to bodies, and for the balances of momentum and energy. */
#pragma once

#include "contact/impact.h"
#include "working/equation.h"

/* Further contacts and bodies are counted, and not listed. */
enum { MOST_LISTED = 12 };

/* A sum over more bodies than this is given as its total. */
enum { MOST_TERMS = 6 };

/* A party to an impact. */
typedef struct {
    int64_t id;
    ImpactBody before, after;
} Collider;

static inline bool can_be_moved(const Collider *collider)
{
    return collider->before.inverse_mass > 0;
}

static inline double collider_mass(const Collider *collider)
{
    return 1 / collider->before.inverse_mass;
}

static inline bool can_be_turned(const Collider *collider)
{
    return can_be_moved(collider) && collider->before.inverse_inertia > 0;
}

static inline double collider_inertia(const Collider *collider)
{
    return 1 / collider->before.inverse_inertia;
}

/* The parties to one impact. It starts zeroed. */
typedef struct {
    Collider listed[MOST_LISTED];
    size_t count;
    Vec3 momentum[2]; /* Before and after. */
    double energy[2];
    double top_speed, top_momentum; /* By which round-off is judged. */
} Colliders;

void colliders_add(Colliders *colliders, Collider collider);

/* Clears the round-off from their velocities and spins. Call it once, when all have been added. */
void colliders_tidy(Colliders *colliders);

static inline size_t colliders_listed(const Colliders *colliders)
{
    return colliders->count < MOST_LISTED ? colliders->count : MOST_LISTED;
}

/* One line for each, with its mass and motion. `with_turning` adds its radius, moment of inertia and spin. */
void say_colliders(Working working, const Colliders *colliders, bool with_turning);

/* Whether its spin, or else its velocity, changes by more than round-off. */
bool motion_changes(const Collider *collider, bool of_spin);

/* Derives from that change the net impulse, or its moment. It says nothing if there is none. */
void say_net_impulse(Working working, const Collider *collider, bool of_spin);

/* These take at most MOST_TERMS bodies, which can all be moved. `values` has one for each. */
Arithmetic mean_by_mass(const Colliders *bodies, const Vec3 *values);
Vec3 derive_common_velocity(Working working, const char *label, const char *symbols, const Colliders *bodies);

/* `work` is that done from outside. Where it is not known, give NaN, and it is derived from `lost`. */
void say_balances(Working working, const Colliders *colliders, double work, double lost);

/* For an impact of which only the outcome is known. */
void say_net_changes(Working working, Colliders *colliders, double lost);
