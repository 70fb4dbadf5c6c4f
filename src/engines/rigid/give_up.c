#include "engines/rigid/give_up.h"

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

bool island_is_too_large(const Rigid *rigid, Island island)
{
    return island.count > (size_t)most_contacts(rigid);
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
    const bool rattles = settling->backlog >= MOST_BACKLOG;
    const uint32_t most_chatter = stops_early(rigid) ? MOST_CHATTER_EARLY : MOST_CHATTER;
    if (!too_large && !rattles && settling->chatter < most_chatter) return CAROM_OK;
    rigid->journal->lacking = FEATURE_PILE;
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

/* Only a moving wall can crush. Without one there is an answer, which round-off has hidden from the solver. */
carom_status give_up(const Rigid *rigid, const Settling *settling, CoulombOutcome outcome, Fault *fault)
{
    char buffer[NAME_NUMBER_SIZE];
    if (outcome == COULOMB_NO_MEMORY) return fail_memory(fault);
    const char *name = first_body_name(rigid, settling, buffer);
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
