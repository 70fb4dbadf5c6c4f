#include "engines/events/advance.h"

#include "engines/events/books.h"
#include "engines/events/epoch.h"
#include "engines/events/explain.h"
#include "engines/events/facts.h"
#include "engines/events/forecast.h"
#include "engines/events/loop.h"
#include "engines/events/motion.h"
#include "engines/events/record.h"
#include "engines/events/resolve.h"
#include "engines/events/stall.h"
#include "engines/events/tuning.h"
#include "engines/events/watch.h"

/* However quiet the run, an advance returns after this many appointments, so that it can be interrupted. */
enum { LONGEST_SPELL = 1 << 21 };

/* One call of advance. */
typedef struct {
    Simulation *sim;
    const Goal *goal;
    Fault *fault;
    double end; /* The goal's time, or an earlier one at which the scene stops. */
    uint64_t recorded;
    int64_t appointments;
    Halt halt;
    bool done;
} Leg;

static void halt_with(Leg *leg, Halt halt)
{
    leg->halt = halt;
    leg->done = true;
}

static void set_clock(Simulation *sim, double time)
{
    sim->clock = time;
    sim->absolute_clock = absolute_time(sim, time);
}

static carom_status arrive(Leg *leg)
{
    Simulation *sim = leg->sim;
    sim->clock = greater(epoch_time(sim, leg->end), sim->last_event);
    sim->absolute_clock = leg->end;
    halt_with(leg, leg->end >= sim->packing_time ? HALT_PACKING : HALT_ARRIVED);
    if (leg->end < sim->outgrown_time) return CAROM_OK;
    return fail(leg->fault, CAROM_RUN_FAILED,
                "at t = %.9g a body has grown as wide as the periodic box; stop sooner, with until or stop.packing",
                leg->end);
}

/* It is judged at the last event, where no pause can move it. */
static bool is_at_rest(Simulation *sim)
{
    Instant instant = {sim, sim->last_event};
    const RunFacts facts = facts_at(&instant);
    return run_is_at_rest(&facts);
}

/* Whether each event has to be seen to here, and not in the fast loop. */
static bool is_observed(const Leg *leg)
{
    return leg->goal->one_event || journal_wants_events(leg->sim->host->journal) || is_watched(leg->sim);
}

static carom_status apply_event(Leg *leg, const Appointment *event)
{
    Simulation *sim = leg->sim;
    set_clock(sim, event->time);
    const uint64_t audit_effort = is_watched(sim) ? watch_event(sim, event) : 0;
    explain_choice(sim, event);

    Blow blow;
    if (is_body(event->partner) && sim->loop->strike(sim, event, &blow)) {
        sim->books.extra_effort += audit_effort;
        record_blow(sim, event, &blow);
        return CAROM_OK;
    }
    Halt halt = HALT_PAUSED;
    const carom_status status = resolve_event(sim, event, &halt, leg->fault);
    if (status != CAROM_OK || halt != HALT_PAUSED) {
        calendar_add(&sim->calendar, *event);
        halt_with(leg, halt);
    } else {
        sim->books.extra_effort += audit_effort;
    }
    return status;
}

static carom_status take_event(Leg *leg, const Appointment *event)
{
    Simulation *sim = leg->sim;
    sim->tuning.countdown--;
    if (!is_true_event(sim, event)) {
        make_appointment(sim, event->owner, forecast_carefully(sim, event->owner));
        return CAROM_OK;
    }
    if (absolute_time(sim, event->time) <= leg->end) return apply_event(leg, event);
    calendar_add(&sim->calendar, *event);
    return arrive(leg);
}

