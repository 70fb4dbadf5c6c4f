/* A triangle of a mesh. */
#include "space/boundary/kinds.h"

static inline Vec3 edge_of(const Vec3 corners[3], int k)
{
    return vec3_sub(corners[k == 2 ? 0 : k + 1], corners[k]);
}

Vec3 longest_edge(const Vec3 corners[3])
{
    Vec3 longest = vec3(0, 0, 0);
    for (int k = 0; k < 3; k++) {
        const Vec3 edge = edge_of(corners, k);
        if (vec3_dot(edge, edge) > vec3_dot(longest, longest)) longest = edge;
    }
    return longest;
}

/* Round-off can tip a sliver's normal along its length, and so lift its far end off the plane. That part is removed.
 * With no area at all the normal is 0, and only the edges count. */
Piece triangle_piece(Vec3 a, Vec3 b, Vec3 c)
{
    const Vec3 longest = longest_edge((Vec3[]){a, b, c}), none = vec3(0, 0, 0);
    const Vec3 area = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
    const Vec3 normal = edge_point(vec3_across(area, edge_point(longest, none).normal), none).normal;
    return (Piece){.kind = PIECE_TRIANGLE, .triangle = {{a, b, c}, normal}};
}

typedef struct {
    double distance_squared; /* INFINITY if the point lies over the face. */
    Vec3 offset;
    int edge; /* Or -1 at a corner. */
} EdgeFoot;

/* The nearest edge is one that the point lies outside of. */
static inline EdgeFoot nearest_edge(const Piece *piece, Vec3 point)
{
    EdgeFoot best = {.distance_squared = INFINITY};
    for (int k = 0; k < 3; k++) {
        const Vec3 edge = edge_of(piece->triangle.corners, k), from_start = vec3_sub(point, piece->triangle.corners[k]);
        if (vec3_dot(vec3_cross(edge, from_start), piece->triangle.normal) > 0) continue;
        const double along = clamp(vec3_dot(from_start, edge) / vec3_dot(edge, edge), 0, 1);
        const Vec3 offset = vec3_add_scaled(from_start, edge, -along);
        const double squared = vec3_dot(offset, offset);
        if (squared < best.distance_squared) best = (EdgeFoot){squared, offset, along > 0 && along < 1 ? k : -1};
    }
    return best;
}

static PiecePoint nearest(const Piece *piece, Vec3 point)
{
    const Vec3 normal = piece->triangle.normal;
    const EdgeFoot foot = nearest_edge(piece, point);
    if (foot.distance_squared == INFINITY || piece->endless)
        return face_point(vec3_dot(vec3_sub(point, piece->triangle.corners[0]), normal), normal);
    if (foot.edge < 0) return edge_point(foot.offset, normal);
    /* Very near the edge, round-off along it would tip the normal. */
    const Vec3 edge = edge_of(piece->triangle.corners, foot.edge);
    return edge_point(vec3_add_scaled(foot.offset, edge, -vec3_dot(foot.offset, edge) / vec3_dot(edge, edge)), normal);
}

static Curvature curvature(const Piece *piece, Vec3 point, const PiecePoint *near)
{
    if (!near->at_edge) return (Curvature){0};
    const int edge = nearest_edge(piece, point).edge;
    return (Curvature){.direction = edge < 0 ? vec3(0, 0, 0) : vec3_unit(edge_of(piece->triangle.corners, edge)),
                       .across = curvature_at(1, near->distance)};
}

static Aabb bounds(const Piece *piece)
{
    const Vec3 *corners = piece->triangle.corners;
    return aabb_with_point(aabb_with_point((Aabb){corners[0], corners[0]}, corners[1]), corners[2]);
}

static double face_time(const Piece *piece, const RelativeMotion *motion, double margin)
{
    const Vec3 *corners = piece->triangle.corners;
    if (vec3_is_zero(piece->triangle.normal)) return 0;
    double time = INFINITY;
    for (int k = 0; k < 3; k++) {
        const Vec3 inward = vec3_unit(vec3_cross(piece->triangle.normal, edge_of(corners, k)));
        time = lesser(time_within_border(motion, corners[k], inward, margin), time);
    }
    return time;
}

static void draw(const Piece *piece, int sides, FacetVisitor *visit, void *context)
{
    (void)sides;
    visit(context, piece->triangle.corners, 3);
}

const PieceType triangle_type = {nearest, curvature, bounds, convex_clear_time, face_time, draw};
