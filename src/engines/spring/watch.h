/* The scene's `stop.when`. In a team, all must ask together. */
#pragma once

#include "engines/spring/state.h"

bool condition_holds_now(Spring *spring);

/* Within a leap or stride: the first step after the present one, up to `last`, at which it holds; or UINT64_MAX. */
uint64_t first_step_meeting_condition(Spring *spring, uint64_t last);
