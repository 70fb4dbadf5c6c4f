/* In a small scene the whole state is checked around each of the first events, so that the audit can name the
 * first bad one. None of this uses the calendar or the neighbour lists. */
#pragma once

#include "engines/events/simulation.h"

enum { WATCHED_BODIES = 64, WATCHED_EVENTS = 20000 };

static inline bool is_watched(const Simulation *sim)
{
    return sim->count <= WATCHED_BODIES && event_count(sim) < WATCHED_EVENTS;
}

/* Takes the present totals as the ones to keep. */
void watch_start(Simulation *sim);

/* Just before an event, with the clock at its time. Returns the effort. */
uint64_t watch_event(Simulation *sim, const Appointment *event);

/* How many pairs have gone through each other in their present flights. 0 in a large scene. */
uint64_t watch_all_flights(const Simulation *sim, double time);
