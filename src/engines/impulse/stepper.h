/* The state of the impulse engine.
 *
 * Between steps the run is its bodies, its contacts, its totals and the few numbers in cache.c. The rest is worked out
 * afresh in each step. Times called `t` count from the start of the step.
 *
 * A "held" contact is one that the solver keeps from closing, and a "lasting" one is held and bears load. A held body
 * gets half of its support at each end of a step, so in between it makes a "hop" that ends where it began. */
#pragma once

#include "contact/simultaneous.h"
#include "engines/impulse/forces.h"
#include "engines/impulse/tolerances.h"
#include "model/drive.h"
#include "model/engine.h"
#include "rules/ending.h"
#include "space/boundary/wall_set.h"
#include "space/flow.h"
#include "space/grid.h"

/* A body's index, or if it is negative a piece of a wall. In a pair (a, b), `a` is a free body, and is the lower if `b`
 * is free too. */
typedef int32_t Party;

/* In periodic space a piece is up to eight parties. Each is a class of its copies: those whose laps, from the box in
 * which the body began, are odd along the same axes. So a body can touch two copies, and keeps them as it wraps. */
enum { PIECE_BITS = 28, PIECE_MASK = (1 << PIECE_BITS) - 1, COPY_CLASSES = 8 };

static inline Party party_of_piece(uint32_t piece, unsigned copies)
{
    return -1 - (Party)(copies << PIECE_BITS | piece);
}

/* The piece's number in the wall set. */
static inline uint32_t piece_number(Party party)
{
    return (uint32_t)(-1 - party) & PIECE_MASK;
}

static inline unsigned copy_class(Party party)
{
    return (uint32_t)(-1 - party) >> PIECE_BITS;
}

typedef struct {
    Party a, b;
} Pair;

typedef struct {
    Pair *items;
    size_t count, capacity;
} PairList;

typedef struct {
    Party *items;
    size_t count, capacity;
} PartyList;

enum { NO_CONTACT = UINT32_MAX / 2, NO_PARTY = INT32_MAX };
enum { EFFORT_OF_AN_IMPACT = 10, EFFORT_OF_A_PIECE = 8, MOST_BOUNCES = 7 };

/* What a step keeps for each body. */
typedef struct {
    double clock;        /* The `t` at which its Body is valid. */
    double inverse_mass; /* 0 if it is fixed. */
    uint32_t version;    /* Counts the changes of its path in the step. Each voids its queued events. */
    uint32_t first_contact;
    uint32_t colours;       /* Those that its contacts have in the solver. */
    bool supported;         /* It has a held contact. */
    bool stacked;           /* It has a lasting contact with another free body. */
    bool escaped : 1;       /* Its new path leaves the ball that the grid has for it. */
    bool was_supported : 1; /* Before its contacts were last unlinked. */
    bool entered_sink : 1;  /* In this step. */
    bool crowded : 1;       /* It has a held contact with another that can move. */
    bool near_piston : 1;   /* It is in the list of those. */
    uint8_t ring;           /* A mark for searches that spread from body to body. */
} Motion;

/* What a run keeps for each wall. */
typedef struct {
    bool plain; /* A half-space whose normal never turns. */
    bool moves, spins;
    double top_speed; /* Of its shape. */
    Motion motion;    /* Of a piston, as of a body. It is 0 for any other wall. */
    double front;     /* Of a piston; see wall_pairs.c. */
    double pose_times[2];
    WallPose poses[2];
} WallMotion;

typedef enum {
    CONTACT_LOOSE,           /* To be forgotten at the end of the step. */
    CONTACT_BOUNCED_EARLIER, /* It parted slowly in an earlier step, and is still remembered. */
    CONTACT_BOUNCED,         /* It parted slowly in this step, so another slow impact would be chatter. */
    CONTACT_HELD             /* The solver keeps it from closing. */
} ContactState;

