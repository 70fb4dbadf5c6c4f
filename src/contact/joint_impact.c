#include "contact/joint_impact.h"

#include "math/linear.h"
#include "math/scalar.h"
#include <string.h>

/* A rebound that loses more than this share of its impulses is counted. With less, the round-off of elastic ones is. */
static const double NOTICEABLE_SCALING = 1e-9;

void restitution_mix_add(RestitutionMix *mix, double restitution, double work)
{
    if (mix->count++ == 0) mix->first = restitution;
    mix->differ |= restitution != mix->first;
    mix->weights += work;
    mix->weighted_squares += work * restitution * restitution;
}

double restitution_mix_value(const RestitutionMix *mix)
{
    return mix->differ && mix->weights > 0 ? sqrt(mix->weighted_squares / mix->weights) : mix->first;
}

double passive_share(double work_before, double work_after, double spare)
{
    const double curvature = (work_after - work_before) / 2;
    if (work_before + curvature <= spare) return 1;
    if (!(curvature > 0)) return 0;
    return (sqrt(square(work_before) + 4 * curvature * greater(spare, 0)) - work_before) / (2 * curvature);
}

static bool has_friction(const CoulombProblem *problem)
{
    for (size_t c = 0; c < problem->contact_count; c++) {
        if (problem->contacts[c].rough && problem->contacts[c].friction > 0) return true;
    }
    return false;
}

static CoulombOutcome solve_impulses(CoulombProblem *problem)
{
    const CoulombOutcome outcome = coulomb_solve_static_first(problem);
    if (outcome != COULOMB_INCONSISTENT || !has_friction(problem)) return outcome;
    for (size_t c = 0; c < problem->contact_count; c++) problem->contacts[c].friction = 0;
    memset(problem->force, 0, problem->row_count * sizeof *problem->force);
    const CoulombOutcome smooth = coulomb_solve(problem);
    if (smooth == COULOMB_SOLVED) problem->fallbacks |= fallback_bit(FALLBACK_DROPPED_FRICTION);
    return smooth;
}

static double mixed_restitution(const CoulombProblem *problem)
{
    RestitutionMix mix = {0};
    for (size_t c = 0; c < problem->contact_count; c++) {
        const CoulombContact *contact = &problem->contacts[c];
        for (size_t row = contact->first_row; row < friction_row(contact); row++)
            restitution_mix_add(&mix, contact->restitution, greater(-problem->force[row] * problem->free_rate[row], 0));
    }
    return restitution_mix_value(&mix);
}

/* Keeps the solved impulses of compression, and makes the speeds after them the free rates. Returns the loss. */
static double compress(CoulombProblem *problem, double *impulses)
{
    const double before = array_dot(problem->force, problem->free_rate, problem->row_count);
    const double after = array_dot(problem->force, problem->rate, problem->row_count);
    const double share = passive_share(before, after, 0);
    for (size_t row = 0; row < problem->row_count; row++) {
        impulses[row] = share * problem->force[row];
        problem->free_rate[row] = problem->rate[row] + (1 - share) * (problem->free_rate[row] - problem->rate[row]);
    }
    return -share * (before + share * (after - before) / 2);
}

/* Counts what the points give back into the free rates and the limits of friction. */
static void pose_rebound(CoulombProblem *problem, const double *impulses, double restitution, double *given_back)
{
    memset(given_back, 0, problem->row_count * sizeof *given_back);
    for (size_t c = 0; c < problem->contact_count; c++) {
        CoulombContact *contact = &problem->contacts[c];
        for (size_t row = contact->first_row; row < friction_row(contact); row++) {
            given_back[row] = restitution * greater(impulses[row], 0);
            contact->preload += given_back[row];
        }
    }
    coulomb_respond(problem, given_back, problem->rate);
    for (size_t row = 0; row < problem->row_count; row++) {
        problem->free_rate[row] = problem->rate[row] += problem->free_rate[row];
        problem->force[row] = 0;
    }
}

static CoulombOutcome rebound(CoulombProblem *problem, double *impulses, double restitution, double loss)
{
    double *added = impulses + problem->row_count;
    pose_rebound(problem, impulses, restitution, added);
    const CoulombOutcome outcome = has_friction(problem) ? solve_impulses(problem) : COULOMB_SOLVED;
    if (outcome != COULOMB_SOLVED) return outcome;

    /* The speeds before the rebound are those after it, less its response. */
    for (size_t row = 0; row < problem->row_count; row++) added[row] += problem->force[row];
    coulomb_respond(problem, added, problem->force);
    const double after = array_dot(added, problem->rate, problem->row_count);
    const double share = passive_share(after - array_dot(added, problem->force, problem->row_count), after, loss);
    if (share < 1 - NOTICEABLE_SCALING) problem->fallbacks |= fallback_bit(FALLBACK_SCALED_REBOUND);
    for (size_t row = 0; row < problem->row_count; row++) impulses[row] += share * added[row];
    return COULOMB_SOLVED;
}

CoulombOutcome joint_impact(CoulombProblem *problem, double *impulses, double *restitution)
{
    memset(impulses, 0, problem->row_count * sizeof *impulses);
    *restitution = 0;
    const CoulombOutcome outcome = solve_impulses(problem);
    if (outcome != COULOMB_SOLVED) return outcome;
    *restitution = mixed_restitution(problem);
    const double loss = compress(problem, impulses);
    return *restitution > 0 ? rebound(problem, impulses, *restitution, loss) : COULOMB_SOLVED;
}
