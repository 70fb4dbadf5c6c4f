/* Making the engine from a state. */
#pragma once

#include "engines/rigid/state.h"

/* Gives a zeroed engine the state's bodies, clock and totals, but no contacts. */
carom_status rigid_take_state(Rigid *rigid, const Host *host, const State *state, Fault *fault);

/* Then finds what touches, and gives those contacts their histories. Refuses bodies that overlap. */
carom_status rigid_find_contacts(Rigid *rigid, const State *state, Fault *fault);
