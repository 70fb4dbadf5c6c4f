#include "engines/impulse/report.h"

#include "base/memory.h"
#include "engines/impulse/contacts.h"
#include "engines/impulse/explain.h"
#include "engines/impulse/ties.h"
#include "engines/impulse/walls.h"
#include "working/pair.h"
#include "working/several.h"
#include <stdlib.h>

ImpactBody impulse_impact_body(const Stepper *stepper, Party index)
{
    const Setup *setup = stepper->setup;
    const Body *body = &stepper->bodies.items[index];
    const double inverse_mass = stepper->motions[index].inverse_mass;
    const double inertia = body_inertia(body, setup_kind(setup, body), setup->dimension);
    return (ImpactBody){body->velocity, body->spin, body->radius, inverse_mass,
                        .inverse_inertia = inverse_mass > 0 && inertia > 0 ? 1 / inertia : 0};
}

ImpactBody impulse_other_body(const Stepper *stepper, Pair pair, Vec3 normal, double t)
{
    if (pair.b >= 0) return impulse_impact_body(stepper, pair.b);
    return impulse_wall_body(stepper, pair, normal, stepper->tally.time + t);
}

static carom_party party_of(const Stepper *stepper, Party party, const ImpactBody *before, const ImpactBody *after)
{
    if (party < 0) return (carom_party){.id = id_of(stepper, party)};
    Body body = stepper->bodies.items[party];
    wrap_into_box(&stepper->setup->box, &body);
    carom_party told = {.id = body.id};
    body.velocity = before->velocity;
    body.spin = before->spin;
    told.before = body_state(&body);
    body.velocity = after->velocity;
    body.spin = after->spin;
    told.after = body_state(&body);
    return told;
}

static void add_pair_event(Stepper *stepper, const Impact *impact, carom_event_kind kind)
{
    const Pair pair = impact->pair;
    carom_event event = event_at(stepper->tally.time + impact->t, kind);
    event.party_count = 2;
    event.energy_lost = impact->outcome.dissipated;
    const bool swap = pair.b >= 0 && pair.b < pair.a;
    carom_party parties[2];
    parties[swap] = party_of(stepper, pair.a, &impact->before[0], &impact->after[0]);
    parties[!swap] = party_of(stepper, pair.b, &impact->before[1], &impact->after[1]);
    journal_add(stepper->journal, &event, parties);
}

static void explain_finding(Stepper *stepper, const Impact *impact)
{
    const Working working = working_of(stepper->journal, stepper->setup);
    impulse_say_meeting(working, id_of(stepper, impact->pair.a), id_of(stepper, impact->pair.b),
                        (Instant){stepper->tally.time, stepper->span, impact->t},
                        stepper->setup->impulse.overlap_detection);
    if (impact->touch.gap < -touching_gap(stepper, impact->pair)) {
        text_say(working.text, "They still overlap by %.6g m there, which a push will take out.\n", -impact->touch.gap);
    }
}

static void explain_response(Stepper *stepper, const Impact *impact)
{
    const Working working = working_of(stepper->journal, stepper->setup);
    const double closing = impact->touch.closing;
    if (closing <= impact->capture_speed) {
        text_say(working.text,
                 "Respond: they close at %.6g m/s, and a bounce from below %.6g m/s would not outlast a step. "
                 "The contact is now a lasting one.\n",
                 without_round_off(greater(closing, 0), impact->capture_speed), impact->capture_speed);
        return;
    }
    impulse_say_bounce(working);
    say_round_impact(working, (Collider){id_of(stepper, impact->pair.a), impact->before[0], impact->after[0]},
                     (Collider){id_of(stepper, impact->pair.b), impact->before[1], impact->after[1]}, impact->law);
}

void impulse_report_impact(Stepper *stepper, const Impact *impact, carom_event_kind kind)
{
    if (journal_wants_explanations(stepper->journal)) {
        explain_finding(stepper, impact);
        explain_response(stepper, impact);
    }
    add_pair_event(stepper, impact, kind);
}

void impulse_report_landing(Stepper *stepper, const Impact *impact)
{
    if (journal_wants_explanations(stepper->journal)) {
        text_say(&stepper->journal->explanation,
                 "The gap of %.6g m closes in this step, with no bounce, next to bodies in lasting contact. It is "
                 "solved together with them, and takes an impulse of %.6g N s.\n",
                 without_round_off(impact->touch.gap, stepper->bodies.items[impact->pair.a].radius),
                 impact->outcome.normal_impulse);
    }
    add_pair_event(stepper, impact, CAROM_IMPACT);
}

void impulse_report_change(Stepper *stepper, const Contact *contact, carom_event_kind kind)
{
    Impact change = {.pair = contact->pair, .t = stepper->duration};
    change.before[0] = change.after[0] = impulse_impact_body(stepper, contact->pair.a);
    if (change.pair.b >= 0) change.before[1] = change.after[1] = impulse_impact_body(stepper, change.pair.b);
    if (journal_wants_explanations(stepper->journal)) {
        const double force = kind == CAROM_LIFTOFF ? 0 : vec3_length(contact_force(stepper, contact));
        impulse_say_change(working_of(stepper->journal, stepper->setup), kind, force);
    }
    add_pair_event(stepper, &change, kind);
}

