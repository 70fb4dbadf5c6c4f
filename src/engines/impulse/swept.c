#include "engines/impulse/swept.h"

#include "base/heap.h"
#include "base/memory.h"
#include "engines/impulse/cluster.h"
#include "engines/impulse/collapse.h"
#include "engines/impulse/contacts.h"
#include "engines/impulse/places.h"
#include "engines/impulse/respond.h"
#include "engines/impulse/tie_motion.h"
#include "engines/impulse/tied_impact.h"

/* Impacts that are no collapse, but go on beyond this many in one step, show that the bodies are being crushed. */
enum { MOST_IMPACTS = 1000000, MOST_IMPACTS_FOR_A_BODY = 1000 };

static bool comes_before(const PairEvent *one, const PairEvent *other)
{
    if (one->t != other->t) return one->t < other->t;
    return one->pair.a != other->pair.a ? one->pair.a < other->pair.a : one->pair.b < other->pair.b;
}

DEFINE_HEAP(event_heap, PairEvent, comes_before)

static void schedule(Stepper *stepper, PairEvent event)
{
    EventList *heap = &stepper->events;
    if (heap->count == heap->capacity && !RESERVE(heap->items, heap->capacity, heap->count + 1)) {
        stepper->out_of_memory = true;
        return;
    }
    event_heap_add(heap->items, heap->count++, event);
}

static bool would_cross(const Stepper *stepper, Pair pair, const Approach *approach, double t)
{
    if (!has_no_depth(stepper, pair)) return false;
    Approach deeper = *approach;
    deeper.reach = (approach->reach + lesser(impulse_touch(stepper, approach, 0).gap, 0)) / 2;
    return impulse_first_touch(stepper, &deeper, stepper->duration - t) < INFINITY;
}

/* The wall bends or turns into the path so fast that the solver, at the end of the step, would come too late. */
static bool would_sink(const Stepper *stepper, Pair pair, const Touch *touch, double t)
{
    const double left = stepper->duration - t;
    if (touch->turning == 0 || !(left > 0)) return false;
    return (touch->closing + touch->pressing * left / 2) * left > GENTLE_OVERLAP * size_of(stepper, pair);
}

double impulse_time_of_impact(Stepper *stepper, Pair pair, const Approach *approach, double t)
{
    /* A hop ends exactly with the step, maybe on the next piece of a floor. */
    const double grace = is_supported(stepper, pair.a) && pair.b < 0 ? STEP_GRACE * stepper->scales.step : 0;
    const double wait = impulse_first_touch(stepper, approach, stepper->duration - t + grace);
    Contact *contact = stepper->contacts.count > 0 ? find_contact(stepper, pair) : NULL;
    if (pair.b < 0 && wait < INFINITY && !is_held(contact)) {
        Seam seam;
        Contact *held = impulse_held_at_same_place(stepper, pair, t + wait, &seam);
        if (held != NULL && seam == FIRST_STANDS) return INFINITY;
        if (held != NULL) contact = held;
    }
    if (!is_held(contact) || (wait == INFINITY && contact->plastic)) return t + wait;
    const Touch touch = impulse_touch(stepper, approach, wait < INFINITY ? wait : 0);
    if (touch.closing <= impulse_capture_speed(stepper, pair, &touch, contact))
        return would_sink(stepper, pair, &touch, t + wait) || would_cross(stepper, pair, approach, t) ? t + wait
                                                                                                      : INFINITY;
    /* It is due to bounce in the next step, and the solver would stop it dead. */
    if (wait == INFINITY) contact->state = CONTACT_LOOSE;
    return t + wait;
}

static void offer_neighbours(Stepper *stepper, Party party, PairAction *action)
{
    impulse_find_neighbours(stepper, party, stepper->duration);
    for (size_t n = 0; n < stepper->neighbours.count; n++) {
        const Pair pair = stepper->neighbours.items[n];
        if (!is_held(find_contact(stepper, pair))) action(stepper, pair);
    }
}

