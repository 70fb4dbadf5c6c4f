#include "engines/impulse/leap.h"

#include "base/memory.h"
#include "engines/impulse/contacts.h"
#include "engines/impulse/facts.h"
#include "engines/impulse/resistance.h"
#include "engines/impulse/tie_rows.h"
#include "engines/impulse/walls.h"
#include "rules/trajectory.h"
#include <stdlib.h>

/* How a body that moves or spins stood when the leap began. The position is unwrapped. */
typedef struct {
    Vec3 position, velocity, acceleration, spin, spin_rate;
    double angle;
    uint32_t body;
} Course;

/* A running total, by powers of the time since the leap began. */
typedef struct {
    double terms[4];
} Cubic;

enum {
    TOTAL_DISSIPATED,
    TOTAL_WORK,
    TOTAL_KINETIC,
    TOTAL_VIRIAL,
    TOTAL_IMPULSE,
    TOTAL_ANGULAR_IMPULSE = TOTAL_IMPULSE + 3,
    TOTAL_FIRST_WALL = TOTAL_ANGULAR_IMPULSE + 3
};

/* Each wall has these, from TOTAL_FIRST_WALL on. */
enum { WALL_PRESSURE, WALL_IMPULSE, WALL_ANGULAR_IMPULSE = WALL_IMPULSE + 3, WALL_TOTALS = WALL_ANGULAR_IMPULSE + 3 };

struct Leap {
    double start;
    Course *courses;
    size_t count, capacity;
    Cubic *totals;
};

void impulse_leap_destroy(Leap *leap)
{
    if (leap == NULL) return;
    release(leap->courses);
    release(leap->totals);
    release(leap);
}

static size_t total_count(const Stepper *stepper)
{
    return TOTAL_FIRST_WALL + WALL_TOTALS * stepper->setup->wall_count;
}

static size_t first_total_of(size_t wall)
{
    return TOTAL_FIRST_WALL + WALL_TOTALS * wall;
}

/* A leap begins only with all pistons still. */
static Vec3 steady_velocity(const Wall *wall)
{
    return wall_is_piston(wall) ? vec3(0, 0, 0) : wall->velocity;
}

static Leap *empty_leap(const Stepper *stepper)
{
    Leap *leap = allocate(1, sizeof *leap);
    if (leap == NULL) return NULL;
    *leap = (Leap){.start = stepper->tally.time, .totals = allocate(total_count(stepper), sizeof *leap->totals)};
    if (leap->totals != NULL) return leap;
    release(leap);
    return NULL;
}

/* ---- The courses ---- */

/* The solver leaves round-off along the normal of a wall, which in time would take the body off it. */
static void keep_on_walls(const Stepper *stepper, Course *course)
{
    const Contact *contacts = stepper->contacts.items;
    for (uint32_t i = stepper->motions[course->body].first_contact; i != NO_CONTACT; i = contacts[i].next) {
        if (!contacts[i].loaded || contacts[i].pair.b >= 0) continue;
        const Wall *wall = wall_of(stepper, contacts[i].pair.b);
        if (!is_plain(stepper, contacts[i].pair.b)) continue;
        const double parting = vec3_dot(vec3_sub(course->velocity, steady_velocity(wall)), wall->normal);
        course->velocity = vec3_add_scaled(course->velocity, wall->normal, -parting);
        course->acceleration = vec3_across(course->acceleration, wall->normal);
    }
}

/* The motion that the rules have judged, which is without noise. */
static Course course_of(const Stepper *stepper, const RunFacts *facts, Party index)
{
    const Body *body = &stepper->bodies.items[index];
    const Trajectory path = body_trajectory(facts, (size_t)index);
    const bool resisted = is_supported(stepper, index) || is_tied(stepper, index);
    Course course = {.position = unwrapped_position(&stepper->setup->box, body),
                     .velocity = path.velocity,
                     .acceleration = path.acceleration,
                     .spin = resisted && body->radius > 0 ? path.spin : body->spin,
                     .spin_rate = path.spin_rate,
                     .angle = body->angle,
                     .body = (uint32_t)index};
    if (!trajectory_is_still(&path)) keep_on_walls(stepper, &course);
    return course;
}

