/* Who takes part in an impact, and where they touch. */
#pragma once

#include "engines/impulse/planar/collision.h"

/* Brings a party to the time of the impact, with all that is rigidly linked to it. */
bool collision_enlist(Collision *collision, uint32_t party);

/* Each adds a touch and enlists its two, if they touch or the string is taut. */
void collision_add_pair(Collision *collision, uint32_t index);
void collision_add_string(Collision *collision, uint32_t index);

/* Follows taut strings from every member, as an impulse passes along them at once, and factors the links. */
void collision_follow_strings(Collision *collision);

/* Does that, and finds what touches those that have been struck, and in flight what touches any member. */
void collision_explore(Collision *collision);
