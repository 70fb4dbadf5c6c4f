/* Which walls a body may reach while it stays in its shell. */
#pragma once

#include "engines/events/simulation.h"

/* Sets the body's `near_walls` from its shell. */
void shell_note_walls(Simulation *sim, uint32_t body);

/* Calls `visit` with each plane and piston that the body may reach before its shell is renewed, and then with
 * ALL_PIECES if it may reach any other wall. */
typedef void PartnerVisitor(void *context, uint32_t body, uint32_t partner);
void visit_near_walls(const Simulation *sim, uint32_t body, PartnerVisitor *visit, void *context);
