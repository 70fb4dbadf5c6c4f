/* Relaxation, for problems too large for a matrix. Each pass moves every force against its rate and back into its cone,
 * all at once, so that symmetry is kept. Momentum carries it along the slow directions (Nesterov), and is dropped
 * whenever it leads uphill. With high friction it can lead round in circles, so the later passes have none. */
#include "contact/coulomb_methods.h"
#include "math/scalar.h"
#include <string.h>

enum { MAX_PASSES = 4000, OPERATIONS_PER_ROW = 24 };

/* The relative error above which the passes have failed. Below it their answer is nearer the truth than one without
 * friction; far above it they may be running away, as between walls that crush. */
static const double WORST_ERROR = 1e-3;

static void update_rates(CoulombProblem *problem)
{
    problem->product(problem->context, problem->force, problem->rate);
    for (size_t row = 0; row < problem->row_count; row++) problem->rate[row] += problem->free_rate[row];
    problem->operations += OPERATIONS_PER_ROW * problem->row_count;
}

/* Returns the largest change, as a rate. `start` gets the forces that the pass began with. */
static double relax_once(CoulombProblem *problem, double *start)
{
    update_rates(problem);
    memcpy(start, problem->force, problem->row_count * sizeof *start);
    for (size_t row = 0; row < problem->row_count; row++)
        problem->force[row] -= problem->rate[row] / problem->response_bound[row];
    for (size_t c = 0; c < problem->contact_count; c++) coulomb_keep_in_cone(problem, &problem->contacts[c]);
    double change = 0, largest = problem->rate_scale;
    for (size_t row = 0; row < problem->row_count; row++) {
        change = greater(problem->response_bound[row] * fabs(problem->force[row] - start[row]), change);
        largest = greater(problem->response_bound[row] * fabs(problem->force[row]), largest);
    }
    problem->tolerance = ROUND_OFF * largest;
    return change;
}

static bool leads_uphill(const CoulombProblem *problem, const double *start, const double *previous)
{
    double gain = 0;
    for (size_t row = 0; row < problem->row_count; row++) {
        const double force = problem->force[row];
        gain += problem->response_bound[row] * (force - start[row]) * (force - previous[row]);
    }
    return gain < 0;
}

CoulombOutcome coulomb_relax(CoulombProblem *problem)
{
    const size_t count = problem->row_count;
    double *start = problem->scratch, *previous = memcpy(start + count, problem->force, count * sizeof *start);
    double error = relax_once(problem, start), run = 0;
    for (int pass = 0; pass < MAX_PASSES && error > problem->tolerance; pass++) {
        if (is_over_budget(problem)) return COULOMB_TOO_HARD;
        run = pass > MAX_PASSES / 2 || leads_uphill(problem, start, previous) ? 0 : run + 1;
        for (size_t row = 0; row < count; row++) {
            const double force = problem->force[row];
            problem->force[row] += run / (run + 3) * (force - previous[row]);
            previous[row] = force;
        }
        error = relax_once(problem, start);
    }
    if (!(error <= WORST_ERROR * problem->rate_scale)) return COULOMB_INCONSISTENT;
    if (error > problem->tolerance) {
        const bool close = error <= GOOD_ENOUGH * problem->rate_scale;
        problem->fallbacks |= fallback_bit(close ? FALLBACK_LOOSE_SOLVE : FALLBACK_UNCONVERGED_FRICTION);
    }
    update_rates(problem);
    problem->tolerance = 4 * greater(problem->tolerance, error);
    return COULOMB_SOLVED;
}
