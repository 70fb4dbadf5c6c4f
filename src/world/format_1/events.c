/* The events engine saved each body's flight from its last event, and its books as of the last event too.
 * This moves both on to the saved instant. Times count from the start of the engine's epoch. */
#include "world/format_1/engines.h"

#include "base/memory.h"
#include "math/elementary.h"
#include "space/geometry.h"
#include "world/format_1/parts.h"

enum { LEAST_BODY_BYTES = 72, CONTACT_BYTES = 80, EFFORT_PER_IMPACT = 8 };

/* The bodies in free flight, taken together. */
typedef struct {
    Vec3 moment, momentum;
    double time, mass, kinetic;
    double change, change_moment; /* Of kinetic energy by impacts since `time`, and its sum weighted by their times. */
} FreeTotals;

/* On a line. The number of bodies stands for no neighbour. */
typedef struct {
    int64_t sides[2];
} Neighbours;

typedef struct {
    Archive *archive;
    const Setup *setup;
    State *state;
    Sum epoch, kinetic_integral, virial;
    double clock;
    uint64_t events;
    double creep; /* How far approaches that were lost in round-off may have gone, in diameters. */
    bool spins, periodic;
    Neighbours *neighbours;
    double *impulses; /* Of each lasting contact, over its flight. */
    size_t impulse_capacity;
} Reader;

static double read_double(Archive *archive)
{
    double value = 0;
    archive_double(archive, &value);
    return value;
}

static uint64_t read_u64(Archive *archive)
{
    uint64_t value = 0;
    archive_u64(archive, &value);
    return value;
}

static bool read_bool(Archive *archive)
{
    bool value = false;
    archive_bool(archive, &value);
    return value;
}

static Vec3 read_vector(Archive *archive, int dimension)
{
    Vec3 vector = {0};
    archive_doubles(archive, vector.axis, (size_t)dimension);
    return vector;
}

static void skip_doubles(Archive *archive, int count)
{
    for (int k = 0; k < count; k++) read_double(archive);
}

/* ---- The totals ---- */

static FreeTotals read_books(Reader *reader)
{
    Archive *archive = reader->archive;
    Totals *totals = &reader->state->totals;
    ModelRecord *record = &reader->state->record;
    format_1_read_ledger(archive, &totals->ledger);
    format_1_read_sum(archive, &reader->kinetic_integral);
    format_1_read_sum(archive, &reader->virial);
    archive_doubles(archive, reader->state->wall_impulses, reader->setup->wall_count);

    FreeTotals flying = {0};
    flying.moment = read_vector(archive, 3);
    flying.momentum = read_vector(archive, 3);
    double *const numbers[] = {&flying.time,           &flying.mass,          &flying.kinetic,
                               &flying.change,         &flying.change_moment, &totals->peak_energy,
                               &totals->peak_momentum, &totals->max_overlap};
    for (size_t k = 0; k < COUNT_OF(numbers); k++) archive_double(archive, numbers[k]);
    record->overlap_allowance = 16 * read_double(archive);

    Tally *tally = &totals->tally;
    tally->collisions = read_u64(archive);
    tally->body_collisions = tally->collisions - read_u64(archive);
    reader->events = tally->collisions + read_u64(archive);
    tally->effort = EFFORT_PER_IMPACT * tally->collisions + read_u64(archive);
    record->simultaneous_impacts = read_u64(archive);
    record->capped_impacts = read_u64(archive);
    record->collapse_time_uses = read_u64(archive);
    for (int k = 0; k < 2; k++) archive_i64(archive, &totals->overlap_pair[k]);
    return flying;
}

/* What is skipped served the engine's own search, checks and guards. */
static void read_run(Reader *reader)
{
    Archive *archive = reader->archive;
    ModelRecord *record = &reader->state->record;
    format_1_read_sum(archive, &reader->epoch);
    const uint64_t events_in_epoch = reader->events - read_u64(archive);
    if (reader->setup->events.thermostat > 0 || reader->setup->stop.pressure > 0)
        record->events_since_reading = events_in_epoch;
    record->pressure_window.collisions = read_u64(archive);
    read_u64(archive);
    reader->spins = read_bool(archive);
    read_bool(archive);
    skip_doubles(archive, 3);
    reader->clock = read_double(archive);
    reader->state->totals.tally.time = read_double(archive);
    skip_doubles(archive, 4);
    record->pressure_window.time = read_double(archive);
    record->pressure_window.kinetic_integral = read_double(archive);
    record->pressure_window.virial = read_double(archive);
    skip_doubles(archive, 7);
}

