/* One step, and running to a goal. */
#pragma once

#include "engines/impulse/stepper.h"

carom_status impulse_advance(Stepper *stepper, const Goal *goal, Halt *halt, Fault *fault);
