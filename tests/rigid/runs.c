#include "rigid/runs.h"

#include "world/world.h"

double time_of_next(carom_world *world, carom_event_kind kind)
{
    for (;;) {
        for (const carom_event *event; (event = carom_world_poll_event(world)) != NULL;) {
            if (event->kind == kind) return event->time;
        }
        carom_error error;
        assert_null(carom_world_stopped_by(world));
        assert_ok(carom_world_advance_event(world, &error), error);
    }
}

void run_to_end(carom_world *world)
{
    carom_error error;
    assert_ok(carom_world_run(world, &error), error);
}

typedef struct {
    int64_t id;
    double sum;
} Load;

static void add_load(void *context, const ContactForce *contact)
{
    Load *load = context;
    if (contact->a == load->id || contact->b == load->id) load->sum += contact->normal_force;
}

double normal_force_on(carom_world *world, int64_t id)
{
    Load load = {id, 0};
    world->type->visit_contacts(world->engine, add_load, &load);
    return load.sum;
}

carom_world *example_with(const char *name, ...)
{
    carom_scene *scene = NULL;
    carom_world *world = NULL;
    carom_error error;
    assert_ok(carom_scene_create(&scene, &error), error);
    assert_ok(carom_scene_load(scene, name, &error), error);
    va_list settings;
    va_start(settings, name);
    for (const char *key; (key = va_arg(settings, const char *)) != NULL;) {
        assert_ok(carom_scene_set(scene, key, va_arg(settings, const char *), &error), error);
    }
    va_end(settings);
    assert_ok(carom_world_create(scene, &world, &error), error);
    carom_scene_destroy(scene);
    return world;
}
