/* The inside of a world, for the writers in src/io and for src/mpi. */
#pragma once

#include "audit/balances.h"
#include "model/engine.h"
#include "space/boundary/pose.h"
#include "world/coverage.h"
#include "world/engines.h"
#include "world/meter.h"
#include "world/protocol.h"
#include "world/transport.h"
#include "world/twin.h"

typedef enum {
    ENDING_NONE,
    ENDING_UNTIL,
    ENDING_FINISHED,
    ENDING_COLLISIONS,
    ENDING_CONTACT,
    ENDING_REST,
    ENDING_PRESSURE,
    ENDING_PACKING,
    ENDING_LIMIT,
    ENDING_SIGNAL,
    ENDING_FAILURE,
    ENDING_WHEN, /* Checkpoints store these numbers, so new ones go last. */
    ENDING_COUNT
} Ending;

/* Whether it is one that the scene's `stop` asks for. Such a run goes no further. */
static inline bool ending_is_stop(Ending ending)
{
    return ending == ENDING_COLLISIONS || ending == ENDING_CONTACT || ending == ENDING_REST ||
           ending == ENDING_PRESSURE || ending == ENDING_PACKING || ending == ENDING_WHEN;
}

/* A change of model under `auto`. */
typedef struct {
    double time;
    Model from, to;
    char *reason; /* In the run's language. */
} Handover;

/* Sets the work of an exact model against what a stepped one would have needed. See handover.c. */
typedef struct {
    double rate;     /* The effort that a unit of simulated time is worth, or 0 if the run is worth any. */
    double debt;     /* The effort spent beyond that. */
    double time;     /* Of the last review. */
    uint64_t effort; /* The active effort at that review. */
} Budget;

struct carom_world {
    Setup setup; /* Its model is never MODEL_AUTO. */
    Journal journal;
    Host host;
    const EngineType *type;
    Engine *engine;

    /* As of the last pause. The arrays have an item for each wall. */
    Tally tally;
    double *wall_impulses;
    WallState *walls;

    Ending ending;       /* ENDING_UNTIL, FINISHED, LIMIT and SIGNAL last only until the world moves on. */
    carom_error failure; /* After ENDING_FAILURE. */
    double time_scale;   /* Roughly how long the fastest body takes to move its own size at the start. */
    Auditor auditor;
    Coverage coverage;
    Meter meter;
    StressSamples stress;
    Transport transport;
    Budget budget;
    Trust trust;
    Protocol protocol;
    Handover *handovers;
    size_t handover_count, handover_capacity;

    /* The public API returns pointers to these. Each holds the latest that was asked for. */
    carom_handover told_handover;
    carom_wall told_wall;
    carom_link told_link;
    carom_audit audit;
    Text audit_failure;

    Inspection inspection; /* The latest, which is kept for a large world until it changes. */
    bool inspection_is_current;
    const struct SharedIo *shared_io; /* NULL unless its bodies are spread over many processes. */
    const struct Peers *peers;        /* The same. */
    carom_monitor_fn *monitor;
    void *monitor_context;
    bool in_monitor;
    bool has_open_outputs; /* A run has begun to write some, and has not finished. */
    bool was_reshaped;     /* Since it was made or restored, by a live change that outputs from before cannot follow. */
    double setup_seconds, run_seconds;
    char name_buffer[NAME_NUMBER_SIZE];
};

/* The effort so far, without the part that an engine's tuning may change. Audits and hand-overs are scheduled by it. */
static inline uint64_t world_active_effort(const carom_world *world)
{
    return world->tally.effort - world->tally.idle_effort;
}

/* A world with nothing in it, for world_create or a checkpoint to fill. */
carom_world *world_allocate(void);

/* Makes room for what the engine says of the setup's walls. Returns false when out of memory. */
bool world_allocate_walls(carom_world *world);

/* Takes over the setup and the bodies, even if it fails. `type` is NULL for the setup's own model. */
carom_status world_create(Setup *setup, BodyList *bodies, const EngineType *type, carom_world **world, Fault *fault);

