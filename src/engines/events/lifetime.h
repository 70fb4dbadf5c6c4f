/* Making and destroying a simulation. */
#pragma once

#include "engines/events/simulation.h"

/* Has the state's totals, and its bodies as flights from time 0 of the epoch. It releases the state's bodies.
 * The caller sets the epoch, the contacts, the shells and the event queue. NULL when out of memory. */
Simulation *simulation_create(const Host *host, State *state);

/* One with no bodies yet and room for so many, in the same scene as `whole`. */
Simulation *simulation_create_part(const Host *host, const Simulation *whole, size_t room);

/* The caller must first destroy its `split`, if it has one. */
void simulation_destroy(Simulation *sim);

/* Marks the bodies that the fast loop must leave alone, once `tight` is known. */
void simulation_guard_bodies(Simulation *sim);
