/* The target for STL and OBJ files. */
#include "io/mesh/mesh_read.h"
#include "targets.h"

/* Comparing every pair is too slow beyond this many. */
enum { MOST_COMPARED = 64 };

static bool has_corner(const uint32_t triangle[3], uint32_t vertex)
{
    return triangle[0] == vertex || triangle[1] == vertex || triangle[2] == vertex;
}

static void check_vertex(const MeshFile *mesh, size_t i)
{
    const Vec3 vertex = mesh->vertices[i];
    PROMISE(vec3_is_finite(vertex));
    for (int k = 0; k < 3; k++) PROMISE(mesh->min.axis[k] <= vertex.axis[k] && vertex.axis[k] <= mesh->max.axis[k]);
    for (size_t j = 0; j < i && j < MOST_COMPARED; j++) PROMISE(!vec3_is_zero(vec3_sub(vertex, mesh->vertices[j])));
}

static void check_triangle(const MeshFile *mesh, size_t i)
{
    const uint32_t *corners = mesh->triangles[i];
    for (int k = 0; k < 3; k++) PROMISE(corners[k] < mesh->vertex_count);
    const Vec3 a = mesh->vertices[corners[0]], b = mesh->vertices[corners[1]], c = mesh->vertices[corners[2]];
    const double area = vec3_length(vec3_cross(vec3_sub(b, a), vec3_sub(c, a)));
    PROMISE(area > 0 && isfinite(area));
    for (size_t j = 0; j < i && j < MOST_COMPARED; j++) {
        const uint32_t *other = mesh->triangles[j];
        PROMISE(!has_corner(other, corners[0]) || !has_corner(other, corners[1]) || !has_corner(other, corners[2]));
    }
}

bool fuzz_mesh(const char *bytes, size_t length)
{
    MemoryBytes memory = {.bytes = bytes, .length = length};
    const ByteSource source = source_from_memory(&memory, "input");
    Text warnings = {0};
    const MeshRequest request = {
        .scale = length % 2 ? 1 : 0.001, .offset.x = (double)(length % 3), .warnings = &warnings};
    MeshFile mesh = {0};
    Fault fault = {0};
    if (fuzz_accepted(mesh_file_parse(&source, &request, &mesh, &fault), &fault.error)) {
        PROMISE(mesh.triangle_count > 0 && mesh.vertex_count <= 3 * mesh.triangle_count);
        for (size_t i = 0; i < mesh.vertex_count; i++) check_vertex(&mesh, i);
        for (size_t i = 0; i < mesh.triangle_count; i++) check_triangle(&mesh, i);
    }
    mesh_file_release(&mesh);
    text_release(&warnings);
    return true;
}
