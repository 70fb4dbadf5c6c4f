/* A body's next event, found four neighbours at a time and without branches. For the fast loop only.
 *
 * The contact times have the same bits as next_contact's. They include the approaches that it leaves out as
 * round-off; those are weeded out when they come due. */
#pragma once

#include "engines/events/forecast.h"
#include "engines/events/shells.h"

/* What a copy of the fast loop is compiled for. A more general one gives the same bits, as it only adds zeros. */
typedef struct {
    int dimension;
    MotionKind motion;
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
    Lanes separation[3], velocity[3], reach, growth;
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

/* The time to each contact, or NaN for none. `excess` gets the squared distance less the squared reach. */
ALWAYS_INLINE Lanes contact_delays(const PairLanes *pair, Lanes *excess, const Variant variant)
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

    *excess = dot_lanes(pair->separation, pair->separation, variant) - reach_squared;
    Lanes discriminant = approach * approach - outrun * *excess;
    const LaneMask far = lanes_below(FAR_EXCESS * reach_squared, *excess);
    if (UNLIKELY(lanes_bits(far) != 0)) discriminant = lanes_select(far, far_discriminant(pair, variant), discriminant);
    const Lanes delay = lanes_greater(zero, *excess / (lanes_sqrt(discriminant) - approach));
    return (Lanes)((LaneMask)delay | ~closing);
}

/* `fresh` says that the owner's flight starts at the frontier, and so after all the others. */
ALWAYS_INLINE Lanes contact_times(const Simulation *sim, FlightLanes own, FlightLanes others, Lanes *excess,
                                  const bool fresh, const Variant variant)
{
    const Lanes origin = fresh ? own.time : lanes_greater(own.time, others.time);
    if (!fresh) fly_to(sim, &own, origin, variant);
    fly_to(sim, &others, origin, variant);
    PairLanes pair = {.reach = own.radius + others.radius};
    if (variant.motion == MOTION_GROWING) {
        pair.growth = own.growth + others.growth;
        pair.reach += pair.growth * origin;
    }
    for (int k = 0; k < variant.dimension; k++) {
        const Lanes separation = own.position[k] - others.position[k];
        pair.velocity[k] = own.velocity[k] - others.velocity[k];
        const Lanes at_frontier = fresh ? separation : separation + pair.velocity[k] * (sim->frontier - origin);
        pair.separation[k] = separation - lanes_round(at_frontier * sim->inverse_period[k]) * sim->period[k];
    }
    return origin + contact_delays(&pair, excess, variant);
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
    const Shell *shell = &sim->shells[body];
    const Flight *flight = &sim->flights[body];
    const StateLanes state = state_at(sim, flight, sim->frontier, variant);
    const Lanes offset = nearest_copy(sim, state.position - lanes_load_vector(&shell->centre));
    const double growth = growth_in(sim, body, variant), room = shell->radius - flight->radius;
    if (variant.motion == MOTION_STRAIGHT || sim->motion == MOTION_STRAIGHT)
        return sim->frontier + time_within(offset, state.velocity, 0.999 * room);
    return sim->frontier + time_within_bent(offset, state.velocity, lanes_load(sim->gravity), sim->gravity_size, growth,
                                            room - growth * sim->frontier);
}

/* A forecast, and how many partners are as good as touching the body. */
typedef struct {
    Forecast forecast;
    int64_t touching;
    bool tied, obstacles; /* Two neighbours come at once; some neighbours do not fall freely. */
} Prospect;

