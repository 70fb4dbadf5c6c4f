#include "engines/impulse/planar/checks.h"

#include "engines/impulse/diagnostics.h"
#include "engines/impulse/planar/colours.h"
#include "engines/impulse/planar/parts.h"
#include "engines/impulse/planar/sweep.h"
#include "engines/impulse/planar/ties.h"
#include "space/geometry.h"

/* A light body under a heavy one sinks by about their ratio times the fall in a step, over the number of sweeps. */
static double step_for_the_masses(const Planar *planar)
{
    const double sweeps = is_crowd(planar) ? 10 : 300;
    double lightest = INFINITY, heaviest = 0;
    for (const Party *party = planar->parties; party < planar->parties + planar->party_count; party++)
        if (party->free) lightest = lesser(party->mass, lightest), heaviest = greater(party->mass, heaviest);
    return sqrt(GENTLE_OVERLAP * planar->scales.length * sweeps * lightest / (heaviest * planar->scales.acceleration));
}

/* A light body that sinks under a heavy one is squeezed out long before the overlap would fail the audit. The step for
 * the masses is a rough one, so one near it is blamed too. */
static bool is_overloaded(const Planar *planar, double overlap)
{
    return !is_crowd(planar) && overlap > OVERLOADED_OVERLAP && step_for_the_masses(planar) < 3 * planar->scales.step;
}

/* The tension may be far from its peak when the links first give, so this goes by all the weight that they could bear.
 */
static double step_for_the_tension(const Planar *planar)
{
    double shakiness = 0;
    for (const Tie *tie = planar->ties.items; tie < planar->ties.items + planar->ties.count; tie++)
        if (!tie->broken) shakiness = greater(tie->shakiness, shakiness);
    const double tension = SWUNG_WEIGHTS * planar->free_mass * planar->scales.acceleration;
    return MOST_PARTS / 4.0 * DIRECT_SWING / sqrt(shakiness * tension);
}

static bool links_are_strained(const Planar *planar)
{
    return planar->strain_now > STRAINED_LINK || planar_parts_needed(planar) > MOST_PARTS;
}

static double added_energy(const Planar *planar)
{
    return -(planar->solver_loss + planar->sums.dissipated);
}

static bool has_added_energy(const Planar *planar)
{
    return added_energy(planar) > ADDED_ENERGY_LIMIT * planar->totals.peak_energy;
}

double planar_advised_step(const Planar *planar)
{
    const double step = planar->scales.step;
    double share = has_added_energy(planar) ? 0.25 : 1;
    if (planar->totals.max_overlap > STRAINED_OVERLAP || is_overloaded(planar, planar->totals.max_overlap))
        share = lesser(
            lesser(step_for_the_masses(planar) / step, sqrt(GENTLE_OVERLAP / planar->totals.max_overlap) / 2), share);
    if (planar->strain_now > STRAINED_LINK) share = lesser(sqrt(GENTLE_OVERLAP / planar->strain_now), share);
    if (planar_parts_needed(planar) > MOST_PARTS) share = lesser(MOST_PARTS / 4.0 / planar_parts_needed(planar), share);
    if (links_are_strained(planar)) share = lesser(step_for_the_tension(planar) / step, share);
    const double fall = planar->scales.acceleration * square(step) / 2 / planar->scales.length;
    if (fall > COARSE_FALL) share = lesser(sqrt(GENTLE_OVERLAP / 10 / fall), share);
    return share < 1 && share > 0 ? impulse_round_step(greater(step * share, 1e-300)) : 0;
}

static bool is_coarse_for_contacts(const Planar *planar)
{
    const double step = planar->scales.step;
    if (planar->scales.acceleration * square(step) / 2 > COARSE_FALL * planar->scales.length)
        return batch_count_of(&planar->contact_colours) > 0;
    for (size_t k = 0; planar->has_moving_walls && k < planar->anchored.count; k++) {
        const Pair *pair = &planar->pairs.items[planar->anchored.items[k]];
        if (pair->piece != NONE && pair->lasting && wall_outpaces_step(wall_of(planar, pair->parties[1]), step))
            return true;
    }
    return false;
}

