/* Impacts within an island that is being settled. Each function that changes velocities books and reports it. */
#pragma once

#include "contact/routh.h"
#include "engines/rigid/state.h"

/* Whether any point that touches approaches. */
bool impact_is_due(const Rigid *rigid, const Settling *settling);

/* Changes the velocities until none does. If the scene stops at one of its contacts it changes nothing,
 * and sets `*held_back`. */
CoulombOutcome impact_resolve_island(Rigid *rigid, Settling *settling, bool *held_back);

enum { MAX_JOLTS = 3 };

/* Where no finite forces are consistent with sliding (Painleve's paradox), friction stops the slip by an impulse.
 * Each `attempt` from 0 looks a little further ahead. */
CoulombOutcome impact_by_friction(Rigid *rigid, Settling *settling, int attempt);

/* What an impact did, for its report. */
typedef struct {
    size_t sweeps, points; /* The most points that approached at once. */
    bool capped, order_dependent, by_friction;
    double closing_speed, restitution; /* In the first sweep. */
    RouthPath path;                    /* Of the first sweep, if that had one point. */
} ImpactAccount;

static inline bool contact_has_impulse(const Contact *contact)
{
    return contact->impulse[0] + contact->impulse[1] > 0;
}