void impulse_offer_pairs(Stepper *stepper, PairAction *action)
{
    if (!stepper->had_contacts) {
        impulse_visit_pairs(stepper, action);
        return;
    }
    PairList *loose = &stepper->loose_pairs;
    /* The solver has changed paths since the pairs were found. All must be covered before any is searched. */
    const size_t listed = loose->count;
    for (Party body = 0; body < (Party)stepper->bodies.count; body++) {
        if ((is_supported(stepper, body) || is_tied(stepper, body)) && impulse_cover_path(stepper, body))
            impulse_add_pair(stepper, loose, (Pair){body, body});
    }
    for (size_t i = 0; i < listed; i++) action(stepper, loose->items[i]);
    for (size_t i = listed; i < loose->count; i++) offer_neighbours(stepper, loose->items[i].a, action);
    for (size_t i = 0; i < stepper->pistons.count; i++) offer_neighbours(stepper, stepper->pistons.items[i], action);
    for (size_t i = 0; (stepper->unconverged || stepper->scales.has_pieces) && i < stepper->contacts.count; i++) {
        const Contact *contact = &stepper->contacts.items[i];
        if (stepper->unconverged || contact->short_hop) action(stepper, contact->pair);
    }
}

static void consider(Stepper *stepper, Pair pair)
{
    const Approach approach = impulse_approach(stepper, pair, 0);
    const double t = impulse_time_of_impact(stepper, pair, &approach, 0);
    if (t < INFINITY) schedule(stepper, pair_event_at(stepper, pair, t));
}

static bool is_touching(const Stepper *stepper, Pair pair, const Approach *approach)
{
    const double slack = touching_gap(stepper, pair);
    if (pair.b >= 0 && vec3_dot(approach->offset, approach->offset) > square(approach->reach + slack)) return false;
    return impulse_touch(stepper, approach, 0).gap <= slack && !bears_load(find_contact(stepper, pair));
}

/* Schedules what lies on a body's new path. Returns whether it touches anything now but the other of `met`. */
static bool look_ahead(Stepper *stepper, Party body, Pair met, double t)
{
    if (!can_move(stepper, body)) return false;
    bool touches_a_third = false;
    impulse_find_neighbours(stepper, body, stepper->duration - t);
    for (size_t n = 0; n < stepper->neighbours.count; n++) {
        const Pair pair = stepper->neighbours.items[n];
        const bool same = same_pair(pair, met);
        if (same && body == met.b) continue;
        const Approach approach = impulse_approach(stepper, pair, t);
        const double next = impulse_time_of_impact(stepper, pair, &approach, t);
        if (next < INFINITY) schedule(stepper, pair_event_at(stepper, pair, next));
        touches_a_third = touches_a_third || (!same && is_touching(stepper, pair, &approach) &&
                                              impulse_seam_between(stepper, met, pair, t) == TWO_PLACES);
    }
    return touches_a_third;
}

static bool follow_paths(Stepper *stepper, const Party *parties, size_t count, Pair met, double t)
{
    bool touches_a_third = false;
    for (size_t i = 0; i < count; i++) {
        if (is_free(stepper, parties[i])) impulse_cover_path(stepper, parties[i]);
    }
    for (size_t i = 0; i < count; i++) touches_a_third |= look_ahead(stepper, parties[i], met, t);
    return touches_a_third;
}

/* Its event has one body for both of the pair, and the tie's number for a version. */
static void schedule_snap(Stepper *stepper, Tie *tie, double t)
{
    if (!is_string(tie) || tie->held || tie->state->broken) return;
    tie->snap_time = impulse_time_of_snap(stepper, tie, t);
    if (tie->snap_time < INFINITY)
        schedule(stepper, (PairEvent){.t = tie->snap_time, .versions[0] = (uint32_t)(tie - stepper->ties->items)});
}

static void follow_tied_paths(Stepper *stepper, const PartyList *moved, double t)
{
    follow_paths(stepper, moved->items, moved->count, (Pair){NO_PARTY, NO_PARTY}, t);
    for (size_t i = 0; i < moved->count; i++) {
        for (uint32_t end = knot_of(stepper, moved->items[i])->first_end; end != NO_END; end = next_end(stepper, end))
            schedule_snap(stepper, tie_at(stepper, end), t);
    }
}

static void snap(Stepper *stepper, const PairEvent *event)
{
    Tie *string = &stepper->ties->items[event->versions[0]];
    if (string->snap_time == event->t && !string->held && !string->state->broken)
        follow_tied_paths(stepper, impulse_snap_string(stepper, string, event->t), event->t);
}

static void set_motions(Stepper *stepper, Pair pair, const ImpactBody states[2])
{
    impulse_set_motion(stepper, pair.a, &states[0]);
    impulse_set_motion(stepper, pair.b, &states[1]);
}

