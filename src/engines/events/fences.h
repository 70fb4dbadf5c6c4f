/* An impact changes a piston's flight, and so the predictions of all that could meet it. To keep those few, a
 * fence stands a little way ahead of it, and only the bodies whose shells reach beyond that are predicted against it.
 * Like the shells, the fences change no result. */
#pragma once

#include "engines/events/simulation.h"

/* Puts the fences ahead of the pistons, for shells that are about to be built. */
void fences_start(Simulation *sim);

/* Call it at `fence_time`, when a piston has reached its fence or fallen far back from it. The bodies near the pistons
 * then need new predictions. */
void fences_move(Simulation *sim);

/* Sets the body's NEAR_PISTONS from its shell. */
void shell_note_pistons(Simulation *sim, uint32_t body);

/* Sets `fence_time` from the pistons' present flights. */
void time_fences(Simulation *sim);
