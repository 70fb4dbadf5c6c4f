#include "world/format_1/spring.h"

#include "base/memory.h"
#include "space/geometry.h"
#include "world/format_1/engines.h"
#include "world/format_1/parts.h"

enum { FLAG_SLIPPING = 1, FLAG_IN_IMPACT = 2, FLAG_AGED = 4, FLAG_LASTING = 8, ALL_FLAGS = 15 };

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

static Vec3 read_vector(Archive *archive)
{
    Vec3 vector = {0};
    archive_doubles(archive, vector.axis, 3);
    return vector;
}

static void skip_words(Archive *archive, int count)
{
    while (count-- > 0) read_u64(archive);
}

/* What flows in from outside each second. */
typedef struct {
    Vec3 force, torque;
    double power, drag_power;
} Inflow;

static void book(Ledger *ledger, const Inflow *inflow, double duration)
{
    vector_sum_add(&ledger->impulse, vec3_scale(inflow->force, duration));
    vector_sum_add(&ledger->angular_impulse, vec3_scale(inflow->torque, duration));
    sum_add(&ledger->work, inflow->power * duration);
    sum_add(&ledger->dissipated, inflow->drag_power * duration);
}

/* ---- The head ---- */

typedef struct {
    double lightest_mass, lively_bodies, frequency, damping_rate;
} Scales;

static Scales read_settings(Archive *archive, ModelRecord *record)
{
    Scales scales;
    record->step = read_double(archive);
    skip_words(archive, 1); /* The advised step. */
    record->stiffness = read_double(archive);
    skip_words(archive, 3); /* The highest stiffness, and two radii. */
    scales.lightest_mass = read_double(archive);
    skip_words(archive, 2); /* The highest speed, and the shortest contact. */
    scales.lively_bodies = read_double(archive);
    skip_words(archive, 2); /* A unit of force, and the largest radius. */
    scales.frequency = read_double(archive);
    scales.damping_rate = read_double(archive);
    skip_words(archive, 3); /* Two overlaps, and the steps between reviews of contacts. */
    archive_require(archive, record->step > 0 && record->stiffness > 0 && scales.lively_bodies > 0);
    return scales;
}

static Format1Spring read_clock(Archive *archive, Tally *tally, double step)
{
    Format1Spring head = {0};
    bool endless = false, asleep = false;
    format_1_read_tally(archive, tally);
    head.lag = read_double(archive);
    skip_words(archive, 1); /* When the lists were built. */
    const uint64_t from = read_u64(archive), to = read_u64(archive);
    skip_words(archive, 1); /* When to try the next leap. */
    archive_bool(archive, &endless);
    archive_bool(archive, &asleep);
    archive_require(archive, (head.lag == 0 || head.lag == step / 2) && (from == to || from <= tally->steps));
    head.leap_time = from == to ? 0 : (double)(tally->steps - from) * step;
    head.flying = from != to && !asleep;
    return head;
}

/* The limit on the energy's error that the steps so far were held to. */
static double energy_tolerance(const Scales *scales, double step, uint64_t collisions)
{
    const double impacts = (double)collisions / scales->lively_bodies;
    const double elastic = square(scales->frequency * step), damped = square(scales->damping_rate * step);
    return lesser((elastic * (1 + sqrt(impacts)) + damped) / 2 + square(elastic) * impacts / 8 + 1e-6, 0.05);
}

