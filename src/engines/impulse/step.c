#include "engines/impulse/step.h"

#include "base/memory.h"
#include "engines/impulse/contacts.h"
#include "engines/impulse/facts.h"
#include "engines/impulse/flight.h"
#include "engines/impulse/population.h"
#include "engines/impulse/scales.h"
#include "engines/impulse/solver.h"
#include "engines/impulse/swept.h"

/* A lasting contact is coarse if a body would fall this part of its diameter in one step, or if its wall goes
 * through this part of a cycle. */
static const double coarse_fall = 0.1, coarse_shake = 0.05;

void impulse_start_contacts(Stepper *stepper)
{
    stepper->contacts.count = 0;
    impulse_unlink_contacts(stepper);
    impulse_find_pairs(stepper);
    if (!stepper->out_of_memory) impulse_hold_resting_pairs(stepper);
    stepper->eventful = true;
}

static bool is_on_the_step(const Stepper *stepper)
{
    const double time = stepper->tally.time, step = stepper->scales.step;
    return fabs(time - rint(time / step) * step) <= ON_THE_STEP * step;
}

/* Steps end on whole multiples of the step, wherever the run started. */
static double end_of_step(const Stepper *stepper)
{
    const double steps = stepper->tally.time / stepper->scales.step;
    return ((is_on_the_step(stepper) ? rint(steps) : floor(steps)) + 1) * stepper->scales.step;
}

static void book_step(Stepper *stepper)
{
    const Sums *sums = &stepper->sums;
    Tally *tally = &stepper->tally;
    sum_add(&stepper->ledger.dissipated, sums->dissipated);
    sum_add(&stepper->ledger.work, sums->work);
    vector_sum_add(&stepper->ledger.impulse, sums->impulse);
    vector_sum_add(&stepper->ledger.angular_impulse, sums->angular_impulse);
    tally->kinetic_integral += sums->kinetic_integral;
    tally->virial_integral += sums->virial;
    stepper->peak_kinetic = greater(sums->kinetic_integral / stepper->span, stepper->peak_kinetic);
    const bool whole = stepper->duration == stepper->span;
    tally->steps += whole;
    tally->time = whole ? end_of_step(stepper) : tally->time + stepper->duration;
    tally->effort += 8 + stepper->bodies.count;
}

static bool is_coarse(const Stepper *stepper, const Contact *contact)
{
    const double step = stepper->scales.step;
    const Pair pair = contact->pair;
    if (!is_held(contact)) return false;
    if (stepper->scales.acceleration * square(step) / 2 > coarse_fall * size_of(stepper, pair)) return true;
    const Wall *wall = pair.b < 0 ? &stepper->setup->walls[wall_index(pair.b)] : NULL;
    return wall != NULL && wall->amplitude != 0 && fabs(wall->frequency) * step > coarse_shake;
}

/* The ledger balances at any step, so a step that is too coarse has to show in other ways. */
static void audit_step(Stepper *stepper)
{
    if (stepper->contact_loss < -0.02 * stepper->peak_kinetic) {
        journal_fail_audit(stepper->journal, "lasting contacts had added %.3g J of energy by t = %.9g",
                           -stepper->contact_loss, stepper->tally.time);
    }
    /* A large scene has its contacts looked at in turn. */
    const size_t stride = 1 + stepper->contacts.count / 64;
    for (size_t i = stepper->tally.steps % stride; i < stepper->contacts.count && !stepper->warned_of_step;
         i += stride) {
        if (!is_coarse(stepper, &stepper->contacts.items[i])) continue;
        stepper->warned_of_step = true;
        journal_warn(
            stepper->journal,
            "the step of %g s is too coarse for the lasting contacts, and cuts bounces short; use a step of %.3g s",
            stepper->scales.step, impulse_advised_step(stepper));
    }
}

static carom_status fail_overflow(const Stepper *stepper, Fault *fault)
{
    const Body *bodies = stepper->bodies.items;
    size_t worst = 0;
    for (size_t i = 0; i < stepper->bodies.count; i++) {
        if (!(vec3_size(bodies[i].position) + vec3_size(bodies[i].velocity) <=
              vec3_size(bodies[worst].position) + vec3_size(bodies[worst].velocity)))
            worst = i;
    }
    return fail(fault, CAROM_RUN_FAILED,
                "body %s is too fast or too far away to compute with at t = %.9g; give an earlier end time",
                NAME_OF(stepper->setup, bodies[worst].id), stepper->tally.time);
}

static carom_status fail_wedged(const Stepper *stepper, Fault *fault)
{
    return fail(
        fault, CAROM_RUN_FAILED,
        "%s and %s are wedged at t = %.9g, and their impacts do not end; give them room, or use the spring model",
        NAME_OF(stepper->setup, stepper->wedged_pair[0]), NAME_OF(stepper->setup, stepper->wedged_pair[1]),
        stepper->tally.time);
}

static carom_status take_step(Stepper *stepper, Fault *fault)
{
    stepper->sums = (Sums){0};
    stepper->span = is_on_the_step(stepper) ? stepper->scales.step : end_of_step(stepper) - stepper->tally.time;
    stepper->duration = stepper->span;
    stepper->eventful = false;
    if (stepper->scales.has_drag) impulse_apply_drag(stepper);
    impulse_find_pairs(stepper);
    if (stepper->out_of_memory) return fail_memory(fault);
    if (stepper->peak_speed == INFINITY) return fail_overflow(stepper, fault);

    stepper->had_contacts = stepper->contacts.count > 0;
    if (stepper->had_contacts) {
        impulse_hold_landings(stepper);
        impulse_hold_gaps(stepper);
    }
    (stepper->setup->impulse.overlap_detection ? impulse_resolve_overlaps : impulse_sweep)(stepper);
    impulse_fly_all(stepper);
    impulse_hold_velocities(stepper);
    if (stepper->scales.has_drag) impulse_apply_drag(stepper);
    impulse_review_contacts(stepper);
    book_step(stepper);
    audit_step(stepper);
    impulse_drain_and_pour(stepper);
    if (stepper->out_of_memory) return fail_memory(fault);
    return stepper->wedged ? fail_wedged(stepper, fault) : CAROM_OK;
}

/* The proof may look at every pair, so a larger scene tries it less often. */
static bool is_time_to_look_for_the_end(const Stepper *stepper)
{
    const size_t count = stepper->bodies.count;
    return stepper->tally.steps % (16 + count / 4) == 0 || (count <= 32 && stepper->eventful);
}

carom_status impulse_advance(Stepper *stepper, const Goal *goal, Halt *halt, Fault *fault)
{
    const uint64_t recorded = stepper->journal->recorded;
    for (;;) {
        if (stepper->stopped || stepper->tally.collisions >= goal->collisions) {
            *halt = stepper->stopped ? HALT_CONTACT : HALT_PAUSED;
        } else if (stepper->setup->stop.rest && impulse_at_rest(stepper)) {
            *halt = HALT_REST;
        } else if (step_reaches(stepper->tally.time, stepper->scales.step, goal->time)) {
            *halt = HALT_ARRIVED;
        } else if (stepper->tally.effort >= goal->effort ||
                   (goal->one_event && stepper->journal->recorded != recorded)) {
            *halt = HALT_PAUSED;
        } else if (goal->may_finish && is_time_to_look_for_the_end(stepper) && impulse_has_finished(stepper)) {
            *halt = HALT_FINISHED;
        } else {
            TRY(take_step(stepper, fault));
            continue;
        }
        return CAROM_OK;
    }
}
