/* Vectors for code that serves every dimension: axes beyond the scene's dimension hold 0. */
#pragma once

#include <math.h>
#include <stdbool.h>

typedef union {
    struct {
        double x, y, z;
    };
    double axis[3];
} Vec3;

static inline Vec3 vec3(double x, double y, double z)
{
    return (Vec3){{x, y, z}};
}

static inline Vec3 vec3_of_array(const double components[3])
{
    return vec3(components[0], components[1], components[2]);
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b)
{
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b)
{
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline Vec3 vec3_scale(Vec3 a, double factor)
{
    return vec3(a.x * factor, a.y * factor, a.z * factor);
}

/* a + factor b */
static inline Vec3 vec3_add_scaled(Vec3 a, Vec3 b, double factor)
{
    return vec3_add(a, vec3_scale(b, factor));
}

static inline double vec3_dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b)
{
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double vec3_length(Vec3 a)
{
    return sqrt(vec3_dot(a, a));
}

/* At least the length, and needs no root. It sizes round-off. */
static inline double taxicab_length(Vec3 a)
{
    return fabs(a.x) + fabs(a.y) + fabs(a.z);
}

/* The part of `a` at right angles to a unit vector. It is all of `a` if that vector is 0. */
static inline Vec3 vec3_across(Vec3 a, Vec3 unit)
{
    return vec3_add_scaled(a, unit, -vec3_dot(a, unit));
}

/* `a` must not be 0. Dividing keeps an axis exact. */
static inline Vec3 vec3_unit(Vec3 a)
{
    const double length = vec3_length(a);
    return vec3(a.x / length, a.y / length, a.z / length);
}

static inline bool vec3_is_zero(Vec3 a)
{
    return a.x == 0 && a.y == 0 && a.z == 0;
}

static inline bool vec3_is_finite(Vec3 a)
{
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}
