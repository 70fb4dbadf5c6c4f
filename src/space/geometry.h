/* Periodic images. */
#pragma once

#include "math/scalar.h"
#include "model/body.h"
#include "model/wall.h"

/* The shortest of the periodic images of a separation. In a sheared box that holds up to half the height. */
static inline Vec3 nearest_image(const Box *box, Vec3 separation)
{
    if (box->slide != 0) separation.x -= box_tilt(box) * rint(separation.y / (box->max.y - box->min.y));
    for (int k = 0; k < 3; k++) {
        if (box->boundary[k] != BOUNDARY_PERIODIC) continue;
        const double length = box->max.axis[k] - box->min.axis[k];
        if (fabs(separation.axis[k]) > length / 2) separation.axis[k] -= length * rint(separation.axis[k] / length);
    }
    return separation;
}

/* INFINITY if that axis is not periodic. */
static inline double period_along(const Box *box, int axis)
{
    return box->boundary[axis] == BOUNDARY_PERIODIC ? box->max.axis[axis] - box->min.axis[axis] : INFINITY;
}

/* INFINITY if no axis is periodic. */
static inline double box_shortest_period(const Box *box)
{
    double shortest = INFINITY;
    for (int k = 0; k < 3; k++) shortest = lesser(period_along(box, k), shortest);
    return shortest;
}

/* Brings a body into [min, max) along the periodic axes, and counts the laps in its image. */
void wrap_into_box(const Box *box, Body *body);
