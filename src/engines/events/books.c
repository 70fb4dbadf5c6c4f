#include "engines/events/books.h"

#include "engines/events/motion.h"
#include "math/elementary.h"

uint64_t books_effort(const Books *books)
{
    return EFFORT_PER_IMPACT * books->collisions + books->extra_effort;
}

void books_advance(const Simulation *sim, Books *books, double time)
{
    Swarm *swarm = &books->swarm;
    const Vec3 gravity = sim->setup->gravity, weight = vec3_scale(gravity, swarm->mass);
    const double span = time - swarm->time;
    const double power = vec3_dot(swarm->momentum, gravity), power_rate = vec3_dot(weight, gravity);

    sum_add(&books->kinetic_integral, span * (swarm->kinetic + span * (power / 2 + span * power_rate / 6)) +
                                          (swarm->change * time - swarm->change_moment));
    swarm->kinetic += span * (power + span * power_rate / 2) + swarm->change;
    swarm->change = swarm->change_moment = 0;
    swarm->time = time;
    books->peak_energy = greater(swarm->kinetic, books->peak_energy);
    if (sim->gravity_size == 0) return;

    const Vec3 mean_moment = vec3_add_scaled(swarm->moment, swarm->momentum, span / 2);
    vector_sum_add(&books->ledger.impulse, vec3_scale(weight, span));
    vector_sum_add(&books->ledger.angular_impulse, vec3_scale(vec3_cross(mean_moment, gravity), span));
    swarm->moment = vec3_add_scaled(swarm->moment, vec3_add_scaled(swarm->momentum, weight, span / 2), span);
    swarm->momentum = vec3_add_scaled(swarm->momentum, weight, span);
}

static void add_to_swarm(const Simulation *sim, Swarm *swarm, uint32_t body, double sign)
{
    const PathPoint point = drift_of(sim, body, swarm->time);
    const double mass = sign * sim->shells[body].mass;
    swarm->mass += mass;
    swarm->kinetic += 0.5 * mass * vec3_dot(point.velocity, point.velocity);
    swarm->moment = vec3_add_scaled(swarm->moment, point.position, mass);
    swarm->momentum = vec3_add_scaled(swarm->momentum, point.velocity, mass);
}

/* Integrals over a held flight of its wave's sine s and cosine c, with t counted from the flight's start. */
typedef struct {
    double s, ts, tts, c, tc, cc;
    double sine_change, square_change; /* Of s and of s squared, from end to end. */
} WaveIntegrals;

static WaveIntegrals integrate_wave(const Path *path, double span)
{
    if (path->wave_count == 0) return (WaveIntegrals){0};
    const double w = path->waves[0].pulsation;
    double s0, c0, s1, c1;
    portable_sincos(path->waves[0].phase, &s0, &c0);
    portable_sincos(path->waves[0].phase + w * span, &s1, &c1);
    WaveIntegrals of = {
        .s = (c0 - c1) / w, .c = (s1 - s0) / w, .sine_change = s1 - s0, .square_change = s1 * s1 - s0 * s0};
    of.ts = (of.c - span * c1) / w;
    of.tc = (span * s1 - of.s) / w;
    of.tts = (2 * of.tc - span * span * c1) / w;
    of.cc = span / 2 + (s1 * c1 - s0 * c0) / (2 * w);
    return of;
}

static void book_link(Books *books, const Simulation *sim, const Link *link, double span, const WaveIntegrals *of)
{
    const double impulse = link->force * span + link->sway_force * of->s;
    const double swayed = link->force * of->sine_change + link->sway_force * of->square_change / 2;
    sum_add(&books->ledger.work, link->push * impulse + link->push_amplitude * swayed);
    sum_add(&books->ledger.dissipated, span * (link->leak + span * link->leak_rate / 2));
    if (!is_free(sim, link->partner)) vector_sum_add(&books->ledger.impulse, vec3_scale(link->normal, impulse));
    if (is_body(link->partner))
        sum_add(&books->virial, link->reach * impulse);
    else if (books->wall_impulses != NULL)
        books->wall_impulses[link->partner - FIRST_WALL] += impulse;
}

