/* Which of a settling island's contacts last, and which of those stick. */
#pragma once

#include "engines/rigid/state.h"

/* Solves for the forces at the points that touch and barely move, and gives each slot the role that its force and
 * acceleration call for. Leaves the accelerations in `spare_twists`. */
CoulombOutcome roles_choose(Rigid *rigid, const Settling *settling);

void roles_open_all(Island island);

/* Closes every point that touches and barely moves, whatever its force, for a capture. */
void roles_close_slow_points(Island island);

typedef enum {
    CAPTURE_SLIGHT,
    CAPTURE_NOTICEABLE, /* Enough to affect the forces. */
    CAPTURE_REFUSED     /* It would change a velocity by more than a finite `most_change`, or drive a point in. */
} Capture;

/* Takes away what speed is left in the slots that must have none, and books it as a plastic impact. */
Capture roles_capture(Rigid *rigid, const Settling *settling, double most_change);

/* Marks the redundant slots, sets the levels to watch, and puts to sleep what is at rest. */
void roles_finish(Rigid *rigid, const Settling *settling);
