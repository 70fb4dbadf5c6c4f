#include "contact/coulomb.h"

#include "base/memory.h"
#include "contact/coulomb_methods.h"
#include "math/scalar.h"
#include <string.h>

static bool resize(CoulombProblem *problem, size_t row_count, size_t matrix_size)
{
    /* One spare item each, so that the pointers into them are never null. */
    const size_t number_count = (4 + SCRATCH_VECTORS) * row_count + 2 * matrix_size + 1;
    if (!RESERVE(problem->contacts, problem->contact_capacity, row_count + 1) ||
        !RESERVE(problem->numbers, problem->number_capacity, number_count) ||
        !RESERVE(problem->indices, problem->index_capacity, 3 * row_count + 1)) {
        return false;
    }
    problem->row_count = row_count;
    problem->response = problem->numbers;
    problem->free_rate = problem->response + matrix_size;
    problem->force = problem->free_rate + row_count;
    problem->rate = problem->force + row_count;
    problem->response_bound = problem->rate + row_count;
    problem->scratch = problem->response_bound + row_count;
    return true;
}

bool coulomb_resize(CoulombProblem *problem, size_t row_count)
{
    return resize(problem, row_count, row_count * row_count);
}

bool coulomb_resize_without_matrix(CoulombProblem *problem, size_t row_count)
{
    const bool resized = resize(problem, row_count, 0);
    problem->response = NULL;
    return resized;
}

void coulomb_release(CoulombProblem *problem)
{
    release(problem->contacts);
    release(problem->numbers);
    release(problem->tableau);
    release(problem->indices);
    release(problem->labels);
}

static void add_scaled(double *restrict sums, const double *restrict values, double factor, size_t count)
{
    for (size_t i = 0; i < count; i++) sums[i] += values[i] * factor;
}

void coulomb_update_rates(CoulombProblem *problem)
{
    double largest = problem->rate_scale;
    memcpy(problem->rate, problem->free_rate, problem->row_count * sizeof *problem->rate);
    for (size_t j = 0; j < problem->row_count; j++) {
        const double force = problem->force[j], *column = problem->response + j * problem->row_count;
        if (force == 0) continue;
        add_scaled(problem->rate, column, force, problem->row_count);
        largest = greater(largest, fabs(column[j] * force));
    }
    problem->tolerance = ROUND_OFF * largest;
    problem->operations += problem->row_count * problem->row_count;
}

void coulomb_respond(const CoulombProblem *problem, const double *force, double *rate)
{
    if (problem->response == NULL) {
        problem->product(problem->context, force, rate);
        return;
    }
    for (size_t i = 0; i < problem->row_count; i++) {
        rate[i] = 0;
        for (size_t j = 0; j < problem->row_count; j++) rate[i] += response(problem, i, j) * force[j];
    }
}

double coulomb_tangential(const CoulombProblem *problem, const CoulombContact *contact, const double *vector)
{
    if (!contact->rough) return 0;
    const double *part = vector + friction_row(contact);
    return problem->spatial ? sqrt(square(part[0]) + square(part[1])) : fabs(part[0]);
}

void coulomb_keep_in_cone(CoulombProblem *problem, const CoulombContact *contact)
{
    double *force = problem->force + contact->first_row;
    force[0] = greater(force[0], 0);
    const double limit = contact->friction * load_on(problem, contact);
    const double size = coulomb_tangential(problem, contact, problem->force);
    for (size_t k = 1; size > limit && k <= friction_row_count(problem, contact); k++) force[k] *= limit / size;
}

CoulombOutcome coulomb_solve(CoulombProblem *problem)
{
    for (size_t row = 0; row < problem->row_count; row++)
        problem->rate_scale = greater(problem->rate_scale, fabs(problem->free_rate[row]));
    if (problem->response == NULL) return coulomb_relax(problem);
    const CoulombOutcome outcome = problem->spatial ? coulomb_solve_spatial(problem) : coulomb_solve_planar(problem);
    if (outcome != COULOMB_INCONSISTENT || problem->product == NULL) return outcome;
    problem->fallbacks |= fallback_bit(FALLBACK_RELAXED_SOLVE);
    memset(problem->force, 0, problem->row_count * sizeof *problem->force);
    return coulomb_relax(problem);
}

static bool break_loose(CoulombProblem *problem)
{
    bool broke = false;
    for (size_t c = 0; c < problem->contact_count; c++) {
        CoulombContact *contact = &problem->contacts[c];
        if (contact->friction <= contact->kinetic_friction) continue;
        if (coulomb_tangential(problem, contact, problem->force) == 0) continue;
        if (coulomb_tangential(problem, contact, problem->rate) <= problem->tolerance) continue;
        contact->friction = contact->kinetic_friction;
        broke = true;
    }
    return broke;
}

CoulombOutcome coulomb_solve_static_first(CoulombProblem *problem)
{
    CoulombOutcome outcome;
    do {
        outcome = coulomb_solve(problem);
    } while (outcome == COULOMB_SOLVED && break_loose(problem));
    return outcome;
}
