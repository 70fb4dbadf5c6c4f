#include "engines/rigid/settle.h"

#include "engines/rigid/books.h"
#include "engines/rigid/breaking.h"
#include "engines/rigid/contacts.h"
#include "engines/rigid/dynamics.h"
#include "engines/rigid/give_up.h"
#include "engines/rigid/impact.h"
#include "engines/rigid/mechanism.h"
#include "engines/rigid/places.h"
#include "engines/rigid/report.h"
#include "engines/rigid/roles.h"
#include "engines/rigid/scratch.h"
#include "engines/rigid/settle_ties.h"
#include "engines/rigid/settling.h"
#include "engines/rigid/tie_rows.h"

enum {
    MAX_ROUNDS = 10,
    CAPTURE_CHATTER = 200 /* After this many rapid events in a row, the speed of capture has doubled. */
};

Contact *first_unsettled(const Rigid *rigid)
{
    for (size_t i = 0; i < member_count(rigid); i++) {
        if (member_at(rigid, i)->cause != CAUSE_NONE) return member_at(rigid, i);
    }
    return NULL;
}

/* ---- Gathering the island ---- */

static bool island_has_cause(Island island, Cause cause)
{
    for (size_t i = 0; i < island.count; i++) {
        if (island.contacts[i]->cause == cause) return true;
    }
    return false;
}

static bool find_island(Rigid *rigid, const Contact *contact, Island *island)
{
    if (!list_members(rigid)) return false;
    sort_into_islands(rigid, rigid->members, member_count(rigid));
    size_t first = 0;
    while (rigid->members[first]->label != contact->label) first++;
    *island = leading_island(rigid->members + first, member_count(rigid) - first);
    return true;
}

/* In ascending order. */
static void list_parts(Rigid *rigid, Settling *settling)
{
    const Island island = settling->island;
    uint32_t *parts = settling->parts = rigid->part_list;
    for (size_t i = 0; i < 2 * island.count; i++) {
        const uint32_t index = island.contacts[i % island.count]->part[i / island.count];
        if (rigid->parts[index].marked) continue;
        rigid->parts[index].marked = true;
        size_t place = settling->part_count++;
        for (; place > 0 && parts[place - 1] > index; place--) parts[place] = parts[place - 1];
        parts[place] = index;
    }
    for (size_t i = 0; i < settling->part_count; i++) rigid->parts[parts[i]].marked = false;
}

/* Events that are closer than this follow one another almost at once. */
static double moment_of(const Settling *settling)
{
    return settling->acceleration > 0 ? CHATTER_OF_FALL * sqrt(settling->size / settling->acceleration)
                                      : CHATTER_OF_CROSSING * settling->size / settling->speed;
}

/* Counts the events in a row that have followed one another almost at once. The speed of capture rises with the count,
 * which ends chatter that does not die away by itself. */
static uint32_t count_chatter(const Rigid *rigid, const Settling *settling)
{
    const double moment = moment_of(settling);
    uint32_t chatter = 0;
    for (size_t i = 0; i < settling->part_count; i++) {
        const Part *part = &rigid->parts[settling->parts[i]];
        if (part->free && rigid->tally.time - part->settled_at <= moment && part->chatter >= chatter)
            chatter = part->chatter + 1;
    }
    return chatter;
}

/* The same for a pile that rattles on through short lulls, any of which would end its chatter. Each event of three
 * contacts or more adds one, and each moment that passes takes one off. */
static double count_backlog(const Rigid *rigid, const Settling *settling)
{
    const double moment = moment_of(settling);
    double backlog = 0;
    for (size_t i = 0; i < settling->part_count; i++) {
        const Part *part = &rigid->parts[settling->parts[i]];
        const double left = part->backlog - (rigid->tally.time - part->settled_at) / moment;
        if (part->free && left > backlog) backlog = left;
    }
    return backlog + (settling->island.count > 2);
}

static void remember_contact(const Settling *settling, Contact *contact)
{
    contact->previous =
        (PreviousContact){contact_lasts(contact), contact->sliding, contact->force[0] + contact->force[1],
                          contact->force[FRICTION], contact->manifold.normal};
    contact->captured_speed = 0;
    contact->struck &= settling->resumed;
    contact->announced &= settling->resumed;
}

