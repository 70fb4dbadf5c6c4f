/* The engine's side of the ledger: what gravity, impacts and lasting contacts do, each by its own law. */
#pragma once

#include "engines/events/accounts.h"

/* A change in the kinetic energy of bodies in free flight. */
ALWAYS_INLINE void book_heating(Simulation *sim, double kinetic, double time)
{
    book(sim, ACCOUNT_HEATING, kinetic);
    book(sim, ACCOUNT_HEATING + 1, kinetic * time);
}

ALWAYS_INLINE void book_loss(Simulation *sim, double dissipated, double time)
{
    book(sim, ACCOUNT_DISSIPATED, dissipated);
    book_heating(sim, -dissipated, time);
}

/* A change in the velocity of one body in free flight, which leaves the free totals at their time. */
void book_kick(Simulation *sim, uint32_t body, Vec3 before, Vec3 after, double time);

/* The velocity is without the flow of a sheared box. */
ALWAYS_INLINE void free_totals_add(FreeTotals *flying, PathPoint point, double mass)
{
    flying->mass += mass;
    flying->kinetic += 0.5 * mass * vec3_dot(point.velocity, point.velocity);
    flying->moment = vec3_add_scaled(flying->moment, point.position, mass);
    flying->momentum = vec3_add_scaled(flying->momentum, point.velocity, mass);
}

/* Brings the free totals up to `time`. It must be there before any flight is closed or opened. */
void books_advance(Simulation *sim, double time);

/* Books a free body's flight up to the time of the free totals, and takes it off the books until it is opened again. */
void books_close_flight(const Simulation *sim, Books *books, uint32_t body);
void books_open_flight(const Simulation *sim, Books *books, uint32_t body);

/* Books an impulse on a body from its partner, at that point of contact. */
void books_add_impulse(Simulation *sim, uint32_t partner, Vec3 point, double reach, const ImpactOutcome *outcome);

/* Below the diagonal, the accounts of the stress hold only what it has more than above. So an impulse along the line of
 * centres, which is `central`, has a third fewer terms. */
ALWAYS_INLINE void book_stress(Simulation *sim, Vec3 separation, Vec3 impulse, const bool central, const int dimension)
{
    UNROLLED for (int row = 0; row < dimension; row++)
    {
        UNROLLED for (int column = row; column < dimension; column++)
        {
            const double term = separation.axis[row] * impulse.axis[column];
            book(sim, ACCOUNT_STRESS + 3 * row + column, term);
            if (!central && column > row)
                book(sim, ACCOUNT_STRESS + 3 * column + row, separation.axis[column] * impulse.axis[row] - term);
        }
    }
}

/* Lists an impulse between two bodies for an output that maps the stress. See PairImpulse. */
void books_list_stress(Simulation *sim, uint32_t body, double time, Vec3 separation, Vec3 impulse);

/* Adds it to the accounts of the stress, and lists it if there is such an output. */
void books_note_stress(Simulation *sim, uint32_t body, double time, Vec3 separation, Vec3 impulse);

ALWAYS_INLINE void books_note_pair_stress(Simulation *sim, const Event *event, Vec3 separation, Vec3 impulse,
                                          const bool central, const int dimension)
{
    book_stress(sim, separation, impulse, central, dimension);
    if (UNLIKELY(sim->host->journal->impacts.is_listed))
        books_list_stress(sim, event->owner, event->time, separation, impulse);
}

/* Brings the journal's sum of the impulses up to date. */
void books_publish_stress(const Simulation *sim);

/* Whether books_add_exchange must hear of every impulse between two bodies outside an island. */
static inline bool books_want_exchanges(const Simulation *sim)
{
    return sim->shear.present || sim->transport.is_measured;
}

/* Books it in the work of a sheared box, and in the moments for the transport coefficients. */
void books_add_exchange(Simulation *sim, const Exchange *exchange);

/* Both book the opposite of what a wall gave a body. The second is for events. */
static inline void wall_receives(WallState *wall, Vec3 impulse, Vec3 angular_impulse)
{
    wall->impulse = vec3_sub(wall->impulse, impulse);
    wall->angular_impulse = vec3_sub(wall->angular_impulse, angular_impulse);
}

static inline void book_wall_impulse(Simulation *sim, uint32_t wall, Vec3 impulse, Vec3 angular_impulse)
{
    book_vector(sim, wall_account(wall, WALL_IMPULSE), vec3_scale(impulse, -1));
    book_vector(sim, wall_account(wall, WALL_ANGULAR_IMPULSE), vec3_scale(angular_impulse, -1));
}

/* The books as they stand at the clock. Either array, with an item for each wall, may be NULL. */
Books books_at_clock(const Simulation *sim, double *wall_impulses, WallState *walls);

uint64_t books_effort(const Books *books);

/* `books` comes from books_at_clock. */
Tally books_tally(const Simulation *sim, const Books *books);
