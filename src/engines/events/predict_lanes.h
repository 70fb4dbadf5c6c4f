/* A body's next event, found four neighbours at a time and without branches. For the fast loop only.
 *
 * The contact times have the same bits as time_of_impact's. They include the approaches that it leaves out as
 * round-off; those are weeded out when they come due. */
#pragma once

#include "engines/events/predict.h"
#include "engines/events/shells.h"

/* What a copy of the fast loop is compiled for. A more general one gives the same bits, as it only adds zeros. */
typedef struct {
    int dimension;
    MotionKind motion;
    bool sheared; /* Only with straight flights. */
} Variant;

/* Four bodies, or one body four times. */
typedef struct {
    Lanes position[3], velocity[3], time, radius, growth;
} FlightLanes;

ALWAYS_INLINE void load_fields(const Flight *const flights[LANE_COUNT], int first, Lanes *even, Lanes *odd)
{
    const Lanes a = lanes_load_pairs((const double *)flights[0] + first, (const double *)flights[2] + first);
    const Lanes b = lanes_load_pairs((const double *)flights[1] + first, (const double *)flights[3] + first);
    *even = lanes_evens(a, b);
    *odd = lanes_odds(a, b);
}

ALWAYS_INLINE FlightLanes load_flights(const Simulation *sim, const uint32_t bodies[LANE_COUNT], const Variant variant)
{
    const Flight *const flights[LANE_COUNT] = {&sim->flights[bodies[0]], &sim->flights[bodies[1]],
                                               &sim->flights[bodies[2]], &sim->flights[bodies[3]]};
    FlightLanes lanes = {0};
    load_fields(flights, 0, &lanes.position[0], &lanes.position[1]);
    load_fields(flights, 2, &lanes.position[2], &lanes.time);
    load_fields(flights, 4, &lanes.velocity[0], &lanes.velocity[1]);
    load_fields(flights, 6, &lanes.velocity[2], &lanes.radius);
    if (variant.motion == MOTION_GROWING) {
        const double *growths = sim->growths;
        lanes.growth = (Lanes){growths[bodies[0]], growths[bodies[1]], growths[bodies[2]], growths[bodies[3]]};
    }
    return lanes;
}

ALWAYS_INLINE FlightLanes spread_flight(const Simulation *sim, uint32_t body, const Variant variant)
{
    const Flight *flight = &sim->flights[body];
    FlightLanes lanes = {.time = lanes_all(flight->time), .radius = lanes_all(flight->radius)};
    for (int k = 0; k < variant.dimension; k++) {
        lanes.position[k] = lanes_all(flight->position.axis[k]);
        lanes.velocity[k] = lanes_all(flight->velocity.axis[k]);
    }
    if (variant.motion == MOTION_GROWING) lanes.growth = lanes_all(sim->growths[body]);
    return lanes;
}

ALWAYS_INLINE void fly_to(const Simulation *sim, FlightLanes *lanes, Lanes time, const Variant variant)
{
    const Lanes elapsed = time - lanes->time;
    for (int k = 0; k < variant.dimension; k++) {
        if (variant.motion == MOTION_STRAIGHT) {
            lanes->position[k] += lanes->velocity[k] * elapsed;
        } else {
            lanes->position[k] += (lanes->velocity[k] + sim->gravity[k] * (0.5 * elapsed)) * elapsed;
            lanes->velocity[k] += sim->gravity[k] * elapsed;
        }
    }
}

typedef struct {
    Lanes separation[3], velocity[3], reach, growth, origin;
} PairLanes;

ALWAYS_INLINE Lanes dot_lanes(const Lanes a[3], const Lanes b[3], const Variant variant)
{
    const Lanes plane = a[0] * b[0] + a[1] * b[1];
    return variant.dimension == 2 ? plane : plane + a[2] * b[2];
}

