/* Four vectors at a time, one in each lane. */
#pragma once

#include "math/lanes.h"
#include "math/vec3.h"

typedef struct {
    Lanes x, y, z;
} Vec3Lanes;

ALWAYS_INLINE Vec3Lanes vec3_lanes_add(Vec3Lanes a, Vec3Lanes b)
{
    return (Vec3Lanes){a.x + b.x, a.y + b.y, a.z + b.z};
}

ALWAYS_INLINE Vec3Lanes vec3_lanes_sub(Vec3Lanes a, Vec3Lanes b)
{
    return (Vec3Lanes){a.x - b.x, a.y - b.y, a.z - b.z};
}

ALWAYS_INLINE Vec3Lanes vec3_lanes_scale(Vec3Lanes a, Lanes factor)
{
    return (Vec3Lanes){a.x * factor, a.y * factor, a.z * factor};
}

/* a + factor b */
ALWAYS_INLINE Vec3Lanes vec3_lanes_add_scaled(Vec3Lanes a, Vec3Lanes b, Lanes factor)
{
    return vec3_lanes_add(a, vec3_lanes_scale(b, factor));
}

ALWAYS_INLINE Lanes vec3_lanes_dot(Vec3Lanes a, Vec3Lanes b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

ALWAYS_INLINE Vec3Lanes vec3_lanes_cross(Vec3Lanes a, Vec3Lanes b)
{
    return (Vec3Lanes){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* The part of `a` that is square to a unit vector. */
ALWAYS_INLINE Vec3Lanes vec3_lanes_across(Vec3Lanes a, Vec3Lanes unit)
{
    return vec3_lanes_sub(a, vec3_lanes_scale(unit, vec3_lanes_dot(a, unit)));
}

ALWAYS_INLINE Vec3 vec3_lanes_get(const Vec3Lanes *a, size_t lane)
{
    return vec3(a->x[lane], a->y[lane], a->z[lane]);
}

ALWAYS_INLINE void vec3_lanes_set(Vec3Lanes *a, size_t lane, Vec3 value)
{
    a->x[lane] = value.x;
    a->y[lane] = value.y;
    a->z[lane] = value.z;
}

ALWAYS_INLINE Vec3 vec3_lanes_sum(const Vec3Lanes *a)
{
    return vec3(lanes_sum(a->x), lanes_sum(a->y), lanes_sum(a->z));
}

/* From four records {x, y, z, other}, which it overwrites. */
ALWAYS_INLINE Vec3Lanes vec3_lanes_from_rows(Lanes rows[LANE_COUNT], Lanes *other)
{
    lanes_transpose(rows);
    *other = rows[3];
    return (Vec3Lanes){rows[0], rows[1], rows[2]};
}

/* To four records {x, y, z, 0}. */
ALWAYS_INLINE void vec3_lanes_to_rows(Vec3Lanes a, Lanes rows[LANE_COUNT])
{
    rows[0] = a.x;
    rows[1] = a.y;
    rows[2] = a.z;
    rows[3] = lanes_all(0);
    lanes_transpose(rows);
}
