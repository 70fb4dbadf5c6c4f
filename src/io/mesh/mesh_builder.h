/* Gathers a reader's vertices and triangles into a clean mesh, in linear time. */
#pragma once

#include "scene/mesh_file.h"
#include "scene/scene_limits.h"
#include <float.h>

/* A triangle no higher than this share of its coordinates has a normal of pure rounding, and leaves no gap. */
#define LEAST_RELATIVE_HEIGHT (4 * DBL_EPSILON)

/* A hash table of the rows of an array that is kept elsewhere. */
typedef struct {
    uint32_t *slots; /* A row plus 1, or 0 if free. */
    size_t size;     /* A power of two, at least twice the number of rows. */
} RowSet;

typedef struct {
    const MeshRequest *request;
    MeshFile *mesh;
    Fault *fault;
    Place place; /* The reader keeps it at what it is reading. */
    size_t vertex_capacity, triangle_capacity;
    size_t triangles_seen; /* Those that were dropped too. */
    RowSet vertices;
} MeshBuilder;

void mesh_builder_release(MeshBuilder *builder);

/* Scales and moves a point of the file, and gives the number of the one vertex there. */
carom_status mesh_add_vertex(MeshBuilder *builder, Vec3 point, uint32_t *vertex);
carom_status mesh_refuse_vertex_count(const MeshBuilder *builder);

/* Drops a triangle whose area is lost in rounding. */
carom_status mesh_add_triangle(MeshBuilder *builder, uint32_t a, uint32_t b, uint32_t c);

/* Drops repeated triangles and unused vertices, and finds the bounds. */
carom_status mesh_finish(MeshBuilder *builder);

/* Adds a line to the warnings. `format` is translated. */
#define MESH_WARN(builder, ...) \
    (text_say((builder)->request->warnings, __VA_ARGS__), text_append((builder)->request->warnings, "\n", 1))
