/* The simple surfaces of which walls are made. Everything here is in the wall's own frame; see pose.h. */
#pragma once

#include "model/wall.h"
#include "space/boundary/aabb.h"

typedef enum {
    PIECE_PLANE,
    PIECE_SEGMENT,
    PIECE_ARC,
    PIECE_SPHERE,
    PIECE_FRUSTUM,
    PIECE_TRIANGLE,
    PIECE_KIND_COUNT
} PieceKind;

/* Code that must know a shape, as for a polygon against a wall in 2D, may read the member that `kind` names. */
typedef struct {
    uint32_t wall;
    uint8_t kind;
    bool solid;   /* Distances are negative inside it: a half-space, or the ball of a fixed body. */
    bool endless; /* A segment or cylinder that its own periodic copies continue. It has no ends. */
    union {
        struct {
            Vec3 point, normal;
        } plane;
        struct {
            Vec3 from, to;
            Vec3 left; /* The unit normal. */
        } segment;
        struct {
            Vec3 centre;
            double radius;
            Vec3 first, last; /* Unit vectors to its ends. It runs counter-clockwise from the first. */
            bool major;       /* It is more than half a circle. */
        } arc;
        struct {
            Vec3 centre;
            double radius;
        } sphere; /* In 2D, a circle. */

        /* A segment turned about an axis: a cone, a cylinder, a disc or a flat ring. Near the axis a ball touches it
         * all round. Two contacts stand for that ring, so each frustum is followed by a piece for its far side. */
        struct {
            Vec3 origin, axis;
            double height, radius; /* Where the segment begins: along the axis, and from it. */
            double rise, flare;    /* Its unit direction in those two. */
            double length;
            bool far_side;
        } frustum;
        struct {
            Vec3 corners[3];
            Vec3 normal; /* A unit vector, to either side. */
        } triangle;
    };
} Piece;

/* The piece's nearest point is at point - distance x normal. */
typedef struct {
    double distance;
    Vec3 normal;  /* The unit vector towards the point. For a point on the piece, it is to either side. */
    bool at_edge; /* It is on an end, edge, rim or corner. */
} PiecePoint;

/* How the normal turns as the point moves: by `along` per metre along `direction`, and by `across` at right angles to
 * that and to the normal. These are the curvatures of the surface that a touching ball's centre moves on: 1 / (R + r)
 * outside a circle, and -1 / (R - r) inside it. `direction` is 0 if `across` holds for all. */
typedef struct {
    Vec3 direction;
    double along, across;
} Curvature;

/* Gives an outline: two points for a line in 2D, or three for a triangle in 3D. */
typedef void FacetVisitor(void *context, const Vec3 *points, int count);

typedef struct RelativeMotion RelativeMotion; /* See gap_bound.h. */

/* All that depends on a piece's kind. Each has a file of its own. */
typedef struct {
    PiecePoint (*nearest)(const Piece *piece, Vec3 point);
    Curvature (*curvature)(const Piece *piece, Vec3 point, const PiecePoint *nearest);
    Aabb (*bounds)(const Piece *piece); /* Of an endless piece, as it was written. */

    /* How long a ball is sure to stay clear of it. */
    double (*clear_time)(const Piece *piece, const RelativeMotion *motion, const PiecePoint *nearest);

    /* How long a point is sure to stay over its face, which is taken to reach `margin` past its edges. It is 0 for a
     * point that is not there now. */
    double (*face_time)(const Piece *piece, const RelativeMotion *motion, double margin);

    /* A whole circle gets that many sides. A half-space has no outline. */
    void (*draw)(const Piece *piece, int sides, FacetVisitor *visit, void *context);
} PieceType;

extern const PieceType *const piece_types[PIECE_KIND_COUNT];

/* `index` is below wall_piece_count. The caller sets `wall` and `endless`. */
Piece piece_of_wall(const Wall *wall, size_t index);

static inline PiecePoint piece_nearest(const Piece *piece, Vec3 point)
{
    return piece_types[piece->kind]->nearest(piece, point);
}

/* As if its face went on past its edges. */
static inline PiecePoint piece_nearest_on_face(const Piece *piece, Vec3 point)
{
    Piece face = *piece;
    face.endless = true;
    return piece_nearest(&face, point);
}

static inline Curvature piece_curvature(const Piece *piece, Vec3 point, const PiecePoint *nearest)
{
    return piece_types[piece->kind]->curvature(piece, point, nearest);
}

static inline double piece_clear_time(const Piece *piece, const RelativeMotion *motion, const PiecePoint *nearest)
{
    return piece_types[piece->kind]->clear_time(piece, motion, nearest);
}

static inline double piece_face_time(const Piece *piece, const RelativeMotion *motion, double margin)
{
    return piece->endless ? INFINITY : piece_types[piece->kind]->face_time(piece, motion, margin);
}

static inline Aabb piece_bounds(const Piece *piece)
{
    return piece_types[piece->kind]->bounds(piece);
}

/* The radius of the fixed body that it stands for, or 0. A contact law counts any other piece as flat, so that forces
 * do not depend on how a wall is cut. */
static inline double piece_body_radius(const Piece *piece)
{
    return piece->kind == PIECE_SPHERE && piece->solid ? piece->sphere.radius : 0;
}

/* Then it lies behind the tangent plane at any nearest point. */
static inline bool piece_is_convex(const Piece *piece)
{
    return piece->solid || piece->kind == PIECE_SEGMENT || piece->kind == PIECE_TRIANGLE;
}

/* A ball that touches this, and another piece of its wall, touches the wall all round an axis. */
static inline bool piece_is_far_side(const Piece *piece)
{
    return piece->kind == PIECE_FRUSTUM && piece->frustum.far_side;
}

/* Whether the arc has a point in that direction from its centre. */
bool arc_spans(const Piece *arc, Vec3 direction);

/* The normal's rate of change, for a point with that velocity. The distance's second derivative is
 * normal . acceleration + velocity . this. */
static inline Vec3 normal_rate(const Curvature *curvature, Vec3 normal, Vec3 velocity)
{
    const double excess = (curvature->along - curvature->across) * vec3_dot(velocity, curvature->direction);
    return vec3_add_scaled(vec3_scale(vec3_across(velocity, normal), curvature->across), curvature->direction, excess);
}
