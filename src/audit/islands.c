#include "audit/islands.h"

#include "audit/records.h"
#include "base/memory.h"

Member *member_of(const AuditWindow *window, int64_t id)
{
    const Body *body = window->has_links && id >= 0 ? snapshot_find(&window->last, id) : NULL;
    return body != NULL ? &window->members[body - window->last.bodies.items] : NULL;
}

static Member *root_of(const AuditWindow *window, Member *member)
{
    while (member != &window->members[member->root]) {
        member->root = window->members[member->root].root;
        member = &window->members[member->root];
    }
    return member;
}

Member *island_of(const AuditWindow *window, int64_t id)
{
    Member *member = member_of(window, id);
    return member != NULL ? root_of(window, member) : NULL;
}

static Member *island_if_free(const AuditWindow *window, const Setup *setup, int64_t id)
{
    Member *island = island_of(window, id);
    return island != NULL && !setup_kind(setup, snapshot_find(&window->last, id))->fixed ? island : NULL;
}

Member *island_of_link(const AuditWindow *window, const Setup *setup, const Link *link)
{
    Member *island = island_if_free(window, setup, link->parties[0]);
    return island != NULL ? island : island_if_free(window, setup, link->parties[1]);
}

bool is_tied(const AuditWindow *window, int64_t id, double time)
{
    const Member *member = member_of(window, id);
    if (member != NULL) return time >= member->tied_since;
    for (size_t i = 0; i < window->first.link_count && id >= 0; i++)
        if (link_has(&window->first.links[i].link, id) && !window->first.links[i].state.broken) return true;
    return false;
}

double tied_excursion(const AuditWindow *window, int64_t id, double span)
{
    const Member *island = island_of(window, id);
    return island->is_cut ? INFINITY : 2 * (island->speed + island->pull * span) * span;
}

const SeenLink *find_joint(const Snapshot *snapshot, int64_t a, int64_t b)
{
    const SeenLink *found = NULL;
    for (const SeenLink *seen = snapshot->links; seen < snapshot->links + snapshot->link_count; seen++)
        if (link_is_joint(&seen->link) && link_has(&seen->link, a) && link_has(&seen->link, b) &&
            (found == NULL || found->state.broken))
            found = seen;
    return found;
}

/* ---- Joining ---- */

static void join(const AuditWindow *window, const Setup *setup, int64_t a, int64_t b)
{
    Member *one = island_if_free(window, setup, a), *other = island_if_free(window, setup, b);
    if (one != NULL && other != NULL) other->root = one->root;
}

static void join_in_snapshot(const AuditWindow *window, const Setup *setup, const Snapshot *snapshot)
{
    for (const SeenLink *seen = snapshot->links; seen < snapshot->links + snapshot->link_count; seen++)
        if (!seen->state.broken) join(window, setup, seen->link.parties[0], seen->link.parties[1]);
    for (size_t i = 0; i < snapshot->contact_count; i++)
        join(window, setup, snapshot->contacts[i].a, snapshot->contacts[i].b);
}

static void join_in_event(const AuditWindow *window, const Setup *setup, const WindowEvent *event)
{
    if (event->kind == CAROM_IMPACT || is_well_event(event)) return;
    const carom_party *parties = event_party(window, event, 0);
    for (size_t k = 0, last_free = 0; k < event->party_count; k++) {
        if (island_if_free(window, setup, parties[k].id) == NULL) continue;
        join(window, setup, parties[last_free].id, parties[k].id);
        last_free = k;
    }
}

/* ---- What each island has ---- */

/* Only the size of a joint's force is known. */
static void add_to_loads(AuditWindow *window, const Snapshot *snapshot, const SeenLink *seen, const LinkShape *shape)
{
    for (int k = 0; k < 2; k++) {
        BodyRecord *record = record_of(window, seen->link.parties[k]);
        if (record == NULL) continue;
        Load *load = snapshot == &window->first ? &record->first : &record->last;
        load->is_incomplete |= shape == NULL || link_is_joint(&seen->link);
        if (load->is_incomplete) continue;
        const Vec3 force = vec3_scale(shape->directions[k], -seen->state.force);
        load->force = vec3_add(load->force, force);
        load->torque = vec3_add(load->torque, vec3_cross(shape->arms[k], force));
        load->size += fabs(seen->state.force) *
                      greater(vec3_length(shape->arms[k]) * inverse_or_zero(shape->parties[k].diameter / 2), 1);
    }
}

