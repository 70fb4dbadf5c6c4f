/* The state of the planar stepper.
 *
 * A step is RATTLE's. An opening solve gives the impulses that keep the held contacts and the links from being broken
 * at the end of the step. The bodies then move, and have their impacts in order of time. A closing solve, where they
 * end, stops the contacts from closing and the links from stretching. A body that the opening solve acted on is
 * "bound": it gets half of its weight at each end, and goes along a chord. Any other follows its parabola.
 *
 * Times called `t` count from the start of the step. Positions are never wrapped into a periodic box. */
#pragma once

#include "base/memory.h"
#include "engines/impulse/forces.h"
#include "engines/impulse/planar/distant_kernel.h"
#include "engines/impulse/planar/patch.h"
#include "engines/impulse/planar/solver_kernel.h"
#include "engines/impulse/planar/tolerances.h"
#include "engines/impulse/step_size.h"
#include "math/branchless.h"
#include "model/drive.h"
#include "model/engine.h"
#include "rules/ending.h"
#include "space/boundary/wall_set.h"
#include "space/grid.h"
#include "space/joined.h"

/* The parties are the ground, then the walls, and then the bodies by id. */
enum { GROUND = 0 };
#define NONE UINT32_MAX

/* A scene with more bodies than this is a "crowd". Its plastic impacts are left to the solver. */
enum { CROWD = 100 };

enum { CACHE_LINE = 64 };

/* A body, a wall or the ground. A large scene is limited by memory, so all that a pair reads of its parties is in their
 * first cache line. */
typedef struct {
    _Alignas(CACHE_LINE) const Shape *shape; /* NULL unless it is a polygon. */
    double radius;                           /* For a polygon, to its farthest vertex. */
    double inverse_inertia;
    double sunk; /* How deep it lies in what carries it. */
    uint32_t material;
    bool free;      /* A body that can move, or a piston. */
    bool stirs;     /* It is free and awake, or a wall that moves. */
    bool supported; /* It has a lasting contact or a link, or lies on the table. */
    bool bound;
    Vec2 pull;     /* The acceleration from gravity and its force. */
    double growth; /* Of the radius. */

    double mass, angle; /* A piston's angle is its offset. */
    double clock;       /* The `t` at which its stance and twist are valid. */
    Ball ball;          /* Its pairs are all those that it can have while it stays in this. */
    Twist acceleration; /* Over the last half step. */
    int64_t id;
    uint32_t kind, first_pair, first_tie;
    uint32_t version;     /* Counts the changes of its path. Each voids its queued events. */
    uint32_t still_steps; /* For how many it has hardly moved. */
    uint32_t mark;        /* Scratch for searches from body to body. It is NONE between them. */
    bool turns;           /* Its heading matters. */
    bool has_spring, escaped, entered_sink;
    bool nears_a_wall; /* Scratch for listing the pairs. */
} Party;

/* Two that are near each other. The first is a free body. It fills three lines of the cache. */
typedef struct {
    _Alignas(CACHE_LINE) uint32_t parties[2];
    uint32_t piece; /* In the wall set, or NONE. */
    uint32_t slot;  /* Its lane among the batches, or NONE. */
    Parting parting;
    uint16_t site;
    uint16_t chatter; /* It rises with each bounce, and falls with each step. */
    uint8_t count;    /* Of its points. */
    uint8_t held;     /* A bit for each point that the opening solve acts on, */
    uint8_t closed;   /* that the closing solve does, */
    uint8_t loaded;   /* and that has had an impulse in this step. */
    bool lasting : 1, slipping : 1;
    bool was_lasting : 1, was_slipping : 1; /* A step ago. */
    bool captured : 1;                      /* In this step it met too slowly to bounce. */
    bool struck : 1;                        /* In this step it had an impact. */
    bool landed : 1;                        /* In this step the solver stopped it from afar. */
    bool on_a_corner : 1;                   /* A disk touches one. */
    bool curved : 1;                        /* Its separation is not across a line. */
    bool passing : 1;                       /* A joint between them has broken, and they have not come clear yet. */
    bool joined : 1;
    bool is_due : 1;    /* The first search of the step found that it touches at `due`. */
    bool is_turned : 1; /* Its normal or its path is no longer that of the last narrow phase. */
    bool in_impact : 1;
    bool is_distant : 1; /* See distant.h. */
    double gaps[2];
    Vec2 normal;
    Vec2 shift; /* Whole periods, which are added to the second's position. */
    union {
        double separation;
        double due; /* If it is due, until the next narrow phase. */
    };
    double arms[3][2]; /* As in ContactBatch. */
    double targets[3]; /* Of the opening solve. */
    double forces[4];
} Pair;

