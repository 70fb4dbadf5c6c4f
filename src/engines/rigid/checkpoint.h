/* The state at the start of the step, as bytes. */
#pragma once

#include "engines/rigid/state.h"

/* When loading, `rigid` has only its setup and journal, and may be left half built. */
void rigid_transfer(Archive *archive, Rigid *rigid);
