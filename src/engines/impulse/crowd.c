#include "engines/impulse/crowd.h"

#include "base/memory.h"
#include "engines/impulse/contacts.h"
#include "engines/impulse/detect.h"
#include "engines/impulse/flight.h"
#include "engines/impulse/respond.h"

enum { MOST_MEMBERS = 128, MOST_PAIRS = 8 * MOST_MEMBERS };

struct Crowd {
    ClusterSolver *solver;
    Cluster cluster;
    Party members[MOST_MEMBERS];
    ImpactBody before[MOST_MEMBERS], after[MOST_MEMBERS];
    TouchingPair pairs[MOST_PAIRS];
    double fastest_closing;
};

void impulse_crowd_destroy(Crowd *crowd)
{
    if (crowd != NULL) cluster_solver_destroy(crowd->solver);
    release(crowd);
}

static bool prepare(Stepper *stepper)
{
    if (stepper->crowd == NULL) stepper->crowd = allocate(1, sizeof *stepper->crowd);
    Crowd *crowd = stepper->crowd;
    if (crowd != NULL && crowd->solver == NULL) crowd->solver = cluster_solver_create();
    if (crowd == NULL || crowd->solver == NULL) {
        stepper->out_of_memory = true;
        return false;
    }
    crowd->cluster = (Cluster){.bodies = crowd->after, .pairs = crowd->pairs};
    crowd->fastest_closing = 0;
    return true;
}

/* The party's place among the members, which it joins if it must. MOST_MEMBERS if it cannot. */
static uint32_t enlist(Stepper *stepper, Party party, double t)
{
    Crowd *crowd = stepper->crowd;
    uint32_t place = 0;
    while (place < crowd->cluster.body_count && crowd->members[place] != party) place++;
    if (place < crowd->cluster.body_count) return place;
    if (place == MOST_MEMBERS || (party >= 0 && stepper->motions[party].stacked)) return MOST_MEMBERS;
    if (party >= 0) impulse_fly(stepper, party, t);
    crowd->members[place] = party;
    crowd->before[place] = crowd->after[place] = impulse_impact_body(stepper, party, t);
    crowd->cluster.body_count++;
    return place;
}

static bool add_pair(Stepper *stepper, Pair pair, const Touch *touch, double t)
{
    Crowd *crowd = stepper->crowd;
    const uint32_t a = enlist(stepper, pair.a, t), b = enlist(stepper, pair.b, t);
    if (a == MOST_MEMBERS || b == MOST_MEMBERS) return false;
    for (size_t i = 0; i < crowd->cluster.pair_count; i++) {
        if (crowd->pairs[i].a == a && crowd->pairs[i].b == b) return true;
    }
    if (crowd->cluster.pair_count == MOST_PAIRS) return false;
    const ContactLaw *law = law_of(stepper, pair);
    const double growth = growth_of(stepper, pair.a) + growth_of(stepper, pair.b);
    crowd->pairs[crowd->cluster.pair_count++] =
        (TouchingPair){.a = a, .b = b, .law = {touch->normal, growth, law->restitution, law->friction}};
    crowd->fastest_closing = greater(touch->closing, crowd->fastest_closing);
    return true;
}

static bool gather(Stepper *stepper, Pair first, double t)
{
    Crowd *crowd = stepper->crowd;
    const Touch first_touch = touch_at(stepper, first, t);
    if (!add_pair(stepper, first, &first_touch, t)) return false;
    for (size_t m = 0; m < crowd->cluster.body_count; m++) {
        if (!is_free(stepper, crowd->members[m])) continue;
        impulse_find_neighbours(stepper, crowd->members[m], 0);
        for (size_t n = 0; n < stepper->neighbours.count; n++) {
            const Pair pair = stepper->neighbours.items[n];
            const Contact *contact = find_contact(stepper, pair);
            const Touch touch = touch_at(stepper, pair, t);
            if (touch.gap > touching_gap(stepper, pair) || bears_load(contact)) continue;
            if (!add_pair(stepper, pair, &touch, t)) return false;
        }
    }
    return true;
}

