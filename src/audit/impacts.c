/* Gathers the parties to each impact of a window, and decides how closely it can be checked. */
#include "audit/impacts.h"

#include "audit/leg.h"
#include "audit/tolerances.h"
#include "base/memory.h"
#include <float.h>

/* Solving an impact again costs as much as the engine spent on it, so only the first few of a window are. */
enum { MOST_SOLVES = 4 };

static bool find_party(const AuditWindow *window, const Setup *setup, int64_t id, const carom_state *state, double time,
                       Party *party)
{
    double known_at;
    const Body *body = id < 0 ? NULL : window_find_body(window, id, &known_at);
    if (id < 0) *party = party_of_wall(setup, id, time, NULL);
    if (body != NULL) *party = party_of_body(setup, body, state, known_at - time);
    return id < 0 || body != NULL;
}

/* A gentle touch has no event, so only distance shows that there was none. */
static bool was_near_third(const AuditWindow *window, const Setup *setup, const SeenImpact *impact, size_t k)
{
    const Party *party = &impact->before[k];
    const double travel = greater(top_speed(party), top_speed(&impact->after[k])) * impact->duration;
    const double reach = 2 * travel + SOFT_CLEARANCE * party->diameter, end = impact->time + impact->duration;
    if (k == 0 && may_touch_twice(setup, party, &impact->before[1], reach)) return true;
    for (const Leg *leg = window->legs; leg < window->legs + window->leg_count; leg++) {
        if (leg->id == impact->before[0].id || leg->id == impact->before[1].id) continue;
        if (leg->end < impact->time || leg->start > end) continue;
        const double times[] = {greater(impact->time, leg->start), lesser(end, leg->end)};
        for (size_t n = 0; n < COUNT_OF(times); n++) {
            Party third = {.solid = leg_solid_at(leg, times[n])};
            if (!(bring_together(setup, party, &third).gap > reach + leg->uncertainty)) return true;
        }
    }
    return false;
}

static bool is_unsupported(const AuditWindow *window, const WindowEvent *event, const SeenImpact *impact)
{
    for (size_t k = 0; k < impact->count; k++) {
        const Party *party = &impact->before[k];
        if (party->mass > 0 &&
            window_lists_other_contact(window, party->id, event->time, event->time + event->duration, event))
            return false;
    }
    return window->last.has_contacts;
}

/* The same for hard bodies, without a search through the events, of which one step can have very many. */
static bool only_bounce(const AuditWindow *window, const SeenImpact *impact)
{
    for (size_t k = 0; k < impact->count; k++) {
        const Bearing *bearing = bearing_of(window, impact->before[k].id);
        if (impact->before[k].mass > 0 && (bearing == NULL || has_lasting_contact(bearing))) return false;
    }
    return window->last.has_contacts;
}

/* A sample does not hold all that its bodies may touch. There, a push from outside shows in the pair's momentum. */
static bool is_undisturbed(const AuditWindow *window, const Setup *setup, const WindowEvent *event,
                           const SeenImpact *impact)
{
    if (event->time < window->quiet_since || !is_unsupported(window, event, impact)) return false;
    const bool is_sample = !window->first.has_every_body || !window->last.has_every_body;
    if (is_sample && (impact->before[0].mass == 0 || impact->before[1].mass == 0)) return false;
    for (size_t k = 0; k < impact->count; k++)
        if (impact->before[k].mass > 0 && was_near_third(window, setup, impact, k)) return false;
    return true;
}

/* No event says how fast a piston was, and a thermal wall draws the velocity that a body leaves with. */
static bool has_wall_of_unknown_effect(const Setup *setup, const SeenImpact *impact)
{
    for (size_t k = 0; k < impact->count; k++) {
        const Wall *wall = impact->before[k].id < 0 ? &setup->walls[wall_index(impact->before[k].id)] : NULL;
        if (wall != NULL && (wall_is_piston(wall) || wall->temperature > 0)) return true;
    }
    return false;
}

static bool check_impact(AuditWindow *window, const Judge *judge, const WindowEvent *event, int *solves_left,
                         Finding *first)
{
    if (!RESERVE(window->seen, window->seen_capacity, 2 * event->party_count)) return false;
    SeenImpact impact = {.time = event->time,
                         .duration = event->duration,
                         .before = window->seen,
                         .after = window->seen + event->party_count,
                         .count = event->party_count};
    for (size_t k = 0; k < impact.count; k++) {
        const carom_party *party = &window->parties[event->first_party + k];
        if (!find_party(window, judge->setup, party->id, &party->before, impact.time, &impact.before[k])) return true;
        find_party(window, judge->setup, party->id, &party->after, impact.time + impact.duration, &impact.after[k]);
    }
    if (has_wall_of_unknown_effect(judge->setup, &impact)) {
        const Wall *wall = impact.count == 2 ? &judge->setup->walls[wall_index(impact.before[1].id)] : NULL;
        if (wall != NULL && wall->temperature == 0 && model_is_exact(judge->setup->model))
            check_piston_impact(judge, &impact, first);
        return true;
    }
    if (judge->setup->model != MODEL_SPRING) {
        impact.is_unsupported = judge->step > 0 && !(judge->fallbacks & fallback_bit(FALLBACK_DROPPED_BOUNCE)) &&
                                only_bounce(window, &impact);
        impact.may_be_solved = impact.count > 2 && (*solves_left)-- > 0;
        check_hard_impact(judge, &impact, first);
    } else if (is_undisturbed(window, judge->setup, event, &impact)) {
        check_soft_impact(judge, &impact, first);
    }
    return true;
}

static bool has_thermal_wall(const AuditWindow *window, const Setup *setup, const WindowEvent *event)
{
    for (size_t k = 0; k < event->party_count; k++) {
        const int64_t id = window->parties[event->first_party + k].id;
        if (id < 0 && setup->walls[wall_index(id)].temperature > 0) return true;
    }
    return false;
}

/* A thermal wall may send a body straight into another that it touches.
 * Far enough into a run, the clock cannot tell impacts apart that are not at one instant. */
static void check_togetherness(const AuditWindow *window, const Setup *setup, const WindowEvent *earlier,
                               const WindowEvent *event, Finding *first)
{
    if (has_thermal_wall(window, setup, earlier)) return;
    for (size_t k = 0; k < event->party_count; k++) {
        const carom_party *party = &window->parties[event->first_party + k];
        Party body;
        if (party->id < 0 || !window_event_has(window, earlier, party->id) ||
            !find_party(window, setup, party->id, &party->before, event->time, &body))
            continue;
        if (body.mass > 0 && top_speed(&body) * event->time < MOST_TRAVEL_FOR_TIES * body.diameter)
            finding_note(first, (Finding){FINDING_TAKEN_APART, event->time, {body.id, body.id}, 0, 0});
    }
}

bool check_impacts(AuditWindow *window, const Judge *judge, Finding *first)
{
    int solves_left = MOST_SOLVES;
    for (size_t i = 0; i < window->event_count; i++) {
        const WindowEvent *event = &window->events[i];
        if (event->kind != CAROM_IMPACT) continue;
        if (!check_impact(window, judge, event, &solves_left, first)) return false;
        const bool is_tie =
            i > 0 && event[-1].kind == CAROM_IMPACT && event->time - event[-1].time <= 4 * DBL_EPSILON * event->time;
        if (is_tie && judge->is_calm && follows_the_joint_law(judge))
            check_togetherness(window, judge->setup, event - 1, event, first);
    }
    return true;
}
