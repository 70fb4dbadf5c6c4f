/* Choosing the skin and the calendar's pace from how the run goes. Nothing here can change a result. */
#pragma once

#include "engines/events/simulation.h"

/* Builds the shells from nothing, at the frontier. */
void tuning_start(Simulation *sim);

/* Empties the calendar and forecasts every body again. */
void schedule_all(Simulation *sim);

/* When the countdown has run out. */
void tuning_review(Simulation *sim);
