#include "io/plot/trace.h"

#include "base/memory.h"
#include "base/random.h"
#include "io/output/upcoming.h"
#include "math/scalar.h"

enum { MOST_ROWS = 1024, MOST_EVENT_POINTS = 20000, TRACKS_IN_A_CROWD = 5, AFTERMATH_SAMPLES = 25 };
enum { MOST_BARRIERS_IN_SAMPLE = 40, LEAST_POINT_BYTES = 50 };

static bool add_point(Trace *trace, TracePoint point)
{
    if (!RESERVE(trace->points, trace->point_capacity, trace->point_count + 1)) return false;
    trace->points[trace->point_count++] = point;
    return true;
}

carom_status ledger_row_read(carom_world *world, LedgerRow *row, Fault *fault)
{
    const carom_audit *audit;
    TRY(carom_world_audit(world, &audit, &fault->error));
    *row = (LedgerRow){
        world->tally.time,
        {audit->kinetic, audit->rotational, audit->potential, audit->elastic, audit->dissipated, audit->work}};
    return CAROM_OK;
}

void ledger_row_transfer(Archive *archive, LedgerRow *row)
{
    archive_double(archive, &row->time);
    archive_doubles(archive, row->terms, TERM_COUNT);
}

typedef struct {
    Trace *trace;
    const carom_world *world;
    Fault *fault;
    size_t free_bodies, seen, barriers;
} Sampling;

static carom_status add_barrier(Sampling *sampling, uint64_t line, double x)
{
    Trace *trace = sampling->trace;
    if (!trace_has_barriers(&sampling->world->setup) || sampling->barriers++ >= MOST_BARRIERS_IN_SAMPLE)
        return CAROM_OK;
    if (!RESERVE(trace->barriers, trace->barrier_capacity, trace->barrier_count + 1))
        return fail_memory(sampling->fault);
    trace->barriers[trace->barrier_count++] = (BarrierPoint){sampling->world->tally.time, x, line};
    return CAROM_OK;
}

static carom_status add_ends(Sampling *sampling, uint64_t line, double centre, double radius)
{
    TRY(add_barrier(sampling, 2 * line, centre - radius));
    return add_barrier(sampling, 2 * line + 1, centre + radius);
}

/* A wall's line goes by its name, as its id may change. */
static carom_status sample_walls(Sampling *sampling)
{
    const Setup *setup = &sampling->world->setup;
    for (size_t w = 0; w < setup->wall_count && trace_has_barriers(setup); w++) {
        const Wall *wall = &setup->walls[w];
        const double offset = world_wall_pose(sampling->world, w).offset.x;
        uint64_t line = 0;
        for (const char *at = wall->name; *at != '\0'; at++) line = random_mix(line + (unsigned char)*at);
        if (wall->shape == WALL_HALF_SPACE) TRY(add_barrier(sampling, line, wall->point.x + offset));
        for (size_t k = 0; k < wall->ball_count; k++)
            TRY(add_ends(sampling, line + k, wall->balls[k].centre.x + offset, wall->balls[k].radius));
    }
    return CAROM_OK;
}

static carom_status sample_links(Trace *trace, carom_world *world, Fault *fault)
{
    if (last_stage_setup(world)->link_count > MOST_TRACED_LINKS) return CAROM_OK;
    for (size_t i = 0; i < world->setup.link_count; i++) {
        LinkPoint point = {.time = world->tally.time};
        if (!link_drawing_make(world, i, &point.drawing)) continue;
        if (!RESERVE(trace->links, trace->link_capacity, trace->link_count + 1)) return fail_memory(fault);
        trace->links[trace->link_count++] = point;
    }
    return CAROM_OK;
}

/* In a crowd only a few are followed, picked from all through the list. */
static bool deserves_track(const Sampling *sampling)
{
    const Trace *trace = sampling->trace;
    if (!trace->is_crowd) return trace->track_count < MOST_TRACKS;
    const size_t stride = sampling->free_bodies / TRACKS_IN_A_CROWD + 1;
    return trace->track_count < TRACKS_IN_A_CROWD && sampling->seen % stride == stride / 2;
}

