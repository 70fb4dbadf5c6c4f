/* The mass-weighted push that takes out what overlap remains. It moves bodies and leaves their velocities alone. */
#pragma once

#include "engines/impulse/stepper.h"

/* Uses the batches of the solve that has just ended, which found no overlap beyond `deepest` diameters. */
void impulse_push_apart(Stepper *stepper, double deepest, bool deepest_yet);

/* Moves a body without changing its velocity, and books that in `sums`. */
void impulse_shift_body(Stepper *stepper, Party index, Vec3 shift, Sums *sums);
