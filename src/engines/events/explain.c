#include "engines/events/explain.h"

#include "engines/events/island.h"
#include "engines/events/pieces.h"
#include <stdio.h>

enum { MOST_LISTED_BODIES = 12, MOST_LISTED_CONTACTS = 24, VECTOR_TEXT_SIZE = 64, MOST_LEGS = 1024 };

/* The buffer lives as long as the enclosing block, so this can be an argument. */
#define VECTOR_TEXT(sim, vector) vector_text((sim), (vector), (char[VECTOR_TEXT_SIZE]){0})
#define PARTNER_NAME(sim, code) NAME_AT((sim), partner_id(code))

static const char *vector_text(const Simulation *sim, Vec3 vector, char text[VECTOR_TEXT_SIZE])
{
    static const char *const formats[] = {"%.6g", "(%.6g, %.6g)", "(%.6g, %.6g, %.6g)"};
    /* What is left of a sum that cancels is not worth a reader's time. */
    const double size = taxicab_length(vector);
    for (int k = 0; k < 3; k++) vector.axis[k] = fabs(vector.axis[k]) > PRINTED_AS_ZERO * size ? vector.axis[k] : 0;
    snprintf(text, VECTOR_TEXT_SIZE, formats[sim->dimension - 1], vector.x, vector.y, vector.z);
    return text;
}

static Text *wanted_text(const Simulation *sim)
{
    return journal_wants_explanations(sim->host->journal) ? &sim->host->journal->explanation : NULL;
}

/* ---- Which comes first ---- */

static double time_of_contact(const Simulation *sim, uint32_t body, uint32_t partner)
{
    if (!has_pieces(sim, partner)) return time_of_impact(sim, body, partner, INFINITY).time;
    const TimeOfImpact impact = time_of_piece_impact(sim, body, partner, INFINITY, MOST_LEGS);
    return impact.partner == RENEW_SHELL ? INFINITY : impact.time;
}

static void visit_candidate(const Simulation *sim, uint32_t body, uint32_t partner, double time,
                            CandidateVisitor *visit, void *context)
{
    if (!is_free(sim, body) && !is_free(sim, partner)) return;
    if (sim->dimension == 1 && !is_body(partner) && sim->shells[body].near_walls == 0) return;
    const Clearance clearance = clearance_between(sim, body, partner, time);
    if (clearance.gap == INFINITY) return;
    const bool rests = are_constrained(sim, body, partner);
    const double contact = rests && !has_pieces(sim, partner) ? INFINITY : time_of_contact(sim, body, partner);
    if (rests && contact == INFINITY) return;
    const Candidate candidate = {id_at(sim, body), id_at(sim, partner_id(partner)), greater(clearance.gap, 0),
                                 0 - clearance.rate, contact < INFINITY ? absolute_time(sim, contact) : INFINITY};
    visit(context, &candidate);
}

void visit_candidates_at(const Simulation *sim, double time, CandidateVisitor *visit, void *context)
{
    for (uint32_t body = 0; body < sim->count; body++) {
        for (uint32_t other = body + 1; other < sim->count; other++)
            visit_candidate(sim, body, other, time, visit, context);
        for (uint32_t wall = 0; wall < sim->setup->wall_count; wall++)
            visit_candidate(sim, body, FIRST_WALL + wall, time, visit, context);
    }
}

typedef struct {
    const Simulation *sim;
    Text *text;
    double time; /* As a user counts it. */
} Listing;

static void say_candidate(void *context, const Candidate *candidate)
{
    const Listing *listing = context;
    const Setup *setup = listing->sim->setup;
    const char *a = NAME_OF(setup, candidate->a), *b = NAME_OF(setup, candidate->b);
    if (candidate->time < INFINITY)
        text_say(listing->text,
                 "  %s and %s: gap %.6g m, closing at %.6g m/s, so they touch after %.6g s, at t = %.6g s\n", a, b,
                 candidate->gap, candidate->closing_speed, candidate->time - listing->time, candidate->time);
    else if (candidate->closing_speed > 0)
        text_say(listing->text, "  %s and %s: gap %.6g m, closing at %.6g m/s, but they miss\n", a, b, candidate->gap,
                 candidate->closing_speed);
    else
        text_say(listing->text, "  %s and %s: gap %.6g m, closing at %.6g m/s, so they never touch\n", a, b,
                 candidate->gap, candidate->closing_speed);
}

