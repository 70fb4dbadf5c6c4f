#include "world/trial.h"

carom_status trial_run(carom_world *world, uint64_t effort, Fault *fault)
{
    const uint64_t allowed = world->tally.effort + effort;
    Fault own = {.language = world->setup.language};
    carom_status status = CAROM_OK;
    bool done = false;
    while (status == CAROM_OK && !done && world->tally.effort < allowed)
        status = world_work(world, &(Target){.time = INFINITY}, &done, &own);
    return status == CAROM_NO_MEMORY ? fail_memory(fault) : CAROM_OK;
}
