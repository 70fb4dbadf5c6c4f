/* What the files for the kinds of piece give to piece.c, and what they share. */
#pragma once

#include "space/boundary/gap_bound.h"

extern const PieceType plane_type, segment_type, arc_type, sphere_type, frustum_type, triangle_type;

Piece segment_piece(Vec3 from, Vec3 to);
Piece arc_piece(Vec3 centre, double radius, double first_angle, double last_angle);
Piece triangle_piece(Vec3 a, Vec3 b, Vec3 c);

/* `from` and `to` are (distance along the axis, radius). */
Piece frustum_piece(Vec3 origin, Vec3 axis, Vec3 from, Vec3 to, bool far_side);

Vec3 longest_edge(const Vec3 corners[3]);

static inline Vec3 any_unit_across(Vec3 axis)
{
    return vec3_unit(vec3_across(fabs(axis.x) < 0.7 ? vec3(1, 0, 0) : vec3(0, 1, 0), axis));
}

/* `offset` is from the nearest point of an edge. `fallback` is the normal if that is 0. */
static inline PiecePoint edge_point(Vec3 offset, Vec3 fallback)
{
    const double distance = vec3_length(offset);
    return (PiecePoint){distance, distance > 0 ? vec3_scale(offset, 1 / distance) : fallback, true};
}

/* `height` is along the unit vector `side`. */
static inline PiecePoint face_point(double height, Vec3 side)
{
    return (PiecePoint){fabs(height), height < 0 ? vec3_sub(vec3(0, 0, 0), side) : side, false};
}

/* A curvature of `share` over a radius. At radius 0 it has no value, and counts as none. */
static inline double curvature_at(double share, double radius)
{
    return radius > 0 ? share / radius : 0;
}

/* `offset` is from the centre. */
static inline PiecePoint shell_point(Vec3 offset, double radius)
{
    const PiecePoint from_centre = edge_point(offset, vec3(1, 0, 0));
    return face_point(from_centre.distance - radius, from_centre.normal);
}

static inline Curvature shell_curvature(Vec3 offset, Vec3 normal)
{
    return (Curvature){.across = curvature_at(vec3_dot(offset, normal) < 0 ? -1 : 1, vec3_length(offset))};
}

/* How long a point stays less than `margin` behind the plane through `border` with that unit normal. */
static inline double time_within_border(const RelativeMotion *motion, Vec3 border, Vec3 inward, double margin)
{
    const double gap = vec3_dot(vec3_sub(motion->position, border), inward) + margin;
    return gap_open_time(motion, &(GapBound){.gap = gap, .slope = inward});
}

static inline double edgeless_face_time(const Piece *piece, const RelativeMotion *motion, double margin)
{
    (void)piece, (void)motion, (void)margin;
    return INFINITY;
}

/* Draws the band between two circles about an axis, each given as (distance along it, radius). */
void draw_band(Vec3 origin, Vec3 axis, Vec3 from, Vec3 to, int sides, FacetVisitor *visit, void *context);
