#include "engines/impulse/facts.h"

#include "engines/impulse/contacts.h"
#include "engines/impulse/resistance.h"
#include "engines/impulse/tie_rows.h"
#include "engines/impulse/walls.h"

/* What its contacts do to a body. In 1D and 2D only the first is stored, with the torque in its z. */
typedef struct {
    Vec3 force, torque;
} Load;

static Load load_of(const Stepper *stepper, Party body)
{
    const Vec3 *loads = stepper->scratch;
    if (stepper->setup->dimension == 3) return (Load){loads[2 * (size_t)body], loads[2 * (size_t)body + 1]};
    return (Load){vec3(loads[body].x, loads[body].y, 0), vec3(0, 0, loads[body].z)};
}

static void add_load(Stepper *stepper, Party body, Vec3 force, Vec3 outwards)
{
    Vec3 *loads = stepper->scratch;
    const bool spatial = stepper->setup->dimension == 3;
    const size_t first = spatial ? 2 * (size_t)body : (size_t)body, second = first + spatial;
    loads[first] = vec3_add(loads[first], force);
    loads[second] = vec3_add_scaled(loads[second], vec3_cross(outwards, force), stepper->bodies.items[body].radius);
}

/* Only in 3D. */
static void add_wrench(Stepper *stepper, Party party, Wrench wrench)
{
    if (party == NO_PARTY || !is_free(stepper, party)) return;
    Vec3 *load = (Vec3 *)stepper->scratch + 2 * (size_t)party;
    load[0] = vec3_add(load[0], wrench.force);
    load[1] = vec3_add(load[1], wrench.torque);
}

static void add_tie_loads(Stepper *stepper, const Tie *tie)
{
    Wrench loads[2];
    impulse_tie_loads(stepper, tie, loads);
    for (int k = 0; k < 2; k++) add_wrench(stepper, tie->parties[k], loads[k]);
}

/* Leaves them in the stepper's scratch space. */
static void sum_loads(Stepper *stepper)
{
    Vec3 *loads = stepper->scratch;
    const size_t count = stepper->bodies.count * (stepper->setup->dimension == 3 ? 2 : 1);
    for (size_t i = 0; i < count; i++) loads[i] = vec3(0, 0, 0);
    for (size_t i = 0; i < stepper->contacts.count; i++) {
        const Contact *contact = &stepper->contacts.items[i];
        if (!contact->loaded) continue;
        const Pair pair = contact->pair;
        const Vec3 force = contact_force(stepper, contact), normal = touch_at(stepper, pair, 0).normal;
        add_load(stepper, pair.a, force, vec3_scale(normal, -1));
        if (is_free(stepper, pair.b)) add_load(stepper, pair.b, vec3_scale(force, -1), normal);
        if (!stepper->scales.resists) continue;
        const Vec3 torque = resisting_torque(stepper, contact, vec3_dot(force, normal));
        add_wrench(stepper, pair.a, (Wrench){.torque = torque});
        add_wrench(stepper, pair.b, (Wrench){.torque = vec3_scale(torque, -1)});
    }
    for (size_t i = 0; has_ties(stepper) && i < stepper->ties->count; i++) {
        if (!stepper->ties->items[i].state->broken) add_tie_loads(stepper, &stepper->ties->items[i]);
    }
}

static bool is_noisy(const Stepper *stepper, Party body)
{
    return is_supported(stepper, body) || stepper->scales.has.drag ||
           (is_tied(stepper, body) && stepper->contacts.count > 0);
}

static double least_speed(const Stepper *stepper, Party body)
{
    const Scales *scales = &stepper->scales;
    const double round_off = is_tied(stepper, body)
                                 ? STILL_UNDER_DRAG * greater(stepper->peak_speed, scales->acceleration * scales->step)
                                 : STILL_ROUND_OFF * stepper->peak_speed;
    if (!is_noisy(stepper, body)) return round_off;
    return greater(STILL_SHARE * scales->acceleration * scales->step,
                   scales->has.drag ? STILL_UNDER_DRAG * stepper->peak_speed : round_off);
}

static double speed_round_off(const Stepper *stepper, Party body)
{
    const double hop = is_supported(stepper, body) ? stepper->scales.acceleration * stepper->scales.step : 0;
    return STILL_ROUND_OFF * greater(stepper->peak_speed, hop);
}

static double least_acceleration(const FactReader *reader, double speed)
{
    const Scales *scales = &reader->stepper->scales;
    return 2 * (reader->to_round_off ? speed / scales->step : STILL_SHARE * scales->acceleration);
}

/* Ties alone are solved exactly, so they leave far less noise than contacts do. */
static double least_tied_acceleration(const FactReader *reader, Party party, double speed)
{
    const double own = speed / reader->stepper->scales.step;
    return is_noisy(reader->stepper, party) ? greater(least_acceleration(reader, speed), own) : own;
}

