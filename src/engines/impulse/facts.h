/* Whether a run has come to rest or to its end, by the shared rules. Both only read the run. */
#pragma once

#include "engines/impulse/stepper.h"

typedef struct {
    Stepper *stepper;
    bool to_round_off; /* Only round-off counts as noise, and not what a coarse solve leaves. */
    bool has_loads;    /* They take a pass over all contacts, so they wait until a supported body is asked about. */
} FactReader;

/* They hold for as long as the reader lives, and the stepper's scratch space is left alone. */
RunFacts impulse_facts(FactReader *reader);

bool impulse_at_rest(Stepper *stepper);
bool impulse_has_finished(Stepper *stepper);
