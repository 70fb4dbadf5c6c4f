/* Moving a world in time. A run that fails keeps its reason, which the page finds in the status. */
#include "io/web/exports.h"

static bool work(carom_world *world, Target target)
{
    bool done;
    world_work(world, &target, &done, &(Fault){.language = world->setup.language});
    return done || world->ending == ENDING_FAILURE;
}

Progress web_work(carom_world *world, double time, bool until_event)
{
    carom_world_record(world, until_event ? CAROM_RECORD_EXPLANATIONS : CAROM_RECORD_NONE);
    const uint64_t recorded = world->journal.recorded;
    const bool done = work(world, (Target){.time = time, .past_scene_end = true, .one_event = until_event});
    if (world->journal.recorded != recorded) {
        /* A time can name only the state after all of its events. */
        while (!work(world, (Target){.time = carom_world_time(world), .past_scene_end = true})) continue;
        return PROGRESS_AT_EVENT;
    }
    if (world->ending != ENDING_NONE && world->ending != ENDING_UNTIL) return PROGRESS_ENDED;
    return done ? PROGRESS_ARRIVED : PROGRESS_WORKING;
}

bool web_work_to_end(carom_world *world)
{
    return work(world, (Target){.time = INFINITY});
}

double web_time(const carom_world *world)
{
    return carom_world_time(world);
}

void web_save(carom_world *world)
{
    carom_error error;
    succeeded(carom_world_save(world, answer, NULL, &error), &error);
}

carom_world *web_restore(const void *bytes, size_t length)
{
    carom_world *world = NULL;
    carom_error error;
    succeeded(carom_world_restore(bytes, length, &world, &error), &error);
    return world;
}
