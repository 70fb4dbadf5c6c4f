/* A body has one contact for each place where it touches, however the walls are cut into pieces. */
#pragma once

#include "engines/rigid/state.h"

/* Marks as `spare` each touching point that adds nothing to the others between the same body and things that stand
 * still: it lies on one of them, or on a flat stretch between two. Returns how many contacts the island would have if
 * the pieces of each such stretch were one. */
size_t mark_spare_points(const Rigid *rigid, Island island);
