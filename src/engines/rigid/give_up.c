#include "engines/rigid/give_up.h"

#include "engines/rigid/tie_rows.h"
#include "model/features.h"
#include "model/patience.h"

/* Each limit has a value for when the engine is on its own, and one for when it stops early. */
enum {
    MAX_ISLAND_CONTACTS = 300, /* A solve takes the cube of this. */
    MAX_ISLAND_CONTACTS_EARLY = 150,
    MOST_CHATTER = 30000,
    MOST_CHATTER_EARLY = 1000,  /* One ball needs up to 700 to come to rest, if it is all but elastic. */
    MOST_BACKLOG = 10000,       /* A second or two. Piles that come to rest reach a third of it. */
    MOST_EFFORT = 20000000,     /* For one event, during which the run cannot pause: a second or two. */
    MOST_EFFORT_EARLY = 1000000 /* About 0.05 s. */
};

uint64_t settling_budget(const Rigid *rigid)
{
    return stops_early(rigid) ? MOST_EFFORT_EARLY : MOST_EFFORT;
}

static int most_contacts(const Rigid *rigid)
{
    return stops_early(rigid) ? MAX_ISLAND_CONTACTS_EARLY : MAX_ISLAND_CONTACTS;
}

/* A tie counts once, and a spring not at all, as there is nothing to solve for. */
static size_t pair_count(const Rigid *rigid, Island island)
{
    size_t count = 0;
    for (size_t i = 0; i < island.count; i++) {
        const Contact *contact = island.contacts[i];
        count += contact->kind == CONTACT_TOUCH || (contact->kind != CONTACT_SPRING && leads_its_tie(rigid, contact));
    }
    return count;
}

bool island_is_too_large(const Rigid *rigid, Island island)
{
    return island.count > (size_t)most_contacts(rigid) && pair_count(rigid, island) > (size_t)most_contacts(rigid);
}

static const char *first_body_name(const Rigid *rigid, const Settling *settling, char buffer[NAME_NUMBER_SIZE])
{
    size_t i = 0;
    while (!rigid->parts[settling->parts[i]].free) i++;
    return setup_name(rigid->setup, rigid->parts[settling->parts[i]].body.id, buffer);
}

carom_status check_island(const Rigid *rigid, const Settling *settling, Fault *fault)
{
    char buffer[NAME_NUMBER_SIZE];
    const bool too_large = island_is_too_large(rigid, settling->island);
    const bool rattles = settling->backlog > 0 && settling->backlog >= share_of_patience(rigid->setup) * MOST_BACKLOG;
    const uint32_t most_chatter = stops_early(rigid) ? MOST_CHATTER_EARLY : MOST_CHATTER;
    if (!too_large && !rattles && settling->chatter < most_chatter) return CAROM_OK;
    rigid->journal->lacking = FEATURE_PILE;
    if (too_large && settling->tied) {
        return fail(fault, CAROM_RUN_FAILED,
                    "at t = %.12g the group around %s is too large: it has %lld links, welds and contacts, and the "
                    "rigid model solves up to %d; use fewer bodies",
                    rigid->tally.time, first_body_name(rigid, settling, buffer),
                    (long long)pair_count(rigid, settling->island), most_contacts(rigid));
    }
    if (too_large) {
        return fail(fault, CAROM_RUN_FAILED,
                    "at t = %.12g the contact group around %s is too large: it has %lld touching pairs, and the rigid "
                    "model solves up to %d; use fewer bodies",
                    rigid->tally.time, first_body_name(rigid, settling, buffer), (long long)settling->island.count,
                    most_contacts(rigid));
    }
    if (rattles) {
        return fail(fault, CAROM_RUN_FAILED,
                    "at t = %.12g the bodies around %s rattle in a pile, with more impacts than the rigid model can "
                    "follow one by one; use a restitution near 0",
                    rigid->tally.time, first_body_name(rigid, settling, buffer));
    }
    return fail(fault, CAROM_RUN_FAILED,
                "at t = %.12g the contacts around %s change without end, and no consistent motion goes on from there; "
                "lower the restitution or the friction",
                rigid->tally.time, first_body_name(rigid, settling, buffer));
}

/* Only a moving wall or a motor can crush. Without one there is an answer, which round-off has hidden from the solver.
 */
carom_status give_up(const Rigid *rigid, const Settling *settling, CoulombOutcome outcome, Fault *fault)
{
    char buffer[NAME_NUMBER_SIZE];
    if (outcome == COULOMB_NO_MEMORY) return fail_memory(fault);
    const char *name = first_body_name(rigid, settling, buffer);
    for (size_t i = 0; settling->crushed && i < settling->island.count; i++) {
        if (settling->island.contacts[i]->target == 0) continue;
        return fail(fault, CAROM_RUN_FAILED,
                    "at t = %.12g the motor of link '%s' is blocked by a contact or a taut string, and no force would "
                    "keep it turning; give it room",
                    rigid->tally.time, tie_of(rigid, settling->island.contacts[i])->link.name);
    }
    if (outcome == COULOMB_INCONSISTENT && settling->crushed) {
        rigid->journal->lacking = FEATURE_CRUSHING;
        return fail(
            fault, CAROM_RUN_FAILED,
            "at t = %.12g no motion is consistent with the contacts around %s, as when rigid bodies are crushed "
            "or wedged; give them room",
            rigid->tally.time, name);
    }
    rigid->journal->lacking = FEATURE_PILE;
    return fail(fault, CAROM_RUN_FAILED,
                "at t = %.12g the contacts around %s are too many or too tightly wedged to solve exactly; use fewer "
                "bodies, or less friction",
                rigid->tally.time, name);
}

/* Links that give a little can bear any load, but cannot follow what is driven on for ever. */
static bool is_driven(const Setup *setup)
{
    bool driven = false;
    for (size_t k = 0; k < setup->link_count; k++) driven |= setup->links[k].has_motor && !setup->links[k].removed;
    for (size_t k = 0; k < setup->wall_count; k++) driven |= setup->walls[k].of_bodies;
    return driven;
}

carom_status give_up_on_tie(const Rigid *rigid, const Contact *row, TieTrouble trouble, Fault *fault)
{
    const Link *link = &tie_of(rigid, row)->link;
    const double time = rigid->tally.time;
    if (!tie_is_link(rigid, tie_of(rigid, row))) {
        return fail(fault, CAROM_RUN_FAILED,
                    "at t = %.12g %s and %s have stuck together, but motors or moving walls force them apart; make one "
                    "of them not sticky",
                    time, NAME_OF(rigid->setup, link->parties[0]), NAME_OF(rigid->setup, link->parties[1]));
    }
    if (trouble == TIE_OVERRUN) return link_fail_overrun(link, time, fault);
    const char *format = PHRASE("at t = %.12g link '%s' cannot hold, as motors or moving bodies force it to give way; "
                                "free the mechanism, or end the run sooner");
    if (trouble == TIE_LOCKED) {
        if (!is_driven(rigid->setup)) rigid->journal->lacking = FEATURE_STRAIGHT_LINKS;
        format = PHRASE("at t = %.12g the force in link '%s' grows without bound, as when a mechanism is driven into a "
                        "dead point; free the mechanism, or end the run sooner");
    } else if (link->has_motor) {
        format =
            PHRASE("at t = %.12g the motor of link '%s' cannot turn at its rate, as other links lock the mechanism "
                   "or drive it at another; free it, or take out a motor");
    }
    if (time == 0 && trouble == TIE_CONTRADICTED) return refuse(fault, link->place, format, time, link->name);
    return fail(fault, CAROM_RUN_FAILED, format, time, link->name);
}
