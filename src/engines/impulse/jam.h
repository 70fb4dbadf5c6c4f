/* Bodies that have no room left, which ends the run. */
#pragma once

#include "engines/impulse/stepper.h"

/* At the end of a step in periodic space: looks for a body that meets itself, and for a pair that touches on both
 * sides of the box. A pair has only one contact, so the solver cannot see either. */
void impulse_check_periodic_room(Stepper *stepper);

/* Says why a run that is `wedged` cannot go on. */
carom_status impulse_fail_jammed(const Stepper *stepper, Fault *fault);
