#include "engines/impulse/ending.h"

#include "engines/impulse/contacts.h"

/* Proving that no two bodies will meet takes the square of their number. */
enum { MOST_BODIES_TO_PAIR = 20000 };

static const double still = 1e-3; /* Of the acceleration, and of the speed that it gives in a step. */

static double still_speed(const Stepper *stepper)
{
    const Scales *scales = &stepper->scales;
    return greater(still * scales->acceleration * scales->step,
                   (scales->has_drag ? 1e-6 : 1e-11) * stepper->peak_speed);
}

/* The acceleration of each body with its lasting contacts counted, in the stepper's scratch space. */
static const Vec3 *net_accelerations(Stepper *stepper)
{
    Vec3 *net = stepper->scratch;
    for (Party i = 0; i < (Party)stepper->bodies.count; i++) net[i] = acceleration_of(stepper, i);
    for (size_t i = 0; i < stepper->contacts.count; i++) {
        const Contact *contact = &stepper->contacts.items[i];
        const Pair pair = contact->pair;
        const Vec3 force = vec3_scale(contact->impulse, 2 / stepper->scales.step);
        net[pair.a] = vec3_add_scaled(net[pair.a], force, inverse_mass_of(stepper, pair.a));
        if (pair.b >= 0) net[pair.b] = vec3_add_scaled(net[pair.b], force, -inverse_mass_of(stepper, pair.b));
    }
    return net;
}

static bool is_still(const Stepper *stepper, Party body)
{
    return vec3_length(stepper->bodies.items[body].velocity) <= still_speed(stepper);
}

static bool is_balanced(const Stepper *stepper, Party body, Vec3 net)
{
    return vec3_length(net) <= 2 * still * vec3_length(acceleration_of(stepper, body)) ||
           (is_supported(stepper, body) && vec3_length(net) <= 2 * still * stepper->scales.acceleration);
}

static bool will_pour(const Stepper *stepper)
{
    return flow_next_turn(&stepper->flow, stepper->setup) < INFINITY;
}

bool impulse_at_rest(Stepper *stepper)
{
    const Party count = (Party)stepper->bodies.count;
    if (will_pour(stepper)) return false;
    for (Party i = 0; i < count; i++) {
        if (!is_still(stepper, i)) return false;
    }
    const Vec3 *net = net_accelerations(stepper);
    for (Party i = 0; i < count; i++) {
        if (!is_balanced(stepper, i, net[i])) return false;
    }
    return true;
}

static Vec3 lasting_velocity(const Stepper *stepper, Party body, const Vec3 *net)
{
    const bool settled = (is_supported(stepper, body) || stepper->scales.has_drag) && is_still(stepper, body);
    return settled && is_balanced(stepper, body, net[body]) ? vec3(0, 0, 0) : stepper->bodies.items[body].velocity;
}

static Vec3 lasting_acceleration(const Stepper *stepper, Party body, const Vec3 *net)
{
    return is_balanced(stepper, body, net[body]) ? vec3(0, 0, 0) : net[body];
}

static bool stays_put(const Stepper *stepper, Party party, const Vec3 *net)
{
    if (party < 0) return !wall_moves(&stepper->setup->walls[wall_index(party)]);
    return vec3_is_zero(lasting_velocity(stepper, party, net)) && is_balanced(stepper, party, net[party]);
}

/* A contact lasts as it is if both sides stay put, or if a body glides or rolls alone on a flat wall. */
static bool is_steady(const Stepper *stepper, const Contact *contact, const Vec3 *net)
{
    const Pair pair = contact->pair;
    if (contact->since_the_start) return false;
    if (!contact->loaded || (stays_put(stepper, pair.a, net) && stays_put(stepper, pair.b, net))) return true;
    if (pair.b >= 0) return stepper->scales.acceleration == 0;
    const Wall *wall = &stepper->setup->walls[wall_index(pair.b)];
    /* In the step of a landing the contact also stops the body, and that part of its force will not last. */
    const bool has_landed =
        fabs(vec3_dot(net[pair.a], wall->normal)) <= 2 * still_speed(stepper) / stepper->scales.step;
    return wall->shape == WALL_HALF_SPACE && wall->amplitude == 0 && !contact->slipping && has_landed;
}

static bool moves_across_a_period(const Stepper *stepper, const Approach *approach)
{
    for (int k = 0; k < 3; k++) {
        const bool moves = fabs(approach->velocity.axis[k]) > approach->noise || approach->acceleration.axis[k] != 0;
        if (moves && stepper->setup->box.boundary[k] == BOUNDARY_PERIODIC) return true;
    }
    return stepper->scales.periodic && approach->growth > 0;
}

