#include "engines/rigid/books.h"

#include "engines/rigid/parts.h"
#include "engines/rigid/rows.h"
#include <float.h>
#include <string.h>

static const double TOLERANCE = 1e-9, OVERLAP_TOLERANCE = 1e-8;

/* A fixed step that is expected to be off by more than this is too coarse to pass. */
static const double MOST_STEP_ERROR = 1e-4;

static void add_external(double *terms, Vec2 point, Vec2 push)
{
    terms[TERM_IMPULSE_X] += push.x;
    terms[TERM_IMPULSE_Y] += push.y;
    terms[TERM_ANGULAR_IMPULSE] += vec2_cross(point, push);
}

void terms_add_push(const Rigid *rigid, Row row, double amount, const Pose *poses, double *terms)
{
    const Contact *contact = row.contact;
    const Vec2 push = vec2_scale(row_axis(row)->direction, amount);
    const Part *first = &rigid->parts[contact->part[0]], *second = &rigid->parts[contact->part[1]];
    if (second->wall == NULL) terms[TERM_VIRIAL] += vec2_dot(contact->separation, push);
    if (first->free && second->free) return;
    const Vec2 point = contact->frame[row.slot == FRICTION ? (int)contact->friction_point : row.slot].point;
    add_external(terms, point, first->free ? push : vec2_scale(push, -1));
    if (second->wall == NULL) return;
    terms[TERM_WORK] += vec2_dot(push, poses[contact->part[1]].velocity.linear);
    if (row.slot != FRICTION) terms[TERM_WALLS + wall_index(second->body.id)] += amount;
}

void terms_add_rates(const Part *part, const Pose *pose, double *terms)
{
    const Vec2 velocity = pose->velocity.linear, drag = part_drag(part, velocity);
    add_external(terms, pose->position, vec2_add_scaled(drag, part->pull, part->body.mass));
    terms[TERM_DISSIPATED] -= vec2_dot(drag, velocity);
    terms[TERM_WORK] += vec2_dot(vec2_of(part->kind->force), velocity);
    terms[TERM_KINETIC] += part->body.mass * vec2_dot(velocity, velocity) / 2;
}

/* The integrals of those rates along a parabola. */
static void add_flight(const Part *part, const Pose *start, double time, double *terms)
{
    const Vec2 middle_velocity = vec2_add_scaled(start->velocity.linear, part->pull, time / 2);
    const double mass_time = part->body.mass * time;
    add_external(terms, vec2_add_scaled(start->position, start->velocity.linear, time / 2),
                 vec2_scale(part->pull, mass_time));
    terms[TERM_WORK] += vec2_dot(vec2_of(part->kind->force), middle_velocity) * time;
    terms[TERM_KINETIC] +=
        mass_time *
        (vec2_dot(middle_velocity, middle_velocity) + vec2_dot(part->pull, part->pull) * square(time) / 12) / 2;
}

void terms_in_step(const Rigid *rigid, double time, double *terms, double *wall_impulses)
{
    const size_t wall_count = rigid->term_count - TERM_WALLS;
    for (size_t i = 0; i < TERM_WALLS; i++) terms[i] = 0;
    for (size_t i = 0; i < wall_count; i++) wall_impulses[i] = 0;
    if (time == 0) return;
    if (rigid->step.integrated_count > 0) {
        runge_kutta_read(&rigid->integrator, time, 0, TERM_WALLS, terms);
        runge_kutta_read(&rigid->integrator, time, TERM_WALLS, wall_count, wall_impulses);
    }
    for (size_t i = 0; i < rigid->body_count; i++) {
        if (rigid->parts[i].motion == MOTION_BALLISTIC) add_flight(&rigid->parts[i], &rigid->poses[i], time, terms);
    }
    /* The forces on sleeping bodies cancel, but the walls still bear them. */
    for (size_t i = 0; i < rigid->contact_count; i++) {
        const Contact *contact = &rigid->contacts[i];
        const Part *second = &rigid->parts[contact->part[1]];
        if (second->wall == NULL || !rigid->parts[contact->part[0]].asleep) continue;
        wall_impulses[wall_index(second->body.id)] += (contact->force[0] + contact->force[1]) * time;
    }
}

void terms_forget_new(Rigid *rigid)
{
    memset(rigid->new_terms, 0, rigid->term_count * sizeof *rigid->new_terms);
}

void terms_keep_new(Rigid *rigid)
{
    for (size_t i = 0; i < rigid->term_count; i++) sum_add(&rigid->terms[i], rigid->new_terms[i]);
}

typedef struct {
    double kinetic, potential, momentum;
    double moving_potential; /* The sum of the sizes of the potential energies that can change. */
} BodySums;

