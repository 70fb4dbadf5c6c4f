/* The triangles of a wall, as an STL or OBJ file gives them. The readers are in io/mesh, and reach the scene's builder
 * as `build->readers->mesh`. */
#pragma once

#include "base/fault.h"
#include "base/text.h"
#include "math/vec3.h"

/* There is at least one triangle. No two vertices are equal, and each is in use. No triangle has zero area, or the same
 * corners as another. Triangles keep the file's order, and their winding means nothing. Both arrays come from
 * allocate() or reserve(), so a caller may take them over. */
typedef struct {
    Vec3 *vertices;
    uint32_t (*triangles)[3];
    size_t vertex_count, triangle_count;
    Vec3 min, max; /* Of the vertices. */
} MeshFile;

/* Frees the arrays and zeroes the mesh. Safe on a zeroed or half-filled one. */
void mesh_file_release(MeshFile *mesh);

typedef struct {
    const char *path; /* Already joined to the scene's folder. */
    Place place;      /* Of the scene's key, for faults that have no place in the file itself. */
    double scale;     /* A vertex is the file's times `scale`, plus `offset`. */
    Vec3 offset;
    Text *warnings; /* Gains whole lines. */
} MeshRequest;

/* Fills a zeroed mesh, which the caller releases even after a failure. Called from many threads at once. */
typedef carom_status MeshFileReader(const MeshRequest *request, MeshFile *mesh, Fault *fault);

/* Adds a line to `warnings` if a mesh was probably drawn in millimetres. It is for a mesh with no `scale`: `extent` is
 * the longest side of its bounds, and `largest_radius` that of the scene's bodies, or 0 if there are none. */
void mesh_warn_of_units(const char *path, double extent, double largest_radius, Text *warnings);
