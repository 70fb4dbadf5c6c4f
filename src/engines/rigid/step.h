/* One smooth stretch of motion, from the state in `poses` to the next event or as far as is accurate. */
#pragma once

#include "engines/rigid/state.h"

/* A length to start with, or the fixed step. */
double step_first_length(const Rigid *rigid);

/* Works out the next step and where it must end. It changes no state that a checkpoint holds, so a restored
 * run plans the same step again. */
carom_status step_plan(Rigid *rigid, Fault *fault);

/* When the planned step ends. */
double step_end_time(const Rigid *rigid);

/* Goes to the end of the planned step, and marks the contacts that must be settled there. */
carom_status step_commit(Rigid *rigid, Fault *fault);
