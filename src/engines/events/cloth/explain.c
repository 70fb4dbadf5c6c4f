#include "engines/events/cloth/explain.h"

#include "engines/events/cloth/gather.h"
#include "engines/events/cloth/phase.h"
#include "working/meeting.h"
#include "working/pair.h"
#include "working/several.h"
#include <stdio.h>

#define SHOWN(cloth, vector) VECTOR_TEXT(working_on(cloth), (vector))

static Working working_on(const Cloth *cloth)
{
    return working_of(cloth->host->journal, cloth->setup);
}

static Text *wanted_text(const Cloth *cloth)
{
    return journal_wants_explanations(cloth->host->journal) ? &cloth->host->journal->explanation : NULL;
}

static const char *name_of(const Cloth *cloth, const Ball *ball, char buffer[NAME_NUMBER_SIZE])
{
    return setup_name(cloth->setup, ball->body.id, buffer);
}

#define BALL_NAME(cloth, ball) name_of((cloth), (ball), (char[NAME_NUMBER_SIZE]){0})

/* ---- Impacts ---- */

static const Touch *touch_that_was_due(const ClothIsland *island)
{
    for (const Touch *touch = island->touches; touch < island->touches + island->touch_count; touch++) {
        const bool is_swapped = touch->partner == island->owner && touch->ball == island->due.partner;
        const bool is_direct = touch->ball == island->owner && touch->partner == island->due.partner;
        if (is_swapped || (is_direct && (touch->partner >= 0 || touch->piece == island->due.piece))) return touch;
    }
    return NULL;
}

static Course course_of(const Cloth *cloth, uint32_t place, const Ball *old)
{
    const Body *body = &cloth->balls[place].body;
    return (Course){body->id, body->position, velocity_at(old, cloth->clock), old->acceleration, false};
}

static void say_time_of_contact(const Cloth *cloth)
{
    const ClothIsland *island = &cloth->island;
    const Touch *touch = island->due.kind == DUE_CONTACT ? touch_that_was_due(island) : NULL;
    if (touch == NULL) return;
    const Ball *own = &island->members[touch->a].old;
    Meeting meeting = {.courses = {course_of(cloth, touch->ball, own), {.id = touch->partner}},
                       .is_flat = cloth->setup->dimension == 1,
                       .normal = touch->normal,
                       .reach = cloth->balls[touch->ball].body.radius,
                       .start = own->since};
    if (touch->partner >= 0) {
        const Ball *other = touch->b > 0 ? &island->members[touch->b].old : &cloth->balls[touch->partner];
        meeting.courses[1] = course_of(cloth, (uint32_t)touch->partner, other);
        meeting.reach += cloth->balls[touch->partner].body.radius;
        if (can_move(other)) meeting.start = greater(other->since, meeting.start);
    } else {
        meeting.is_flat = touch->curvature.along == 0 && touch->curvature.across == 0;
        meeting.courses[1].is_irregular = !meeting.is_flat;
    }
    meeting.courses[1].position = vec3_add_scaled(meeting.courses[0].position, touch->normal, -meeting.reach);
    meeting.delay = cloth->clock - meeting.start;
    say_meeting(working_on(cloth), &meeting);
}

static void say_welded_mass(const Cloth *cloth, Text *text, int64_t partner, const Member *member)
{
    if (partner >= 0 && member->old.next_welded != member->old.leader && can_move(&member->old))
        text_say(text, "With all that is welded to it, %s has a mass of %.6g kg.\n", NAME_OF_PARTNER(cloth, partner),
                 member->mass);
}

static void say_one_contact(const Cloth *cloth, Text *text, const Touch *touch)
{
    const Member *a = &cloth->island.members[touch->a], *b = &cloth->island.members[touch->b];
    ImpactLaw law = touch_law(cloth, touch);
    say_welded_mass(cloth, text, touch->ball, a);
    say_welded_mass(cloth, text, touch->partner, b);
    if (touch->law->sticky) {
        text_say(text, "They stick, so e = 0, and they move as one from now on.\n");
        law.restitution = 0;
    }
    say_round_impact(working_on(cloth), (Collider){id_of_partner(cloth, touch->ball), a->before, a->struck},
                     (Collider){id_of_partner(cloth, touch->partner), b->before, b->struck}, law);
}

