/* The list of pairs, and how they keep their history when it is made afresh. */
#pragma once

#include "engines/impulse/planar/state.h"

/* Does nothing if the pair is listed already. */
void planar_add_pair(Planar *planar, const PairKey *key);

/* Brings the list into line with `keys`, which are all the pairs that it needs. */
void planar_renew_pairs(Planar *planar);

/* Rebuilds the pages, and each body's chain of pairs, from the records. */
void planar_relink_pairs(Planar *planar);

/* Fills `list` with the pairs of a free body or a piston, which all become near. */
void planar_pairs_of(Planar *planar, uint32_t party, IndexList *list);