static carom_status sample_bodies(void *context, const Body *bodies, size_t count)
{
    Sampling *sampling = context;
    Trace *trace = sampling->trace;
    for (const Body *body = bodies; body < bodies + count; body++) {
        if (setup_kind(&sampling->world->setup, body)->fixed) {
            TRY(add_ends(sampling, (uint64_t)body->id, body->position.x, body->radius));
            continue;
        }
        const size_t track = trace_track_of(trace, body->id);
        if (track == trace->track_count && deserves_track(sampling)) trace->tracks[trace->track_count++] = *body;
        if (track < trace->track_count) trace->tracks[track].kind = body->kind; /* A stage may renumber the kinds. */
        sampling->seen++;
        const TracePoint point = {sampling->world->tally.time,
                                  body->position,
                                  body->velocity.x,
                                  body->angle,
                                  body->radius,
                                  (uint32_t)track,
                                  false};
        if (track < trace->track_count && !add_point(trace, point)) return fail_memory(sampling->fault);
    }
    return CAROM_OK;
}

static void drop_every_other_sample(Trace *trace)
{
    size_t kept = 0, row = 0;
    for (size_t i = 0; i < trace->point_count; i++) {
        const TracePoint *point = &trace->points[i];
        if (!point->at_event) row = trace_row_at(trace, point->time, row);
        if (point->at_event || row % 2 == 0) trace->points[kept++] = *point;
    }
    trace->point_count = kept;
    kept = row = 0;
    for (size_t i = 0; i < trace->barrier_count; i++) {
        row = trace_row_at(trace, trace->barriers[i].time, row);
        if (row % 2 == 0) trace->barriers[kept++] = trace->barriers[i];
    }
    trace->barrier_count = kept;
    kept = row = 0;
    for (size_t i = 0; i < trace->link_count; i++) {
        row = trace_row_at(trace, trace->links[i].time, row);
        if (row % 2 == 0) trace->links[kept++] = trace->links[i];
    }
    trace->link_count = kept;
    trace->row_count = (trace->row_count + 1) / 2;
    for (size_t i = 0; i < trace->row_count; i++) trace->rows[i] = trace->rows[2 * i];
    trace->halvings++;
}

carom_status trace_sample(Trace *trace, carom_world *world, bool is_last, Fault *fault)
{
    if (trace->row_count >= MOST_ROWS) drop_every_other_sample(trace);
    if (trace->samples++ % (UINT64_C(1) << (trace->halvings % 64)) != 0 && !is_last) return CAROM_OK;

    if (!RESERVE(trace->rows, trace->row_capacity, trace->row_count + 1)) return fail_memory(fault);
    TRY(ledger_row_read(world, &trace->rows[trace->row_count], fault));
    trace->row_count++;

    Sampling sampling = {trace, world, fault, carom_world_body_count(world) - world->auditor.fixed_bodies, 0, 0};
    trace->is_crowd |= sampling.free_bodies > MOST_TRACKS;
    TRY(sample_walls(&sampling));
    TRY(sample_links(trace, world, fault));
    return world_show_bodies(world, sample_bodies, &sampling);
}

double aftermath_end(const carom_world *world)
{
    return world->tally.time + greater(world->tally.time / 4, world->time_scale / 2);
}

carom_status trace_aftermath(Trace *trace, carom_world *world, Fault *fault)
{
    const double start = world->tally.time, end = aftermath_end(world);
    world_set_until(world, end);
    for (int sample = 1; sample <= AFTERMATH_SAMPLES && world->ending == ENDING_NONE; sample++) {
        const Target target = {.time = start + (end - start) * sample / AFTERMATH_SAMPLES};
        for (bool done = false; !done;) TRY(world_work(world, &target, &done, fault));
        TRY(trace_sample(trace, world, true, fault));
    }
    return CAROM_OK;
}

static void drop_event_points(Trace *trace)
{
    size_t kept = 0;
    for (size_t i = 0; i < trace->point_count; i++) {
        if (!trace->points[i].at_event) trace->points[kept++] = trace->points[i];
    }
    trace->point_count = kept;
}

static TracePoint point_at(double time, const carom_state *state, size_t track)
{
    const Vec3 position = vec3(state->position[0], state->position[1], state->position[2]);
    return (TracePoint){time, position, state->velocity[0], state->angle, 0, (uint32_t)track, true};
}

