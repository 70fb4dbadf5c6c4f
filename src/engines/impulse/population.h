/* Bodies that come from sources and go into sinks, between steps. */
#pragma once

#include "engines/impulse/stepper.h"

void impulse_drain_and_pour(Stepper *stepper);
