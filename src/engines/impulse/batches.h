/* Laying the held contacts out for the solver, and sweeping them. */
#pragma once

#include "engines/impulse/solver_kernel.h"

/* Returns whether there are any. Contacts keep the colours that they were given earlier in the step. */
bool impulse_make_batches(Stepper *stepper);

/* Runs a task on one colour after another, and returns the share with the greatest `largest`. */
Share impulse_run_colours(Stepper *stepper, ShareTask *task);
