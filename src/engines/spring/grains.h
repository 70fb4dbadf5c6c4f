/* The bodies, in the order of the grid's cells and in rows of four doubles for the kernels. */
#pragma once

#include "model/setup.h"
#include "space/ball_lanes.h"
#include "space/pairs.h"

typedef struct {
    Vec3 velocity;
    double inverse_mass; /* 0 if fixed. */
    Vec3 spin;
    double one; /* Always 1, so that the row times the radius gives the rim's velocity and the radius together. */
} Motion;

typedef struct {
    Vec3 force;
    double zero;
    Vec3 twist; /* The torque over the radius. */
    double also_zero;
} Load;

typedef struct {
    Vec3 position;        /* When the lists were last built. */
    double spin_response; /* The radius over the moment of inertia. */
} Anchor;

typedef struct {
    int64_t id;
    double mass;
    uint32_t kind;
    int32_t image[3];
} Identity;

/* Bits. A free grain of this process's own has none. */
enum {
    ROLE_FIXED = 1,
    ROLE_GHOST = 2,   /* A copy of another rank's grain. */
    ROLE_LEAVING = 4, /* The next sort drops it. */
    ROLE_MEMBER = 8   /* A sphere of a clump, whose hub is the body. See clumps.h. */
};

typedef struct {
    Vec3 arm; /* From its hub, along the principal axes. */
    uint32_t grain;
} ClumpMember;

/* What a hub has beyond any grain. */
typedef struct {
    Quaternion orientation; /* Of the principal axes. */
    Vec3 momentum;          /* Angular, in the world. It lags like a velocity. */
    double zero;
    Vec3 mobility;         /* The inverses of the principal moments. */
    uint32_t first, count; /* Its members. */
    union {
        Quaternion anchored; /* The orientation when the lists were last built. */
        Ball set_aside;      /* During a sort. */
    };
} Rotor;

typedef struct {
    const Setup *setup; /* NULL in a scene with no clumps, which has none of these arrays. */
    uint32_t *hubs;     /* For each grain. A hub has itself, and a round body has NO_GRAIN. */
    Rotor *rotors;      /* For each grain, though only those of hubs are touched. */
    ClumpMember *members, *spare_members;
    size_t member_count, member_capacity, spare_capacity, hub_count;
    double widest; /* On ranks, the greatest radius of any hub at the last sort. */
} Clumps;

typedef struct {
    size_t first, end;
} GrainRange;

typedef struct {
    size_t count, capacity;
    Ball *balls;
    Motion *motions;
    Load *loads;
    Anchor *anchors;
    Identity *identities;
    double *angles; /* Untouched unless the scene is in 2D. */
    uint8_t *roles;
    uint8_t *materials; /* Set with the anchors, and NULL unless the grains have several. */
    uint32_t *by_id;    /* See grains_order_by_id. */
    bool has_angles, has_materials, ordered_by_id;
    Clumps clumps;
} Grains;

enum { NO_GRAIN = UINT32_MAX / 2, MOST_GRAINS = NO_GRAIN / 2 };

static inline bool has_clumps(const Grains *grains)
{
    return grains->clumps.setup != NULL;
}

static inline bool is_hub(const Grains *grains, size_t grain)
{
    return has_clumps(grains) && grains->clumps.hubs[grain] == grain;
}

/* A party is a grain's index or a wall's id. */
static inline bool is_member(const Grains *grains, int64_t party)
{
    return party >= 0 && grains->roles[party] & ROLE_MEMBER;
}

/* The party that stands for the whole body. */
static inline int64_t whole_of(const Grains *grains, int64_t party)
{
    return is_member(grains, party) ? grains->clumps.hubs[party] : party;
}

/* After a sort these come first, and then the hubs. */
static inline size_t sphere_count(const Grains *grains)
{
    return grains->count - grains->clumps.hub_count;
}

static inline size_t grains_body_count(const Grains *grains)
{
    return grains->count - grains->clumps.member_count;
}

/* Whether two spheres never touch: both are fixed, or ghosts, or of one clump. */
static inline bool never_touch(const Grains *grains, IndexPair pair)
{
    const unsigned common = grains->roles[pair.a] & grains->roles[pair.b];
    return common == ROLE_MEMBER ? grains->clumps.hubs[pair.a] == grains->clumps.hubs[pair.b] : common != 0;
}

/* A member's id is its clump's, with its own number from 1 above that. */
enum { BODY_ID_BITS = 53 };

static inline int64_t sphere_id(int64_t body, unsigned number)
{
    return body | (int64_t)number << BODY_ID_BITS;
}

static inline uint16_t sphere_number(int64_t id)
{
    return id < 0 ? 0 : (uint16_t)(id >> BODY_ID_BITS);
}

static inline int64_t body_id(int64_t id)
{
    return id < 0 ? id : id & (((int64_t)1 << BODY_ID_BITS) - 1);
}

/* Adds it to the grain's load. A point takes none. */
static inline void add_torque(const Grains *grains, size_t grain, Vec3 torque)
{
    const double radius = grains->balls[grain].radius;
    if (radius > 0) grains->loads[grain].twist = vec3_add_scaled(grains->loads[grain].twist, torque, 1 / radius);
}

/* Returns false when out of memory. */
bool grains_reserve(Grains *grains, size_t count);
void grains_release(Grains *grains);

/* Adds a body, for which there must be room. It has no anchor until the next sort. */
void grains_append(Grains *grains, const Setup *setup, const Body *body, unsigned role);

/* Gives a grain the body's position, velocity, spin and angle. */
void grains_set_state(Grains *grains, size_t index, const Body *body);

/* As stored: the velocity may lag, and the position may have left a periodic box. */
Body grains_body(const Grains *grains, size_t index);

void grains_wrap(Grains *grains, const Box *box);
void grains_drop_anchors(Grains *grains, const Setup *setup, size_t first, size_t end);

/* Fills `by_id` with the indices of the bodies in order of id, unless that is done already. */
void grains_order_by_id(Grains *grains);

/* The body with that id, or NO_GRAIN. It is sought in `by_id`, from `first` to before `end`. */
uint32_t grains_find_id(const Grains *grains, int64_t id, size_t first, size_t end);
