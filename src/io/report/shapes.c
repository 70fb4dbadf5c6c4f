/* The geometry that a client needs to draw a world; docs/c-api.md lists the members. */
#include "io/report/report.h"
#include "world/world.h"

typedef struct {
    const Setup *setup;
    Emitter *emitter;
} Listing;

static void emit_box(const Setup *setup, Emitter *emitter)
{
    static const char *const boundaries[BOUNDARY_COUNT] = {"open", "wall", "periodic"};
    if (!setup->box.present) {
        emit_text(emitter, "box", NULL);
        return;
    }
    emit_object(emitter, "box");
    emit_vector(emitter, "min", setup->box.min.axis, setup->dimension);
    emit_vector(emitter, "max", setup->box.max.axis, setup->dimension);
    emit_list(emitter, "boundary");
    for (int axis = 0; axis < setup->dimension; axis++) emit_text(emitter, NULL, boundaries[setup->box.boundary[axis]]);
    emit_end(emitter);
    emit_end(emitter);
}

static void emit_wall(const Wall *wall, double time, int dimension, Emitter *emitter)
{
    const bool is_segment = wall->shape == WALL_SEGMENT;
    const Vec3 first = is_segment ? wall->from : wall_point_at(wall, time);
    emit_object(emitter, NULL);
    emit_text(emitter, "name", wall->name);
    emit_vector(emitter, is_segment ? "from" : "point", first.axis, dimension);
    emit_vector(emitter, is_segment ? "to" : "normal", is_segment ? wall->to.axis : wall->normal.axis, dimension);
    emit_end(emitter);
}

static carom_status list_polygons(void *context, const Body *bodies, size_t count)
{
    const Listing *listing = context;
    for (const Body *body = bodies; body < bodies + count; body++) {
        const BodyKind *kind = setup_kind(listing->setup, body);
        if (kind->vertex_count == 0) continue;
        emit_object(listing->emitter, NULL);
        emit_integer(listing->emitter, "id", body->id);
        emit_list(listing->emitter, "vertices");
        for (size_t k = 0; k < kind->vertex_count; k++) emit_vector(listing->emitter, NULL, kind->vertices[k].axis, 2);
        emit_end(listing->emitter);
        emit_end(listing->emitter);
    }
    return CAROM_OK;
}

static carom_status list_fixed(void *context, const Body *bodies, size_t count)
{
    const Listing *listing = context;
    for (const Body *body = bodies; body < bodies + count; body++)
        if (setup_kind(listing->setup, body)->fixed) emit_integer(listing->emitter, NULL, body->id);
    return CAROM_OK;
}

static void emit_shapes(carom_world *world, Emitter *emitter)
{
    const Setup *setup = &world->setup;
    Listing listing = {setup, emitter};
    emit_box(setup, emitter);
    emit_list(emitter, "walls");
    for (const Wall *wall = setup->walls; wall < setup->walls + setup->wall_count; wall++)
        if (!wall->of_box) emit_wall(wall, carom_world_time(world), setup->dimension, emitter);
    emit_end(emitter);
    emit_list(emitter, "polygons");
    world_visit_bodies(world, list_polygons, &listing);
    emit_end(emitter);
    emit_list(emitter, "fixed");
    world_visit_bodies(world, list_fixed, &listing);
    emit_end(emitter);
}

carom_status carom_world_report_shapes(carom_world *world, carom_write_fn *write, void *context, carom_error *error)
{
    if (!world || !write) return refuse_null(__func__, error);
    Fault fault = {.language = world->setup.language};
    Report report;
    const carom_status status = report_open(&report, CAROM_JSON, write, context, &fault);
    if (status == CAROM_OK) emit_shapes(world, &report.json.emitter);
    return report_close(&report, status, &fault, error);
}
