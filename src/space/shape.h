/* Convex shapes and thin arcs in the plane, their poses, and smooth measures of the space between two of them. */
#pragma once

#include "math/vec2.h"
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t from, to; /* Vertices, counter-clockwise. */
    Vec2 normal;       /* Outward. */
    double length;
} Edge;

typedef struct Arc Arc;

/* A disk is one vertex with a radius, and a half-space is one vertex on an endless edge. Edge i leaves vertex i.
 * A rod has two more edges of no length, which cap its ends; so has a point on a line. */
typedef struct {
    Vec2 *vertices;
    Edge *edges;
    uint32_t vertex_count, edge_count;
    double radius;
    double reach; /* From the origin to the farthest point; 0 for a half-space. */
    bool half_space;
    Vec2 joints[2]; /* For a segment of wall: the direction in which another piece leaves each end, or 0. */
    Arc *arc;       /* Makes it a thin circle of that radius, or a part of one. Else NULL. */
} Shape;

struct Arc {
    bool closed, major; /* It is a whole circle; it is more than half of one. */
    Vec2 inward[2];     /* The unit tangent at each end, pointing along the arc. */

    /* To a disk each end is a point. To a polygon it is a very short rod along the tangent, so that a corner meets it
     * just as it would the end of a segment. Both are in the arc's frame. */
    Shape tips[2], stubs[2];
};

/* Each returns false when out of memory. Give the shape to shape_release either way. */
bool shape_make_disk(Shape *shape, double radius, int dimension);
bool shape_make_polygon(Shape *shape, const Vec3 *vertices, size_t count);
bool shape_make_half_space(Shape *shape, Vec2 normal);
bool shape_make_circle(Shape *shape, double radius);

/* It runs counter-clockwise between two unit vectors from its centre, which is that far from the world's origin. */
bool shape_make_arc(Shape *shape, double radius, const Vec2 ends[2], bool major, double distance);
void shape_release(Shape *shape);

static inline bool shape_is_disk(const Shape *shape)
{
    return shape->radius > 0;
}

/* Whether turning it changes the space that it fills. */
static inline bool shape_has_corners(const Shape *shape)
{
    return shape->vertex_count > 1;
}

/* A rod or a point, which has no inside to tell its two sides apart. */
static inline bool shape_is_thin(const Shape *shape)
{
    return shape->vertex_count <= 2 && !shape_is_disk(shape) && !shape->half_space;
}

static inline uint32_t shape_next(const Shape *shape, uint32_t vertex)
{
    return vertex + 1 < shape->vertex_count ? vertex + 1 : 0;
}

static inline uint32_t shape_previous(const Shape *shape, uint32_t vertex)
{
    return (vertex > 0 ? vertex : shape->vertex_count) - 1;
}

/* A velocity with its spin, or the rate of change of one. */
typedef struct {
    Vec2 linear;
    double angular;
} Twist;

/* a + factor b */
static inline Twist twist_add_scaled(Twist a, Twist b, double factor)
{
    return (Twist){vec2_add_scaled(a.linear, b.linear, factor), a.angular + factor * b.angular};
}

typedef struct {
    Vec2 position;
    double angle;
    Vec2 heading; /* The cosine and sine of the angle, or (1, 0) for a shape without corners. */
    Twist velocity;
} Pose;

/* Brings the heading up to date with the angle. */
void pose_turn(Pose *pose, const Shape *shape);

/* Two shapes, called side 0 and side 1. */
typedef struct {
    const Shape *shape[2];
    Pose pose[2];
    uint32_t site; /* If side 1 is an arc; see arc_sites.h. */
} ShapePair;

/* The distance from a point fixed in one shape to a line fixed in the other or, if the normal is 0, to a point.
 * Each vector is in its own shape's frame. A negative `anchor_radius` is that of a circle's inside. */
typedef struct {
    int side; /* That carries `point`. */
    Vec2 point, anchor, normal;
    double point_radius, anchor_radius;
    bool of_direction; /* `point` is a direction, so only the shapes' angles count. It is only for gauge_read. */
} Gauge;

/* A number with the sign of the gap, which is the gap when that is small, and its rate of change.
 * It is as smooth as the motion, even where two centres pass close by. */
double gauge_read(const Gauge *gauge, const Pose *pose, double *rate);

/* A relative speed at a contact: direction . (v0 - v1) + arm[0] spin0 + arm[1] spin1. Its rate of change is the
 * same sum of the accelerations, plus `bias`. A force along it pushes side 0 along `direction`. */
typedef struct {
    Vec2 direction;
    double arm[2];
    double speed, bias;
} Axis;

static inline double axis_apply(const Axis *axis, Twist first, Twist second)
{
    return vec2_dot(axis->direction, vec2_sub(first.linear, second.linear)) + axis->arm[0] * first.angular +
           axis->arm[1] * second.angular;
}

typedef struct {
    double gap;
    Vec2 point;
    Axis normal, tangent; /* The normal points from side 1 to side 0. */
} ContactFrame;

ContactFrame gauge_frame(const Gauge *gauge, const Pose *pose);
