/* In a small scene the whole state is checked around each of the first events, so that the audit can name the
 * first bad one. None of this uses the event queue or the neighbour lists. */
#pragma once

#include "engines/events/simulation.h"

enum { AUDITED_BODIES = 64, AUDITED_EVENTS = 20000 };

static inline bool audits_each_event(const Simulation *sim)
{
    return sim->count <= AUDITED_BODIES && event_count(sim) < AUDITED_EVENTS;
}

/* Takes the present totals as the ones to keep. */
void event_audit_start(Simulation *sim);

/* Just before an event, with the clock at its time. Returns the effort. */
uint64_t audit_before_event(Simulation *sim, const Event *event);

/* How many pairs have gone through each other in their present flights. 0 in a large scene. */
uint64_t count_all_passages(const Simulation *sim, double time);
