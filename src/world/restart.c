#include "world/restart.h"

#include "base/memory.h"

carom_status world_export_totals(carom_world *world, State *state, Fault *fault)
{
    if (!state_init(state, &world->setup)) return fail_memory(fault);
    state->under_way = true;
    world->type->export_totals(world->engine, state);
    return CAROM_OK;
}

typedef struct {
    State *state;
    bool out_of_memory;
} Collector;

static void collect_contact(void *context, const ContactHistory *contact, const OpenImpact *impact)
{
    Collector *collector = context;
    collector->out_of_memory |= !state_add_contact(collector->state, contact, impact);
}

carom_status world_export(carom_world *world, State *state, Fault *fault)
{
    TRY(world_export_totals(world, state, fault));
    BodyList *bodies = &state->bodies;
    const size_t count = world->type->body_count(world->engine);
    bodies->items = allocate(count, sizeof *bodies->items);
    if (bodies->items == NULL) return fail_memory(fault);
    bodies->count = bodies->capacity = count;
    world->type->read(world->engine, 0, count, bodies->items);

    Collector collector = {.state = state};
    world->type->export_contacts(world->engine, collect_contact, &collector);
    return collector.out_of_memory ? fail_memory(fault) : CAROM_OK;
}

carom_status world_restart(carom_world *world, Model model, State *state, Inspection *inspection, Fault *fault)
{
    const Model old_model = world->setup.model;
    const EngineType *type = engine_type(model);
    Engine *engine = NULL;
    if (model != old_model) state->record = (ModelRecord){0};
    world->setup.model = model;
    *inspection = (Inspection){0};
    carom_status status = type->start(&world->host, state, &engine, fault);
    if (status == CAROM_OK) {
        status = type->inspect(engine, inspection, fault);
        if (status != CAROM_OK) type->destroy(engine);
    }
    if (status != CAROM_OK) {
        world->setup.model = old_model;
        return status;
    }
    world->type->destroy(world->engine);
    world->type = type;
    world->engine = engine;
    world->inspection_is_current = false;
    world_take_tally(world, false);
    return CAROM_OK;
}
