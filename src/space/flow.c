#include "space/flow.h"

#include "base/memory.h"
#include "base/random.h"
#include "math/scalar.h"
#include "space/geometry.h"
#include "space/pairs.h"

enum { PLACING_ROUNDS = 16, MOST_AT_ONCE = 1 << 20 };

/* Apart from the purposes of a scene's fills, which count from 0. */
static const uint64_t POURING_PURPOSE = UINT64_C(1) << 62;

void flow_transfer(Archive *archive, Flow *flow, const Setup *setup)
{
    flow->poured = 0;
    for (size_t s = 0; s < setup->source_count; s++) {
        SourceProgress *progress = &flow->sources[s];
        archive_u64(archive, &progress->turns);
        archive_u64(archive, &progress->poured);
        flow->poured += progress->poured;
        archive_require(archive, progress->poured <= progress->turns && progress->turns < UINT64_C(1) << 62);
        archive_require(archive, flow->poured < UINT64_C(1) << 62);
    }
    archive_u64(archive, &flow->removed);
}

static bool has_finished(const Source *source, const SourceProgress *progress)
{
    return source->count > 0 && progress->poured >= source->count;
}

static double next_turn(const Source *source, const SourceProgress *progress)
{
    return has_finished(source, progress) ? INFINITY : ((double)progress->turns + 0.5) / source->rate;
}

double flow_next_turn(const Flow *flow, const Setup *setup)
{
    double earliest = INFINITY;
    for (size_t s = 0; s < setup->source_count; s++)
        earliest = lesser(next_turn(&setup->sources[s], &flow->sources[s]), earliest);
    return earliest;
}

bool flow_is_near_source(const Setup *setup, Vec3 centre, double radius)
{
    for (size_t s = 0; s < setup->source_count; s++) {
        const Source *source = &setup->sources[s];
        const Vec3 half = vec3_scale(vec3_sub(source->max, source->min), 0.5);
        const Vec3 offset = nearest_image(&setup->box, vec3_sub(centre, vec3_add(source->min, half)));
        bool near = true;
        for (int k = 0; k < setup->dimension; k++)
            near &= fabs(offset.axis[k]) <= half.axis[k] + radius + source->max_radius;
        if (near) return true;
    }
    return false;
}

bool flow_is_in_sink(const Setup *setup, Vec3 centre)
{
    if (setup->sink_count == 0) return false;
    Body wrapped = {.position = centre};
    wrap_into_box(&setup->box, &wrapped);
    for (size_t s = 0; s < setup->sink_count; s++) {
        const Sink *sink = &setup->sinks[s];
        bool inside = true;
        for (int k = 0; k < setup->dimension; k++)
            inside &= wrapped.position.axis[k] >= sink->min.axis[k] && wrapped.position.axis[k] <= sink->max.axis[k];
        if (inside) return true;
    }
    return false;
}

Body source_body(const Setup *setup, const Source *source, double radius)
{
    const double mass = source->mass > 0 ? source->mass : source->density * ball_volume(radius, setup->dimension);
    return (Body){.velocity = source->velocity, .radius = radius, .mass = mass, .kind = source->kind};
}

/* One source's bodies on their way in. Those from `placed` on in the list are still looking for room. */
typedef struct {
    const Setup *setup;
    const Source *source;
    BodyList *bodies;
    size_t placed;
    bool *blocked; /* For each that is looking. */
    Random random;
    double time;
} Pouring;

static Ball listed_ball(const void *context, size_t index)
{
    const Body *body = &((const BodyList *)context)->items[index];
    return (Ball){body->position, body->radius};
}

/* The later of two gives way, so the order in which pairs are found plays no part. */
static void block_later(void *context, size_t a, size_t b, Vec3 separation)
{
    (void)separation;
    Pouring *pouring = context;
    const size_t later = a > b ? a : b;
    if (later >= pouring->placed) pouring->blocked[later - pouring->placed] = true;
}

