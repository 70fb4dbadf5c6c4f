#pragma once
#include "world/world.h"
#include <string.h>

static inline void transfer_failure(Archive *archive, carom_error *failure)
{
    failure->status = archive_choice(archive, failure->status, CAROM_PAUSED);
    size_t length = strlen(failure->message);
    archive_count(archive, &length, 1);
    if (archive_require(archive, length < sizeof failure->message && failure->status != CAROM_OK)) {
        archive_bytes(archive, failure->message, length);
    }
}

/* All but the engine. */
static inline void transfer_books(Archive *archive, carom_world *world)
{
    setup_transfer(archive, &world->setup);
    if (!archive_good(archive)) return;
    if (archive->loading) journal_init(&world->journal, world->setup.language);
    journal_transfer(archive, &world->journal, &world->setup);
    auditor_transfer(archive, &world->auditor);
    meter_transfer(archive, &world->meter, &world->setup);
    archive_double(archive, &world->time_scale);
    archive_require(archive, world->time_scale > 0 && isfinite(world->time_scale));

    /* A signal ends the process, not the run. */
    const Ending ending =
        archive_choice(archive, world->ending == ENDING_SIGNAL ? ENDING_NONE : world->ending, ENDING_COUNT);
    if (archive->loading) world->ending = ending;
    if (ending == ENDING_FAILURE) transfer_failure(archive, &world->failure);
}
