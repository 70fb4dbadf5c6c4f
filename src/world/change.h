/* Changing a running world: export its state, change that and the setup, book the difference, and start again. */
#pragma once

#include "model/stage.h"
#include "world/world.h"

/* `until` is when the next change is due, which a stepped model needs for choosing its step. If it fails, the world
 * is as it was. `why` names the cause of a change of model. */
carom_status world_change(carom_world *world, const Change *change, double until, const char *why, Fault *fault);

/* ---- change_walls.c ---- */

/* Gives `next`, a copy of the change's setup, the walls where they are now and the names of the former ones.
 * `running` is a copy of the running setup, whose walls are used up. */
carom_status carry_walls(const Change *change, Setup *running, const State *now, Setup *next, State *state,
                         Fault *fault);