void explain_choice(const Simulation *sim, const Event *event)
{
    Text *text = wanted_text(sim);
    if (text == NULL) return;
    text_clear(text);
    if (event->partner == REVIEW_CONTACTS) return;
    const uint32_t first = event->partner < event->owner ? event->partner : event->owner;
    const uint32_t second = event->partner ^ event->owner ^ first;
    Listing listing = {sim, text, absolute_time(sim, sim->last_event)};
    if (sim->count <= MOST_LISTED_BODIES) {
        text_say(text, "From t = %.6g s, if nothing else happened first:\n", listing.time);
        visit_candidates_at(sim, sim->last_event, say_candidate, &listing);
    } else {
        text_say(text, "From t = %.6g s, the earliest of too many pairs to list:\n", listing.time);
        visit_candidate(sim, first, second, sim->last_event, say_candidate, &listing);
    }
    text_say(text, "%s and %s come first, at t = %.6g s.\n", PARTNER_NAME(sim, first), PARTNER_NAME(sim, second),
             absolute_time(sim, event->time));
}

/* ---- What the impact does ---- */

typedef struct {
    Vec3 momentum[2], outside; /* Before and after; from walls and fixed bodies. */
    double energy[2], dissipated, work, momentum_scale;
} Account;

static void account_for_body(Account *account, const ImpactBody *before, const ImpactBody *after)
{
    if (before->inverse_mass == 0) return;
    for (int k = 0; k < 2; k++) {
        const ImpactBody *body = k == 0 ? before : after;
        const Vec3 momentum = vec3_scale(body->velocity, 1 / body->inverse_mass);
        account->momentum[k] = vec3_add(account->momentum[k], momentum);
        account->momentum_scale += taxicab_length(momentum);
        account->energy[k] += vec3_dot(momentum, body->velocity) / 2;
        if (body->inverse_inertia > 0)
            account->energy[k] += vec3_dot(body->spin, body->spin) / body->inverse_inertia / 2;
    }
}

static void account_for_outcome(Account *account, const ImpactOutcome *outcome, bool external)
{
    account->dissipated += outcome->dissipated;
    account->work += outcome->work;
    if (external) account->outside = vec3_add(account->outside, outcome->impulse);
}

static void say_account(const Simulation *sim, Text *text, Account account)
{
    for (int k = 0; k < 2; k++)
        if (taxicab_length(account.momentum[k]) < PRINTED_AS_ZERO * account.momentum_scale)
            account.momentum[k] = vec3(0, 0, 0);
    const char *before = VECTOR_TEXT(sim, account.momentum[0]), *after = VECTOR_TEXT(sim, account.momentum[1]);
    if (vec3_is_zero(account.outside))
        text_say(text, "Momentum: %s kg m/s before, %s after.\n", before, after);
    else
        text_say(text, "Momentum: %s kg m/s before + %s from what cannot move = %s after.\n", before,
                 VECTOR_TEXT(sim, account.outside), after);
    if (account.work == 0)
        text_say(text, "Energy: %.6g J before = %.6g after + %.6g lost.\n", account.energy[0], account.energy[1],
                 account.dissipated);
    else
        text_say(text, "Energy: %.6g J before + %.6g of work = %.6g after + %.6g lost.\n", account.energy[0],
                 account.work, account.energy[1], account.dissipated);
}