/* A link of the scene, or two that have stuck together. */
typedef struct {
    uint32_t parties[2], next[2];
    uint32_t slot; /* Its lane among the batches, or NONE. While it has one, its forces are kept there. */
    LinkKind kind;
    bool broken, slack;
    bool held;   /* Of a string: the solver acts on it. */
    bool loaded; /* It has had an impulse in this step. */
    bool marked;
    uint16_t snaps;       /* In this step. */
    double forces[3];     /* Along its rows. A tension is negative. */
    double shakiness;     /* Times its force, the square of the frequency at which its bodies swing across it. */
    double stretch, rate; /* Of its spring, at the last kick. */
} Tie;

/* A speed at a contact or link, which is the sum of each lever times its party's twist. An impulse acts along them. */
typedef struct {
    uint32_t parties[2];
    Twist levers[2];
} Row;

/* One row of a link. */
typedef struct {
    Row row;
    double error;  /* It is to be 0. */
    double drive;  /* The rate at which it stays so. */
    double couple; /* See Kick. */
    double target, impulse;
    uint32_t tie, index; /* `index` is among the tie's forces. */
    uint32_t first;      /* The first row that it is coupled to. */
    size_t start;        /* Of its factors. */
    bool one_sided, allowed, active;
} TieRow;

/* Links that are solved exactly, by elimination. */
typedef struct {
    TieRow *rows;
    double *factors, *vector;
    double softness; /* The rate by which a unit impulse lets a row miss its target, unless it holds an angle. */
    size_t count, capacity, factor_capacity, vector_capacity;
} Mechanism;

/* What a task adds up for its share of the work. Shares are fixed, so the sums are too. */
typedef struct {
    double dissipated, work, virial, kinetic_integral;
    Vec2 impulse;
    double angular_impulse;
    double energy, speeds; /* Sums over the bodies. */
    double largest;        /* Of whatever the task measures, */
    uint32_t where;        /* and the item that has it. */
    double strain;
    uint64_t effort, flagged;
    uint64_t landings, body_landings;
} Sums;

/* What bodies put on a wall. */
typedef struct {
    double pressure;
    Vec2 force;
    double torque;
} WallShare;

enum { MOST_COLOURS = 32, MOST_REGIONS = 16, SEAM = 0 };

/* Batches in zones. Those from 1 on are regions: ranges of bodies, which one thread sweeps without waiting for another.
 * The seam comes after them, and has whatever is not within one region. A zone is in runs, within each of which no two
 * lanes share a body. Its last run is taken batch by batch. */
typedef struct {
    uint32_t region_count, first_body, end_body;
    uint32_t width; /* Of a region, in bodies. */
    uint32_t starts[MOST_REGIONS + 1][MOST_COLOURS + 2];
} Colours;

/* What the table gives one body. */
typedef struct {
    Vec2 force;   /* Over the last half step. */
    Vec2 impulse; /* In the present solve. */
} TableFriction;

/* A body that has had a new ball since the grid was built. */
typedef struct {
    Vec2 centre;
    double radius;
    uint32_t body;
} Escapee;

/* Two that are to be a pair. */
typedef struct {
    uint32_t parties[2], piece;
    uint32_t pair; /* That it has already, or NONE. */
    uint16_t site;
    bool was_joined;
    Vec2 shift;
} PairKey;

/* A pair that will touch at `t`, or a string that will snap, unless one of its parties is deflected first. */
typedef struct {
    double t;
    uint32_t index, versions[2];
    bool is_string;
} QueuedEvent;

typedef struct Collision Collision;

#define LIST_OF(Type)           \
    struct {                    \
        Type *items;            \
        size_t count, capacity; \
    }

typedef struct {
    Pair *items;
    PairPage *pages;
    size_t count, capacity, page_capacity;
} PairList;