static bool may_meet(const Stepper *stepper, Pair pair, const Vec3 *net)
{
    const Contact *contact = find_contact(stepper, pair);
    if (is_held(contact) && contact->loaded && stepper->scales.acceleration > 0) return false;
    Approach approach = impulse_approach(stepper, pair, 0);
    approach.velocity = lasting_velocity(stepper, pair.a, net);
    approach.acceleration = lasting_acceleration(stepper, pair.a, net);
    if (pair.b >= 0) {
        approach.velocity = vec3_sub(approach.velocity, lasting_velocity(stepper, pair.b, net));
        approach.acceleration = vec3_sub(approach.acceleration, lasting_acceleration(stepper, pair.b, net));
    }
    if (approach.wall != NULL && approach.wall->shape == WALL_HALF_SPACE) {
        /* A shaking wall may be anywhere in its stroke. */
        Wall farthest = *approach.wall;
        approach.reach += fabs(farthest.amplitude);
        farthest.amplitude = 0;
        approach.wall = &farthest;
        const bool in_stroke = approach.reach > stepper->bodies.items[pair.a].radius &&
                               impulse_touch(&stepper->setup->box, &approach, 0).gap < 0;
        return in_stroke || impulse_open_touch(&approach, INFINITY) < INFINITY;
    }
    if (moves_across_a_period(stepper, &approach)) return true;
    if (approach.wall != NULL) {
        const Vec3 middle = segment_ball(approach.wall).centre;
        approach.offset = vec3_add(middle, nearest_image(&stepper->setup->box, vec3_sub(approach.offset, middle)));
    }
    return impulse_open_touch(&approach, INFINITY) < INFINITY;
}

static bool heads_for_a_sink(const Stepper *stepper, Party body, const Vec3 *net)
{
    const Vec3 position = stepper->bodies.items[body].position, velocity = lasting_velocity(stepper, body, net);
    const Vec3 acceleration = lasting_acceleration(stepper, body, net);
    for (size_t s = 0; s < stepper->setup->sink_count; s++) {
        const Sink *sink = &stepper->setup->sinks[s];
        bool reachable = true;
        for (int k = 0; k < stepper->setup->dimension; k++) {
            const double v = velocity.axis[k], a = acceleration.axis[k];
            const bool laps = stepper->setup->box.boundary[k] == BOUNDARY_PERIODIC && (v != 0 || a != 0);
            if (position.axis[k] < sink->min.axis[k]) reachable &= laps || v > 0 || a > 0;
            if (position.axis[k] > sink->max.axis[k]) reachable &= laps || v < 0 || a < 0;
        }
        if (reachable) return true;
    }
    return false;
}

/* Drag bends paths and changes who catches up with whom. So only a lone body on a straight line, or one that falls
 * where nothing else is, can be followed to the end before it has stopped. */
static bool is_foreseeable(const Stepper *stepper, Party body, const Vec3 *net)
{
    const BodyKind *kind = kind_of(stepper, body);
    if (kind->linear_drag == 0 && kind->quadratic_drag == 0) return true;
    return stays_put(stepper, body, net) || (stepper->bodies.count == 1 && stepper->setup->wall_count == 0);
}

bool impulse_has_finished(Stepper *stepper)
{
    const Party count = (Party)stepper->bodies.count;
    if (will_pour(stepper)) return false;
    const Vec3 *net = net_accelerations(stepper);
    for (size_t i = 0; i < stepper->contacts.count; i++) {
        if (!is_steady(stepper, &stepper->contacts.items[i], net)) return false;
    }
    bool all_stay = !stepper->scales.has_growth;
    for (Party i = 0; i < count; i++) {
        if (!is_free(stepper, i)) continue;
        if (!is_foreseeable(stepper, i, net) || heads_for_a_sink(stepper, i, net)) return false;
        for (size_t w = 0; w < stepper->setup->wall_count; w++) {
            if (may_meet(stepper, (Pair){i, (Party)wall_id(w)}, net)) return false;
        }
        all_stay &= stays_put(stepper, i, net);
    }
    if (all_stay || count > MOST_BODIES_TO_PAIR) return all_stay;
    for (Party apart = 1; apart < count; apart++) {
        for (Party i = 0; i + apart < count; i++) {
            const Pair pair = pair_of(stepper, i, i + apart);
            if (is_free(stepper, pair.a) && may_meet(stepper, pair, net)) return false;
        }
    }
    return true;
}
