/* A validated scene, less its bodies: everything that stays the same until a stage changes it, and the box, which
 * the engine keeps as it is at present.
 * It owns all that it points to, each from allocate(). */
#pragma once

#include "model/body.h"
#include "model/link.h"
#include "model/material.h"
#include "model/names.h"
#include "model/radii.h"
#include "model/wall.h"

typedef enum { MODEL_EVENTS, MODEL_RIGID, MODEL_SPRING, MODEL_IMPULSE, MODEL_AUTO } Model;
enum { MODEL_COUNT = MODEL_AUTO };

/* In the order of the models, and then NULL. */
extern const char *const model_names[];

static inline const char *model_name(Model model)
{
    return model_names[model];
}

static inline bool model_is_exact(Model model)
{
    return model == MODEL_EVENTS || model == MODEL_RIGID;
}

typedef enum { WATCH_NOTHING, WATCH_POSITION, WATCH_VELOCITY, WATCH_ANGLE, WATCH_SPIN } Watched;

/* One component of a body's motion against a number. See rules/condition.h. */
typedef struct {
    Watched quantity;
    int axis; /* 2 for an angle, and for a spin in 2D. */
    int64_t body;
    bool above; /* It holds above the level, and otherwise below. */
    double level;
} Condition;

/* Each is off at 0 or false. */
typedef struct {
    uint64_t collisions;
    bool on_contact;
    int64_t contact[2]; /* Ids of bodies or walls. */
    bool rest;
    double pressure, packing;
    Condition when;
} StopRule;

/* Pours round bodies into a region at a steady rate, wherever there is room. */
typedef struct {
    Place place;
    Vec3 min, max; /* The region that holds their centres. */
    Vec3 velocity;
    double rate;    /* Bodies per second. */
    uint64_t count; /* 0 for no end. */
    Radii radii;
    double mass, density; /* One of them is 0. */
    uint32_t kind;
    int64_t inside; /* The id of a closed wall that holds their centres too, or 0. */
    char *name;     /* May be NULL. */
} Source;

/* Removes the free bodies whose centres enter a region. Bounds may be infinite. */
typedef struct {
    Place place;
    Vec3 min, max;
    char *name; /* May be NULL. */
} Sink;

/* A rough level table under a 1D or 2D scene. Its friction acts on each free body's weight, at the centre. */
typedef struct {
    Place place;
    double friction, static_friction, gravity;
} TableTop;

/* In the four structs of options, a step or time of 0 was not given. */
typedef struct {
    bool in_order;
    double collapse_time;
    double thermostat; /* The temperature to hold. */
} EventsOptions;

typedef struct {
    bool rk4;
    double step;
    Place step_place;
} RigidOptions;

typedef struct {
    ForceLaw law;
    bool attraction;
    double stiffness; /* Already in the laws that had none of their own. */
    double step;
    Place step_place;
} SpringOptions;

typedef struct {
    bool overlap_detection, stays_awake;
    double step;
    Place step_place;
} ImpulseOptions;

enum { MOST_SLICES = 10000 };

typedef struct {
    bool stress;         /* It was asked for. Only then do tables have its columns. */
    bool stress_unasked; /* The scene does not say, and the world has not ruled it out. The result then has it. */
    bool by_material;
    bool transport; /* It was asked for. See measures_transport. */
    bool box;       /* It deforms at some stage, so a series has its columns. */
    int slices;     /* Of a profile and of the fields' grid, or 0 if not given. */
} MeasureOptions;

static inline bool measures_stress(const MeasureOptions *measure)
{
    return measure->stress || measure->stress_unasked;
}

typedef struct {
    char *name;
    double value;
} Parameter;

/* One entry of `bodies`, which a change may name. */
typedef struct {
    char *name;              /* Of a fill or a file, or NULL. */
    int64_t first_id, count; /* The count is 0 if its bodies became a wall. */
    bool are_points;
} BodyGroup;

/* Part of a scene as it was written, in bytes that only scene/script.h reads. */
typedef struct {
    char *bytes;
    size_t length;
} Script;

typedef struct WallSet WallSet;         /* See space/boundary/wall_set.h. */
typedef struct InteriorSet InteriorSet; /* See space/interior.h. */
typedef struct Atlas Atlas;             /* See audit/atlas.h. */

