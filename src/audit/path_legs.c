/* Rebuilds the paths of a window's bodies and walls from its snapshots and events. */
#include "audit/asked_law.h"
#include "audit/islands.h"
#include "audit/paths.h"

static Knot knot_of_state(const carom_state *state, double time)
{
    return (Knot){time, vec3_of_array(state->position), vec3_of_array(state->velocity), state->angle, state->spin[2]};
}

/* Links can take a body away and bring it back, so that the ends of its leg show nothing of it. */
static void add_leg(Paths *paths, const Body *body, const Knot *from, const Knot *to)
{
    AuditWindow *window = paths->window;
    Leg *leg = &window->legs[window->leg_count++];
    *leg = leg_between(&paths->rules, body, from, to);
    const Member *member = member_of(window, body->id);
    leg->is_tied = member != NULL && to->time > member->tied_since;
    if (!leg->is_tied) return;
    leg->in_free_flight = false;
    leg->uncertainty += tied_excursion(window, body->id, to->time - from->time) + paths->rules.shaking;
}

static void extend(Paths *paths, const Body *body, Knot knot)
{
    AuditWindow *window = paths->window;
    Track *track = &window->tracks[body - window->last.bodies.items];
    if (track->has_begun && knot.time < track->latest.time) return;
    if (track->has_begun && knot.time > track->latest.time) {
        Body then = *body;
        then.radius -= asked_growth(setup_kind(paths->judge->setup, body), body->radius, window->last.time) *
                       (window->last.time - knot.time);
        add_leg(paths, &then, &track->latest, &knot);
    }
    track->latest = knot;
    track->has_begun = true;
}

static void add_event(Paths *paths, const WindowEvent *event)
{
    AuditWindow *window = paths->window;
    for (size_t k = 0; k < event->party_count; k++) {
        const carom_party *party = event_party(window, event, k);
        const Body *body = snapshot_find(&window->last, party->id);
        if (body == NULL || setup_kind(paths->judge->setup, body)->fixed) continue;
        extend(paths, body, knot_of_state(&party->before, event->time));
        extend(paths, body, knot_of_state(&party->after, event->time + event->duration));
    }
}

/* In which no wall has time to take a body away and bring it back. */
static bool is_one_quiet_step(const AuditWindow *window, const Setup *setup)
{
    return setup->model == MODEL_IMPULSE && window->is_probe && window->event_count == 0;
}

static void add_unindexed_walls(AuditWindow *window, const Setup *setup)
{
    const WallSummary *summary = atlas_summary(setup);
    for (size_t k = 0; k < summary->unindexed_count; k++) {
        const size_t w = summary->unindexed[k];
        Leg *leg = &window->legs[window->leg_count++];
        *leg = leg_of_wall(setup, w, window->first.time, window->last.time);
        if (!wall_is_piston(leg->wall) || window->last.walls == NULL) continue;
        const WallState *first = window->first.walls != NULL ? window->first.walls : window->last.walls;
        const WallState *last = window->last.walls;
        const double span = leg->end - leg->start;
        const double stray =
            (fabs(first[w].speed) + fabs(last[w].speed) + fabs(leg->wall->force) / leg->wall->mass * span) * span;
        leg_place_piston(leg, first[w].offset, last[w].offset, is_one_quiet_step(window, setup) ? stray : INFINITY);
    }
}

void build_legs(Paths *paths)
{
    AuditWindow *window = paths->window;
    const BodyList *bodies = &window->last.bodies;
    if (is_one_quiet_step(window, paths->judge->setup)) paths->rules.shaking = 0;
    window->leg_count = 0;
    add_unindexed_walls(window, paths->judge->setup);
    for (size_t i = 0; i < bodies->count; i++) {
        const Body *earlier = snapshot_find(&window->first, bodies->items[i].id);
        window->tracks[i] = (Track){0};
        if (earlier != NULL) extend(paths, &bodies->items[i], knot_of(earlier, window->first.time));
    }
    for (size_t i = 0; i < window->event_count; i++) add_event(paths, &window->events[i]);
    for (size_t i = 0; i < bodies->count; i++) {
        const Track *track = &window->tracks[i];
        const Knot last = knot_of(&bodies->items[i], window->last.time);
        const bool has_span = track->has_begun && track->latest.time < last.time;
        add_leg(paths, &bodies->items[i], has_span ? &track->latest : &last, &last);
    }
}
