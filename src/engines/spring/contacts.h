/* The contacts of one slab, with what they remember from step to step. */
#pragma once

#include "space/ball_lanes.h"
#include "space/geometry.h"

typedef struct ImpactTrace ImpactTrace; /* See impacts.h. */

enum {
    CONTACT_SLIPPING = 1,
    CONTACT_IMPACT = 2,  /* It began with an impact that has not been counted yet. */
    CONTACT_AGED = 4,    /* It was there at the last review of ages. */
    CONTACT_LASTING = 8, /* It was there at two reviews, so it carries a load. */
    CONTACT_AWAITED =
        16, /* It was lasting under a hard model, so it may not have been pressed in. See holds_across_gap. */
    CONTACT_SOFT = 32, /* See SoftLaw. */
    CONTACT_FLAG_BITS = 6,
    CONTACT_FLAGS = (1 << CONTACT_FLAG_BITS) - 1
};

/* The last forces leave out the normal spring. With them the ledger can integrate by the trapezoidal rule. */
typedef struct {
    Vec3 stretch, last_force;
    Vec3 roll, last_roll_force;
    uint32_t flags;
} History;

/* The shares of a wall contact's force and energy that a neighbouring contact accounts for. They are 0 unless the two
 * press one dent into the grain. See places.c. */
typedef struct {
    double force, energy;
} CommonShare;

/* One contact on its own. `a` and `b` are indices, or ids where that is said. A negative `b` is a wall's id. */
typedef struct {
    int64_t a, b;
    History history;
    ImpactTrace *trace; /* Owned, or NULL. */
    CommonShare common;
} Contact;

typedef struct {
    Contact *items;
    size_t count, capacity;
} Contacts;

/* Takes over the trace, even when it returns false for lack of memory. */
bool contacts_add(Contacts *contacts, const Contact *contact);
void contacts_release(Contacts *contacts);

typedef float FloatLanes __attribute__((vector_size(16)));

/* Four contacts between grains, in three cache lines. */
typedef struct {
    Pair pairs[LANE_COUNT];
    Vec3Lanes stretch;
    FloatLanes last_force[3];  /* Single precision serves the audit, in multiples of the list's force_unit. */
    uint32_t tags[LANE_COUNT]; /* The flags, and above them 1 + the index of the trace, or 0. */
} ContactBlock;

typedef struct {
    Vec3Lanes stretch, last_force;
} RollBlock;

typedef struct {
    ContactBlock *blocks;
    RollBlock *rolls; /* NULL unless `rolling`. */
    void *storage;
    size_t count, capacity;
    ImpactTrace **traces; /* With gaps. */
    size_t trace_count, trace_capacity, traces_alive, next_gap;
    double force_unit; /* A power of two. */
    bool rolling;
} ContactList;

static inline Pair *contact_pair(const ContactList *list, size_t index)
{
    return &list->blocks[index / LANE_COUNT].pairs[index % LANE_COUNT];
}

static inline uint32_t *contact_tag(const ContactList *list, size_t index)
{
    return &list->blocks[index / LANE_COUNT].tags[index % LANE_COUNT];
}

static inline ImpactTrace *contact_trace(const ContactList *list, uint32_t tag)
{
    return tag > CONTACT_FLAGS ? list->traces[(tag >> CONTACT_FLAG_BITS) - 1] : NULL;
}

bool contact_list_reserve(ContactList *list, size_t count);
void contact_list_release(ContactList *list);

/* Takes over the trace, even when it returns false for lack of memory. */
bool contact_list_add(ContactList *list, const Contact *contact);

/* The list keeps the trace. */
Contact contact_list_get(const ContactList *list, size_t index);

void contact_list_add_last_force(ContactList *list, size_t index, Vec3 force);

/* Hands over the trace, or NULL. */
ImpactTrace *contact_list_take_trace(ContactList *list, size_t index);

/* Hands over the contact, and moves the last one into its place. */
Contact contact_list_take(ContactList *list, size_t index);

/* Fills the rest of the last block with a pair that exists, and an empty history. */
void contact_list_pad(ContactList *list);

/* Swaps a and b. */
void contact_list_turn(ContactList *list, size_t index);
void contact_turn(Contact *contact);

/* Moves contact k to place_of[k]. */
bool contact_list_permute(ContactList *list, const uint32_t *place_of);

/* A free grain near a wall. */
typedef struct {
    uint32_t grain, wall;
    bool touching;     /* As of the last forces. */
    bool reaches;      /* At the present position, and no other wall hides this one. */
    double push;       /* The last normal force. */
    WallDistance from; /* At the present position. */
    CommonShare common;
    History history;
    ImpactTrace *trace;
} WallContact;

/* In order of grain, and then of wall. */
typedef struct {
    WallContact *items;
    size_t count, capacity;
} WallContacts;

static inline Contact wall_contact_get(const WallContact *contact)
{
    return (Contact){contact->grain, wall_id(contact->wall), contact->history, contact->trace, contact->common};
}

/* Hands over the contact, and leaves the two only near. */
Contact wall_contact_take(WallContact *contact);

WallContact *wall_contacts_find(const WallContacts *contacts, uint32_t grain, size_t wall);
void wall_contacts_release(WallContacts *contacts);
