/* No event says where a piston was, or how fast. That is reckoned from a snapshot, its force, and what its impacts gave
 * the bodies. If that leads to its speed at the window's end, then nothing else has touched it. */
#include "audit/checks.h"
#include "audit/tolerances.h"
#include "base/memory.h"
#include "math/elementary.h"

typedef struct PistonState {
    double time, offset, speed;
} PistonState;

/* Where its force and its drag take it. */
static PistonState coasted(const Wall *piston, PistonState from, double time)
{
    const double span = time - from.time, decay = piston->drag / piston->mass * span;
    const double gain = (piston->force - piston->drag * from.speed) / piston->mass * span;
    const double share_of_travel = decay < 0.01
                                       ? (1 - decay / 3 * (1 - decay / 4 * (1 - decay / 5 * (1 - decay / 6)))) / 2
                                       : (portable_exp(-decay) - 1 + decay) / square(decay);
    return (PistonState){time, from.offset + (from.speed + gain * share_of_travel) * span,
                         from.speed + gain * (1 - decay * share_of_travel)};
}

static void write_state(const Wall *piston, PistonState known, carom_state *state)
{
    for (int k = 0; k < 3; k++) {
        state->position[k] = piston->point.axis[k] + piston->normal.axis[k] * known.offset;
        state->velocity[k] = piston->normal.axis[k] * known.speed;
    }
}

/* What an impact gave its bodies along the piston's normal, or NaN if something else that is fixed took part. */
static double push_in(const AuditWindow *window, const Setup *setup, const WindowEvent *event, int64_t piston)
{
    const Vec3 normal = setup->walls[wall_index(piston)].normal;
    double push = 0, known_at;
    for (size_t k = 0; k < event->party_count; k++) {
        const carom_party *party = event_party(window, event, k);
        if (party->id == piston) continue;
        const Body *body = party->id < 0 ? NULL : window_find_body(window, party->id, &known_at);
        if (body == NULL || setup_kind(setup, body)->fixed) return NAN;
        const Party before = party_of_body(setup, body, known_at, &party->before, known_at);
        const Vec3 change = vec3_sub(vec3_of_array(party->after.velocity), before.velocity);
        push += before.mass * vec3_dot(vec3_add_scaled(change, before.acceleration, -event->duration), normal);
    }
    return push;
}

static carom_party *piston_in(const AuditWindow *window, const WindowEvent *event, int64_t piston)
{
    return event->kind == CAROM_IMPACT ? event_find_party(window, event, piston) : NULL;
}

typedef struct {
    PistonState latest;
    double kicks, top_speed, longest_impact;
} Reckoning;

/* Soft impacts that overlap have no outcome of their own. */
static void reckon_impact(Reckoning *reckoning, const Wall *piston, const WindowEvent *event, double push,
                          carom_party *party)
{
    const PistonState before = coasted(piston, reckoning->latest, event->time);
    const double kick = event->time < reckoning->latest.time ? NAN : push / piston->mass;
    PistonState *after = &reckoning->latest;
    *after = coasted(piston, before, event->time + event->duration);
    after->speed -= kick;
    after->offset -= kick * event->duration / 2;
    write_state(piston, before, &party->before);
    write_state(piston, *after, &party->after);
    reckoning->kicks += fabs(kick);
    reckoning->top_speed = greater(greater(fabs(before.speed), fabs(after->speed)), reckoning->top_speed);
    reckoning->longest_impact = greater(event->duration, reckoning->longest_impact);
}

/* How far off the reckoned speeds may be, given that the last is off by `miss`. NaN if that is too much. */
static double doubt_from(const Reckoning *reckoning, const Judge *judge, const Wall *piston, double span, double miss)
{
    const double rate = piston->drag / piston->mass;
    const double of_drag =
        rate > 0 && judge->step > 0 ? rate * greater(reckoning->longest_impact, judge->step) + DRAG_IN_A_STRIDE : 0;
    const double of_force = fabs(piston->force) / piston->mass * (reckoning->latest.time + span);
    const double own_error =
        of_drag * reckoning->top_speed + POSITION_ROUND_OFF * (reckoning->top_speed + reckoning->kicks + of_force);
    const double share = judge->setup->model == MODEL_SPRING ? STEPPED_FLIGHT_TOLERANCE : EXACT_FLIGHT_TOLERANCE;
    return miss <= share * reckoning->kicks + own_error ? miss * portable_exp(rate * span) + own_error : NAN;
}

static void follow_piston(AuditWindow *window, const Judge *judge, size_t index, PistonState start)
{
    const Wall *piston = &judge->setup->walls[index];
    WindowEvent *const end = window->events + window->event_count;
    Reckoning reckoning = {.latest = start, .top_speed = fabs(start.speed)};
    for (const WindowEvent *event = window->events; event < end; event++) {
        carom_party *party = piston_in(window, event, wall_id(index));
        if (party != NULL)
            reckon_impact(&reckoning, piston, event, push_in(window, judge->setup, event, party->id), party);
    }
    const PistonState due = coasted(piston, reckoning.latest, window->last.time);
    const WallState *seen = &window->last.walls[index];
    const double span = due.time - start.time;
    const double doubt = doubt_from(&reckoning, judge, piston, span, fabs(due.speed - seen->speed));
    for (WindowEvent *event = window->events; event < end; event++) {
        if (piston_in(window, event, wall_id(index)) == NULL) continue;
        event->doubt = doubt;
        event->doubt_of_place = fabs(due.offset - seen->offset) + doubt * span;
    }
}

/* A soft impact may have begun in an earlier window, so each piston's latest state without a contact is kept. One that
 * is too old does no harm: the reckoning then fails to reach the last snapshot, and is not used. */
bool reckon_pistons(AuditWindow *window, const Judge *judge)
{
    const WallSummary *summary = atlas_summary(judge->setup);
    if (!summary->has_pistons) return true;
    if (window->pistons == NULL) window->pistons = allocate(summary->unindexed_count, sizeof *window->pistons);
    for (size_t k = 0; k < summary->unindexed_count && window->pistons != NULL; k++) {
        const size_t index = summary->unindexed[k];
        if (!wall_is_piston(&judge->setup->walls[index])) continue;
        if (window->first.walls != NULL && !snapshot_lists_contact_of(&window->first, wall_id(index)))
            window->pistons[k] =
                (PistonState){window->first.time, window->first.walls[index].offset, window->first.walls[index].speed};
        follow_piston(window, judge, index, window->pistons[k]);
    }
    return window->pistons != NULL;
}
