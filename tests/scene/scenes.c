#include "scenes.h"

#include "base/memory.h"
#include "io/mesh/mesh_read.h"
#include "math/scalar.h"
#include "space/boundary/wall_set.h"
#include "space/geometry.h"
#include <string.h>

/* Stands in for the file readers: three spheres of types 1, 1 and 2, the first two overlapping by a thousandth. */
static carom_status read_three_spheres(const BodyFileRequest *request, BodyTable *table, Fault *fault)
{
    if (!strstr(request->path, "three")) return refuse(fault, request->place, "cannot open %s", request->path);
    *table = (BodyTable){.count = 3,
                         .axes = 3,
                         .ids = duplicate((int64_t[]){10, 20, 30}, 3, sizeof(int64_t)),
                         .types = duplicate((int32_t[]){1, 1, 2}, 3, sizeof(int32_t)),
                         .positions = duplicate((double[]){2, 2, 1, 2.999, 2, 1, -1, 5, 1}, 9, sizeof(double)),
                         .velocities = duplicate((double[]){1, 0, 0, 0, 2, 0, 3, 0, 0}, 9, sizeof(double)),
                         .has_box = true,
                         .box_max = vec3(10, 10, 10),
                         .has_periodicity = true,
                         .periodic = {true, true, false}};
    return CAROM_OK;
}

static carom_status parse(carom_scene **scene, const char *format, va_list arguments, carom_error *error)
    __attribute__((format(printf, 2, 0)));

static carom_status parse(carom_scene **scene, const char *format, va_list arguments, carom_error *error)
{
    Text text = {0};
    text_vformat(&text, format, arguments);
    assert_ok(carom_scene_create(scene, error), *error);
    const carom_status status = carom_scene_parse(*scene, text_string(&text), text.length, "lab/s.yaml", error);
    text_release(&text);
    return status;
}

#define PARSE(status, scene, error)                               \
    va_list arguments;                                            \
    va_start(arguments, format);                                  \
    carom_status status = parse(scene, format, arguments, error); \
    va_end(arguments)

carom_scene *scene_from(const char *format, ...)
{
    carom_scene *scene;
    carom_error error;
    PARSE(status, &scene, &error);
    assert_ok(status, error);
    return scene;
}

BuiltScene build_share(const carom_scene *scene, Share share)
{
    BuiltScene built;
    Fault fault = {0};
    assert_ok(scene_build(scene,
                          &(FileReaders){
                              .bodies = read_three_spheres, .mesh = mesh_file_read, .example_mesh = example_mesh_read},
                          share, &built, &fault),
              fault.error);
    return built;
}

BuiltScene built_from(const char *format, ...)
{
    carom_scene *scene;
    carom_error error;
    PARSE(status, &scene, &error);
    assert_ok(status, error);
    const BuiltScene built = build_share(scene, (Share){0, 1});
    carom_scene_destroy(scene);
    return built;
}

carom_error build_refusal(const char *format, ...)
{
    carom_scene *scene;
    Fault fault = {0};
    BuiltScene built = {0};
    PARSE(status, &scene, &fault.error);
    if (status == CAROM_OK)
        status = scene_build(scene, &(FileReaders){.bodies = read_three_spheres, .mesh = mesh_file_read}, (Share){0, 1},
                             &built, &fault);
    built_scene_release(&built);
    carom_scene_destroy(scene);
    if (status != CAROM_BAD_INPUT) fail_msg("status %d for: %s", (int)status, format);
    return fault.error;
}

double least_gap(const BuiltScene *built)
{
    const Setup *setup = &built->setup;
    double least = INFINITY;
    for (const Body *a = built->bodies.items; a < built->bodies.items + built->bodies.count; a++) {
        for (const Body *b = built->bodies.items; b < a; b++) {
            const double distance = vec3_length(nearest_image(&setup->box, vec3_sub(a->position, b->position)));
            least = lesser(least, distance - a->radius - b->radius);
        }
        for (uint32_t i = 0; i < setup->wall_set->piece_count; i++)
            least = lesser(least, piece_nearest(&setup->wall_set->pieces[i], a->position).distance - a->radius);
    }
    return least;
}

double packing_of(const BuiltScene *built)
{
    double volume = 0;
    for (size_t i = 0; i < built->bodies.count; i++)
        volume += ball_volume(built->bodies.items[i].radius, built->setup.dimension);
    return volume / setup_volume(&built->setup);
}
