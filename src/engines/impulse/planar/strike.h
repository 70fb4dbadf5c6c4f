/* The impulses of an impact: at one point by Routh's path, and at several that are coupled by the law that the hard
 * models share. Links that hold both ways are eliminated first. */
#pragma once

#include "engines/impulse/planar/collision.h"

/* Whether the links leave that row no freedom. */
bool collision_is_locked(Collision *collision, const Row *row);

/* Resolves the chosen points of those touches, which are coupled. It may overwrite their list. */
void collision_strike_group(Collision *collision, uint32_t *chosen, size_t count);

/* An impulse is an unbounded force, so it breaks any link that can break. Returns whether the mechanism's vector did.
 */
bool collision_break_links(Collision *collision, double scale);

/* Applies the impulses in the mechanism's vector. */
void collision_strike_links(Collision *collision);