typedef struct {
    char *title; /* May be NULL. */
    char *file;  /* The scene's name in messages. Every Place in the setup points to this string. */
    Language language;
    int dimension;
    Model model;         /* The one that is running, once there is a world. */
    bool automatic;      /* The scene said `auto`, so the run may be handed over to another model. */
    bool is_staged;      /* Stages or live changes may add, remove and fix bodies. */
    bool lacks_groups;   /* Release 1.0.0 began the run, so only the bodies added since have any. */
    bool inherits_welds; /* Bodies stuck together in an earlier stage, whatever the materials are now. */
    Place model_place;
    double until; /* INFINITY if not given. */
    double measure_after;
    double changed_at; /* The time of the latest change, from which the averages count. */
    MeasureOptions measure;
    StopRule stop;
    uint64_t seed;
    Vec3 gravity;
    Box box;
    TableTop table;
    Material *materials;
    ContactLaw *laws; /* material_count by material_count, symmetric */
    PairRule *pair_rules;
    BodyKind *kinds;
    Wall *walls;
    WallSet *wall_set;         /* Made from the walls and the box, in one block. It is not stored. */
    InteriorSet *interior_set; /* The same. */
    bool room_is_unknown;      /* Walls leave the bodies a space whose volume cannot be worked out. */
    Atlas *atlas;              /* The same for the auditor, made when it is first needed. */
    char **former_walls;       /* The names of those that stages removed. Their ids follow those of the present ones. */
    size_t former_wall_count;
    Source *sources;
    Sink *sinks;
    Link *links;
    Parameter *parameters;
    char **input_paths; /* The files that were read, which no output may overwrite. */
    size_t material_count, kind_count, wall_count, source_count, sink_count, parameter_count, input_path_count;
    size_t pair_rule_count, link_count;
    int64_t initial_body_count; /* With all that stages will add. The next poured body's id is this plus all poured. */
    Names names;
    BodyGroup *groups; /* Like the names and the next, with all that stages will add. */
    size_t group_count;
    uint64_t last_wall_number;
    Script settings; /* Its parameters, its stop, and the keys that a change may set. Empty in format 1. */
    EventsOptions events;
    RigidOptions rigid;
    SpringOptions spring;
    ImpulseOptions impulse;
} Setup;

/* Safe on a zeroed or half-built setup, provided that each count fits its array. */
void setup_release(Setup *setup);

/* Parts of that: the materials with the laws and rules of their pairs; the names, groups and input paths. */
void setup_release_materials(Setup *setup);
void setup_release_roster(Setup *setup);

/* Whether a setup that was loaded, and may be hostile, is one that a scene could have given. */
bool setup_is_sound(const Setup *setup);

/* Makes every place in a setup that was loaded point to its file's name. */
void setup_link_places(Setup *setup);

/* Whether the id is that of a wall, or of a body among the first `bodies`. */
static inline bool setup_has_party(const Setup *setup, int64_t id, int64_t bodies)
{
    return id < bodies && id >= -(int64_t)setup->wall_count;
}

static inline bool setup_has_table(const Setup *setup)
{
    return setup->table.static_friction > 0;
}

static inline bool setup_has_growth(const Setup *setup)
{
    for (size_t k = 0; k < setup->kind_count; k++)
        if (kind_grows(&setup->kinds[k])) return true;
    return false;
}

static inline const ContactLaw *setup_law(const Setup *setup, uint32_t material_a, uint32_t material_b)
{
    return &setup->laws[material_a * setup->material_count + material_b];
}

static inline const BodyKind *setup_kind(const Setup *setup, const Body *body)
{
    return &setup->kinds[body->kind];
}

/* The name of a body or wall. The buffer lives as long as the enclosing block, so this can be an argument. */
#define NAME_OF(setup, id) setup_name((setup), (id), (char[NAME_NUMBER_SIZE]){0})
const char *setup_name(const Setup *setup, int64_t id, char buffer[NAME_NUMBER_SIZE]);

/* Whether the run must stop just before these two have an impact. */
static inline bool setup_stops_on_contact(const Setup *setup, int64_t a, int64_t b)
{
    const int64_t *pair = setup->stop.contact;
    return setup->stop.on_contact && ((pair[0] == a && pair[1] == b) || (pair[0] == b && pair[1] == a));
}

/* The volume of a box that has no open side, and else NaN. */
double setup_volume(const Setup *setup);

/* The body of that radius that a source would pour, without its position and id. */
Body source_body(const Setup *setup, const Source *source, double radius);
