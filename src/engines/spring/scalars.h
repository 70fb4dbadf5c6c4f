/* The part of the cache that does not grow with the bodies: settings, clock, flight, rates and totals. */
#pragma once

#include "engines/spring/state.h"

/* It leaves out what a state holds exactly. Before loading, set these from the state: the tally (whose two integrals
 * this replaces), ledger.tunnelled and .order_dependent, the flow, deepest, peak_kinetic, and the step, default
 * stiffness and soft frequency. A good load also derives the laws. */
void spring_transfer_scalars(Archive *archive, Spring *spring);
