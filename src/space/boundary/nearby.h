/* Finding the pieces that are near a place, and the places where a ball touches them. */
#pragma once

#include "space/boundary/wall_set.h"
#include "space/seams.h"

/* All within `reach` of a box, at some time from `time` to `time + span`. */
typedef struct {
    Vec3 centre;
    double reach;
    double time, span;
    Vec3 half_sides;         /* 0 for a point. */
    const WallState *states; /* Of all walls at `time`. Only pistons need them; NULL leaves those where they began. */
    const WallPose *poses;   /* Of all walls at `time`, for a caller that has them. They stand in for the states. */
    bool skips_half_spaces;
    Vec3 stride; /* If not 0, only the box's diagonal from centre - stride to centre + stride counts. */
} Vicinity;

/* In periodic space a thin wall repeats with the box, and each copy of a piece counts by itself. */
typedef struct {
    uint32_t piece; /* In the set. */
    Vec3 shift;     /* Of this copy: whole periods. */
} PieceCopy;

/* `nearest` is from the centre at `time`, with its normal in the world. */
typedef void PieceVisitor(void *context, const PieceCopy *copy, const PiecePoint *nearest);

/* Visits each piece that comes into the vicinity, half-spaces too. For a point at one instant it visits no others. As
 * a piston's way is not known, any span takes it in. The centre may lie outside a periodic box. It allocates nothing.
 */
void visit_nearby(const WallSet *set, const Vicinity *vicinity, PieceVisitor *visit, void *context);

/* Visits each copy of a wall that may have such a piece, by the bounds alone. That costs far less beside a fine mesh.
 */
typedef void WallVisitor(void *context, uint32_t wall, Vec3 shift);
void visit_nearby_walls(const WallSet *set, const Vicinity *vicinity, WallVisitor *visit, void *context);

/* An upper bound on the speed at which the wall's shape moves, within `reach` of a point and from now on for `span`. A
 * spin that leaves the shape as it is adds nothing. It is not for a piston. */
double wall_speed_near(const Wall *wall, const WallPose *pose, Vec3 point, double reach, double span);

/* The nearest point of a piece to a point in the world, with its normal in the world. For many pieces of one wall, it
 * is quicker to use pose_point_to_wall once, and piece_nearest. */
static inline PiecePoint copy_nearest(const WallSet *set, const PieceCopy *copy, const WallPose *pose, Vec3 point)
{
    PiecePoint near = piece_nearest(&set->pieces[copy->piece], pose_point_to_wall(pose, vec3_sub(point, copy->shift)));
    near.normal = pose_vector_to_world(pose, near.normal);
    return near;
}

/* The same, with all that find_places and find_creases need. */
PieceTouch copy_touch(const WallSet *set, const PieceCopy *copy, const WallPose *pose, Vec3 point);

/* Start it zeroed, use it again and again, and release it at the end. */
typedef struct {
    PieceCopy *copies;   /* By ascending piece, and then shift. That order does not depend on the trees. */
    PieceTouch *touches; /* From list_places, one for each copy. */
    size_t count, copy_capacity, touch_capacity;
} NearbyPieces;

void nearby_release(NearbyPieces *list);

/* These replace the list's content, and return false when out of memory. The second also applies find_places, so the
 * contacts are those k for which touches[k].place == k. */
bool list_nearby(const WallSet *set, const Vicinity *vicinity, NearbyPieces *list);
bool list_places(const WallSet *set, const Vicinity *vicinity, double tolerance, NearbyPieces *list);

/* Whether any wall is nearer to the centre than the reach. */
bool any_wall_within(const WallSet *set, const Vicinity *vicinity);
