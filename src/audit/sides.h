/* Whether a body has gone through a thin wall, from where it was at two times and not from the way between. */
#pragma once

#include "model/engine.h"

typedef struct {
    double start, end;
    Vec3 ends[2];  /* Both clear of the wall. They ignore periodic sides. */
    double travel; /* A bound on the length of the way. */
} Trip;

/* True only if it is on the wall's other side, and cannot have gone round a rim. */
bool trip_changes_side(const Setup *setup, const Wall *wall, const Trip *trip);

/* Moves a point that is within `depth` of a wall clear of it, to the side on which `contact` holds it. That may be
 * NULL. Returns false if the side cannot be told. */
bool lift_off_wall(const Setup *setup, const Wall *wall, double time, const ContactForce *contact, double depth,
                   Vec3 *point);
