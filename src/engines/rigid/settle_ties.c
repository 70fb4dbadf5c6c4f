#include "engines/rigid/settle_ties.h"

#include "engines/rigid/breaking.h"
#include "engines/rigid/explain_time.h"
#include "engines/rigid/give_up.h"
#include "engines/rigid/impact.h"
#include "engines/rigid/mechanism.h"
#include "engines/rigid/parts.h"
#include "engines/rigid/report_ties.h"
#include "engines/rigid/rows.h"
#include "engines/rigid/settling.h"
#include "engines/rigid/tie_rows.h"
#include "engines/rigid/ties.h"

/* ---- Contradictions ---- */

/* The fastest that a motor or a wall moves the end of a hold. */
static double driving_speed(const Rigid *rigid, Island holds)
{
    double fastest = 0;
    for (size_t i = 0; i < holds.count; i++) {
        const Contact *row = holds.contacts[i];
        const Part *second = &rigid->parts[row->part[1]];
        fastest = greater(fastest, fabs(row->target));
        if (!part_is_driven(second)) continue;
        const Tie *tie = tie_of(rigid, row);
        fastest = greater(fastest, second->top_speed + fabs(second->wall->spin.z) * (tie->arms[1] + tie->size));
    }
    return fastest;
}

/* Links alone never contradict one another, as they allow rest. With a drive, a redundant row may move although the
 * others hold. Or it may be all but redundant, and keep pace only as the mechanism races towards a dead point. */
static const Contact *find_contradicted(const Rigid *rigid, const Settling *settling)
{
    const Island holds = island_holds(settling->island);
    const double drive = driving_speed(rigid, holds);
    for (size_t i = 0; drive > 0 && i < holds.count; i++) {
        Contact *row = holds.contacts[i];
        if (row->role[0] == ROLE_SOLVED) continue;
        const double own = row->independence * settling->speed;
        if (own > DEAD_POINT * drive ||
            fabs(row_speed((Row){row, 0}, rigid->twists)) > CONTRADICTION * settling->speed + 4 * own)
            return row;
    }
    return NULL;
}

static carom_status check_rows(Rigid *rigid, const Settling *settling, Fault *fault)
{
    for (size_t i = 0; i < settling->island.count; i++) {
        const Contact *row = settling->island.contacts[i];
        if (row->kind == CONTACT_TOUCH) continue;
        if (row->cause == CAUSE_JAM) return give_up_on_tie(rigid, row, TIE_LOCKED, fault);
        if (row->kind == CONTACT_STRING && contact_lasts(row) && string_is_overrun(rigid, tie_of(rigid, row)))
            return give_up_on_tie(rigid, row, TIE_OVERRUN, fault);
    }
    return CAROM_OK;
}

/* ---- The impact of links themselves ---- */

Contact *first_fresh_weld(const Rigid *rigid)
{
    size_t first = rigid->tie_count;
    while (first > 0 && rigid->ties[first - 1].unreported) first--;
    return first < rigid->tie_count ? &rigid->tie_rows[rigid->ties[first].first_row] : NULL;
}

static const Contact *hardest_struck(Island island)
{
    const Contact *hardest = island.contacts[0];
    for (size_t i = 1; i < island.count; i++) {
        if (fabs(island.contacts[i]->impulse[0]) > fabs(hardest->impulse[0])) hardest = island.contacts[i];
    }
    return hardest;
}

/* Removes the velocities that links forbid: at a start, at a new weld, or after a singular pose. If that last takes a
 * real impulse, as for a weight between two rods in line, no finite force could have held the mechanism. */
static carom_status enforce_links(Rigid *rigid, Settling *settling, Fault *fault)
{
    const bool welds = first_fresh_weld(rigid) != NULL;
    bool starts = false;
    for (size_t i = 0; i < settling->island.count; i++)
        starts |=
            settling->island.contacts[i]->kind != CONTACT_TOUCH && settling->island.contacts[i]->cause == CAUSE_RESTART;
    bool noticeable;
    const CoulombOutcome outcome = impact_try_links(rigid, settling, starts || welds, &noticeable);
    const Contact *contradicted = find_contradicted(rigid, settling);
    if (contradicted != NULL) return give_up_on_tie(rigid, contradicted, TIE_CONTRADICTED, fault);
    settling->held_back = noticeable && settling->quiet;
    if (settling->held_back || !(noticeable || welds)) return CAROM_OK;
    if (outcome != COULOMB_SOLVED) return give_up(rigid, settling, outcome, fault);
    const double singular_loss = starts || welds ? 0 : rigid->new_terms[TERM_DISSIPATED];
    if (singular_loss > SINGULAR_LOSS * rigid->books.peak_energy)
        return give_up_on_tie(rigid, hardest_struck(settling->island), TIE_LOCKED, fault);
    rigid->books.round_off += SINGULAR_DOUBT * fabs(singular_loss);
    if (welds && impact_breaks_a_link(rigid, settling)) return CAROM_OK;
    if (welds) {
        report_welds(rigid, settling);
    } else {
        settling_keep_velocities(rigid, settling);
    }
    settling->struck |= starts || welds;
    settling_take_scales(rigid, settling);
    settling_set_speeds(settling);
    return CAROM_OK;
}

/* ---- Sticking ---- */

static bool sticks_now(const Rigid *rigid, Island island, const Contact *contact)
{
    return contact_law(rigid, contact)->sticky &&
           (point_hits(rigid, island, contact, 0, contact->frame[0].normal.speed) ||
            point_hits(rigid, island, contact, 1, contact->frame[1].normal.speed));
}

static void weld_hits(Rigid *rigid, Settling *settling)
{
    const Island island = settling->island;
    const Contact *first = NULL;
    for (size_t i = 0; i < island.count; i++) {
        Contact *contact = island.contacts[i];
        if (!sticks_now(rigid, island, contact)) continue;
        if (first == NULL) first = contact;
        settling->held_back |= settling->quiet || setup_stops_on_contact(rigid->setup, contact_id(rigid, contact, 0),
                                                                         contact_id(rigid, contact, 1));
    }
    if (first == NULL || settling->held_back) return;

    /* The contact will be gone when the weld is reported. */
    if (journal_wants_explanations(rigid->journal)) explain_time_of_contact(rigid, island, first);
    for (size_t i = 0; i < island.count; i++)
        island.contacts[i]->welding = sticks_now(rigid, island, island.contacts[i]);
    settling_interrupt(rigid, settling);

    /* A weld drops its pair's contacts from the list. */
    for (size_t i = 0; i < rigid->contact_count && !rigid->journal->out_of_memory;) {
        const bool welding = rigid->contacts[i].welding;
        if (welding) ties_weld(rigid, contact_pair(&rigid->contacts[i]));
        i = welding ? 0 : i + 1;
    }
}

carom_status settle_ties(Rigid *rigid, Settling *settling, Fault *fault)
{
    if (settling->tied) {
        if (!settling->quiet && force_breaks_a_link(rigid, settling)) return CAROM_OK;
        TRY(check_rows(rigid, settling, fault));
        TRY(enforce_links(rigid, settling, fault));
    }
    if (rigid->sticky && !settling->held_back && !settling->interrupted) weld_hits(rigid, settling);
    return CAROM_OK;
}
