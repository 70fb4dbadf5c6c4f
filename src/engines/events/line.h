/* Neighbours in one dimension, where the order of the bodies never changes. */
#pragma once

#include "engines/events/simulation.h"

/* Makes neighbours of the bodies that are next to each other. Returns false when out of memory. */
bool line_up(Simulation *sim, const State *state);

/* Whether both are points, and so close at the clock that their positions do not tell their order. The normal of a
 * contact in the state then does. */
bool points_coincide(const Simulation *sim, uint32_t body, uint32_t other);