static BodySums sum_bodies(const Rigid *rigid)
{
    BodySums sum = {0};
    const Vec2 gravity = vec2_of(rigid->setup->gravity);
    for (size_t i = 0; i < rigid->body_count; i++) {
        const Part *part = &rigid->parts[i];
        const Pose *pose = &rigid->poses[i];
        if (!part->free) continue;
        const double mass = part->body.mass, speed = vec2_length(pose->velocity.linear);
        sum.kinetic += (mass * square(speed) + part->inertia * square(pose->velocity.angular)) / 2;
        sum.potential -= mass * vec2_dot(gravity, pose->position);
        sum.momentum += mass * speed;
        sum.moving_potential += mass * vec2_length(gravity) * (vec2_length(pose->position) + part->shape.reach);
    }
    return sum;
}

double books_energy(const Rigid *rigid)
{
    const BodySums now = sum_bodies(rigid);
    return now.kinetic + now.potential;
}

static BodySums note_peaks(Rigid *rigid)
{
    Books *books = &rigid->books;
    const BodySums now = sum_bodies(rigid);
    const double flowed = fabs(sum_value(rigid->terms[TERM_DISSIPATED])) + fabs(sum_value(rigid->terms[TERM_WORK]));
    books->peak_energy = greater(books->peak_energy, now.kinetic + fabs(now.potential - books->potential) + flowed);
    books->peak_momentum = greater(books->peak_momentum, now.momentum);
    return now;
}

void books_open(Rigid *rigid)
{
    const BodySums now = sum_bodies(rigid);
    memset(rigid->terms, 0, rigid->term_count * sizeof *rigid->terms);
    rigid->books = (Books){.energy = now.kinetic + now.potential, .potential = now.potential};
    rigid->books.round_off = 16 * DBL_EPSILON * now.moving_potential;
    note_peaks(rigid);
}

void books_note_step(Rigid *rigid)
{
    rigid->books.round_off += 2 * DBL_EPSILON * note_peaks(rigid).moving_potential;
}

void books_allow_shift(Rigid *rigid, size_t index, Vec2 shift)
{
    const Part *part = &rigid->parts[index];
    if (!part->free) return;
    const double distance = lesser(vec2_length(shift), TOLERANCE * part_size(rigid, part));
    rigid->books.round_off += part->body.mass * vec3_length(rigid->setup->gravity) * distance;
}

void books_allow_work(Rigid *rigid, double force, double gap)
{
    rigid->books.round_off += fabs(force) * gap;
}

static double relative_tolerance(const Rigid *rigid)
{
    return TOLERANCE + lesser(rigid->books.step_error, MOST_STEP_ERROR);
}

void books_check_event(Rigid *rigid, const Contact *contact)
{
    const Books *books = &rigid->books;
    const BodySums now = note_peaks(rigid);
    const double flowed = sum_value(rigid->terms[TERM_WORK]) - sum_value(rigid->terms[TERM_DISSIPATED]);
    const double excess = now.kinetic + now.potential - books->energy - flowed;
    if (fabs(excess) <= relative_tolerance(rigid) * books->peak_energy + books->round_off) return;
    const Setup *setup = rigid->setup;
    const char *first = NAME_OF(setup, contact_id(rigid, contact, 0)),
               *second = NAME_OF(setup, contact_id(rigid, contact, 1));
    if (setup->rigid.rk4) {
        journal_fail_audit(
            rigid->journal,
            "at the event between %s and %s at t = %.12g the energy is off by %.3g J; try a step of %.3g or less",
            first, second, rigid->tally.time, excess, rigid->step_length / 4);
    } else {
        journal_fail_audit(rigid->journal, "at the event between %s and %s at t = %.12g the energy is off by %.3g J",
                           first, second, rigid->tally.time, excess);
    }
}

static Sum term_so_far(const Rigid *rigid, int term)
{
    Sum sum = rigid->terms[term];
    sum_add(&sum, rigid->new_terms[term]);
    return sum;
}

void books_inspect(Rigid *rigid, Inspection *inspection)
{
    const Books *books = &rigid->books;
    terms_in_step(rigid, rigid->elapsed, rigid->new_terms, rigid->new_terms + TERM_WALLS);
    Ledger *ledger = &inspection->ledger;
    ledger->dissipated = term_so_far(rigid, TERM_DISSIPATED);
    ledger->work = term_so_far(rigid, TERM_WORK);
    ledger->impulse.axis[0] = term_so_far(rigid, TERM_IMPULSE_X);
    ledger->impulse.axis[1] = term_so_far(rigid, TERM_IMPULSE_Y);
    ledger->angular_impulse.axis[2] = term_so_far(rigid, TERM_ANGULAR_IMPULSE);
    ledger->order_dependent = rigid->order_dependent;

    inspection->peak_energy = books->peak_energy;
    inspection->peak_momentum = books->peak_momentum;
    const double tolerance = relative_tolerance(rigid);
    const double moved =
        greater(books->peak_energy, sum_value(inspection->kinetic) + sum_value(inspection->rotational));
    const double round_off = moved > 0 ? books->round_off / moved : 0;
    inspection->tolerances = (Tolerances){
        .energy = tolerance + round_off, .momentum = tolerance, .overlap = greater(tolerance, OVERLAP_TOLERANCE)};
    if (rigid->setup->rigid.rk4) inspection->advised_step = rigid->step_length / 4;
}