typedef struct {
    double planar_impulse[2]; /* Its x and y; see contact_impulse. */
    Pair pair;
    uint32_t next; /* The next contact with the same `a`. */
    uint8_t state;
    uint8_t colour;             /* From 1, or 0 before the solver has given it one. */
    uint8_t bounces : 3;        /* Slow ones, each within a step of the last, up to MOST_BOUNCES. */
    bool plastic : 1;           /* Its restitution is 0. */
    bool anchored : 1;          /* Its `b` cannot move. */
    bool captured : 1;          /* Held since an impact in this step. */
    bool landing : 1;           /* Held ahead of time across a gap; it is an impact if it takes load. */
    bool loaded : 1;            /* The last solve gave it an impulse. */
    bool slipping : 1;          /* Friction is at its limit. */
    bool open : 1;              /* Too far apart to keep. */
    bool lasting : 1;           /* It bore load at the last review, and events have said so. */
    bool reported_slipping : 1; /* Whether it slipped at the last review. */
    bool short_hop : 1;         /* The sweep has to find where its hop ends; see WallCourse. */
    bool since_the_start : 1;   /* Held at the start and not yet solved, so taking load is no event. */
    bool taken_over : 1;        /* Lasting since this step, in which it took the load of another piece of a wall. */
} Contact;

typedef struct {
    Contact *items;
    double *extras; /* `width` for each contact. They are kept apart, so that a planar scene does not pay for them. */
    size_t count, capacity, extra_capacity, width;
} ContactList;

/* The first is for any scene in 3D, and the rest for one that resists: the torque on `a` for a unit of normal force. */
enum { EXTRA_IMPULSE_Z, EXTRA_RESISTANCE, MOST_EXTRAS = EXTRA_RESISTANCE + 3 };

/* A pair that will touch at `t` unless one of them is deflected first. */
typedef struct {
    double t;
    Pair pair;
    uint32_t versions[2];
} PairEvent;

typedef struct {
    PairEvent *items;
    size_t count, capacity;
} EventList;

/* What a thin wall gave a point whose hop ended before the step did. */
typedef struct {
    Pair pair;
    Vec3 normal, impulse;
} Touchdown;

typedef struct {
    Touchdown *items;
    size_t count, capacity;
} TouchdownList;

/* What a task adds up for its share of the bodies or contacts. Shares are fixed, so the sums are too. */
typedef struct {
    double kinetic_integral, virial, dissipated, work;
    Vec3 impulse, angular_impulse;
} Sums;

typedef struct {
    Sums sums;
    double largest; /* Of whatever the task measures. */
    Pair deepest;
    uint64_t landings, body_landings;
} Share;

/* The scales of a scene, and flags for the features that a step can otherwise skip. They are set at the start. */
typedef struct {
    double step;
    double length;                /* The smallest diameter, or the spacing where all bodies are points. */
    double acceleration;          /* The largest from gravity and steady forces, those of pistons too. */
    double heaviest;              /* The greatest mass of a free body or piston. */
    double piece_speed;           /* The greatest `top_speed` of a wall that is not plain. */
    Vec3 walled_low, walled_high; /* The box where it has walls, and else infinite. */
    Influences has;
    bool has_points, periodic;
    bool has_moving_walls; /* Apart from pistons. */
    bool has_thin_walls;
    bool has_pieces; /* Some wall is not plain. */
    bool resists;    /* Some pair has rolling or twisting friction. */
} Scales;

typedef struct Solver Solver;
typedef struct Leap Leap;
typedef struct Order Order;
typedef struct ImpactCluster ImpactCluster;
typedef struct OverlapPasses OverlapPasses;
typedef struct PieceSearch PieceSearch;
typedef struct Ties Ties;
typedef struct Tie Tie;

