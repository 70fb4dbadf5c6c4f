/* Lists in `near` the pairs that could touch during a step, by the parts' top speeds. Each function returns false when
 * out of memory. */
#pragma once

#include "engines/rigid/state.h"

/* Starts the list anew, with the pairs of bodies and half-spaces. */
bool find_near_tracked(Rigid *rigid, double duration);

/* A search for the thin pieces along one body's path. It goes a stretch at a time, so that it can end at the first
 * impact, and never meets the pieces that are only near to where the body might have gone on to. */
typedef struct {
    uint32_t body;
    double time;    /* How far into the step it has got. */
    double stretch; /* The duration to try next, or 0 at first. */
} PathSearch;

/* Adds the pieces near the next stretch, which ends at `until` or before. It may get no further this time. */
bool find_near_pieces(Rigid *rigid, PathSearch *path, double until);

/* Starts the list anew, with all pairs that could touch at the start of the step. */
bool find_near_now(Rigid *rigid);
