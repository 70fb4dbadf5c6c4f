/* A Coulomb problem in the form that Lemke's method takes.
 * The variables are the normal forces and, for each contact that may stick, the forward and backward parts of
 * its friction and the size of its sliding rate (Stewart and Trinkle 1996). A contact's come together. */
#include "base/compiler.h"
#include "base/memory.h"
#include "contact/coulomb_search.h"
#include "math/lemke.h"
#include "math/scalar.h"
#include <string.h>

/* Friction of a fixed direction can lead the method astray although there is an answer. Later attempts leave its
 * direction free, as the method is then sure to end, and make sticking unlikely by a nudge to the sliding rate. */
static bool may_stick(const Search *search, const CoulombContact *contact)
{
    return contact->rough && (contact->sliding == 0 || search->nudge > 0);
}

static size_t variable_count(const Search *search, const CoulombContact *contact)
{
    return contact->normal_count + (may_stick(search, contact) ? 3 : 0);
}

/* Writes `sign` times a row's soft rate in terms of the variables, in units of force and rate. */
static void write_rate(const Search *search, size_t row, double sign, const double units[2], double *entries)
{
    const CoulombProblem *problem = search->problem;
    const double scale = sign * units[0] / units[1];
    double constant = problem->free_rate[row] - search->softness[row] * search->anchor[row];
    for (size_t c = 0; c < problem->contact_count; c++) {
        const CoulombContact *contact = &problem->contacts[c];
        const size_t last = friction_row(contact);
        const double drag =
            contact->rough ? response(problem, row, last) + (row == last ? search->softness[row] : 0) : 0;
        const double ratio = may_stick(search, contact) ? 0 : -contact->sliding * contact->friction;
        for (size_t j = contact->first_row; j < last; j++) {
            *entries++ = scale * (response(problem, row, j) + (row == j ? search->softness[row] : 0) + ratio * drag);
        }
        constant += ratio * drag * contact->preload;
        if (!may_stick(search, contact)) continue;
        *entries++ = scale * drag;
        *entries++ = -scale * drag;
        *entries++ = 0;
    }
    entries[1] = sign * constant / units[1];
}

static void write_tableau(const Search *search, size_t size, const double units[2])
{
    const CoulombProblem *problem = search->problem;
    const size_t width = lemke_row_length(size);
    double *entries = problem->tableau;
    memset(entries, 0, size * width * sizeof *entries);
    for (size_t c = 0, first = 0; c < problem->contact_count;
         first += variable_count(search, &problem->contacts[c++])) {
        const CoulombContact *contact = &problem->contacts[c];
        const size_t forward = first + contact->normal_count;
        for (size_t row = contact->first_row; row < friction_row(contact); row++, entries += width) {
            write_rate(search, row, 1, units, entries);
        }
        if (!may_stick(search, contact)) continue;
        for (int sign = 1; sign >= -1; sign -= 2, entries += width) {
            write_rate(search, friction_row(contact), sign, units, entries);
            entries[forward + 2] = 1;
            entries[size + 1] += sign * contact->sliding * search->nudge;
        }
        for (size_t j = first; j < forward; j++) entries[j] = contact->friction;
        entries[forward] = entries[forward + 1] = -1;
        entries[size + 1] = contact->friction * contact->preload / units[0];
        entries += width;
    }
}

static void read_variables(Search *search, const double *variables, double force_unit)
{
    CoulombProblem *problem = search->problem;
    for (size_t c = 0; c < problem->contact_count; c++) {
        const CoulombContact *contact = &problem->contacts[c];
        for (size_t row = contact->first_row; row < friction_row(contact); row++) {
            problem->force[row] = *variables++ * force_unit;
            search->modes[row] = problem->force[row] > 0 ? MODE_ACTIVE : MODE_IDLE;
        }
        if (!may_stick(search, contact)) continue;
        const double friction = problem->force[friction_row(contact)] = (variables[0] - variables[1]) * force_unit;
        const bool sticks = variables[2] == 0 && load_on(problem, contact) > 0;
        const Mode mode = sticks ? MODE_ACTIVE : sliding_mode(-friction);
        search->modes[friction_row(contact)] = contact->sliding != 0 ? sliding_mode(contact->sliding) : mode;
        variables += 3;
    }
    search->factored = false;
    search_impose_modes(search);
}

/* One more than fit in the budget, so that a search which is cut short is over it. */
static size_t affordable_pivots(const CoulombProblem *problem, size_t size)
{
    if (problem->most_operations == 0 || size == 0) return SIZE_MAX;
    return (size_t)lesser(2 * (double)(problem->most_operations - problem->operations) / square((double)size) + 1, 1e9);
}

static CoulombOutcome pivot_once(Search *search, unsigned attempt)
{
    CoulombProblem *problem = search->problem;
    size_t size = 0;
    double stiffest = 0;
    if (is_over_budget(problem)) return COULOMB_TOO_HARD;
    for (size_t c = 0; c < problem->contact_count; c++) size += variable_count(search, &problem->contacts[c]);
    for (size_t row = 0; row < problem->row_count; row++) stiffest = greater(stiffest, response(problem, row, row));
    if (!RESERVE(problem->tableau, problem->tableau_capacity, size * (lemke_row_length(size) + 1)) ||
        !RESERVE(problem->labels, problem->label_capacity, lemke_label_count(size))) {
        return COULOMB_NO_MEMORY;
    }
    const double units[2] = {problem->rate_scale / stiffest, problem->rate_scale};
    double *variables = problem->tableau + size * lemke_row_length(size);
    write_tableau(search, size, units);
    size_t pivots = affordable_pivots(problem, size);
    const bool solved = lemke_solve(problem->tableau, size, problem->labels, attempt, variables, &pivots);
    problem->operations += (pivots + 4) * size * size / 2;
    if (!solved) return is_over_budget(problem) ? COULOMB_TOO_HARD : COULOMB_INCONSISTENT;
    read_variables(search, variables, units[0]);
    if (search_iterate_modes(search, 0)) return COULOMB_SOLVED;
    read_variables(search, variables, units[0]);
    problem->fallbacks |= fallback_bit(FALLBACK_LOOSE_SOLVE);
    return search_is_nearly_lawful(search) ? COULOMB_SOLVED : COULOMB_INCONSISTENT;
}

CoulombOutcome search_by_pivoting(Search *search)
{
    static const double nudges[] = {0, 1e3, 0, 1e5};
    CoulombOutcome outcome = COULOMB_INCONSISTENT;
    for (unsigned attempt = 0; attempt < COUNT_OF(nudges) && outcome == COULOMB_INCONSISTENT; attempt++) {
        search->nudge = nudges[attempt];
        search->problem->fallbacks |= fallback_bit(attempt == 0 ? FALLBACK_PIVOTED_SOLVE : FALLBACK_NUDGED_SOLVE);
        outcome = pivot_once(search, attempt);
    }
    return outcome;
}