typedef struct {
    const Host *host;
    const Setup *setup;
    Journal *journal;
    Scales scales;

    BodyList bodies;
    ContactList contacts;
    Ties *ties; /* NULL if the scene has no links, and nothing can stick. */
    Flow flow;
    Tally tally;
    Ledger ledger;
    double *wall_impulses;
    WallState *wall_states;
    uint64_t sweeps;
    double peak_speed, peak_kinetic;
    double earlier_peak_momentum; /* Before this engine started. */
    double speed_noise;           /* What simultaneous impacts may have left unresolved. */
    double contact_loss;          /* The part of the dissipated energy that lasting contacts took. */
    double recent_loss;           /* Dissipated while contacts have lasted, and not yet spent on a push. */
    double solver_debt;           /* How far the solver's work has run ahead of its allowance; see iteration.c. */
    double impact_debt;           /* The same for the effort of impacts; see collapse.c. */
    double resting_since;         /* The first of an unbroken run of looks that found rest, or INFINITY. */
    double max_overlap;
    int64_t overlap_pair[2];
    bool only_bounced; /* Since time 0, with `swept`: no pair began overlapped, and none has been held. */
    bool eventful;     /* The last step had an impact or a change of contacts. */
    bool stopped;      /* By `stop: {contact}`, maybe within a step. */
    bool warned_of_step, warned_of_drag, warned_of_miss;

    Motion *motions;
    size_t motion_capacity;
    WallMotion *walls;
    PartyList planes, pistons; /* The plain walls, and the pistons among them. */
    void *scratch;             /* A Ball for each body, or the solver's velocities. */
    size_t scratch_bytes;
    Share *shares;
    size_t share_capacity;
    Grid grid;
    PairList wall_pairs, loose_pairs, neighbours;
    IndexList found;
    PartyList escapees, near_box, near_pistons, island;
    EventList events;
    TouchdownList touchdowns;
    Sums sums;         /* Of the step so far. */
    double span;       /* From the clock to the next multiple of the step. */
    double duration;   /* Of this step: less than `span` only once it has stopped. */
    bool had_contacts; /* The step began with contacts, so `loose_pairs` is in use. */
    bool unconverged;  /* The solver was left so far from its answer that held pairs may yet collide. */
    size_t cuts;       /* How often this step has been cut for a collapse. */
    bool pairs_only;   /* A cluster took too long, so the rest of this step goes pair by pair. */
    bool collapsing;   /* The sweep ended early, and the solver is to take over from `culprit`. */
    bool wedged;       /* The run cannot go on, because of `culprit`. */
    bool keeps_order;  /* Of points on a line; see order.h. */
    Pair culprit;
    Witness witness;
    Leap *leap; /* NULL while it steps. */
    Solver *solver;
    Order *order;
    ImpactCluster *cluster;
    OverlapPasses *passes;
    PieceSearch *piece_search;
    Wrench *applied; /* By kind, its force and torque: within a step those of its middle, and else those of now. */
    bool out_of_memory;
} Stepper;

/* Whether anything could force bodies into each other. */
static inline bool is_driven(const Scales *scales)
{
    return scales->has_moving_walls || scales->has.growth;
}

/* A generous bound on how far a held body rises within a step. */
static inline double hop_height(const Scales *scales)
{
    return scales->acceleration * square(scales->step);
}

static inline double *extras_of(const Stepper *stepper, const Contact *contact)
{
    return stepper->contacts.extras + (size_t)(contact - stepper->contacts.items) * stepper->contacts.width;
}

/* On `a`, over the last half step. While the solver has the impulse, the contact keeps its gap in its place. */
static inline Vec3 contact_impulse(const Stepper *stepper, const Contact *contact)
{
    const double z = stepper->contacts.width > 0 ? extras_of(stepper, contact)[EXTRA_IMPULSE_Z] : 0;
    return vec3(contact->planar_impulse[0], contact->planar_impulse[1], z);
}