static void book_free_flight(Reader *reader, const FreeTotals *flying)
{
    Totals *totals = &reader->state->totals;
    const Vec3 gravity = reader->setup->gravity, weight = vec3_scale(gravity, flying->mass);
    const double span = reader->clock - flying->time;
    const double power = vec3_dot(flying->momentum, gravity), power_rate = vec3_dot(weight, gravity);
    sum_add(&reader->kinetic_integral, span * (flying->kinetic + span * (power / 2 + span * power_rate / 6)) +
                                           (flying->change * reader->clock - flying->change_moment));
    const double kinetic = flying->kinetic + (span * (power + span * power_rate / 2) + flying->change);
    totals->peak_energy = greater(kinetic, totals->peak_energy);
    const Vec3 mean_moment = vec3_add_scaled(flying->moment, flying->momentum, span / 2);
    vector_sum_add(&totals->ledger.impulse, vec3_scale(weight, span));
    vector_sum_add(&totals->ledger.angular_impulse, vec3_scale(vec3_cross(mean_moment, gravity), span));
}

/* ---- Bodies with lasting contacts ---- */

/* position + velocity t + acceleration t^2 / 2 + amplitude sin(phase + rate t), for t from 0 to `span`. */
typedef struct {
    Vec3 position, velocity, acceleration, amplitude;
    double rate, phase, span;
} Flight;

/* The sine s and cosine c of a flight's oscillation at its two ends, and their integrals over it. */
typedef struct {
    double s0, c0, s1, c1;
    double s, ts, tts, c, tc, cc;
} Oscillation;

static Oscillation oscillation_of(const Flight *flight)
{
    Oscillation of = {0};
    const double w = flight->rate, span = flight->span;
    if (w == 0) return of;
    portable_sincos(flight->phase, &of.s0, &of.c0);
    portable_sincos(flight->phase + w * span, &of.s1, &of.c1);
    of.s = (of.c0 - of.c1) / w;
    of.c = (of.s1 - of.s0) / w;
    of.ts = (of.c - span * of.c1) / w;
    of.tc = (span * of.s1 - of.s) / w;
    of.tts = (2 * of.tc - span * span * of.c1) / w;
    of.cc = span / 2 + (of.s1 * of.c1 - of.s0 * of.c0) / (2 * w);
    return of;
}

static void book_supported_flight(Reader *reader, const Flight *flight, const Oscillation *of, double mass)
{
    Totals *totals = &reader->state->totals;
    const double span = flight->span;
    const Vec3 x = flight->position, v = flight->velocity, a = flight->acceleration;
    const Vec3 swing = vec3_scale(flight->amplitude, flight->rate);
    const double steady = span * (vec3_dot(v, v) + span * (vec3_dot(v, a) + span * vec3_dot(a, a) / 3));
    const double varying =
        2 * (vec3_dot(v, swing) * of->c + vec3_dot(a, swing) * of->tc) + vec3_dot(swing, swing) * of->cc;
    sum_add(&reader->kinetic_integral, 0.5 * mass * (steady + varying));
    vector_sum_add(&totals->ledger.impulse, vec3_scale(reader->setup->gravity, mass * span));

    /* The integral of position x acceleration. */
    const Vec3 plain =
        vec3_add_scaled(vec3_add_scaled(vec3_scale(x, span), v, span * span / 2), flight->amplitude, of->s);
    const Vec3 weighted = vec3_add_scaled(vec3_add_scaled(vec3_scale(x, of->s), v, of->ts), a, of->tts / 2);
    const Vec3 turning =
        vec3_add_scaled(vec3_cross(plain, a), vec3_cross(weighted, flight->amplitude), -square(flight->rate));
    vector_sum_add(&totals->ledger.angular_impulse, vec3_scale(turning, mass));
    totals->peak_energy = greater(0.5 * mass * vec3_dot(swing, swing), totals->peak_energy);
    totals->peak_momentum = greater(mass * vec3_length(swing), totals->peak_momentum);
}