typedef struct {
    const Host *host;
    const Setup *setup;
    Journal *journal;
    const PlanarKernel *kernel;
    StepScales scales;
    Shape *kind_shapes, *piece_shapes;
    Placed *piece_forms; /* In their walls' frames. */
    size_t kind_shape_count, piece_shape_count;
    Influences has;
    bool has_moving_walls, has_travelling_walls, periodic;
    double wall_shaking; /* The greatest acceleration of any wall's vibration. */
    double wall_swing;   /* The same, with that of its turning added. */

    /* By party. */
    Party *parties;
    Stance *stances;
    Mover *movers, *before;
    Pace *paces;
    Twist *starts;        /* Before the first half of its weight. */
    TableFriction *table; /* Only where the scene has a table. */
    uint32_t *scratch;    /* Any function may use it, as for the colours that each party has. */
    size_t first_body, party_count, party_capacity;
    uint32_t sole_material; /* Of all the walls and bodies, or NONE. */

    PairList pairs, spare_pairs;
    LIST_OF(PairKey) keys; /* Scratch. */
    LIST_OF(Tie) ties;
    LIST_OF(Weld) welds;
    LinkState *link_states; /* Only `broken` is kept up to date. */
    JoinedPairs joined, ever_joined;
    Grid grid;
    LIST_OF(Escapee) escapees;
    IndexList found, queue, island; /* Scratch. */
    IndexList deflected;            /* By the last impact. */
    double lists_until;             /* When the walls may have moved too far for the pairs. */
    double usual_speed;             /* The mean of the bodies'. */
    uint64_t escapes;               /* From their balls, since the pairs were listed. */
    bool lists_are_stale, joints_have_broken;
    bool meets_too_many; /* The bodies go so far in a step that their pairs cannot all be listed, or searched. */
    bool laps_too_often; /* A body goes round the periodic box too many times in a step. */

    /* Worked out from the pairs and ties. */
    ContactBatch *contact_batches;
    TieBatch *tie_batches;
    TieDetails *tie_details;
    size_t contact_batch_capacity, tie_batch_capacity, tie_detail_capacity;
    Colours contact_colours, tie_colours;
    LIST_OF(uint8_t) zones;     /* By pair. */
    LIST_OF(Outcome) outcomes;  /* By batch of contacts. */
    LIST_OF(Mover) last_movers; /* By party: before the last sweep. It is aligned. */
    Mechanism mechanism;
    IndexList anchored;        /* Held pairs whose second is no free body. */
    IndexList direct, strings; /* The ties of the mechanism, and the strings among them. */
    IndexList driven;          /* Those in batches that have a motor, or a party that is not free. */
    IndexList springs;         /* The ties that have a spring. */
    IndexList frail;           /* Those that may break or go slack. */
    WallShare *sleeping_loads;
    double sleeping_virial, spring_frequency, free_mass;
    size_t awake_count;
    double compliance;  /* Of the mechanism's links, in m/N. It is 0 until some are pulled straight. */
    double last_miss;   /* Of the mechanism, when it was last aimed. */
    bool carries_pairs; /* The narrow phase may go by the last one. */
    bool nets_turn;     /* A tie in a batch holds an angle. */
    bool is_arranged, arranges_opening, ties_are_grouped, mechanism_is_factored, sleepers_are_counted;

    LIST_OF(QueuedEvent) events;
    LIST_OF(Sums) shares;
    Collision *collision;
    Wrench *applied; /* By kind. */

    Flow flow;
    Totals totals;
    WallState *walls;
    double *wall_impulses;
    uint64_t sweeps;
    Sums sums;             /* Of the step so far. */
    double span, duration; /* Of this part of a step. The second is less only once it has stopped. */
    double next_span, per_next_span;
    uint32_t parts; /* A step is taken in parts where it is too long for the links. */
    double shaking; /* The square of the highest frequency that tension gives, over that which a part can hold. */
    double peak_speed;
    uint32_t fastest_body;
    double push_share;  /* From 0 to 1: how far the energy that was dissipated allows a push. */
    double overlap_now; /* The deepest at the last look, in sizes. */
    int64_t deepest_pair[2];
    double strain_now;  /* The most that a link has come apart in this step, in its sizes. */
    double solver_loss; /* All that was dissipated, but by drag and by impacts in flight. */
    bool primed;        /* The contacts and links have their forces. */
    bool has_stepped, stopped, eventful;
    bool may_chatter;    /* If false, no pair's chatter is as high as MOST_CHATTER. */
    bool fell_short;     /* A solve of this step ran out of sweeps. */
    bool solved_in_full; /* None of the last step did. */
    bool warned_of_step, warned_of_load, warned_of_drag;
    Witness witness;
    bool out_of_memory;
} Planar;

static inline bool had_memory(Planar *planar, bool succeeded)
{
    planar->out_of_memory |= !succeeded;
    return succeeded;
}

/* Returns false when out of memory. */
#define PUSH(planar, list, item)                                                                                       \
    had_memory(planar, ((list).count < (list).capacity || RESERVE((list).items, (list).capacity, (list).count + 1)) && \
                           ((list).items[(list).count++] = (item), true))

