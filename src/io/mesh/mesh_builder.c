#include "io/mesh/mesh_builder.h"

#include "base/memory.h"
#include "base/random.h"
#include <string.h>

/* The square of a smaller area would underflow. */
#define LEAST_AREA 1e-150

enum { LEAST_SLOTS = 256 };

void mesh_builder_release(MeshBuilder *builder)
{
    release(builder->vertices.slots);
    builder->vertices = (RowSet){0};
}

static bool row_set_create(RowSet *set, size_t rows)
{
    set->size = LEAST_SLOTS;
    while (set->size < 2 * rows) set->size *= 2;
    set->slots = allocate(set->size, sizeof *set->slots);
    return set->slots != NULL;
}

/* The slot that holds a row equal to `key`, or else the free one where it belongs. The table's address seeds the hash,
 * so that no file can be made to collide; the mesh does not depend on it. */
ALWAYS_INLINE uint32_t *row_set_find(const RowSet *set, const void *rows, const void *key, size_t row_bytes)
{
    uint64_t hash = (uintptr_t)set->slots;
    for (size_t at = 0; at < row_bytes; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)key + at, row_bytes - at < sizeof word ? row_bytes - at : sizeof word);
        hash = random_mix(hash ^ word);
    }
    for (;; hash++) {
        uint32_t *slot = &set->slots[hash & (set->size - 1)];
        if (*slot == 0 || memcmp((const char *)rows + (*slot - 1) * row_bytes, key, row_bytes) == 0) return slot;
    }
}

static carom_status grow_vertex_set(MeshBuilder *builder)
{
    const MeshFile *mesh = builder->mesh;
    release(builder->vertices.slots);
    if (!row_set_create(&builder->vertices, mesh->vertex_count + 1)) return fail_memory(builder->fault);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        *row_set_find(&builder->vertices, mesh->vertices, &mesh->vertices[i], sizeof(Vec3)) = i + 1;
    return CAROM_OK;
}

carom_status mesh_refuse_vertex_count(const MeshBuilder *builder)
{
    return refuse(builder->fault, builder->place,
                  "the mesh has more than the limit of %d vertices; export it more coarsely", MAX_MESH_VERTICES);
}

carom_status mesh_add_vertex(MeshBuilder *builder, Vec3 point, uint32_t *vertex)
{
    MeshFile *mesh = builder->mesh;
    Vec3 placed = vec3_add_scaled(builder->request->offset, point, builder->request->scale);
    for (int k = 0; k < 3; k++) {
        if (!(fabs(placed.axis[k]) <= MAX_MESH_COORDINATE))
            return refuse(builder->fault, builder->place,
                          "a vertex lies at %g, beyond the limit of %g; check the file and its `scale`", placed.axis[k],
                          MAX_MESH_COORDINATE);
        placed.axis[k] += 0.0; /* Turns -0 into 0, so that equal points have equal bytes. */
    }
    if (2 * mesh->vertex_count >= builder->vertices.size) TRY(grow_vertex_set(builder));
    uint32_t *slot = row_set_find(&builder->vertices, mesh->vertices, &placed, sizeof placed);
    if (*slot == 0) {
        if (mesh->vertex_count == MAX_MESH_VERTICES) return mesh_refuse_vertex_count(builder);
        if (!RESERVE(mesh->vertices, builder->vertex_capacity, mesh->vertex_count + 1))
            return fail_memory(builder->fault);
        mesh->vertices[mesh->vertex_count++] = placed;
        *slot = (uint32_t)mesh->vertex_count;
    }
    *vertex = *slot - 1;
    return CAROM_OK;
}

static double largest_component(Vec3 a, double so_far)
{
    for (int k = 0; k < 3; k++) so_far = fabs(a.axis[k]) > so_far ? fabs(a.axis[k]) : so_far;
    return so_far;
}

static bool has_area(Vec3 a, Vec3 b, Vec3 c)
{
    const Vec3 ab = vec3_sub(b, a), ac = vec3_sub(c, a);
    const double side = largest_component(ab, largest_component(ac, 0)), reach = largest_component(a, side);
    return largest_component(vec3_cross(ab, ac), 0) > LEAST_RELATIVE_HEIGHT * reach * side + LEAST_AREA;
}

