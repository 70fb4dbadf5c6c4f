/* Exact collision sequences of round bodies; see docs/events.md. */
#pragma once

#include "model/engine.h"

extern const EngineType events_engine;
