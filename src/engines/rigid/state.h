/* The inside of the rigid engine.
 *
 * A run alternates between two things. A step carries every body along a smooth path, with each contact keeping its
 * role, and ends early where something must change (step.c, dynamics.c, next_event.h). Then the island of contacts in
 * which that happened is settled (settle.c): its impacts are resolved (impact.c), and its contacts get roles (roles.c).
 * Links, welds and the table's grip are ties, whose rows are contacts of other kinds (ties.c, tie_rows.c).
 * The state is always that at the start of a step; a pause only reads the step's dense output. */
#pragma once

#include "contact/coulomb.h"
#include "engines/rigid/tolerances.h"
#include "math/runge_kutta.h"
#include "model/engine.h"
#include "rules/ending.h"
#include "space/joined.h"
#include "space/manifold.h"

typedef enum {
    MOTION_STILL,
    MOTION_DRIVEN,    /* A moving wall. */
    MOTION_BALLISTIC, /* On a parabola. */
    MOTION_INTEGRATED
} Motion;

/* A body, or a piece of a wall. Bodies come first, by id, and then the pieces as the setup's wall set has them.
 * One more, which is not counted, stands for the world at the end of a tie. */
typedef struct {
    Shape shape;
    Body body;            /* As it was given. Of a wall's, only the id and a piston's mass mean anything. */
    const BodyKind *kind; /* NULL for a wall. */
    const Wall *wall;     /* NULL for a body. */
    uint32_t material;
    bool free; /* Contacts move it: a body that is not fixed, or a piston. */
    double inertia, inverse_mass, inverse_inertia;
    Vec2 pull; /* The acceleration from gravity and its steady force. */
    double linear_drag, quadratic_drag;
    bool has_drive; /* It is then always integrated, and never sleeps. */
    Vec2 home;      /* Of a piece: where its origin is at time 0. */

    /* From its ties. Each is 0 if it has none. */
    double lever;       /* Its longest arm, and at least its reach. */
    double link_size;   /* That of the largest. */
    double spring_rate; /* How fast springs and dampers can change its motion, in 1/s. */
    double table_pull;  /* The most acceleration that the table can give it. */
    bool swings;        /* One is tied off its centre, so its spin moves an end. */

    bool asleep;        /* At rest, with its forces in balance. */
    double settled_at;  /* When its island was last settled. */
    Vec2 settled_place; /* Its motion then, or at the start, for the working alone. */
    Twist settled_velocity;
    uint32_t chatter; /* How many events in a row, up to then, had followed one another almost at once. */
    double backlog;   /* See count_backlog. */

    /* For the present step. */
    Motion motion;
    size_t offset; /* In the integrator's state. */
    double top_speed, top_spin;
    Twist acceleration; /* At its start. */

    uint32_t root;     /* Scratch for sorting into islands. */
    uint32_t last_row; /* Scratch for fill_responses. */
    uint64_t found_by; /* The last search for pieces that found it. */
    bool marked;
} Part;

/* A contact has a slot for the normal force at each of its one or two points, one for their joint friction, and one
 * for rolling friction. The row of a tie uses only the first. */
enum { FRICTION = 2, ROLLING, SLOT_COUNT };

/* In an island they come in this order. */
typedef enum {
    CONTACT_HOLD,   /* A row of a rod, hinge, slider or weld, which pushes and pulls. */
    CONTACT_STRING, /* Like a smooth contact, whose gap is the length that is to spare. */
    CONTACT_SPRING, /* Its force is given by its law. */
    CONTACT_TOUCH,
    CONTACT_TABLE /* The table's friction on a body: along its heading, or across. */
} ContactKind;

typedef enum {
    ROLE_OPEN,
    ROLE_SOLVED, /* A constraint: its force is whatever keeps its speed at 0. */
    ROLE_GIVEN,  /* Sliding friction, or a slot that others make redundant. Friction keeps its ratio to the load. */
    ROLE_COUNT
} Role;

/* Why a contact waits to be settled. */
typedef enum {
    CAUSE_NONE,
    CAUSE_TOUCH,
    CAUSE_GEOMETRY,
    CAUSE_FORCE,
    CAUSE_JAM,
    CAUSE_RESTART, /* It was lasting in the state that the engine started from, and may have drifted open. */
    CAUSE_COUNT
} Cause;

/* A contact as it was before its island was settled. */
typedef struct {
    bool lasting;
    int sliding;
    double load, friction;
    Vec2 normal;
} PreviousContact;

