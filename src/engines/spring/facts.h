/* What the rules of rest and of the end of a run need to know of this engine. There must be no leap under way. */
#pragma once

#include "engines/spring/state.h"

/* On all ranks together. */
bool spring_is_at_rest(Spring *spring);

/* The same. Speeds up to `creep` count as none, even if they are above those of rest. */
bool spring_has_finished(Spring *spring, double creep);
