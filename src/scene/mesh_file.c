#include "scene/mesh_file.h"

#include "base/memory.h"

/* Few machines are 10 m across, and few parts under 10 mm. */
#define LEAST_SUSPECT_EXTENT 10.0

/* A thousandth of the mesh must still be as wide as a body, or millimetres would make no sense of the scene. */
#define LEAST_SUSPECT_DIAMETERS 1000.0

void mesh_file_release(MeshFile *mesh)
{
    release(mesh->vertices);
    release(mesh->triangles);
    *mesh = (MeshFile){0};
}

void mesh_warn_of_units(const char *path, double extent, double largest_radius, Text *warnings)
{
    const double diameters = largest_radius > 0 ? extent / (2 * largest_radius) : 0;
    if (extent < LEAST_SUSPECT_EXTENT || diameters < LEAST_SUSPECT_DIAMETERS) return;
    text_say(warnings,
             "the mesh '%s' is %.4g m across, or %.0f times the largest body, so it is probably in millimetres; if so "
             "add `scale: 0.001`, and if not `scale: 1`",
             path, extent, diameters);
    text_append(warnings, "\n", 1);
}