static inline void set_contact_impulse(const Stepper *stepper, Contact *contact, Vec3 impulse)
{
    contact->planar_impulse[0] = impulse.x;
    contact->planar_impulse[1] = impulse.y;
    if (stepper->contacts.width > 0) extras_of(stepper, contact)[EXTRA_IMPULSE_Z] = impulse.z;
}

static inline bool contacts_added_energy(const Stepper *stepper)
{
    return stepper->contact_loss < -ADDED_ENERGY_LIMIT * stepper->peak_kinetic;
}

static inline bool is_free(const Stepper *stepper, Party party)
{
    return party >= 0 && stepper->motions[party].inverse_mass > 0;
}

/* The next four are for a party that is a piece of a wall. */
static inline const Piece *piece_of(const Stepper *stepper, Party party)
{
    return &stepper->setup->wall_set->pieces[piece_number(party)];
}

static inline size_t wall_number(const Stepper *stepper, Party party)
{
    return piece_of(stepper, party)->wall;
}

static inline const Wall *wall_of(const Stepper *stepper, Party party)
{
    return &stepper->setup->walls[wall_number(stepper, party)];
}

static inline bool is_plain(const Stepper *stepper, Party party)
{
    return stepper->walls[wall_number(stepper, party)].plain;
}

/* A point and a thin wall have no width to take up the overlap that a held pair is allowed. Nor may a point sink
 * into a floor that such a wall could stand on, or it would pass underneath. */
static inline bool has_no_depth(const Stepper *stepper, Pair pair)
{
    if (pair.b >= 0 || !stepper->scales.has_thin_walls || stepper->bodies.items[pair.a].radius != 0) return false;
    return !piece_of(stepper, pair.b)->solid || stepper->scales.acceleration > 0;
}

static inline bool has_copies(const Stepper *stepper, Party party)
{
    return stepper->scales.periodic && party < 0 && wall_of(stepper, party)->shape != WALL_HALF_SPACE;
}

/* The piece's number within its wall, and 0 for a body. */
static inline uint32_t own_piece(const Stepper *stepper, Party party)
{
    return party < 0 ? piece_within_wall(stepper->setup->wall_set, piece_number(party)) : 0;
}

/* The wall's first piece, which is all of a half-space. */
static inline Party party_of_wall(const Stepper *stepper, size_t wall)
{
    return party_of_piece(piece_within_set(stepper->setup->wall_set, wall, 0), 0);
}

static inline Motion *motion_of(const Stepper *stepper, Party party)
{
    return party >= 0 ? &stepper->motions[party] : &stepper->walls[wall_number(stepper, party)].motion;
}

static inline bool is_supported(const Stepper *stepper, Party party)
{
    return motion_of(stepper, party)->supported;
}

static inline double inverse_mass_of(const Stepper *stepper, Party party)
{
    return motion_of(stepper, party)->inverse_mass;
}

/* It is a free body or a piston. */
static inline bool can_move(const Stepper *stepper, Party party)
{
    return inverse_mass_of(stepper, party) > 0;
}

static inline bool is_piston(const Stepper *stepper, Party party)
{
    return party < 0 && can_move(stepper, party);
}

static inline int64_t id_of(const Stepper *stepper, Party party)
{
    return party >= 0 ? stepper->bodies.items[party].id : wall_id(wall_number(stepper, party));
}

static inline const BodyKind *kind_of(const Stepper *stepper, Party body)
{
    return setup_kind(stepper->setup, &stepper->bodies.items[body]);
}

/* It is 0 for a wall. */
static inline double radius_of(const Stepper *stepper, Party party)
{
    return party >= 0 ? stepper->bodies.items[party].radius : 0;
}

static inline double inertia_of(const Stepper *stepper, Party body)
{
    return body_inertia(&stepper->bodies.items[body], kind_of(stepper, body), stepper->setup->dimension);
}

static inline bool same_pair(Pair one, Pair other)
{
    return one.a == other.a && one.b == other.b;
}

