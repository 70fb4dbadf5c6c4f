/* Whether a run has come to rest or to its end, by the shared rules. Both only read the run. */
#pragma once

#include "engines/impulse/stepper.h"

bool impulse_at_rest(Stepper *stepper);
bool impulse_has_finished(Stepper *stepper);