/* Fails for bodies that gain speed while they lean on each other: the round-off in their forces would part them. */
static bool plot_courses(Stepper *stepper, const RunFacts *facts, Leap *leap)
{
    for (size_t i = 0; i < stepper->pistons.count; i++) {
        const Trajectory piston = wall_trajectory(facts, wall_number(stepper, stepper->pistons.items[i]));
        if (!trajectory_is_still(&piston)) return false;
    }
    for (Party i = 0; i < (Party)stepper->bodies.count; i++) {
        if (!is_free(stepper, i)) continue;
        const Course course = course_of(stepper, facts, i);
        if (stepper->motions[i].stacked && !vec3_is_zero(course.acceleration)) return false;
        if (vec3_is_zero(course.velocity) && vec3_is_zero(course.acceleration) && vec3_is_zero(course.spin) &&
            vec3_is_zero(course.spin_rate))
            continue;
        stepper->out_of_memory |= !RESERVE(leap->courses, leap->capacity, leap->count + 1);
        if (stepper->out_of_memory) return false;
        leap->courses[leap->count++] = course;
    }
    return true;
}

/* ---- The totals ---- */

static void add_vector(Cubic totals[3], int power, Vec3 term)
{
    for (int k = 0; k < 3; k++) totals[k].terms[power] += term.axis[k];
}

static void open_totals(const Stepper *stepper, Cubic *totals)
{
    totals[TOTAL_DISSIPATED].terms[0] = sum_value(stepper->ledger.dissipated);
    totals[TOTAL_WORK].terms[0] = sum_value(stepper->ledger.work);
    totals[TOTAL_KINETIC].terms[0] = stepper->tally.kinetic_integral;
    totals[TOTAL_VIRIAL].terms[0] = stepper->tally.virial_integral;
    add_vector(&totals[TOTAL_IMPULSE], 0, vector_sum_value(&stepper->ledger.impulse));
    add_vector(&totals[TOTAL_ANGULAR_IMPULSE], 0, vector_sum_value(&stepper->ledger.angular_impulse));
    for (size_t w = 0; w < stepper->setup->wall_count; w++) {
        Cubic *own = &totals[first_total_of(w)];
        own[WALL_PRESSURE].terms[0] = stepper->wall_impulses[w];
        add_vector(&own[WALL_IMPULSE], 0, stepper->wall_states[w].impulse);
        add_vector(&own[WALL_ANGULAR_IMPULSE], 0, stepper->wall_states[w].angular_impulse);
    }
}

/* Puts a body on its course, and books the noise that this takes away. */
static void take_out_noise(Stepper *stepper, Party index, const Course *course, Cubic *totals)
{
    Body *body = &stepper->bodies.items[index];
    const Vec3 impulse = vec3_scale(vec3_sub(course->velocity, body->velocity), body->mass);
    const Vec3 twist = vec3_scale(vec3_sub(course->spin, body->spin), inertia_of(stepper, index));
    totals[TOTAL_DISSIPATED].terms[0] -= vec3_dot(impulse, vec3_add(course->velocity, body->velocity)) / 2 +
                                         vec3_dot(twist, vec3_add(course->spin, body->spin)) / 2;
    add_vector(&totals[TOTAL_IMPULSE], 0, impulse);
    add_vector(&totals[TOTAL_ANGULAR_IMPULSE], 0, vec3_add(twist, vec3_cross(body->position, impulse)));
    body->velocity = course->velocity;
    body->spin = course->spin;
}

/* The forces between free bodies cancel, so the net forces add up to what comes from outside. */
static void book_course(const Stepper *stepper, const Course *course, Cubic *totals)
{
    const Party index = (Party)course->body;
    const double mass = stepper->bodies.items[index].mass;
    const Vec3 net = vec3_scale(course->acceleration, mass), steady = kind_of(stepper, index)->force;
    totals[TOTAL_WORK].terms[1] += vec3_dot(steady, course->velocity);
    totals[TOTAL_WORK].terms[2] += vec3_dot(steady, course->acceleration) / 2;
    totals[TOTAL_KINETIC].terms[1] += mass * vec3_dot(course->velocity, course->velocity) / 2;
    totals[TOTAL_KINETIC].terms[2] += vec3_dot(net, course->velocity) / 2;
    totals[TOTAL_KINETIC].terms[3] += vec3_dot(net, course->acceleration) / 6;
    add_vector(&totals[TOTAL_IMPULSE], 1, net);
    add_vector(&totals[TOTAL_ANGULAR_IMPULSE], 1,
               vec3_add_scaled(vec3_cross(course->position, net), course->spin_rate, inertia_of(stepper, index)));
    add_vector(&totals[TOTAL_ANGULAR_IMPULSE], 2, vec3_scale(vec3_cross(course->velocity, net), 0.5));
}

