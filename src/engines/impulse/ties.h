/* The links of a run in 3D, and the welds that sticking adds to them. Either is a "tie". It is "whole" until it breaks.
 *
 * Tied bodies fly on parabolas like any others. A rod, weld or taut string is held as a lasting contact is: an impulse
 * at the start of a step aims at its having the right length at the end, and another then stops it from stretching. A
 * sphere turns freely at a steady spin, so the same makes welded spheres one rigid body. Each arm is valid at its
 * party's clock. */
#pragma once

#include "engines/impulse/rows.h"
#include "space/linkage.h"

/* One end of a tie is known by twice the tie's number, plus the end. */
enum { NO_END = INT32_MAX, MOST_TIE_ROWS = 6 };

struct Tie {
    const Link *link;
    LinkState *state;
    Party parties[2];     /* NO_PARTY for the world. */
    uint32_t next_end[2]; /* At the same party. */
    bool held;            /* The solver keeps it from stretching: it is no spring, nor a string that hangs loose. */
    double reactions[MOST_TIE_ROWS]; /* Of a weld: the mean forces of its rows over the last step. */

    /* Within a step. */
    double impulses[MOST_TIE_ROWS]; /* So far, apart from those of impacts. */
    double first_impulses[MOST_TIE_ROWS];
    LinkGeometry geometry; /* When its rows were last made. */
    double snap_time;      /* Of a string that is not held. */
    unsigned snaps;
    uint64_t impact; /* The number of the last one that it took part in. */
    bool pulled;     /* Of a string: it gave an impulse in that impact. */
};

/* What is kept for each body and wall, and last for all that stands still. */
typedef struct {
    uint32_t first_end, end_count; /* Only of one that can move. */
    uint32_t compound;             /* The knot that stands for all that are welded to this one. */
    uint32_t node;                 /* In the system that is being made, if that node names it back. */
    Vec3 shift;           /* In periodic space: what takes its unwrapped position to its place in the compound. */
    bool placed;          /* That has been found. */
    double mass, inertia; /* Of a compound, at its knot: the sums of its members' own. */
} Knot;

typedef struct TiedImpact TiedImpact;

struct Ties {
    Tie *items; /* The setup's links, and then the welds. */
    LinkState *states;
    Weld *welds;
    Knot *knots;
    size_t count, whole_count, capacities[3];
    RowSystem system; /* Of all that are whole. */
    TiedImpact *impact;
    uint64_t impact_count;
    uint64_t impact_effort; /* It is counted after the sweep, so that a large compound is not taken for a collapse. */
    double late;            /* How far the walls are ahead of the clock, once the bodies have flown through a step. */
    double energy;          /* Of the springs, at the start of the step. */
    double pace;            /* In radians a second: the fastest motion that the ties set up, as of the last step. */
    double compliance;      /* LINK_COMPLIANCE, unless ties have been pulled straight. */
    double shortest_step;   /* A step that the scene did not give may be cut down to this. */
    uint32_t strained_steps;
    bool projected; /* The velocities that the ties forbid have been removed. */
    bool warned;
};

/* Leaves `stepper->ties` NULL for a scene that has no ties and can make none. Returns false when out of memory. */
bool impulse_admit_ties(Stepper *stepper, const State *state);
void impulse_ties_destroy(Ties *ties);

/* From here on `stepper->ties` must not be NULL, except where a function tests it. */
carom_status impulse_check_ties(const Stepper *stepper, Fault *fault);

/* At a start, and not when a run is resumed: which strings are taut, and what the springs bear. */
void impulse_judge_ties(Stepper *stepper);

/* Before bodies are added, for that many in all. Returns false when out of memory. */
bool impulse_reserve_knots(Stepper *stepper, size_t bodies);

/* After a tie has been made or broken, or the bodies have been renumbered. */
void impulse_index_ties(Stepper *stepper);

/* Welds the pair as it lies at `t`, where it must be. NULL when out of memory. Other ties may move. */
Tie *impulse_add_weld(Stepper *stepper, Pair pair, double t);

/* Reports the break, with the bodies at `t`, and returns the energy that its spring held. The caller must index the
 * ties. */
double impulse_break_tie(Stepper *stepper, Tie *tie, double t);

/* Between steps: breaks the ties of a body that is about to be removed. The caller must index the ties. */
void impulse_untie(Stepper *stepper, Party body);

/* Forgets the contacts of pairs that have come to move as one. */
void impulse_drop_welded_contacts(Stepper *stepper);

void impulse_transfer_ties(Archive *cache, Stepper *stepper);

static inline bool has_ties(const Stepper *stepper)
{
    return stepper->ties != NULL && stepper->ties->whole_count > 0;
}

/* The welds that sticking has made, which are not among the setup's links. */
static inline size_t weld_count(const Stepper *stepper)
{
    return stepper->ties != NULL ? stepper->ties->count - stepper->setup->link_count : 0;
}

static inline bool tie_end_moves(const Stepper *stepper, const Tie *tie, int end)
{
    return tie->parties[end] != NO_PARTY && can_move(stepper, tie->parties[end]);
}

static inline bool tie_end_is_free(const Stepper *stepper, const Tie *tie, int end)
{
    return tie->parties[end] != NO_PARTY && is_free(stepper, tie->parties[end]);
}

/* The id of a free body that it ties. */
static inline int64_t free_party_of(const Stepper *stepper, const Tie *tie)
{
    return tie->link->parties[tie_end_is_free(stepper, tie, 0) ? 0 : 1];
}

static inline Knot *knot_of(const Stepper *stepper, Party party)
{
    const size_t bodies = stepper->bodies.count;
    if (party == NO_PARTY) return &stepper->ties->knots[bodies + stepper->setup->wall_count];
    return &stepper->ties->knots[party >= 0 ? (size_t)party : bodies + wall_number(stepper, party)];
}

static inline bool is_tied(const Stepper *stepper, Party party)
{
    return stepper->ties != NULL && knot_of(stepper, party)->first_end != NO_END;
}

/* The solver may change its motion. */
static inline bool is_solved(const Stepper *stepper, Party party)
{
    return motion_of(stepper, party)->colours != 0 || is_tied(stepper, party);
}

/* Whether the nearest images of two members of a compound are in two copies of it. */
bool impulse_meets_its_copy(const Stepper *stepper, Pair pair);

/* Such a pair never meets. */
static inline bool moves_as_one(const Stepper *stepper, Pair pair)
{
    return stepper->ties != NULL && knot_of(stepper, pair.a)->compound == knot_of(stepper, pair.b)->compound &&
           !(stepper->scales.periodic && impulse_meets_its_copy(stepper, pair));
}

static inline bool is_sticky(const Stepper *stepper, Pair pair)
{
    return stepper->ties != NULL && law_of(stepper, pair)->sticky;
}

static inline Tie *tie_at(const Stepper *stepper, uint32_t end)
{
    return &stepper->ties->items[end / 2];
}

static inline uint32_t next_end(const Stepper *stepper, uint32_t end)
{
    return tie_at(stepper, end)->next_end[end % 2];
}

static inline bool is_string(const Tie *tie)
{
    return tie->link->kind == LINK_STRING;
}

static inline int row_count_of(const Tie *tie)
{
    return tie->link->kind == LINK_WELD ? MOST_TIE_ROWS : 1;
}

/* The tension, or the size of a weld's force, from the forces or impulses of its rows. */
static inline double load_of_tie(const Tie *tie, const double *rows)
{
    return tie->link->kind == LINK_WELD ? vec3_length(vec3(rows[0], rows[1], rows[2])) : rows[0];
}