Format1Spring format_1_spring_read_head(Archive *archive, const Setup *setup, State *state)
{
    Totals *totals = &state->totals;
    const Scales scales = read_settings(archive, &state->record);
    Format1Spring head = read_clock(archive, &totals->tally, state->record.step);
    for (size_t k = 0; setup->dimension > 1 && k < setup->material_count * setup->material_count; k++)
        head.rolling |= setup->laws[k].rolling_friction > 0;
    format_1_read_flow(archive, setup, &state->flow);
    format_1_read_ledger(archive, &totals->ledger);

    const double unbooked = head.lag + head.leap_time;
    Inflow inflow;
    skip_words(archive, 1); /* The skin. */
    inflow.power = read_double(archive);
    inflow.drag_power = read_double(archive);
    totals->tally.virial_integral += read_double(archive) * unbooked;
    totals->max_overlap = read_double(archive);
    totals->peak_energy = read_double(archive);
    skip_words(archive, 2); /* The energy supplied, and its peak. */
    inflow.force = read_vector(archive);
    inflow.torque = read_vector(archive);
    skip_words(archive, 3); /* The velocity of the bulk. */
    book(&totals->ledger, &inflow, head.lag);
    archive_doubles(archive, state->wall_impulses, setup->wall_count);
    for (size_t w = 0; w < setup->wall_count; w++) state->wall_impulses[w] += read_double(archive) * unbooked;
    for (int k = 0; k < 2; k++) archive_i64(archive, &totals->overlap_pair[k]);
    skip_words(archive, 1); /* The events begun, which the journal and the open impacts tell. */

    totals->peak_momentum = sqrt(2 * scales.lightest_mass * totals->peak_energy);
    state->record.step_error = energy_tolerance(&scales, state->record.step, totals->tally.collisions);
    state->under_way = state->dissipated_holds_stretches = true;
    return head;
}

/* ---- Bodies ---- */

/* A leap of free flight was one step of classical Runge-Kutta, which is exact without drag. */
static void fly(const Setup *setup, Body *body, double time, Totals *totals)
{
    static const double stages[4] = {0, 0.5, 0.5, 1}, weights[4] = {1 / 6.0, 1 / 3.0, 1 / 3.0, 1 / 6.0};
    const BodyKind *kind = setup_kind(setup, body);
    const Vec3 steady = vec3_add_scaled(kind->force, setup->gravity, body->mass);
    Vec3 velocity = body->velocity, force = steady, mean_gain = vec3(0, 0, 0);
    Inflow mean = {0};
    for (int k = 0; k < 4; k++) {
        const Vec3 position = vec3_add_scaled(body->position, velocity, stages[k] * time);
        const Vec3 gain = vec3_scale(force, stages[k] * time / body->mass);
        velocity = vec3_add(body->velocity, gain);
        const Vec3 drag = vec3_scale(velocity, -(kind->linear_drag + kind->quadratic_drag * vec3_length(velocity)));
        force = vec3_add(steady, drag);
        mean_gain = vec3_add_scaled(mean_gain, gain, weights[k]);
        mean.force = vec3_add_scaled(mean.force, force, weights[k]);
        mean.torque = vec3_add_scaled(mean.torque, vec3_cross(position, force), weights[k]);
        mean.power += weights[k] * vec3_dot(kind->force, velocity);
        mean.drag_power -= weights[k] * vec3_dot(drag, velocity);
        totals->tally.kinetic_integral += weights[k] * body->mass * vec3_dot(velocity, velocity) / 2 * time;
    }
    body->position = vec3_add_scaled(body->position, vec3_add(body->velocity, mean_gain), time);
    body->velocity = vec3_add_scaled(body->velocity, mean.force, time / body->mass);
    book(&totals->ledger, &mean, time);
}

typedef struct {
    Vec3 force;
    Vec3 twist; /* The torque over the radius. */
} StoredLoad;

static void make_up_lag(const Setup *setup, Body *body, const StoredLoad *load, double lag, Ledger *ledger)
{
    const double inertia = body_inertia(body, setup_kind(setup, body), setup->dimension);
    const Vec3 weight = vec3_scale(setup->gravity, body->mass);
    body->velocity = vec3_add_scaled(body->velocity, vec3_add_scaled(setup->gravity, load->force, 1 / body->mass), lag);
    if (inertia > 0) body->spin = vec3_add_scaled(body->spin, load->twist, lag * (body->radius / inertia));
    book(ledger, &(Inflow){.force = weight, .torque = vec3_cross(body->position, weight)}, lag);
}

