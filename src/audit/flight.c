/* Newton's law for a body that touches nothing. */
#include "audit/checks.h"
#include "audit/leg.h"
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

/* Classical Runge-Kutta. */
static void take_step(const Forces *forces, double step, Vec3 *position, Vec3 *velocity)
{
    static const double nodes[] = {0, 0.5, 0.5, 1}, weights[] = {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6};
    const Vec3 first = *velocity;
    Vec3 acceleration = vec3(0, 0, 0);
    for (int k = 0; k < 4; k++) {
        const Vec3 stage = vec3_add_scaled(first, acceleration, nodes[k] * step);
        acceleration = acceleration_at(forces, stage);
        *position = vec3_add_scaled(*position, stage, weights[k] * step);
        *velocity = vec3_add_scaled(*velocity, acceleration, weights[k] * step);
    }
}

/* Where gravity, its force and its drag take a body. */
typedef struct {
    Body body;
    double speed, pull; /* The most that it has of each. */
    double drag_rate;
} Flight;

/* False if the drag is too strong to follow. */
static bool fly(const Setup *setup, const Body *body, double span, Flight *flight)
{
    const BodyKind *kind = setup_kind(setup, body);
    const Forces forces = {vec3_add_scaled(setup->gravity, kind->force, 1 / body->mass), kind->linear_drag / body->mass,
                           kind->quadratic_drag / body->mass};
    const double pull = vec3_length(forces.pull), speed = vec3_length(body->velocity) + pull * span;
    *flight = (Flight){*body, speed, pull, forces.linear + 2 * forces.quadratic * speed};
    Body *end = &flight->body;
    end->angle += body->spin.z * span;
    if (flight->drag_rate == 0) {
        end->position = vec3_add_scaled(body->position, vec3_add_scaled(body->velocity, forces.pull, span / 2), span);
        end->velocity = vec3_add_scaled(body->velocity, forces.pull, span);
        return true;
    }
    const double steps = floor(flight->drag_rate * span / drag_per_step) + 1;
    if (!(steps <= MOST_STEPS)) return false;
    for (int n = 0; n < (int)steps; n++) take_step(&forces, span / steps, &end->position, &end->velocity);
    return true;
}

/* How far the body ends from its flight, or 0 if that is within the model's error. A wrong velocity counts as the
 * distance that it would cover in the same time. */
static double departure_from_flight(const Judge *judge, const Body *first, const Body *last, double time, double span)
{
    const Setup *setup = judge->setup;
    Flight flight;
    if (!fly(setup, first, span, &flight)) return 0;
    const Vec3 miss = shortest_image(&setup->box, vec3_sub(last->position, flight.body.position));
    const double turn = setup->dimension == 2 ? fabs(nearest_angle(last->angle - flight.body.angle)) : 0;
    const double twist = first->radius * vec3_length(vec3_sub(last->spin, first->spin));
    const double departure = vec3_length(miss) + first->radius * turn +
                             (vec3_length(vec3_sub(last->velocity, flight.body.velocity)) + twist) * span;

    /* Drag is integrated roughly by all models, and only where a path bends can a step err. */
    const bool is_rough = judge->step > 0 || setup->rigid.rk4 || flight.drag_rate > 0;
    const double share = is_rough ? STEPPED_FLIGHT_TOLERANCE + flight.drag_rate * judge->step : EXACT_FLIGHT_TOLERANCE;
    const bool has_strides = setup->model == MODEL_SPRING && flight.drag_rate > 0;
    const double step = greater(has_strides ? DRAG_IN_A_STRIDE / flight.drag_rate : 0, judge->step);
    const double bend = (flight.pull + flight.drag_rate * flight.speed) * span * (span + step);
    const double speed = flight.speed + first->radius * vec3_length(first->spin);
    const double round_off = EXACT_FLIGHT_TOLERANCE * (speed * span + first->radius) +
                             1e3 * POSITION_ROUND_OFF * (vec3_length(last->position) + speed * time);
    /* As `rigid` makes some contacts last, it may stop a slow body that only touches them, with no event. */
    const double push = flight.pull + atlas_survey(setup)->piston_force / first->mass;
    const bool may_capture = setup->model == MODEL_RIGID && !judge->is_calm;
    const double capture = may_capture ? EXACT_CAPTURE_SPEED * sqrt(push * first->radius) * span : 0;
    return departure > share * bend + round_off + capture ? departure : 0;
}

