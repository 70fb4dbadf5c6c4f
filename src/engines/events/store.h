/* Checkpoints: the flights and the books. Shells and the calendar are built again. */
#pragma once

#include "engines/events/simulation.h"

void simulation_save(Simulation *sim, Archive *archive);
Simulation *simulation_restore(const Host *host, Archive *archive);
