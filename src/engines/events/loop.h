/* The fast loop: renewals of shells, and impacts of two free bodies that touch nothing else. */
#pragma once

#include "engines/events/simulation.h"

DECLARE_KERNEL(fast_loop, const FastLoop);

/* Stale appointments are left where they are, so the calendar has to be cleared out when they pile up. */
static inline bool calendar_is_cluttered(const Simulation *sim)
{
    return sim->calendar.count > 3 * (size_t)sim->count + 128;
}
