#include "engines/spring/impacts.h"

#include "base/memory.h"
#include "engines/spring/clumps.h"
#include "engines/spring/cohesion.h"
#include "engines/spring/links.h"
#include "engines/spring/remedies.h"
#include "engines/spring/stride.h"
#include "working/equation.h"
#include <float.h>
#include <stdlib.h>

/* In so small a scene tracing costs nothing, so every impact is audited. */
enum { ALWAYS_TRACED_BODIES = 256 };

/* How many of the impacts that begin in one slab in one step may be listed. A lattice can begin millions at once. */
static size_t listable_at_once(const Spring *spring)
{
    const size_t in_all = 16 * (size_t)(JOURNAL_HISTORY + 1);
    return in_all / (spring->slab_count > 16 ? spring->slab_count : 16);
}

static bool traces_all(const Spring *spring)
{
    return spring->setup->initial_body_count + spring->flow.poured <= ALWAYS_TRACED_BODIES;
}

static bool wants_event(const Spring *spring, const Slab *slab)
{
    const Journal *journal = spring->host->journal;
    if (journal_wants_every_event(journal) || traces_all(spring)) return true;
    return !journal->history_cut && slab->begun.count < listable_at_once(spring) &&
           slab->events.count <= JOURNAL_HISTORY;
}

/* As it was `ago` before the present step, if the contact bore no force since. */
static Body body_in_flight(const Spring *spring, int64_t party, double ago)
{
    if (party < 0) return (Body){0};
    Body body = grains_body(&spring->grains, (size_t)whole_of(&spring->grains, party));
    const Box *box = &spring->setup->box;
    const Vec3 velocity = velocity_with_flow(box, body.position, body.velocity);
    if (box_moves(box)) body.velocity = vec3_add_scaled(body.velocity, box_flow_across(box, body.velocity), ago);
    body.position = vec3_add_scaled(body.position, velocity, -ago);
    body.velocity = vec3_add_scaled(body.velocity, steady_acceleration(spring, party), spring->lag - ago);
    body.angle = spring->grains.has_angles ? body.angle - body.spin.z * ago : 0;
    wrap_into_box(&spring->setup->box, &body);
    return body;
}

/* The same for the point of a wall where the centre of a body with that velocity then was. */
static Vec3 wall_in_flight(const Spring *spring, size_t index, const Touch *touch, Vec3 body_velocity, double ago)
{
    const Wall *wall = &spring->setup->walls[index];
    const WallMotion *motion = &spring->walls.motions[index];
    if (wall_is_piston(wall)) {
        const double speed = vec3_dot(motion->step_velocity, wall->normal);
        const double gain = (spring->lag - ago) / (wall->mass + wall->drag * spring->lag);
        return vec3_scale(wall->normal, speed + (wall->force - wall->drag * speed) * gain);
    }
    const Vec3 velocity = wall_velocity_at(wall, greater(spring->tally.time - ago, 0));
    if (!motion->spins) return velocity;
    const Vec3 change = vec3_cross(wall->spin, vec3_sub(body_velocity, velocity));
    return vec3_add(velocity, vec3_add_scaled(touch->spin_velocity, change, -ago));
}

/* An event whose parties are the same before and after. */
static PendingEvent pending_event(const Spring *spring, carom_event_kind kind, int64_t a, int64_t b, const Touch *touch,
                                  double ago)
{
    const double time = greater(spring->tally.time - ago, 0);
    PendingEvent pending = pending_event_at(time, kind);
    const Body bodies[2] = {body_in_flight(spring, a, ago), body_in_flight(spring, b, ago)};
    const Vec3 other =
        b < 0 ? wall_in_flight(spring, wall_index(b), touch, bodies[0].velocity, ago) : bodies[1].velocity;
    pending.closing_speed = vec3_dot(vec3_sub(other, bodies[0].velocity), touch->normal);
    if (has_clumps(&spring->grains))
        pending.closing_speed +=
            vec3_dot(vec3_sub(velocity_of_arm(spring, b), velocity_of_arm(spring, a)), touch->normal);
    if (is_deforming(spring)) {
        const double distance = touch->distance + touch->closing_speed * ago;
        pending.closing_speed -= vec3_dot(imposed_velocity(spring, a, b, touch->normal, distance), touch->normal);
    }
    pending.event.party_count = 2;
    const bool turned = b >= 0 && bodies[1].id < bodies[0].id;
    for (int k = 0; k < 2; k++) {
        const Body shown = k == 1 && b < 0 ? bodies[k] : body_with_flow(&spring->setup->box, bodies[k]);
        pending.parties[k ^ turned] = (carom_party){id_of(spring, k ? b : a), body_state(&shown), body_state(&shown)};
    }
    return pending;
}

