/* What a resumed run needs, beyond the state, to give the same bits. */
#pragma once

#include "engines/rigid/state.h"

void rigid_save_cache(Rigid *rigid, Archive *cache);

/* Completes an engine that rigid_take_state has made from `state`. Marks the archive if the two do not fit. */
void rigid_load_cache(Rigid *rigid, const State *state, Archive *cache);