/* The integral of position x acceleration: the torque of all the forces on the body, per unit mass. */
static Vec3 integrate_turning(const Path *path, Vec3 sway, double pulsation, double span, const WaveIntegrals *of)
{
    const Vec3 steady = vec3_add_scaled(
        vec3_add_scaled(vec3_scale(path->position, span), path->velocity, span * span / 2), sway, of->s);
    const Vec3 weighted = vec3_add_scaled(vec3_add_scaled(vec3_scale(path->position, of->s), path->velocity, of->ts),
                                          path->acceleration, of->tts / 2);
    return vec3_add_scaled(vec3_cross(steady, path->acceleration), vec3_cross(weighted, sway), -square(pulsation));
}

static void book_held_flight(const Simulation *sim, Books *books, uint32_t body)
{
    const Hold *hold = sim->holds[body];
    const double start = sim->flights[body].time, span = books->swarm.time - start, mass = sim->shells[body].mass;
    const Path path = path_of(sim, body, start);
    const WaveIntegrals of = integrate_wave(&path, span);
    const double pulsation = path.waves[0].pulsation;
    const Vec3 v = path.velocity, a = path.acceleration, swing = vec3_scale(hold->sway, pulsation);

    const double steady = span * (vec3_dot(v, v) + span * (vec3_dot(v, a) + span * vec3_dot(a, a) / 3));
    const double swaying =
        2 * (vec3_dot(v, swing) * of.c + vec3_dot(a, swing) * of.tc) + vec3_dot(swing, swing) * of.cc;
    sum_add(&books->kinetic_integral, 0.5 * mass * (steady + swaying));
    vector_sum_add(&books->ledger.impulse, vec3_scale(sim->setup->gravity, mass * span));
    vector_sum_add(&books->ledger.angular_impulse,
                   vec3_scale(integrate_turning(&path, hold->sway, pulsation, span, &of), mass));
    for (size_t k = 0; k < hold->link_count; k++) book_link(books, sim, &hold->links[k], span, &of);
    books->peak_energy = greater(0.5 * mass * vec3_dot(swing, swing), books->peak_energy);
    books->peak_momentum = greater(mass * vec3_length(swing), books->peak_momentum);
}

void books_close_flight(const Simulation *sim, Books *books, uint32_t body)
{
    if (has_flag(sim, body, BODY_HELD))
        book_held_flight(sim, books, body);
    else
        add_to_swarm(sim, &books->swarm, body, -1);
}

void books_open_flight(const Simulation *sim, Books *books, uint32_t body)
{
    if (!has_flag(sim, body, BODY_HELD)) add_to_swarm(sim, &books->swarm, body, 1);
}

void books_add_impulse(Simulation *sim, uint32_t partner, Vec3 point, double reach, const ImpactOutcome *outcome)
{
    Books *books = &sim->books;
    sum_add(&books->ledger.dissipated, outcome->dissipated);
    sum_add(&books->ledger.work, outcome->work);
    books->peak_momentum = greater(fabs(outcome->normal_impulse) / 2, books->peak_momentum);
    if (is_body(partner))
        sum_add(&books->virial, reach * outcome->normal_impulse);
    else
        books->wall_impulses[partner - FIRST_WALL] += outcome->normal_impulse;
    if (is_free(sim, partner)) return;
    vector_sum_add(&books->ledger.impulse, outcome->impulse);
    vector_sum_add(&books->ledger.angular_impulse, vec3_cross(point, outcome->impulse));
}

Books books_at_clock(const Simulation *sim, double *wall_impulses)
{
    Books books = sim->books;
    books.wall_impulses = wall_impulses;
    for (size_t k = 0; wall_impulses != NULL && k < sim->setup->wall_count; k++)
        wall_impulses[k] = sim->books.wall_impulses[k];
    books_advance(sim, &books, sim->clock);
    for (uint32_t body = 0, seen = 0; seen < sim->held_count; body++) {
        if (sim->holds[body] == NULL) continue;
        book_held_flight(sim, &books, body);
        seen++;
    }
    return books;
}

Tally books_tally(const Simulation *sim, const Books *books)
{
    return (Tally){.time = sim->absolute_clock,
                   .collisions = books->collisions,
                   .body_collisions = books->collisions - books->wall_collisions,
                   .steps = books->steps,
                   .effort = books_effort(books),
                   .idle_effort = books->idle_effort,
                   .kinetic_integral = sum_value(books->kinetic_integral),
                   .virial_integral = sum_value(books->virial)};
}