/* What holds a fixed body in place acts from outside. */
static void hold_in_place(const Body *body, const StoredLoad *load, double lag, Ledger *ledger)
{
    const Vec3 torque = vec3_scale(load->twist, body->radius);
    const Vec3 about_origin = vec3_add(vec3_cross(body->position, load->force), torque);
    book(ledger, &(Inflow){load->force, about_origin, vec3_dot(torque, body->spin), 0}, -lag);
}

void format_1_spring_read_body(Archive *archive, const Setup *setup, const Format1Spring *head, Body *body,
                               Totals *totals)
{
    StoredLoad load;
    format_1_read_body(archive, body);
    skip_words(archive, 3); /* Where it was when the lists were built. */
    load.force = read_vector(archive);
    load.twist = read_vector(archive);
    if (!archive_require(archive, body->kind < setup->kind_count)) return;

    if (setup_kind(setup, body)->fixed) {
        hold_in_place(body, &load, head->lag, &totals->ledger);
    } else if (head->flying) {
        fly(setup, body, head->leap_time, totals);
    } else if (head->lag > 0) {
        make_up_lag(setup, body, &load, head->lag, &totals->ledger);
    }
    if (setup->dimension == 2) body->angle += body->spin.z * head->leap_time;
    wrap_into_box(&setup->box, body);
}

/* ---- Contacts ---- */

size_t format_1_spring_contact_bytes(const Format1Spring *head)
{
    return head->rolling ? 116 : 68;
}

void format_1_spring_read_contact(Archive *archive, const Format1Spring *head, ContactHistory *contact)
{
    uint32_t flags = 0;
    *contact = (ContactHistory){0};
    archive_i64(archive, &contact->a);
    archive_i64(archive, &contact->b);
    archive_u32(archive, &flags);
    contact->stretch = read_vector(archive);
    skip_words(archive, 3); /* The last force. */
    if (head->rolling) {
        contact->roll = read_vector(archive);
        skip_words(archive, 3); /* The last force against rolling. */
    }
    archive_require(archive, flags <= ALL_FLAGS);
    contact->slipping = flags & FLAG_SLIPPING;
    contact->in_impact = flags & FLAG_IN_IMPACT;
    contact->aged = flags & FLAG_AGED;
    contact->lasting = flags & FLAG_LASTING;
}

void format_1_spring_read_impact(Archive *archive, OpenImpact *impact)
{
    *impact = (OpenImpact){.contact = read_u64(archive)};
    impact->time = read_double(archive);
    impact->energy_lost = read_double(archive);
    impact->peak_force = read_double(archive);
    impact->peak_overlap = read_double(archive);
    impact->closing_speed = read_double(archive);
    skip_words(archive, 2); /* The last closing speed, and what the last force took off it. */
    impact->disturbance = read_double(archive);
    skip_words(archive, 1); /* The step over the reduced mass. */
    archive_bool(archive, &impact->listed);
    for (int k = 0; k < 2; k++) {
        archive_i64(archive, &impact->ids[k]);
        format_1_read_party_state(archive, &impact->before[k]);
    }
}

void format_1_read_spring(Archive *archive, const Setup *setup, State *state)
{
    const Format1Spring head = format_1_spring_read_head(archive, setup, state);
    BodyList *bodies = &state->bodies;
    ARCHIVE_ARRAY(archive, bodies->items, bodies->count, FORMAT_1_SPRING_BODY_BYTES);
    bodies->capacity = bodies->count;
    for (size_t k = 0; k < bodies->count; k++)
        format_1_spring_read_body(archive, setup, &head, &bodies->items[k], &state->totals);

    ARCHIVE_ARRAY(archive, state->contacts, state->contact_count, format_1_spring_contact_bytes(&head));
    state->contact_capacity = state->contact_count;
    for (size_t k = 0; k < state->contact_count; k++) format_1_spring_read_contact(archive, &head, &state->contacts[k]);

    ARCHIVE_ARRAY(archive, state->impacts, state->impact_count, FORMAT_1_SPRING_IMPACT_BYTES);
    state->impact_capacity = state->impact_count;
    for (size_t k = 0; k < state->impact_count; k++) format_1_spring_read_impact(archive, &state->impacts[k]);
}
