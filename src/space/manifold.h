/* Where two convex shapes touch or come closest, and what to watch so that neither can enter the other unseen. */
#pragma once

#include "space/shape.h"

/* A vertex of one side against an edge of the other or, between round things, against a vertex. */
typedef struct {
    uint32_t side, vertex;
    uint32_t against;
    bool round;
    bool hollow; /* It is against the inside of an arc. */
} Feature;

typedef struct {
    uint32_t count; /* Two where faces lie together: the ends of the stretch that they share. */
    Feature features[2];
    uint32_t face[2]; /* Those faces, by side. */
    Vec2 normal;      /* From side 1 to side 0. */
    double gap;       /* At most the distance, and 0 only with it. Minus the depth for shapes that overlap. */
    bool at_corner;   /* Corner meets corner, so other motion could call for another normal. */

    /* Only on an arc. A dormant site cannot touch until one of its limits is reached, whatever its feature's gap. */
    bool dormant;
    uint32_t passed; /* A bit for each of the site's bounds that it is beyond. */
} Manifold;

/* The normals with which a thin body touches other pieces of wall. They tell which side of a joint it is on. */
enum { MAX_SUPPORTS = 4 };

typedef struct {
    Vec2 normals[MAX_SUPPORTS];
    uint32_t count;
} Supports;

void supports_add(Supports *supports, Vec2 normal);

/* Whether one of them has that normal. */
bool supports_have(const Supports *supports, Vec2 normal);

/* What decides between the normals that fit where corner meets corner, or between the two sides of a thin rod. */
typedef struct {
    double touching;            /* A gap this small counts as none. */
    double least_speed;         /* Smaller differences of speed count as none. */
    Vec2 last_normal;           /* Or 0 if they were apart. */
    Vec2 pull;                  /* The acceleration of side 0 less that of side 1, if nothing touched. */
    bool thin_body;             /* One of them is thin and free. */
    bool of_wall;               /* Side 1 is a piece of a thin wall, which another may continue. */
    const Supports *supports;   /* Or NULL. */
    const Twist *accelerations; /* Of both sides, as they would be without this contact; NULL if not known. */
    double least_acceleration;
} ManifoldHints;

/* At most one is a half-space, and two points must be on a line. */
Manifold manifold_find(const ShapePair *pair, const ManifoldHints *hints);

Manifold manifold_of_feature(const ShapePair *pair, Feature feature);

static inline bool manifold_touches(const Manifold *manifold, double touching)
{
    return !manifold->dormant && manifold->gap <= touching;
}

/* Whether a manifold that was read from a file names only vertices and edges that there are. */
bool manifold_fits(const Manifold *manifold, const Shape *const shape[2]);

Gauge feature_gauge(const Feature *feature, const Shape *const shape[2]);

/* The manifold holds while its features' gauges, unless it is dormant, and these others are not negative. They keep
 * each vertex on its edge and the rest of the shape clear of it. `pinned` says that a feature is in lasting contact. */
size_t manifold_limit_count(const Manifold *manifold, const Shape *const shape[2]);
bool manifold_limit(const Manifold *manifold, const Shape *const shape[2], bool pinned, size_t index, Gauge *gauge);