/* Ascending ids, with the walls last. */
static int compare_parties(const void *one, const void *other)
{
    const int64_t a = ((const carom_party *)one)->id, b = ((const carom_party *)other)->id;
    return a < 0 || b < 0 ? (a < b) - (a > b) : (a > b) - (a < b);
}

/* The caller releases them. NULL when out of memory. */
static carom_party *list_parties(Stepper *stepper, carom_event *event, const Party *parties, const ImpactBody *before,
                                 const ImpactBody *after)
{
    carom_party *told = allocate(event->party_count, sizeof *told);
    stepper->journal->out_of_memory |= told == NULL;
    if (told == NULL) return NULL;
    for (size_t i = 0; i < event->party_count; i++) told[i] = party_of(stepper, parties[i], &before[i], &after[i]);
    qsort(told, event->party_count, sizeof *told, compare_parties);
    /* A wall that is touched in several places is named once. */
    size_t kept = 0;
    for (size_t i = 0; i < event->party_count; i++) {
        if (kept == 0 || told[i].id != told[kept - 1].id) told[kept++] = told[i];
    }
    event->party_count = kept;
    return told;
}

static void explain_outcome(Stepper *stepper, size_t count, const Party *parties, const ImpactBody *before,
                            const ImpactBody *after, double lost)
{
    Colliders bodies = {0};
    for (size_t i = 0; i < count; i++) {
        if (parties[i] < 0) continue;
        Collider body = {id_of(stepper, parties[i]), impulse_impact_body(stepper, parties[i]), after[i]};
        body.before.velocity = before[i].velocity;
        body.before.spin = before[i].spin;
        colliders_add(&bodies, body);
    }
    say_net_changes(working_of(stepper->journal, stepper->setup), &bodies, lost);
}

void impulse_report_together(Stepper *stepper, carom_event event, const Party *parties, const ImpactBody *before,
                             const ImpactBody *after)
{
    const size_t count = event.party_count;
    carom_party *told = list_parties(stepper, &event, parties, before, after);
    if (told == NULL) return;
    if (journal_wants_explanations(stepper->journal)) {
        impulse_say_together(working_of(stepper->journal, stepper->setup), event.party_count, stepper->tally.time,
                             event.time);
        explain_outcome(stepper, count, parties, before, after, event.energy_lost);
    }
    journal_add(stepper->journal, &event, told);
    release(told);
}

void impulse_report_through_ties(Stepper *stepper, carom_event event, const Party *parties, const ImpactBody *before,
                                 const ImpactBody *after, Moved *moved)
{
    carom_party *told = list_parties(stepper, &event, parties, before, after);
    if (told == NULL) return;
    if (journal_wants_explanations(stepper->journal)) {
        text_say(&stepper->journal->explanation,
                 "The contacts that close at t = %.6g s are solved together with the links, which pass the impulses "
                 "on.\n",
                 event.time);
        if (moved != NULL)
            say_changes_by(working_of(stepper->journal, stepper->setup), &moved->bodies, &moved->impulses,
                           event.energy_lost);
    }
    journal_add(stepper->journal, &event, told);
    release(told);
}

static void explain_tie(Stepper *stepper, const Link *link, const carom_event *event)
{
    Text *text = &stepper->journal->explanation;
    if (event->kind == CAROM_WELD) {
        text_say(text, "%s and %s hit, and as they are sticky they are welded as they lie.\n",
                 NAME_OF(stepper->setup, link->parties[0]), NAME_OF(stepper->setup, link->parties[1]));
    } else if (event->kind == CAROM_TAUT) {
        text_say(text, "The string '%s' reaches its length of %.6g m.\n", link->name, link->length);
    } else if (event->kind == CAROM_SLACK) {
        text_say(text, "The ends of the string '%s' have come closer than its length, so it is slack.\n", link->name);
    } else {
        text_say(text, "Link '%s' parts, and the %.6g J that it held is lost.\n", link->name, event->energy_lost);
    }
}

void impulse_report_tie(Stepper *stepper, const Tie *tie, carom_event_kind kind, double t, double lost,
                        const ImpactBody *motions, Moved *moved)
{
    if (!journal_wants_events(stepper->journal)) return;
    carom_event event = event_at(stepper->tally.time + stepper->ties->late + t, kind);
    event.link = kind == CAROM_WELD ? -1 : tie - stepper->ties->items;
    event.energy_lost = lost;
    event.party_count = tie->parties[1] == NO_PARTY ? 1 : 2;
    ImpactBody now[2] = {0};
    for (size_t k = 0; k < event.party_count; k++) {
        if (tie->parties[k] >= 0) now[k] = impulse_impact_body(stepper, tie->parties[k]);
    }
    carom_party *told = list_parties(stepper, &event, tie->parties, motions != NULL ? motions : now, now);
    if (told == NULL) return;
    if (journal_wants_explanations(stepper->journal)) {
        explain_tie(stepper, tie->link, &event);
        if (moved != NULL)
            say_changes_by(working_of(stepper->journal, stepper->setup), &moved->bodies, &moved->impulses, lost);
    }
    journal_add(stepper->journal, &event, told);
    release(told);
}
