/* An island is a set of a window's free bodies that links and lasting contacts join. If it has a link, its bodies are
 * tied: forces and impulses reach them with no event of their own. */
#pragma once

#include "audit/link_shape.h"

/* What check_islands adds up. Each pair is for the two snapshots, and vectors are taken from the root body. */
typedef struct {
    double mass, energy[2], work;
    double least_heat, heat, doubt_of_heat; /* The last two hold only over a probe. */
    double energy_size, momentum_size, reach, round_off;
    double stir; /* The speed at which a stepped model mends the round-off of a link, even among bodies at rest. */
    Vec3 moment[2], momentum[2], angular_momentum[2], force;
    bool may_lose;   /* It has a damper, or is on a table. */
    bool is_held;    /* Something outside can push it. */
    bool is_turned;  /* A steady force may turn it. */
    bool is_driven;  /* Something works on it by an amount that is not known. */
    bool is_unknown; /* A force that changes acts on it, or a body came or went. */
} IslandBooks;

/* One for each body of the last snapshot. */
typedef struct Member {
    size_t root;       /* The member that stands for its island. */
    double tied_since; /* INFINITY if it is not tied. */
    size_t link_count;

    /* The rest is kept at the root. */
    bool has_link, has_string;
    bool has_silent_link; /* One that can pull with no event, as all do but a tether under `events`. */
    bool has_contact, has_impact, has_link_event;
    bool is_cut; /* A link leads to a body that is not followed. */
    double speed, pull;
    IslandBooks books;
} Member;

/* After gather_records, whose loads it adds the links' forces to. Returns false when out of memory. */
bool gather_islands(AuditWindow *window, const Judge *judge);

/* Each is NULL if the window has no links, or for a wall or a body that is not in the last snapshot. */
Member *member_of(const AuditWindow *window, int64_t id);
Member *island_of(const AuditWindow *window, int64_t id);

/* That of its free party, or NULL. */
Member *island_of_link(const AuditWindow *window, const Setup *setup, const Link *link);

bool is_tied(const AuditWindow *window, int64_t id, double time);

/* How far a tied body may stray, in that time, from the path that its ends show. */
double tied_excursion(const AuditWindow *window, int64_t id, double span);

/* A hinge, slider or weld between the two, or NULL. It may have broken. */
const SeenLink *find_joint(const Snapshot *snapshot, int64_t a, int64_t b);

/* The engine may have started at the first snapshot, before its plastic impact and before it knew its forces. */
static inline bool may_be_fresh(const AuditWindow *window)
{
    return !(window->first.time > window->quiet_since);
}

/* Whether links are held to round-off, and not to the error of a step. */
static inline bool holds_links_exactly(const Setup *setup)
{
    return setup->model == MODEL_EVENTS || (setup->model == MODEL_RIGID && !setup->rigid.rk4);
}