static inline bool pair_is_supported(const Stepper *stepper, Pair pair)
{
    return is_supported(stepper, pair.a) || is_supported(stepper, pair.b);
}

static inline bool pair_is_in_a_pile(const Stepper *stepper, Pair pair)
{
    return stepper->motions[pair.a].stacked || motion_of(stepper, pair.b)->stacked;
}

/* Whether the scene's `stop: {contact}` names the pair. */
static inline bool stops_the_run(const Stepper *stepper, Pair pair)
{
    return setup_stops_on_contact(stepper->setup, id_of(stepper, pair.a), id_of(stepper, pair.b));
}

/* Puts two parties in the order of a Pair. Its `a` is not free only if neither is. */
static inline Pair pair_of(const Stepper *stepper, Party one, Party other)
{
    const bool swap = is_free(stepper, other) && (other < one || !is_free(stepper, one));
    return swap ? (Pair){other, one} : (Pair){one, other};
}

static inline const ContactLaw *law_of(const Stepper *stepper, Pair pair)
{
    const Setup *setup = stepper->setup;
    if (setup->material_count == 1) return setup->laws;
    const uint32_t other = pair.b >= 0 ? kind_of(stepper, pair.b)->material : wall_of(stepper, pair.b)->material;
    return setup_law(setup, kind_of(stepper, pair.a)->material, other);
}

/* The smaller non-zero diameter, which overlaps are measured in. */
static inline double size_of(const Stepper *stepper, Pair pair)
{
    const double a = stepper->bodies.items[pair.a].radius, b = radius_of(stepper, pair.b);
    const double radius = a > 0 && b > 0 ? lesser(a, b) : greater(a, b);
    return radius > 0 ? 2 * radius : stepper->scales.length;
}

static inline Vec3 force_on(const Stepper *stepper, Party body)
{
    return stepper->applied[stepper->bodies.items[body].kind].force;
}

static inline Vec3 acceleration_of(const Stepper *stepper, Party body)
{
    const double inverse_mass = stepper->motions[body].inverse_mass;
    if (inverse_mass == 0) return vec3(0, 0, 0);
    if (!stepper->scales.has.forces) return stepper->setup->gravity;
    return vec3_add_scaled(stepper->setup->gravity, force_on(stepper, body), inverse_mass);
}

static inline double growth_of(const Stepper *stepper, Party party)
{
    return stepper->scales.has.growth && party >= 0 ? kind_of(stepper, party)->growth : 0;
}

static inline double growth_of_pair(const Stepper *stepper, Pair pair)
{
    return growth_of(stepper, pair.a) + growth_of(stepper, pair.b);
}

/* Bodies lie in order of id, so neighbours in space may be far apart in memory. */
static inline void prefetch_body(const Stepper *stepper, Party body)
{
    __builtin_prefetch(&stepper->bodies.items[body].position);
    __builtin_prefetch(&stepper->bodies.items[body].radius);
    __builtin_prefetch(&stepper->motions[body]);
}

/* ---- stepper.c ---- */

/* Makes the scratch space hold that many balls or solver records. Its content may be lost. */
bool impulse_reserve_scratch(Stepper *stepper, size_t records);

/* Makes the arrays fit the bodies, and gives a Motion to those from `first` on. */
bool impulse_admit_bodies(Stepper *stepper, size_t first);

/* Runs `task` on shares of `size` items out of `count`, adds their sums to the step's, and returns how many. */
typedef void ShareTask(Stepper *stepper, size_t first, size_t end, Share *share);
size_t impulse_share_out(Stepper *stepper, size_t count, size_t size, ShareTask *task);
enum { BODY_SHARE = 1024 };

void impulse_add_party(Stepper *stepper, PartyList *list, Party party);
void impulse_add_pair(Stepper *stepper, PairList *list, Pair pair);
void impulse_note_overlap(Stepper *stepper, Pair pair, double relative_depth);
