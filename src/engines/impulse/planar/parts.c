#include "engines/impulse/planar/parts.h"

#include "engines/impulse/diagnostics.h"
#include "engines/impulse/planar/contacts.h"
#include "engines/impulse/planar/flight.h"
#include "engines/impulse/planar/mechanism.h"
#include "engines/impulse/planar/solver.h"

/* A part is cut into so many at a time. A tension that has outgrown the plan is rising fast, so two would not do. */
enum { CUTS = 3 };

double planar_parts_needed(const Planar *planar)
{
    return ceil(planar->scales.step * greater(sqrt(planar->shaking), planar->spring_frequency / SPRING_SWING));
}

/* The plan rounds the number of parts up, so this asks for half a part less, or round-off could add one. */
void planar_ask_for_parts(Planar *planar, double parts)
{
    const double pace = (lesser(parts, MOST_PARTS_FOR_CONTACTS) - 0.5) / planar->scales.step;
    planar->shaking = greater(square(pace), planar->shaking);
}

static bool leans_on_something(const Planar *planar, uint32_t body)
{
    FOR_PAIRS_OF(i, planar, body)
    {
        if (planar->pairs.items[i].loaded || planar->pairs.items[i].captured) return true;
    }
    return false;
}

/* To keep a turning corner clear, the opening solve lends a pair about the energy of that spin times the square of its
 * turn. The closing solve takes that back, unless an impact in between has carried it off. */
void planar_note_spinning_contacts(Planar *planar)
{
    if (planar->setup->impulse.step != 0 || is_crowd(planar)) return;
    const double most_lent = LENT_ENERGY * planar->totals.peak_energy, step = planar->scales.step;
    for (uint32_t i = (uint32_t)planar->first_body; i < planar->party_count; i++) {
        const Party *party = &planar->parties[i];
        if (party->shape == NULL || !party->free) continue;
        const double spin = planar->movers[i].twist.angular;
        const double lent = square(spin) / (2 * party->inverse_inertia) * square(spin * step);
        if (!(lent > most_lent) || !leans_on_something(planar, i)) continue;
        planar_ask_for_parts(planar, ceil(sqrt(lent / most_lent)));
    }
}

/* Tension comes and goes, so the number of parts falls slowly. */
void planar_plan_step(Planar *planar, double time)
{
    const double step = planar->scales.step;
    planar->parts = (uint32_t)clamp(greater(planar_parts_needed(planar), (double)planar->parts - 1), 1, MOST_PARTS);
    planar->next_span = (time_is_on_a_step(time, step) ? step : time_after_step(time, step) - time) / planar->parts;
}

/* Over a shorter span the contacts keep their targets, which then only close their gaps less. */
static void open_again(Planar *planar)
{
    planar_take_back_weight(planar);
    planar_weigh_down(planar);
    for (const Pair *pair = planar->pairs.items; pair < planar->pairs.items + planar->pairs.count; pair++)
        if (pair->slot != NONE) planar_load_lane(planar, pair, true, planar->span);
    planar_solve(planar, SOLVE_OPENING);
}

static bool can_cut(const Planar *planar)
{
    return 2 * planar->parts <= MOST_PARTS;
}

/* With it each link gives, under the whole weight, by a step's fall. */
static double compliance_of_straight_links(const Planar *planar)
{
    return square(planar->scales.step) / (2 * planar->free_mass);
}

void planar_let_links_give(Planar *planar)
{
    planar->compliance = compliance_of_straight_links(planar);
    journal_warn_once(planar->journal, "links that are pulled straight would bear an infinite force, so all give a "
                                       "little, and their forces depend on the step; give them some slack");
}

/* Rigid links in one line, as in a level bridge, bear a load across it only with a force that is infinite. The trial
 * gives too little to halve a force that any mass of the scene could ask for by itself, so it tells that from a heavy
 * load, unless the links are about to fly apart. */
static void give_if_pulled_straight(Planar *planar, Swing rigid)
{
    const double compliance = compliance_of_straight_links(planar);
    const bool is_last_resort = !can_cut(planar) && rigid.angle > 2 * MOST_SWING;
    planar->compliance = compliance / (is_last_resort ? 1 : square(planar->parts) * (double)planar->mechanism.count);
    open_again(planar);
    const bool is_straight = planar_mechanism_swing(planar).angle < rigid.angle / 2;
    planar->compliance = is_straight ? compliance : 0;
    open_again(planar);
    if (is_straight) impulse_warn_of_straight_links(planar->journal, planar->setup, free_id_of_tie(planar, rigid.tie));
}

static void cut_part(Planar *planar)
{
    const uint32_t cuts = planar->parts * CUTS <= MOST_PARTS ? CUTS : 2;
    planar->parts *= cuts;
    planar->duration = planar->span = planar->next_span /= cuts;
    open_again(planar);
}

void planar_hold_tension(Planar *planar)
{
    for (Swing swing; (swing = planar_mechanism_swing(planar)).angle > MOST_SWING && !planar->out_of_memory;) {
        if (planar->compliance == 0) {
            give_if_pulled_straight(planar, swing);
            if (!(planar_mechanism_swing(planar).angle > MOST_SWING)) return;
        }
        if (!can_cut(planar)) return;
        cut_part(planar);
    }
}
