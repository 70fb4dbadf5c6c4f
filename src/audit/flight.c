#include "audit/flight.h"

#include "audit/tolerances.h"
#include "math/scalar.h"

/* Drag is integrated in steps that each take this share of the speed, and not at all if it would need more. */
static const double drag_per_step = 0.02;
enum { MOST_STEPS = 100 };

typedef struct {
    Vec3 pull;
    double linear, quadratic; /* Drag for each unit of mass. */
} Forces;

static Vec3 acceleration_at(const Forces *forces, Vec3 velocity)
{
    return vec3_add_scaled(forces->pull, velocity, -(forces->linear + forces->quadratic * vec3_length(velocity)));
}

/* Classical Runge-Kutta, which is exact without drag. */
static void take_step(const Forces *forces, double step, Vec3 *travel, Vec3 *velocity)
{
    static const double nodes[] = {0, 0.5, 0.5, 1}, weights[] = {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6};
    const Vec3 first = *velocity;
    Vec3 acceleration = vec3(0, 0, 0);
    for (int k = 0; k < 4; k++) {
        const Vec3 stage = vec3_add_scaled(first, acceleration, nodes[k] * step);
        acceleration = acceleration_at(forces, stage);
        *travel = vec3_add_scaled(*travel, stage, weights[k] * step);
        *velocity = vec3_add_scaled(*velocity, acceleration, weights[k] * step);
    }
}

double departure_from_flight(const Judge *judge, const Body *first, const Body *last, double span)
{
    const Setup *setup = judge->setup;
    const BodyKind *kind = setup_kind(setup, first);
    if (kind->fixed || (setup->model == MODEL_EVENTS && setup->events.thermostat > 0)) return 0;
    const Forces forces = {vec3_add_scaled(setup->gravity, kind->force, 1 / first->mass),
                           kind->linear_drag / first->mass, kind->quadratic_drag / first->mass};
    const double pull = vec3_length(forces.pull), speed = vec3_length(first->velocity) + pull * span;
    const double drag_rate = forces.linear + 2 * forces.quadratic * speed,
                 steps = floor(drag_rate * span / drag_per_step) + 1;
    if (!(steps <= MOST_STEPS)) return 0;
    Vec3 travel = vec3(0, 0, 0), velocity = first->velocity;
    for (int n = 0; n < (int)steps; n++) take_step(&forces, span / steps, &travel, &velocity);

    const Vec3 miss = shortest_image(&setup->box, vec3_sub(vec3_sub(last->position, first->position), travel));
    const double twist = first->radius * vec3_length(vec3_sub(last->spin, first->spin));
    const double departure = vec3_length(miss) + (vec3_length(vec3_sub(last->velocity, velocity)) + twist) * span;

    /* Drag is integrated roughly by all models, and only where a path bends can a step err. */
    const bool is_fixed_step = judge->step > 0 || setup->rigid.rk4;
    const double share =
        is_fixed_step || drag_rate > 0 ? STEPPED_FLIGHT_TOLERANCE + drag_rate * judge->step : EXACT_FLIGHT_TOLERANCE;
    const double bend = (pull + drag_rate * speed) * span * (span + judge->step);
    const double covered = (speed + first->radius * vec3_length(first->spin)) * span;
    const double round_off =
        EXACT_FLIGHT_TOLERANCE * (covered + first->radius) + 1e3 * POSITION_ROUND_OFF * vec3_length(last->position);
    return departure > share * bend + round_off ? departure : 0;
}