static uint64_t fewer(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Where the run may finish, the loop looks past the goal for the next event, to learn at once if there is none. */
static Leash leash_of(const Leg *leg)
{
    const Simulation *sim = leg->sim;
    const Books *books = &sim->books;
    const double end = epoch_time(sim, leg->end), doubt = TIME_ROUND_OFF * fabs(leg->end);
    const uint64_t effort_left = leg->goal->effort - books_effort(books);
    const uint64_t by_effort = effort_left / EFFORT_PER_IMPACT + (effort_left % EFFORT_PER_IMPACT != 0);
    const uint64_t allowed = fewer(by_effort, epoch_last_event(sim) - event_count(sim));
    const bool may_finish = leg->goal->may_finish && sim->packing_time == INFINITY && sim->outgrown_time == INFINITY;
    return (Leash){.horizon = may_finish ? INFINITY : end + doubt,
                   .latest = is_observed(leg)      ? -INFINITY
                             : leg->end < INFINITY ? end - doubt
                                                   : INFINITY,
                   .collisions = fewer(books->collisions + allowed, leg->goal->collisions)};
}

static carom_status turn_epoch(Leg *leg)
{
    Simulation *sim = leg->sim;
    if (epoch_turn(sim)) halt_with(leg, HALT_PRESSURE);
    schedule_all(sim);
    return stall_check_epoch(sim, leg->fault);
}

static bool should_pause(const Leg *leg)
{
    const Simulation *sim = leg->sim;
    const Goal *goal = leg->goal;
    return sim->books.collisions >= goal->collisions || books_effort(&sim->books) >= goal->effort ||
           (goal->one_event && sim->host->journal->recorded != leg->recorded) || leg->appointments > LONGEST_SPELL;
}

/* Runs the fast loop once, and deals with whatever stopped it. */
static carom_status take_turn(Leg *leg)
{
    Simulation *sim = leg->sim;
    if (sim->tuning.countdown <= 0) tuning_review(sim);
    if (calendar_is_cluttered(sim)) schedule_all(sim);
    if (sim->out_of_memory) return fail_memory(leg->fault);
    if (should_pause(leg)) return CAROM_OK; /* The review may have added effort. */

    const Leash leash = leash_of(leg);
    const uint64_t collisions = sim->books.collisions;
    const int64_t countdown = sim->tuning.countdown, spare = countdown > LONGEST_SPELL ? countdown - LONGEST_SPELL : 0;
    Appointment event;
    sim->tuning.countdown -= spare;
    const bool handed_back = sim->loop->run(sim, &leash, &event);
    sim->tuning.countdown += spare;
    leg->appointments += countdown - sim->tuning.countdown;
    if (sim->books.collisions != collisions) set_clock(sim, sim->last_event);
    if (sim->out_of_memory) return fail_memory(leg->fault);
    if (handed_back) return take_event(leg, &event);
    if (sim->books.collisions >= leash.collisions) return CAROM_OK;

    const Appointment *next = calendar_first(&sim->calendar);
    if (next != NULL && next->time <= leash.horizon) return CAROM_OK;
    if (leash.horizon < INFINITY) return arrive(leg);
    halt_with(leg, HALT_FINISHED);
    return CAROM_OK;
}

/* The start left an island that this model cannot follow. Working it out again fails in the same way, with the reason.
 * A run that no other model waits for may still be read at its first instant. */
static carom_status review_blocked_start(Leg *leg)
{
    Simulation *sim = leg->sim;
    if (sim->blocked == sim->nobody) return CAROM_OK;
    if (leg->end <= sim->absolute_clock && sim->host->handed_over == 0) return arrive(leg);
    const Appointment review = {sim->clock, sim->blocked, REVIEW_CONTACTS, sim->serial};
    TRY(resolve_event(sim, &review, &leg->halt, leg->fault));
    sim->blocked = sim->nobody;
    return CAROM_OK;
}

carom_status advance_simulation(Simulation *sim, const Goal *goal, Halt *halt, Fault *fault)
{
    const double end = lesser(goal->time, greater(lesser(sim->packing_time, sim->outgrown_time), sim->absolute_clock));
    Leg leg = {.sim = sim, .goal = goal, .fault = fault, .end = end, .recorded = sim->host->journal->recorded};
    TRY(review_blocked_start(&leg));
    while (!leg.done) {
        if (sim->setup->stop.rest && is_at_rest(sim))
            halt_with(&leg, HALT_REST);
        else if (should_pause(&leg))
            halt_with(&leg, HALT_PAUSED);
        else
            TRY(take_turn(&leg));
        if (event_count(sim) >= epoch_last_event(sim)) TRY(turn_epoch(&leg));
    }
    *halt = leg.halt;
    return CAROM_OK;
}
