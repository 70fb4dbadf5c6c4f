/* For how long a run's path can be believed. Both do nothing for a world that never had a twin. */
#pragma once

#include "io/emitter.h"
#include "world/world.h"

void trust_write(const carom_world *world, Text *text);

/* Returns false when out of memory. */
bool trust_emit(const carom_world *world, Emitter *emitter);