/* Returns false, with the pair's own exit velocities back in place, if the cluster cannot be taken as one. */
static bool meet_in_cluster(Stepper *stepper, const Impact *impact)
{
    size_t count;
    set_motions(stepper, impact->pair, impact->before);
    const Party *cluster = impulse_resolve_cluster(stepper, impact->pair, impact->t, &count);
    if (cluster != NULL) {
        follow_paths(stepper, cluster, count, (Pair){NO_PARTY, NO_PARTY}, impact->t);
    } else {
        set_motions(stepper, impact->pair, impact->after);
    }
    return cluster != NULL;
}

/* Nearly every impact is between two bodies alone. So it is resolved as such, and taken back if the search along
 * the new paths, which is needed anyway, finds a third that touches. */
static void meet(Stepper *stepper, Pair pair, double t)
{
    const Party parties[2] = {pair.a, pair.b};
    if (stepper->ties != NULL && (is_tied(stepper, pair.a) || is_tied(stepper, pair.b) || is_sticky(stepper, pair))) {
        follow_tied_paths(stepper, impulse_meet_through_ties(stepper, pair, t), t);
        return;
    }
    if (pair.b < 0 && stepper->scales.has_pieces) impulse_note_if_left_over(stepper, pair, t);
    const Impact impact = impulse_compute_impact(stepper, pair, t);
    if (impulse_stops_before(stepper, pair, t)) return;
    set_motions(stepper, pair, impact.after);
    const bool in_pile = pair_is_in_a_pile(stepper, pair);
    if (!is_capture(&impact) && !in_pile) {
        const bool touches_a_third = follow_paths(stepper, parties, 2, pair, t);
        if (touches_a_third && meet_in_cluster(stepper, &impact)) return;
        /* The events just queued stay valid, unless the commit is about to change a held contact. */
        if (!touches_a_third && !is_held(find_contact(stepper, pair))) {
            impulse_commit(stepper, &impact);
            return;
        }
    }
    impulse_commit(stepper, &impact);
    follow_paths(stepper, parties, 2, pair, t);
}

/* An event is void if a path has changed since it was queued, or if the solver now holds the pair and will stop it. */
static bool still_meets(Stepper *stepper, const PairEvent *event)
{
    if (!is_current(stepper, event) || moves_as_one(stepper, event->pair)) return false;
    const Contact *contact = find_contact(stepper, event->pair);
    if (!is_held(contact)) return true;
    const Approach approach = impulse_approach(stepper, event->pair, event->t);
    const Touch touch = impulse_touch(stepper, &approach, 0);
    return touch.closing > impulse_capture_speed(stepper, event->pair, &touch, contact) ||
           would_sink(stepper, event->pair, &touch, event->t) || would_cross(stepper, event->pair, &approach, event->t);
}

static void end_sweep_at(Stepper *stepper, const PairEvent *event)
{
    stepper->culprit = event->pair;
    stepper->duration = lesser(event->t, stepper->duration);
}

void impulse_sweep(Stepper *stepper)
{
    const uint64_t effort = stepper->tally.effort, allowance = impulse_impact_allowance(stepper);
    const uint64_t limit =
        EFFORT_OF_AN_IMPACT * (MOST_IMPACTS + MOST_IMPACTS_FOR_A_BODY * (uint64_t)stepper->bodies.count);
    EventList *heap = &stepper->events;
    heap->count = 0;
    stepper->pairs_only = false;
    impulse_offer_pairs(stepper, consider);
    for (size_t i = 0; has_ties(stepper) && i < stepper->ties->count; i++)
        schedule_snap(stepper, &stepper->ties->items[i], 0);
    while (heap->count > 0 && !stepper->stopped && !stepper->out_of_memory) {
        const PairEvent event = event_heap_take(heap->items, heap->count--);
        if (heap->count > 0) {
            prefetch_body(stepper, heap->items[0].pair.a);
            if (heap->items[0].pair.b >= 0) prefetch_body(stepper, heap->items[0].pair.b);
        }
        if (event.pair.a == event.pair.b) snap(stepper, &event);
        if (event.pair.a == event.pair.b || !still_meets(stepper, &event)) continue;
        if (stepper->tally.effort - effort > allowance && impulse_is_collapsing(stepper, &event)) {
            stepper->collapsing = true;
        } else {
            meet(stepper, event.pair, lesser(event.t, stepper->duration));
            stepper->tally.effort += EFFORT_OF_AN_IMPACT;
            stepper->wedged |= stepper->tally.effort - effort > limit;
        }
        if (!stepper->collapsing && !stepper->wedged) continue;
        end_sweep_at(stepper, &event);
        break;
    }
    impulse_charge_impacts(stepper, stepper->tally.effort - effort);
}