/* Destroys the world, and hands its setup to the caller. */
void world_destroy_but_setup(carom_world *world, Setup *setup);

typedef struct {
    double time;           /* May be INFINITY. */
    bool past_scene_end;   /* Ignore `until`, the cap, and that nothing more can happen. */
    bool one_event;        /* The next event counts as reaching the target. */
    bool pauses_at_events; /* world_work returns after each event, though it is not done. */
} Target;

/* Works towards the target for some milliseconds. `*done` says that it was reached or that the run has ended. */
carom_status world_work(carom_world *world, const Target *target, bool *done, Fault *fault);

/* Brings the tally and the meter's present up to date with the engine. */
void world_take_tally(carom_world *world, bool is_mark);

/* Inspects the engine and has `auditor` check it. Only points that no pause affects may use the world's own. */
carom_status world_inspect(carom_world *world, Auditor *auditor, Inspection *inspection, Fault *fault);

/* The result's settings.step, or NaN if the model has none. */
double world_step_setting(carom_world *world);

/* The same for a model whose clock stops only at the ends of steps, and 0 for the others. */
double world_step(carom_world *world);

/* Roughly how long the fastest body takes to move its own size. */
double world_time_scale_of(const Setup *setup, const BodyList *bodies);

/* The time between the meter's first marks. */
double world_mark_spacing(carom_world *world);

/* The model that the run began under. */
Model world_first_model(const carom_world *world);

/* The time up to which exact models ran without a break from the start. */
double world_exact_until(const carom_world *world);

/* Gives the scene a new end time, as when a checkpoint is resumed to run longer. */
void world_set_until(carom_world *world, double until);

/* How much of the run is done, from 0 to 1, or NaN if its end is not known. */
double world_progress(const carom_world *world);

/* Tells the monitor, if any, how much is done. Returns CAROM_PAUSED if it asks for that. */
carom_status world_ask_monitor(carom_world *world, double fraction, Fault *fault);

/* Refuses a call that the world's own monitor makes. */
carom_status world_require_outside_monitor(const carom_world *world, Fault *fault);

const char *ending_name(Ending ending);

/* ---- bodies.c ---- */

/* Calls `visit` for the bodies in order of id, some hundreds at a time, and stops at its first failure. */
typedef carom_status BodyVisitor(void *context, const Body *bodies, size_t count);
carom_status world_visit_bodies(carom_world *world, BodyVisitor *visit, void *context);

/* The same with their velocities as users see them, which include the box's flow. */
carom_status world_show_bodies(carom_world *world, BodyVisitor *visit, void *context);

/* Fills an empty list with every body. The caller releases it, even after a failure. */
carom_status world_list_bodies(carom_world *world, BodyList *bodies, Fault *fault);

/* By its place in the order of ids, from 0. */
Body world_body_at(const carom_world *world, size_t index);

/* Reads the body with that id into `found` and returns that, or returns NULL if there is none. */
const Body *world_find_body(carom_world *world, int64_t id, Body *found);

/* ---- summary.c ---- */

/* Everything in a result but the bodies and the events. */
typedef struct {
    carom_audit audit; /* Its first_failure is valid until the world's next audit. */
    uint64_t poured, removed;
    double mass;
    double packing; /* NaN without a box. */
    double instant_temperature;
    Averages averages;
    Figure figures[MAX_FIGURES];
    size_t figure_count;
} Summary;

carom_status world_summarise(carom_world *world, Summary *summary, Fault *fault);

/* The mean normal force on a wall, and that per unit area; the pressure is NaN unless its face has an area. */
void world_wall_load(const carom_world *world, size_t wall, Estimate *force, Estimate *pressure);

static inline WallPose world_wall_pose(const carom_world *world, size_t wall)
{
    return wall_pose(&world->setup.walls[wall], &world->walls[wall], world->tally.time);
}
