#include "engines/events/edges/loop.h"

#include "engines/events/edges/meeting.h"
#include "engines/events/queue_loop.h"

typedef struct {
    bool (*meet)(Simulation *sim, const Event *event, const Wanted *wanted);
    void (*schedule)(Simulation *sim, uint32_t body);
} Compiled;

#define COMPILE(name, ...)                                                             \
    static bool meet_##name(Simulation *sim, const Event *event, const Wanted *wanted) \
    {                                                                                  \
        return meet(sim, event, wanted, (Variant){__VA_ARGS__});                       \
    }                                                                                  \
    static void schedule_##name(Simulation *sim, uint32_t body)                        \
    {                                                                                  \
        schedule_body(sim, body, (Variant){__VA_ARGS__});                              \
    }                                                                                  \
    static const Compiled name = {meet_##name, schedule_##name}

COMPILE(on_line, .dimension = 1, .motion = MOTION_FALLING);
COMPILE(in_plane, .dimension = 2, .motion = MOTION_STRAIGHT);
COMPILE(in_space, .dimension = 3, .motion = MOTION_STRAIGHT);
COMPILE(under_shear, .dimension = 3, .motion = MOTION_STRAIGHT, .sheared = true);
COMPILE(falling, .dimension = 3, .motion = MOTION_FALLING);

/* Where bodies grow, all are guarded, and so take the general path. */
static const Compiled *compiled_for(const Simulation *sim)
{
    if (sim->dimension == 1) return &on_line;
    if (sim->shear.present) return &under_shear;
    return sim->motion != MOTION_STRAIGHT ? &falling : sim->dimension == 2 ? &in_plane : &in_space;
}

ALWAYS_INLINE void prefetch_body(const Simulation *sim, uint32_t body)
{
    __builtin_prefetch(&sim->flights[body]);
    __builtin_prefetch(&sim->shells[body]);
    __builtin_prefetch((const char *)&sim->shells[body] + 64);
    __builtin_prefetch(&sim->edges->first_ties[body]);
}

ALWAYS_INLINE void prefetch_neighbours(const Simulation *sim, uint32_t body)
{
    const NeighbourList list = neighbours_of(&sim->shells[body]);
    for (uint32_t first = 0; first < list.count; first += LANE_COUNT)
        for (int k = 0; k < LANE_COUNT; k++) __builtin_prefetch(&sim->flights[list.bodies[first + k]]);
    if (sim->dimension == 1 || sim->edges->has_tethers) __builtin_prefetch(first_tie(sim, body));
    for (uint32_t side = 0; side < list.count && sim->dimension == 1; side++)
        __builtin_prefetch(&sim->edges->lines[lister_of(body, list.bodies[side])]);
}

struct Loop {
    const Compiled *compiled;
    uint64_t earlier_edge_events;
};

ALWAYS_INLINE void prefetch_coming(const Simulation *sim, const Loop *loop)
{
    (void)loop;
    const Event *later = sim->queue.next_due + BODIES_AHEAD, *soon = sim->queue.next_due + NEIGHBOURS_AHEAD;
    const uint32_t partner = later->partner < sim->nobody ? later->partner : sim->nobody;
    prefetch_body(sim, later->owner);
    prefetch_body(sim, partner);
    __builtin_prefetch(&sim->edges->lines[lister_of(later->owner, partner)]);
    if (sim->shells[soon->owner].changed > soon->serial) return;
    prefetch_neighbours(sim, soon->owner);
    if (is_body(soon->partner) && sim->shells[soon->partner].changed <= soon->serial)
        prefetch_neighbours(sim, soon->partner);
}

ALWAYS_INLINE void predict_again(Simulation *sim, uint32_t body, const Loop *loop)
{
    loop->compiled->schedule(sim, body);
}

ALWAYS_INLINE bool resolve_pair(Simulation *sim, const Event *event, Loop *loop)
{
    return loop->compiled->meet(sim, event, NULL);
}

ALWAYS_INLINE uint64_t events_counted(const Simulation *sim, const Loop *loop)
{
    return sim->books.collisions + (sim->books.edge_events - loop->earlier_edge_events);
}

static bool run(Simulation *sim, const LoopLimits *limits, Event *handed_back)
{
    return work_through_queue(sim, limits, handed_back, &(Loop){compiled_for(sim), sim->books.edge_events});
}

static bool collide(Simulation *sim, const Event *event, PairImpact *impact)
{
    return compiled_for(sim)->meet(sim, event, &(Wanted){.impact = impact});
}

static bool cross(Simulation *sim, const Event *event, Crossing *crossing)
{
    return compiled_for(sim)->meet(sim, event, &(Wanted){.crossing = crossing});
}

static void schedule(Simulation *sim, uint32_t body)
{
    compiled_for(sim)->schedule(sim, body);
}

const EdgeLoop KERNEL(edge_loop) = {{run, collide, schedule}, cross};
