/* The scene's `stop.when`. */
#pragma once

#include "engines/rigid/state.h"

/* How long after the start of the step it is first met, or INFINITY. With no step planned, only the start counts. */
double step_meets_condition(const Rigid *rigid);
