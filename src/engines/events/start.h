/* Starting from a state, at any time. */
#pragma once

#include "engines/events/simulation.h"

/* Fails only for memory. If this model cannot follow the contacts at the start, the first advance says so. */
carom_status simulation_start(const Host *host, State *state, Simulation **started, Fault *fault);
