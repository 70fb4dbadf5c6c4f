/* What an impact did, for its report and its explanation. */
#pragma once

#include "contact/routh.h"
#include "engines/rigid/state.h"

typedef struct {
    size_t sweeps, points; /* The most points that approached at once. */
    bool capped, order_dependent, by_friction;
    double closing_speed, restitution; /* In the first sweep. */
    PointImpact point;                 /* Of the first sweep, if that had one point. */
    bool joint;                        /* The first sweep solved several points together. */
} ImpactAccount;

static inline bool contact_has_impulse(const Contact *contact)
{
    return contact->kind == CONTACT_TOUCH && contact->impulse[0] + contact->impulse[1] > 0;
}
