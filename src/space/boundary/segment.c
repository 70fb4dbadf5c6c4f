/* A segment in 2D. */
#include "space/boundary/kinds.h"

Piece segment_piece(Vec3 from, Vec3 to)
{
    const Vec3 span = vec3_sub(to, from);
    const Vec3 left = edge_point(vec3(-span.y, span.x, 0), vec3(0, 1, 0)).normal;
    return (Piece){.kind = PIECE_SEGMENT, .segment = {from, to, left}};
}

static PiecePoint nearest(const Piece *piece, Vec3 point)
{
    const Vec3 span = vec3_sub(piece->segment.to, piece->segment.from), offset = vec3_sub(point, piece->segment.from);
    const Vec3 left = piece->segment.left;
    const double along = vec3_dot(offset, span);
    if (piece->endless || (along > 0 && along < vec3_dot(span, span))) return face_point(vec3_dot(offset, left), left);
    return edge_point(along > 0 ? vec3_sub(point, piece->segment.to) : offset, left);
}

static Curvature curvature(const Piece *piece, Vec3 point, const PiecePoint *near)
{
    (void)piece, (void)point;
    return (Curvature){.across = curvature_at(near->at_edge, near->distance)};
}

static Aabb bounds(const Piece *piece)
{
    return aabb_with_point((Aabb){piece->segment.from, piece->segment.from}, piece->segment.to);
}

static double face_time(const Piece *piece, const RelativeMotion *motion, double margin)
{
    const Vec3 left = piece->segment.left;
    return lesser(time_within_border(motion, piece->segment.from, vec3(left.y, -left.x, 0), margin),
                  time_within_border(motion, piece->segment.to, vec3(-left.y, left.x, 0), margin));
}

static void draw(const Piece *piece, int sides, FacetVisitor *visit, void *context)
{
    (void)sides;
    visit(context, (Vec3[]){piece->segment.from, piece->segment.to}, 2);
}

const PieceType segment_type = {nearest, curvature, bounds, convex_clear_time, face_time, draw};
