/* The reasoning behind each event, with its numbers. Each function does nothing unless the journal wants it. */
#pragma once

#include "engines/events/simulation.h"

/* Every pair that could touch next, as seen at `time`. On a line, only neighbours can. */
void visit_candidates_at(const Simulation *sim, double time, CandidateVisitor *visit, void *context);

/* Starts a new explanation, before the event is applied: which contact comes first, and when. */
void explain_choice(const Simulation *sim, const Event *event);

/* Takes its place for an event at the edge of a well or the end of a tether. */
void explain_time_of_edge(const Simulation *sim, const Event *event);

/* For an island that has not yet been resolved. */
void explain_orders(const Simulation *sim, const ImpactBody *forward, const ImpactBody *reverse);

void explain_pair_impact(const Simulation *sim, uint32_t body, uint32_t partner, const PairImpact *impact);
void explain_island(const Simulation *sim);
void explain_change(const Simulation *sim, uint32_t body, uint32_t partner, bool closes, double force);