/* Two parts, and against an arc, which of the sites where they can touch. */
typedef struct {
    uint32_t part[2]; /* In ascending order. */
    uint32_t site;
} PartPair;

/* The rows of ties are told by these sites, in the order of their list. */
enum { FIRST_TIE_SITE = 1 << 30 };

/* Such a pair that touches, or one row of a tie. */
typedef struct {
    uint32_t part[2], site;
    ContactKind kind;
    uint32_t tie;
    Manifold manifold;
    Role role[SLOT_COUNT];
    double force[SLOT_COUNT];
    double level[SLOT_COUNT]; /* An event comes when a slot's margin (see dynamics_margin) falls below this. */
    bool levels_fresh;        /* The levels have not yet been lowered for margins that start below 0. */
    int sliding;              /* The sign of the slip, or 0 while it sticks. */
    double ratio;             /* Of friction to load, when that is given. */
    int rolling;              /* These two are the same for rolling. */
    double rolling_ratio;
    double rolling_radius; /* The reduced radius, or 0 if nothing resists rolling. */
    double target;         /* The speed that a motor keeps its row at. */
    Cause cause;

    /* Scratch: the latest measurement, and the forces then. */
    ContactFrame frame[2];
    Vec2 separation;         /* Of the centres. */
    uint32_t friction_point; /* The frame at which friction acts. */
    bool bent;               /* It pushes side 1 against `far_direction`, and not against its axis. */
    Vec2 far_direction;
    Axis rolling_axis;
    double live_force[SLOT_COUNT];
    size_t wall_terms; /* Where its wall's terms begin; see terms_list_walls. */

    /* Scratch for settling. */
    PreviousContact previous;
    double touching, least_speed, capture_speed;
    bool chosen[SLOT_COUNT];
    bool spare[2];  /* See mark_spare_points. */
    bool hidden[2]; /* See mark_hidden_points. */
    double impulse[SLOT_COUNT];
    double captured_speed;
    double independence; /* Of a redundant hold: the sine of its angle to the others. */
    bool struck, closing, welding;
    bool announced; /* Its string has had its event. */
    uint32_t label;
} Contact;

/* A link, a weld made by sticking, or the table's grip on one body. */
typedef struct {
    Link link; /* A copy that owns nothing. Its anchors are from the origins of the parts. */
    uint32_t part[2];
    uint32_t first_row, row_count; /* It has none once it is broken. */
    uint32_t force_rows;           /* The first of those, which bear its force and not a torque. */
    bool holds_angle;
    double size, arms[2];
    int lead_side;  /* The party that its force turns most easily, or -1. */
    ContactLaw law; /* A string's restitution. */
    bool passing;   /* See ties_review_overlaps. */
    Vec2 heading;   /* On the table: the direction of sliding as the step began, or of the load that is held. */

    /* Scratch: the latest measurement. */
    double spring_force, damping_power;
    Vec2 legs[2];   /* The directions of a string's ends as the step began. */
    double headway; /* The speed along the heading, or the shorter leg along its direction. */
    double read_force;

    /* Scratch for settling. */
    double friction, give; /* See resistance_describe. */
    double strain;         /* Its force or impulse over the force that breaks it. */
    bool breaking, unreported;
} Tie;

/* A constraint row: one slot of one contact. */
typedef struct {
    Contact *contact;
    int slot;
} Row;

/* Contacts that are joined through free bodies. */
typedef struct {
    Contact **contacts;
    size_t count;
} Island;

/* The independent holds of an island. See mechanism.h. */
typedef struct {
    Row *rows;
    size_t count;
    double *factors, *amounts, *columns;
    size_t row_capacity, factor_capacity, amount_capacity, column_capacity;
} Mechanism;

/* An island that is being settled. */
typedef struct {
    Island island;
    uint32_t *parts;
    size_t part_count;
    double speed, acceleration, size; /* Scales: the greatest of the first two, and the least of the last. */
    uint32_t chatter;
    double backlog;
    double capture_factor; /* How many times the usual speed of capture applies. */
    bool struck;           /* It has had an impact. */
    bool crushed;          /* A moving wall or a motor leaves it no room. */
    bool quiet;
    bool tied, resisted; /* It has ties; it has the table or rolling friction. */
    bool held_back;      /* See settle_island_of. */
    bool interrupted; /* It must be gathered again, as its ties have changed or its impact has come to a sticky pair. */
    bool goes_on;     /* It was a sticky pair, so the same island is settled next. */
    bool resumed;     /* It has been interrupted before, at this instant. */
} Settling;