/* A contact's force is steady + varying sin(phase). Its impulse on a fixed body is booked once all kinds are known. */
static void read_contact(Reader *reader, const Body *body, double span, const Oscillation *of)
{
    Archive *archive = reader->archive;
    State *state = reader->state;
    ContactHistory contact = {.a = body->id, .lasting = true};
    archive_i64(archive, &contact.b);
    contact.normal = read_vector(archive, 3);
    enum { STEADY, VARYING, REACH, DRIVE_SPEED, DRIVE_AMPLITUDE, LOSS, LOSS_RATE, NUMBERS };
    double n[NUMBERS] = {0};
    archive_doubles(archive, n, NUMBERS);
    if (!archive_require(archive, setup_has_party(reader->setup, contact.b, reader->setup->initial_body_count))) return;

    const double impulse = n[STEADY] * span + n[VARYING] * of->s;
    const double shaken = n[STEADY] * (of->s1 - of->s0) + n[VARYING] * (of->s1 * of->s1 - of->s0 * of->s0) / 2;
    sum_add(&state->totals.ledger.work, n[DRIVE_SPEED] * impulse + n[DRIVE_AMPLITUDE] * shaken);
    sum_add(&state->totals.ledger.dissipated, span * (n[LOSS] + span * n[LOSS_RATE] / 2));
    if (contact.b >= 0)
        sum_add(&reader->virial, n[REACH] * impulse);
    else
        state->wall_impulses[wall_index(contact.b)] += impulse;
    contact.force = vec3_scale(contact.normal, n[STEADY] + n[VARYING] * of->s1);
    if (!archive_allocated(archive, RESERVE(reader->impulses, reader->impulse_capacity, state->contact_count + 1)))
        return;
    reader->impulses[state->contact_count] = impulse;
    archive_allocated(archive, state_add_contact(state, &contact, NULL));
    for (int side = 0; side < 2 && reader->neighbours != NULL; side++) {
        int64_t *neighbour = &reader->neighbours[body->id].sides[side];
        if (*neighbour == contact.b) *neighbour = reader->setup->initial_body_count;
    }
}

static Oscillation read_support(Reader *reader, const Body *body, Flight *flight)
{
    Archive *archive = reader->archive;
    size_t count = 0;
    archive_count(archive, &count, CONTACT_BYTES);
    flight->acceleration = read_vector(archive, reader->setup->dimension);
    flight->amplitude = read_vector(archive, reader->setup->dimension);
    const bool oscillates = read_bool(archive);
    uint32_t wall = 0;
    archive_u32(archive, &wall);
    read_double(archive);
    if (oscillates && archive_require(archive, wall < reader->setup->wall_count)) {
        const double frequency = reader->setup->walls[wall].frequency, turns = frequency * reader->epoch.rounded;
        flight->rate = 2 * PI * frequency;
        flight->phase = 2 * PI * ((turns - floor(turns)) + frequency * reader->epoch.remainder) +
                        flight->rate * (reader->clock - flight->span);
    }
    const Oscillation of = oscillation_of(flight);
    book_supported_flight(reader, flight, &of, body->mass);
    for (size_t k = 0; k < count && archive_good(archive); k++) read_contact(reader, body, flight->span, &of);
    return of;
}

static void book_fixed_supports(const Reader *reader)
{
    State *state = reader->state;
    for (size_t k = 0; k < state->contact_count; k++) {
        const ContactHistory *contact = &state->contacts[k];
        if (contact->b < 0 || setup_kind(reader->setup, &state->bodies.items[contact->b])->fixed)
            vector_sum_add(&state->totals.ledger.impulse, vec3_scale(contact->normal, reader->impulses[k]));
    }
}

/* ---- Bodies ---- */

static void read_extras(Reader *reader, Body *body)
{
    Archive *archive = reader->archive;
    const Setup *setup = reader->setup;
    if (reader->periodic) archive_u32s(archive, (uint32_t *)body->image, (size_t)setup->dimension);
    if (reader->spins) {
        body->spin = read_vector(archive, 3);
        body->angle = read_double(archive);
        const double since = read_double(archive);
        if (setup->dimension == 2) body->angle += body->spin.z * (reader->clock - since);
    }
    if (setup->events.collapse_time > 0)
        reader->state->last_impacts[body->id] =
            reader->epoch.rounded + (reader->epoch.remainder + read_double(archive));
    if (setup->dimension > 1) return;
    read_bool(archive);
    for (int side = 0; side < 2; side++) archive_i64(archive, &reader->neighbours[body->id].sides[side]);
    skip_doubles(archive, 2);
}

