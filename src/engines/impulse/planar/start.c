#include "engines/impulse/planar/start.h"

#include "engines/impulse/planar/contacts.h"
#include "engines/impulse/planar/flight.h"
#include "engines/impulse/planar/narrow_phase.h"
#include "engines/impulse/planar/neighbours.h"
#include "engines/impulse/planar/parts.h"
#include "engines/impulse/planar/springs.h"
#include "space/geometry.h"

bool planar_take_state(Planar *planar, const State *state)
{
    const Setup *setup = planar->setup;
    planar->has = influences_of(setup);
    planar->periodic = isfinite(box_shortest_period(&setup->box));
    planar->totals = state->totals;
    planar->sweeps = state->record.sweeps;
    planar->applied = allocate(setup->kind_count, sizeof *planar->applied);
    planar->walls = allocate(setup->wall_count, sizeof *planar->walls);
    planar->wall_impulses = allocate(setup->wall_count, sizeof *planar->wall_impulses);
    planar->sleeping_loads = allocate(setup->wall_count, sizeof *planar->sleeping_loads);
    if (planar->applied == NULL || planar->walls == NULL || planar->wall_impulses == NULL ||
        planar->sleeping_loads == NULL || !flow_init(&planar->flow, setup))
        return false;
    for (size_t w = 0; w < setup->wall_count; w++) {
        planar->walls[w] = state->walls[w];
        planar->wall_impulses[w] = state->wall_impulses[w];
    }
    flow_copy(&planar->flow, &state->flow, setup);
    if (!planar_admit_walls(planar)) return false;
    planar_set_forces(planar, planar_time(planar));
    return planar_admit_bodies(planar, state->bodies.items, state->bodies.count) && planar_admit_ties(planar, state);
}

/* ---- The step ---- */

/* In radians a second: how fast the quickest spring, motor or link turns. */
static double pace_of_links(const Planar *planar)
{
    double pace = planar->spring_frequency / 2;
    for (uint32_t i = 0; i < planar->ties.count; i++) {
        const Tie *tie = &planar->ties.items[i];
        if (tie->broken || tie->kind == LINK_WELD) continue;
        const Twist a = planar->movers[tie->parties[0]].twist, b = planar->movers[tie->parties[1]].twist;
        const double swing = vec2_length(vec2_sub(a.linear, b.linear)) / planar_tie_size(planar, i);
        pace = greater(greater(fabs(link_of(planar, i)->spin), tie->kind == LINK_SLIDER ? 0 : swing), pace);
        if (tie->kind == LINK_HINGE) pace = greater(fabs(a.angular - b.angular) / 5, pace);
    }
    return pace;
}

/* The bodies' inertias need the scene's length, and the step needs them. */
static carom_status choose_step(Planar *planar, const State *state, Fault *fault)
{
    const StepRequest request = {.setup = planar->setup,
                                 .journal = planar->journal,
                                 .bodies = &state->bodies,
                                 .walls = state->walls,
                                 .time = state->totals.tally.time,
                                 .kept_step = state->under_way ? state->record.step : 0,
                                 .longest_step = INFINITY};
    planar->scales.length = impulse_measure_scene(&request).length;
    if (!planar_take_state(planar, state)) return fail_memory(fault);
    StepRequest limited = request;
    limited.longest_step = USUAL_SWING / pace_of_links(planar);
    return impulse_fit_step(&limited, &planar->scales, fault);
}

/* ---- Contacts ---- */

/* Of the pairs that fit a history, the one whose normal is nearest to its own. `sign` is -1 if they are turned round.
 */
static Pair *pair_of_history(Planar *planar, const ContactHistory *history, double *sign)
{
    const uint32_t a = planar_party_of(planar, history->a), b = planar_party_of(planar, history->b);
    if (a == NONE || b == NONE || (!is_free_body(planar, a) && !is_free_body(planar, b))) return NULL;
    const uint32_t body = is_free_body(planar, a) ? a : b;
    Pair *best = NULL;
    double best_fit = -INFINITY;
    FOR_PAIRS_OF(i, planar, body)
    {
        Pair *pair = &planar->pairs.items[i];
        if (other_of(pair->parties, body) != (body == a ? b : a)) continue;
        if (pair->piece != NONE && piece_within_wall(planar->setup->wall_set, pair->piece) != history->piece) continue;
        const double own_sign = pair->parties[0] == a ? 1 : -1;
        const double fit = own_sign * vec2_dot(pair->normal, vec2_of(history->normal)) -
                           fabs(pair->separation) / size_of(planar, pair);
        if (fit > best_fit) best = pair, best_fit = fit, *sign = own_sign;
    }
    return best;
}

