/* Gathers the parties to each impact of a window, and decides how closely it can be checked. */
#include "audit/impacts.h"

#include "audit/asked_law.h"
#include "audit/clump_parts.h"
#include "audit/islands.h"
#include "audit/tolerances.h"
#include "base/memory.h"
#include <float.h>

static bool find_party(const AuditWindow *window, const Setup *setup, int64_t id, const carom_state *state, double time,
                       Party *party)
{
    double known_at;
    const Body *body = id < 0 ? NULL : window_find_body(window, id, &known_at);
    if (id < 0) *party = party_of_wall(setup, id, time, NULL);
    if (body != NULL && is_clump(setup_kind(setup, body))) return false; /* An event does not say how it lay. */
    if (body != NULL) *party = party_of_body(setup, body, known_at, state, time);
    if (body != NULL) party_add_drive(party, setup, body, time);
    return id < 0 || body != NULL;
}

/* ---- What else they touched ---- */

static bool is_unsupported(const AuditWindow *window, const SeenImpact *impact)
{
    for (size_t k = 0; k < impact->count; k++) {
        const BodyRecord *record = record_of(window, impact->before[k].id);
        if (impact->before[k].mass > 0 && (record == NULL || record->has_lasting_contact)) return false;
    }
    return window->last.has_contacts;
}

static bool is_with_wall(const AuditWindow *window, const WindowEvent *event)
{
    return event_party(window, event, event->party_count - 1)->id < 0;
}

/* Two impacts with walls may be at one seam, so it is left to their geometry whether they disturb each other. */
static bool had_other_impact(const AuditWindow *window, const WindowEvent *own, int64_t id)
{
    for (const WindowEvent *event = window->events; event < window->events + window->event_count; event++) {
        if (event == own || event->time > own->time + own->duration || event->time + event->duration < own->time)
            continue;
        if (window_event_has(window, event, id) && !(is_with_wall(window, event) && is_with_wall(window, own)))
            return true;
    }
    return false;
}

static bool was_within(const Setup *setup, const SeenImpact *impact, const Party *party, const Leg *leg, double reach)
{
    const double end = impact->time + impact->duration;
    if (leg->id == impact->before[0].id || leg->id == impact->before[1].id) return false;
    if (leg->end < impact->time || leg->start > end) return false;
    const double times[] = {greater(impact->time, leg->start), lesser(end, leg->end)};
    for (size_t n = 0; n < COUNT_OF(times); n++) {
        Party third = {.solid = leg_solid_at(leg, times[n])};
        if (!(bring_together(setup, party, &third).gap > reach + leg->uncertainty)) return true;
    }
    return false;
}

static bool only_continues_wall(const Setup *setup, const SeenImpact *impact, const Leg *wall, double reach)
{
    const Party other = party_of_wall(setup, wall->id, impact->time, NULL);
    return impact->before[1].id < 0 && is_one_place(setup, &impact->before[0], impact->before[1], other, reach) &&
           is_one_place(setup, &impact->after[0], impact->after[1], other, reach);
}

/* A gentle touch has no event, so only distance shows that there was none. */
static bool was_near_third(const AuditWindow *window, const Setup *setup, const SeenImpact *impact, size_t k)
{
    const Party *party = &impact->before[k];
    const double travel = greater(top_speed(party), top_speed(&impact->after[k])) * impact->duration;
    const double reach = 2 * travel + SOFT_CLEARANCE * party->diameter;
    if (k == 0 && may_touch_twice(setup, party, &impact->before[1], reach)) return true;
    for (const Leg *leg = window->legs; leg < window->legs + window->leg_count; leg++)
        if (leg->wall == NULL && was_within(setup, impact, party, leg, reach)) return true;

    const Vec3 centre = party->solid.centre;
    const Leg middle = {.start = impact->time,
                        .end = impact->time + impact->duration,
                        .position = {centre},
                        .bounds = {centre, centre}};
    WallWalk walk = walls_near(window, setup, &middle, party->solid.radius + reach);
    for (const Leg *wall; (wall = next_wall(&walk)) != NULL;)
        if (was_within(setup, impact, party, wall, reach) && !only_continues_wall(setup, impact, wall, reach))
            return true;
    return false;
}

/* A sample does not hold all that its bodies may touch. There, a push from outside shows in the pair's momentum. */
static bool is_undisturbed(const AuditWindow *window, const Setup *setup, const WindowEvent *event,
                           const SeenImpact *impact)
{
    if (event->time < window->quiet_since || !is_unsupported(window, impact)) return false;
    const bool is_sample = !window->first.has_every_body || !window->last.has_every_body;
    if (is_sample && (impact->before[0].mass == 0 || impact->before[1].mass == 0)) return false;
    for (size_t k = 0; k < impact->count; k++) {
        const Party *party = &impact->before[k];
        if (party->mass > 0 && (had_other_impact(window, event, party->id) || was_near_third(window, setup, impact, k)))
            return false;
    }
    return true;
}

