/* How long a moving ball is sure to stay clear of a piece. Each piece gives a quadratic function of position that is
 * nowhere above the true gap, and this finds a time for which that stays positive. On a flat face, and inside a sphere
 * or cylinder, the time is the root itself if the motion is simple enough. Elsewhere it converges as Newton's method
 * does, from the safe side. */
#pragma once

#include "space/boundary/piece.h"

enum { MOST_JERKS = 3 };

/* A ball at one instant, in the frame of a wall. */
struct RelativeMotion {
    Vec3 position, velocity, acceleration;
    double radius, growth;

    /* The third derivative is a sum of these, each times a number from -1 to 1 ... */
    Vec3 jerks[MOST_JERKS];
    int jerk_count;
    double turning_jerk[3]; /* ... and of a vector no longer than this polynomial in the time from now. */
};

/* After a move of d, in a time t, the gap is at least
 *     gap + slope . d - hollow |the part of d across the axis|^2 / 2 - growth t. */
typedef struct {
    double gap;
    Vec3 slope;
    double hollow;
    Vec3 axis; /* A unit vector, or 0. */
    double growth;
} GapBound;

/* 0 if it is closed already, and INFINITY if it never will be. */
double gap_open_time(const RelativeMotion *motion, const GapBound *bound);

/* For a piece that lies behind its tangent plane. */
double convex_clear_time(const Piece *piece, const RelativeMotion *motion, const PiecePoint *nearest);

/* For a ball inside a surface about an axis, or about a point if the axis is 0. `radial` runs from there to the ball,
 * and the distance falls by at most `inward` for each metre that it lengthens. */
double hollow_clear_time(const RelativeMotion *motion, const PiecePoint *nearest, Vec3 axis, Vec3 radial,
                         double inward);

/* For either side of a thin circle or sphere. */
double shell_clear_time(const RelativeMotion *motion, Vec3 centre, double radius);
