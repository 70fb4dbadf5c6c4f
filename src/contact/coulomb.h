/* Forces at contacts with Coulomb friction, as a complementarity problem.
 *
 * Each contact has one or two normal rows and perhaps a friction row, or two of those in space. The rows' rates are
 *
 *     rate = response force + free_rate.
 *
 * With accelerations for rates this gives forces, and with velocities it gives the impulses of a plastic impact.
 * No normal force pulls, no normal rate is negative, and one of the two is 0. Friction is at most the coefficient
 * times the sum of the normal forces, and is at that limit against any sliding rate.
 *
 * Rows may be redundant. The solver then keeps close to the forces that it was given, so from 0 it finds the
 * smallest, and a symmetric problem gets a symmetric answer. */
#pragma once

#include "model/fallbacks.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t first_row, normal_count;
    bool rough;              /* Friction's rows follow the normal ones. */
    int sliding;             /* The sign of a sliding speed that already fixes the friction's direction, or 0. */
    double friction;         /* The coefficient. */
    double preload;          /* A normal force, counted in free_rate, that adds to the limit of friction. */
    double kinetic_friction; /* For coulomb_solve_static_first. */
    double restitution;      /* For joint_impact. */
} CoulombContact;

/* What one unit of Tally.effort is worth in a problem's `operations`. */
enum { OPERATIONS_PER_EFFORT = 64 };

/* Sets `rate` to the response times `force`. */
typedef void CoulombProduct(void *context, const double *force, double *rate);

typedef struct {
    size_t row_count, contact_count;
    CoulombContact *contacts;
    double *response; /* row_count by row_count, symmetric and positive semidefinite; or NULL, with a product. */
    double *free_rate;
    double *force;            /* A guess, which the solution replaces. */
    double rate_scale;        /* The size of the terms that were summed for free_rate. */
    double harmless_rate;     /* An error this small will do, where less would take enormous forces. */
    double least_response;    /* One over the greatest mass. */
    uint64_t most_operations; /* Past this count the problem is too hard. 0 for no limit. */

    /* Friction has two rows, square to each other and with one response. Each contact then has one normal row, and
     * none has `sliding` set. */
    bool spatial;

    /* Optional, where each contact has one normal row. With it the problem can be solved by relaxation, which needs no
     * matrix. `response_bound` is a diagonal matrix that is no less than the response. */
    CoulombProduct *product;
    void *context;
    double *response_bound;

    /* Set by the solver. */
    double *rate;
    double tolerance;      /* A rate this small cannot be told from 0. */
    uint64_t operations;   /* Arithmetic done, very roughly. */
    FallbackSet fallbacks; /* Only ever added to. */

    /* Its scratch space. */
    double *numbers, *scratch, *tableau;
    uint32_t *indices, *labels;
    size_t contact_capacity, number_capacity, tableau_capacity, index_capacity, label_capacity;
} CoulombProblem;

/* Makes room for the arrays above, for the caller to fill. Returns false when out of memory. */
bool coulomb_resize(CoulombProblem *problem, size_t row_count);
bool coulomb_resize_without_matrix(CoulombProblem *problem, size_t row_count);
void coulomb_release(CoulombProblem *problem);

typedef enum { COULOMB_SOLVED, COULOMB_INCONSISTENT, COULOMB_TOO_HARD, COULOMB_NO_MEMORY } CoulombOutcome;

/* The search was cut short, so nothing is known about the problem. */
static inline bool coulomb_broke_off(CoulombOutcome outcome)
{
    return outcome == COULOMB_TOO_HARD || outcome == COULOMB_NO_MEMORY;
}

static inline size_t friction_row(const CoulombContact *contact)
{
    return contact->first_row + contact->normal_count;
}

static inline size_t friction_row_count(const CoulombProblem *problem, const CoulombContact *contact)
{
    return contact->rough ? 1 + problem->spatial : 0;
}

/* Sets `rate` to the response times `force`, with no free rate. */
void coulomb_respond(const CoulombProblem *problem, const double *force, double *rate);

/* The length of the part of `vector` that lies along the contact's friction rows. */
double coulomb_tangential(const CoulombProblem *problem, const CoulombContact *contact, const double *vector);

CoulombOutcome coulomb_solve(CoulombProblem *problem);

/* Solves with the friction that each contact has been given, and again with kinetic friction for those that slip. */
CoulombOutcome coulomb_solve_static_first(CoulombProblem *problem);
