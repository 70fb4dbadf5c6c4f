/* A segment turned about an axis. The nearest point lies in the plane through the axis and the ball's centre. */
#include "math/elementary.h"
#include "space/boundary/kinds.h"
#include "space/boundary/tolerances.h"

Piece frustum_piece(Vec3 origin, Vec3 axis, Vec3 from, Vec3 to, bool far_side)
{
    const PiecePoint span = edge_point(vec3_sub(to, from), vec3(1, 0, 0));
    return (Piece){.kind = PIECE_FRUSTUM,
                   .frustum = {origin, axis, from.x, from.y, span.normal.x, span.normal.y, span.distance, far_side}};
}

/* A point in cylindrical coordinates. */
typedef struct {
    double height, radius;
    Vec3 outward;
} Meridian;

static inline Meridian meridian_of(const Piece *piece, Vec3 point)
{
    const Vec3 axis = piece->frustum.axis, offset = vec3_sub(point, piece->frustum.origin);
    /* Near the axis, what one projection leaves is round-off in every direction. */
    const Vec3 radial = vec3_across(vec3_across(offset, axis), axis);
    const double radius = vec3_length(radial), height = vec3_dot(offset, axis);
    if (radius <= ON_THE_AXIS * fabs(height)) return (Meridian){height, 0, any_unit_across(axis)};
    return (Meridian){height, radius, vec3_scale(radial, 1 / radius)};
}

static PiecePoint nearest(const Piece *piece, Vec3 point)
{
    const Meridian at = meridian_of(piece, point);
    const double side = piece->frustum.far_side ? -1 : 1, rise = piece->frustum.rise, flare = piece->frustum.flare;
    const Vec3 offset = vec3(at.height - piece->frustum.height, side * at.radius - piece->frustum.radius, 0);
    const Vec3 tangent = vec3(rise, flare, 0), left = vec3(-flare, rise, 0);
    const double along = vec3_dot(offset, tangent), length = piece->frustum.length;
    PiecePoint near = piece->endless || (along > 0 && along < length)
                          ? face_point(vec3_dot(offset, left), left)
                          : edge_point(vec3_add_scaled(offset, tangent, along > 0 ? -length : 0), left);
    near.normal = vec3_add_scaled(vec3_scale(piece->frustum.axis, near.normal.x), at.outward, side * near.normal.y);
    return near;
}

static Curvature curvature(const Piece *piece, Vec3 point, const PiecePoint *near)
{
    const Meridian at = meridian_of(piece, point);
    const Vec3 round_axis = vec3_cross(piece->frustum.axis, at.outward);
    const double of_ring = curvature_at(vec3_dot(near->normal, at.outward), at.radius);
    if (near->at_edge) return (Curvature){round_axis, of_ring, curvature_at(1, near->distance)};
    return (Curvature){vec3_cross(round_axis, near->normal), 0, of_ring};
}

static Vec3 end_of(const Piece *piece, int end)
{
    const double along = end * piece->frustum.length;
    return vec3(piece->frustum.height + along * piece->frustum.rise,
                greater(piece->frustum.radius + along * piece->frustum.flare, 0), 0);
}

static Aabb bounds(const Piece *piece)
{
    Aabb box = aabb_empty();
    for (int end = 0; end < 2; end++) {
        const Vec3 rim = end_of(piece, end), axis = piece->frustum.axis;
        box = aabb_union(box, aabb_of_ring(vec3_add_scaled(piece->frustum.origin, axis, rim.x), axis, rim.y));
    }
    return box;
}

/* The distance is convex in height and radius, so only the radius itself can bend it towards the ball. */
static double clear_time(const Piece *piece, const RelativeMotion *motion, const PiecePoint *near)
{
    const Meridian at = meridian_of(piece, motion->position);
    const double inward = -vec3_dot(near->normal, at.outward);
    if (inward <= 0) return convex_clear_time(piece, motion, near);
    return hollow_clear_time(motion, near, piece->frustum.axis, vec3_scale(at.outward, at.radius), inward);
}

void draw_band(Vec3 origin, Vec3 axis, Vec3 from, Vec3 to, int sides, FacetVisitor *visit, void *context)
{
    const Vec3 first = any_unit_across(axis), second = vec3_cross(axis, first);
    const Vec3 centres[2] = {vec3_add_scaled(origin, axis, from.x), vec3_add_scaled(origin, axis, to.x)};
    Vec3 before = first;
    for (int side = 1; side <= sides; side++) {
        double sine, cosine;
        portable_sincos(2 * PI * (side % sides) / sides, &sine, &cosine);
        const Vec3 after = vec3_add_scaled(vec3_scale(first, cosine), second, sine);
        const Vec3 strip[4] = {vec3_add_scaled(centres[0], before, from.y), vec3_add_scaled(centres[0], after, from.y),
                               vec3_add_scaled(centres[1], before, to.y), vec3_add_scaled(centres[1], after, to.y)};
        if (from.y > 0) visit(context, strip, 3);
        if (to.y > 0) visit(context, (Vec3[]){strip[1], strip[3], strip[2]}, 3);
        before = after;
    }
}

/* The way in from a rim has a part along the radius, which is bounded as in hollow_clear_time. */
static double time_within_rim(const Piece *piece, const RelativeMotion *motion, int end, double margin)
{
    const Meridian at = meridian_of(piece, motion->position);
    const double side = piece->frustum.far_side ? -1 : 1;
    const Vec3 rim = end_of(piece, end), axis = piece->frustum.axis;
    const Vec3 inward = vec3_scale(vec3(piece->frustum.rise, piece->frustum.flare, 0), end == 0 ? 1 : -1);
    const double gap = (at.height - rim.x) * inward.x + (side * at.radius - rim.y) * inward.y + margin;
    const double outward = side * inward.y;
    GapBound bound = {.gap = gap, .slope = vec3_add_scaled(vec3_scale(axis, inward.x), at.outward, outward)};
    if (outward < 0 && gap > 0) {
        const double room = gap / -outward;
        bound.hollow = -outward / (at.radius + room);
        bound.gap -= bound.hollow * square(room) / 2;
        bound.slope = vec3_add_scaled(vec3_scale(axis, inward.x), at.outward, -bound.hollow * at.radius);
        bound.axis = axis;
    }
    return gap_open_time(motion, &bound);
}

static double face_time(const Piece *piece, const RelativeMotion *motion, double margin)
{
    return lesser(time_within_rim(piece, motion, 0, margin), time_within_rim(piece, motion, 1, margin));
}

static void draw(const Piece *piece, int sides, FacetVisitor *visit, void *context)
{
    if (piece->frustum.far_side) return;
    draw_band(piece->frustum.origin, piece->frustum.axis, end_of(piece, 0), end_of(piece, 1), sides, visit, context);
}

const PieceType frustum_type = {nearest, curvature, bounds, clear_time, face_time, draw};
