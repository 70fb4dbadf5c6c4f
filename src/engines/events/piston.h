/* Pistons. An impact changes a piston's flight, and so the predictions of all that could meet it. To keep those few, a
 * fence stands a little way ahead of it, and only the bodies whose shells reach beyond that are predicted against it.
 * Like the shells, the fences change no result. */
#pragma once

#include "engines/events/island.h"

/* Puts the fences ahead of the pistons, for shells that are about to be built. */
void fences_start(Simulation *sim);

/* At `fence_time`, when a piston has reached its fence or left it far behind. */
void fences_move(Simulation *sim);

/* Sets the body's NEAR_PISTONS from its shell. */
void shell_note_pistons(Simulation *sim, uint32_t body);

/* The solver's pistons are smooth, and so move only along their normals. After it, this adds the friction and books
 * the work. Returns a contact whose friction would have to be found together with another's impulse, or else NULL. */
const Contact *finish_piston_impacts(Simulation *sim);

/* Books a piston's part in an outcome of the solver as work, given its velocities before and after. */
static inline void add_piston_work(ImpactOutcome *outcome, Vec3 before, Vec3 after)
{
    outcome->work += vec3_dot(outcome->impulse, vec3_add(before, after)) / 2;
}

/* Starts the new flights of the island's pistons. Returns whether there were any. */
bool start_piston_flights(Simulation *sim);

/* Predicts again the bodies near the pistons, but for those of the last event. */
void schedule_near_pistons(Simulation *sim);

/* For an epoch that ends at `time`. */
void restart_pistons(Simulation *sim, double time);

/* With drag, a piston's path is no parabola. */
Arrival dragged_piston_arrival(const Simulation *sim, const Encounter *encounter, double limit);
