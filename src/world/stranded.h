/* What a large world is left with if it has given up its engine, and memory then runs out before the next has started:
 * an engine that only holds the state. The bodies can be read and saved, and the checkpoint resumes. */
#pragma once

#include "model/engine.h"

extern const EngineType stranded_engine;

/* Takes over the state, and leaves `state` empty. Returns NULL, with the state as it was, when out of memory. */
Engine *stranded_create(const Setup *setup, State *state);
