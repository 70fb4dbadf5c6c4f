/* A point has a skin that keeps it on one side of a thin wall. A scene or another model may leave it deep within. */
#pragma once

#include "engines/impulse/stepper.h"

/* Moves each such point out to its skin. The pairs of the step must have been found. */
void impulse_restore_skins(Stepper *stepper);