ALWAYS_INLINE Lanes far_discriminant(const PairLanes *pair, const Variant variant)
{
    const Lanes *r = pair->separation, *v = pair->velocity;
    Lanes discriminant = pair->reach * pair->reach * dot_lanes(v, v, variant);
    if (variant.motion == MOTION_GROWING)
        discriminant +=
            pair->growth * (pair->growth * dot_lanes(r, r, variant) - 2 * pair->reach * dot_lanes(r, v, variant));
    const Lanes about_z = r[0] * v[1] - r[1] * v[0];
    if (variant.dimension == 2) return discriminant - about_z * about_z;
    const Lanes moment[3] = {r[1] * v[2] - r[2] * v[1], r[2] * v[0] - r[0] * v[2], about_z};
    return discriminant - dot_lanes(moment, moment, variant);
}

/* `fresh` says that the owner's flight starts at the frontier, and so after all the others. */
ALWAYS_INLINE PairLanes pair_up(const Simulation *sim, FlightLanes own, FlightLanes others, const bool fresh,
                                const Variant variant)
{
    PairLanes pair = {.origin = fresh ? own.time : lanes_greater(own.time, others.time),
                      .reach = own.radius + others.radius};
    if (!fresh) fly_to(sim, &own, pair.origin, variant);
    fly_to(sim, &others, pair.origin, variant);
    if (variant.motion == MOTION_GROWING) {
        pair.growth = own.growth + others.growth;
        pair.reach += pair.growth * pair.origin;
    }
    Lanes laps[3] = {0};
    _Pragma("GCC unroll 3") for (int k = variant.dimension - 1; k >= 0; k--)
    {
        Lanes separation = own.position[k] - others.position[k];
        pair.velocity[k] = own.velocity[k] - others.velocity[k];
        if (k == 0 && variant.sheared) {
            separation -= laps[1] * (sim->shear.tilt + sim->shear.speed * pair.origin);
            pair.velocity[0] -= laps[1] * sim->shear.speed;
        }
        const Lanes at_frontier = fresh ? separation : separation + pair.velocity[k] * (sim->frontier - pair.origin);
        laps[k] = lanes_round(at_frontier * sim->inverse_period[k]);
        pair.separation[k] = separation - laps[k] * sim->period[k];
    }
    return pair;
}

enum { SIEVE_SIZE = 32 };

/* Few neighbours are on course to hit, so the root, with its slow square root and division, is put off until those
 * have been sifted out. One more slot stands for no neighbour. */
typedef struct {
    _Alignas(Lanes) double approach[SIEVE_SIZE + LANE_COUNT];
    double discriminant[SIEVE_SIZE + LANE_COUNT], excess[SIEVE_SIZE + LANE_COUNT], origin[SIEVE_SIZE + LANE_COUNT];
    uint64_t on_course; /* A bit for each slot. */
    int64_t touching;
    bool obstacles; /* Some neighbours do not fall freely, and were left out. */
} Sieve;

/* Notes the terms of the root at `slot`, and returns which of the four will hit, or have a discriminant above `least`.
 */
ALWAYS_INLINE unsigned sift_pairs(const PairLanes *pair, Sieve *sieve, uint32_t slot, double least,
                                  const Variant variant)
{
    const Lanes zero = lanes_all(0), reach_squared = pair->reach * pair->reach;
    Lanes approach = dot_lanes(pair->separation, pair->velocity, variant);
    Lanes outrun = dot_lanes(pair->velocity, pair->velocity, variant);
    if (variant.motion == MOTION_GROWING) {
        approach -= pair->reach * pair->growth;
        outrun -= pair->growth * pair->growth;
    }
    LaneMask closing = lanes_below(approach, zero);
    if (variant.motion == MOTION_GROWING) closing |= lanes_below(outrun, zero);

    const Lanes excess = dot_lanes(pair->separation, pair->separation, variant) - reach_squared;
    Lanes discriminant = approach * approach - outrun * excess;
    const LaneMask far = lanes_below(FAR_EXCESS * reach_squared, excess);
    if (UNLIKELY(lanes_bits(far) != 0)) discriminant = lanes_select(far, far_discriminant(pair, variant), discriminant);
    lanes_store(sieve->approach + slot, approach);
    lanes_store(sieve->discriminant + slot, discriminant);
    lanes_store(sieve->excess + slot, excess);
    return lanes_bits(closing & lanes_below(lanes_all(least), discriminant));
}

