/* The surface of a half-space. */
#include "space/boundary/kinds.h"

static PiecePoint nearest(const Piece *piece, Vec3 point)
{
    return (PiecePoint){vec3_dot(vec3_sub(point, piece->plane.point), piece->plane.normal), piece->plane.normal, false};
}

static Curvature curvature(const Piece *piece, Vec3 point, const PiecePoint *near)
{
    (void)piece, (void)point, (void)near;
    return (Curvature){0};
}

static Aabb bounds(const Piece *piece)
{
    return aabb_about(piece->plane.point, vec3(INFINITY, INFINITY, INFINITY));
}

static void draw(const Piece *piece, int sides, FacetVisitor *visit, void *context)
{
    (void)piece, (void)sides, (void)visit, (void)context;
}

const PieceType plane_type = {nearest, curvature, bounds, convex_clear_time, edgeless_face_time, draw};
