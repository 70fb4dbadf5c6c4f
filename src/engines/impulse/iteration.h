/* How long the solver's sweeps go on, and how they are accelerated. */
#pragma once

#include "engines/impulse/solver_kernel.h"

/* Solves for the contacts' impulses. `speed` is the scale of the velocities. Returns the last sweep's greatest change
 * in a relative velocity. Sets `diverged` if there seems to be no answer. */
double impulse_iterate(Stepper *stepper, double speed);

/* Solves for the displacements of a push, to within `tolerance`, with a limit on the work that is far higher if
 * it is `urgent`. */
void impulse_iterate_push(Stepper *stepper, double tolerance, bool urgent);

/* Whether the contacts are few enough to get as many sweeps as they need. */
bool impulse_solves_to_a_tolerance(const Stepper *stepper);

/* Whether the contacts are few enough for the push to take out all of their overlap. */
bool impulse_push_converges(const Stepper *stepper);

/* Counts the last solve as a fallback if its last sweep, which made that change, was short of its tolerance. */
void impulse_note_shortfall(Stepper *stepper, double change);