static bool only_flies_and_bounces(const Judge *judge, const Bearing *bearing)
{
    return !bearing->has_lasting_contact && (judge->is_exact || !bearing->has_impact);
}

/* From its latest known state to a later one. */
static void check_flight(const AuditWindow *window, const Judge *judge, Bearing *bearing, const Body *next, double time,
                         Finding *first)
{
    const double span = time - bearing->latest_time;
    if (!(span >= 0)) return;
    const double departure = departure_from_flight(judge, &bearing->latest, next, time, span);
    if (departure > 0 && (judge->is_exact || was_alone(window, judge->setup, next->id, next->id)))
        finding_note(first, (Finding){FINDING_FLIGHT, time, {next->id, next->id}, departure, 0});
}

static Body in_state(Body body, const carom_state *state)
{
    for (int k = 0; k < 3; k++) {
        body.position.axis[k] = state->position[k];
        body.velocity.axis[k] = state->velocity[k];
        body.spin.axis[k] = state->spin[k];
    }
    body.angle = state->angle;
    return body;
}

static void check_flights_to(AuditWindow *window, const Judge *judge, const WindowEvent *event, Finding *first)
{
    for (size_t k = 0; k < event->party_count; k++) {
        const carom_party *party = &window->parties[event->first_party + k];
        Bearing *bearing = bearing_of(window, party->id);
        if (bearing == NULL || isnan(bearing->latest_time)) continue;
        const Body before = in_state(bearing->latest, &party->before);
        check_flight(window, judge, bearing, &before, event->time, first);
        bearing->latest = in_state(bearing->latest, &party->after);
        bearing->latest_time = event->time;
    }
}

static bool may_reach_a_sink(const Setup *setup, const Leg *leg)
{
    for (const Sink *sink = setup->sinks; sink < setup->sinks + setup->sink_count; sink++) {
        Bounds region = {sink->min, sink->max};
        for (int k = 0; k < 3; k++) {
            region.min.axis[k] -= k < setup->dimension ? leg->uncertainty : INFINITY;
            region.max.axis[k] += k < setup->dimension ? leg->uncertainty : INFINITY;
        }
        if (bounds_meet(&setup->box, &leg->bounds, &region)) return true;
    }
    return false;
}

/* A sink may act some steps late, so the flight is followed back that far too. */
static void check_vanished(const AuditWindow *window, const Judge *judge, const Body *body, Finding *first)
{
    const Setup *setup = judge->setup;
    const double from = window->first.time, to = window->last.time;
    Flight flight;
    if (window_lists_body(window, body->id) || !fly(setup, body, to - from, &flight)) return;
    const PathRules rules = path_rules(setup, false);
    const Knot knots[] = {knot_of(body, from), knot_of(&flight.body, to)};
    Leg leg = leg_between(&rules, body, &knots[0], &knots[1]);
    leg.uncertainty += setup->model == MODEL_SPRING ? flight.speed * STEPS_FOR_A_SINK * judge->step : 0;
    if (!may_reach_a_sink(setup, &leg) && leg_is_alone(window, setup, &leg, body->id))
        finding_note(first, (Finding){FINDING_VANISHED, to, {body->id, body->id}, 0, 0});
}

void check_flights(AuditWindow *window, const Judge *judge, Finding *first)
{
    const Setup *setup = judge->setup;
    const BodyList *bodies = &window->last.bodies, *earlier = &window->first.bodies;
    if (setup->model == MODEL_EVENTS && setup->events.thermostat > 0) return;
    for (size_t i = 0; i < bodies->count; i++) {
        const Body *start = snapshot_find(&window->first, bodies->items[i].id);
        Bearing *bearing = &window->bearings[i];
        const bool flies = start != NULL && !setup_kind(setup, start)->fixed && only_flies_and_bounces(judge, bearing);
        bearing->latest_time = flies ? window->first.time : NAN;
        if (flies) bearing->latest = *start;
    }
    for (size_t i = 0; i < window->event_count; i++) check_flights_to(window, judge, &window->events[i], first);
    for (size_t i = 0; i < bodies->count; i++)
        check_flight(window, judge, &window->bearings[i], &bodies->items[i], window->last.time, first);
    for (const Body *body = earlier->items; body < earlier->items + earlier->count; body++)
        if (snapshot_find(&window->last, body->id) == NULL) check_vanished(window, judge, body, first);
}
