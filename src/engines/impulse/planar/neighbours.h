/* The broad phase: finding the pairs of bodies and walls that the bodies' balls meet. */
#pragma once

#include "engines/impulse/planar/state.h"

/* Gives every body a new ball, and lists the pairs afresh. Those that were listed keep their history. */
void planar_list_pairs(Planar *planar);

/* Adds the pairs that one body lacks with the walls, and with those of `near`, which counts from the first body. */
void planar_add_pairs_of(Planar *planar, uint32_t body, const IndexList *near);

/* After bodies or pairs were renumbered or loaded. It changes no ball. */
void planar_index_pairs(Planar *planar);
