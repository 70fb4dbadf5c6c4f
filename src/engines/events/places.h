/* A body's contacts with walls: one for each place that it touches, however the walls are cut. */
#pragma once

#include "engines/events/island.h"

PieceTouch contact_touch(const Contact *contact);

/* The island's contacts from `first` on are those of one body with the walls near it, pieces included that it does not
 * quite touch. This keeps those that count. `trigger` is the wall that set off the event, if one did, and with this
 * body. Returns false when out of memory. */
bool keep_places(Simulation *sim, size_t first, uint32_t trigger);

/* A contact of a ring whose body moves out of the plane of its two contacts, which then do not stand for the ring. */
const Contact *find_skewed_ring(const Simulation *sim);

/* Gives a spinning wall a member for each contact, with the surface's velocity there. The room must be there. */
void add_spinning_surfaces(Simulation *sim);

/* How long a lasting contact that has been settled keeps to its face or corner. */
double time_on_piece(const Simulation *sim, const Contact *contact);