static void note_motion(Member *island, const SeenLink *seen, const LinkShape *shape, double pace)
{
    const double energy = asked_link_energy(&seen->link, shape), mobility = link_mobility(shape);
    island->speed = greater(shape->speed + sqrt(2 * energy * mobility), island->speed);
    island->pull = greater(fabs(seen->state.force) * mobility + shape->parties[1].shaking, island->pull);
    if (seen->link.kind == LINK_HINGE && energy > 0)
        island->speed = greater(fabs(shape->turn) * pace * shape->size, island->speed);
}

/* A weld that was made in the window ties its two only from then on. */
static void note_link(AuditWindow *window, const Setup *setup, const Snapshot *snapshot, const SeenLink *seen)
{
    Member *island = island_of_link(window, setup, &seen->link);
    if (island == NULL || seen->state.broken) return;
    const bool is_first = snapshot == &window->first;
    const bool is_new = !is_first && seen->index < 0 && seen->link.time >= window->first.time;
    for (int k = 0; k < 2; k++) {
        Member *member = member_of(window, seen->link.parties[k]);
        if (member == NULL) continue;
        member->tied_since = lesser(is_new ? seen->link.time : -INFINITY, member->tied_since);
        member->link_count += is_first || is_new;
    }
    LinkShape shape;
    const bool is_seen = link_shape_in(snapshot, setup, seen, &shape);
    island->has_link = true;
    island->has_silent_link |= setup->model != MODEL_EVENTS || !link_is_tether(&seen->link);
    island->has_string |= seen->link.kind == LINK_STRING;
    island->is_cut |= !is_seen || !snapshot->has_every_body;
    add_to_loads(window, snapshot, seen, is_seen ? &shape : NULL);
    if (!is_seen) return;
    const double pace = link_pace(&seen->link, &shape);
    window->link_pace = greater(pace, window->link_pace);
    note_motion(island, seen, &shape, pace);
}

static double speed_in(const carom_state *state, double radius)
{
    return vec3_length(vec3_of_array(state->velocity)) + radius * vec3_length(vec3_of_array(state->spin));
}

static void note_event(const AuditWindow *window, const WindowEvent *event)
{
    for (size_t k = 0; k < event->party_count; k++) {
        const carom_party *party = event_party(window, event, k);
        Member *island = island_of(window, party->id);
        if (island == NULL) continue;
        const double radius = snapshot_find(&window->last, party->id)->radius;
        island->speed =
            greater(greater(speed_in(&party->before, radius), speed_in(&party->after, radius)), island->speed);
        island->has_impact |= event->kind == CAROM_IMPACT || event->kind == CAROM_WELD || is_well_event(event);
        island->has_link_event |= event->kind == CAROM_TAUT || event->kind == CAROM_BREAK;
    }
}

static void note_body(const AuditWindow *window, const Setup *setup, size_t index)
{
    const int64_t id = window->last.bodies.items[index].id;
    Member *island = island_of(window, id);
    island->has_contact |= window->records[index].has_lasting_contact;
    const Snapshot *const snapshots[] = {&window->first, &window->last};
    for (size_t k = 0; k < COUNT_OF(snapshots) && island->has_link; k++) {
        Party party;
        if (!snapshot_party(snapshots[k], setup, id, &party)) continue;
        island->speed = greater(top_speed(&party), island->speed);
        island->pull = greater(vec3_length(party.acceleration), island->pull);
    }
}

bool gather_islands(AuditWindow *window, const Judge *judge)
{
    const Setup *setup = judge->setup;
    const size_t count = window->last.bodies.count;
    window->link_pace = 0;
    window->has_links = window->first.link_count + window->last.link_count > 0;
    if (!window->has_links) return true;
    if (!RESERVE(window->members, window->member_capacity, count)) return false;
    for (size_t i = 0; i < count; i++) window->members[i] = (Member){.root = i, .tied_since = INFINITY};
    const Snapshot *const snapshots[] = {&window->first, &window->last};
    for (size_t k = 0; k < COUNT_OF(snapshots); k++) join_in_snapshot(window, setup, snapshots[k]);
    for (size_t i = 0; i < window->event_count; i++) join_in_event(window, setup, &window->events[i]);

    for (size_t k = 0; k < COUNT_OF(snapshots); k++)
        for (size_t i = 0; i < snapshots[k]->link_count; i++)
            note_link(window, setup, snapshots[k], &snapshots[k]->links[i]);
    for (size_t i = 0; i < window->event_count; i++) note_event(window, &window->events[i]);
    for (size_t i = 0; i < count; i++) note_body(window, setup, i);
    for (Member *member = window->members; member < window->members + count; member++) {
        const Member *island = root_of(window, member);
        if (!island->has_silent_link) member->tied_since = INFINITY;
        if (island->has_silent_link && island->has_contact) member->tied_since = -INFINITY;
    }
    return true;
}
