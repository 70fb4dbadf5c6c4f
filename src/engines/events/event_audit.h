/* In a small scene the totals are checked before each of the first events, so that the audit can name the first
 * bad one. */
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
