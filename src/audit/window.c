#include "audit/window.h"

#include "audit/laws.h"
#include "audit/leg.h"
#include "audit/tolerances.h"
#include "base/memory.h"
#include "math/scalar.h"
#include "model/journal.h"
#include <string.h>

const Body *snapshot_find(const Snapshot *snapshot, int64_t id)
{
    const Body *bodies = snapshot->bodies.items;
    size_t low = 0, high = snapshot->bodies.count;
    if ((uint64_t)id < high && bodies[id].id == id) return &bodies[id];
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (bodies[middle].id == id) return &bodies[middle];
        *(bodies[middle].id < id ? &low : &high) = middle + (bodies[middle].id < id);
    }
    return NULL;
}

void snapshot_release(Snapshot *snapshot)
{
    body_list_release(&snapshot->bodies);
    release(snapshot->contacts);
}

bool window_add_event(AuditWindow *window, const carom_event *event, const carom_party *parties)
{
    if (!RESERVE(window->events, window->event_capacity, window->event_count + 1) ||
        !RESERVE(window->parties, window->party_capacity, window->party_count + event->party_count))
        return false;
    window->events[window->event_count++] =
        (WindowEvent){event->kind, event->time, greater(event->duration, 0), window->party_count, event->party_count};
    memcpy(window->parties + window->party_count, parties, event->party_count * sizeof *parties);
    window->party_count += event->party_count;
    return true;
}

const Body *window_find_body(const AuditWindow *window, int64_t id, double *time)
{
    const Body *body = snapshot_find(&window->last, id);
    *time = body != NULL ? window->last.time : window->first.time;
    return body != NULL ? body : snapshot_find(&window->first, id);
}

/* ---- Who touched whom ---- */

static bool is_pair(const ContactForce *contact, int64_t a, int64_t b)
{
    return (contact->a == a && contact->b == b) || (contact->a == b && contact->b == a);
}

static bool snapshot_lists_pair(const Snapshot *snapshot, int64_t a, int64_t b)
{
    for (size_t i = 0; i < snapshot->contact_count; i++)
        if (is_pair(&snapshot->contacts[i], a, b)) return true;
    return false;
}

static bool event_has(const AuditWindow *window, const WindowEvent *event, int64_t id)
{
    for (size_t k = 0; k < event->party_count; k++)
        if (window->parties[event->first_party + k].id == id) return true;
    return false;
}

static bool events_list_pair(const AuditWindow *window, int64_t a, int64_t b)
{
    for (size_t i = 0; i < window->event_count; i++)
        if (event_has(window, &window->events[i], a) && event_has(window, &window->events[i], b)) return true;
    return false;
}

bool window_lists_pair(const AuditWindow *window, int64_t a, int64_t b)
{
    return snapshot_lists_pair(&window->last, a, b) || snapshot_lists_pair(&window->first, a, b) ||
           events_list_pair(window, a, b);
}

/* A contact in a snapshot may have held for the whole window, unless an event tells of its end. */
bool window_lists_other_contact(const AuditWindow *window, int64_t id, double from, double to, const WindowEvent *own)
{
    for (size_t i = 0; i < window->last.contact_count; i++)
        if (window->last.contacts[i].a == id || window->last.contacts[i].b == id) return true;
    for (size_t i = 0; i < window->first.contact_count; i++) {
        const ContactForce *contact = &window->first.contacts[i];
        if ((contact->a == id || contact->b == id) && !events_list_pair(window, contact->a, contact->b)) return true;
    }
    for (size_t i = 0; i < window->event_count; i++) {
        const WindowEvent *event = &window->events[i];
        const bool is_apart = event->kind == CAROM_IMPACT && (event->time > to || event->time + event->duration < from);
        if (event != own && !is_apart && event_has(window, event, id)) return true;
    }
    return false;
}

/* ---- Impacts and contacts ---- */

static bool find_party(const AuditWindow *window, const Setup *setup, int64_t id, const carom_state *state, double time,
                       Party *party)
{
    double known_at;
    const Body *body = id < 0 ? NULL : window_find_body(window, id, &known_at);
    if (id < 0) *party = party_of_wall(setup, id, time);
    if (body != NULL) *party = party_of_body(setup, body, state, known_at - time);
    return id < 0 || body != NULL;
}

