/* Telling the journal about events that have just been applied. */
#pragma once

#include "engines/events/simulation.h"

void record_pair_impact(Simulation *sim, const Event *event, const PairImpact *impact);

/* The island's impact, and the lasting contacts that it opened or closed. */
void record_island(Simulation *sim);
