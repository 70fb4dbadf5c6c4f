/* Part of a circle in 2D. */
#include "math/elementary.h"
#include "space/boundary/kinds.h"

static Vec3 direction_at(double angle)
{
    Vec3 direction = vec3(0, 0, 0);
    portable_sincos(angle, &direction.y, &direction.x);
    return direction;
}

Piece arc_piece(Vec3 centre, double radius, double first_angle, double last_angle)
{
    return (Piece){
        .kind = PIECE_ARC,
        .arc = {centre, radius, direction_at(first_angle), direction_at(last_angle), last_angle - first_angle > PI}};
}

static Vec3 end_of(const Piece *piece, int end)
{
    return vec3_add_scaled(piece->arc.centre, end == 0 ? piece->arc.first : piece->arc.last, piece->arc.radius);
}

/* The tangent at an end that points away from the arc. */
static Vec3 beyond_end(const Piece *piece, int end)
{
    const Vec3 first = piece->arc.first, last = piece->arc.last;
    return end == 0 ? vec3(first.y, -first.x, 0) : vec3(-last.y, last.x, 0);
}

bool arc_spans(const Piece *arc, Vec3 direction)
{
    const bool after_first = vec3_dot(direction, beyond_end(arc, 0)) < 0;
    const bool before_last = vec3_dot(direction, beyond_end(arc, 1)) < 0;
    return arc->arc.major ? after_first || before_last : after_first && before_last;
}

static PiecePoint nearest(const Piece *piece, Vec3 point)
{
    const Vec3 offset = vec3_sub(point, piece->arc.centre);
    if (piece->endless || arc_spans(piece, offset)) return shell_point(offset, piece->arc.radius);
    const PiecePoint first = edge_point(vec3_sub(point, end_of(piece, 0)), piece->arc.first);
    const PiecePoint last = edge_point(vec3_sub(point, end_of(piece, 1)), piece->arc.last);
    return last.distance < first.distance ? last : first;
}

static Curvature curvature(const Piece *piece, Vec3 point, const PiecePoint *near)
{
    if (near->at_edge) return (Curvature){.across = curvature_at(1, near->distance)};
    return shell_curvature(vec3_sub(point, piece->arc.centre), near->normal);
}

static Aabb bounds(const Piece *piece)
{
    static const Vec3 compass[] = {{{1, 0, 0}}, {{0, 1, 0}}, {{-1, 0, 0}}, {{0, -1, 0}}};
    Aabb box = aabb_with_point(aabb_with_point(aabb_empty(), end_of(piece, 0)), end_of(piece, 1));
    for (int k = 0; k < 4; k++) {
        if (arc_spans(piece, compass[k]))
            box = aabb_with_point(box, vec3_add_scaled(piece->arc.centre, compass[k], piece->arc.radius));
    }
    return box;
}

/* A ball is clear while it is clear of the whole circle; and while it stays beyond the ends, and clear of them. */
static double clear_time(const Piece *piece, const RelativeMotion *motion, const PiecePoint *near)
{
    const double of_circle = shell_clear_time(motion, piece->arc.centre, piece->arc.radius);
    if (!near->at_edge) return of_circle;
    double of_ends = INFINITY, beyond[2];
    for (int end = 0; end < 2; end++) {
        const Vec3 offset = vec3_sub(motion->position, end_of(piece, end)), tangent = beyond_end(piece, end);
        const PiecePoint from_end = edge_point(offset, tangent);
        of_ends = lesser(convex_clear_time(piece, motion, &from_end), of_ends);
        beyond[end] = gap_open_time(motion, &(GapBound){.gap = vec3_dot(offset, tangent), .slope = tangent});
    }
    const double outside = piece->arc.major ? lesser(beyond[0], beyond[1]) : greater(beyond[0], beyond[1]);
    return greater(lesser(of_ends, outside), of_circle);
}

static double face_time(const Piece *piece, const RelativeMotion *motion, double margin)
{
    double within[2];
    for (int end = 0; end < 2; end++)
        within[end] = time_within_border(motion, piece->arc.centre, vec3_scale(beyond_end(piece, end), -1), margin);
    return piece->arc.major ? greater(within[0], within[1]) : lesser(within[0], within[1]);
}

static void draw(const Piece *piece, int sides, FacetVisitor *visit, void *context)
{
    const Vec3 first = piece->arc.first, last = piece->arc.last;
    const double start = portable_atan2(first.y, first.x);
    const double short_way = fabs(portable_atan2(vec3_cross(first, last).z, vec3_dot(first, last)));
    const double turn = piece->arc.major ? 2 * PI - short_way : short_way;
    const int count = (int)ceil(sides * turn / (2 * PI));
    Vec3 line[2] = {end_of(piece, 0)};
    for (int k = 1; k <= count; k++, line[0] = line[1]) {
        line[1] = vec3_add_scaled(piece->arc.centre, direction_at(start + turn * k / count), piece->arc.radius);
        visit(context, line, 2);
    }
}

const PieceType arc_type = {nearest, curvature, bounds, clear_time, face_time, draw};
