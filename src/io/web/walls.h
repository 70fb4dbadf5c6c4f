/* The walls as the lab draws them. */
#pragma once

#include "io/emitter.h"
#include "world/world.h"

/* Each in its own frame. Returns false when out of memory. */
bool emit_wall_shapes(const Setup *setup, Emitter *emitter);

void emit_wall_poses(const carom_world *world, Emitter *emitter);
