#include "space/walls.h"

#include "base/memory.h"
#include "base/random.h"
#include "io/yaml_reader.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

double between(uint64_t *draws, double low, double high)
{
    return low + (high - low) * (double)(random_mix(++*draws) >> 11) * 0x1p-53;
}

Vec3 vector_within(uint64_t *draws, int dimension, double size)
{
    Vec3 vector = vec3(0, 0, 0);
    for (int k = 0; k < dimension; k++) vector.axis[k] = between(draws, -size, size);
    return vector;
}

/* From -1 to 1 in x and y. The scale is that of its heights alone. */
static void make_sheet(const MeshRequest *request, MeshFile *mesh)
{
    const uint32_t rows = (uint32_t)strtoul(request->path, NULL, 10), width = rows + 1;
    uint64_t draws = 0;
    mesh->vertices = allocate((size_t)width * width, sizeof *mesh->vertices);
    mesh->triangles = allocate((size_t)2 * rows * rows, sizeof *mesh->triangles);
    for (uint32_t row = 0; row < width; row++) {
        for (uint32_t column = 0; column < width; column++) {
            const uint32_t i = (uint32_t)mesh->vertex_count++;
            const double height = request->scale * between(&draws, -0.5, 0.5) / rows;
            mesh->vertices[i] = vec3_add(request->offset, vec3(2.0 * column / rows - 1, 2.0 * row / rows - 1, height));
            if (row == rows || column == rows) continue;
            const uint32_t pair[2][3] = {{i, i + 1, i + width}, {i + 1, i + width, i + width + 1}};
            memcpy(mesh->triangles + mesh->triangle_count, pair, sizeof pair);
            mesh->triangle_count += 2;
        }
    }
}

/* Of radius 0.5, from (-1, -1, -1) to (1, 1, 1), in strips that run its whole length. */
static void make_pipe(MeshFile *mesh)
{
    const uint32_t count = 2 * 60;
    const Vec3 first = vec3_unit(vec3(1, -1, 0)), second = vec3_unit(vec3(1, 1, -2));
    mesh->vertices = allocate(count, sizeof *mesh->vertices);
    mesh->triangles = allocate(count, sizeof *mesh->triangles);
    mesh->vertex_count = mesh->triangle_count = count;
    for (uint32_t i = 0; i < count; i++) {
        const double angle = 2 * PI * (i - i % 2) / count, end = i % 2 ? 1 : -1;
        mesh->vertices[i] =
            vec3_add_scaled(vec3_add_scaled(vec3(end, end, end), first, cos(angle) / 2), second, sin(angle) / 2);
        for (uint32_t k = 0; k < 3; k++) mesh->triangles[i][k] = (i + k) % count;
    }
}

static carom_status make_mesh(const MeshRequest *request, MeshFile *mesh, Fault *fault)
{
    (void)fault;
    if (strstr(request->path, "pipe") != NULL) {
        make_pipe(mesh);
    } else {
        make_sheet(request, mesh);
    }
    return CAROM_OK;
}

static carom_status build(int dimension, const char *format, va_list arguments, BuiltScene *built, Fault *fault)
{
    static char text[1 << 17];
    const int length = vsnprintf(text, sizeof text, format, arguments);
    snprintf(text + length, sizeof text - length, "\ndimension: %d", dimension);
    carom_scene *scene;
    assert_ok(carom_scene_create(&scene, &fault->error), fault->error);
    assert_ok(scene_parse(scene, text, strlen(text), NULL, yaml_read, fault), fault->error);
    scene->may_be_empty = true;
    const carom_status status = scene_build(scene, &(FileReaders){.mesh = make_mesh}, (Share){0, 1}, built, fault);
    carom_scene_destroy(scene);
    return status;
}

static BuiltScene build_well(int dimension, const char *format, va_list arguments)
{
    BuiltScene built;
    Fault fault = {0};
    assert_ok(build(dimension, format, arguments, &built, &fault), fault.error);
    return built;
}

Setup walls_from(int dimension, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    BuiltScene built = build_well(dimension, format, arguments);
    va_end(arguments);
    const Setup setup = built.setup;
    built.setup = (Setup){0};
    built_scene_release(&built);
    return setup;
}

BuiltScene built_with_walls(int dimension, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    BuiltScene built = build_well(dimension, format, arguments);
    va_end(arguments);
    return built;
}

carom_error refusal_of_walls(int dimension, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    BuiltScene built;
    Fault fault = {0};
    assert_int_equal(build(dimension, format, arguments, &built, &fault), CAROM_BAD_INPUT);
    va_end(arguments);
    built_scene_release(&built);
    return fault.error;
}

Vec3 seen_from_wall(const Wall *wall, Vec3 point, double time)
{
    if (wall_is_piston(wall)) {
        const double speed = vec3_dot(wall->velocity, wall->normal), rate = wall->drag / wall->mass;
        const double terminal = wall->force / wall->drag;
        const double offset = rate == 0 ? speed * time + wall->force / wall->mass * time * time / 2
                                        : terminal * time - (speed - terminal) * expm1(-rate * time) / rate;
        return vec3_add_scaled(point, wall->normal, -offset);
    }
    point = vec3_add_scaled(point, wall->velocity, -time);
    point = vec3_add_scaled(point, wall_stroke(wall), -sin(2 * PI * wall->frequency * time));
    const double rate = vec3_length(wall->spin);
    if (rate == 0) return point;
    const Vec3 axis = vec3_scale(wall->spin, 1 / rate), lever = vec3_sub(point, wall->pivot);
    const Vec3 once = vec3_cross(axis, lever), twice = vec3_cross(axis, once);
    return vec3_add_scaled(vec3_add_scaled(point, once, -sin(rate * time)), twice, 1 - cos(rate * time));
}
