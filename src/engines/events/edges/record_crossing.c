#include "engines/events/edges/record_crossing.h"

#include "engines/events/motion.h"
#include "working/pair.h"

static Vec3 kick_of(const Simulation *sim, const uint32_t bodies[2], const Crossing *crossing, size_t k)
{
    return vec3_scale(crossing->normal, (k == 0 ? 1 : -1) * crossing->impulse / sim->shells[bodies[k]].mass);
}

/* Returns the speed along the normal afterwards. `gain` is the energy that crossing would give them. */
static double derive_crossing(Working working, bool crosses, double mass, double speed, double gain)
{
    const double energy =
        derive(working, "Energy of that motion", "E = m* u^2 / 2", "J", "# x #^2 / 2", mass, speed).number;
    if (!crosses) {
        text_say(working.text, "  Crossing it takes %.6g J, so that motion is reversed.\n", fabs(gain));
        return -speed;
    }
    const double after =
        derive(working, "They cross, which changes it by the depth of the well", "E'", "J", "# + #", energy, gain)
            .number;
    return derive(working, NULL, "u' = sqrt(2 E' / m*)", "m/s", "sqrt(2 x # / #)", after, mass).number;
}

static Colliders crossing_pair(const Simulation *sim, const uint32_t bodies[2], const Crossing *crossing)
{
    Collider pair[2] = {[1].id = ANCHOR_ID};
    for (size_t k = 0; k < (bodies[0] == bodies[1] ? 1 : 2); k++) {
        pair[k].id = id_at(sim, bodies[k]);
        pair[k].before = pair[k].after = impact_body_of(sim, bodies[k], crossing->before[k], sim->last_event);
        if (is_free(sim, bodies[k]))
            pair[k].after.velocity = vec3_add(crossing->before[k], kick_of(sim, bodies, crossing, k));
    }
    return colliding_pair(pair[0], pair[1]);
}

static void explain_crossing(const Simulation *sim, const uint32_t bodies[2], const Crossing *crossing)
{
    const Working working = working_of(sim->host->journal, sim->setup);
    const Colliders pair = crossing_pair(sim, bodies, crossing);
    const bool is_tether = crossing->kind == CAROM_TAUT;
    const Well well = is_tether ? (Well){0} : well_between(sim, bodies[0], bodies[1]);
    if (is_tether)
        text_say(working.text, "Link '%s' comes to its full length, which reverses the velocity along it.\n",
                 sim->setup->links[crossing->link].name);
    else
        text_say(working.text, "%s and %s come to the edge of their well:\n", NAME_AT(sim, bodies[0]),
                 NAME_AT(sim, bodies[1]));

    /* The normal is turned so that the speed is positive, whichever way they go. */
    ImpactLaw line = {crossing->normal, well.range * (growth_of(sim, bodies[0]) + growth_of(sim, bodies[1])), 0, 0};
    const bool parts = closing_speed(&pair.listed[0].before, &pair.listed[1].before, &line) < 0;
    if (parts) line = (ImpactLaw){vec3_scale(line.normal, -1), -line.growth, 0, 0};
    say_colliders(working, &pair, false);
    if (sim->dimension > 1) text_say(working.text, "  Line of centres: n = %s\n", VECTOR_TEXT(working, line.normal));
    Arithmetic sum = closing_of_centres(working, &pair, line.normal);
    if (line.growth != 0) arithmetic_add(&sum, " + #", line.growth);
    const double speed =
        derive_from(working, parts ? PHRASE("Parting speed") : PHRASE("Closing speed"), "u", "m/s", &sum).number;
    const double mass = derive_reduced_mass(working, &pair), gain = parts ? -well.depth : well.depth;
    const bool crosses = crossing->kind == CAROM_ENTER || crossing->kind == CAROM_LEAVE;
    const double after = is_tether ? -speed : derive_crossing(working, crosses, mass, speed, gain);
    const double impulse = derive(working, "Impulse", crosses ? "J = m* (u - u')" : "J = 2 m* u", "N s",
                                  crosses ? "# x (# - #)" : "2 x # x #", mass, speed, after)
                               .number;
    text_say(working.text, "After it:\n");
    derive_velocities(working, &pair, (PointImpulse){.normal = line.normal, .along = impulse});
    say_balances(working, &pair, (crosses ? gain : 0) + crossing->work, 0);
}

void record_crossing(Simulation *sim, const Event *event, const Crossing *crossing)
{
    Journal *journal = sim->host->journal;
    if (!journal_wants_event_of(journal, id_at(sim, event->owner), id_at(sim, event->partner))) return;
    const bool swapped = event->partner < event->owner;
    const uint32_t bodies[2] = {swapped ? event->partner : event->owner, swapped ? event->owner : event->partner};
    Crossing ordered = *crossing;
    ordered.normal = vec3_scale(crossing->normal, swapped ? -1 : 1);
    carom_event entry = event_at(absolute_time(sim, event->time), crossing->kind);
    entry.party_count = bodies[0] == bodies[1] ? 1 : 2;
    if (crossing->link != NO_LINK) entry.link = crossing->link;
    carom_party parties[2];
    for (size_t k = 0; k < entry.party_count; k++) {
        Body body = body_with_flow(&sim->setup->box, body_in_box(sim, bodies[k], event->time));
        parties[k] = (carom_party){.id = body.id, .after = body_state(&body)};
        body.velocity = ordered.before[k] = sim->shear.present
                                                ? vec3_sub(body.velocity, kick_of(sim, bodies, &ordered, k))
                                                : crossing->before[k ^ swapped];
        parties[k].before = body_state(&body);
    }
    /* The explanation is of the images that meet. */
    if (sim->shear.present && entry.party_count == 2)
        ordered.before[1].x += sim->shear.speed * rint((parties[0].after.position[1] - parties[1].after.position[1]) *
                                                       sim->inverse_period[1]);
    if (journal_wants_explanations(journal)) explain_crossing(sim, bodies, &ordered);
    journal_add(journal, &entry, parties);
}
