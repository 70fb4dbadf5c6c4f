/* Driving the engine in slices, pausing it for the meter and the audit, and deciding when the run has ended. */
#include "base/clock.h"
#include "model/drive.h"
#include "rules/condition.h"
#include "world/contacts.h"
#include "world/handover.h"
#include "world/stress.h"

enum {
    SLICE_EFFORT = 200000,
    FEW_BODIES = 256,
    MANY_BODIES = 20000,
    MARKS_PER_INSPECTION = 8,   /* With few bodies. */
    INSPECTION_INTERVAL = 2000, /* With many: effort per body, which keeps inspections under 1% of a run. */
    COLLISION_CAP = 1000000
};

typedef struct {
    double time;
    uint64_t collisions, effort;
} Cap;

/* A scene with no `until` may never finish. One with a `stop` gets longer to reach it. */
static Cap cap_of(const Setup *setup, double until, double time_scale)
{
    const StopRule *stop = &setup->stop;
    Cap cap = {INFINITY, UINT64_MAX, UINT64_MAX};
    if (isfinite(until)) return cap;

    const bool growing = stop->pressure > 0 || stop->packing > 0;
    const bool has_stop = stop_is_set(stop);
    const double per_body = growing ? 1e8 : has_stop ? 1e6 : 1e4;
    const double effort = 1e8 + per_body * (double)setup->initial_body_count + 1e4 * (double)stop->collisions;
    cap.time = 1e15 * time_scale;
    cap.effort = (uint64_t)lesser(effort, 0x1p62);
    if (!has_stop) cap.collisions = COLLISION_CAP;
    return cap;
}