/* Sifts a body's neighbours from `first` on, as many as fit. `touch_limit` is the excess below which they touch. */
ALWAYS_INLINE void sift(const Simulation *sim, uint32_t body, uint32_t first, double touch_limit, Sieve *sieve,
                        const bool fresh, const Variant variant)
{
    const NeighbourList list = neighbours_of(&sim->shells[body]);
    const uint32_t count = list.count - first < SIEVE_SIZE ? list.count - first : SIEVE_SIZE;
    const FlightLanes own = spread_flight(sim, body, variant);
    const double least = -sim->tuning.graze_doubt;
    LaneMask touching = {0}, signs = {0};
    uint64_t on_course = 0;
    for (uint32_t slot = 0; slot < count; slot += LANE_COUNT) {
        FlightLanes others = load_flights(sim, list.bodies + first + slot, variant);
        if (variant.motion != MOTION_STRAIGHT) {
            signs |= (LaneMask)others.radius;
            others.radius = (Lanes)((LaneMask)others.radius | ((LaneMask)others.radius < 0));
        }
        const PairLanes pair = pair_up(sim, own, others, fresh, variant);
        on_course |= (uint64_t)sift_pairs(&pair, sieve, slot, least, variant) << slot;
        if (fresh)
            touching -= lanes_below(lanes_load(sieve->excess + slot), lanes_all(touch_limit));
        else
            lanes_store(sieve->origin + slot, pair.origin);
    }
    sieve->approach[SIEVE_SIZE] = -1;
    sieve->discriminant[SIEVE_SIZE] = DBL_MAX;
    sieve->origin[SIEVE_SIZE] = 0;
    sieve->excess[SIEVE_SIZE] = INFINITY;
    sieve->on_course = on_course;
    sieve->touching = (touching[0] + touching[1]) + (touching[2] + touching[3]);
    sieve->obstacles = lanes_bits(signs) != 0;
}

typedef struct {
    Lanes position, velocity;
} StateLanes;

ALWAYS_INLINE StateLanes state_at(const Simulation *sim, const Flight *flight, double time, const Variant variant)
{
    const double elapsed = time - flight->time;
    const Lanes position = lanes_load_vector(&flight->position), velocity = lanes_load_vector(&flight->velocity);
    if (variant.motion == MOTION_STRAIGHT) return (StateLanes){position + velocity * elapsed, velocity};
    const Lanes gravity = lanes_load(sim->gravity);
    return (StateLanes){position + (velocity + gravity * (0.5 * elapsed)) * elapsed, velocity + gravity * elapsed};
}

ALWAYS_INLINE double growth_in(const Simulation *sim, uint32_t body, const Variant variant)
{
    return variant.motion == MOTION_GROWING ? sim->growths[body] : 0;
}

ALWAYS_INLINE double renewal_time(const Simulation *sim, uint32_t body, const Variant variant)
{
    if (variant.sheared) return sim->frontier + time_in_sheared_shell(sim, body);
    const Shell *shell = &sim->shells[body];
    const Flight *flight = &sim->flights[body];
    const StateLanes state = state_at(sim, flight, sim->frontier, variant);
    const Lanes offset = nearest_copy(sim, state.position - lanes_load_vector(&shell->centre));
    const double growth = growth_in(sim, body, variant), room = shell->radius - sim->well_range * flight->radius;
    if (variant.motion == MOTION_STRAIGHT || sim->motion == MOTION_STRAIGHT)
        return sim->frontier + time_within(offset, state.velocity, STRAIGHT_SHARE * room);
    return sim->frontier + time_within_bent(offset, state.velocity, lanes_load(sim->gravity), sim->gravity_size, growth,
                                            room - growth * sim->frontier);
}