carom_status mesh_add_triangle(MeshBuilder *builder, uint32_t a, uint32_t b, uint32_t c)
{
    MeshFile *mesh = builder->mesh;
    if (++builder->triangles_seen > MAX_MESH_TRIANGLES)
        return refuse(builder->fault, builder->place,
                      "the mesh has more than the limit of %d triangles; export it more coarsely", MAX_MESH_TRIANGLES);
    if (!has_area(mesh->vertices[a], mesh->vertices[b], mesh->vertices[c])) return CAROM_OK;
    if (!RESERVE(mesh->triangles, builder->triangle_capacity, mesh->triangle_count + 1))
        return fail_memory(builder->fault);
    memcpy(mesh->triangles[mesh->triangle_count++], (uint32_t[]){a, b, c}, sizeof *mesh->triangles);
    return CAROM_OK;
}

static void sort_corners(const uint32_t corners[3], uint32_t sorted[3])
{
    const uint32_t a = corners[0], b = corners[1], c = corners[2], low = a < b ? a : b, high = a < b ? b : a;
    sorted[0] = c < low ? c : low;
    sorted[2] = c > high ? c : high;
    sorted[1] = a ^ b ^ c ^ sorted[0] ^ sorted[2];
}

static bool drop_repeated_triangles(MeshFile *mesh)
{
    RowSet set = {0};
    uint32_t(*sorted)[3] = allocate(mesh->triangle_count, sizeof *sorted), kept = 0;
    const bool has_memory = sorted && row_set_create(&set, mesh->triangle_count);
    for (size_t i = 0; has_memory && i < mesh->triangle_count; i++) {
        sort_corners(mesh->triangles[i], sorted[kept]);
        uint32_t *slot = row_set_find(&set, sorted, sorted[kept], sizeof *sorted);
        if (*slot != 0) continue;
        memmove(mesh->triangles[kept], mesh->triangles[i], sizeof *sorted);
        *slot = ++kept;
    }
    mesh->triangle_count = kept;
    release(set.slots);
    release(sorted);
    return has_memory;
}

static bool drop_unused_vertices(MeshFile *mesh)
{
    uint32_t *numbers = allocate(mesh->vertex_count, sizeof *numbers), kept = 0;
    if (!numbers) return false;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        for (int k = 0; k < 3; k++) numbers[mesh->triangles[i][k]] = 1;
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        if (numbers[i] == 0) continue;
        mesh->vertices[kept] = mesh->vertices[i];
        numbers[i] = kept++;
    }
    mesh->vertex_count = kept;
    for (size_t i = 0; i < mesh->triangle_count; i++)
        for (int k = 0; k < 3; k++) mesh->triangles[i][k] = numbers[mesh->triangles[i][k]];
    release(numbers);
    return true;
}

static void find_bounds(MeshFile *mesh)
{
    mesh->min = mesh->max = mesh->vertices[0];
    for (const Vec3 *vertex = mesh->vertices; vertex < mesh->vertices + mesh->vertex_count; vertex++)
        for (int k = 0; k < 3; k++) {
            if (vertex->axis[k] < mesh->min.axis[k]) mesh->min.axis[k] = vertex->axis[k];
            if (vertex->axis[k] > mesh->max.axis[k]) mesh->max.axis[k] = vertex->axis[k];
        }
}

carom_status mesh_finish(MeshBuilder *builder)
{
    MeshFile *mesh = builder->mesh;
    const Place file = {.file = builder->place.file};
    if (builder->triangles_seen == 0)
        return refuse(builder->fault, file,
                      "the file has no STL facets or OBJ faces; export the surface as a mesh in one of those formats");
    if (mesh->triangle_count == 0)
        return refuse(builder->fault, file, "no triangle of the mesh has any area; check the file and its `scale`");
    if (!drop_repeated_triangles(mesh) || !drop_unused_vertices(mesh)) return fail_memory(builder->fault);
    find_bounds(mesh);
    return CAROM_OK;
}