static int compare_with_course(const void *body, const void *course)
{
    const Party one = *(const Party *)body, other = (Party)((const Course *)course)->body;
    return (one > other) - (one < other);
}

/* Walls have one too, and all that is not listed stands still. */
static Course find_course(const Stepper *stepper, const Leap *leap, Party party)
{
    if (party < 0) return (Course){.velocity = steady_velocity(wall_of(stepper, party))};
    const Course *found =
        leap->count > 0 ? bsearch(&party, leap->courses, leap->count, sizeof *found, compare_with_course) : NULL;
    return found != NULL ? *found : (Course){0};
}

/* Books the heat that friction makes at the surface of one side. `force` is on that side, and `arm` is from its centre.
 */
static void book_rubbing(const Course *side, Vec3 arm, Vec3 force, Cubic *dissipated)
{
    dissipated->terms[1] -= vec3_dot(force, vec3_add(side->velocity, vec3_cross(side->spin, arm)));
    dissipated->terms[2] -= vec3_dot(force, vec3_add(side->acceleration, vec3_cross(side->spin_rate, arm))) / 2;
}

/* `force` is on the body, whose point of contact moves over the wall as its centre does. */
static void book_wall(const Stepper *stepper, Pair pair, Vec3 normal, Vec3 force, Leap *leap)
{
    const Course body = find_course(stepper, leap, pair.a), wall = find_course(stepper, leap, pair.b);
    const Vec3 lever = impulse_wall_lever(stepper, pair, normal, stepper->tally.time);
    Cubic *own = &leap->totals[first_total_of(wall_number(stepper, pair.b))];
    own[WALL_PRESSURE].terms[1] += vec3_dot(force, normal);
    add_vector(&own[WALL_IMPULSE], 1, vec3_scale(force, -1));
    add_vector(&own[WALL_ANGULAR_IMPULSE], 1, vec3_cross(force, lever));
    add_vector(&own[WALL_ANGULAR_IMPULSE], 2,
               vec3_scale(vec3_cross(force, vec3_sub(body.velocity, wall.velocity)), 0.5));
    add_vector(&own[WALL_ANGULAR_IMPULSE], 3, vec3_scale(vec3_cross(force, body.acceleration), 1.0 / 6));
    leap->totals[TOTAL_WORK].terms[1] += vec3_dot(force, wall.velocity);
}

/* `torque` is that of rolling and twisting friction on the pair's `a`. */
static void book_resistance(const Stepper *stepper, Pair pair, Vec3 torque, Leap *leap)
{
    const Course a = find_course(stepper, leap, pair.a), b = find_course(stepper, leap, pair.b);
    Cubic *dissipated = &leap->totals[TOTAL_DISSIPATED];
    dissipated->terms[1] -= vec3_dot(torque, vec3_sub(a.spin, b.spin));
    dissipated->terms[2] -= vec3_dot(torque, vec3_sub(a.spin_rate, b.spin_rate)) / 2;
    if (pair.b >= 0) return;
    add_vector(&leap->totals[first_total_of(wall_number(stepper, pair.b)) + WALL_ANGULAR_IMPULSE], 1,
               vec3_scale(torque, -1));
}

/* With a tie that is whole, a leap begins only at rest. */
static void book_tie(const Stepper *stepper, const Tie *tie, Cubic *totals)
{
    Wrench loads[2];
    totals[TOTAL_VIRIAL].terms[1] += impulse_tie_loads(stepper, tie, loads);
    if (tie->parties[1] >= 0) return;
    Cubic *own = &totals[first_total_of(wall_number(stepper, tie->parties[1]))];
    own[WALL_PRESSURE].terms[1] += impulse_tie_pressure(wall_of(stepper, tie->parties[1]), loads[1].force);
    add_vector(&own[WALL_IMPULSE], 1, loads[1].force);
    add_vector(&own[WALL_ANGULAR_IMPULSE], 1, loads[1].torque);
}

