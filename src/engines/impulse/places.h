/* A body has one contact for each place where it touches the walls, however they are cut into pieces. The rule is that
 * of space/seams.h. */
#pragma once

#include "engines/impulse/stepper.h"

typedef enum { TWO_PLACES, FIRST_STANDS, SECOND_STANDS } Seam;

/* Whether two pairs are one body at one place on the walls at `t`, and then which piece stands for both. */
Seam impulse_seam_between(const Stepper *stepper, Pair first, Pair second, double t);

/* The held contact with another piece that is at the same place as `pair` at `t`, or NULL. It is the first of `seam`.
 */
Contact *impulse_held_at_same_place(const Stepper *stepper, Pair pair, double t, Seam *seam);

/* Before a solve: passes each held contact on to the piece that now stands for its place. The bodies are at t = 0, and
 * the walls are `late` after that. */
void impulse_follow_places(Stepper *stepper, double late);
