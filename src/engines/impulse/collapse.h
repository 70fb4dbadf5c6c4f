/* Impacts that follow one another without end, as when a row is struck between two walls or under a heavy body.
 *
 * They are followed one by one for as long as that is affordable. Then the step is cut at that instant, the pairs that
 * all but touch are handed to the solver, which stops them together with no bounce, and the rest of the step follows.
 */
#pragma once

#include "engines/impulse/stepper.h"

/* How much effort the impacts of a step may take before a collapse is looked for. */
uint64_t impulse_impact_allowance(const Stepper *stepper);

/* At the end of a step whose impacts took that effort. */
void impulse_charge_impacts(Stepper *stepper, uint64_t effort);

/* Whether one of the pair, which is about to meet, has been rattling in next to no room. */
bool impulse_is_collapsing(const Stepper *stepper, const PairEvent *event);

/* Holds the pair, and all that touch it through others. The bodies must be at t = 0, with their pairs found. */
void impulse_hold_collapse(Stepper *stepper, Pair pair);