static void send(Slab *slab, const PendingEvent *pending)
{
    PendingEvents *events = &slab->events;
    slab->out_of_memory |= !RESERVE(events->items, events->capacity, events->count + 1);
    if (!slab->out_of_memory) events->items[events->count++] = *pending;
}

/* How long ago it had that overlap. */
static double since_crossing(const Touch *touch, double overlap, double step)
{
    return clamp((touch->overlap - overlap) / touch->closing_speed, 0, step);
}

double step_per_mass(const Spring *spring, int64_t a, int64_t b, const Touch *touch)
{
    const double step = spring->settings.step;
    return step / touch->mass +
           step * (turning_mobility(spring, a, touch->normal) + turning_mobility(spring, b, touch->normal));
}

static ImpactTrace *start_trace(const Spring *spring, Slab *slab, int64_t a, int64_t b, const Touch *touch, double step)
{
    ImpactTrace *trace = allocate(1, sizeof *trace);
    if (trace == NULL || !RESERVE(slab->begun.items, slab->begun.capacity, slab->begun.count + 1)) {
        slab->out_of_memory = true;
        release(trace);
        return NULL;
    }
    trace->pending = pending_event(spring, CAROM_IMPACT, a, b, touch, since_crossing(touch, 0, step));
    trace->pending.event.peak_force = trace->pending.event.peak_overlap = 0;
    trace->last_closing_speed = touch->closing_speed;
    trace->step_per_mass = step_per_mass(spring, a, b, touch);
    return slab->begun.items[slab->begun.count++] = trace;
}

/* Of two that touch when the engine starts: whether they are deeper than the first step of an impact would take them.
 */
static bool is_pressed_in(const Spring *spring, const Touch *touch)
{
    const double step = step_for_impact(spring, stiff_frequency(touch));
    return touch->overlap > touch->closing_speed * step + spring->settings.touch_tolerance;
}

/* In a pile that rings, the plan can miss a slow impact, whose first step is then a long one. The dashpot acts for the
 * wrong part of that step, which is a disturbance like any other. */
static double disturbance_of_first_step(const Spring *spring, const Touch *touch, double step)
{
    const Settings *settings = &spring->settings;
    const double phase = step * lesser(settings->soft.frequency, stiff_frequency(touch));
    if (phase <= settings->impact_phase) return 0;
    return touch->closing_speed * (settings->damping_per_frequency + phase) * phase / 4;
}

Contact contact_begin(const Spring *spring, Slab *slab, int64_t a, int64_t b, const PieceCopy *copy, double step)
{
    Contact contact = {.a = a, .b = b};
    const Touch touch = touch_between(spring, a, b, copy);
    const bool pressed_in = step == 0 && is_pressed_in(spring, &touch);
    const bool soft = pressed_in ? is_adaptive(spring) : !begins_stiff(spring, a, b, &touch, step);
    slab->forces.any_begun = true;
    if (b >= 0 && touch.distance == 0) slab_note_fallback(slab, FALLBACK_COINCIDENT_CENTRES);
    contact.history.flags = soft ? CONTACT_SOFT : 0;
    if (pressed_in) contact.history.flags |= CONTACT_AGED | CONTACT_LASTING;
    if (pressed_in || touch.closing_speed <= gentle_speed(spring, a, b, &touch, soft)) return contact;
    contact.history.flags |= CONTACT_IMPACT;
    if (wants_event(spring, slab)) contact.trace = start_trace(spring, slab, a, b, &touch, step);
    const double disturbance = soft ? disturbance_of_first_step(spring, &touch, step) : 0;
    if (contact.trace != NULL) contact.trace->disturbance = disturbance;
    if (disturbance > 0 || (soft && touch.closing_speed > spring->settings.soft_speed))
        slab_note_fallback(slab, FALLBACK_UNFORESEEN_IMPACT);
    return contact;
}

/* How far the step, round-off and pushes from elsewhere, can take the restitution from what was asked. */
static double restitution_allowance(const Spring *spring, int64_t grain, const ImpactTrace *trace, const Touch *touch)
{
    const double scale = touch_scale(spring, touch, trace->pending.event.peak_overlap);
    const double step = step_for_impact(spring, stiff_frequency(touch));
    const double damping = dashpot_coefficient(touch->law->damping, touch->mass, scale) * step / touch->mass;
    const double phase_squared = 1.5 * touch->law->stiffness * scale * square(step) / touch->mass;
    const double position = vec3_length(spring->grains.balls[grain].centre);
    const double rounding =
        (spring->settings.touch_tolerance + DBL_EPSILON * position) / trace->pending.event.peak_overlap;
    return RESTITUTION_TOLERANCE + 100 * rounding + damping + phase_squared +
           4 * trace->disturbance / fabs(trace->pending.closing_speed);
}