static Pair pair_at(const Crowd *crowd, size_t index)
{
    return (Pair){crowd->members[crowd->pairs[index].a], crowd->members[crowd->pairs[index].b]};
}

/* Keeps only the members that took part. */
static void drop_bystanders(Crowd *crowd)
{
    bool struck[MOST_MEMBERS] = {0};
    for (size_t i = 0; i < crowd->cluster.pair_count; i++) {
        if (crowd->pairs[i].outcome.normal_impulse > 0) struck[crowd->pairs[i].a] = struck[crowd->pairs[i].b] = true;
    }
    size_t kept = 0;
    for (size_t m = 0; m < crowd->cluster.body_count; m++) {
        if (!struck[m]) continue;
        crowd->members[kept] = crowd->members[m];
        crowd->before[kept] = crowd->before[m];
        crowd->after[kept++] = crowd->after[m];
    }
    crowd->cluster.body_count = kept;
}

static void commit(Stepper *stepper, carom_event event)
{
    Crowd *crowd = stepper->crowd;
    bool between_bodies = false;
    for (size_t i = 0; i < crowd->cluster.pair_count; i++) {
        const TouchingPair *touching = &crowd->pairs[i];
        if (touching->outcome.normal_impulse <= 0) continue;
        const Pair pair = pair_at(crowd, i);
        impulse_book(stepper, pair, touching->law.normal, &touching->outcome);
        impulse_note_bounce(stepper, pair,
                            -closing_speed(&crowd->after[touching->a], &crowd->after[touching->b], &touching->law));
        between_bodies |= pair.b >= 0;
    }
    drop_bystanders(crowd);
    event.party_count = crowd->cluster.body_count;
    for (size_t m = 0; m < event.party_count; m++) impulse_set_motion(stepper, crowd->members[m], &crowd->after[m]);
    if (journal_wants_events(stepper->journal))
        impulse_report_together(stepper, event, crowd->members, crowd->before, crowd->after);
    stepper->tally.collisions++;
    stepper->tally.body_collisions += between_bodies;
    stepper->ledger.order_dependent += event.order_dependent;
    stepper->speed_noise = greater(2e-12 * crowd->fastest_closing, stepper->speed_noise);
    stepper->eventful = true;
}

const Party *impulse_resolve_crowd(Stepper *stepper, Pair pair, double t, size_t *count)
{
    if (!prepare(stepper) || !gather(stepper, pair, t)) return NULL;
    Crowd *crowd = stepper->crowd;
    carom_event event = event_at(stepper->tally.time + t, CAROM_IMPACT);
    const ImpactBody *forward, *reverse;
    ClusterOutcome outcome;
    Fault fault = {0};
    if (cluster_compare_orders(crowd->solver, &crowd->cluster, &event.order_dependent, &forward, &reverse, &fault) !=
            CAROM_OK ||
        cluster_resolve(crowd->solver, &crowd->cluster, SWEEP_TOGETHER, &outcome, &fault) != CAROM_OK) {
        stepper->out_of_memory = true;
        return NULL;
    }
    stepper->tally.effort += 10 * (outcome.sweeps + crowd->cluster.pair_count);
    stepper->wedged |= outcome.wedged;
    if (outcome.wedged || crowd->pairs[0].outcome.normal_impulse <= 0) return NULL;
    *count = 0;
    for (size_t i = 0; i < crowd->cluster.pair_count; i++) {
        if (crowd->pairs[i].outcome.normal_impulse > 0 && impulse_stops_before(stepper, pair_at(crowd, i), t))
            return crowd->members;
    }
    event.energy_lost = outcome.dissipated;
    commit(stepper, event);
    *count = crowd->cluster.body_count;
    return crowd->members;
}
