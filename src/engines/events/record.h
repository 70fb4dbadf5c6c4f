/* Telling the journal about events that have just been applied. */
#pragma once

#include "engines/events/simulation.h"

void record_blow(Simulation *sim, const Appointment *event, const Blow *blow);

/* The group's impact, and the lasting contacts that it opened or closed. */
void record_group(Simulation *sim);