/* A gentle touch has no event, so only distance shows that there was none. */
static bool was_near_third(const AuditWindow *window, const Setup *setup, const SeenImpact *impact, size_t k)
{
    const Party *party = &impact->before[k];
    const double travel = greater(top_speed(party), top_speed(&impact->after[k])) * impact->duration;
    const double reach = 2 * travel + SOFT_CLEARANCE * party->diameter, end = impact->time + impact->duration;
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

static bool check_impact(AuditWindow *window, const Judge *judge, const WindowEvent *event, Finding *first)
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
    if (judge->setup->model != MODEL_SPRING) {
        impact.is_unsupported =
            judge->step > 0 && !judge->has_dropped_bounces && is_unsupported(window, event, &impact);
        check_hard_impact(judge, &impact, first);
    } else if (is_undisturbed(window, judge->setup, event, &impact)) {
        check_soft_impact(judge, &impact, first);
    }
    return true;
}

static bool find_present_party(const Snapshot *snapshot, const Setup *setup, int64_t id, Party *party)
{
    const Body *body = id < 0 ? NULL : snapshot_find(snapshot, id);
    if (id < 0) *party = party_of_wall(setup, id, snapshot->time);
    if (body != NULL) {
        const carom_state state = body_state(body);
        *party = party_of_body(setup, body, &state, 0);
    }
    return id < 0 || body != NULL;
}

/* Checks the contact that begins at `*next`, and moves past it. Two faces that lie together are listed as neighbouring
 * points with one normal, and share their friction. */
static Finding check_next_contact(const Snapshot *snapshot, const Judge *judge, size_t *next)
{
    ContactForce sum = snapshot->contacts[*next];
    for (++*next; *next < snapshot->contact_count; ++*next) {
        const ContactForce *point = &snapshot->contacts[*next];
        if (point->a != sum.a || point->b != sum.b || vec3_dot(point->normal, sum.normal) < 1 - 1e-9) break;
        sum.normal_force += point->normal_force;
        sum.friction_force = vec3_add(sum.friction_force, point->friction_force);
    }
    Party a, b;
    if (!find_present_party(snapshot, judge->setup, sum.a, &a) ||
        !find_present_party(snapshot, judge->setup, sum.b, &b))
        return (Finding){0};
    return check_contact(judge, snapshot->time, a, b, &sum);
}

static bool shows_too(const Snapshot *snapshot, const Judge *judge, const Finding *found)
{
    for (size_t i = 0; i < snapshot->contact_count; i++)
        if (is_pair(&snapshot->contacts[i], found->pair[0], found->pair[1]))
            return check_next_contact(snapshot, judge, &i).kind == found->kind;
    return false;
}

/* A stepped model can be out for a step as a contact changes, so there a fault must show at both ends of the window. */
static void check_contacts(const AuditWindow *window, const Judge *judge, Finding *first)
{
    const bool is_long = window->last.time - window->first.time >= FEWEST_STEPS_IN_FAULT * judge->step;
    for (size_t i = 0; i < window->last.contact_count;) {
        const Finding found = check_next_contact(&window->last, judge, &i);
        if (found.kind == FINDING_NONE) continue;
        if (judge->step == 0 || (is_long && shows_too(&window->first, judge, &found))) finding_note(first, found);
    }
}

bool window_check(AuditWindow *window, const Judge *judge, Finding *first)
{
    if (!check_paths(window, judge, first)) return false;
    for (size_t i = 0; i < window->event_count; i++) {
        if (window->events[i].kind == CAROM_IMPACT && !check_impact(window, judge, &window->events[i], first))
            return false;
    }
    check_contacts(window, judge, first);
    return true;
}

void window_turn(AuditWindow *window)
{
    for (size_t i = 0; i < window->event_count; i++)
        window->quiet_since = greater(window->events[i].time + window->events[i].duration, window->quiet_since);
    const Snapshot spare = window->first;
    window->first = window->last;
    window->last = spare;
    window->event_count = window->party_count = 0;
}

void window_release(AuditWindow *window)
{
    snapshot_release(&window->first);
    snapshot_release(&window->last);
    void *const blocks[] = {window->events, window->parties, window->legs, window->tracks, window->seen};
    for (size_t k = 0; k < COUNT_OF(blocks); k++) release(blocks[k]);
    *window = (AuditWindow){0};
}