static void read_body(void *context, size_t index, BodyFacts *facts)
{
    FactReader *reader = context;
    Stepper *stepper = reader->stepper;
    const Party party = (Party)index;
    const Body *body = &stepper->bodies.items[index];
    *facts = (BodyFacts){.position = body->position,
                         .velocity = body->velocity,
                         .spin = body->spin,
                         .acceleration = acceleration_of(stepper, party),
                         .mass = body->mass,
                         .radius = body->radius,
                         .id = body->id,
                         .kind = body->kind,
                         .least_speed = (reader->to_round_off ? speed_round_off : least_speed)(stepper, party)};
    const double inertia = inertia_of(stepper, party);
    if (inertia > 0) facts->spin_rate = vec3_scale(stepper->applied[body->kind].torque, 1 / inertia);
    if (!is_supported(stepper, party) && !is_tied(stepper, party)) return;
    if (!reader->has_loads) sum_loads(stepper);
    reader->has_loads = true;
    const Load load = load_of(stepper, party);
    facts->acceleration = vec3_add_scaled(facts->acceleration, load.force, 1 / body->mass);
    if (inertia > 0) facts->spin_rate = vec3_add_scaled(facts->spin_rate, load.torque, 1 / inertia);
    facts->least_acceleration = is_tied(stepper, party) ? least_tied_acceleration(reader, party, facts->least_speed)
                                                        : least_acceleration(reader, facts->least_speed);
}

static void read_piston(void *context, size_t index, PistonFacts *facts)
{
    const FactReader *reader = context;
    const Stepper *stepper = reader->stepper;
    const Wall *wall = &stepper->setup->walls[index];
    const Party party = party_of_wall(stepper, index);
    double force = wall->force - wall->drag * stepper->wall_states[index].speed;
    for (size_t i = 0; is_supported(stepper, party) && i < stepper->contacts.count; i++) {
        const Contact *contact = &stepper->contacts.items[i];
        if (contact->pair.b == party && contact->loaded)
            force -= vec3_dot(contact_force(stepper, contact), wall->normal);
    }
    for (uint32_t end = is_tied(stepper, party) ? knot_of(stepper, party)->first_end : NO_END; end != NO_END;
         end = next_end(stepper, end)) {
        Wrench loads[2];
        impulse_tie_loads(stepper, tie_at(stepper, end), loads);
        force += vec3_dot(loads[1].force, wall->normal);
    }
    *facts = (PistonFacts){.state = stepper->wall_states[index],
                           .acceleration = force / wall->mass,
                           .least_speed = (reader->to_round_off ? speed_round_off : least_speed)(stepper, party)};
    if (is_supported(stepper, party)) facts->least_acceleration = least_acceleration(reader, facts->least_speed);
}

/* A contact that has yet to be solved has no force, so nothing can be told of it. */
static bool all_contacts(void *context, ContactTest *test, const void *test_context)
{
    const Stepper *stepper = ((const FactReader *)context)->stepper;
    for (size_t i = 0; i < stepper->contacts.count; i++) {
        const Contact *contact = &stepper->contacts.items[i];
        if (contact->since_the_start) return false;
        const int64_t other = contact->pair.b >= 0 ? contact->pair.b : id_of(stepper, contact->pair.b);
        if (contact->loaded && !test(test_context, &(ContactFacts){contact->pair.a, other, contact->slipping}))
            return false;
    }
    return true;
}

RunFacts impulse_facts(FactReader *reader)
{
    Stepper *stepper = reader->stepper;
    return (RunFacts){.setup = stepper->setup,
                      .time = stepper->tally.time,
                      .will_pour = flow_next_turn(&stepper->flow, stepper->setup) < INFINITY,
                      .resists_rolling = stepper->scales.resists,
                      .resists_twisting = stepper->scales.resists,
                      .links = stepper->ties != NULL ? stepper->ties->states : NULL,
                      .weld_count = weld_count(stepper),
                      .body_count = stepper->bodies.count,
                      .engine = reader,
                      .read_body = read_body,
                      .all_contacts = all_contacts,
                      .witness = &stepper->witness,
                      .read_piston = read_piston};
}

bool impulse_at_rest(Stepper *stepper)
{
    /* This is asked at every step, and one moving body saves the pass over the contacts. */
    for (Party i = 0; i < (Party)stepper->bodies.count; i++) {
        if (is_free(stepper, i) && vec3_length(stepper->bodies.items[i].velocity) > least_speed(stepper, i))
            return false;
    }
    const RunFacts facts = impulse_facts(&(FactReader){.stepper = stepper});
    return run_is_at_rest(&facts);
}

bool impulse_has_finished(Stepper *stepper)
{
    const RunFacts facts = impulse_facts(&(FactReader){.stepper = stepper});
    return run_has_finished(&facts);
}
