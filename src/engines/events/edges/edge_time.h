/* When a pair next comes to an edge. Like a contact time, that is a function of the two flights and the pair's side. */
#pragma once

#include "engines/events/edges/edges.h"
#include "engines/events/prediction.h"

/* Of a body against its partner, without their oscillations. */
typedef struct {
    uint32_t body, partner;
    double origin;
    Vec3 separation, velocity;
    double least_speed; /* Below this, their relative speed is round-off. */
} PairMotion;

/* The first is at the nearest image, and the second at the one to which the tether runs. */
PairMotion well_motion(const Simulation *sim, uint32_t body, uint32_t partner, double time);
PairMotion tether_motion(const Simulation *sim, uint32_t body, const Tie *tie, double time);

/* The same with what bends it. */
Path path_of_pair(const Simulation *sim, const PairMotion *motion);

/* The gap at or below which a pair is at an edge of that size. */
double touching_at_edge(const Simulation *sim, const PairMotion *motion, double reach);

/* Offers the time at which a body comes to the edge of its well with a neighbour, in 2D or 3D. */
void offer_well(const Simulation *sim, uint32_t body, uint32_t partner, Prediction *prediction);

/* The same for each of its ties. */
void offer_ties(const Simulation *sim, uint32_t body, Prediction *prediction);

/* A lower bound on the time at which a body meets an edge of a neighbour or a tie. */
double earliest_edge(const Simulation *sim, uint32_t body);

/* The tether that an event of two bodies pulls taut, or NULL. It comes before a well's edge at the same distance. */
const Tie *tether_of_event(const Simulation *sim, const Event *event);

/* Whether the event is at an edge, and is not lost in round-off. */
bool is_at_edge(const Simulation *sim, const Event *event);

/* ---- Straight flights, which the fast loop works out for itself ---- */

ALWAYS_INLINE double origin_of_pair(const Simulation *sim, uint32_t body, uint32_t partner)
{
    return greater(sim->flights[body].time, sim->flights[partner].time);
}

/* A sphere about the partner, and the side of it that the body is on. */
typedef struct {
    double reach, growth;
    bool inside;
} Edge;

/* edges_kernel.c does the same sums, four at a time. */
ALWAYS_INLINE double straight_departure(Vec3 separation, Vec3 velocity, Edge edge)
{
    const double approach = vec3_dot(separation, velocity) - edge.reach * edge.growth;
    const double outrun = vec3_dot(velocity, velocity) - edge.growth * edge.growth, squared = edge.reach * edge.reach;
    if (!(outrun > 0)) return INFINITY;
    const double discriminant = approach * approach - outrun * (vec3_dot(separation, separation) - squared);
    const double scale = outrun * squared, sliding = square(SLIDING_CHORD) * scale;
    if (LIKELY(discriminant >= sliding)) return greater(0, (sqrt(discriminant) - approach) / outrun);
    return greater(0, (sqrt(greater(discriminant + sliding, square(FLATTEST_CHORD) * scale)) - approach) / outrun);
}

/* Both bodies fly freely and keep their sizes, and the nearest image is the one that counts. */
ALWAYS_INLINE bool is_plain_tie(const Simulation *sim, uint32_t body, const Tie *tie)
{
    const bool fall_alike = !signbit(sim->flights[body].radius) & !signbit(sim->flights[tie->partner].radius);
    return fall_alike & (sim->motion != MOTION_GROWING) & (tie->partner != body) &
           ((tie->link == NO_LINK) | (tie->length < sim->edges->half_period));
}

/* Along one axis, at the nearest image. */
typedef struct {
    double separation, velocity, speeds;
} AxisMotion;

ALWAYS_INLINE AxisMotion motion_along_axis(const Simulation *sim, const Flight *a, const Flight *b, double time, int k)
{
    const double since_a = time - a->time, since_b = time - b->time, gravity = sim->gravity[k];
    const double separation = (a->position.axis[k] + (a->velocity.axis[k] + gravity * (0.5 * since_a)) * since_a) -
                              (b->position.axis[k] + (b->velocity.axis[k] + gravity * (0.5 * since_b)) * since_b);
    const double velocity_a = a->velocity.axis[k] + gravity * since_a,
                 velocity_b = b->velocity.axis[k] + gravity * since_b;
    return (AxisMotion){separation - rint(separation * sim->inverse_period[k]) * sim->period[k],
                        velocity_a - velocity_b, fabs(velocity_a) + fabs(velocity_b)};
}

/* Two rods cannot pass each other. On a ring, two that are outside and part meet the long way round. */
ALWAYS_INLINE double delay_on_line(const Simulation *sim, AxisMotion motion, double reach, bool inside)
{
    const double distance = fabs(motion.separation), speed = fabs(motion.velocity);
    const bool parts = motion.separation * motion.velocity > 0;
    const double round_the_ring = sim->extent > 0 ? sim->period[0] - distance - reach : INFINITY;
    const double gaps[2][2] = {{distance - reach, round_the_ring}, {INFINITY, reach - distance}};
    return LIKELY(speed > SPEED_ROUND_OFF * motion.speeds) ? greater(0, gaps[inside][parts]) / speed : INFINITY;
}

ALWAYS_INLINE double time_of_plain_tie(const Simulation *sim, uint32_t body, const Tie *tie)
{
    const Flight *a = &sim->flights[body], *b = &sim->flights[tie->partner];
    const double origin = origin_of_pair(sim, body, tie->partner);
    const AxisMotion x = motion_along_axis(sim, a, b, origin, 0);
    if (tie->link == NO_LINK)
        return origin + delay_on_line(sim, x, well_between(sim, body, tie->partner).range * (a->radius + b->radius),
                                      is_inside(sim, body, tie->partner));
    const AxisMotion y = motion_along_axis(sim, a, b, origin, 1), z = motion_along_axis(sim, a, b, origin, 2);
    const Vec3 velocity = vec3(x.velocity, y.velocity, z.velocity);
    if (!(vec3_dot(velocity, velocity) > square(SPEED_ROUND_OFF * (x.speeds + y.speeds + z.speeds)))) return INFINITY;
    return origin +
           straight_departure(vec3(x.separation, y.separation, z.separation), velocity, (Edge){.reach = tie->length});
}