static void say_all_contacts(const Cloth *cloth)
{
    const ClothIsland *island = &cloth->island;
    SeveralContacts several = {0};
    for (const Member *member = island->members + 1; member < island->members + island->member_count; member++)
        if (member->took_part)
            colliders_add(&several.colliders, (Collider){member->old.body.id, member->before, member->struck});
    for (const Touch *touch = island->touches; touch < island->touches + island->touch_count; touch++) {
        if (!(touch->outcome.normal_impulse > 0)) continue;
        const int64_t other =
            touch->b > 0 ? island->members[touch->b].old.body.id : id_of_partner(cloth, touch->partner);
        several_add(&several, (ListedContact){{island->members[touch->a].old.body.id, other},
                                              touch_law(cloth, touch),
                                              touch->outcome.impulse});
    }
    say_several_contacts(working_on(cloth), &several, TAKEN_OTHERWISE);
}

void cloth_explain_strike(const Cloth *cloth)
{
    const ClothIsland *island = &cloth->island;
    Text *text = wanted_text(cloth);
    if (text == NULL) return;
    say_time_of_contact(cloth);
    const Touch *only = NULL;
    size_t struck = 0;
    for (const Touch *touch = island->touches; touch < island->touches + island->touch_count; touch++)
        if (touch->outcome.normal_impulse > 0 && struck++ == 0) only = touch;
    if (island->strike == STRIKE_PARTING) {
        text_say(text, "Friction presses them together. They are parted just fast enough for a very low bounce, which "
                       "stands for a steady push:\n");
    } else if (struck == 1 && island->outcome.sweeps <= 1) {
        say_one_contact(cloth, text, only);
        return;
    } else {
        text_say(text, "Each contact that closes gets (1 + e) times the impulse that would stop it, with its friction, "
                       "again and again until none closes:\n");
    }
    say_all_contacts(cloth);
}

/* ---- Phases ---- */

static void derive_stop(Working working, const Ball *ball, double slowing)
{
    const Vec3 velocity = ball->body.velocity;
    derive(working, "Time to stop", "T = |v| / a", "s", "|@| / #", velocity, slowing);
    derive(working, "Distance to stop", "|v|^2 / (2 a)", "m", "@^2 / (2 x #)", velocity, slowing);
    derive_end(working, ball->since, ball->duration);
}

static void say_skid(const Cloth *cloth, Text *text, const Ball *ball)
{
    const Working working = working_on(cloth);
    text_say(text, "From t = %.6g s the table slows %s, which has v = %s m/s:\n", ball->since, BALL_NAME(cloth, ball),
             SHOWN(cloth, ball->body.velocity));
    derive_stop(
        working, ball,
        derive(working, NULL, "a = mu g", "m/s^2", "# x #", cloth->setup->table.friction, cloth->gravity).number);
}

static Vec3 derive_slip(const Cloth *cloth, const Body *body)
{
    const Working working = working_on(cloth);
    if (cloth->setup->dimension == 3)
        return derive(working, "Slip of its lowest point", "s = v - R w x n", "m/s", "@ - # x $ x @", body->velocity,
                      body->radius, body->spin, cloth->up)
            .vector;
    return derive(working, "Slip of its lowest point", "s = v - R w t", "m/s", "@ - # x $ x @", body->velocity,
                  body->radius, body->spin, vec3(-cloth->up.y, cloth->up.x, 0))
        .vector;
}

static void say_slide(const Cloth *cloth, Text *text, const Ball *ball)
{
    const Working working = working_on(cloth);
    const Body *body = &ball->body;
    text_say(text, "From t = %.6g s, %s slides, with v = %s m/s and w = %s rad/s:\n", ball->since,
             BALL_NAME(cloth, ball), SHOWN(cloth, body->velocity), SPIN_TEXT(working, body->spin));
    const Vec3 slip = derive_slip(cloth, body);
    const double slowing = derive(working, "Friction slows its centre by", "a = mu g", "m/s^2", "# x #",
                                  floor_law(cloth, ball)->friction, cloth->gravity)
                               .number;
    const double factor = cloth_spin_share(ball) == 0
                              ? 1
                              : derive(working, "The slip falls faster by the factor", "k = 1 + m R^2 / I", "",
                                       "1 + # x #^2 / #", body->mass, body->radius, ball->inertia)
                                    .number;
    derive(working, "Time until it rolls", "T = |s| / (k a)", "s", "|@| / (# x #)", slip, factor, slowing);
    derive(working, "It then rolls at", "v - s / k", "m/s", "@ - @ / #", body->velocity, slip, factor);
    derive_end(working, ball->since, ball->duration);
}