static bool touches_a_wall(const Pouring *pouring, const Body *body)
{
    const Setup *setup = pouring->setup;
    for (size_t w = 0; w < setup->wall_count; w++)
        if (wall_distance(&setup->box, &setup->walls[w], body->position, pouring->time).distance < body->radius)
            return true;
    return false;
}

/* A body keeps its radius from round to round, or small ones would be favoured. */
static bool try_places(Pouring *pouring)
{
    const Setup *setup = pouring->setup;
    BodyList *bodies = pouring->bodies;
    const size_t first = pouring->placed;
    for (size_t i = first; i < bodies->count; i++) {
        Body *body = &bodies->items[i];
        for (int k = 0; k < setup->dimension; k++)
            body->position.axis[k] =
                random_between(&pouring->random, pouring->source->min.axis[k], pouring->source->max.axis[k]);
        wrap_into_box(&setup->box, body);
        pouring->blocked[i - first] = touches_a_wall(pouring, body);
    }
    const BallSet balls = {bodies->count, listed_ball, bodies};
    if (!pairs_visit(&balls, &setup->box, setup->dimension, 0, block_later, pouring)) return false;
    for (size_t i = first; i < bodies->count; i++) {
        if (pouring->blocked[i - first]) continue;
        const Body body = bodies->items[i];
        bodies->items[i] = bodies->items[pouring->placed];
        bodies->items[pouring->placed++] = body;
    }
    return true;
}

/* Appends as many of `wanted` bodies as find room. */
static bool place(Pouring *pouring, size_t wanted)
{
    const Source *source = pouring->source;
    BodyList *bodies = pouring->bodies;
    pouring->placed = bodies->count;
    pouring->blocked = allocate(wanted, sizeof *pouring->blocked);
    bool good = pouring->blocked && RESERVE(bodies->items, bodies->capacity, bodies->count + wanted);
    for (size_t i = 0; good && i < wanted; i++) {
        const double radius = random_between(&pouring->random, source->min_radius, source->max_radius);
        bodies->items[bodies->count++] = source_body(pouring->setup, source, radius);
    }
    for (int round = 0; good && round < PLACING_ROUNDS && pouring->placed < bodies->count; round++)
        good = try_places(pouring);
    bodies->count = pouring->placed;
    release(pouring->blocked);
    return good;
}

/* No more than could fit, however high the rate. */
static size_t most_at_once(const Setup *setup, const Source *source)
{
    double most = 1;
    for (int k = 0; k < setup->dimension; k++)
        most *= 1 + (source->max.axis[k] - source->min.axis[k]) / (source->min_radius + source->max_radius);
    return (size_t)lesser(most, MOST_AT_ONCE);
}

bool flow_pour(Flow *flow, const Setup *setup, Journal *journal, double time, BodyList *bodies)
{
    for (size_t s = 0; s < setup->source_count; s++) {
        const Source *source = &setup->sources[s];
        SourceProgress *progress = &flow->sources[s];
        if (next_turn(source, progress) > time) continue;

        const uint64_t turns = (uint64_t)clamp(floor(time * source->rate + 0.5), (double)progress->turns + 1, 0x1p61);
        uint64_t due = turns - progress->turns;
        if (source->count > 0 && due > source->count - progress->poured) due = source->count - progress->poured;
        const size_t most = most_at_once(setup, source), first = bodies->count;
        Pouring pouring = {.setup = setup, .source = source, .bodies = bodies, .time = time};
        pouring.random = random_stream(setup->seed, POURING_PURPOSE + s, progress->turns);
        if (!place(&pouring, due < most ? (size_t)due : most)) return false;

        for (size_t i = first; i < bodies->count; i++)
            bodies->items[i].id = setup->initial_body_count + (int64_t)flow->poured++;
        progress->turns = turns;
        progress->poured += bodies->count - first;
        if (bodies->count - first < due)
            journal_warn(journal,
                         "source %lld was at times too crowded to keep its rate; if it should, give it more room "
                         "or a higher velocity",
                         (long long)s + 1);
    }
    return true;
}
