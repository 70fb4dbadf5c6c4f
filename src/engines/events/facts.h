/* What the shared rule for rest and the end of a run needs to know. */
#pragma once

#include "engines/events/simulation.h"

typedef struct {
    Simulation *sim;
    double time; /* In the epoch, from the last event up to the next. */
} Instant;

/* The facts point to `instant`, which must outlive them. */
RunFacts facts_at(Instant *instant);
