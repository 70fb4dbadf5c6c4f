/* What a checkpoint holds beyond the state, for the same bits: the flights and the books as of their last events.
 * The shells and the event queue are built again. */
#pragma once

#include "engines/events/simulation.h"

void simulation_save_cache(Simulation *sim, Archive *cache);
Simulation *simulation_resume(const Host *host, State *state, Archive *cache);
