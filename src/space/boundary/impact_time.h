/* When a ball in free flight first meets a piece of a wall, however that moves. */
#pragma once

#include "space/boundary/piece.h"
#include "space/boundary/pose.h"

/* Its centre is at position + velocity t + acceleration t^2 / 2 + the oscillation. For a periodic copy of the wall,
 * take the copy's shift off the position. */
typedef struct {
    Vec3 position, velocity, acceleration;
    Sinusoid oscillation; /* For a ball that rides a shaken wall. Else it is 0. */
    double radius, growth;

    /* An overlap of less than this is no impact, so a ball glides over seams and leaves a wall that it touches. It is
     * raised to the round-off of the coordinates, so 0 will do. A smaller ball than four times this counts as that
     * large, which keeps a point on its own side. */
    double touching;
    double least_speed; /* A ball that touches and closes faster than this has its impact at once. */
} Projectile;

typedef struct {
    double time;    /* INFINITY for never, and possibly for anything beyond the limit. */
    bool unsettled; /* There is no impact before `time`, but the search gave up there. Take it up again from then. */
    Vec3 normal;    /* In the world, towards the ball. */
} PieceImpact;

/* Times count from the instant of `pose`. No overlap deeper than `touching` is missed, and `limit` never changes the
 * bits of an impact before it. An impact with speed is found to round-off. A ball that touches and is pressed in
 * arrives when it is about one touching distance deeper than at its start, and so may one that only grazes. */
PieceImpact piece_impact(const Piece *piece, const WallPose *pose, const Projectile *ball, double limit);
