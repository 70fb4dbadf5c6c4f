/* Boxes along axes of their own. A long thin triangle that lies askew fills very little of its axis-aligned box. */
#pragma once

#include "space/boundary/aabb.h"

typedef struct {
    Vec3 centre, half_sides;
    Vec3 axes[3]; /* Unit vectors at right angles. */
} OrientedBox;

/* Along its longest edge and its normal. Both results allow for round-off. */
OrientedBox oriented_box_of_triangle(const Vec3 corners[3]);

/* Along the axes of the longer one. */
OrientedBox oriented_box_union(const OrientedBox *a, const OrientedBox *b);

/* False only if the two are farther apart than `reach`. The region may be endless. */
static inline bool oriented_box_may_reach(const OrientedBox *box, const Aabb *region, double reach)
{
    const Vec3 offset = vec3_sub(aabb_middle(*region), box->centre), sides = vec3_sub(region->max, region->min);
    double squared = 0;
    for (int k = 0; k < 3; k++) {
        const Vec3 axis = box->axes[k];
        const double width = fabs(axis.x) * sides.x + fabs(axis.y) * sides.y + fabs(axis.z) * sides.z;
        const double gap = fabs(vec3_dot(offset, axis)) - box->half_sides.axis[k] - width / 2;
        squared += gap > 0 ? gap * gap : 0;
    }
    return squared <= reach * reach;
}
