#include "engines/impulse/tie_review.h"

#include "engines/impulse/report.h"
#include "engines/impulse/scales.h"
#include "engines/impulse/tie_motion.h"
#include "engines/impulse/tie_rows.h"
#include "engines/impulse/tie_solver.h"

void impulse_begin_tied_step(Stepper *stepper)
{
    Ties *ties = stepper->ties;
    for (Tie *tie = ties->items; tie < ties->items + ties->count; tie++) {
        for (int r = 0; r < MOST_TIE_ROWS; r++) tie->impulses[r] = tie->first_impulses[r] = 0;
        tie->snaps = 0;
    }
    ties->impact_effort = 0;
    ties->energy = impulse_spring_energy(stepper);
    if (!ties->projected && has_ties(stepper)) impulse_project_ties(stepper);
    ties->projected = true;
}

/* ---- Forces and events ---- */

static double mobility_of_end(const Stepper *stepper, const Tie *tie, int end)
{
    return tie_end_moves(stepper, tie, end) ? inverse_mass_of(stepper, tie->parties[end]) : 0;
}

/* A string is slack once it bears nothing and its ends have come nearer or are doing so. Where all is at rest, the
 * rows' own noise is no scale for that. Like a contact that can bounce, it is let go once it is clear of the hop that a
 * step makes. */
static void review_string(Stepper *stepper, Tie *tie)
{
    const double mobility = mobility_of_end(stepper, tie, 0) + mobility_of_end(stepper, tie, 1);
    const bool loaded = tie->held && tie->impulses[0] * mobility > 2 * rows_noise(&stepper->ties->system);
    const double least_slack = LEAST_OPEN_GAP * tie->link->length + impulse_string_round_off(tie, &tie->geometry);
    const double hop = hop_height(&stepper->scales);
    const bool slackens = tie->state->force > 0 && -tie->geometry.rate > LEAST_LOAD * stepper->peak_speed;
    const bool slack = !loaded && (tie->state->slack || slackens || slack_of(tie) > least_slack);
    if (slack != tie->state->slack) {
        impulse_report_tie(stepper, tie, slack ? CAROM_SLACK : CAROM_TAUT, 0, 0, NULL, NULL);
        stepper->eventful = true;
    }
    tie->state->slack = slack;
    tie->state->force = loaded ? tie->impulses[0] / stepper->duration : 0;
    tie->held &= loaded || slack_of(tie) <= greater(hop, least_slack);
}

/* The impulses of a sliver of a step tell nothing of the forces. */
static void review_tie(Stepper *stepper, Tie *tie)
{
    tie->geometry = impulse_tie_geometry(stepper, tie, 0);
    if (tie->link->kind == LINK_SPRING) {
        tie->state->force = link_spring_tension(tie->link, &tie->geometry);
    } else if (stepper->duration < SLIVER_OF_A_STEP * stepper->scales.step) {
        return;
    } else if (is_string(tie)) {
        review_string(stepper, tie);
    } else {
        for (int r = 0; r < row_count_of(tie); r++) tie->reactions[r] = tie->impulses[r] / stepper->duration;
        tie->state->force = load_of_tie(tie, tie->reactions);
    }
}

static double overload_of(const Tie *tie)
{
    return tie->state->broken ? 0 : fabs(tie->state->force) / tie->link->breaks_at;
}

/* Only the worst break, as that may relieve the others. Their forces are unknown until the next step. */
static void break_overloaded(Stepper *stepper, double worst)
{
    Ties *ties = stepper->ties;
    for (Tie *tie = ties->items; tie < ties->items + ties->count; tie++) {
        const double overload = overload_of(tie);
        if (overload < 1) continue;
        if (overload >= (1 - SAME_OVERLOAD) * worst || tie->link->kind == LINK_SPRING) {
            impulse_break_tie(stepper, tie, 0);
        } else {
            tie->state->force = 0;
        }
    }
    impulse_index_ties(stepper);
}

/* The springs' impulses have been booked as losses. What the springs now hold more than before was not lost. */
void impulse_review_ties(Stepper *stepper)
{
    Ties *ties = stepper->ties;
    double worst = 0;
    for (Tie *tie = ties->items; tie < ties->items + ties->count; tie++) {
        if (!tie->state->broken) review_tie(stepper, tie);
        worst = greater(overload_of(tie), worst);
    }
    stepper->tally.effort += ties->impact_effort;
    if (worst >= 1) break_overloaded(stepper, worst);
    const double stored = impulse_spring_energy(stepper) - ties->energy;
    stepper->sums.dissipated -= stored;
    stepper->contact_loss -= stored;
}

carom_status impulse_check_ties_held(const Stepper *stepper, Fault *fault)
{
    for (const Tie *tie = stepper->ties->items; tie < stepper->ties->items + stepper->ties->count; tie++) {
        if (tie->state->broken) continue;
        if (!tie->state->slack)
            TRY(link_check_overrun(tie->link, &tie->geometry, stepper->scales.step, stepper->tally.time, fault));
        const double gap = link_gap(tie->link, &tie->geometry);
        if (!(gap > OVERLAP_LIMIT * greater(tie->link->length, stepper->scales.length))) continue;
        return fail(
            fault, CAROM_RUN_FAILED,
            "at t = %.9g a link of %s is %.3g m out of place; unless something pulls it apart, use a step of %.3g s",
            stepper->tally.time, NAME_OF(stepper->setup, free_party_of(stepper, tie)), gap,
            impulse_advised_step(stepper));
    }
    return CAROM_OK;
}
