/* When the bodies reach a packing, as they grow or walls close in. */
#pragma once

#include "engines/events/simulation.h"

/* From the engine's start, with pistons held where they are. INFINITY if it never comes. */
double time_of_packing(const Simulation *sim, double packing);

/* Finds where a piston meets the scene's stop. It refuses a scene in which something else changes the packing too. */
carom_status find_packing_offset(Simulation *sim, Fault *fault);

/* Sets `packing_time` from that piston's present flight, if there is such a piston. */
void time_piston_packing(Simulation *sim);