/* Hertz's spring stiffens as the radii grow, and so gives back more than it took, by less than this share. */
static double swelling_within(const Spring *spring, const Contact *contact, double duration)
{
    if (spring->setup->spring.law != FORCE_HERTZ || !spring->deformation.grows) return 0;
    const Ball *balls = spring->grains.balls;
    const double of_b = contact->b < 0 ? 0 : growth_rate(spring, contact->b) / balls[contact->b].radius;
    return greater(growth_rate(spring, contact->a) / balls[contact->a].radius, of_b) * duration;
}

static void note_pinch(const Spring *spring, Slab *slab, int64_t a, int64_t b, const Touch *touch, bool in_wedge)
{
    PendingEvent pending = pending_event(spring, CAROM_IMPACT, a, b, touch, 0);
    pending.is_pinch = true;
    pending.in_wedge = in_wedge;
    send(slab, &pending);
}

static void finish_impact(const Spring *spring, Slab *slab, const Contact *contact, const Touch *touch, double ago,
                          bool parted)
{
    slab->forces.collisions++;
    slab->forces.body_collisions += contact->b >= 0;
    if (contact->trace == NULL) return;

    const PendingEvent end = pending_event(spring, CAROM_REST, contact->a, contact->b, touch, ago);
    PendingEvent *pending = &contact->trace->pending;
    const bool same_parties = end.parties[1].id == pending->parties[1].id; /* A seam may change the wall. */
    for (int k = 0; k < 1 + same_parties; k++) pending->parties[k].after = end.parties[k].after;
    pending->event.duration = end.event.time - pending->event.time;
    pending->event.restitution = parted ? -end.closing_speed / pending->closing_speed : 0;
    pending->event.energy_lost = greater(pending->event.energy_lost, 0);
    /* A clump is damped by its whole mass, and yields more easily than that off its centre. */
    const bool are_round = !is_member(&spring->grains, contact->a) && !is_member(&spring->grains, contact->b);
    if (parted && same_parties && are_round && touch->law->pull_per_radius == 0) {
        pending->due_restitution = touch->law->restitution;
        pending->allowance = restitution_allowance(spring, contact->a, contact->trace, touch) +
                             swelling_within(spring, contact, pending->event.duration);
    }
    /* Two that others press together, as in a chain, have no restitution of their own. Nor have two that meet so slowly
     * that the force at the first touch, which is that of a rounding error, outweighs their speed. */
    const double rounding = spring->settings.touch_tolerance * spring->settings.frequency;
    if (parted && !(contact->trace->disturbance < MEANINGLESS_RESTITUTION * pending->closing_speed &&
                    pending->closing_speed > MEANINGLESS_RESTITUTION * rounding))
        pending->event.restitution = NAN;
    send(slab, pending);
    if (are_round && traces_all(spring) && threw_back_a_heavy_body(spring, contact, touch, pending))
        note_pinch(spring, slab, contact->a, contact->b, touch, false);
}

void contact_end(const Spring *spring, Slab *slab, const Contact *contact, double step)
{
    book_parting(spring, slab, contact, step);
    const uint32_t flags = contact->history.flags;
    const bool tells = flags & CONTACT_LASTING && wants_event(spring, slab);
    if (step > 0 && (flags & CONTACT_IMPACT || tells)) {
        const Touch touch =
            contact->trace || tells ? touch_between(spring, contact->a, contact->b, &contact->copy) : (Touch){0};
        const double ago = touch.law != NULL ? since_crossing(&touch, -touch_range(spring, &touch), step) : 0;
        if (tells) {
            const PendingEvent pending = pending_event(spring, CAROM_LIFTOFF, contact->a, contact->b, &touch, ago);
            send(slab, &pending);
        } else {
            finish_impact(spring, slab, contact, &touch, ago, true);
        }
    }
    release(contact->trace);
}

void note_crossing(const Spring *spring, Slab *slab, int64_t a, int64_t b)
{
    if (slab->forces.crossings++ > 0 || spring->ledger.tunnelled > 0) return;
    PendingEvent pending = pending_event(spring, CAROM_IMPACT, a, b, &(Touch){0}, 0);
    pending.is_crossing = true;
    send(slab, &pending);
}

