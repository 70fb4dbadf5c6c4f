/* A sphere, thin or solid. In 2D it is a circle. */
#include "math/elementary.h"
#include "space/boundary/kinds.h"

static PiecePoint nearest(const Piece *piece, Vec3 point)
{
    const Vec3 offset = vec3_sub(point, piece->sphere.centre);
    if (!piece->solid) return shell_point(offset, piece->sphere.radius);
    const PiecePoint from_centre = edge_point(offset, vec3(1, 0, 0));
    return (PiecePoint){from_centre.distance - piece->sphere.radius, from_centre.normal, false};
}

static Curvature curvature(const Piece *piece, Vec3 point, const PiecePoint *near)
{
    return shell_curvature(vec3_sub(point, piece->sphere.centre), near->normal);
}

static Aabb bounds(const Piece *piece)
{
    const double radius = piece->sphere.radius;
    return aabb_about(piece->sphere.centre, vec3(radius, radius, radius));
}

static double clear_time(const Piece *piece, const RelativeMotion *motion, const PiecePoint *near)
{
    if (piece->solid) return convex_clear_time(piece, motion, near);
    return shell_clear_time(motion, piece->sphere.centre, piece->sphere.radius);
}

static void draw(const Piece *piece, int sides, FacetVisitor *visit, void *context)
{
    const int bands = (sides + 1) / 2;
    const double radius = piece->sphere.radius;
    Vec3 from = vec3(radius, 0, 0);
    for (int band = 1; band <= bands; band++) {
        Vec3 to = vec3(-1, 0, 0);
        if (band < bands) portable_sincos(PI * band / bands, &to.y, &to.x);
        to = vec3_scale(to, radius);
        draw_band(piece->sphere.centre, vec3(0, 0, 1), from, to, sides, visit, context);
        from = to;
    }
}

const PieceType sphere_type = {nearest, curvature, bounds, clear_time, edgeless_face_time, draw};
