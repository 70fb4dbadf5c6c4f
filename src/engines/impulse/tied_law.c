#include "engines/impulse/tied_law.h"

#include "contact/joint_impact.h"
#include "engines/impulse/respond.h"

/* Beyond so many sweeps, and so many more for each row, a plastic one finishes the impact. */
enum { MOST_SWEEPS = 64, SWEEPS_FOR_A_ROW = 4 };

enum { MOST_FRICTION_PASSES = 400 };

double impulse_string_capture_speed(const Stepper *stepper, const Tie *string)
{
    const LinkGeometry *geometry = &string->geometry;
    const Vec3 swing = vec3_across(vec3_sub(geometry->velocities[0], geometry->velocities[1]), geometry->directions[0]);
    return (stepper->scales.acceleration + vec3_dot(swing, swing) / string->link->length) * stepper->scales.step / 2;
}

/* ---- Friction ---- */

/* What a pass changed: the most in a slip, and the sum of the squares over the mobilities. */
typedef struct {
    double largest, energy;
} FrictionChange;

static void relax_friction(RowSystem *system, const Meeting *meeting, double changes[2], FrictionChange *total)
{
    const Row *rows = &system->rows[meeting->row + 1];
    const double *held = row_impulse(system, rows);
    const Vec3 wanted = vec3(held[0] - row_rate(system, &rows[0]) / rows->mobility,
                             held[1] - row_rate(system, &rows[1]) / rows->mobility, 0);
    const Vec3 friction =
        within_friction_limit(wanted, meeting->impact.law.friction * greater(system->impulses[meeting->row], 0));
    for (int k = 0; k < 2; k++) {
        changes[k] = friction.axis[k] - held[k];
        row_apply(system, &rows[k], changes[k]);
        total->largest = greater(fabs(changes[k]) * rows->mobility, total->largest);
        total->energy += square(changes[k]) * rows->mobility;
    }
}

/* A pass moves each sphere as if it were loose, and the solve that follows shares that out. So a light one on a heavy
 * compound converges slowly, and the passes get momentum as the sweeps of lasting contacts do. */
static void solve_with_friction(TiedImpact *hit)
{
    RowSystem *system = &hit->system;
    double changes[MOST_MEETINGS][2], last_energy = 0;
    impulse_rows_solve(system);
    impulse_rows_refine(system);
    for (int pass = 1;; pass++) {
        FrictionChange change = {0};
        for (size_t m = 0; m < hit->meeting_count; m++) relax_friction(system, &hit->meetings[m], changes[m], &change);
        if (change.largest > 0) impulse_rows_refine(system);
        if (!(change.largest > rows_noise(system))) return;
        if (pass == MOST_FRICTION_PASSES) break;
        const double momentum = change.energy < last_energy ? change.energy / last_energy : 0;
        last_energy = change.energy;
        for (size_t m = 0; m < hit->meeting_count; m++) {
            Meeting *meeting = &hit->meetings[m];
            for (uint32_t k = 0; k < 2; k++) {
                row_apply(system, &system->rows[meeting->row + 1 + k], momentum * meeting->direction[k]);
                meeting->direction[k] = momentum * meeting->direction[k] + changes[m][k];
            }
        }
        if (momentum > 0) impulse_rows_refine(system);
    }
    system->unsettled = true;
}

/* ---- Books ---- */

ImpactOutcome impulse_book_meeting(Stepper *stepper, const TiedImpact *hit, const Meeting *meeting)
{
    const RowSystem *system = &hit->system;
    const Impact *impact = &meeting->impact;
    ImpactOutcome outcome = {.normal_impulse = system->impulses[meeting->row]};
    outcome.dissipated = outcome.work = outcome.normal_impulse * impact->law.growth;
    for (uint32_t r = meeting->row; r < meeting->row + 3; r++) {
        const Row *row = &system->rows[r];
        outcome.impulse = vec3_add_scaled(outcome.impulse, row->linear[0], system->impulses[r]);
        outcome.dissipated -= row_work(system, row, 0) + row_work(system, row, 1);
        if (!is_free(stepper, impact->pair.b)) outcome.work -= row_work(system, row, 1);
    }
    if (!vec3_is_zero(outcome.impulse)) impulse_book(stepper, impact->pair, impact->law.normal, hit->t, &outcome);
    return outcome;
}

static bool is_of_string(const Stepper *stepper, const Row *row)
{
    return row->kind == ROW_TIE && is_string(owner_of(stepper, row)) && owner_of(stepper, row)->held;
}

static void note_pulling_strings(const Stepper *stepper, const RowSystem *system)
{
    for (const Row *row = system->rows; row < system->rows + system->row_count; row++) {
        if (is_of_string(stepper, row) && *row_impulse(system, row) * row->mobility > rows_noise(system))
            owner_of(stepper, row)->pulled = true;
    }
}

static double book_phase(Stepper *stepper, TiedImpact *hit)
{
    note_pulling_strings(stepper, &hit->system);
    double lost = impulse_book_ties(stepper, &hit->system, true);
    for (Meeting *meeting = hit->meetings; meeting < hit->meetings + hit->meeting_count; meeting++) {
        const ImpactOutcome part = impulse_book_meeting(stepper, hit, meeting);
        ImpactOutcome *total = &meeting->impact.outcome;
        total->impulse = vec3_add(total->impulse, part.impulse);
        total->normal_impulse += part.normal_impulse;
        total->dissipated += part.dissipated;
        lost += part.dissipated;
    }
    return lost;
}

