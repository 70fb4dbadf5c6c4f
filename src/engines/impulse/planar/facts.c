#include "engines/impulse/planar/facts.h"

#include "engines/impulse/planar/flight.h"
#include "space/flow.h"

static double least_speed(const Planar *planar, const Party *party)
{
    const double round_off = STILL_ROUND_OFF * planar->peak_speed;
    if (!party->supported && !planar->has.drag) return round_off;
    return greater(planar_still_speed(planar), planar->has.drag ? STILL_UNDER_DRAG * planar->peak_speed : round_off);
}

static double least_acceleration(const Planar *planar, const Party *party)
{
    return party->supported ? 2 * least_speed(planar, party) / planar->scales.step : 0;
}

static void read_body(void *engine, size_t index, BodyFacts *facts)
{
    const Planar *planar = engine;
    const uint32_t own = (uint32_t)(planar->first_body + index);
    const Party *party = &planar->parties[own];
    const Body body = planar_body(planar, own);
    const Twist free = {party->pull, planar->applied[party->kind].torque.z * party->inverse_inertia};
    const Twist acceleration = party->supported ? party->acceleration : free;
    *facts = (BodyFacts){.position = body.position,
                         .velocity = body.velocity,
                         .spin = body.spin,
                         .acceleration = vec2_in_space(acceleration.linear),
                         .spin_rate = vec3(0, 0, acceleration.angular),
                         .angle = body.angle,
                         .mass = body.mass,
                         .radius = body.radius,
                         .id = body.id,
                         .kind = body.kind,
                         .least_speed = least_speed(planar, party),
                         .least_acceleration = least_acceleration(planar, party)};
}

static void read_piston(void *engine, size_t wall, PistonFacts *facts)
{
    const Planar *planar = engine;
    const Party *party = &planar->parties[wall + 1];
    *facts = (PistonFacts){.state = {.offset = party->angle, .speed = planar->movers[wall + 1].twist.angular},
                           .acceleration = party->supported ? party->acceleration.angular
                                                            : planar->setup->walls[wall].force / party->mass,
                           .least_speed = least_speed(planar, party),
                           .least_acceleration = least_acceleration(planar, party)};
}

static bool all_contacts(void *engine, ContactTest *test, const void *test_context)
{
    const Planar *planar = engine;
    for (const Pair *pair = planar->pairs.items; pair < planar->pairs.items + planar->pairs.count; pair++) {
        if (!pair->lasting) continue;
        const int64_t first = (int64_t)planar->first_body, other = pair->parties[1];
        const ContactFacts contact = {pair->parties[0] - first,
                                      other >= first ? other - first : planar->parties[other].id,
                                      pair->slipping && planar->parties[pair->parties[0]].stirs};
        if (!test(test_context, &contact)) return false;
    }
    return true;
}

static RunFacts facts_of(Planar *planar)
{
    return (RunFacts){.setup = planar->setup,
                      .time = planar_time(planar),
                      .will_pour = flow_next_turn(&planar->flow, planar->setup) < INFINITY,
                      .resists_rolling = true,
                      .body_count = body_count_of(planar),
                      .engine = planar,
                      .read_body = read_body,
                      .all_contacts = all_contacts,
                      .witness = &planar->witness,
                      .links = planar->link_states,
                      .weld_count = planar->welds.count,
                      .read_piston = read_piston};
}

/* Until it has taken a step, nothing is known of the forces of contacts and links. */
static bool knows_forces(const Planar *planar)
{
    if (planar->has_stepped) return true;
    for (size_t i = 0; i < planar->pairs.count; i++)
        if (planar->pairs.items[i].held != 0) return false;
    return planar->ties.count == 0 && !setup_has_table(planar->setup);
}

bool planar_is_at_rest(Planar *planar)
{
    for (size_t i = planar->first_body; i < planar->party_count; i++)
        if (vec2_length(planar->movers[i].twist.linear) > least_speed(planar, &planar->parties[i])) return false;
    const RunFacts facts = facts_of(planar);
    return knows_forces(planar) && run_is_at_rest(&facts);
}

bool planar_has_finished(Planar *planar)
{
    const RunFacts facts = facts_of(planar);
    return knows_forces(planar) && run_has_finished(&facts);
}
