#include "engines/spring/impacts.h"

#include "base/memory.h"
#include "engines/spring/stride.h"
#include <float.h>
#include <stdlib.h>

/* In so small a scene watching costs nothing, so every impact is audited. */
enum { ALWAYS_WATCHED_BODIES = 256 };

/* How many of the impacts that begin in one slab in one step may be listed. A lattice can begin millions at once. */
static size_t listable_at_once(const Spring *spring)
{
    const size_t in_all = 16 * (size_t)(JOURNAL_HISTORY + 1);
    return in_all / (spring->slab_count > 16 ? spring->slab_count : 16);
}

static bool wants_event(const Spring *spring, const Slab *slab)
{
    const Journal *journal = spring->host->journal;
    if (journal->recording != CAROM_RECORD_NONE) return true;
    if (spring->setup->initial_body_count + spring->flow.poured <= ALWAYS_WATCHED_BODIES) return true;
    return !journal->history_cut && slab->begun.count < listable_at_once(spring) &&
           slab->notices.count <= JOURNAL_HISTORY;
}

/* As it was `ago` before the present step, if the contact bore no force since. */
static Body body_in_flight(const Spring *spring, int64_t party, double ago)
{
    if (party < 0) return (Body){0};
    Body body = grains_body(&spring->grains, party);
    body.position = vec3_add_scaled(body.position, body.velocity, -ago);
    body.velocity = vec3_add_scaled(body.velocity, steady_acceleration(spring, party), spring->lag - ago);
    if (spring->grains.has_angles) body.angle -= body.spin.z * ago;
    wrap_into_box(&spring->setup->box, &body);
    return body;
}

/* An event whose parties are the same before and after. */
static Notice notice_of(const Spring *spring, carom_event_kind kind, int64_t a, int64_t b, Vec3 normal, double ago)
{
    const double time = greater(spring->tally.time - ago, 0);
    Notice notice = {.event = event_at(time, kind), .due_restitution = NAN, .allowance = NAN};
    const Body bodies[2] = {body_in_flight(spring, a, ago), body_in_flight(spring, b, ago)};
    const Vec3 other = b < 0 ? wall_velocity_at(&spring->setup->walls[wall_index(b)], time) : bodies[1].velocity;
    notice.closing_speed = vec3_dot(vec3_sub(other, bodies[0].velocity), normal);
    notice.event.party_count = 2;
    const bool turned = b >= 0 && bodies[1].id < bodies[0].id;
    for (int k = 0; k < 2; k++)
        notice.parties[k ^ turned] =
            (carom_party){id_of(spring, k ? b : a), body_state(&bodies[k]), body_state(&bodies[k])};
    return notice;
}

static void send(Slab *slab, const Notice *notice)
{
    Notices *notices = &slab->notices;
    slab->out_of_memory |= !RESERVE(notices->items, notices->capacity, notices->count + 1);
    if (!slab->out_of_memory) notices->items[notices->count++] = *notice;
}

/* How long ago the overlap was zero. */
static double since_crossing(const Touch *touch, double step)
{
    return clamp(touch->overlap / touch->closing_speed, 0, step);
}

static Watch *start_watch(const Spring *spring, Slab *slab, int64_t a, int64_t b, const Touch *touch, double step)
{
    Watch *watch = allocate(1, sizeof *watch);
    if (watch == NULL || !RESERVE(slab->begun.items, slab->begun.capacity, slab->begun.count + 1)) {
        slab->out_of_memory = true;
        release(watch);
        return NULL;
    }
    watch->notice = notice_of(spring, CAROM_IMPACT, a, b, touch->normal, since_crossing(touch, step));
    watch->notice.event.peak_force = watch->notice.event.peak_overlap = 0;
    watch->last_closing_speed = touch->closing_speed;
    watch->step_per_mass = spring->settings.step / touch->mass;
    return slab->begun.items[slab->begun.count++] = watch;
}

/* Of two that touch when the engine starts: whether they are deeper than the first step of an impact would take them.
 */
