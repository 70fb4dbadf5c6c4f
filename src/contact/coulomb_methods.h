/* What the methods for a Coulomb problem share. */
#pragma once

#include "contact/coulomb.h"

/* The round-off of a rate, relative to the largest term in any. With less, modes flip back and forth on noise. */
static const double ROUND_OFF = 2e-14;

/* The relative error that will do once the rounds stop gaining. With less, tight wedges count as inconsistent. */
static const double GOOD_ENOUGH = 1e-9;

/* The most round-off to accept, relative to the free rates. With more, forces that have run away pass as an answer. */
static const double WORST_ROUND_OFF = 1e-6;

/* The first softness, relative to the heaviest body's response. More takes more rounds; less, more changes of mode. */
static const double FIRST_SOFTNESS = 1e-6;

/* The least softness, relative to the row's own response. Less is lost in round-off, and leaves the system singular. */
static const double LEAST_SOFTNESS = 1e-12;

/* The problem's `scratch` has room for this many vectors, and after them for a matrix if the problem has one. */
enum { SCRATCH_VECTORS = 4 };

static inline double response(const CoulombProblem *problem, size_t row, size_t column)
{
    return problem->response[row * problem->row_count + column];
}

static inline double load_on(const CoulombProblem *problem, const CoulombContact *contact)
{
    double load = contact->preload;
    for (size_t row = contact->first_row; row < friction_row(contact); row++) load += problem->force[row];
    return load;
}

static inline bool is_over_budget(const CoulombProblem *problem)
{
    return problem->most_operations > 0 && problem->operations > problem->most_operations;
}

/* Sets the rates and their tolerance from the forces, by the matrix. */
void coulomb_update_rates(CoulombProblem *problem);

/* Gives a contact with one normal row no pull, and no more friction than its limit. */
void coulomb_keep_in_cone(CoulombProblem *problem, const CoulombContact *contact);

CoulombOutcome coulomb_solve_planar(CoulombProblem *problem);
CoulombOutcome coulomb_solve_spatial(CoulombProblem *problem);
CoulombOutcome coulomb_relax(CoulombProblem *problem);
