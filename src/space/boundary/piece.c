/* The table of kinds, and how each shape of wall is cut into pieces. */
#include "space/boundary/kinds.h"

const PieceType *const piece_types[PIECE_KIND_COUNT] = {
    [PIECE_PLANE] = &plane_type,   [PIECE_SEGMENT] = &segment_type, [PIECE_ARC] = &arc_type,
    [PIECE_SPHERE] = &sphere_type, [PIECE_FRUSTUM] = &frustum_type, [PIECE_TRIANGLE] = &triangle_type,
};

Piece piece_of_wall(const Wall *wall, size_t index)
{
    const Vec3 *vertices = wall->vertices;
    switch (wall->shape) {
    case WALL_SEGMENT: return segment_piece(wall->from, wall->to);
    case WALL_SPHERE: return (Piece){.kind = PIECE_SPHERE, .sphere = {wall->point, wall->radius}};
    case WALL_ARC: return arc_piece(wall->point, wall->radius, wall->arc[0], wall->arc[1]);
    case WALL_CHAIN: return segment_piece(vertices[index], vertices[(index + 1) % wall->vertex_count]);
    case WALL_TURNED:
        return frustum_piece(wall->point, wall->axis, vertices[index / 2], vertices[index / 2 + 1], index % 2 == 1);
    case WALL_MESH: {
        const uint32_t *corners = wall->triangles[index].corners;
        return triangle_piece(vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]);
    }
    case WALL_BALLS: {
        const WallBall *ball = &wall->balls[index];
        return (Piece){.kind = PIECE_SPHERE, .solid = ball->radius > 0, .sphere = {ball->centre, ball->radius}};
    }
    default: return (Piece){.kind = PIECE_PLANE, .solid = true, .plane = {wall->point, wall->normal}};
    }
}
