/* The separations of four pairs of balls at a time. */
#pragma once

#include "math/vec3_lanes.h"
#include "space/pairs.h"

typedef struct {
    IndexPair *items;
    size_t count, capacity;
} PairList;

/* A box's length along each periodic axis, and 0 along the others. */
typedef struct {
    double length[3], inverse[3];
    double tilt;
    bool repeats[3];
} Periods;

static inline Periods periods_of(const Box *box)
{
    Periods periods = {.tilt = box_tilt(box)};
    for (int k = 0; k < 3; k++) {
        if (box->boundary[k] != BOUNDARY_PERIODIC) continue;
        periods.repeats[k] = true;
        periods.length[k] = box->max.axis[k] - box->min.axis[k];
        periods.inverse[k] = 1 / periods.length[k];
    }
    return periods;
}

ALWAYS_INLINE Lanes nearest_along(const Periods *periods, int axis, Lanes separation)
{
    if (!periods->repeats[axis]) return separation;
    return separation - periods->length[axis] * lanes_round(separation * periods->inverse[axis]);
}

ALWAYS_INLINE Vec3Lanes nearest_images(const Periods *periods, Vec3Lanes a)
{
    if (periods->tilt != 0) {
        const Lanes laps = lanes_round(a.y * periods->inverse[1]);
        return (Vec3Lanes){nearest_along(periods, 0, a.x - periods->tilt * laps), a.y - periods->length[1] * laps,
                           nearest_along(periods, 2, a.z)};
    }
    return (Vec3Lanes){nearest_along(periods, 0, a.x), nearest_along(periods, 1, a.y), nearest_along(periods, 2, a.z)};
}

ALWAYS_INLINE Lanes ball_load(const Ball *ball)
{
    return lanes_load((const double *)ball);
}

/* For four pairs, the square of the distance between centres, and the sum of the radii. */
ALWAYS_INLINE Lanes pair_distances_squared(const Ball *balls, const Periods *periods, const IndexPair pairs[LANE_COUNT],
                                           Lanes *reach)
{
    const Lanes adding_radii = {1, 1, 1, -1};
    Lanes rows[LANE_COUNT];
    for (int k = 0; k < LANE_COUNT; k++)
        rows[k] = ball_load(&balls[pairs[k].a]) - adding_radii * ball_load(&balls[pairs[k].b]);
    const Vec3Lanes separation = nearest_images(periods, vec3_lanes_from_rows(rows, reach));
    return vec3_lanes_dot(separation, separation);
}