static bool is_pressed_in(const Spring *spring, const Touch *touch)
{
    const double step = step_for_impact(spring, stiff_frequency(touch));
    return touch->overlap > touch->closing_speed * step + spring->settings.blur;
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

Contact contact_begin(const Spring *spring, Slab *slab, int64_t a, int64_t b, double step)
{
    Contact contact = {.a = a, .b = b};
    const Touch touch = touch_between(spring, a, b);
    const bool pressed_in = step == 0 && is_pressed_in(spring, &touch);
    const bool soft = pressed_in ? is_adaptive(spring) : !begins_stiff(spring, a, b, &touch, step);
    slab->forces.any_begun = true;
    contact.history.flags = soft ? CONTACT_SOFT : 0;
    if (pressed_in) contact.history.flags |= CONTACT_AGED | CONTACT_LASTING;
    if (pressed_in || touch.closing_speed <= gentle_speed(spring, a, b, soft)) return contact;
    contact.history.flags |= CONTACT_IMPACT;
    if (wants_event(spring, slab)) contact.watch = start_watch(spring, slab, a, b, &touch, step);
    if (contact.watch != NULL && soft) contact.watch->disturbance = disturbance_of_first_step(spring, &touch, step);
    return contact;
}

/* How far the step, round-off and pushes from elsewhere, can take the restitution from what was asked. */
static double restitution_allowance(const Spring *spring, int64_t grain, const Watch *watch, const Touch *touch)
{
    const double scale = touch_scale(spring, touch, watch->notice.event.peak_overlap);
    const double step = step_for_impact(spring, stiff_frequency(touch));
    const double damping = dashpot_coefficient(touch->law->damping, touch->mass, scale) * step / touch->mass;
    const double phase_squared = 1.5 * touch->law->stiffness * scale * square(step) / touch->mass;
    const double position = vec3_length(spring->grains.balls[grain].centre);
    const double rounding = (spring->settings.blur + DBL_EPSILON * position) / watch->notice.event.peak_overlap;
    return 1e-4 + 100 * rounding + damping + phase_squared + 4 * watch->disturbance / fabs(watch->notice.closing_speed);
}

static void finish_impact(const Spring *spring, Slab *slab, const Contact *contact, const Touch *touch, double ago,
                          bool parted)
{
    slab->forces.collisions++;
    slab->forces.body_collisions += contact->b >= 0;
    if (contact->watch == NULL) return;

    const Notice end = notice_of(spring, CAROM_REST, contact->a, contact->b, touch->normal, ago);
    Notice *notice = &contact->watch->notice;
    const bool same_parties = end.parties[1].id == notice->parties[1].id; /* Not so after a seam between walls. */
    for (int k = 0; k < 1 + same_parties; k++) notice->parties[k].after = end.parties[k].after;
    notice->event.duration = end.event.time - notice->event.time;
    notice->event.restitution = parted ? -end.closing_speed / notice->closing_speed : 0;
    notice->event.energy_lost = greater(notice->event.energy_lost, 0);
    if (parted && same_parties) {
        notice->due_restitution = touch->law->restitution;
        notice->allowance = restitution_allowance(spring, contact->a, contact->watch, touch);
    }
    /* Two that others press together, as in a chain, have no restitution of their own. Nor have two that meet so slowly
     * that the force at the first touch, which is that of a rounding error, outweighs their speed. */
    const double rounding = spring->settings.blur * spring->settings.frequency;
    if (parted && !(contact->watch->disturbance < 10 * notice->closing_speed && notice->closing_speed > 10 * rounding))
        notice->event.restitution = NAN;
    send(slab, notice);
}

void contact_end(const Spring *spring, Slab *slab, const Contact *contact, double step)
{
    const uint32_t flags = contact->history.flags;
    const bool tells = flags & CONTACT_LASTING && wants_event(spring, slab);
    if (step > 0 && (flags & CONTACT_IMPACT || tells)) {
        const Touch touch = contact->watch || tells ? touch_between(spring, contact->a, contact->b) : (Touch){0};
        const double ago = since_crossing(&touch, step);
        if (tells) {
            const Notice notice = notice_of(spring, CAROM_LIFTOFF, contact->a, contact->b, touch.normal, ago);
            send(slab, &notice);
        } else {
            finish_impact(spring, slab, contact, &touch, ago, true);
        }
    }
    release(contact->watch);
}

void note_crossing(const Spring *spring, Slab *slab, int64_t a, int64_t b)
{
    if (slab->forces.crossings++ > 0 || spring->ledger.tunnelled > 0) return;
    Notice notice = notice_of(spring, CAROM_IMPACT, a, b, vec3(0, 0, 0), 0);
    notice.is_crossing = true;
    send(slab, &notice);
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
        spring->tally.time <= multiple_of_step(spring->settings.step, 2 * (double)spring->settings.patience);
    const bool tells = contact->watch != NULL || (wants_event(spring, slab) && (is_impact || !from_the_start));
    const Touch touch = tells ? touch_between(spring, contact->a, contact->b) : (Touch){0};
    if (is_impact) finish_impact(spring, slab, contact, &touch, 0, false);
    release(contact->watch);
    if (!tells) return;
    const Notice notice = notice_of(spring, CAROM_REST, contact->a, contact->b, touch.normal, 0);
    send(slab, &notice);
}

void review_ages(const Spring *spring, Slab *slab)
{
    for (size_t k = 0; k < slab->contacts.count; k++) {
        uint32_t *tag = contact_tag(&slab->contacts, k);
        if (comes_to_rest(*tag)) {
            const Contact contact = contact_list_get(&slab->contacts, k);
            contact_list_take_watch(&slab->contacts, k);
            finish_in_rest(spring, slab, &contact);
        }
        *tag = aged(*tag);
    }
    for (size_t k = 0; k < slab->walls.count; k++) {
        WallContact *wall = &slab->walls.items[k];
        if (!wall->touching) continue;
        if (comes_to_rest(wall->history.flags)) {
            const Contact contact = wall_contact_get(wall);
            wall->watch = NULL;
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

void collect_notices(Spring *spring, Slab *slab)
{
    spring->out_of_memory |= slab->out_of_memory;
    for (size_t k = 0; k < slab->begun.count && !spring->out_of_memory; k++)
        slab->begun.items[k]->notice.listed = k < listable_at_once(spring) && take_place(spring);
    Notices *outbox = &spring->outbox;
    if (slab->notices.count > 0) {
        spring->out_of_memory |= !RESERVE(outbox->items, outbox->capacity, outbox->count + slab->notices.count);
    }
    for (size_t k = 0; k < slab->notices.count && !spring->out_of_memory; k++) {
        Notice *notice = &slab->notices.items[k];
        if (notice->event.kind != CAROM_IMPACT) notice->listed = take_place(spring);
        outbox->items[outbox->count++] = *notice;
    }
    slab->begun.count = slab->notices.count = 0;
}

static void audit_notice(const Spring *spring, const Notice *notice)
{
    const Setup *setup = spring->setup;
    Journal *journal = spring->host->journal;
    const carom_event *event = &notice->event;
    const int64_t a = notice->parties[0].id, b = notice->parties[1].id;
    if (notice->is_crossing) {
        journal_fail_audit(journal,
                           "%s passed through %s at t = %.9g, as their contact is too soft or the step too long",
                           NAME_OF(setup, a), NAME_OF(setup, b), event->time);
    } else if (fabs(event->restitution - notice->due_restitution) > notice->allowance) {
        journal_fail_audit(journal, "the impact of %s and %s at t = %.9g had a restitution of %.6g instead of %.6g",
                           NAME_OF(setup, a), NAME_OF(setup, b), event->time, event->restitution,
                           notice->due_restitution);
    } else if (event->restitution > 1 + notice->allowance) {
        journal_fail_audit(journal, "the impact of %s and %s at t = %.9g added energy, with a restitution of %.6g",
                           NAME_OF(setup, a), NAME_OF(setup, b), event->time, event->restitution);
    }
}

static void explain(const Spring *spring, const Notice *notice, Text *text)
{
    const Setup *setup = spring->setup;
    const carom_event *event = &notice->event;
    const int64_t a = notice->parties[0].id, b = notice->parties[1].id;
    if (event->kind == CAROM_REST) {
        text_say(text, "%s and %s have not parted, so their contact is a lasting one.\n", NAME_OF(setup, a),
                 NAME_OF(setup, b));
    } else if (event->kind == CAROM_LIFTOFF) {
        text_say(text, "The spring between %s and %s has relaxed, and they part.\n", NAME_OF(setup, a),
                 NAME_OF(setup, b));
    } else {
        text_say(text, "%s and %s touch at t = %.6g s, closing at %.6g m/s.\n", NAME_OF(setup, a), NAME_OF(setup, b),
                 event->time, notice->closing_speed);
        text_say(text, "The spring between them is pressed in by up to %.6g m, and pushes with up to %.6g N.\n",
                 event->peak_overlap, event->peak_force);
        text_say(text, "In %.6g s, damping and friction take %.6g J.\n", event->duration, event->energy_lost);
        if (event->restitution > 0)
            text_say(text, "They part at %.6g m/s, which is a restitution of %.6g.\n",
                     event->restitution * notice->closing_speed, event->restitution);
    }
}

/* By when they ended. No two share that and their parties and kind. */
static int compare_notices(const void *first, const void *second)
{
    const Notice *notices[2] = {first, second};
    double keys[2][4];
    for (int n = 0; n < 2; n++) {
        const carom_event *event = &notices[n]->event;
        keys[n][0] = event->time + greater(event->duration, 0);
        keys[n][1] = (double)notices[n]->parties[0].id;
        keys[n][2] = (double)notices[n]->parties[1].id;
        keys[n][3] = notices[n]->is_crossing ? -1 : (double)event->kind;
    }
    int k = 0;
    while (k < 3 && keys[0][k] == keys[1][k]) k++;
    return (keys[0][k] > keys[1][k]) - (keys[0][k] < keys[1][k]);
}

void deliver_notices(Spring *spring)
{
    Journal *journal = spring->host->journal;
    TEAM_GATHER(spring->team, spring->outbox);
    if (spring->team != NULL && spring->outbox.count > 1)
        qsort(spring->outbox.items, spring->outbox.count, sizeof(Notice), compare_notices);
    bool cut = team_greatest(spring->team, journal->history_cut) > 0;
    for (size_t k = 0; k < spring->outbox.count; k++) {
        const Notice *notice = &spring->outbox.items[k];
        audit_notice(spring, notice);
        if (notice->is_crossing) continue;
        if (journal_wants_explanations(journal)) explain(spring, notice, &journal->explanation);
        journal->history_cut = !notice->listed;
        journal_add(journal, &notice->event, notice->parties);
        cut |= journal->history_cut;
    }
    journal->history_cut = cut;
    spring->outbox.count = 0;
}
