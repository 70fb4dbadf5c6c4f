/* Where bodies and walls are at a given time in the epoch. Nothing here changes a flight. */
#pragma once

#include "engines/events/simulation.h"

/* The path of a body or wall, with time counted from `origin`. A segment's path is that of its `from` end. */
Path path_of(const Simulation *sim, uint32_t partner, double origin);

/* The body as it flies, which may be outside a periodic box. */
Body body_in_flight(const Simulation *sim, uint32_t body, double time);

/* The body as a user sees it. */
Body body_in_box(const Simulation *sim, uint32_t body, double time);

/* A wall or a fixed body cannot be moved. */
ImpactBody impact_body_of(const Simulation *sim, uint32_t partner, Vec3 velocity, double time);

void set_spin(Simulation *sim, uint32_t body, Vec3 spin, double time);

/* The restitution is 1 if either party has had an impact within the collapse time. */
ImpactLaw impact_law_at(const Simulation *sim, uint32_t body, uint32_t partner, Vec3 normal, double time);

/* Marks in its flight whether the body falls as the others do. */
void flag_flight(Simulation *sim, uint32_t body);