static void say_velocity(const Simulation *sim, Text *text, uint32_t body, const ImpactBody *before,
                         const ImpactBody *after)
{
    if (before->inverse_mass == 0) return;
    const double mass = 1 / before->inverse_mass;
    const Vec3 impulse = vec3_scale(vec3_sub(after->velocity, before->velocity), mass);
    const bool stops = taxicab_length(after->velocity) < PRINTED_AS_ZERO * taxicab_length(impulse) / mass;
    text_say(text, "  %s: velocity + impulse / mass = %s + %s / %.6g = %s m/s\n", PARTNER_NAME(sim, body),
             VECTOR_TEXT(sim, before->velocity), VECTOR_TEXT(sim, impulse), mass,
             VECTOR_TEXT(sim, stops ? vec3(0, 0, 0) : after->velocity));
}

static void say_friction(const Simulation *sim, Text *text, const PairImpact *impact)
{
    const double slip = vec3_length(slip_velocity(&impact->before[0], &impact->before[1], impact->law.normal));
    const double needed = slip / tangential_mobility(&impact->before[0], &impact->before[1]);
    const double limit = impact->law.friction * impact->outcome.normal_impulse;
    if (sim->dimension == 1 || impact->law.friction == 0 || slip == 0) return;
    if (needed <= limit)
        text_say(
            text,
            "Friction: stopping the slip of %.6g m/s takes %.6g kg m/s, within mu J = %.6g, so the surfaces grip.\n",
            slip, needed, limit);
    else
        text_say(text,
                 "Friction: stopping the slip of %.6g m/s would take %.6g kg m/s, but only mu J = %.6g is to be had.\n",
                 slip, needed, limit);
}

static void say_thermal_impact(const Simulation *sim, Text *text, uint32_t body, uint32_t partner,
                               const PairImpact *impact)
{
    text_say(text, "%s sends %s off with a velocity drawn from the flux of a gas at kT = %.6g J.\n",
             PARTNER_NAME(sim, partner), PARTNER_NAME(sim, body), wall_of(sim, partner)->temperature);
    say_velocity(sim, text, body, &impact->before[0], &impact->after[0]);
    Account account = {0};
    account_for_body(&account, &impact->before[0], &impact->after[0]);
    account_for_outcome(&account, &impact->outcome, true);
    say_account(sim, text, account);
}

static void say_impact(const Simulation *sim, Text *text, uint32_t body, uint32_t partner, const PairImpact *impact)
{
    const int first = partner < body && is_free(sim, partner), second = 1 - first;
    const uint32_t codes[2] = {body, partner};
    const double mobilities[2] = {impact->before[0].inverse_mass, is_piston(sim, partner)
                                                                      ? 1 / wall_of(sim, partner)->mass
                                                                      : impact->before[1].inverse_mass};
    const double reduced = 1 / (mobilities[0] + mobilities[1]), e = impact->law.restitution;
    const double closing = closing_speed(&impact->before[0], &impact->before[1], &impact->law);
    if (sim->dimension > 1)
        text_say(text, "Along the normal n = %s they close at u = %.6g m/s.\n",
                 VECTOR_TEXT(sim, vec3_scale(impact->law.normal, first ? -1 : 1)), closing);
    if (mobilities[1] > 0) {
        const double masses[2] = {1 / mobilities[first], 1 / mobilities[second]};
        text_say(text, "Reduced mass: m* = %.6g x %.6g / (%.6g + %.6g) = %.6g kg.\n", masses[0], masses[1], masses[0],
                 masses[1], reduced);
    } else {
        text_say(text, "Nothing can move %s, so the reduced mass is m* = %.6g kg.\n", PARTNER_NAME(sim, partner),
                 reduced);
    }
    if (e != law_between(sim, body, partner)->restitution)
        text_say(text, "One of them had an impact less than the collapse time ago, so e = 1.\n");
    text_say(text, "Impulse: J = (1 + e) m* u = (1 + %.6g) x %.6g x %.6g = %.6g kg m/s.\n", e, reduced, closing,
             impact->outcome.normal_impulse);
    say_friction(sim, text, impact);
    Account account = {0};
    for (int k = 0; k < 2; k++) {
        const int which = k == 0 ? first : second;
        say_velocity(sim, text, codes[which], &impact->before[which], &impact->after[which]);
        account_for_body(&account, &impact->before[which], &impact->after[which]);
    }
    text_say(text, "Lost along the normal: m* (1 - e^2) u^2 / 2 = %.6g J.\n",
             reduced * (1 - e * e) * closing * closing / 2);
    account_for_outcome(&account, &impact->outcome, !is_free(sim, partner));
    say_account(sim, text, account);
}

