/* The round stepper's scales, and how its step suits the run so far. */
#pragma once

#include "engines/impulse/stepper.h"

/* Measures the bodies. Unless the stepper has a step already, chooses one or checks the scene's. */
carom_status impulse_choose_scales(Stepper *stepper, bool under_way, Fault *fault);

/* Where nothing drives the bodies, and they have all become far slower than the step was chosen for. */
void impulse_lengthen_step(Stepper *stepper);

/* Sets the flags, which follow from the setup alone. */
void impulse_note_features(Stepper *stepper);

/* Whether it is longer than the default would be for the speeds seen so far. */
bool impulse_step_is_coarse(const Stepper *stepper);

/* A step that would do where this one has not, from the speeds seen so far. */
double impulse_advised_step(const Stepper *stepper);

/* Whether the run shows a kind of error that shrinks with the step. */
bool impulse_shorter_step_would_help(const Stepper *stepper);

/* The largest share of its speed that drag takes from a body in a second, at any speed that the run may reach. */
double impulse_drag_rate(const Stepper *stepper);