/* The ledger balances at any step, so a step that is too coarse has to show in other ways. */
void planar_audit_step(Planar *planar)
{
    Journal *journal = planar->journal;
    const StepScales *scales = &planar->scales;
    if (has_added_energy(planar))
        impulse_fail_audit_of_energy(journal, planar->ties.count > 0, added_energy(planar), planar_time(planar));
    if (planar->fell_short) journal_note_fallback(journal, FALLBACK_CAPPED_SOLVE);
    planar->solved_in_full = !planar->fell_short;
    planar->fell_short = false;
    const bool is_strained = links_are_strained(planar);
    const bool is_sunk =
        !planar->solved_in_full && (planar->overlap_now > (planar->parts > 2 ? JAMMED_OVERLAP : OVERLAP_LIMIT) ||
                                    is_overloaded(planar, planar->overlap_now));
    if (!planar->warned_of_step && is_coarse_for_contacts(planar)) {
        planar->warned_of_step = true;
        const double advised = planar_advised_step(planar);
        impulse_warn_of_coarse_contacts(journal, scales->step,
                                        advised > 0 ? advised : impulse_round_step(scales->step / 5));
    }
    if (planar->warned_of_load || !(is_strained || is_sunk)) return;
    const double advised = planar_advised_step(planar);
    planar->warned_of_load = true;
    if (is_strained) {
        journal_warn(journal,
                     "the step of %g s cannot hold the links at t = %.6g, as they are too stiff or bear too much for "
                     "their bodies' masses; use a step of %.3g s",
                     scales->step, planar_time(planar), advised);
    } else {
        journal_warn(journal,
                     "the step of %g s cannot hold %s and %s apart at t = %.6g, as they bear too much for their "
                     "masses; use a step of %.3g s",
                     scales->step, NAME_OF(planar->setup, planar->deepest_pair[0]),
                     NAME_OF(planar->setup, planar->deepest_pair[1]), planar_time(planar), advised);
    }
}

static carom_status check_growth(const Planar *planar, Fault *fault)
{
    const double widest = box_shortest_period(&planar->setup->box) / 2;
    for (const Party *party = planar->parties + planar->first_body; party < planar->parties + planar->party_count;
         party++) {
        const double late = party->free && party->growth > 0 ? (party->radius - widest) / party->growth : 0;
        if (late <= ON_THE_STEP * planar->scales.step) continue;
        return impulse_fail_outgrown(fault, planar->setup, party->id, planar_time(planar) - late);
    }
    return CAROM_OK;
}

/* Only a moving wall or growth can leave the bodies no room. */
static carom_status check_room(const Planar *planar, Fault *fault)
{
    const Setup *setup = planar->setup;
    bool is_driven = planar->has.growth;
    for (size_t w = 0; w < setup->wall_count && planar->overlap_now > JAMMED_OVERLAP; w++)
        is_driven |= wall_changes_place(&setup->walls[w]) && !wall_is_piston(&setup->walls[w]);
    const bool has_tried_all = planar->parts >= MOST_PARTS_FOR_CONTACTS || planar->overlap_now > 4 * OVERLAP_LIMIT;
    if (!is_driven || planar->overlap_now <= JAMMED_OVERLAP || planar->solved_in_full || !has_tried_all)
        return CAROM_OK;
    planar->journal->lacking = FEATURE_CRUSHING;
    return impulse_fail_wedged(fault, setup, planar->deepest_pair[0], planar->deepest_pair[1], planar_time(planar));
}

static carom_status check_pulleys(const Planar *planar, Fault *fault)
{
    for (size_t k = 0; k < planar->strings.count; k++) {
        const uint32_t index = planar->strings.items[k];
        const Link *link = link_of(planar, index);
        if (link->over_count == 0 || planar->ties.items[index].broken || planar->ties.items[index].slack) continue;
        const LinkGeometry geometry = planar_tie_geometry(planar, index, planar->movers);
        TRY(link_check_overrun(link, &geometry, planar->scales.step, planar_time(planar), fault));
    }
    return CAROM_OK;
}

static carom_status check_links(const Planar *planar, Fault *fault)
{
    TRY(check_pulleys(planar, fault));
    const uint32_t motor = planar_blocked_motor(planar), torn = planar_torn_tie(planar);
    if (motor != NONE) {
        return fail(fault, CAROM_RUN_FAILED,
                    "at t = %.12g the motor of link '%s' is blocked by a contact or a taut string, and no force would "
                    "keep it turning; give it room",
                    planar_time(planar), link_of(planar, motor)->name);
    }
    if (torn == NONE) return CAROM_OK;
    return fail(fault, CAROM_RUN_FAILED,
                "at t = %.9g a link of %s has come apart; unless motors or moving bodies force it to, use a step of "
                "%.3g s",
                planar_time(planar), NAME_OF(planar->setup, free_id_of_tie(planar, torn)), planar_advised_step(planar));
}

carom_status planar_check_step(const Planar *planar, Fault *fault)
{
    const Setup *setup = planar->setup;
    if (!(planar->peak_speed < INFINITY)) {
        return impulse_fail_too_fast(fault, setup, planar->parties[planar->fastest_body].id, planar_time(planar));
    }
    TRY(check_links(planar, fault));
    if (planar->laps_too_often) {
        return fail(fault, CAROM_RUN_FAILED,
                    "at t = %.9g a body goes round the periodic box too many times in a step; use a step of %.3g s",
                    planar_time(planar), impulse_round_step(planar->scales.step / 100));
    }
    if (planar_sweep_gave_up(planar)) {
        const double crossing = planar->scales.length / planar->peak_speed;
        return fail(fault, CAROM_RUN_FAILED,
                    "at t = %.9g the bodies are so fast that a step has too many impacts; use a step of %.3g s",
                    planar_time(planar), impulse_round_step(lesser(crossing, planar->scales.step) / 10));
    }
    if (planar->has.growth && planar->periodic) TRY(check_growth(planar, fault));
    return check_room(planar, fault);
}
