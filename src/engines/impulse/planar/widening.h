/* Between listings, a body that may leave its ball gets a new one, and the pairs that this adds. */
#pragma once

#include "engines/impulse/planar/state.h"

/* Gives one body a new ball for the time that is left of the step, and adds the pairs that it lacks. */
void planar_widen(Planar *planar, uint32_t body, double time);

/* The same for each that is marked as escaped. */
void planar_widen_escaped(Planar *planar, double time);

/* At the end of a step, in which that many were marked: widens them, or lists all pairs afresh if that is cheaper. */
void planar_update_pairs(Planar *planar, uint64_t escaped);