/* The ledger's terms, in one array so that the integrator can carry them. Those of walls follow these. */
enum {
    TERM_DISSIPATED,
    TERM_WORK,
    TERM_IMPULSE_X,
    TERM_IMPULSE_Y,
    TERM_ANGULAR_IMPULSE,
    TERM_KINETIC,
    TERM_VIRIAL,
    TERM_WALLS
};

/* What a wall has had from the bodies. */
enum { WALL_NORMAL_IMPULSE, WALL_IMPULSE_X, WALL_IMPULSE_Y, WALL_ANGULAR_IMPULSE, WALL_TERM_COUNT };

/* The pieces of all walls but half-spaces. There may be very many, so they are reached only through the wall set's
 * trees or through contacts, and a pose in `poses` is up to date only while the piece has a contact. */
typedef struct {
    size_t count;
    double reach, speed; /* The greatest of each. The speed is that at which any of their shapes moves. */
    double timescale;    /* The shortest. */
    uint64_t searches;
} ThinPieces;

typedef struct {
    double depth; /* In units of the smaller diameter. */
    PartPair pair;
} Penetration;

typedef struct {
    bool planned;
    bool may_go_on; /* It is known that more can happen. */
    double length;  /* Up to the first event. */
    double next_length;
    double drive; /* The greatest acceleration that a drive gives within it. */
    double error; /* Its estimated error, relative to the bodies' sizes and speeds. */
    Cause cause;  /* Of the event that ends it. */
    PartPair pair;
    size_t island_count, integrated_count;
    Penetration deepest;
    uint64_t effort;
    double links_read_at; /* When within it the ties' `read_force` is from. */
} Step;

/* What the engine's own check of each event remembers. */
typedef struct {
    double energy, potential; /* When the engine started; the first less what had flowed in by then. */
    double peak_energy, peak_momentum;
    double round_off;  /* The energy that round-off in positions may account for. */
    double step_error; /* The relative error to expect of the steps so far. */
    Penetration deepest;
} Books;

typedef struct {
    const Host *host;
    const Setup *setup;
    Journal *journal;
    Part *parts;
    Pose *poses; /* At the start of the step. */
    size_t body_count, part_count;
    uint32_t *tracked; /* The parts that every step looks at: the bodies, and then the half-spaces. */
    size_t tracked_count;
    ThinPieces thin;
    double length; /* The smallest diameter that is not 0. */
    double free_mass;
    bool periodic, has_drives;

    Contact *contacts; /* In order of their parts. */
    size_t contact_count, contact_capacity;

    Tie *ties; /* The setup's links, then the table's grips, and then the welds made by sticking. */
    Contact *tie_rows;
    size_t tie_count, tie_capacity, tie_row_count, tie_row_capacity;
    LinkState *link_states; /* Only `broken` is kept up to date. */
    Weld *welds;
    size_t weld_count, weld_capacity;
    JoinedPairs joined;
    bool sticky, has_passing;

    double started_at; /* The working of an event looks no further back. */
    Sum clock;         /* At the start of the step. */
    double elapsed;    /* Since then. */
    double step_length;
    Tally tally;            /* Its time is the present; its integrals are in `terms`. */
    uint64_t effort_limit;  /* The settling in hand gives up when the tally gets here. */
    Sum *terms;             /* The totals, with those of every wall. */
    uint32_t *loaded_walls; /* Those that have contacts. Only they have terms in the integrator and in `new_terms`. */
    size_t term_count;      /* In those two. */
    uint64_t tunnelled, order_dependent, capped_impacts;
    Books books;

    Step step;
    RungeKutta integrator;
    PartPair *near; /* The pairs that could touch during the step. */
    size_t near_count, near_capacity;
    Island *islands; /* Those of the lasting contacts that move. */
    size_t island_capacity;

    /* Scratch. */
    Pose *trial;
    Twist *twists, *spare_twists;
    double *new_terms;
    size_t *wall_terms;
    uint32_t *part_list;
    carom_party *parties;
    Contact **members;
    Row *rows;
    double *matrix, *margins;
    uint32_t *pivots, *row_links;
    bool *independent;
    size_t member_capacity, row_capacity, matrix_capacity, margin_capacity, pivot_capacity, link_capacity,
        independent_capacity;
    CoulombProblem problem;
    Mechanism mechanism;
    Witness witness;
} Rigid;

/* The problem collects the fallbacks of the settling in hand, which are counted if its outcome is kept. */
static inline void note_fallback(Rigid *rigid, FallbackKind kind)
{
    rigid->problem.fallbacks |= fallback_bit(kind);
}

