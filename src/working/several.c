#include "working/several.h"

#include "working/pair.h"

enum { MOST_STEPS = 6 };

static const char COMMON_VELOCITY[] = "v' = sum(m v) / sum(m)";

void several_add(SeveralContacts *several, ListedContact contact)
{
    if (several->contact_count < MOST_LISTED) several->contacts[several->contact_count] = contact;
    several->contact_count++;
}

static Collider *find_collider(Colliders *colliders, int64_t id)
{
    for (size_t k = 0; k < colliders_listed(colliders); k++)
        if (colliders->listed[k].id == id) return &colliders->listed[k];
    return NULL;
}

static void begin_line_of_pair(Working working, const ListedContact *contact)
{
    text_say(working.text, "  %s and %s: ", PARTY_NAME(working, contact->ids[0]), PARTY_NAME(working, contact->ids[1]));
}

/* ---- One pair at a time ---- */

/* Returns the first contact that closes, or NULL, and counts all that do. */
static const ListedContact *next_to_close(const SeveralContacts *several, Colliders *now, size_t *closing_count)
{
    const ListedContact *first = NULL;
    *closing_count = 0;
    for (const ListedContact *contact = several->contacts; contact < several->contacts + several->contact_count;
         contact++) {
        const Collider *a = find_collider(now, contact->ids[0]), *b = find_collider(now, contact->ids[1]);
        if (a == NULL || b == NULL) continue;
        const double closing = without_round_off(closing_speed(&a->before, &b->before, &contact->law), now->top_speed);
        if (closing > 0 && (*closing_count)++ == 0) first = contact;
    }
    return first;
}

static void take_step(Colliders *now, const ListedContact *contact)
{
    impact_resolve(&find_collider(now, contact->ids[0])->before, &find_collider(now, contact->ids[1])->before,
                   &contact->law);
    colliders_tidy(now);
}

static bool has_ended(const Colliders *now)
{
    for (const Collider *collider = now->listed; collider < now->listed + now->count; collider++) {
        const Vec3 left = vec3_sub(collider->after.velocity, collider->before.velocity);
        if (can_be_moved(collider) && without_round_off(vec3_length(left), now->top_speed) != 0) return false;
    }
    return true;
}

/* Whether no two contacts ever close at once, and the steps are few. Taking them together is then the same. */
static bool is_short_chain(const SeveralContacts *several)
{
    Colliders now = several->colliders;
    for (size_t step = 0, closing_count; step <= MOST_STEPS; step++) {
        const ListedContact *contact = next_to_close(several, &now, &closing_count);
        if (closing_count != 1) return closing_count == 0 && has_ended(&now);
        take_step(&now, contact);
    }
    return false;
}

static void say_step(Working working, Colliders *now, const ListedContact *contact)
{
    const Colliders pair = colliding_pair(*find_collider(now, contact->ids[0]), *find_collider(now, contact->ids[1]));
    const Collider *a = &pair.listed[0], *b = &pair.listed[1];
    const ImpactLaw *law = &contact->law;
    take_step(now, contact);
    begin_line_of_pair(working, contact);
    if (working.setup->dimension == 1 && law->restitution == 0 && law->growth == 0 && can_be_moved(a) &&
        can_be_moved(b)) {
        derive_common_velocity(working, NULL, COMMON_VELOCITY, &pair);
        return;
    }
    Arithmetic speed = closing_of_centres(working, &pair, law->normal);
    if (law->growth != 0) arithmetic_add(&speed, " + #", law->growth);
    text_format(working.text, "e = %.6g", law->restitution);
    if (working.setup->dimension > 1) text_format(working.text, "; n = %s", VECTOR_TEXT(working, law->normal));
    text_format(working.text, "\n");
    const double closing = derive_from(working, PHRASE("Closing speed"), "u", "m/s", &speed).number;
    const double mass = derive_reduced_mass(working, &pair);
    const double impulse =
        derive(working, "Impulse", "J = (1 + e) m* u", "N s", "(1 + #) x # x #", law->restitution, mass, closing)
            .number;
    derive_velocities(working, &pair, (PointImpulse){.normal = law->normal, .along = impulse});
}

/* Whether they come to one velocity by their impulses on one another alone. */
static bool end_as_one(const Colliders *colliders)
{
    if (colliders->count < 2 || colliders->count > MOST_TERMS) return false;
    for (const Collider *collider = colliders->listed; collider < colliders->listed + colliders->count; collider++) {
        const Vec3 difference = vec3_sub(collider->after.velocity, colliders->listed[0].after.velocity);
        if (!can_be_moved(collider) || motion_changes(collider, true) ||
            without_round_off(vec3_length(difference), colliders->top_speed) != 0)
            return false;
    }
    const Vec3 gained = vec3_sub(colliders->momentum[1], colliders->momentum[0]);
    return without_round_off(vec3_length(gained), colliders->top_momentum) == 0;
}

