#include "engines/impulse/planar/step.h"

#include "engines/impulse/planar/batches.h"
#include "engines/impulse/planar/checks.h"
#include "engines/impulse/planar/facts.h"
#include "engines/impulse/planar/flight.h"
#include "engines/impulse/planar/narrow_phase.h"
#include "engines/impulse/planar/neighbours.h"
#include "engines/impulse/planar/parts.h"
#include "engines/impulse/planar/population.h"
#include "engines/impulse/planar/sleep.h"
#include "engines/impulse/planar/solver.h"
#include "engines/impulse/planar/springs.h"
#include "engines/impulse/planar/sweep.h"
#include "engines/impulse/planar/table.h"
#include "engines/impulse/planar/widening.h"
#include "rules/condition.h"
#include "space/geometry.h"

/* A push may lift the bodies, and part them, only with energy that they have lost. */
static void allow_push(Planar *planar)
{
    const StepScales *scales = &planar->scales;
    const double lift = GENTLE_OVERLAP * scales->length;
    const double cost = planar->free_mass * (scales->acceleration * lift + square(PUSH_SHARE * lift / scales->step));
    planar->push_share = cost > 0 ? clamp(sum_value(planar->totals.ledger.dissipated) / cost, 0, 1) : 0;
}

/* ---- The first step ---- */

/* A plastic impact takes away the velocities that the links forbid. It breaks none, and leaves no forces. */
static void project_on_links(Planar *planar)
{
    for (Tie *tie = planar->ties.items; tie < planar->ties.items + planar->ties.count; tie++) tie->forces[0] = 0;
    planar_pose_ties(planar);
    for (size_t i = 0; i < planar->party_count; i++) planar->before[i] = planar->movers[i];
    planar_solve(planar, SOLVE_PROJECTION);
    planar_book_ties(planar, false);
    planar_close_books(planar);
    planar->solver_loss = 0;
}

static void keep_first_forces(Planar *planar)
{
    if (planar->out_of_memory) return;
    planar_sum_contacts(planar, 0, batch_count_of(&planar->contact_colours), &(Sums){0});
    for (Pair *pair = planar->pairs.items; pair < planar->pairs.items + planar->pairs.count; pair++) {
        if (pair->slot == NONE) continue;
        planar_take_outcome(planar, pair, false, &(Sums){0});
        pair->loaded &= pair->closed;
        pair->lasting = pair->loaded != 0;
        for (int k = 0; k < 4; k++) {
            const bool counts = k < 2 ? pair->closed >> k & 1 : pair->lasting;
            const double impulse =
                planar->contact_batches[pair->slot / BATCH_LANES].impulses[k][pair->slot % BATCH_LANES];
            pair->forces[k] = counts ? impulse * 2 / planar->span : 0;
        }
    }
}

/* A trial of the opening solve tells which contacts bear load from the start, and how hard the links pull. */
static void find_first_forces(Planar *planar)
{
    const size_t walls = planar->setup->wall_count;
    WallState *states = duplicate(planar->walls, walls, sizeof *states);
    if (!had_memory(planar, states != NULL)) return;
    planar_arrange(planar, true, false);
    planar_hold_strings(planar);
    planar_weigh_down(planar);
    planar_solve(planar, SOLVE_PRIMING);
    const Sums sums = planar->sums;
    keep_first_forces(planar);
    planar_book_ties(planar, true);
    planar->sums = sums;
    for (size_t w = 0; w < walls; w++) planar->walls[w] = states[w];
    release(states);
    planar_take_back_weight(planar);
}

static void prime(Planar *planar)
{
    planar->span = planar->next_span;
    if (planar->ties.count > 0) {
        project_on_links(planar);
        planar_list_pairs(planar);
        planar_narrow_phase(planar);
    }
    if (planar->span >= SLIVER_OF_A_STEP * planar->scales.step / planar->parts) {
        find_first_forces(planar);
    } else {
        planar_pose_ties(planar);
        planar_hold_strings(planar);
    }
    const double planned = planar->next_span;
    planar_plan_step(planar, planar_time(planar));
    planar->span = planar->next_span;
    if (planar->next_span != planned) planar_narrow_phase(planar);
    for (Pair *pair = planar->pairs.items; pair < planar->pairs.items + planar->pairs.count; pair++)
        pair->was_lasting = pair->lasting;
    planar_arrange(planar, true, true);
    planar->primed = true;
}