carom_status trace_event(Trace *trace, carom_world *world, const carom_event *event, Fault *fault)
{
    const double end = event->time + (event->duration > 0 ? event->duration : 0);
    for (size_t k = 0; k < event->party_count && trace->event_points <= MOST_EVENT_POINTS; k++) {
        const carom_party *party = carom_event_party(event, k);
        const size_t track = trace_track_of(trace, party->id);
        if (track == trace->track_count) continue;
        if (!add_point(trace, point_at(event->time, &party->before, track)) ||
            !add_point(trace, point_at(end, &party->after, track))) {
            return fail_memory(fault);
        }
        trace->event_points += 2;
        if (trace->event_points > MOST_EVENT_POINTS) drop_event_points(trace);
    }
    return trace_jump(trace, world, event, fault);
}

static void transfer_point(Archive *archive, TracePoint *point, size_t track_count)
{
    archive_double(archive, &point->time);
    archive_doubles(archive, point->position.axis, 3);
    archive_double(archive, &point->velocity);
    archive_double(archive, &point->angle);
    point->track = archive_choice(archive, (int)point->track, (int)track_count);
    archive_bool(archive, &point->at_event);
}

static void transfer_link(Archive *archive, LinkPoint *point, const Setup *setup)
{
    LinkDrawing *drawing = &point->drawing;
    archive_double(archive, &point->time);
    drawing->index = (uint32_t)archive_choice(archive, (int)drawing->index, (int)setup->link_count);
    archive_bool(archive, &drawing->slack);
    archive_double(archive, &drawing->force);
    Vec3 *const vectors[] = {drawing->ends,        drawing->ends + 1, drawing->centres,
                             drawing->centres + 1, &drawing->axis,    &drawing->offset};
    for (size_t k = 0; k < COUNT_OF(vectors); k++) archive_doubles(archive, vectors[k]->axis, 3);
}

/* Without stages, a body grows at one rate from time 0. */
static void restore_radii(Trace *trace, const Setup *setup)
{
    for (TracePoint *point = trace->points; point < trace->points + trace->point_count; point++) {
        const Body *first = &trace->tracks[point->track];
        point->radius = first->radius + setup_kind(setup, first)->growth * point->time;
    }
}

void trace_transfer(Archive *archive, Trace *trace, const Setup *setup, bool has_radii)
{
    trace->track_count = archive_choice(archive, (int)trace->track_count, MOST_TRACKS + 1);
    for (size_t i = 0; i < trace->track_count; i++) {
        body_transfer(archive, &trace->tracks[i]);
        archive_require(archive, trace->tracks[i].kind < setup->kind_count);
    }
    archive_bool(archive, &trace->is_crowd);
    ARCHIVE_ARRAY(archive, trace->points, trace->point_count, LEAST_POINT_BYTES);
    for (size_t i = 0; i < trace->point_count; i++) transfer_point(archive, &trace->points[i], trace->track_count);
    for (size_t i = 0; has_radii && i < trace->point_count; i++) archive_double(archive, &trace->points[i].radius);
    if (!has_radii && archive_good(archive)) restore_radii(trace, setup);
    ARCHIVE_ARRAY(archive, trace->rows, trace->row_count, sizeof(LedgerRow));
    for (size_t i = 0; i < trace->row_count; i++) ledger_row_transfer(archive, &trace->rows[i]);
    archive_u64(archive, &trace->samples);
    archive_u64(archive, &trace->halvings);
    archive_u64(archive, &trace->event_points);
    if (trace_has_barriers(setup)) ARCHIVE_ARRAY(archive, trace->barriers, trace->barrier_count, sizeof(BarrierPoint));
    for (size_t i = 0; i < trace->barrier_count; i++) {
        archive_double(archive, &trace->barriers[i].time);
        archive_double(archive, &trace->barriers[i].x);
        archive_u64(archive, &trace->barriers[i].line);
    }
    if (setup->link_count > 0) ARCHIVE_ARRAY(archive, trace->links, trace->link_count, 6 * sizeof(Vec3));
    for (size_t i = 0; i < trace->link_count; i++) transfer_link(archive, &trace->links[i], setup);
    if (archive->loading) {
        trace->link_capacity = trace->link_count;
        trace->barrier_capacity = trace->barrier_count;
        trace->point_capacity = trace->point_count;
        trace->row_capacity = trace->row_count;
    }
}

void trace_release(Trace *trace)
{
    release(trace->points);
    release(trace->rows);
    release(trace->jumps);
    release(trace->barriers);
    release(trace->links);
    *trace = (Trace){0};
}
