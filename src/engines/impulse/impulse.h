/* Fixed steps with exit velocities, for round bodies. docs/impulse.md describes the method. */
#pragma once

#include "model/engine.h"

extern const EngineType impulse_engine;
