/* When nothing has happened for a long while, a look at every pair can show that nothing ever will,
 * or skip the calendar ahead to when something does. */
#pragma once

#include "engines/events/simulation.h"

/* Leaves the calendar empty if nothing more can happen. */
void survey_if_due(Simulation *sim);
