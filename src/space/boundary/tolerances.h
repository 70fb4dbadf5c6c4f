/* The tolerances and limits of the walls' geometry. */
#pragma once

#include <float.h>

/* Times the size of the coordinates: the most by which round-off can move a distance to a piece. */
static const double PIECE_ROUND_OFF = 8 * DBL_EPSILON;

/* The same for the sides of an oriented box, whose axes are rounded too. A larger one only costs time. */
static const double ORIENTED_SLACK = 1e-12;

/* Of the distance from a frustum's origin: nearer to its axis than this, the direction from the axis is round-off. With
 * less, the two contacts of a ball at rest in a moving cone swap sides. With more, an exact model would see the error.
 */
static const double ON_THE_AXIS = 1e-13;

/* In touching distances, the least radius of a ball. It keeps a point on its own side of a thin wall. */
static const double LEAST_BALL = 4;

/* A step of Newton's method is trusted if it leaves less than this share of the gap. At a graze it leaves a quarter. */
static const double NEWTON_GAIN = 1.0 / 16;

enum {
    /* A search for a time of impact gives up after this many steps, and says how far it got. Most take under ten. */
    MOST_ADVANCES = 2000,
    /* A search looks at this many periodic copies of a wall on each side of the nearest. */
    MOST_LAPS = 16
};
