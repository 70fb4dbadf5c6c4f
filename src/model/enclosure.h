/* The room that bodies have: the box, less what lies behind half-space walls. A wall may also close an open side.
 * A volume is a length in 1D and an area in 2D. Without a box, all are NaN. */
#pragma once

#include "model/setup.h"

/* Walls move, so each measure is a mean over an interval of time, which may be an instant. */
typedef struct {
    double from, to;
    bool ignores_shaking;
} Interval;

static inline Interval instant(double time)
{
    return (Interval){time, time, false};
}

/* NaN if it is open. */
double enclosure_volume(const Setup *setup, Interval interval);

/* Of the part between two corners. */
double enclosure_volume_within(const Setup *setup, Vec3 min, Vec3 max, Interval interval);

/* Of the wall's face. NaN if that is empty or has no end, or if the wall is a segment. */
double enclosure_wall_area(const Setup *setup, size_t wall, Interval interval);

/* The corners of the box, drawn in to the walls that lie square across an axis. */
void enclosure_bounds(const Setup *setup, double time, Vec3 *min, Vec3 *max);