void note_overlap_of_contact(const Spring *spring, Slab *slab, int64_t a, int64_t b, uint32_t flags, Touch touch)
{
    const double depth = touch.overlap / touch.diameter;
    touch.soft = spring->terms.soft && flags & CONTACT_SOFT;
    if (depth > spring->deepest.depth) {
        if (is_pinched(spring, &touch)) {
            note_pinch(spring, slab, a, b, &touch, false);
        } else if (b < 0 && flags & CONTACT_IMPACT && is_wedged(spring, &slab->walls, a, &touch)) {
            note_pinch(spring, slab, a, b, &touch, true);
        }
    }
    note_depth(spring, &slab->forces.deepest, a, b, depth);
}

static uint32_t aged(uint32_t flags)
{
    return flags & CONTACT_AGED ? (flags & ~CONTACT_IMPACT) | CONTACT_LASTING : flags | CONTACT_AGED;
}

static bool comes_to_rest(uint32_t flags)
{
    return (flags & (CONTACT_AGED | CONTACT_LASTING)) == CONTACT_AGED;
}

static void finish_in_rest(const Spring *spring, Slab *slab, const Contact *contact)
{
    const bool is_impact = contact->history.flags & CONTACT_IMPACT;
    const bool from_the_start =
        spring->tally.time <= multiple_of_step(spring->settings.step, 2 * (double)spring->settings.review_interval);
    const bool tells = contact->trace != NULL || (wants_event(spring, slab) && (is_impact || !from_the_start));
    const Touch touch = tells ? touch_between(spring, contact->a, contact->b, &contact->copy) : (Touch){0};
    if (is_impact) finish_impact(spring, slab, contact, &touch, 0, false);
    release(contact->trace);
    if (!tells) return;
    const PendingEvent pending = pending_event(spring, CAROM_REST, contact->a, contact->b, &touch, 0);
    send(slab, &pending);
}

void review_ages(const Spring *spring, Slab *slab)
{
    for (size_t k = 0; k < slab->contacts.count; k++) {
        uint32_t *tag = contact_tag(&slab->contacts, k);
        if (comes_to_rest(*tag)) {
            const Contact contact = contact_list_get(&slab->contacts, k);
            contact_list_take_trace(&slab->contacts, k);
            finish_in_rest(spring, slab, &contact);
        }
        *tag = aged(*tag);
    }
    for (size_t k = 0; k < slab->walls.active.count; k++) {
        WallContact *wall = active_contact(&slab->walls, k);
        if (!wall->touching) continue;
        if (comes_to_rest(wall->history.flags)) {
            const Contact contact = wall_contact_get(wall);
            wall->trace = NULL;
            finish_in_rest(spring, slab, &contact);
        }
        wall->history.flags = aged(wall->history.flags);
    }
}

static void note_impact(void *found, const Contact *contact)
{
    *(bool *)found |= (contact->history.flags & CONTACT_IMPACT) != 0;
}

bool has_impact_under_way(const Spring *spring)
{
    bool found = false;
    each_contact(spring, note_impact, &found);
    return team_greatest(spring->team, found) > 0;
}

/* An event takes its place in the list when it begins, so the list is the same whatever else is recorded. */
static bool take_place(Spring *spring)
{
    Journal *journal = spring->host->journal;
    journal->history_cut |= spring->events_begun == JOURNAL_HISTORY;
    spring->events_begun += !journal->history_cut;
    return !journal->history_cut;
}

void collect_events(Spring *spring, Slab *slab)
{
    spring->out_of_memory |= slab->out_of_memory;
    for (size_t k = 0; k < slab->begun.count && !spring->out_of_memory; k++)
        slab->begun.items[k]->pending.listed = k < listable_at_once(spring) && take_place(spring);
    PendingEvents *outbox = &spring->outbox;
    if (slab->events.count > 0) {
        spring->out_of_memory |= !RESERVE(outbox->items, outbox->capacity, outbox->count + slab->events.count);
    }
    for (size_t k = 0; k < slab->events.count && !spring->out_of_memory; k++) {
        PendingEvent *pending = &slab->events.items[k];
        if (pending->event.kind != CAROM_IMPACT) pending->listed = take_place(spring);
        outbox->items[outbox->count++] = *pending;
    }
    slab->begun.count = slab->events.count = 0;
}

void post_event(Spring *spring, PendingEvent *pending)
{
    PendingEvents *outbox = &spring->outbox;
    pending->listed = take_place(spring);
    spring->out_of_memory |= !RESERVE(outbox->items, outbox->capacity, outbox->count + 1);
    if (!spring->out_of_memory) outbox->items[outbox->count++] = *pending;
}