/* ---- Pistons and thermal walls ---- */

/* Takes the piston to have been as fast as the restitution needs, so that friction and spin can still be checked. */
static bool infer_piston_speed(const Setup *setup, SeenImpact *impact)
{
    const Party *ball = &impact->before[0];
    Party *piston = &impact->before[1];
    if (!model_is_exact(setup->model) || ball->solid.shape != SOLID_BALL || ball->diameter == 0 || ball->growth > 0)
        return false;
    const Vec3 normal = piston->solid.direction;
    const double change = vec3_dot(vec3_sub(impact->after[0].velocity, ball->velocity), normal);
    const double restitution = asked_law(setup, ball->material, piston->material).restitution;
    const double closing = change * (1 + ball->mass * piston->yield) / (1 + restitution);
    piston->velocity = vec3_scale(normal, vec3_dot(ball->velocity, normal) + closing);
    impact->doubt = 0;
    return true;
}

/* Puts the piston as near to the body as its reckoned place allows. Returns false if its speed is not known. */
static bool place_piston(const Setup *setup, const carom_party *reckoned, double leeway, SeenImpact *impact)
{
    const Wall *wall = &setup->walls[wall_index(reckoned->id)];
    Party *const ends[] = {impact->before, impact->after};
    for (int k = 0; k < 2; k++) {
        Party *body = &ends[k][0], *piston = &ends[k][1];
        const carom_state *state = k == 0 ? &reckoned->before : &reckoned->after;
        piston->velocity = vec3_of_array(state->velocity);
        piston->shaking = fabs(wall->force) / wall->mass;
        piston->solid.centre = isnan(leeway) ? wall->point : vec3_of_array(state->position);
        const double gap = solid_separation(&body->solid, &piston->solid).gap;
        const double shift = isnan(leeway) ? gap : clamp(gap, -leeway, leeway);
        piston->solid.centre = vec3_add_scaled(piston->solid.centre, wall->normal, shift);
    }
    return !isnan(impact->doubt) || infer_piston_speed(setup, impact);
}

/* A thermal wall draws the velocity that a body leaves with. */
static bool knows_its_walls(const AuditWindow *window, const Setup *setup, const WindowEvent *event, SeenImpact *impact)
{
    for (size_t k = 0; k < impact->count; k++) {
        if (impact->before[k].id >= 0) continue;
        const Wall *wall = &setup->walls[wall_index(impact->before[k].id)];
        if (wall->temperature > 0) return false;
        if (wall_is_piston(wall))
            return impact->count == 2 &&
                   place_piston(setup, event_party(window, event, k), event->doubt_of_place, impact);
    }
    return true;
}

/* ---- The impacts of a window ---- */

static bool has_tied_party(const AuditWindow *window, const WindowEvent *event)
{
    for (size_t k = 0; k < event->party_count && window->has_links; k++)
        if (is_tied(window, event_party(window, event, k)->id, event->time)) return true;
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
                         .count = event->party_count,
                         .doubt = event->doubt};
    for (size_t k = 0; k < impact.count; k++) {
        const carom_party *party = event_party(window, event, k);
        if (!find_party(window, judge->setup, party->id, &party->before, impact.time, &impact.before[k])) return true;
        find_party(window, judge->setup, party->id, &party->after, impact.time + impact.duration, &impact.after[k]);
    }
    if (!knows_its_walls(window, judge->setup, event, &impact)) return true;
    check_sticking(window, judge, &impact, first);
    if (has_tied_party(window, event)) {
        check_tied_impact(window, judge, &impact, first);
    } else if (judge->setup->model != MODEL_SPRING) {
        impact.is_unsupported = judge->step > 0 && !(judge->fallbacks & fallback_bit(FALLBACK_DROPPED_BOUNCE)) &&
                                is_unsupported(window, &impact);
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
        const int64_t id = event_party(window, event, k)->id;
        if (id < 0 && setup->walls[wall_index(id)].temperature > 0) return true;
    }
    return false;
}

/* A thermal wall may send a body straight into another that it touches.
 * Far enough into a run, the clock cannot tell impacts apart that are not at one instant. */
static void check_togetherness(const AuditWindow *window, const Setup *setup, const WindowEvent *earlier,
                               const WindowEvent *event, Finding *first)
{
    if (has_thermal_wall(window, setup, earlier) || has_tied_party(window, earlier) || has_tied_party(window, event))
        return;
    for (size_t k = 0; k < event->party_count; k++) {
        const carom_party *party = event_party(window, event, k);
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
