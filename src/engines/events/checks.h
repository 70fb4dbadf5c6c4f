/* The audit of each event, and the inspection of the whole state. */
#pragma once

#include "engines/events/simulation.h"

/* These two are called once the impact has been counted. */
void check_blow(Simulation *sim, const Appointment *event, const Blow *blow);
void check_group(Simulation *sim);

/* Holds a gathered group to having an event in it, and no overlap. */
void check_touches(Simulation *sim, const Appointment *event);

/* All but the overlap, at the clock. */
void inspect_balances(const Simulation *sim, Inspection *inspection);
carom_status inspect_simulation(Simulation *sim, Inspection *inspection, Fault *fault);

/* What the audit adds to its limit on overlap, in diameters, for the round-off of coordinates and speeds. */
double overlap_allowance(const Simulation *sim);

/* How far the hardest blow so far would have carried the free bodies. A point that comes to rest at the origin has
 * no size, place or speed by which to judge its round-off, so this serves. */
double travel_so_far(const Simulation *sim);
