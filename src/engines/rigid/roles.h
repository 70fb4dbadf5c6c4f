/* Which of a settling group's contacts last, and which of those stick. */
#pragma once

#include "engines/rigid/state.h"

/* Solves for the forces at the points that touch and barely move, and gives each slot the role that its force and
 * acceleration call for. Leaves the accelerations in `spare_twists`. */
CoulombOutcome roles_choose(Rigid *rigid, const Settling *settling);

/* Takes away what speed is left in the slots that must have none, and books it as a plastic impact.
 * Returns whether that was enough to affect the forces. */
bool roles_capture(Rigid *rigid, const Settling *settling);

/* Marks the redundant slots, sets the levels to watch, and puts to sleep what is at rest. */
void roles_finish(Rigid *rigid, const Settling *settling);