static inline double planar_time(const Planar *planar)
{
    return planar->totals.tally.time;
}

static inline bool is_body(const Planar *planar, uint32_t party)
{
    return party >= planar->first_body;
}

static inline bool is_free_body(const Planar *planar, uint32_t party)
{
    return is_body(planar, party) && planar->parties[party].free;
}

static inline bool is_awake(const Party *party)
{
    return party->free && party->stirs;
}

static inline bool is_asleep(const Party *party)
{
    return party->free && !party->stirs;
}

static inline bool is_piston(const Planar *planar, uint32_t party)
{
    return !is_body(planar, party) && planar->parties[party].free;
}

static inline const Wall *wall_of(const Planar *planar, uint32_t party)
{
    return &planar->setup->walls[party - 1];
}

static inline size_t body_count_of(const Planar *planar)
{
    return planar->party_count - planar->first_body;
}

/* The step cannot be finished, and the run ends. */
static inline bool lacks_pairs(const Planar *planar)
{
    return planar->laps_too_often || planar->meets_too_many;
}

static inline bool is_crowd(const Planar *planar)
{
    return body_count_of(planar) > CROWD;
}

static inline const ContactLaw *law_of(const Planar *planar, const Pair *pair)
{
    const Party *parties = planar->parties;
    if (planar->sole_material != NONE) return setup_law(planar->setup, planar->sole_material, planar->sole_material);
    return setup_law(planar->setup, parties[pair->parties[0]].material, parties[pair->parties[1]].material);
}

static inline const Link *link_of(const Planar *planar, size_t tie)
{
    const Setup *setup = planar->setup;
    return tie < setup->link_count ? &setup->links[tie] : &planar->welds.items[tie - setup->link_count].link;
}

/* The body by which a message names a tie. */
static inline int64_t free_id_of_tie(const Planar *planar, uint32_t tie)
{
    const uint32_t *parties = planar->ties.items[tie].parties;
    return planar->parties[parties[!is_free_body(planar, parties[0])]].id;
}

static inline PairLinks *links_of(const Planar *planar, uint32_t pair)
{
    return &planar->pairs.pages[pair / PAGE_PAIRS].links[pair % PAGE_PAIRS];
}

static inline uint32_t next_pair_of(const Planar *planar, uint32_t pair, uint32_t body)
{
    const PairLinks *own = links_of(planar, pair);
    return own->next[own->parties[0] != body];
}

static inline uint32_t next_tie_of(const Planar *planar, uint32_t tie, uint32_t body)
{
    const Tie *own = &planar->ties.items[tie];
    return own->next[own->parties[0] != body];
}

static inline uint32_t other_of(const uint32_t parties[2], uint32_t party)
{
    return parties[parties[0] == party];
}

#define FOR_PAIRS_OF(index, planar, body)                                      \
    for (uint32_t index = (planar)->parties[body].first_pair; (index) != NONE; \
         (index) = next_pair_of(planar, index, body))

#define FOR_TIES_OF(index, planar, body)                                      \
    for (uint32_t index = (planar)->parties[body].first_tie; (index) != NONE; \
         (index) = next_tie_of(planar, index, body))

/* A difference of speeds below this is round-off. */
static inline double speed_round_off(const Planar *planar)
{
    return STILL_ROUND_OFF * greater(planar->peak_speed, planar->scales.acceleration * planar->scales.step);
}

static inline double twist_dot(Twist a, Twist b)
{
    return vec2_dot(a.linear, b.linear) + a.angular * b.angular;
}

/* How fast turning moves a party's outline: the speed of a polygon's farthest corner about its centre, or else 0. */
static inline double corner_speed(const Party *party, Twist twist)
{
    return party->shape != NULL ? fabs(twist.angular) * party->radius : 0;
}

/* A body's diameter, or the scene's length for a point. */
static inline double size_of_body(const Planar *planar, const Party *party)
{
    return party->radius > 0 ? 2 * party->radius : planar->scales.length;
}

/* Of a body, linear and angular. */
static inline Twist momentum_of(const Party *party, Twist twist)
{
    return (Twist){vec2_scale(twist.linear, party->mass),
                   party->inverse_inertia > 0 ? twist.angular / party->inverse_inertia : 0};
}

/* A bound on a vector's length that needs no root. */
static inline double rough_length(Vec2 a)
{
    const double x = fabs(a.x), y = fabs(a.y);
    return flat_greater(x, y) + 0.42 * flat_lesser(x, y);
}