/* A prediction, and how many partners are as good as touching the body. */
typedef struct {
    Prediction prediction;
    double runner_up; /* The next time after the prediction's, or 0 where that is not known. */
    int64_t touching;
    bool tied;      /* Two neighbours come at once, or one is tied between a hit and a miss. */
    bool obstacles; /* Some neighbours do not fall freely. */
} Scan;

ALWAYS_INLINE Lanes gather(const double *values, const size_t slots[LANE_COUNT])
{
    return (Lanes){values[slots[0]], values[slots[1]], values[slots[2]], values[slots[3]]};
}

ALWAYS_INLINE Lanes roots_of(Lanes approach, Lanes discriminant, Lanes excess)
{
    return lanes_greater(lanes_all(0), excess / (lanes_sqrt(discriminant) - approach));
}

/* Solves for the neighbours that were sifted out, and keeps the earliest if it beats the scan's. */
ALWAYS_INLINE void solve_sifted(const Sieve *sieve, const uint32_t *bodies, double now, double graze_doubt, Scan *scan,
                                const bool fresh)
{
    uint64_t left = sieve->on_course;
    do {
        size_t slots[LANE_COUNT];
        for (int lane = 0; lane < LANE_COUNT; lane++, left &= left - 1)
            slots[lane] = (size_t)__builtin_ctzll(left | UINT64_C(1) << SIEVE_SIZE);
        const Lanes discriminants = gather(sieve->discriminant, slots);
        const Lanes delays = roots_of(gather(sieve->approach, slots), discriminants, gather(sieve->excess, slots));
        scan->tied |= lanes_bits(lanes_below(discriminants, lanes_all(graze_doubt))) != 0;
        const Lanes times = (fresh ? lanes_all(now) : gather(sieve->origin, slots)) + delays;
        const Lanes evens = lanes_evens(times, times), odds = lanes_odds(times, times);
        const Lanes sooner = lanes_lesser(evens, odds), later = lanes_greater(evens, odds);
        const Lanes low = lanes_lows(sooner, sooner), high = lanes_highs(sooner, sooner);
        const Lanes first = lanes_lesser(low, high);
        const double second = lesser(greater(low[0], high[0]), lesser(later[0], later[2]));
        const unsigned winners = lanes_bits(lanes_equal(times, first));
        const uint32_t winner = bodies[slots[__builtin_ctz(winners | 1U << (LANE_COUNT - 1))] % SIEVE_SIZE];

        Prediction *best = &scan->prediction;
        scan->runner_up = lesser(greater(first[0], best->time), lesser(second, scan->runner_up));
        best->partner ^= (best->partner ^ winner) & -(uint32_t)(first[0] < best->time);
        best->time = lesser(first[0], best->time);
    } while (UNLIKELY(left != 0));
    if (UNLIKELY(!(scan->runner_up > scan->prediction.time))) scan->tied |= scan->prediction.time < INFINITY;
    scan->touching += sieve->touching;
    scan->obstacles |= sieve->obstacles;
}

/* Goes on from a sieve that holds the first of the body's neighbours. */
ALWAYS_INLINE Scan scan_neighbours(const Simulation *sim, uint32_t body, double touch_limit, Sieve *sieve,
                                   const bool fresh, const Variant variant)
{
    const NeighbourList list = neighbours_of(&sim->shells[body]);
    Scan scan = {.prediction = {renewal_time(sim, body, variant), RENEW_SHELL}, .runner_up = INFINITY};
    for (uint32_t first = 0;;) {
        solve_sifted(sieve, list.bodies + first, sim->flights[body].time, sim->tuning.graze_doubt, &scan, fresh);
        first += SIEVE_SIZE;
        if (LIKELY(first >= list.count)) return scan;
        sift(sim, body, first, touch_limit, sieve, fresh, variant);
    }
}