static void read_body(Reader *reader, Body *body)
{
    Archive *archive = reader->archive;
    const Setup *setup = reader->setup;
    archive_u32(archive, &body->kind);
    if (!archive_require(archive, body->kind < setup->kind_count)) return;
    const BodyKind *kind = setup_kind(setup, body);
    body->mass = read_double(archive);
    body->radius = read_double(archive) + kind->growth * reader->clock;
    Flight flight = {.acceleration = kind->fixed ? vec3(0, 0, 0) : setup->gravity};
    flight.position = read_vector(archive, 3);
    flight.velocity = read_vector(archive, 3);
    flight.span = reader->clock - read_double(archive);
    read_extras(reader, body);

    const bool has_round_off = read_bool(archive), supported = read_bool(archive);
    if (has_round_off) {
        const Vec3 v = flight.velocity;
        const double speed = read_double(archive) + 0x1p-46 * (fabs(v.x) + fabs(v.y) + fabs(v.z));
        if (body->radius > 0)
            reader->creep = greater(speed * reader->state->totals.tally.time / (2 * body->radius), reader->creep);
    }
    const Oscillation of = supported ? read_support(reader, body, &flight) : (Oscillation){0};
    const Vec3 mean_velocity = vec3_add_scaled(flight.velocity, flight.acceleration, 0.5 * flight.span);
    body->position =
        vec3_add_scaled(vec3_add_scaled(flight.position, mean_velocity, flight.span), flight.amplitude, of.s1);
    body->velocity = vec3_add_scaled(vec3_add_scaled(flight.velocity, flight.acceleration, flight.span),
                                     flight.amplitude, flight.rate * of.c1);
    wrap_into_box(&setup->box, body);
}

/* On a line, only a contact can tell the order of two points that are at one place. */
static void add_coinciding_points(const Reader *reader, const Body *body)
{
    State *state = reader->state;
    if (body->radius != 0 || setup_kind(reader->setup, body)->fixed) return;
    for (int side = 0; side < 2; side++) {
        const int64_t id = reader->neighbours[body->id].sides[side];
        if (id < 0 || id >= (int64_t)state->bodies.count) continue;
        const Body *other = &state->bodies.items[id];
        const double travel = (fabs(body->velocity.x) + fabs(other->velocity.x)) * state->totals.tally.time;
        const bool coincide = fabs(body->position.x - other->position.x) <= 1e-11 * (fabs(body->position.x) + travel);
        if (other->radius != 0 || !coincide || (id <= body->id && !setup_kind(reader->setup, other)->fixed)) continue;
        const ContactHistory contact = {.a = body->id, .b = id, .normal = vec3(side == 0 ? 1 : -1, 0, 0)};
        archive_allocated(reader->archive, state_add_contact(state, &contact, NULL));
    }
}

static void read_bodies(Reader *reader, size_t count)
{
    Archive *archive = reader->archive;
    BodyList *bodies = &reader->state->bodies;
    const bool on_line = reader->setup->dimension == 1;
    bodies->items = allocate(count, sizeof *bodies->items);
    if (on_line) reader->neighbours = allocate(count, sizeof *reader->neighbours);
    if (!archive_allocated(archive, bodies->items != NULL && (!on_line || reader->neighbours != NULL))) return;
    bodies->count = bodies->capacity = count;
    for (size_t k = 0; k < count && archive_good(archive); k++) {
        bodies->items[k].id = (int64_t)k;
        read_body(reader, &bodies->items[k]);
    }
    if (!archive_good(archive)) return;
    book_fixed_supports(reader);
    for (size_t k = 0; k < count && on_line; k++) add_coinciding_points(reader, &bodies->items[k]);
}

void format_1_read_events(Archive *archive, const Setup *setup, State *state)
{
    Reader reader = {.archive = archive, .setup = setup, .state = state};
    for (int k = 0; k < setup->dimension; k++) reader.periodic |= setup->box.boundary[k] == BOUNDARY_PERIODIC;
    size_t count = 0;
    archive_count(archive, &count, LEAST_BODY_BYTES);
    if (!archive_require(archive, (int64_t)count == setup->initial_body_count)) return;
    const FreeTotals flying = read_books(&reader);
    read_run(&reader);
    book_free_flight(&reader, &flying);
    read_bodies(&reader, count);
    state->totals.tally.kinetic_integral = sum_value(reader.kinetic_integral);
    state->totals.tally.virial_integral = sum_value(reader.virial);
    state->record.overlap_allowance += reader.creep;
    state->under_way = true;
    release(reader.neighbours);
    release(reader.impulses);
}
