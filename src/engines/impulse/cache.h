/* What a resumed run needs beyond the portable state, if it is to have the same bits. */
#pragma once

#include "engines/impulse/stepper.h"

void impulse_save_cache(Stepper *stepper, Archive *cache);

/* The stepper must be empty. Marks the archive if the cache does not fit the state. */
void impulse_resume(Stepper *stepper, State *state, Archive *cache);