static void audit_event(const Spring *spring, const PendingEvent *pending)
{
    const Setup *setup = spring->setup;
    Journal *journal = spring->host->journal;
    const carom_event *event = &pending->event;
    const int64_t a = pending->parties[0].id, b = pending->parties[1].id;
    if (pending->is_crossing) {
        fail_for_crossing(spring, a, b, event->time);
    } else if (fabs(event->restitution - pending->due_restitution) > pending->allowance) {
        journal_fail_audit(journal, "the impact of %s and %s at t = %.9g had a restitution of %.6g instead of %.6g",
                           NAME_OF(setup, a), NAME_OF(setup, b), event->time, event->restitution,
                           pending->due_restitution);
    } else if (event->restitution > 1 + pending->allowance) {
        journal_fail_audit(journal, "the impact of %s and %s at t = %.9g added energy, with a restitution of %.6g",
                           NAME_OF(setup, a), NAME_OF(setup, b), event->time, event->restitution);
    }
}

static void explain(const Spring *spring, const PendingEvent *pending, Text *text)
{
    const Setup *setup = spring->setup;
    const carom_event *event = &pending->event;
    const int64_t a = pending->parties[0].id, b = pending->parties[1].id;
    if (event->link >= 0) {
        explain_link_event(spring, pending, text);
    } else if (event->kind == CAROM_REST) {
        text_say(text, "%s and %s have not parted, so their contact is a lasting one.\n", NAME_OF(setup, a),
                 NAME_OF(setup, b));
    } else if (event->kind == CAROM_LIFTOFF) {
        text_say(text, "The spring between %s and %s has relaxed, and they part.\n", NAME_OF(setup, a),
                 NAME_OF(setup, b));
    } else {
        text_say(text, "%s and %s touch at t = %.6g s, closing at %.6g m/s.\n", NAME_OF(setup, a), NAME_OF(setup, b),
                 event->time, pending->closing_speed);
        text_say(text, "No formula gives what follows: it is measured as the contact is stepped through.\n");
        text_say(text, "The spring between them is pressed in by up to %.6g m, and pushes with up to %.6g N.\n",
                 event->peak_overlap, event->peak_force);
        text_say(text, "In %.6g s, damping and friction take %.6g J.\n", event->duration, event->energy_lost);
        if (event->restitution > 0 && pending->closing_speed > 0)
            derive(working_of(spring->host->journal, setup), "Restitution, from the speed at which they part",
                   "e = u' / u", "", "# / #", event->restitution * pending->closing_speed, pending->closing_speed);
    }
}

/* By end time, then parties, then kind. No two events tie, so the order is the same on every rank. */
static int compare_events(const void *first, const void *second)
{
    const PendingEvent *events[2] = {first, second};
    double keys[2][4];
    for (int n = 0; n < 2; n++) {
        const carom_event *event = &events[n]->event;
        keys[n][0] = event->time + greater(event->duration, 0);
        keys[n][1] = (double)events[n]->parties[0].id;
        keys[n][2] = (double)events[n]->parties[1].id;
        keys[n][3] = events[n]->is_pinch ? -2 : events[n]->is_crossing ? -1 : (double)event->kind;
    }
    int k = 0;
    while (k < 3 && keys[0][k] == keys[1][k]) k++;
    return (keys[0][k] > keys[1][k]) - (keys[0][k] < keys[1][k]);
}

static void deliver_fallbacks(Spring *spring)
{
    team_reduce(spring->team, spring->fallbacks, FALLBACK_COUNT, 0);
    for (FallbackKind kind = 0; kind < FALLBACK_COUNT; kind++)
        for (; spring->fallbacks[kind] > 0; spring->fallbacks[kind]--)
            journal_note_fallback(spring->host->journal, kind);
}

void deliver_events(Spring *spring)
{
    deliver_fallbacks(spring);
    Journal *journal = spring->host->journal;
    TEAM_GATHER(spring->team, spring->outbox);
    if (spring->team != NULL && spring->outbox.count > 1)
        qsort(spring->outbox.items, spring->outbox.count, sizeof(PendingEvent), compare_events);
    bool cut = team_greatest(spring->team, journal->history_cut) > 0;
    for (size_t k = 0; k < spring->outbox.count; k++) {
        const PendingEvent *pending = &spring->outbox.items[k];
        if (pending->is_pinch) {
            warn_of_pinch(spring, pending);
            continue;
        }
        audit_event(spring, pending);
        if (pending->is_crossing) continue;
        if (journal_wants_explanations(journal)) explain(spring, pending, &journal->explanation);
        journal->history_cut = !pending->listed;
        journal_add(journal, &pending->event, pending->parties);
        cut |= journal->history_cut;
    }
    journal->history_cut = cut;
    spring->outbox.count = 0;
}
