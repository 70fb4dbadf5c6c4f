/* Making a simulation, giving it new states, and destroying it. */
#pragma once

#include "engines/events/simulation.h"

/* With room for `count` bodies, and all that follows from the setup alone. NULL when out of memory. */
Simulation *simulation_allocate(const Host *host, size_t count);
void simulation_destroy(Simulation *sim);

/* Sets a body's kind, mass and radius, and what follows from them. */
void simulation_set_body(Simulation *sim, uint32_t index, uint32_t kind, double mass, double radius);

/* Marks the bodies that the fast loop must leave alone, once `tight` is known. */
void simulation_guard_bodies(Simulation *sim);

carom_status simulation_create(const Host *host, BodyList *bodies, Simulation **created, Fault *fault);
carom_status simulation_write(Simulation *sim, const BodyList *bodies, Fault *fault);
