/* The fast loop: renewals of shells, and impacts of two free bodies that touch nothing else. */
#pragma once

#include "engines/events/simulation.h"

DECLARE_KERNEL(fast_loop, const FastLoop);

/* Stale entries stay in the event queue until they are due, so it has to be rebuilt when they pile up. */
static inline bool queue_is_cluttered(const Simulation *sim)
{
    return sim->queue.count > 3 * (size_t)sim->count + 128;
}
