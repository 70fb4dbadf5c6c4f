#include "engines/events/advance.h"

#include "engines/events/books.h"
#include "engines/events/domains/split.h"
#include "engines/events/edges/crossing.h"
#include "engines/events/edges/edge_time.h"
#include "engines/events/epoch.h"
#include "engines/events/event_audit.h"
#include "engines/events/explain.h"
#include "engines/events/facts.h"
#include "engines/events/fences.h"
#include "engines/events/loop.h"
#include "engines/events/predict.h"
#include "engines/events/record.h"
#include "engines/events/resolve.h"
#include "engines/events/retime.h"
#include "engines/events/schedule.h"
#include "engines/events/shells.h"
#include "engines/events/stall.h"
#include "engines/events/stop_condition.h"
#include "engines/events/tuning.h"
#include "rules/condition.h"

/* An advance returns after this many entries of the queue, even with no event, so that it can be interrupted. */
enum { LONGEST_SPELL = 1 << 21 };

/* One call of advance. */
typedef struct {
    Simulation *sim;
    const Goal *goal;
    Fault *fault;
    double end; /* The goal's time, or an earlier one at which the scene stops. */
    double condition_time;
    uint64_t recorded;
    int64_t entries_taken;
    Halt halt;
    bool done;
} Advance;

static void halt_with(Advance *advance, Halt halt)
{
    advance->halt = halt;
    advance->done = true;
}

static void set_clock(Simulation *sim, double time)
{
    sim->clock = time;
    sim->absolute_clock = absolute_time(sim, time);
}

static carom_status arrive(Advance *advance)
{
    Simulation *sim = advance->sim;
    sim->clock = greater(epoch_time(sim, advance->end), sim->last_event);
    sim->absolute_clock = advance->end;
    halt_with(advance, advance->end >= sim->packing_time ? HALT_PACKING : HALT_ARRIVED);
    if (advance->end >= advance->condition_time) halt_with(advance, HALT_WHEN);
    if (advance->end < sim->outgrown_time) return CAROM_OK;
    if (sim->well_range > 1)
        return fail(
            advance->fault, CAROM_RUN_FAILED,
            "at t = %.9g the wells have grown to reach half way round the periodic box; stop sooner, or make it larger",
            advance->end);
    return fail(advance->fault, CAROM_RUN_FAILED,
                "at t = %.9g a body has grown as wide as the periodic box; stop sooner, with until or stop.packing",
                advance->end);
}

/* It is judged at the last event, where no pause can move it. */
static bool is_at_rest(Simulation *sim)
{
    Instant instant = {sim, sim->last_event};
    const RunFacts facts = facts_at(&instant);
    return sim->shear.rate == 0 && run_is_at_rest(&facts);
}

/* Whether every event must leave the fast loop, to be recorded or audited. */
static bool is_observed(const Advance *advance)
{
    return advance->goal->one_event || journal_keeps_events(advance->sim->host->journal) ||
           audits_each_event(advance->sim);
}

static carom_status apply_event(Advance *advance, const Event *event)
{
    Simulation *sim = advance->sim;
    set_clock(sim, event->time);
    const uint64_t audit_effort = audits_each_event(sim) ? audit_before_event(sim, event) : 0;
    const bool at_edge = is_at_edge(sim, event);
    if (at_edge)
        explain_time_of_edge(sim, event);
    else
        explain_choice(sim, event);

    PairImpact impact;
    if (!at_edge && is_body(event->partner) && sim->loop->collide(sim, event, &impact)) {
        sim->books.extra_effort += audit_effort;
        record_pair_impact(sim, event, &impact);
        return CAROM_OK;
    }
    Halt halt = HALT_PAUSED;
    const carom_status status =
        at_edge ? resolve_crossing(sim, event, advance->fault) : resolve_event(sim, event, &halt, advance->fault);
    if (status != CAROM_OK || halt != HALT_PAUSED) {
        queue_add(&sim->queue, *event);
        halt_with(advance, halt);
    } else {
        sim->books.extra_effort += audit_effort;
    }
    return status;
}

