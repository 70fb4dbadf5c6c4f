/* Vectors in the plane. */
#pragma once

#include "math/vec3.h"

typedef struct {
    double x, y;
} Vec2;

static inline Vec2 vec2(double x, double y)
{
    return (Vec2){x, y};
}

static inline Vec2 vec2_of(Vec3 a)
{
    return vec2(a.x, a.y);
}

static inline Vec3 vec2_in_space(Vec2 a)
{
    return vec3(a.x, a.y, 0);
}

static inline Vec2 vec2_add(Vec2 a, Vec2 b)
{
    return vec2(a.x + b.x, a.y + b.y);
}

static inline Vec2 vec2_sub(Vec2 a, Vec2 b)
{
    return vec2(a.x - b.x, a.y - b.y);
}

static inline Vec2 vec2_scale(Vec2 a, double factor)
{
    return vec2(a.x * factor, a.y * factor);
}

/* a + factor b */
static inline Vec2 vec2_add_scaled(Vec2 a, Vec2 b, double factor)
{
    return vec2_add(a, vec2_scale(b, factor));
}

static inline double vec2_dot(Vec2 a, Vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

static inline double vec2_cross(Vec2 a, Vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

static inline double vec2_length(Vec2 a)
{
    return sqrt(vec2_dot(a, a));
}

/* A quarter turn counter-clockwise. */
static inline Vec2 vec2_perpendicular(Vec2 a)
{
    return vec2(-a.y, a.x);
}

/* `heading` is the cosine and the sine of the angle. */
static inline Vec2 vec2_rotate(Vec2 a, Vec2 heading)
{
    return vec2(heading.x * a.x - heading.y * a.y, heading.y * a.x + heading.x * a.y);
}

static inline Vec2 vec2_unrotate(Vec2 a, Vec2 heading)
{
    return vec2(vec2_dot(heading, a), vec2_cross(heading, a));
}