/* ---- One part ---- */

static void open_part(Planar *planar)
{
    planar->duration = planar->span = planar->next_span;
    if (!planar->is_arranged) planar_arrange(planar, true, false);
    if (planar->has.drives) planar_set_forces(planar, planar_time(planar) + planar->span / 2);
    if (planar->has.drag) planar_apply_drag(planar);
    planar_apply_springs(planar, true, planar->span / 2);
    if (planar->has.drives) planar_apply_torques(planar);
    planar_weigh_down(planar);
    planar_solve(planar, SOLVE_OPENING);
    if (planar->mechanism.count > 0) planar_hold_tension(planar);
    if (planar->out_of_memory) return;
    planar_book_ties(planar, false);
    planar_book_table(planar, false);
    planar_book_contacts(planar);
    if (planar_launch(planar) > 0) planar_widen_escaped(planar, planar->span);
}

static void note_motion(Planar *planar)
{
    const Sums motion = planar_measure_motion(planar);
    const double hop = planar->scales.acceleration * planar->span / 2;
    planar->peak_speed = greater(motion.largest, planar->peak_speed);
    planar->fastest_body = motion.where;
    planar->usual_speed = motion.speeds / (double)(planar->awake_count + 1);
    planar->totals.peak_energy =
        greater(motion.energy + planar->free_mass * square(hop) / 2, planar->totals.peak_energy);
}

static void close_part(Planar *planar, uint64_t escaped)
{
    const bool keeps_forces = planar->span >= SLIVER_OF_A_STEP * planar->next_span;
    allow_push(planar);
    planar_update_pairs(planar, escaped);
    const double overlap = planar->overlap_now;
    planar_narrow_phase(planar);
    if (planar->overlap_now > greater(overlap, SINKING_OVERLAP) && planar->fell_short)
        planar_ask_for_parts(planar, planar->parts + 2);
    planar_arrange(planar, false, true);
    planar_apply_springs(planar, false, planar->span / 2);
    if (planar->has.drives) planar_apply_torques(planar);
    planar_land(planar);
    planar_solve(planar, SOLVE_CLOSING);
    if (planar->out_of_memory) return;
    planar_book_ties(planar, keeps_forces);
    planar_book_table(planar, keeps_forces);
    planar_review_pairs(planar);
    note_motion(planar);
    if (planar->has.drag) planar_apply_drag(planar);
    planar_review_ties(planar);
    planar_hold_strings(planar);
}

static void set_clock(Planar *planar, double time)
{
    planar->totals.tally.time = time;
    for (uint32_t i = 1; planar->has_moving_walls && i < planar->first_body; i++)
        if (!planar->parties[i].free) planar_pose_wall(planar, i, 0);
}

/* `end` is its time, and `is_last` says that the step ends there too. */
static void finish_part(Planar *planar, double end, bool is_last)
{
    planar_book_sleepers(planar, planar->span / 2);
    planar_sweep(planar);
    if (is_last) {
        planar_note_spinning_contacts(planar);
        planar_plan_step(planar, end);
        planar->shaking = 0;
    }
    const uint64_t escaped = planar_fly_all(planar);
    set_clock(planar, planar->stopped ? planar_time(planar) + planar->duration : end);
    planar->sums.effort += 12 + planar->awake_count;
    if (planar->stopped) {
        planar_pose_ties(planar);
        planar_apply_springs(planar, false, 0);
        return;
    }
    if (!planar->out_of_memory) close_part(planar, escaped);
    planar_book_sleepers(planar, planar->span / 2);
}

/* ---- A step ---- */