static void book_contact(const Stepper *stepper, const Contact *contact, Leap *leap)
{
    const Pair pair = contact->pair;
    const Touch touch = touch_at(stepper, pair, 0);
    const Vec3 force = contact_force(stepper, contact), friction = vec3_across(force, touch.normal);
    const double pressing = vec3_dot(force, touch.normal), a_radius = stepper->bodies.items[pair.a].radius,
                 b_radius = radius_of(stepper, pair.b);
    const Course a = find_course(stepper, leap, pair.a), b = find_course(stepper, leap, pair.b);
    if (pair.b >= 0) {
        leap->totals[TOTAL_VIRIAL].terms[1] += (a_radius + b_radius + touch.gap) * pressing;
    } else {
        book_wall(stepper, pair, touch.normal, force, leap);
    }
    if (stepper->scales.resists) book_resistance(stepper, pair, resisting_torque(stepper, contact, pressing), leap);
    if (!contact->slipping || law_of(stepper, pair)->friction == 0) return;
    book_rubbing(&a, vec3_scale(touch.normal, -a_radius), friction, &leap->totals[TOTAL_DISSIPATED]);
    book_rubbing(&b, vec3_scale(touch.normal, b_radius), vec3_scale(friction, -1), &leap->totals[TOTAL_DISSIPATED]);
}

/* ---- Beginning ---- */

static bool begin(Stepper *stepper, const RunFacts *facts)
{
    Leap *leap = empty_leap(stepper);
    stepper->out_of_memory |= leap == NULL;
    if (leap == NULL || !plot_courses(stepper, facts, leap)) {
        impulse_leap_destroy(leap);
        return false;
    }
    open_totals(stepper, leap->totals);
    for (Party i = 0; i < (Party)stepper->bodies.count; i++) {
        const Course course = find_course(stepper, leap, i);
        if (is_free(stepper, i)) take_out_noise(stepper, i, &course, leap->totals);
    }
    for (size_t i = 0; i < leap->count; i++) book_course(stepper, &leap->courses[i], leap->totals);
    for (size_t i = 0; i < stepper->contacts.count; i++) {
        if (stepper->contacts.items[i].loaded) book_contact(stepper, &stepper->contacts.items[i], leap);
    }
    for (size_t i = 0; has_ties(stepper) && i < stepper->ties->count; i++) {
        if (!stepper->ties->items[i].state->broken) book_tie(stepper, &stepper->ties->items[i], leap->totals);
    }
    for (size_t w = 0; w < stepper->setup->wall_count; w++) stepper->wall_states[w].speed = 0;
    stepper->leap = leap;
    return true;
}

/* Drag and shaking walls give motion that is no polynomial. */
static bool has_steady_forces(const Stepper *stepper)
{
    for (size_t w = 0; w < stepper->setup->wall_count; w++) {
        if (stepper->setup->walls[w].amplitude != 0) return false;
    }
    return !stepper->scales.has.drag;
}

/* Motion has to be steady to round-off. A pile may never get that still, so it is enough that it stays at rest. */
bool impulse_try_leap(Stepper *stepper)
{
    if (stepper->scales.has.growth || stepper->scales.has.drives) return false;
    FactReader reader = {.stepper = stepper, .to_round_off = true};
    const RunFacts facts = impulse_facts(&reader);
    if (has_steady_forces(stepper) && run_has_finished(&facts) && begin(stepper, &facts)) return true;

    /* A body at rest may still spin up to the angle of `stop.when`. */
    const bool watching = stepper->setup->stop.when.quantity != WATCH_NOTHING;
    if (!impulse_at_rest(stepper) || (watching && !impulse_has_finished(stepper))) {
        stepper->resting_since = INFINITY;
        return false;
    }
    stepper->resting_since = lesser(stepper->tally.time, stepper->resting_since);
    reader = (FactReader){.stepper = stepper};
    return stepper->tally.time - stepper->resting_since >= LASTING_REST * stepper->scales.step &&
           begin(stepper, &facts);
}

/* ---- Going on ---- */

