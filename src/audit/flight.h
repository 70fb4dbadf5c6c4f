/* Newton's law for a body that touches nothing. */
#pragma once

#include "audit/laws.h"
#include "audit/leg.h"

/* How far the body ends from where gravity, its force and its drag would take it, or 0 if that is within the model's
 * error. A wrong velocity counts as the distance that it would cover in the same time. */
double departure_from_flight(const Judge *judge, const Body *first, const Body *last, double span);