static void follow_drives(Planar *planar)
{
    planar_set_forces(planar, planar_time(planar));
    for (size_t i = planar->first_body; i < planar->party_count; i++)
        planar->scales.acceleration = greater(vec2_length(planar->parties[i].pull), planar->scales.acceleration);
}

static void move_bodies(Planar *planar, double end)
{
    if (!planar->primed && !lacks_pairs(planar)) prime(planar);
    const double start = planar_time(planar);
    bool is_divided = false;
    planar->strain_now = 0;
    for (uint32_t done = 0, parts = planar->parts;
         done < parts && !planar->stopped && !planar->out_of_memory && !lacks_pairs(planar);) {
        open_part(planar);
        if (planar->out_of_memory) return;
        done = done * (planar->parts / parts) + 1; /* The opening may have cut each part. */
        parts = planar->parts;
        if (parts > 1 && !is_divided) journal_note_fallback(planar->journal, FALLBACK_DIVIDED_STEP);
        is_divided = parts > 1;
        finish_part(planar, done == parts ? end : start + (end - start) * done / parts, done == parts);
        if (done < parts) planar_close_books(planar);
        if (!(planar->peak_speed < INFINITY) || planar_sweep_gave_up(planar) || planar_torn_tie(planar) != NONE) return;
    }
    if (planar->has.drives) follow_drives(planar);
    if (!planar->stopped && !planar->out_of_memory) planar_audit_step(planar);
}

static carom_status take_step(Planar *planar, Fault *fault)
{
    Tally *tally = &planar->totals.tally;
    const double end = time_after_step(tally->time, planar->scales.step);
    planar->eventful = false;
    if (planar->awake_count > 0 || planar->has_moving_walls || !planar->primed) {
        move_bodies(planar, end);
    } else {
        planar_book_sleepers(planar, end - tally->time);
        tally->time = end;
        planar->sums.effort++;
    }
    planar->has_stepped = true;
    tally->steps += !planar->stopped;
    const carom_status status = planar->out_of_memory ? fail_memory(fault) : planar_check_step(planar, fault);
    if (status == CAROM_OK && !planar->stopped) {
        if (planar->awake_count > 0) planar_let_islands_sleep(planar);
        planar_drain_and_pour(planar);
    }
    planar_close_books(planar);
    return planar->out_of_memory ? fail_memory(fault) : status;
}

static bool condition_holds(const Planar *planar)
{
    const Condition *when = &planar->setup->stop.when;
    const uint32_t party = condition_is_set(when) ? planar_party_of(planar, when->body) : NONE;
    if (party == NONE) return false;
    const Body body = planar_body(planar, party);
    return condition_margin(planar->setup, &body) < 0;
}

static bool has_finished(Planar *planar)
{
    return is_time_to_look_for_the_end(planar->totals.tally.steps, body_count_of(planar), planar->eventful) &&
           planar_has_finished(planar);
}

carom_status planar_advance(Planar *planar, const Goal *goal, Halt *halt, Fault *fault)
{
    const uint64_t recorded = planar->journal->recorded;
    const Tally *tally = &planar->totals.tally;
    for (;;) {
        if (planar->stopped || tally->collisions >= goal->collisions) {
            *halt = planar->stopped ? HALT_CONTACT : HALT_PAUSED;
        } else if (condition_holds(planar)) {
            *halt = HALT_WHEN;
        } else if (planar->setup->stop.rest && planar_is_at_rest(planar)) {
            *halt = HALT_REST;
        } else if (step_reaches(tally->time, planar->scales.step, goal->time)) {
            *halt = HALT_ARRIVED;
        } else if (tally->effort >= goal->effort || (goal->one_event && planar->journal->recorded != recorded)) {
            *halt = HALT_PAUSED;
        } else if (goal->may_finish && has_finished(planar)) {
            *halt = HALT_FINISHED;
        } else {
            TRY(take_step(planar, fault));
            continue;
        }
        return CAROM_OK;
    }
}