static carom_status take_event(Advance *advance, const Event *event)
{
    Simulation *sim = advance->sim;
    sim->tuning.countdown--;
    if (!is_true_event(sim, event)) {
        enqueue(sim, event->owner, predict_carefully(sim, event->owner));
        return CAROM_OK;
    }
    if (absolute_time(sim, event->time) <= advance->end) return apply_event(advance, event);
    queue_add(&sim->queue, *event);
    return arrive(advance);
}

static uint64_t fewer(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Where the run may finish, the loop looks past the goal for the next event, to learn at once if there is none. */
static LoopLimits loop_limits(const Advance *advance)
{
    const Simulation *sim = advance->sim;
    const Books *books = &sim->books;
    const double end = epoch_time(sim, advance->end), doubt = TIME_ROUND_OFF * fabs(advance->end);
    const uint64_t effort_left = advance->goal->effort - books_effort(books);
    const uint64_t by_effort = effort_left / EFFORT_PER_IMPACT + (effort_left % EFFORT_PER_IMPACT != 0);
    const uint64_t allowed = fewer(fewer(by_effort, split_events_alone(sim)), epoch_last_event(sim) - event_count(sim));
    const bool may_finish = advance->goal->may_finish && sim->packing_time == INFINITY &&
                            sim->outgrown_time == INFINITY && advance->condition_time == INFINITY;
    const double latest =
        is_observed(advance) ? -INFINITY : lesser(advance->end < INFINITY ? end - doubt : INFINITY, sim->epoch.due);
    return (LoopLimits){.horizon = may_finish ? INFINITY : end + doubt,
                        .latest = sim->host->journal->listener != NULL ? -INFINITY : latest,
                        .latest_unheard = latest,
                        .collisions = fewer(books->collisions + allowed, advance->goal->collisions)};
}

static carom_status turn_epoch(Advance *advance)
{
    Simulation *sim = advance->sim;
    const double length = sim->last_event;
    const carom_status jammed = stall_check_shear(sim, advance->fault);
    if (epoch_turn(sim)) halt_with(advance, HALT_PRESSURE);
    if (!split_turn_epoch(sim)) schedule_new_epoch(sim, length);
    return jammed != CAROM_OK ? jammed : stall_check_epoch(sim, advance->fault);
}

static bool should_pause(const Advance *advance)
{
    const Simulation *sim = advance->sim;
    const Goal *goal = advance->goal;
    return sim->books.collisions >= goal->collisions || books_effort(&sim->books) >= goal->effort ||
           (goal->one_event && sim->host->journal->recorded != advance->recorded) ||
           advance->entries_taken > LONGEST_SPELL;
}

/* Goes on to the end of the sheared shells' frame, where no event is left, and starts the next. */
static void turn_frame(Simulation *sim)
{
    sim->frontier = greater(sim->shear.frame_end, sim->frontier);
    const uint64_t renewals = sim->tuning.renewals; /* A thicker skin would spare none of these. */
    shells_rebuild(sim);
    schedule_all(sim);
    sim->tuning.renewals = renewals;
    sim->tuning.countdown -= 1 + sim->count;
}

static void pass_fence(Advance *advance)
{
    Simulation *sim = advance->sim;
    if (sim->shear.present) {
        turn_frame(sim);
        advance->entries_taken += 1 + sim->count;
    } else {
        fences_move(sim);
        sim->serial++;
        schedule_near_pistons(sim);
    }
}

/* Runs the fast loop once, and deals with whatever stopped it. */
static carom_status take_turn(Advance *advance)
{
    Simulation *sim = advance->sim;
    if (sim->tuning.countdown <= 0) tuning_review(sim);
    if (queue_is_cluttered(sim)) schedule_all(sim);
    if (sim->out_of_memory) return fail_memory(advance->fault);
    if (should_pause(advance)) return CAROM_OK; /* The review may have added effort. */

    LoopLimits limits = loop_limits(advance);
    const double fence = lesser(sim->walls.fence_time, sim->shear.frame_end);
    const bool fenced = fence < limits.horizon;
    if (fenced) limits.horizon = fence;
    const uint64_t edge_events = sim->books.edge_events, events = event_count(sim);
    const int64_t countdown = sim->tuning.countdown, spare = countdown > LONGEST_SPELL ? countdown - LONGEST_SPELL : 0;
    Event event;
    sim->tuning.countdown -= spare;
    const bool handed_back = sim->loop->run(sim, &limits, &event);
    sim->tuning.countdown += spare;
    advance->entries_taken += countdown - sim->tuning.countdown;
    if (event_count(sim) != events) set_clock(sim, sim->last_event);
    if (sim->out_of_memory) return fail_memory(advance->fault);
    if (handed_back) return take_event(advance, &event);
    if (sim->books.collisions + (sim->books.edge_events - edge_events) >= limits.collisions) return CAROM_OK;

    const Event *next = queue_first(&sim->queue);
    if (next != NULL && next->time <= limits.horizon) return CAROM_OK;
    if (fenced)
        pass_fence(advance);
    else if (limits.horizon < INFINITY)
        return arrive(advance);
    else
        halt_with(advance, HALT_FINISHED);
    return CAROM_OK;
}

/* A turn on several threads, where the run can be split among them. */
static carom_status take_shared_turn(Advance *advance)
{
    Simulation *sim = advance->sim;
    const SplitLimits limits = {.end = advance->end,
                                .collisions = advance->goal->collisions - sim->books.collisions,
                                .events = epoch_last_event(sim) - event_count(sim),
                                .effort = advance->goal->effort - books_effort(&sim->books),
                                .one_event = advance->goal->one_event};
    const SplitOutcome outcome = split_advance(sim, &limits);
    if (outcome == SPLIT_ALONE) return sim->out_of_memory ? fail_memory(advance->fault) : take_turn(advance);
    if (outcome == SPLIT_ARRIVED) return arrive(advance);
    set_clock(sim, sim->last_event);
    return CAROM_OK;
}

/* The start left an island that this model cannot follow. Working it out again fails in the same way, with the reason.
 * A run that no other model waits for may still be read at its first instant. */
static carom_status review_blocked_start(Advance *advance)
{
    Simulation *sim = advance->sim;
    if (sim->blocked == sim->nobody) return CAROM_OK;
    if (advance->end <= sim->absolute_clock && sim->host->handed_over == 0) return arrive(advance);
    const Event review = {sim->clock, sim->blocked, REVIEW_CONTACTS, sim->serial};
    TRY(resolve_event(sim, &review, &advance->halt, advance->fault));
    sim->blocked = sim->nobody;
    return CAROM_OK;
}

static void find_end(Advance *advance)
{
    const Simulation *sim = advance->sim;
    advance->condition_time = condition_is_set(&sim->setup->stop.when) ? time_of_condition(sim) : INFINITY;
    const double stop = lesser(lesser(sim->packing_time, sim->outgrown_time), advance->condition_time);
    advance->end = lesser(advance->goal->time, greater(stop, sim->absolute_clock));
}

carom_status advance_simulation(Simulation *sim, const Goal *goal, Halt *halt, Fault *fault)
{
    Advance advance = {.sim = sim, .goal = goal, .fault = fault, .recorded = sim->host->journal->recorded};
    find_end(&advance);
    TRY(review_blocked_start(&advance));
    while (!advance.done) {
        if (sim->walls.piston_count > 0 || condition_is_set(&sim->setup->stop.when)) find_end(&advance);
        if (sim->setup->stop.rest && is_at_rest(sim))
            halt_with(&advance, HALT_REST);
        else if (should_pause(&advance))
            halt_with(&advance, HALT_PAUSED);
        else
            TRY(sim->host->threads > 1 || sim->split != NULL ? take_shared_turn(&advance) : take_turn(&advance));
        if (epoch_is_over(sim)) TRY(turn_epoch(&advance));
    }
    *halt = advance.halt;
    return CAROM_OK;
}