/* The gaps to the two neighbours on a line, and the times at which they close. The last two lanes repeat the first. */
ALWAYS_INLINE Scan scan_line(const Simulation *sim, uint32_t body, double touch_limit, const Variant variant)
{
    const Shell *shell = &sim->shells[body];
    const uint32_t *const sides = shell->neighbours;
    FlightLanes own = spread_flight(sim, body, variant);
    FlightLanes others = load_flights(sim, (uint32_t[]){sides[0], sides[1], sides[0], sides[1]}, variant);
    const Lanes zero = lanes_all(0), normal = {1, -1, 1, -1}, origin = lanes_greater(own.time, others.time);
    fly_to(sim, &own, origin, variant);
    fly_to(sim, &others, origin, variant);
    Lanes reach = own.radius + others.radius, closing = (others.velocity[0] - own.velocity[0]) * normal;
    if (variant.motion == MOTION_GROWING) {
        reach += (own.growth + others.growth) * origin;
        closing += own.growth + others.growth;
    }
    const Lanes shift = lanes_load_pairs(shell->laps, shell->laps) * sim->period[0];
    const Lanes gap = (own.position[0] - others.position[0] + shift) * normal - reach;
    const LaneMask obstacles = variant.motion == MOTION_STRAIGHT ? (LaneMask){0} : (LaneMask)others.radius < 0;
    const Lanes times = lanes_select(lanes_below(zero, closing) & ~obstacles,
                                     origin + lanes_greater(zero, gap / closing), lanes_all(INFINITY));
    const LaneMask touching = lanes_below(gap, lanes_all(touch_limit)) & ~obstacles;
    return (Scan){.prediction = {lesser(times[0], times[1]), sides[times[1] < times[0]]},
                  .touching = -(touching[0] + touching[1]),
                  .tied = (times[0] == times[1]) & (times[0] < INFINITY),
                  .obstacles = lanes_bits(obstacles) != 0};
}

/* A partner counts as touching below this gap, or this excess of squared distance over squared reach.
 * Only a fresh prediction counts them. */
typedef struct {
    double gap, excess;
} TouchLimits;

/* The first half of a prediction. The two after an impact overlap better if both are begun before either is ended. */
ALWAYS_INLINE void begin_scan(const Simulation *sim, uint32_t body, TouchLimits touch_limit, Sieve *sieve,
                              const bool fresh, const Variant variant)
{
    if (variant.dimension > 1) sift(sim, body, 0, touch_limit.excess, sieve, fresh, variant);
}

ALWAYS_INLINE Scan end_scan(const Simulation *sim, uint32_t body, TouchLimits touch_limit, Sieve *sieve,
                            const bool fresh, const Variant variant)
{
    Scan scan = variant.dimension == 1 ? scan_line(sim, body, touch_limit.gap, variant)
                                       : scan_neighbours(sim, body, touch_limit.excess, sieve, fresh, variant);
    if (UNLIKELY(scan.obstacles || sim->shells[body].near_walls != 0)) {
        Prediction prediction = scan.prediction;
        scan.touching += predict_obstacles(sim, body, scan.obstacles, touch_limit.gap, &prediction);
        scan.prediction = prediction;
        scan.runner_up = 0;
    }
    if (UNLIKELY(scan.tied)) {
        scan.prediction = predict_carefully(sim, body);
        scan.runner_up = 0;
    }
    return scan;
}

ALWAYS_INLINE void enqueue_scan(Simulation *sim, uint32_t body, const Scan *scan)
{
    const Event event = {scan->prediction.time, body, scan->prediction.partner, sim->serial};
    if (LIKELY(event.time < INFINITY)) queue_add_ranked(&sim->queue, event, scan->runner_up);
}
