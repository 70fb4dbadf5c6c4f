/* Whether a run has nothing more to show. Both look at the start of the planned step. */
#pragma once

#include "engines/rigid/state.h"

/* No free body moves, or is about to. */
bool everything_rests(const Rigid *rigid);

/* No event can ever come. Where that cannot be shown, it is taken that one may. */
bool nothing_more_can_happen(const Rigid *rigid);