static void say_roll(const Cloth *cloth, Text *text, const Ball *ball)
{
    const Working working = working_on(cloth);
    text_say(text, "From t = %.6g s rolling friction, with the coefficient c, slows %s, which has v = %s m/s:\n",
             ball->since, BALL_NAME(cloth, ball), SHOWN(cloth, ball->body.velocity));
    derive_stop(working, ball,
                derive(working, NULL, "a = c g / (1 + I / (m R^2))", "m/s^2", "# x # / (1 + # / (# x #^2))",
                       cloth_rolling_resistance(cloth, ball), cloth->gravity, ball->inertia, ball->body.mass,
                       ball->body.radius)
                    .number);
}

static void say_twist(const Cloth *cloth, Text *text, const Ball *ball)
{
    const Working working = working_on(cloth);
    text_say(text, "From t = %.6g s twisting friction, with the coefficient c, slows the spin of %s:\n", ball->since,
             BALL_NAME(cloth, ball));
    const double slowing = derive(working, NULL, "a = c R m g / I", "rad/s^2", "# x # x # x # / #",
                                  floor_law(cloth, ball)->twisting_friction, ball->body.radius, ball->body.mass,
                                  cloth->gravity, ball->inertia)
                               .number;
    derive(working, "Time to stop", "T = |w| / a", "s", "# / #", fabs(vec3_dot(ball->body.spin, cloth->up)), slowing);
    derive_end(working, ball->since, ball->twist_duration);
}

static void say_landing(const Cloth *cloth, Text *text, const Member *member)
{
    const Touch *touch = &cloth->island.touches[member->floor_contact];
    text_say(text, "%s reaches %s at only %.6g m/s. The bounce would be too low to count, so it stays there.\n",
             NAME_OF_PARTNER(cloth, touch->ball), NAME_OF_PARTNER(cloth, touch->partner),
             fabs(vec3_dot(member->struck.velocity, cloth->up)));
}

static void say_new_slip(const Cloth *cloth, Text *text, const Ball *ball)
{
    text_say(text, "%s now slides, and friction gives it a = %s m/s^2.\n", BALL_NAME(cloth, ball),
             SHOWN(cloth, ball->acceleration));
    if (ball->floor != NOBODY) derive_slip(cloth, &ball->body);
}

static void say_end_of_phase(const Cloth *cloth, Text *text, const Ball *old)
{
    if (cloth->clock >= old->since + old->duration)
        (old->floor == NOBODY ? say_skid : old->phase == PHASE_SLIDING ? say_slide : say_roll)(cloth, text, old);
    else if (cloth->clock >= old->since + old->twist_duration)
        say_twist(cloth, text, old);
    else
        text_say(text, "%s is left with no slip.\n", BALL_NAME(cloth, old));
}

void cloth_explain_phase(const Cloth *cloth, const Member *member, carom_event_kind kind)
{
    Text *text = wanted_text(cloth);
    if (text == NULL) return;
    const Ball *old = &member->old, *ball = &cloth->balls[old->leader];
    if (kind == CAROM_LIFTOFF)
        text_say(text, "%s leaves %s, rising at %.6g m/s.\n", BALL_NAME(cloth, ball),
                 NAME_OF(cloth->setup, wall_of_piece(cloth, old->floor)), vec3_dot(ball->body.velocity, cloth->up));
    else if (kind == CAROM_SLIP)
        say_new_slip(cloth, text, ball);
    else if (old->phase == PHASE_FLYING)
        say_landing(cloth, text, member);
    else
        say_end_of_phase(cloth, text, old);
}

/* ---- Sinks ---- */

void cloth_explain_sinking(const Cloth *cloth, const Body *body, uint32_t sink)
{
    Text *text = wanted_text(cloth);
    if (text == NULL) return;
    char number[NAME_NUMBER_SIZE];
    snprintf(number, sizeof number, "%u", sink + 1);
    const char *name = cloth->setup->sinks[sink].name;
    text_say(text, "The centre of %s enters sink %s at x = %s m. It is taken out, with its energy and momentum.\n",
             NAME_OF(cloth->setup, body->id), name != NULL ? name : number, SHOWN(cloth, body->position));
}