/* An island that is too large to solve is still prepared, so that it can be named. */
static void prepare_ties(Rigid *rigid, Settling *settling, bool fits)
{
    const Island island = settling->island;
    rigid->mechanism.count = 0;
    for (size_t i = 0; i < island.count; i++) {
        Contact *contact = island.contacts[i];
        settling->resisted |= contact->kind == CONTACT_TABLE || contact->rolling_radius > 0;
        if (contact->kind == CONTACT_TOUCH) continue;
        settling->tied = true;
        contact->touching = tie_touching_distance(rigid, tie_of(rigid, contact));
        contact_measure(rigid, contact, rigid->poses);
    }
    if (!fits || island.contacts[0]->kind != CONTACT_HOLD) return;
    mechanism_choose(rigid, island);
    mechanism_factor(rigid, island);
    rigid->tally.effort += dynamics_effort(island);
}

static void prepare_island(Rigid *rigid, Settling *settling, bool fits)
{
    prepare_ties(rigid, settling, fits);
    if (fits && island_has_cause(settling->island, CAUSE_RESTART)) {
        dynamics_close_gaps(rigid, settling->island);
        prepare_ties(rigid, settling, fits);
    }
    list_parts(rigid, settling);
    settling_take_scales(rigid, settling);
    settling->chatter = count_chatter(rigid, settling);
    settling->backlog = count_backlog(rigid, settling);
    settling->capture_factor = 1 + square(settling->chatter / (double)CAPTURE_CHATTER);
    if (settling->chatter >= CAPTURE_CHATTER) note_fallback(rigid, FALLBACK_RAISED_CAPTURE);
    settling_load_velocities(rigid, settling);
    for (size_t i = 0; i < settling->island.count; i++) {
        Contact *contact = settling->island.contacts[i];
        remember_contact(settling, contact);
        if (contact->kind != CONTACT_TOUCH) {
            settling_set_contact_speeds(settling, contact);
            continue;
        }
        settling_measure(rigid, settling, contact, rigid->twists, NULL);
        penetration_note(rigid, &rigid->books.deepest, contact_pair(contact), contact->manifold.gap);
    }
    mark_hidden_points(rigid, settling->island);
    rigid->tally.effort += 10 * settling->island.count + rigid->tracked_count / 8;
}

/* ---- Settling it ---- */

/* Through a chain of levers, a contact can be slower than the speed of capture and yet belong to a real motion,
 * which capturing it would stop. Then only much slower contacts are captured. */
static Capture capture_gently(Rigid *rigid, Settling *settling, double usual_speed)
{
    const bool may_refuse = settling->capture_factor > LEAST_CAPTURE_FACTOR;
    const Capture capture = roles_capture(rigid, settling, may_refuse ? MOST_LEVERAGE * usual_speed : INFINITY);
    if (capture != CAPTURE_REFUSED) return capture;
    note_fallback(rigid, FALLBACK_GENTLE_CAPTURE);
    settling->capture_factor /= MOST_LEVERAGE;
    settling_set_speeds(settling);
    return capture;
}

/* Forces are inconsistent where sliding friction jams, or where a body in a tight fit is turning ever so slightly.
 * This stops either. */
static CoulombOutcome unjam(Rigid *rigid, Settling *settling, int attempt, double usual_speed)
{
    const CoulombOutcome outcome = impact_by_friction(rigid, settling, attempt);
    if (coulomb_broke_off(outcome)) return outcome;
    note_fallback(rigid, FALLBACK_UNJAMMED);
    roles_close_slow_points(settling->island);
    roles_capture(rigid, settling, MOST_LEVERAGE * usual_speed);
    return COULOMB_SOLVED;
}

/* Capturing a contact changes the velocities a little, and so the forces, which are then found again. */
static CoulombOutcome find_roles(Rigid *rigid, Settling *settling)
{
    CoulombOutcome outcome =
        island_has_cause(settling->island, CAUSE_JAM) ? COULOMB_INCONSISTENT : roles_choose(rigid, settling);
    double usual_speed = 0;
    for (size_t i = 0; i < settling->island.count; i++)
        usual_speed = greater(usual_speed, settling->island.contacts[i]->capture_speed);
    for (int rounds = 0, jolts = 0; !coulomb_broke_off(outcome);) {
        if (outcome == COULOMB_INCONSISTENT && settling->quiet) break;
        if (outcome == COULOMB_SOLVED) {
            const Capture capture = capture_gently(rigid, settling, usual_speed);
            if (capture == CAPTURE_SLIGHT) break;
            if (capture == CAPTURE_NOTICEABLE && ++rounds == MAX_ROUNDS) {
                note_fallback(rigid, FALLBACK_UNSETTLED_CAPTURE);
                break;
            }
        } else {
            if (jolts == MAX_JOLTS) break;
            outcome = unjam(rigid, settling, jolts++, usual_speed);
            if (outcome != COULOMB_SOLVED) break;
        }
        outcome = roles_choose(rigid, settling);
    }
    return outcome;
}

