/* A validated stage: a change at one instant, and then a stretch of the run. Each owns all that it points to. */
#pragma once

#include "model/setup.h"

/* The numbers are stored in checkpoints. */
typedef enum { EDIT_REMOVE, EDIT_VELOCITY, EDIT_SPIN, EDIT_MASS } BodyEditKind;

enum { ALL_AXES = 3 };

/* Of the bodies with `count` consecutive ids. */
typedef struct {
    int64_t first_id, count;
    BodyEditKind kind;
    uint32_t axis; /* The one component that is set, or ALL_AXES. */
    Vec3 value;    /* A mass is its x. */
} BodyEdit;

/* A wall that takes up the new setup's motion from where it is. */
typedef struct {
    char *wall;
    bool sets_velocity, sets_pivot;
} WallEdit;

typedef struct {
    /* The scene as written from now on, without what has been removed. Its walls are matched with the running ones by
     * name, and only new ones take their places from it. */
    Setup setup;
    bool is_empty; /* Only the stop differs. */
    bool sets_model;
    BodyList added;
    BodyEdit *body_edits;
    WallEdit *wall_edits;
    int64_t *source_origins; /* For each source, its place in the running setup, or -1 if it is new. */
    size_t body_edit_count, wall_edit_count, source_count;
    uint32_t first_source_kind, added_kinds; /* New kinds of body go in before those of the sources. */
    int64_t exploded[2];
    double explosion_energy; /* 0 for none. */
} Change;

typedef struct {
    char *name;
    Place place;
    Change change;          /* Released once it is made. */
    double duration, until; /* INFINITY if not given. */
    uint64_t collisions;    /* Counted from its start, or 0. */

    /* The setup's stop is the scene's and the stage's together. These keys of it end the stage alone. */
    char **own_stops;
    size_t own_stop_count;
} Stage;

typedef struct {
    Stage *items;
    size_t count;
} StageList;

/* Both are safe on zeroed or half-built ones. */
void change_release(Change *change);
void stage_list_release(StageList *stages);

/* The place of the wall with that name, or -1. Former walls follow the present ones. */
int64_t setup_find_wall(const Setup *setup, const char *name);
