/* When nothing has happened for a long while, a look at every pair can show that nothing ever will,
 * or skip the event queue ahead to when something does. */
#pragma once

#include "engines/events/simulation.h"

/* Leaves the event queue empty if nothing more can happen. */
void look_ahead_if_due(Simulation *sim);
