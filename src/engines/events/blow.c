#include "engines/events/blow.h"

#include "engines/events/books.h"
#include "engines/events/checks.h"
#include "engines/events/motion.h"

Blow blow_begin(const Simulation *sim, const Appointment *event, Vec3 owner_velocity, Vec3 partner_velocity,
                Vec3 normal)
{
    const ImpactBody a = impact_body_of(sim, event->owner, owner_velocity, event->time);
    const ImpactBody b = impact_body_of(sim, event->partner, partner_velocity, event->time);
    return (Blow){{a, b}, {a, b}, impact_law_at(sim, event->owner, event->partner, normal, event->time), {.work = 0}};
}

void blow_finish(Simulation *sim, const Appointment *event, const Blow *blow)
{
    const uint32_t bodies[2] = {event->owner, event->partner};
    Books *books = &sim->books;
    double doubled_gain[2];
    for (int k = 0; k < 2; k++) {
        const Vec3 before = blow->before[k].velocity, after = blow->after[k].velocity;
        doubled_gain[k] = sim->shells[bodies[k]].mass * vec3_dot(vec3_sub(after, before), vec3_add(after, before));
        if (blow->law.friction > 0) set_spin(sim, bodies[k], blow->after[k].spin, event->time);
        if (sim->setup->events.collapse_time > 0) sim->last_impacts[bodies[k]] = event->time;
    }
    if (sim->setup->events.collapse_time > 0)
        books->softened += blow->law.restitution != law_between(sim, bodies[0], bodies[1])->restitution;
    swarm_gain(&books->swarm, 0.5 * (doubled_gain[0] + doubled_gain[1]), event->time);
    sum_add(&books->ledger.dissipated, blow->outcome.dissipated);
    sum_add(&books->ledger.work, blow->outcome.work);
    sum_add(&books->virial, (blow->before[0].radius + blow->before[1].radius) * blow->outcome.normal_impulse);
    check_blow(sim, event, blow);
}
