/* The working for when an event comes. Call these only if the journal wants explanations. */
#pragma once

#include "engines/rigid/state.h"

/* For a contact or a string that closes, before the island has its new velocities. */
void explain_time_of_contact(const Rigid *rigid, Island island, const Contact *contact);
void explain_time_of_snap(const Rigid *rigid, Island island, const Contact *row);

/* Says nothing and returns false unless the slip has fallen at a steady rate. */
bool explain_time_of_stick(const Rigid *rigid, Island island, const Contact *contact);
