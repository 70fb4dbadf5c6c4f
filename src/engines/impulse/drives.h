/* Forces that change with time, and torques. Within a step each keeps the value that it has in the middle. */
#pragma once

#include "engines/impulse/stepper.h"

/* Fills in `applied` for that time. */
void impulse_set_forces(Stepper *stepper, double time);

/* The same for the step that is about to be taken. The scale of acceleration is raised to cover it. */
void impulse_drive_step(Stepper *stepper);

/* Gives the bodies the torques of half the step. */
void impulse_apply_torques(Stepper *stepper);
