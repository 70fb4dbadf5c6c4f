/* A body against one piece of a wall, of any shape and with any motion. Plain half-spaces have a fast path in touch.c.
 */
#pragma once

#include "engines/impulse/touch.h"
#include "space/boundary/nearby.h"

/* The party that this copy of a piece is to that body. */
Party impulse_party_of_copy(const Stepper *stepper, Party body, const PieceCopy *copy);

/* Turns a party's class of copies into the parities of their laps from the box that the body is now in, or back. */
unsigned impulse_lap_parities(const Stepper *stepper, Pair pair);

/* Of the copy that the body meets, where it is at its clock. It is 0 for a wall that does not repeat. */
Vec3 impulse_copy_shift(const Stepper *stepper, Pair pair, const WallPose *pose);

/* What find_places needs to know of the pair, with the body at `centre`. Only a hollow has its curvature filled in. */
PieceTouch impulse_place_of(const Stepper *stepper, Pair pair, Vec3 centre, double time);

/* As impulse_touch and impulse_first_touch. In periodic space the body may go no farther than a period. */
Touch impulse_touch_piece(const Stepper *stepper, const Approach *approach);
double impulse_meet_piece(const Stepper *stepper, const Approach *approach, double horizon);

/* What the solver needs at the start of a step, so that the body ends it on a surface that bends or turns. */
typedef struct {
    Vec3 surface;   /* The velocity that the body's surface must match, so as not to slip halfway through the step. */
    double lift;    /* How fast the body must part from that along the present normal. */
    double curving; /* As in Touch, where it is positive. */
    bool swerves;   /* The sweep has to find where the hop ends, as when the normal may turn far. */
} WallCourse;

WallCourse impulse_wall_course(const Stepper *stepper, const Contact *contact, const Touch *touch);
