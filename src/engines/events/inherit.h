/* Taking over the contacts of a run that is under way, so that none of them causes a second event. */
#pragma once

#include "engines/events/simulation.h"

/* Call it once the neighbour lists are built, and before resolve_start, which works out the lasting contacts' forces.
 * Returns false when out of memory. */
bool inherit_contacts(Simulation *sim, const State *state);