/* The side that a thin body is on, and what rests on something, decide what the narrow phase finds. */
static void import_sides(Planar *planar, const State *state)
{
    for (const ContactHistory *history = state->contacts; history < state->contacts + state->contact_count; history++) {
        double sign;
        Pair *pair = pair_of_history(planar, history, &sign);
        if (pair == NULL) continue;
        if (!vec3_is_zero(history->normal)) pair->normal = vec2_scale(vec2_of(history->normal), sign);
        for (int side = 0; side < 2; side++)
            planar->parties[pair->parties[side]].supported |=
                history->lasting && planar->parties[pair->parties[side]].free;
    }
}

static void import_forces(Planar *planar, const State *state)
{
    for (const ContactHistory *history = state->contacts; history < state->contacts + state->contact_count; history++) {
        double sign;
        Pair *pair = history->lasting ? pair_of_history(planar, history, &sign) : NULL;
        if (pair == NULL || pair->held == 0) continue;
        const Vec2 force = vec2_scale(vec2_of(history->force), sign);
        if (pair->closed == 0) pair->closed = pair->held & 1 ? 1 : 2;
        for (int k = 0; k < 2; k++)
            pair->forces[k] =
                pair->closed >> k & 1 ? greater(vec2_dot(force, pair->normal), 0) / (pair->closed == 3 ? 2 : 1) : 0;
        pair->forces[FRICTION] = vec2_cross(pair->normal, force);
        pair->loaded = pair->closed;
        pair->lasting = true;
        pair->slipping = history->slipping;
    }
}

static carom_status check_placement(const Planar *planar, const State *state, Fault *fault)
{
    const Setup *setup = planar->setup;
    for (const Party *party = planar->parties + planar->first_body; party < planar->parties + planar->party_count;
         party++) {
        if (2 * party->radius <= box_shortest_period(&setup->box)) continue;
        return refuse(fault, setup->kinds[party->kind].place,
                      "body %s is wider than the periodic box, so it overlaps itself; make the box larger",
                      NAME_OF(setup, party->id));
    }
    if (planar->overlap_now <= greater(OVERLAP_LIMIT, state->totals.max_overlap) * (1 + SEARCH_MARGIN)) return CAROM_OK;
    const Party *a = &planar->parties[planar_party_of(planar, planar->deepest_pair[0])];
    const uint32_t other = planar_party_of(planar, planar->deepest_pair[1]);
    const Pair pair = {.parties = {(uint32_t)(a - planar->parties), other}};
    return refuse(fault, setup->kinds[(is_body(planar, other) ? &planar->parties[other] : a)->kind].place,
                  "%s and %s overlap by %.6g m; move them apart", NAME_OF(setup, a->id),
                  NAME_OF(setup, planar->deepest_pair[1]), planar->overlap_now * size_of(planar, &pair));
}

carom_status planar_start(Planar *planar, const State *state, Fault *fault)
{
    TRY(choose_step(planar, state, fault));
    for (uint32_t i = (uint32_t)planar->first_body; i < planar->party_count; i++) {
        const Twist twist = planar->movers[i].twist;
        planar->peak_speed =
            greater(rough_length(twist.linear) + fabs(twist.angular) * planar->parties[i].radius, planar->peak_speed);
    }
    for (uint32_t i = 0; i < planar->ties.count; i++) {
        Tie *tie = &planar->ties.items[i];
        if (tie->kind != LINK_STRING || tie->broken) continue;
        tie->slack =
            planar_tie_geometry(planar, i, planar->movers).length < (1 - TAUT_STRAIN) * link_of(planar, i)->length;
    }
    planar_plan_step(planar, planar_time(planar));
    planar->span = planar->next_span;
    planar_list_pairs(planar);
    planar_narrow_phase(planar);
    if (state->contact_count > 0 && !planar->out_of_memory) {
        import_sides(planar, state);
        planar->totals = state->totals;
        planar_narrow_phase(planar);
        import_forces(planar, state);
    }
    planar->sums = (Sums){0};
    planar->eventful = planar->solved_in_full = true;
    return planar->out_of_memory ? fail_memory(fault) : check_placement(planar, state, fault);
}
