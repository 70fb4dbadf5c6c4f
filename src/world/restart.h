/* Taking the state out of a world's engine, and starting another engine from it. An edit and a hand-over are both
 * that: export, change, start, and book the difference. */
#pragma once

#include "world/world.h"

/* Makes `state`, which the caller releases even after a failure. The first leaves its lists empty. */
carom_status world_export_totals(carom_world *world, State *state, Fault *fault);
carom_status world_export(carom_world *world, State *state, Fault *fault);

/* Replaces the engine by one of that model, and inspects it unless `inspection` is NULL. It may use up the state.
 * If it fails, the world keeps the engine that it had. The exception is a large world that keeps its model, which has
 * no room for two engines: it is then left stranded with the new state (world/stranded.h). */
carom_status world_restart(carom_world *world, Model model, State *state, Inspection *inspection, Fault *fault);

/* Starts an engine of the setup's model beside any other. `inspection` may be NULL. */
carom_status start_and_inspect(const Host *host, State *state, Engine **engine, Inspection *inspection, Fault *fault);
