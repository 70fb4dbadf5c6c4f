#include "engines/impulse/step.h"

#include "base/memory.h"
#include "engines/impulse/collapse.h"
#include "engines/impulse/contacts.h"
#include "engines/impulse/diagnostics.h"
#include "engines/impulse/drives.h"
#include "engines/impulse/facts.h"
#include "engines/impulse/flight.h"
#include "engines/impulse/jam.h"
#include "engines/impulse/landings.h"
#include "engines/impulse/leap.h"
#include "engines/impulse/order.h"
#include "engines/impulse/overlap_detection.h"
#include "engines/impulse/places.h"
#include "engines/impulse/population.h"
#include "engines/impulse/respond.h"
#include "engines/impulse/scales.h"
#include "engines/impulse/skin.h"
#include "engines/impulse/solver.h"
#include "engines/impulse/step_size.h"
#include "engines/impulse/swept.h"
#include "engines/impulse/tie_pace.h"
#include "engines/impulse/tie_review.h"
#include "rules/condition.h"

/* A step that has to be cut for more collapses than this, beside one for each body, shows that bodies are wedged. */
enum { MOST_CUTS = 64 };

/* A leap or a longer step is tried at every so many looks for the end, which keeps its cost to about 1% of a run. */
enum { LOOKS_TO_A_SHORT_CUT = 8 };

static bool is_on_the_step(const Stepper *stepper)
{
    return time_is_on_a_step(stepper->tally.time, stepper->scales.step);
}

static double end_of_step(const Stepper *stepper)
{
    return time_after_step(stepper->tally.time, stepper->scales.step);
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
}

static bool is_coarse(const Stepper *stepper, const Contact *contact)
{
    const double step = stepper->scales.step;
    const Pair pair = contact->pair;
    if (!is_held(contact)) return false;
    if (stepper->scales.acceleration * square(step) / 2 > COARSE_FALL * size_of(stepper, pair)) return true;
    return pair.b < 0 && wall_outpaces_step(wall_of(stepper, pair.b), step);
}

/* The ledger balances at any step, so a step that is too coarse has to show in other ways. */
static void audit_step(Stepper *stepper)
{
    if (contacts_added_energy(stepper)) {
        impulse_fail_audit_of_energy(stepper->journal, stepper->ties != NULL, -stepper->contact_loss,
                                     stepper->tally.time);
    }
    /* A large scene has its contacts looked at in turn. */
    const size_t stride = 1 + stepper->contacts.count / 64;
    for (size_t i = stepper->tally.steps % stride; i < stepper->contacts.count && !stepper->warned_of_step;
         i += stride) {
        if (!is_coarse(stepper, &stepper->contacts.items[i])) continue;
        stepper->warned_of_step = true;
        impulse_warn_of_coarse_contacts(stepper->journal, stepper->scales.step, impulse_advised_step(stepper));
    }
}

static carom_status fail_overflow(const Stepper *stepper, Fault *fault)
{
    const Body *bodies = stepper->bodies.items;
    size_t worst = 0;
    for (size_t i = 0; i < stepper->bodies.count; i++) {
        if (!(taxicab_length(bodies[i].position) + taxicab_length(bodies[i].velocity) <=
              taxicab_length(bodies[worst].position) + taxicab_length(bodies[worst].velocity)))
            worst = i;
    }
    return impulse_fail_too_fast(fault, stepper->setup, bodies[worst].id, stepper->tally.time);
}

/* The impulses that the contacts had at some point in a step. Later contacts come after them in the list. */
typedef struct {
    Vec3 *impulses;
    size_t count;
} KeptImpulses;

static KeptImpulses keep_impulses(Stepper *stepper)
{
    KeptImpulses kept = {allocate(stepper->contacts.count, sizeof *kept.impulses), 0};
    stepper->out_of_memory |= kept.impulses == NULL;
    for (; kept.impulses != NULL && kept.count < stepper->contacts.count; kept.count++)
        kept.impulses[kept.count] = contact_impulse(stepper, &stepper->contacts.items[kept.count]);
    return kept;
}

static void restore_impulses(Stepper *stepper, KeptImpulses kept)
{
    for (size_t i = 0; i < stepper->contacts.count; i++)
        set_contact_impulse(stepper, &stepper->contacts.items[i], i < kept.count ? kept.impulses[i] : vec3(0, 0, 0));
    release(kept.impulses);
}