static double value_at(const Cubic *total, double t)
{
    return total->terms[0] + t * (total->terms[1] + t * (total->terms[2] + t * total->terms[3]));
}

static void set_sum(Sum *sum, double value)
{
    *sum = (Sum){0};
    sum_add(sum, value);
}

static void set_totals(Stepper *stepper, const Cubic *totals, double t)
{
    Ledger *ledger = &stepper->ledger;
    set_sum(&ledger->dissipated, value_at(&totals[TOTAL_DISSIPATED], t));
    set_sum(&ledger->work, value_at(&totals[TOTAL_WORK], t));
    for (int k = 0; k < 3; k++) {
        set_sum(&ledger->impulse.axis[k], value_at(&totals[TOTAL_IMPULSE + k], t));
        set_sum(&ledger->angular_impulse.axis[k], value_at(&totals[TOTAL_ANGULAR_IMPULSE + k], t));
    }
    stepper->tally.kinetic_integral = value_at(&totals[TOTAL_KINETIC], t);
    stepper->tally.virial_integral = value_at(&totals[TOTAL_VIRIAL], t);
    for (size_t w = 0; w < stepper->setup->wall_count; w++) {
        const Cubic *own = &totals[first_total_of(w)];
        stepper->wall_impulses[w] = value_at(&own[WALL_PRESSURE], t);
        for (int k = 0; k < 3; k++) {
            stepper->wall_states[w].impulse.axis[k] = value_at(&own[WALL_IMPULSE + k], t);
            stepper->wall_states[w].angular_impulse.axis[k] = value_at(&own[WALL_ANGULAR_IMPULSE + k], t);
        }
    }
}

static void follow_course(const Stepper *stepper, const Course *course, double t)
{
    Body *body = &stepper->bodies.items[course->body];
    body->position =
        vec3_add_scaled(course->position, vec3_add_scaled(course->velocity, course->acceleration, t / 2), t);
    body->velocity = vec3_add_scaled(course->velocity, course->acceleration, t);
    body->spin = vec3_add_scaled(course->spin, course->spin_rate, t);
    if (stepper->setup->dimension == 2)
        body->angle = course->angle + (course->spin.z + course->spin_rate.z * t / 2) * t;
    for (int k = 0; k < 3; k++) body->image[k] = 0;
    wrap_into_box(&stepper->setup->box, body);
}

void impulse_leap_to(Stepper *stepper, double time)
{
    const Leap *leap = stepper->leap;
    const double step = stepper->scales.step, done = rint(stepper->tally.time / step);
    double steps = greater(floor(time / step) - 1, done + 1);
    while (!step_reaches(steps * step, step, time)) steps++;
    stepper->tally.steps += (uint64_t)(steps - done);
    stepper->tally.time = steps * step;
    const double t = stepper->tally.time - leap->start;
    for (size_t i = 0; i < leap->count; i++) follow_course(stepper, &leap->courses[i], t);
    set_totals(stepper, leap->totals, t);
}

/* ---- Saving ---- */

static void transfer_course(Archive *cache, const Stepper *stepper, Course *course)
{
    Vec3 *const vectors[] = {&course->position, &course->velocity, &course->acceleration, &course->spin,
                             &course->spin_rate};
    for (size_t i = 0; i < COUNT_OF(vectors); i++) archive_finite(cache, vectors[i]->axis, 3);
    archive_finite(cache, &course->angle, 1);
    archive_u32(cache, &course->body);
    archive_require(cache, course->body < stepper->bodies.count);
}

void impulse_transfer_leap(Archive *cache, Stepper *stepper)
{
    bool leaping = stepper->leap != NULL;
    archive_bool(cache, &leaping);
    if (!leaping) return;
    if (cache->loading) stepper->leap = empty_leap(stepper);
    Leap *leap = stepper->leap;
    if (!archive_allocated(cache, leap != NULL)) return;
    archive_finite(cache, &leap->start, 1);
    for (size_t i = 0; i < total_count(stepper); i++)
        archive_finite(cache, leap->totals[i].terms, COUNT_OF(leap->totals[i].terms));
    ARCHIVE_ARRAY(cache, leap->courses, leap->count, offsetof(Course, body));
    for (size_t i = 0; i < leap->count && archive_good(cache); i++) transfer_course(cache, stepper, &leap->courses[i]);
}
