/* An impact of two free bodies under any law: with friction, growth, mixed materials or a collapse time. */
#pragma once

#include "engines/events/simulation.h"

/* The state before it and its law; `after` starts as a copy of `before`. */
PairImpact pair_impact_begin(const Simulation *sim, const Event *event, Vec3 owner_velocity, Vec3 partner_velocity,
                             Vec3 normal);

/* Sets the spins, books it and checks it. The caller has started the new flights. */
void pair_impact_finish(Simulation *sim, const Event *event, const PairImpact *impact);