/* The contacts have had their first impulses for this step, so these come on top, and are no guide to the next. */
static void stop_collapse(Stepper *stepper)
{
    impulse_hold_collapse(stepper, stepper->culprit);
    impulse_follow_places(stepper, 0);
    impulse_hold_landings(stepper);
    const KeptImpulses kept = keep_impulses(stepper);
    impulse_scale_impulses(stepper, 0);
    impulse_hold_gaps(stepper);
    for (size_t i = 0; i < stepper->contacts.count; i++) {
        const Contact *contact = &stepper->contacts.items[i];
        if (contact->pair.b < 0) continue;
        stepper->sums.virial +=
            vec3_dot(impulse_approach(stepper, contact->pair, 0).offset, contact_impulse(stepper, contact));
    }
    restore_impulses(stepper, kept);
}

/* Takes the bodies to the end of the step, or to where the sweep ends it early. */
static void move_bodies(Stepper *stepper)
{
    const bool collapsing = stepper->collapsing;
    stepper->collapsing = false;
    impulse_find_pairs(stepper);
    if (stepper->out_of_memory || stepper->peak_speed == INFINITY) return;
    if (stepper->scales.has_points && stepper->scales.has_pieces) impulse_restore_skins(stepper);
    impulse_follow_places(stepper, 0);
    stepper->had_contacts = collapsing || stepper->contacts.count > 0 || has_ties(stepper);
    if (collapsing) {
        stop_collapse(stepper);
    } else if (stepper->had_contacts) {
        impulse_hold_landings(stepper);
        impulse_hold_gaps(stepper);
    }
    (stepper->setup->impulse.overlap_detection ? impulse_resolve_overlaps : impulse_sweep)(stepper);
    impulse_fly_all(stepper);
    stepper->tally.effort += 8 + stepper->bodies.count;
}

/* Afterwards the clock, `span` and `duration` are again those of the whole step. */
static void move_through_collapses(Stepper *stepper)
{
    const double start = stepper->tally.time, span = stepper->span;
    double done = 0;
    stepper->cuts = 0;
    move_bodies(stepper);
    while (stepper->collapsing && !stepper->wedged) {
        stepper->wedged = stepper->cuts++ > MOST_CUTS + stepper->bodies.count;
        if (stepper->wedged) break;
        done += stepper->duration;
        stepper->tally.time = start + done;
        stepper->duration = stepper->span = greater(span - done, LEAST_REMAINDER * span);
        move_bodies(stepper);
    }
    stepper->duration =
        stepper->duration == stepper->span && !stepper->wedged ? span : lesser(done + stepper->duration, span);
    stepper->tally.time = start;
    stepper->span = span;
}

static void move_and_hold(Stepper *stepper)
{
    if (stepper->scales.has.drag) impulse_apply_drag(stepper);
    if (stepper->scales.has.drives) impulse_apply_torques(stepper);
    move_through_collapses(stepper);
    if (stepper->out_of_memory || stepper->peak_speed == INFINITY) return;
    if (stepper->ties != NULL) stepper->ties->late = stepper->duration;
    impulse_follow_places(stepper, stepper->duration);
    if (stepper->scales.has.drives) impulse_apply_torques(stepper);
    impulse_hold_velocities(stepper);
    if (stepper->touchdowns.count > 0) impulse_add_touchdowns(stepper);
    if (stepper->scales.has.drag) impulse_apply_drag(stepper);
    if (stepper->ties == NULL) return;
    impulse_review_ties(stepper);
    stepper->ties->late = 0;
}

/* Between steps, an impulse is always that of half a whole step. */
static void move_in_a_short_step(Stepper *stepper)
{
    const double share = stepper->span / stepper->scales.step;
    const KeptImpulses kept = share < SLIVER_OF_A_STEP ? keep_impulses(stepper) : (KeptImpulses){0};
    impulse_scale_impulses(stepper, share);
    move_and_hold(stepper);
    if (share < SLIVER_OF_A_STEP) {
        restore_impulses(stepper, kept);
    } else {
        impulse_scale_impulses(stepper, 1 / share);
    }
}