void explain_pair_impact(const Simulation *sim, uint32_t body, uint32_t partner, const PairImpact *impact)
{
    Text *text = wanted_text(sim);
    if (text != NULL) (is_thermal(sim, partner) ? say_thermal_impact : say_impact)(sim, text, body, partner, impact);
}

void explain_orders(const Simulation *sim, const ImpactBody *forward, const ImpactBody *reverse)
{
    Text *text = wanted_text(sim);
    const Island *island = sim->island;
    if (text == NULL) return;
    text_say(text, "Several contacts close at this instant, and taken one pair at a time their order would matter:\n");
    for (size_t k = 0; k < island->member_count && k < MOST_LISTED_CONTACTS; k++)
        if (is_free(sim, island->members[k].code))
            text_say(text, "  %s would leave at %s m/s with the pairs in order, and at %s m/s in reverse order\n",
                     PARTNER_NAME(sim, island->members[k].code), VECTOR_TEXT(sim, forward[k].velocity),
                     VECTOR_TEXT(sim, reverse[k].velocity));
}

void explain_island(const Simulation *sim)
{
    Text *text = wanted_text(sim);
    const Island *island = sim->island;
    if (text == NULL) return;
    if (sim->setup->events.in_order)
        text_say(text, "The %lld contacts in touch are taken one at a time, by body number, until none closes:\n",
                 (long long)island->contact_count);
    else
        text_say(
            text,
            "The %lld contacts in touch are resolved together: all that close get (1 + e) times the impulse that would "
            "stop them, again and again until none closes:\n",
            (long long)island->contact_count);
    Account account = {0};
    for (size_t k = 0; k < island->contact_count; k++) {
        const Contact *contact = &island->contacts[k];
        const PairImpact impact = contact_pair_impact(island, contact);
        account_for_outcome(&account, &contact->impact, !is_free(sim, contact->partner));
        if (k < MOST_LISTED_CONTACTS)
            text_say(text, "  %s and %s: closing at %.6g m/s with e = %.6g, impulse in all %.6g kg m/s\n",
                     PARTNER_NAME(sim, contact->body), PARTNER_NAME(sim, contact->partner),
                     closing_speed(&impact.before[0], &impact.before[1], &impact.law), impact.law.restitution,
                     impact.outcome.normal_impulse);
    }
    if (island->contact_count > MOST_LISTED_CONTACTS)
        text_say(text, "  and %lld more\n", (long long)island->contact_count - MOST_LISTED_CONTACTS);
    for (size_t k = 0; k < island->member_count; k++) {
        const Member *member = &island->members[k];
        account_for_body(&account, &member->before, &member->struck);
        if (member->took_part && k < MOST_LISTED_CONTACTS)
            say_velocity(sim, text, member->code, &member->before, &island->bodies[k]);
    }
    say_account(sim, text, account);
}

void explain_change(const Simulation *sim, uint32_t body, uint32_t partner, bool closes, double force)
{
    Text *text = wanted_text(sim);
    if (text == NULL) return;
    if (closes)
        text_say(
            text,
            "Another bounce would be too low to tell from touching, so %s and %s stay in contact, pressed by %.6g N.\n",
            PARTNER_NAME(sim, body), PARTNER_NAME(sim, partner), force);
    else
        text_say(text, "Nothing presses %s and %s together any more, so their contact opens.\n",
                 PARTNER_NAME(sim, body), PARTNER_NAME(sim, partner));
}
