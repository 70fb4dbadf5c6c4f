/* What the engine accepts, the scales of a scene, and the choice of a step. */
#pragma once

#include "engines/impulse/stepper.h"

carom_status impulse_accepts(const Setup *setup, Fault *fault);

/* Measures the starting bodies, chooses or checks the step, and warns if it is coarse. */
carom_status impulse_choose_scales(Stepper *stepper, Fault *fault);

/* Sets the flags, which follow from the setup alone. */
void impulse_note_features(Stepper *stepper);

/* A step that would do where this one has not, from the speeds seen so far. */
double impulse_advised_step(const Stepper *stepper);
