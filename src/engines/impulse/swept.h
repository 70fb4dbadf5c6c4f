/* The impacts of a step, by either way of detecting them. Both leave the bodies at their own clocks. */
#pragma once

#include "engines/impulse/detect.h"
#include "engines/impulse/touch.h"

/* When a pair will meet after `t`, or INFINITY if it will not within the step or the solver will see to it. */
double impulse_foresee(Stepper *stepper, Pair pair, const Approach *approach, double t);

/* Offers each pair that could meet in the step, some of them twice. */
void impulse_offer_pairs(Stepper *stepper, PairAction *action);

static inline Meeting meeting_at(const Stepper *stepper, Pair pair, double t)
{
    return (Meeting){t, pair, {stepper->motions[pair.a].version, pair.b >= 0 ? stepper->motions[pair.b].version : 0}};
}

static inline bool is_current(const Stepper *stepper, const Meeting *meeting)
{
    const Meeting now = meeting_at(stepper, meeting->pair, 0);
    return now.versions[0] == meeting->versions[0] && now.versions[1] == meeting->versions[1];
}

/* Takes the impacts in order of time, and looks again along each new path, so that none is missed. */
void impulse_sweep(Stepper *stepper);

/* Takes, in order of body number, the pairs that overlap at the end of the step, and audits those it misses. */
void impulse_resolve_overlaps(Stepper *stepper);
void impulse_textbook_destroy(Textbook *textbook);