/* ---- One sweep ---- */

/* Switches on what takes part, and returns how fast the fastest closes. A plastic contact always does, or it would take
 * turns with its neighbours for ever. */
static double choose_rows(Stepper *stepper, TiedImpact *hit, bool is_last)
{
    RowSystem *system = &hit->system;
    double fastest = 0;
    impulse_rows_start_afresh(system);
    impulse_hold_rates(stepper, system, 0);
    for (const Row *row = system->rows; row < system->rows + system->row_count; row++) {
        if (is_of_string(stepper, row)) fastest = greater(-row_rate(system, row), fastest);
    }
    for (Meeting *meeting = hit->meetings; meeting < hit->meetings + hit->meeting_count; meeting++) {
        const Impact *impact = &meeting->impact;
        Row *row = &system->rows[meeting->row];
        const double closing = impact->law.growth - row_rate(system, row);
        meeting->restitution = is_last || closing <= impact->capture_speed ? 0 : impact->law.restitution;
        fastest = greater(closing, fastest);
        impulse_row_switch_off(system, row);
        if (closing > rows_noise(system) || impact->law.restitution == 0 || is_last)
            impulse_row_switch_on(system, row, impact->law.growth, 0);
    }
    return fastest;
}

/* An impulse that a tie could give within a step is no jolt to it. Returns whether any has broken. */
static bool break_jolted_ties(Stepper *stepper, TiedImpact *hit)
{
    const RowSystem *system = &hit->system;
    bool any = false;
    for (const Row *row = system->rows; row < system->rows + system->row_count; row++) {
        Tie *tie = row->kind == ROW_TIE ? owner_of(stepper, row) : NULL;
        if (tie == NULL) continue;
        const double impulse = fabs(load_of_tie(tie, row_impulse(system, row)));
        row += row_count_of(tie) - 1;
        if (!tie->held || !(impulse > tie->link->breaks_at * stepper->scales.step)) continue;
        impulse_break_tie(stepper, tie, hit->t);
        any = hit->has_broken_a_tie = true;
    }
    return any;
}

/* A string that was taut already only holds, like a rod. */
static double restitution_of(const Stepper *stepper, const TiedImpact *hit, const Row *row)
{
    if (row->kind == ROW_NORMAL) return hit->meetings[row->owner].restitution;
    if (!is_of_string(stepper, row)) return 0;
    const Tie *string = owner_of(stepper, row);
    const bool snaps = -row_rate_before(&hit->system, row) > impulse_string_capture_speed(stepper, string);
    return snaps ? string->link->restitution : 0;
}

/* Each contact gives back its share of what it took. Returns whether any does. */
static bool load_rebound(const Stepper *stepper, TiedImpact *hit)
{
    RowSystem *system = &hit->system;
    bool any = false;
    for (Row *row = system->rows; row < system->rows + system->row_count; row++) {
        const double given_back = restitution_of(stepper, hit, row) * *row_impulse(system, row);
        if (!(given_back > 0)) continue;
        impulse_row_switch_on(system, row, row->target, given_back);
        any = true;
    }
    return any;
}

/* Unequal restitutions, or friction, could give back more than the `spare` energy that was taken. */
static void rebound(Stepper *stepper, TiedImpact *hit, double spare)
{
    RowSystem *system = &hit->system;
    impulse_rows_start_afresh(system);
    solve_with_friction(hit);
    double before = 0, after = 0;
    for (const Row *row = system->rows; row < system->rows + system->row_count; row++) {
        const double growth = row->kind == ROW_NORMAL ? hit->meetings[row->owner].impact.law.growth : 0;
        before += *row_impulse(system, row) * (row_rate_before(system, row) - growth);
        after += *row_impulse(system, row) * (row_rate(system, row) - growth);
    }
    const double share = passive_share(before, after, spare);
    if (share < 1) impulse_rows_scale_back(system, share);
    if (share < 1 - FADED_CLOSING) journal_note_fallback(stepper->journal, FALLBACK_SCALED_REBOUND);
}

double impulse_sweep_through_ties(Stepper *stepper, TiedImpact *hit)
{
    RowSystem *system = &hit->system;
    const size_t most = MOST_SWEEPS + SWEEPS_FOR_A_ROW * system->row_count;
    bool must_weld = hit->cause != NULL && !is_string(hit->cause);
    double lost = 0;
    for (size_t sweeps = 0; sweeps <= most && !system->out_of_memory;) {
        const double closing = choose_rows(stepper, hit, sweeps == most);
        if (!must_weld && !(closing > 2 * rows_noise(system))) break;
        solve_with_friction(hit);
        if (break_jolted_ties(stepper, hit)) {
            impulse_rows_scale_back(system, 0);
            continue;
        }
        if (sweeps == most && closing > FADED_CLOSING * system->speed)
            journal_note_fallback(stepper->journal, FALLBACK_CAPPED_IMPACT);
        const double taken = book_phase(stepper, hit);
        lost += taken;
        must_weld = false;
        if (sweeps++ == most || !load_rebound(stepper, hit)) continue;
        rebound(stepper, hit, taken);
        lost += book_phase(stepper, hit);
    }
    return lost;
}
