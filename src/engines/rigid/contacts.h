/* Which parts are near one another, which touch, and how those that touch form islands. */
#pragma once

#include "engines/rigid/state.h"

/* In periodic space the second is moved to its nearest image. */
ShapePair pair_posed(const Rigid *rigid, const uint32_t part[2], Pose first, Pose second);
ShapePair pair_at(const Rigid *rigid, const uint32_t part[2], double time);

/* Not if neither can move, nor if they are two points in a plane. */
bool pair_can_touch(const Rigid *rigid, size_t a, size_t b);

/* The smaller diameter that is not 0. */
double pair_size(const Rigid *rigid, const uint32_t part[2]);

/* A gap this small counts as none. */
double pair_touching_distance(const Rigid *rigid, const uint32_t part[2], const ShapePair *pair);

/* The same at the start of the step, in diameters. Far from the origin it can exceed what an overlap is allowed. */
double pair_round_off(const Rigid *rigid, const uint32_t part[2]);

/* With `last_normal` 0 they are taken to have been apart. */
ManifoldHints pair_hints(const Rigid *rigid, const uint32_t part[2], const ShapePair *pair, Vec2 last_normal);

/* Whether they touch that long after the start of the step. If so, `manifold` says where. */
bool pair_touches(const Rigid *rigid, const uint32_t part[2], double time, Vec2 last_normal, Manifold *manifold);

/* The broad phase. Lists in `near` the pairs that could touch within `duration` at their top speeds. False when out of
 * memory. */
bool find_near_pairs(Rigid *rigid, double duration);

/* The deepest overlap among them, that long after the start of the step. */
Penetration deepest_penetration(const Rigid *rigid, double time);

/* Keeps a pair's overlap if it is deeper. */
void penetration_note(const Rigid *rigid, Penetration *deepest, const uint32_t part[2], double gap);

/* The order of the list of contacts. */
static inline bool pair_precedes(const uint32_t a[2], const uint32_t b[2])
{
    return a[0] < b[0] || (a[0] == b[0] && a[1] < b[1]);
}

/* A new contact, which waits to be settled. NULL when out of memory. */
Contact *contact_add(Rigid *rigid, const uint32_t part[2], const Manifold *manifold);

/* NULL if they do not touch. */
Contact *contact_between(const Rigid *rigid, const uint32_t part[2]);

/* Adds the near pairs that touch, to be settled. Returns false when out of memory. */
bool contacts_add_touching(Rigid *rigid);
void contacts_drop_parted(Rigid *rigid);

/* Friction acts at the first point that is in lasting contact. Where both are, either would do. */
static inline void contact_choose_friction_point(Contact *contact)
{
    contact->friction_point = contact->role[0] == ROLE_OPEN && contact->role[1] != ROLE_OPEN ? 1 : 0;
}

/* Brings its frames up to date with these poses, which are indexed by part. */
void contact_measure(const Rigid *rigid, Contact *contact, const Pose *poses);

/* Reorders a list so that the contacts of each island are together, and have one label. */
void sort_into_islands(Rigid *rigid, Contact **contacts, size_t count);

/* The first island in such a list. */
Island leading_island(Contact **contacts, size_t count);
