/* A thin wall as lines and triangles with shared corners, in its own frame. All pictures of walls start from this. */
#pragma once

#include "space/boundary/wall_set.h"

typedef struct {
    uint32_t ends[2];
    bool is_sharp;   /* A line in 2D, or in 3D a rim or a crease. It shows from every side. */
    Vec3 normals[2]; /* Otherwise those of its two triangles, which point to the same side of the wall. */
} DrawnEdge;

/* In 2D it has only edges, which are in the wall's order. A half-space and the balls of fixed bodies have nothing. */
typedef struct {
    Vec3 *points;
    uint32_t *corners; /* Three for each triangle. */
    DrawnEdge *edges;
    size_t point_count, triangle_count, edge_count;
} WallDrawing;

/* Returns false when out of memory. Release the drawing even then. */
bool wall_drawing_make(const WallSet *set, size_t wall, WallDrawing *drawing);
void wall_drawing_release(WallDrawing *drawing);

/* Whether it is sharp, or on the silhouette as seen along a direction in the wall's own frame. */
static inline bool edge_shows(const DrawnEdge *edge, Vec3 sight)
{
    return edge->is_sharp || (vec3_dot(edge->normals[0], sight) > 0) != (vec3_dot(edge->normals[1], sight) > 0);
}