static uint64_t fewer(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static void read_tally(carom_world *world)
{
    world->type->tally(world->engine, &world->tally, world->wall_impulses);
}

static void note_tally(carom_world *world, bool is_mark)
{
    const double free_bodies = (double)carom_world_body_count(world) - (double)world->auditor.fixed_bodies;
    if (world->type->read_walls != NULL) world->type->read_walls(world->engine, world->walls);
    const MeterReading reading = {&world->tally, world->wall_impulses, world->walls, free_bodies,
                                  stress_integral(world)};
    meter_note(&world->meter, &world->setup, &reading, is_mark);
}

void world_take_tally(carom_world *world, bool is_mark)
{
    read_tally(world);
    note_tally(world, is_mark);
}

carom_status world_inspect(carom_world *world, Auditor *auditor, Inspection *inspection, Fault *fault)
{
    if (!world->inspection_is_current) {
        world->inspection = (Inspection){0};
        TRY(world->type->inspect(world->engine, &world->inspection, fault));
        world->inspection_is_current = world->inspection.bodies > MANY_BODIES;
    }
    *inspection = world->inspection;
    auditor_check(auditor, &world->setup, &world->tally, inspection);
    return CAROM_OK;
}

/* Marks fall at times that the scene alone fixes, so the audit's figures do not depend on pauses either. */
static carom_status inspect_if_due(carom_world *world, Fault *fault)
{
    const uint64_t bodies = carom_world_body_count(world);
    const bool due = bodies <= FEW_BODIES
                         ? world->meter.mark_count % MARKS_PER_INSPECTION == 0
                         : world->tally.effort - world->auditor.inspected_at_effort >= INSPECTION_INTERVAL * bodies;
    Inspection inspection;
    if (!due) return CAROM_OK;
    TRY(world_inspect(world, &world->auditor, &inspection, fault));
    return coverage_mark(world, &inspection, fault);
}

static Ending ending_by_stop(const carom_world *world, Halt halt)
{
    static const Ending of_halt[] = {
        [HALT_FINISHED] = ENDING_FINISHED, [HALT_CONTACT] = ENDING_CONTACT, [HALT_REST] = ENDING_REST,
        [HALT_PRESSURE] = ENDING_PRESSURE, [HALT_PACKING] = ENDING_PACKING, [HALT_WHEN] = ENDING_WHEN};
    const uint64_t wanted = world->setup.stop.collisions;
    return wanted > 0 && world->tally.collisions >= wanted ? ENDING_COLLISIONS : of_halt[halt];
}

static void end_at_cap(carom_world *world)
{
    world->ending = ENDING_LIMIT;
    journal_warn(&world->journal,
                 "the scene has no `until` and had not ended at the cap, after %lld impacts; give it an end time",
                 (long long)world->tally.collisions);
}

/* Several bodies without gravity get no warning: the user may well be asking whether they meet. */
static void warn_of_empty_run(carom_world *world)
{
    const Setup *setup = &world->setup;
    if (world->tally.time > 0 || world->tally.collisions > 0) return;
    if (vec3_is_zero(setup->gravity) && setup->initial_body_count > 1) return;
    journal_warn_ahead(&world->journal,
                       "the run ended at once, as nothing will ever collide; to follow the motion, give an end time "
                       "such as `until: 2`, or else check the signs of the velocities and of gravity, and add any "
                       "floor under `walls`");
}

static carom_status end_in_failure(carom_world *world, carom_status status, Fault *fault)
{
    world_take_tally(world, false);
    world->ending = ENDING_FAILURE;
    fault_publish(fault, status, &world->failure);
    if (status == CAROM_RUN_FAILED) TRY(twin_follow(world, false, fault));
    return status;
}

/* The run goes up to just before a force or torque that is not finite, and fails there. */
static carom_status keep_drives_finite(carom_world *world, Goal *goal, Fault *fault)
{
    const double margin = 1e-6; /* Of the time. Nearer to a pole, the clock's round-off spoils the force. */
    const Setup *setup = &world->setup;
    const double now = world->tally.time;
    for (const BodyKind *kind = setup->kinds; kind < setup->kinds + setup->kind_count; kind++) {
        const double time = kind_has_drive(kind) ? formula_first_fault(&kind->drive, now, goal->time) : INFINITY;
        if (time == INFINITY) continue;
        const double step = world_step(world);
        if (now >= time * (1 - 2 * margin) - step)
            return fail(fault, CAROM_RUN_FAILED,
                        "at t = %.9g the force or torque of the body in line %d is not a finite number; look for a "
                        "division by 0, the root of a negative, or an overflow",
                        time, kind->place.line);
        goal->time = time * (1 - margin) - step;
    }
    return CAROM_OK;
}

/* A hand-over counts as a pause. The budget is reviewed before the next advance, and not after the last one, so that
 * a run which ends just then is handed over only if it is taken further. */
static carom_status advance_engine(carom_world *world, Goal *goal, Halt *halt, Fault *fault)
{
    TRY(handover_review(world, fault));
    goal->effort = fewer(goal->effort, handover_next_review(world));
    TRY(keep_drives_finite(world, goal, fault));
    TRY(coverage_prepare(world, goal, fault));
    world->inspection_is_current = false;
    const carom_status status = world->type->advance(world->engine, goal, halt, fault);
    if (status == CAROM_RUN_FAILED) {
        *halt = HALT_PAUSED;
        world_take_tally(world, false);
        TRY(handover_rescue(world, fault));
    } else {
        TRY(status);
    }
    return world->journal.out_of_memory ? fail_memory(fault) : CAROM_OK;
}

/* The last stage's end is the run's too. */
static double run_until(const carom_world *world)
{
    const Protocol *protocol = &world->protocol;
    return protocol_has_next(protocol) ? world->setup.until : lesser(protocol_until(protocol), world->setup.until);
}

/* A leg is one call of the engine. It must return at the first of these times or the target's. Each may be INFINITY. */
typedef struct {
    const Target *target;
    double until;    /* Of the run, whether or not the target heeds it. */
    double end;      /* That or the cap, if it does. */
    double boundary; /* The next stage begins. */
    double mark;     /* The meter keeps its totals. */
    double check;    /* The twin is compared. */
    double sample;   /* The stress is sampled. */
    double moments;  /* The transport coefficients take a sample. */
    Cap cap;
    Goal goal;
    bool arrived; /* At the goal's time. */
} Leg;

static Leg plan_leg(carom_world *world, const Target *target, uint64_t slice_end)
{
    const Setup *setup = &world->setup;
    const bool bounded = !target->past_scene_end, has_next = protocol_has_next(&world->protocol);
    Leg leg = {.target = target,
               .until = run_until(world),
               .boundary = has_next ? world->protocol.until : INFINITY,
               .mark = meter_next_mark(&world->meter),
               .check = twin_next_check(world),
               .sample = stress_next_sample(world),
               .moments = transport_next_sample(world),
               .cap = {INFINITY, UINT64_MAX, UINT64_MAX}};
    const double limit = lesser(leg.until, leg.boundary);
    if (bounded) leg.cap = cap_of(setup, limit, world->time_scale);
    leg.end = bounded ? lesser(leg.until, leg.cap.time) : INFINITY;
    const double pause = lesser(lesser(leg.mark, leg.moments), lesser(leg.check, leg.sample));
    leg.goal = (Goal){
        .time = greater(lesser(lesser(target->time, pause), lesser(leg.end, leg.boundary)), world->tally.time),
        .collisions = setup->stop.collisions > 0 ? setup->stop.collisions : leg.cap.collisions,
        .effort = fewer(slice_end, leg.cap.effort),
        .one_event = target->one_event || target->pauses_at_events,
        .may_finish = (bounded || has_next) && !isfinite(limit),
    };
    return leg;
}

static bool has_reached(const Leg *leg, double time)
{
    return leg->arrived && leg->goal.time >= time;
}

/* Lets the stress, the meter, the auditor and the twin do what is due. */
static carom_status observe(carom_world *world, const Leg *leg, Fault *fault)
{
    const bool at_mark = has_reached(leg, leg->mark) && leg->mark <= leg->boundary;
    read_tally(world);
    /* A step may carry the clock past a sample too, which must come before the mark whatever the goal was. */
    const bool may_sample = leg->arrived && isfinite(leg->sample) && leg->sample <= leg->boundary;
    if (may_sample && greater(leg->goal.time, world->tally.time) >= leg->sample) TRY(stress_take_sample(world, fault));
    if (has_reached(leg, leg->moments)) TRY(transport_take_sample(world, fault));
    note_tally(world, at_mark);
    if (at_mark) TRY(inspect_if_due(world, fault));
    return twin_follow(world, has_reached(leg, leg->check), fault);
}

/* A stage that ends with the run has no next one. */
static bool is_at_boundary(const Leg *leg)
{
    return has_reached(leg, leg->boundary) && (leg->target->past_scene_end || leg->until > leg->boundary);
}

static void end_if_due(carom_world *world, const Leg *leg)
{
    const bool at_end = has_reached(leg, leg->end);
    const bool was_asked_for = leg->arrived && leg->goal.time == leg->until && leg->until == leg->target->time;
    if (isfinite(leg->until) && (at_end || was_asked_for)) {
        world->ending = ENDING_UNTIL;
    } else if (at_end || world->tally.collisions >= leg->cap.collisions || world->tally.effort >= leg->cap.effort) {
        end_at_cap(world);
    }
}

/* One call of the engine: to the target, the next pause or the end of the slice, whichever comes first. */
static carom_status take_leg(carom_world *world, const Target *target, uint64_t slice_end, bool *done, Fault *fault)
{
    Leg leg = plan_leg(world, target, slice_end);
    const uint64_t recorded = world->journal.recorded;
    Halt halt = HALT_PAUSED;
    carom_status status = advance_engine(world, &leg.goal, &halt, fault);
    if (status != CAROM_OK) return end_in_failure(world, status, fault);
    leg.arrived = halt == HALT_ARRIVED;
    TRY(observe(world, &leg, fault));

    world->ending = ending_by_stop(world, halt);
    const bool at_boundary = world->ending == ENDING_NONE && is_at_boundary(&leg);
    if (at_boundary) world->ending = ENDING_UNTIL;
    if (at_boundary || protocol_owns_ending(world)) {
        status = protocol_move_on(world, fault);
        *done = status != CAROM_OK;
    } else {
        if (world->ending == ENDING_NONE) end_if_due(world, &leg);
        if (world->ending == ENDING_FINISHED) warn_of_empty_run(world);
        if (world->ending != ENDING_NONE) transport_warn(world);
        *done = world->ending != ENDING_NONE || has_reached(&leg, target->time);
    }
    *done |= target->one_event && world->journal.recorded != recorded;
    return status == CAROM_OK ? CAROM_OK : end_in_failure(world, status, fault);
}

carom_status world_work(carom_world *world, const Target *target, bool *done, Fault *fault)
{
    *done = true;
    if (world->ending == ENDING_FAILURE) {
        fault->error = world->failure;
        return world->failure.status;
    }
    if (ending_is_stop(world->ending)) return CAROM_OK;
    if (world->setup.measure.stress) TRY(world_require_contacts(world, fault));

    const double began = clock_seconds();
    const uint64_t slice_end = world->tally.effort + SLICE_EFFORT, recorded = world->journal.recorded;
    carom_status status;
    do {
        status = take_leg(world, target, slice_end, done, fault);
        if (target->pauses_at_events && world->journal.recorded != recorded) break;
    } while (status == CAROM_OK && !*done && world->tally.effort < slice_end);
    world->run_seconds += clock_seconds() - began;
    return status;
}

void world_set_until(carom_world *world, double until)
{
    if (until != world->setup.until) journal_withdraw_outlook(&world->journal);
    world->setup.until = until;
    /* A run that has been through all its stages goes on in the last. */
    if (!protocol_has_next(&world->protocol) && world->ending == ENDING_UNTIL &&
        step_reaches(world->tally.time, world_step(world), protocol_until(&world->protocol)))
        world->protocol.until = INFINITY;
    if (world->ending != ENDING_FAILURE && !ending_is_stop(world->ending)) world->ending = ENDING_NONE;
}

double world_progress(const carom_world *world)
{
    const Setup *setup = &world->setup;
    if (world->protocol.stages.count > 0)
        return isfinite(run_until(world)) ? lesser(world->tally.time / run_until(world), 1) : NAN;
    if (!isfinite(setup->until) && setup->stop.collisions == 0) return NAN;
    const double of_time = setup->until > 0 ? world->tally.time / setup->until : 1;
    const double of_collisions =
        setup->stop.collisions > 0 ? (double)world->tally.collisions / (double)setup->stop.collisions : 0;
    return lesser(greater(of_time, of_collisions), 1);
}
