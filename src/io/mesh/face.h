/* A polygon of a mesh, convex or not, cut into triangles. */
#pragma once

#include "io/mesh/mesh_builder.h"

typedef struct Corner Corner;

/* One serves all the faces of a file. It starts zeroed. */
typedef struct {
    Corner *corners;
    size_t count, capacity;
    double concave_work; /* The sum of the squares of the numbers of corners of the concave faces so far. */
    bool warned;
} Face;

void face_release(Face *face);
carom_status face_add_corner(Face *face, MeshBuilder *builder, uint32_t vertex);

/* Adds the face's triangles to the mesh, and empties it for the next. */
carom_status face_close(Face *face, MeshBuilder *builder);
