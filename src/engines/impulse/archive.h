/* The engine's part of a checkpoint. */
#pragma once

#include "engines/impulse/stepper.h"

/* Loads into a stepper that has no bodies yet. */
void impulse_transfer(Archive *archive, Stepper *stepper);
