/* Bodies between contacts: exact parabolas, and drag. */
#pragma once

#include "engines/impulse/stepper.h"

/* Brings one party to `t`, and books what gravity, its steady force and its growth did on the way. */
void impulse_fly(Stepper *stepper, Party body, double t);

/* Brings all to the end of the step, which becomes t = 0. */
void impulse_fly_all(Stepper *stepper);

/* Slows the bodies as drag alone would in half a step. */
void impulse_apply_drag(Stepper *stepper);