/* `crowding` is a gap on a line, and elsewhere an excess. */
ALWAYS_INLINE Prospect scan_neighbours(const Simulation *sim, uint32_t body, double crowding, const bool fresh,
                                       const Variant variant)
{
    const NeighbourList list = neighbours_of(&sim->shells[body]);
    const FlightLanes own = spread_flight(sim, body, variant);
    const double renewal = renewal_time(sim, body, variant);
    Lanes earliest = lanes_all(INFINITY);
    LaneMask slots = {0}, slot = {0, 1, 2, 3}, touching = {0}, tied = {0}, signs = {0};
    for (uint32_t k = 0; k < list.count; k += LANE_COUNT, slot += LANE_COUNT) {
        FlightLanes others = load_flights(sim, list.bodies + k, variant);
        if (variant.motion != MOTION_STRAIGHT) {
            signs |= (LaneMask)others.radius;
            others.radius = lanes_select((LaneMask)others.radius < 0, lanes_all(NAN), others.radius);
        }
        Lanes excess;
        const Lanes times = contact_times(sim, own, others, &excess, fresh, variant);
        if (fresh) touching -= lanes_below(excess, lanes_all(crowding));
        tied |= lanes_equal(times, earliest);
        slots = (LaneMask)lanes_select(lanes_below(times, earliest), (Lanes)slot, (Lanes)slots);
        earliest = lanes_lesser(times, earliest);
    }
    const Lanes of_pairs = lanes_lesser(lanes_evens(earliest, earliest), lanes_odds(earliest, earliest));
    const Lanes first = lanes_lesser(lanes_lows(of_pairs, of_pairs), lanes_highs(of_pairs, of_pairs));
    const unsigned winners = lanes_bits(lanes_equal(earliest, first));
    const uint32_t winner = list.bodies[slots[__builtin_ctz(winners)]];
    const bool meets = first[0] <= renewal;
    return (Prospect){.forecast = {lesser(first[0], renewal), winner | -(uint32_t)!meets},
                      .touching = (touching[0] + touching[1]) + (touching[2] + touching[3]),
                      .tied = (first[0] < INFINITY) & ((lanes_bits(tied) | (winners & (winners - 1))) != 0),
                      .obstacles = lanes_bits(signs) != 0};
}

/* The gap to a neighbour on a line, and the time at which it closes. */
ALWAYS_INLINE Prospect scan_line(const Simulation *sim, uint32_t body, double crowding, const Variant variant)
{
    const Shell *shell = &sim->shells[body];
    const Flight *own = &sim->flights[body];
    double times[2];
    Prospect prospect = {0};
    for (int side = 0; side < 2; side++) {
        const Flight *other = &sim->flights[shell->neighbours[side]];
        const double origin = greater(own->time, other->time), normal = side == 0 ? 1 : -1;
        const StateLanes a = state_at(sim, own, origin, variant), b = state_at(sim, other, origin, variant);
        const double growth = growth_in(sim, body, variant) + growth_in(sim, shell->neighbours[side], variant);
        const double reach = own->radius + other->radius + growth * origin;
        const double gap = (a.position[0] - b.position[0] + shell->laps[side] * sim->period[0]) * normal - reach;
        const double closing = growth - (a.velocity[0] - b.velocity[0]) * normal;
        const bool falls = variant.motion == MOTION_STRAIGHT || !signbit(other->radius);
        const LaneMask closes = lanes_below(lanes_all(0), lanes_all(falls ? closing : 0));
        times[side] = lanes_select(closes, lanes_all(origin + greater(0, gap / closing)), lanes_all(INFINITY))[0];
        prospect.touching += falls && gap < crowding;
        prospect.obstacles |= !falls;
    }
    prospect.forecast = (Forecast){lesser(times[0], times[1]), shell->neighbours[times[1] < times[0]]};
    prospect.tied = (times[0] == times[1]) & (times[0] < INFINITY);
    return prospect;
}

/* `gap` is that below which a partner counts as touching. Only a fresh forecast counts them. */
ALWAYS_INLINE Prospect look_ahead(const Simulation *sim, uint32_t body, double gap, double longest_reach,
                                  const bool fresh, const Variant variant)
{
    Prospect prospect = variant.dimension == 1
                            ? scan_line(sim, body, gap, variant)
                            : scan_neighbours(sim, body, gap * (2 * longest_reach + gap), fresh, variant);
    if (UNLIKELY(prospect.obstacles || sim->shells[body].near_walls != 0)) {
        Forecast forecast = prospect.forecast;
        prospect.touching += forecast_obstacles(sim, body, prospect.obstacles, gap, &forecast);
        prospect.forecast = forecast;
    }
    if (UNLIKELY(prospect.tied)) prospect.forecast = forecast_carefully(sim, body);
    return prospect;
}
