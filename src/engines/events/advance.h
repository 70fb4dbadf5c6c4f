/* Running towards a goal: the fast loop does what it can, and hands the rest back to be done here. */
#pragma once

#include "engines/events/simulation.h"

carom_status advance_simulation(Simulation *sim, const Goal *goal, Halt *halt, Fault *fault);