/* A run that stops leaves as lasting the contacts that have been reported so. */
static void restore_contacts(Island island)
{
    roles_open_all(island);
    for (size_t i = 0; i < island.count; i++) {
        Contact *contact = island.contacts[i];
        if (!contact->previous.lasting || !contact_is_unilateral(contact)) continue;
        contact->role[0] = ROLE_SOLVED;
        contact->force[0] = contact->previous.load;
        contact->force[FRICTION] = contact->previous.friction;
        contact->sliding = contact->previous.sliding;
    }
}

static void finish(Rigid *rigid, const Settling *settling)
{
    dynamics_close_gaps(rigid, settling->island);
    for (size_t i = 0; i < settling->part_count; i++) {
        Part *part = &rigid->parts[settling->parts[i]];
        part->settled_at = rigid->tally.time;
        part->settled_place = rigid->poses[settling->parts[i]].position;
        part->settled_velocity = rigid->poses[settling->parts[i]].velocity;
        part->chatter = settling->chatter;
        part->backlog = settling->backlog;
    }
    for (size_t i = 0; i < settling->island.count; i++) settling->island.contacts[i]->cause = CAUSE_NONE;
    if (settling->tied) ties_note_overloads(rigid, settling->island);
}

static carom_status resolve_impacts(Rigid *rigid, Settling *settling, Fault *fault)
{
    TRY(settle_ties(rigid, settling, fault));
    if (settling->held_back || settling->interrupted || !impact_is_due(rigid, settling)) return CAROM_OK;
    settling->held_back = settling->quiet;
    const CoulombOutcome outcome = settling->held_back ? COULOMB_SOLVED : impact_resolve_island(rigid, settling);
    return outcome == COULOMB_SOLVED || settling->held_back ? CAROM_OK : give_up(rigid, settling, outcome, fault);
}

static carom_status settle_once(Rigid *rigid, const Contact *contact, Settling *settling, Fault *fault)
{
    rigid->problem.fallbacks = 0;
    if (!find_island(rigid, contact, &settling->island)) return fail_memory(fault);
    terms_list_walls(rigid);
    const bool fits = !island_is_too_large(rigid, settling->island);
    if (fits && !scratch_reserve(rigid, settling->island)) return fail_memory(fault);
    prepare_island(rigid, settling, fits);
    TRY(check_island(rigid, settling, fault));
    TRY(resolve_impacts(rigid, settling, fault));
    if (settling->held_back || settling->interrupted) return CAROM_OK;

    /* If no forces are consistent, all contacts are opened. The bodies then strike one another a moment later, and an
     * impact always has an answer. */
    const CoulombOutcome outcome = find_roles(rigid, settling);
    if (coulomb_broke_off(outcome) || (outcome == COULOMB_INCONSISTENT && !settling->quiet && stops_early(rigid))) {
        restore_contacts(settling->island);
        return give_up(rigid, settling, outcome, fault);
    }
    if (outcome == COULOMB_INCONSISTENT) {
        roles_open_all(settling->island);
        note_fallback(rigid, FALLBACK_OPENED_CONTACTS);
    }
    settling->held_back = outcome == COULOMB_INCONSISTENT && settling->quiet;
    if (settling->held_back) return CAROM_OK;

    roles_finish(rigid, settling);
    if (!settling->quiet) report_changes(rigid, settling);
    finish(rigid, settling);
    books_check_event(rigid, contact);
    return CAROM_OK;
}

/* A weld is followed by its impact with no pause, as no state could tell that this is still to come. */
carom_status settle_island_of(Rigid *rigid, const Contact *contact, SettleManner manner, bool *held_back, Fault *fault)
{
    rigid->effort_limit = rigid->tally.effort + settling_budget(rigid);
    for (Settling last = {0}; contact != NULL;) {
        Settling settling = {.quiet = manner == SETTLE_QUIETLY, .struck = last.struck, .resumed = last.interrupted};
        TRY(settle_once(rigid, contact, &settling, fault));
        if (rigid->journal->out_of_memory) return fail_memory(fault);
        *held_back = settling.held_back;
        if (!settling.held_back) journal_note_fallbacks(rigid->journal, rigid->problem.fallbacks);
        if (!settling.goes_on) contact = first_fresh_weld(rigid);
        last = settling;
    }
    return CAROM_OK;
}
