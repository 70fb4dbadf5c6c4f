/* Which pieces of wall each grain reaches at this step. */
#include "engines/spring/near_walls.h"
#include "engines/spring/places.h"

/* `from` has its normal in the world. */
ALWAYS_INLINE void activate(const Spring *spring, Slab *slab, const NearWall *near, NearPiece *piece, PiecePoint from,
                            bool reaches)
{
    WallLists *lists = &slab->walls;
    if (UNLIKELY(piece->contact == NO_CONTACT) && contact_with_piece(spring, slab, near, piece) == NULL) return;
    WallContact *contact = &lists->contacts.items[piece->contact];
    contact->from = from;
    contact->reaches = reaches;
    contact->common = (CommonShare){0};
    lists->active.items[lists->active.count++] = piece->contact;
}

ALWAYS_INLINE void reach_flat_wall(const Spring *spring, Slab *slab, const NearWall *near, const Ball *ball)
{
    NearPiece *piece = &slab->walls.pieces.items[near->first];
    const PiecePoint from = nearest_on_flat_wall(spring, near->wall, ball->centre);
    const bool reaches = from.distance < ball->radius - spring->settings.touch_tolerance;
    if (reaches || piece_is_touched(&slab->walls, piece)) activate(spring, slab, near, piece, from, reaches);
}

ALWAYS_INLINE void reach_pieces(const Spring *spring, Slab *slab, NearWall *near, const Ball *ball)
{
    const WallPose *pose = &spring->walls.poses[near->wall];
    const Vec3 centre = centre_in_wall(spring, near);
    cover_gap(spring, slab, near, centre, 0);
    NearPiece *pieces = slab->walls.pieces.items;
    for (NearPiece *piece = pieces + near->first; piece < pieces + near->end; piece++) {
        if (vec3_dot(piece->normal, centre) >= piece->level) continue;
        const Piece *shape = &spring->setup->wall_set->pieces[piece->piece];
        PiecePoint from = piece_nearest(shape, centre);
        const bool reaches = from.distance < ball->radius - spring->settings.touch_tolerance;
        if (reaches || piece_is_touched(&slab->walls, piece)) {
            piece->level = INFINITY;
            from.normal = pose_vector_to_world(pose, from.normal);
            activate(spring, slab, near, piece, from, reaches);
        } else if (piece_is_convex(shape)) {
            screen_piece(piece, centre, ball->radius, &from);
        }
    }
}

void KERNEL(spring_find_reach)(const Spring *spring, Slab *slab, double step)
{
    WallLists *lists = &slab->walls;
    lists->active.count = 0;
    for (NearWall *near = lists->near.items, *end = near + lists->near.count; near < end;) {
        const uint32_t grain = near->grain;
        const Ball ball = spring->grains.balls[grain];
        const size_t first = lists->active.count;
        for (; near < end && near->grain == grain; near++) {
            if (spring->walls.motions[near->wall].is_flat) {
                reach_flat_wall(spring, slab, near, &ball);
            } else {
                reach_pieces(spring, slab, near, &ball);
            }
        }
        if (lists->active.count > first + 1) join_seams(spring, slab, first, lists->active.count, step);
    }
}
