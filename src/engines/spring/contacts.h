/* The contacts of one slab, with what they remember from step to step. */
#pragma once

#include "contact/spring.h"
#include "space/ball_lanes.h"
#include "space/boundary/nearby.h"
#include "space/geometry.h"

typedef struct ImpactTrace ImpactTrace; /* See impacts.h. */

enum {
    CONTACT_SLIPPING = 1,
    CONTACT_IMPACT = 2,   /* It began with an impact that has not been counted yet. */
    CONTACT_AGED = 4,     /* It was there at the last review of ages. */
    CONTACT_LASTING = 8,  /* It was there at two reviews, so it carries a load. */
    CONTACT_AWAITED = 16, /* It was lasting under a hard model, and may not overlap yet. See holds_across_gap. */
    CONTACT_SOFT = 32,    /* See SoftLaw. */
    CONTACT_FLAG_BITS = 6,
    CONTACT_FLAGS = (1 << CONTACT_FLAG_BITS) - 1
};

/* The last forces leave out the normal spring. With them the ledger can integrate by the trapezoidal rule. */
typedef struct {
    Vec3 stretch, last_force;
    Vec3 roll, last_roll_force;
    double twist, last_twist_force;
    uint32_t flags;
} History;

/* The shares of a wall contact's force and energy that a neighbouring contact accounts for. They are 0 unless the two
 * press one dent into the grain. See places.c. */
typedef struct {
    double force, energy;
    double pull; /* Of a law that pulls, whose `force` is only the share of the push. */
    double held; /* Under such a law the energy passes through 0, so a crease takes off this amount instead. */
} CommonShare;

/* One contact on its own. `a` and `b` are indices, or ids where that is said. A negative `b` is a wall's id. */
typedef struct {
    int64_t a, b;
    History history;
    ImpactTrace *trace; /* Owned, or NULL. */
    CommonShare common;
    PieceCopy copy; /* Of a wall. Wrapping the grain changes the shift, which the normal then finds again. */
    Vec3 normal;    /* From a wall, when it was last looked at. It may be 0. */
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
    IndexPair pairs[LANE_COUNT];
    Vec3Lanes stretch;
    FloatLanes last_force[3];  /* Single precision serves the audit, in multiples of the list's force_unit. */
    uint32_t tags[LANE_COUNT]; /* The flags, and above them 1 + the index of the trace, or 0. */
} ContactBlock;

typedef struct {
    Vec3Lanes stretch, last_force;
    Lanes twist, last_twist_force;
} RollBlock;

typedef struct {
    ContactBlock *blocks;
    RollBlock *rolls; /* NULL unless `rolling`. */
    size_t count, capacity;
    size_t room;          /* Of a long list: how far its capacity can grow where it lies. Else 0. */
    ImpactTrace **traces; /* With gaps. */
    size_t trace_count, trace_capacity, traces_alive, next_gap;
    double force_unit; /* A power of two. */
    bool rolling;
} ContactList;

static inline IndexPair *contact_pair(const ContactList *list, size_t index)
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

/* Gives back most of what it has beyond `count` contacts, or beyond its own if those are more. */
bool contact_list_fit(ContactList *list, size_t count);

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

/* Moves contact k to place_of[k], and fits the list to its contacts. */
bool contact_list_permute(ContactList *list, const uint32_t *place_of);

/* What bodies exert on a wall, or the integral of that over time. The torque is about the wall's pivot. */
typedef struct {
    double push; /* The sum of the normal forces. */
    Vec3 force, torque;
} Reaction;

enum { REACTION_VALUES = sizeof(Reaction) / sizeof(double) };

static inline void reaction_add(Reaction *sum, const Reaction *more, double factor)
{
    sum->push += more->push * factor;
    sum->force = vec3_add_scaled(sum->force, more->force, factor);
    sum->torque = vec3_add_scaled(sum->torque, more->torque, factor);
}

/* A free grain and a piece of wall that it has reached. */
typedef struct {
    uint32_t grain, wall;
    bool touching;      /* As of the last forces. */
    bool reaches;       /* At the present position, and no other piece hides this one. */
    double push;        /* The last normal force. */
    Vec3 force, torque; /* The last on the grain. The torque is about the origin. */
    PiecePoint from;    /* At the present position. */
    PieceCopy copy;
    CommonShare common;
    ImpactTrace *trace;
    History history;
    const SpringLaw *law;
    double radius; /* Reduced. */
    double range;  /* Of its law. */
} WallContact;

static inline Contact wall_contact_get(const WallContact *contact)
{
    return (Contact){contact->grain,  wall_id(contact->wall), contact->history,    contact->trace,
                     contact->common, contact->copy,          contact->from.normal};
}

/* Hands over the contact, and leaves the two only near. */
Contact wall_contact_take(WallContact *contact);

enum { NO_CONTACT = UINT32_MAX };

/* A piece that is near a grain. A convex one is out of reach while the grain's centre, in the wall's frame, has
 * normal . centre >= level. That costs far less to test than the distance, and changes no result. */
typedef struct {
    Vec3 normal;
    double level;     /* INFINITY if the distance must be found. */
    uint32_t piece;   /* In the set. */
    uint32_t contact; /* Its place among the slab's, or NO_CONTACT if the grain has not reached it yet. */
} NearPiece;

/* A free grain within the skin of one periodic copy of a wall. Of a wall with many pieces it lists only those that are
 * much closer, and adds others as it moves over them. Which pieces are listed changes no result. */
typedef struct {
    uint32_t grain, wall;
    uint32_t first, end; /* Among the slab's pieces, which ascend within that range. */
    Vec3 shift;
    Vec3 centre;    /* The grain's, in the wall's frame, as of the last cover_gap. */
    Vec3 listed_at; /* The same, when pieces were last added. */
    double room;    /* The gap that it had there to any piece that is not listed. */
} NearWall;

/* One slab's. `near` and `active` are in order of grain, and then of wall. */
typedef struct {
    struct {
        NearWall *items;
        size_t count, capacity;
    } near;
    struct {
        NearPiece *items;
        size_t count, capacity;
    } pieces;
    struct {
        WallContact *items;
        size_t count, capacity;
    } contacts;
    struct {
        uint32_t *items;
        size_t count, capacity;
    } active; /* The contacts that touch or are in reach. */
} WallLists;

static inline WallContact *active_contact(const WallLists *lists, size_t index)
{
    return &lists->contacts.items[lists->active.items[index]];
}

void wall_lists_release(WallLists *lists);