/* Returns whether the steps that it shows are all that there are. */
static bool say_chain(Working working, const SeveralContacts *several, ContactOrder order)
{
    Colliders now = several->colliders;
    text_say(working.text, order == TAKEN_IN_ORDER ? PHRASE("One pair at a time, always the first that closes:\n")
                                                   : PHRASE("Here only one pair closes at a time:\n"));
    for (size_t step = 0, closing_count; step <= MOST_STEPS; step++) {
        const ListedContact *contact = next_to_close(several, &now, &closing_count);
        if (contact == NULL) return true;
        if (step < MOST_STEPS) say_step(working, &now, contact);
    }
    text_say(working.text, "  And so on, for as long as any pair closes.\n");
    return false;
}

static bool can_follow_pairs(const SeveralContacts *several, ContactOrder order)
{
    if (order == TAKEN_OTHERWISE || several->contact_count > MOST_LISTED || several->colliders.count > MOST_LISTED)
        return false;
    for (size_t k = 0; k < several->contact_count; k++)
        if (several->contacts[k].law.friction > 0) return false;
    return order == TAKEN_IN_ORDER || is_short_chain(several);
}

/* ---- All at once ---- */

static CoupledImpulses impulses_of(const SeveralContacts *several)
{
    const size_t listed = several->contact_count < MOST_LISTED ? several->contact_count : MOST_LISTED;
    CoupledImpulses impulses = {.omitted = several->contact_count - listed};
    Colliders colliders = several->colliders;
    for (const ListedContact *contact = several->contacts; contact < several->contacts + listed; contact++) {
        const Vec3 normal = contact->law.normal;
        CoupledImpulse impulse = {.ids = {contact->ids[0], contact->ids[1]},
                                  .directions = {normal, vec3_scale(normal, -1)},
                                  .drive = contact->law.growth,
                                  .restitution = contact->law.restitution,
                                  .friction = contact->law.friction,
                                  .amount =
                                      without_round_off(vec3_dot(contact->impulse, normal), colliders.top_momentum)};
        if (impulse.amount == 0) continue;
        for (int side = 0; side < 2; side++) {
            const Collider *collider = find_collider(&colliders, contact->ids[side]);
            if (collider != NULL) impulse.levers[side] = vec3_scale(impulse.directions[side], -collider->before.radius);
        }
        coupled_add(&impulses, impulse);
        const Vec3 friction =
            vector_without_round_off(vec3_add_scaled(contact->impulse, normal, -impulse.amount), impulse.amount);
        if (vec3_is_zero(friction)) continue;
        impulse.kind = IMPULSE_OF_FRICTION;
        impulse.directions[0] = vec3_unit(friction);
        impulse.directions[1] = vec3_scale(impulse.directions[0], -1);
        impulse.drive = 0;
        impulse.amount = vec3_length(friction);
        coupled_add(&impulses, impulse);
    }
    return impulses;
}

void say_several_contacts(Working working, SeveralContacts *several, ContactOrder order)
{
    Colliders *colliders = &several->colliders;
    colliders_tidy(colliders);
    const bool follows_pairs = can_follow_pairs(several, order), unite = end_as_one(colliders);
    if (follows_pairs || unite) say_colliders(working, colliders, false);
    const bool is_told = follows_pairs && say_chain(working, several, order);
    const CoupledImpulses impulses = impulses_of(several);
    if (is_told) {
        say_work_of_impulses(working, colliders, &impulses);
    } else if (unite) {
        derive_common_velocity(working,
                               follows_pairs ? PHRASE("In the limit they move as one") : PHRASE("They move as one"),
                               COMMON_VELOCITY, colliders);
    } else {
        if (follows_pairs) text_say(working.text, "From the start to the end:\n");
        say_impulses(working, colliders, &impulses);
    }
    say_balances(working, colliders, several->work, NAN);
}

bool say_central_impulses(Working working, const Colliders *bodies, const CoupledImpulses *impulses)
{
    SeveralContacts several = {.colliders = *bodies};
    for (const CoupledImpulse *impulse = impulses->listed; impulse < impulses->listed + impulses->count; impulse++) {
        for (int side = 0; side < 2; side++) {
            const Vec3 lever = impulse->levers[side], moment = vec3_cross(lever, impulse->directions[side]);
            if (impulse->kind != IMPULSE_OF_CONTACT || impulse->drive != 0 ||
                find_collider(&several.colliders, impulse->ids[side]) == NULL ||
                without_round_off(vec3_length(moment), vec3_length(lever)) != 0)
                return false;
        }
        several_add(&several, (ListedContact){{impulse->ids[0], impulse->ids[1]},
                                              {impulse->directions[0], 0, impulse->restitution, 0},
                                              vec3_scale(impulse->directions[0], impulse->amount)});
    }
    if (impulses->omitted > 0 || impulses->count > MOST_LISTED) return false;
    say_several_contacts(working, &several, TAKEN_TOGETHER);
    return true;
}

void say_changes_by(Working working, Colliders *bodies, CoupledImpulses *possible, double lost)
{
    colliders_tidy(bodies);
    if (!coupled_find_amounts(working, bodies, possible)) {
        say_net_changes(working, bodies, lost);
    } else if (!say_central_impulses(working, bodies, possible)) {
        say_impulses(working, bodies, possible);
        say_balances(working, bodies, NAN, lost);
    }
}