static inline uint32_t world_part(const Rigid *rigid)
{
    return (uint32_t)rigid->part_count;
}

static inline Tie *tie_of(const Rigid *rigid, const Contact *row)
{
    return &rigid->ties[row->tie];
}

static inline bool tie_is_link(const Rigid *rigid, const Tie *tie)
{
    return (size_t)(tie - rigid->ties) < rigid->setup->link_count;
}

/* The time on the clock, that long after the start of the step. */
static inline double clock_after(const Rigid *rigid, double elapsed)
{
    Sum clock = rigid->clock;
    sum_add(&clock, elapsed);
    return sum_value(clock);
}

/* The contacts, and then the rows of the ties. */
static inline size_t member_count(const Rigid *rigid)
{
    return rigid->contact_count + rigid->tie_row_count;
}

static inline Contact *member_at(const Rigid *rigid, size_t index)
{
    return index < rigid->contact_count ? &rigid->contacts[index] : &rigid->tie_rows[index - rigid->contact_count];
}

/* Whether it can open and close. */
static inline bool contact_is_unilateral(const Contact *contact)
{
    return contact->kind == CONTACT_TOUCH || contact->kind == CONTACT_STRING;
}

/* The sign of the motion that a slot's friction opposes, or 0 if it holds or has none. */
static inline int contact_way(const Contact *contact, int slot)
{
    if (slot == ROLLING) return contact->rolling;
    return slot == (contact->kind == CONTACT_TABLE ? 0 : FRICTION) ? contact->sliding : 0;
}

/* At their first site. The parts may come in either order. */
static inline PartPair pair_of_parts(size_t a, size_t b)
{
    return (PartPair){.part = {(uint32_t)(a < b ? a : b), (uint32_t)(a < b ? b : a)}};
}

static inline PartPair contact_pair(const Contact *contact)
{
    return (PartPair){{contact->part[0], contact->part[1]}, contact->site};
}

static inline bool contact_lasts(const Contact *contact)
{
    return contact->role[0] != ROLE_OPEN || contact->role[1] != ROLE_OPEN;
}

/* By its measurement in the settling in hand. */
static inline bool point_touches(const Contact *contact, int point)
{
    return point < (int)contact->manifold.count && contact->frame[point].gap <= contact->touching &&
           !contact->manifold.dormant && !contact->hidden[point];
}

static inline const Axis *contact_axis(const Contact *contact, int slot)
{
    if (slot < FRICTION) return &contact->frame[slot].normal;
    return slot == FRICTION ? &contact->frame[contact->friction_point].tangent : &contact->rolling_axis;
}

static inline const ContactLaw *contact_law(const Rigid *rigid, const Contact *contact)
{
    if (contact->kind != CONTACT_TOUCH) return &tie_of(rigid, contact)->law;
    return setup_law(rigid->setup, rigid->parts[contact->part[0]].material, rigid->parts[contact->part[1]].material);
}

static inline bool contact_is_rough(const Rigid *rigid, const Contact *contact)
{
    return rigid->setup->dimension == 2 && contact_law(rigid, contact)->static_friction > 0;
}

/* How much more friction a slot could give, with these forces. */
static inline double friction_reserve(const Rigid *rigid, const Contact *contact, int slot, const double *force)
{
    const ContactLaw *law = contact_law(rigid, contact);
    return (slot == FRICTION ? law->static_friction : law->rolling_friction) * (force[0] + force[1]) -
           fabs(force[slot]);
}

static inline int64_t contact_id(const Rigid *rigid, const Contact *contact, int side)
{
    return rigid->parts[contact->part[side]].body.id;
}

/* Whether both are between the same body and the same wall. Such contacts follow one another in an island. */
static inline bool contacts_share_parties(const Rigid *rigid, const Contact *a, const Contact *b)
{
    return a->kind == CONTACT_TOUCH && b->kind == CONTACT_TOUCH && a->part[0] == b->part[0] &&
           contact_id(rigid, a, 1) == contact_id(rigid, b, 1);
}

/* These three let one loop go through an island. An index counts two parts, two points or SLOT_COUNT slots for each
 * contact. A part comes once for each contact that it has. */
static inline uint32_t island_part(Island island, size_t index)
{
    return island.contacts[index / 2]->part[index % 2];
}

static inline Row island_point(Island island, size_t index)
{
    return (Row){island.contacts[index / 2], (int)(index % 2)};
}

static inline Row island_slot(Island island, size_t index)
{
    return (Row){island.contacts[index / SLOT_COUNT], (int)(index % SLOT_COUNT)};
}
