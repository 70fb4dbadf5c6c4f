/* Laying the held contacts out for the solver, and sweeping them. */
#pragma once

#include "engines/impulse/solver_kernel.h"

/* Returns whether there are any. Contacts keep the colours that they were given earlier in the step. */
bool impulse_make_batches(Stepper *stepper);

/* Runs a task on one colour after another, and returns the share with the greatest `largest`. */
Share impulse_run_colours(Stepper *stepper, ShareTask *task);

/* Small scenes may take enough sweeps to be solved to round-off. Large ones get the fewest. */
enum { FEWEST_SWEEPS = 10, MOST_SWEEPS = 2000, BATCH_SWEEP_BUDGET = 2000 };
int impulse_sweeps_allowed(const Stepper *stepper);

/* Sweeps until no relative velocity changes by more than `tolerance`, or about `most` times. Returns the last change.
 */
double impulse_relax(Stepper *stepper, double tolerance, int most);
