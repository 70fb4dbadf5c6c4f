/* What a plot keeps of a run: the paths of the first free bodies, and the energy ledger. Its size is bounded. */
#pragma once

#include "io/drawing/link_drawing.h"

enum { MOST_TRACKS = 40, MOST_TRACED_LINKS = 10 };

typedef struct {
    double time;
    Vec3 position;
    double velocity; /* Along x. */
    double angle;
    double radius; /* Not kept at an event. */
    uint32_t track;
    bool at_event;
} TracePoint;

typedef enum {
    TERM_KINETIC,
    TERM_ROTATIONAL,
    TERM_POTENTIAL,
    TERM_ELASTIC,
    TERM_DISSIPATED,
    TERM_WORK,
    TERM_COUNT
} LedgerTerm;

typedef struct {
    double time, terms[TERM_COUNT];
} LedgerRow;

/* What the audit holds constant. */
static inline double ledger_balance(const LedgerRow *row)
{
    double sum = -row->terms[TERM_WORK];
    for (LedgerTerm term = 0; term < TERM_WORK; term++) sum += row->terms[term];
    return sum;
}

carom_status ledger_row_read(carom_world *world, LedgerRow *row, Fault *fault);
void ledger_row_transfer(Archive *archive, LedgerRow *row);

/* The ledger on either side of an event, or of several that overlap in time. Only soft contacts take any time. */
typedef struct {
    LedgerRow before, after;
} Jump;

/* In a space-time diagram with stages: a wall, or an end of a fixed body, at one sample. */
typedef struct {
    double time, x;
    uint64_t line; /* The same for all points of one of them. */
} BarrierPoint;

/* In a scene of a few links: one that is whole, at one sample. */
typedef struct {
    double time;
    LinkDrawing drawing;
} LinkPoint;

/* Start with a zeroed one. */
typedef struct {
    Body tracks[MOST_TRACKS]; /* As each was when first seen. */
    size_t track_count;
    bool is_crowd; /* There are more free bodies than tracks. */
    TracePoint *points;
    LedgerRow *rows; /* One for each sample. */
    Jump *jumps;
    BarrierPoint *barriers;
    LinkPoint *links;
    size_t barrier_count, barrier_capacity, link_count, link_capacity;
    size_t point_count, point_capacity, row_count, row_capacity, jump_count, jump_capacity;
    uint64_t samples, halvings; /* One sample in 2^halvings is kept. */
    uint64_t event_points;      /* Offered so far. Past a limit all are dropped, and the samples alone remain. */
    uint64_t paused_events;     /* Past a limit the ledger gets no more jumps. */
} Trace;

/* The body's place among the tracks, or their number if it has none. */
static inline size_t trace_track_of(const Trace *trace, int64_t id)
{
    size_t track = 0;
    while (track < trace->track_count && trace->tracks[track].id != id) track++;
    return track;
}

/* The row of the sample at that time. The search starts from `row`, which must be no later. */
static inline size_t trace_row_at(const Trace *trace, double time, size_t row)
{
    while (row + 1 < trace->row_count && trace->rows[row].time < time) row++;
    return row;
}

/* `is_last` keeps a sample that thinning would skip. */
carom_status trace_sample(Trace *trace, carom_world *world, bool is_last, Fault *fault);

/* Events put the corners of the paths and the jumps of the ledger in their true places, between samples. */
carom_status trace_event(Trace *trace, carom_world *world, const carom_event *event, Fault *fault);

/* A run that has finished stands at its last event. By this later time, what came of that can be seen. */
double aftermath_end(const carom_world *world);

/* Follows a world that has finished up to that time. */
carom_status trace_aftermath(Trace *trace, carom_world *world, Fault *fault);

static inline bool trace_has_barriers(const Setup *setup)
{
    return setup->is_staged && setup->dimension == 1;
}

/* All but the jumps. Release 1.0.0 stored no radii. */
void trace_transfer(Archive *archive, Trace *trace, const Setup *setup, bool has_radii);
void trace_release(Trace *trace);

/* ---- jumps.c ---- */

/* While this holds, trace_event needs the world to be just past the event: see Target. */
bool trace_pauses_at_events(const Trace *trace, const carom_world *world);

carom_status trace_jump(Trace *trace, carom_world *world, const carom_event *event, Fault *fault);
void trace_transfer_jumps(Archive *archive, Trace *trace);

/* How many of each have been given. Start with a zeroed one. */
typedef struct {
    size_t samples, corners;
} LedgerCursor;

/* Gives the ledger at the samples and on both sides of each jump, in order of time, and then NULL. */
const LedgerRow *trace_next_row(const Trace *trace, LedgerCursor *cursor);
