/* The engine's side of the ledger: what gravity, impacts and lasting contacts do, each by its own law. */
#pragma once

#include "engines/events/effort.h"
#include "engines/events/simulation.h"

static inline void swarm_gain(Swarm *swarm, double kinetic, double time)
{
    swarm->change += kinetic;
    swarm->change_moment += kinetic * time;
}

static inline void book_loss(Books *books, double dissipated, double time)
{
    sum_add(&books->ledger.dissipated, dissipated);
    swarm_gain(&books->swarm, -dissipated, time);
}

/* Brings the swarm up to `time`. It must be there before any flight is closed or opened. */
void books_advance(const Simulation *sim, Books *books, double time);

/* Books a free body's flight up to the swarm's time, and takes it off the books until it is opened again. */
void books_close_flight(const Simulation *sim, Books *books, uint32_t body);
void books_open_flight(const Simulation *sim, Books *books, uint32_t body);

/* Books an impulse on a body at `position` from its partner. */
void books_add_impulse(Simulation *sim, uint32_t partner, Vec3 point, double reach, const ImpactOutcome *outcome);

/* The books as they stand at the clock, with the walls' impulses in `wall_impulses` unless that is NULL. */
Books books_at_clock(const Simulation *sim, double *wall_impulses);

uint64_t books_effort(const Books *books);

/* From books_at_clock. */
Tally books_tally(const Simulation *sim, const Books *books);