static carom_status take_step(Stepper *stepper, Fault *fault)
{
    const bool whole = is_on_the_step(stepper);
    stepper->sums = (Sums){0};
    stepper->duration = stepper->span = whole ? stepper->scales.step : end_of_step(stepper) - stepper->tally.time;
    stepper->eventful = false;
    if (stepper->scales.has.drives) impulse_drive_step(stepper);
    if (stepper->ties != NULL) impulse_begin_tied_step(stepper);
    impulse_note_order(stepper);
    (whole ? move_and_hold : move_in_a_short_step)(stepper);
    impulse_restore_order(stepper);
    if (stepper->out_of_memory) return fail_memory(fault);
    if (stepper->peak_speed == INFINITY) return fail_overflow(stepper, fault);
    if (stepper->scales.periodic) impulse_check_periodic_room(stepper);
    impulse_review_contacts(stepper);
    book_step(stepper);
    audit_step(stepper);
    if (stepper->scales.has.drives) impulse_set_forces(stepper, stepper->tally.time);
    if (stepper->wedged) return impulse_fail_jammed(stepper, fault);
    if (stepper->ties != NULL) {
        impulse_keep_pace(stepper, false);
        TRY(impulse_check_ties_held(stepper, fault));
    }
    impulse_drain_and_pour(stepper);
    return stepper->out_of_memory ? fail_memory(fault) : CAROM_OK;
}

static bool has_finished(Stepper *stepper)
{
    const bool leaps = stepper->leap != NULL;
    return is_time_to_look_for_the_end(stepper->tally.steps, stepper->bodies.count, stepper->eventful && !leaps) &&
           (leaps || impulse_has_finished(stepper));
}

/* A scene that gives its own step gets every one of them. */
static void look_for_a_short_cut(Stepper *stepper)
{
    const uint64_t steps = stepper->tally.steps;
    if (stepper->setup->impulse.step != 0 || steps == 0 ||
        steps % (LOOKS_TO_A_SHORT_CUT * steps_between_looks(stepper->bodies.count)) != 0 || !is_on_the_step(stepper))
        return;
    if (!impulse_try_leap(stepper) && stepper->setup->automatic) impulse_lengthen_step(stepper);
}

/* A run that may finish does so at its next look, as it would if it stepped. */
static carom_status leap_towards(Stepper *stepper, const Goal *goal, Fault *fault)
{
    const double step = stepper->scales.step;
    const uint64_t interval = steps_between_looks(stepper->bodies.count),
                   to_look = interval - stepper->tally.steps % interval;
    const double look = (rint(stepper->tally.time / step) + (double)to_look) * step;
    const double time = goal->may_finish ? lesser(look, goal->time) : goal->time;
    if (time > MOST_STEPS * step) {
        return fail(fault, CAROM_RUN_FAILED,
                    "the run would take %.3g steps of %g s; use a longer step or an earlier end", time / step, step);
    }
    impulse_leap_to(stepper, time);
    return CAROM_OK;
}

static carom_status go_on(Stepper *stepper, const Goal *goal, Fault *fault)
{
    if (stepper->leap == NULL) look_for_a_short_cut(stepper);
    if (stepper->out_of_memory) return fail_memory(fault);
    return stepper->leap != NULL ? leap_towards(stepper, goal, fault) : take_step(stepper, fault);
}

static bool condition_holds(const Stepper *stepper)
{
    const Condition *when = &stepper->setup->stop.when;
    if (!condition_is_set(when)) return false;
    const int64_t index = state_find_body(&(State){.bodies = stepper->bodies}, when->body);
    return index >= 0 && condition_margin(stepper->setup, &stepper->bodies.items[index]) < 0;
}

carom_status impulse_advance(Stepper *stepper, const Goal *goal, Halt *halt, Fault *fault)
{
    const uint64_t recorded = stepper->journal->recorded;
    for (;;) {
        if (stepper->stopped || stepper->tally.collisions >= goal->collisions) {
            *halt = stepper->stopped ? HALT_CONTACT : HALT_PAUSED;
        } else if (condition_holds(stepper)) {
            *halt = HALT_WHEN;
        } else if (stepper->setup->stop.rest && stepper->leap == NULL && impulse_at_rest(stepper)) {
            *halt = HALT_REST;
        } else if (step_reaches(stepper->tally.time, stepper->scales.step, goal->time)) {
            *halt = HALT_ARRIVED;
        } else if (stepper->tally.effort >= goal->effort ||
                   (goal->one_event && stepper->journal->recorded != recorded)) {
            *halt = HALT_PAUSED;
        } else if (goal->may_finish && has_finished(stepper)) {
            *halt = HALT_FINISHED;
        } else {
            TRY(go_on(stepper, goal, fault));
            continue;
        }
        return CAROM_OK;
    }
}
