#include "engines/spring/flight.h"

#include "engines/spring/survey.h"
#include <float.h>

enum { MOST_GLIDING_BODIES = 400 };

/* Below this share of the scene's speed, and of what presses a body, it counts as being at rest. */
static const double resting_speed = 1e-5, resting_acceleration = 1e-4;

/* The share of its speed that drag may take in one leap. */
static const double drag_per_leap = 0.02;

/* One step of classical Runge-Kutta, which is exact without drag. It integrates the ledger's terms too. */
static void fly(const Spring *spring, Body *body, double time, Rates *mean, double *mean_kinetic)
{
    static const double stages[4] = {0, 0.5, 0.5, 1}, weights[4] = {1 / 6.0, 1 / 3.0, 1 / 3.0, 1 / 6.0};
    const BodyKind *kind = setup_kind(spring->setup, body);
    const Vec3 steady = vec3_add_scaled(kind->force, spring->setup->gravity, body->mass);
    Vec3 velocity = body->velocity, force = steady, gain = vec3(0, 0, 0);
    *mean = (Rates){0};
    for (int k = 0; k < 4; k++) {
        const Vec3 position = vec3_add_scaled(body->position, velocity, stages[k] * time);
        const Vec3 gained = vec3_scale(force, stages[k] * time / body->mass);
        velocity = vec3_add(body->velocity, gained);
        const Vec3 drag = drag_force(kind, velocity);
        force = vec3_add(steady, drag);
        gain = vec3_add_scaled(gain, gained, weights[k]);
        mean->force = vec3_add_scaled(mean->force, force, weights[k]);
        mean->torque = vec3_add_scaled(mean->torque, vec3_cross(position, force), weights[k]);
        mean->power += weights[k] * vec3_dot(kind->force, velocity);
        mean->drag_power -= weights[k] * vec3_dot(drag, velocity);
        *mean_kinetic += weights[k] * body->mass * vec3_dot(velocity, velocity) / 2;
    }
    body->position = vec3_add_scaled(body->position, vec3_add(body->velocity, gain), time);
    body->velocity = vec3_add_scaled(body->velocity, mean->force, time / body->mass);
}

double time_in_flight(const Spring *spring)
{
    return !is_flying(spring) ? 0 : (double)(spring->tally.steps - spring->flight.from) * spring->settings.step;
}

Body present_body(const Spring *spring, size_t grain, Ledger *ledger)
{
    const Grains *grains = &spring->grains;
    const bool flying = is_flying(spring) && !spring->flight.asleep;
    const double duration = flying ? time_in_flight(spring) : spring->lag;
    Body body = grains_body(grains, grain);
    Rates rates = {0};
    if (grains->roles[grain] & ROLE_FIXED) {
        react(grains, grain, &rates);
    } else if (flying) {
        fly(spring, &body, duration, &rates, &(double){0});
    } else if (duration > 0) {
        const Load *load = &grains->loads[grain];
        const Vec3 acceleration =
            vec3_add_scaled(spring->setup->gravity, load->force, grains->motions[grain].inverse_mass);
        body.velocity = vec3_add_scaled(body.velocity, acceleration, duration);
        body.spin = vec3_add_scaled(body.spin, load->twist, duration * grains->anchors[grain].spin_response);
        rates.force = vec3_scale(spring->setup->gravity, body.mass);
        rates.torque = vec3_cross(body.position, rates.force);
    }
    if (is_flying(spring) && grains->has_angles) body.angle += body.spin.z * time_in_flight(spring);
    if (ledger != NULL) book_rates(ledger, &rates, duration);
    wrap_into_box(&spring->setup->box, &body);
    return body;
}

double flight_kinetic_integral(const Spring *spring)
{
    double mean_kinetic = 0;
    for (size_t i = 0; is_flying(spring) && !spring->flight.asleep && i < spring->grains.count; i++) {
        Body body = grains_body(&spring->grains, i);
        if (is_own_and_free(spring, i)) fly(spring, &body, time_in_flight(spring), &(Rates){0}, &mean_kinetic);
    }
    return mean_kinetic * time_in_flight(spring);
}

/* The contacts have borne their loads all the while. */
static void wake(Spring *spring)
{
    const double slept = time_in_flight(spring);
    Grains *grains = &spring->grains;
    spring->tally.virial_integral += spring->rates.virial * slept;
    for (size_t w = 0; w < spring->setup->wall_count; w++) spring->wall_impulses[w] += spring->wall_forces[w] * slept;
    for (size_t i = 0; grains->has_angles && i < grains->count; i++)
        grains->angles[i] += grains->motions[i].spin.z * slept;
}

static void alight(Spring *spring)
{
    spring->tally.kinetic_integral += flight_kinetic_integral(spring);
    double gained = 0;
    for (size_t i = 0; i < spring->grains.count; i++) {
        const Vec3 before = spring->grains.motions[i].velocity;
        const Body body = present_body(spring, i, is_own(spring, i) ? &spring->ledger : NULL);
        gained += body.mass * greater(vec3_dot(body.velocity, body.velocity) - vec3_dot(before, before), 0) / 2;
        grains_set_state(&spring->grains, i, &body);
    }
    spring->supply += team_sum(spring->team, gained);
}

void land(Spring *spring)
{
    (spring->flight.asleep ? wake : alight)(spring);
    spring->flight = (Flight){.next_try = spring->tally.steps};
}

/* A body's course. Drag may change its acceleration by up to `doubt`. */
typedef struct {
    Vec3 position, velocity, acceleration;
    double radius, doubt;
} Course;

typedef struct {
    const Spring *spring;
    bool steady;  /* Contacts hold every body to the velocity that it has. */
    double slack; /* Slower than this is not moving. */
} Outlook;

/* When gap + rate t + acceleration t^2 / 2 first falls to 0. */
static double time_to_close(double gap, double rate, double acceleration)
{
    gap = greater(gap, 0);
    const double discriminant = square(rate) - 2 * acceleration * gap;
    if (discriminant < 0) return INFINITY;
    if (rate < 0) return 2 * gap / (sqrt(discriminant) - rate);
    return acceleration < 0 ? (rate + sqrt(discriminant)) / -acceleration : INFINITY;
}

/* A convex thing lies behind the plane at its nearest point, so it is reached no sooner than that plane. */
static double time_to_plane(const Outlook *outlook, const Course *course, double gap, Vec3 normal)
{
    const double rate = vec3_dot(course->velocity, normal);
    return time_to_close(gap, fabs(rate) < outlook->slack ? 0 : rate,
                         vec3_dot(course->acceleration, normal) - course->doubt);
}

static double time_to_travel(const Outlook *outlook, const Course *course, double distance)
{
    const double speed = vec3_length(course->velocity);
    return time_to_close(distance, speed < outlook->slack ? 0 : -speed,
                         -vec3_length(course->acceleration) - course->doubt);
}

static double time_to_pair(const Outlook *outlook, const Course *a, const Course *b)
{
    const Box *box = &outlook->spring->setup->box;
    const Course relative = {nearest_image(box, vec3_sub(a->position, b->position)), vec3_sub(a->velocity, b->velocity),
                             vec3_sub(a->acceleration, b->acceleration), a->radius + b->radius, a->doubt + b->doubt};
    const double distance = vec3_length(relative.position), gap = distance - relative.radius;
    if (relative.radius == 0) return INFINITY;
    if (gap < -2 * outlook->spring->settings.blur) return time_to_travel(outlook, &relative, 0);
    double time = time_to_plane(outlook, &relative, gap, vec3_scale(relative.position, 1 / distance));
    for (int k = 0; k < 3; k++) {
        const double length = box->max.axis[k] - box->min.axis[k];
        for (int side = -1; side <= 1 && box->boundary[k] == BOUNDARY_PERIODIC; side += 2) {
            Vec3 normal = vec3(0, 0, 0);
            normal.axis[k] = side;
            const double to_image = length + side * relative.position.axis[k] - relative.radius;
            time = lesser(time_to_plane(outlook, &relative, to_image, normal), time);
        }
    }
    return time;
}

static double time_to_wall(const Outlook *outlook, const Course *course, size_t index)
{
    const Spring *spring = outlook->spring;
    const Wall *wall = &spring->setup->walls[index];
    const WallDistance from = distance_to_wall(spring, index, course->position);
    const double gap = from.distance - course->radius;
    if (wall->shape == WALL_SEGMENT) {
        const bool repeats = spring->grid.periods.repeats[0] || spring->grid.periods.repeats[1];
        return repeats || gap < -2 * spring->settings.blur ? time_to_travel(outlook, course, gap)
                                                           : time_to_plane(outlook, course, gap, from.normal);
    }
    /* A shaking wall is reached no sooner than its full stroke allows, nor than its greatest acceleration does. */
    Course relative = *course;
    relative.velocity = vec3_sub(course->velocity, wall->velocity);
    if (wall->amplitude == 0) return time_to_plane(outlook, &relative, gap, from.normal);
    const Vec3 centre = vec3_add_scaled(wall->point, wall->velocity, spring->tally.time);
    const double clear =
        vec3_dot(vec3_sub(course->position, centre), wall->normal) - course->radius - fabs(wall->amplitude);
    const double to_stroke = clear > 0 ? time_to_plane(outlook, &relative, clear, from.normal) : 0;
    relative.velocity = vec3_sub(course->velocity, spring->poses[index].velocity);
    relative.doubt += fabs(wall->amplitude) * square(2 * PI * wall->frequency);
    return greater(time_to_plane(outlook, &relative, gap, from.normal), to_stroke);
}

static double time_to_sink(const Outlook *outlook, const Course *course, const Sink *sink)
{
    const Setup *setup = outlook->spring->setup;
    Vec3 offset = vec3(0, 0, 0);
    for (int k = 0; k < setup->dimension; k++) {
        const double coordinate = course->position.axis[k];
        if (setup->box.boundary[k] != BOUNDARY_PERIODIC)
            offset.axis[k] = coordinate - clamp(coordinate, sink->min.axis[k], sink->max.axis[k]);
    }
    const double distance = vec3_length(offset);
    return distance > 0 ? time_to_plane(outlook, course, distance, vec3_scale(offset, 1 / distance)) : 0;
}

static double drag_rate(const Spring *spring, size_t grain, double speed)
{
    const BodyKind *kind = kind_of(spring, grain);
    const double inverse_mass = spring->grains.motions[grain].inverse_mass;
    return (kind->linear_drag + 2 * kind->quadratic_drag * speed) * inverse_mass +
           sqrt(kind->quadratic_drag * inverse_mass * vec3_length(steady_acceleration(spring, grain)));
}

/* Lowers `*longest` to the time for which the course holds. */
static Course course_of(const Outlook *outlook, size_t grain, double *longest)
{
    const Spring *spring = outlook->spring;
    const Body body = present_body(spring, grain, NULL);
    Course course = {.position = body.position, .velocity = body.velocity, .radius = body.radius};
    if (outlook->steady) return course;
    course.acceleration = steady_acceleration(spring, grain);
    const double speed = vec3_length(body.velocity),
                 rate = spring->has_applied_forces ? drag_rate(spring, grain, speed) : 0;
    if (rate == 0) return course;
    const double time = drag_per_leap / rate, fastest = speed + vec3_length(course.acceleration) * time;
    course.doubt = vec3_length(drag_force(kind_of(spring, grain), vec3(fastest, 0, 0))) / body.mass;
    *longest = lesser(time, *longest);
    return course;
}

/* The least time until anything can touch, arrive or leave. It gives up with 0 as soon as that is below `least`. */
static double horizon(const Outlook *outlook, double least, double *longest)
{
    const Spring *spring = outlook->spring;
    const Setup *setup = spring->setup;
    const size_t count = spring->grains.count;
    Course *courses = allocate(count, sizeof *courses);
    /* Taking every step instead would give other bits. */
    if (courses == NULL) spring->host->journal->out_of_memory = true;
    double time = courses != NULL ? flow_next_turn(&spring->flow, setup) - spring->tally.time : 0;
    for (size_t i = 0; i < count && time >= least; i++) {
        courses[i] = course_of(outlook, i, longest);
        const bool free = is_own_and_free(spring, i);
        for (size_t w = 0; free && w < setup->wall_count; w++)
            time = lesser(time_to_wall(outlook, &courses[i], w), time);
        for (size_t s = 0; free && s < setup->sink_count; s++)
            time = lesser(time_to_sink(outlook, &courses[i], &setup->sinks[s]), time);
        for (size_t j = 0; j < i; j++)
            if (free || is_own_and_free(spring, j))
                time = lesser(time_to_pair(outlook, &courses[i], &courses[j]), time);
    }
    release(courses);
    return time >= least ? time : 0;
}

double steps_of_free_flight(const Spring *spring, bool *endless)
{
    const double step = spring->settings.step, least = (8 + (double)spring->grains.count / 2) * step;
    double longest = INFINITY;
    const double time = horizon(&(Outlook){.spring = spring}, least, &longest);
    *endless = time == INFINITY;
    /* An impact that should leave a body at rest leaves it creeping, and nobody is waiting for it to arrive. */
    const double creep = square(spring->settings.frequency * step) * spring->settings.speed / 4;
    const bool far_off = time * creep > DEFAULT_OVERLAP * spring->settings.smallest_radius;
    if (!*endless && far_off && spring->tally.collisions > 0)
        *endless = horizon(&(Outlook){.spring = spring, .slack = creep}, INFINITY, &(double){INFINITY}) == INFINITY;
    const double steps = floor(lesser(time, longest) * (1 - 1e-9) / step) - 1;
    return steps >= 4 ? steps : 0;
}

Calm find_calm(const Spring *spring)
{
    const Grains *grains = &spring->grains;
    const double slack = resting_speed * spring->settings.speed;
    const bool may_glide = spring->team == NULL && grains->count <= MOST_GLIDING_BODIES;
    bool steady = flow_next_turn(&spring->flow, spring->setup) == INFINITY, still = !spring->has_moving_walls;
    for (size_t i = 0; i < grains->count && steady && (still || may_glide); i++) {
        if (!is_own_and_free(spring, i)) continue;
        const Vec3 net =
            vec3_add_scaled(spring->setup->gravity, grains->loads[i].force, grains->motions[i].inverse_mass);
        const double pressing = vec3_length(steady_acceleration(spring, i));
        steady = vec3_length(net) <= (pressing > 0 ? resting_acceleration * pressing
                                                   : slack * spring->settings.speed / spring->settings.smallest_radius);
        still &= vec3_length(grains->motions[i].velocity) < slack &&
                 !flow_is_in_sink(spring->setup, grains->balls[i].centre);
    }
    if (team_sum(spring->team, !(steady && still)) == 0) return CALM_STILL;
    const Outlook outlook = {.spring = spring, .steady = true, .slack = slack};
    return steady && may_glide && horizon(&outlook, INFINITY, &(double){INFINITY}) == INFINITY ? CALM_GLIDING
                                                                                               : CALM_NOT;
}

bool is_at_rest_to_round_off(const Spring *spring)
{
    const Grains *grains = &spring->grains;
    const Settings *settings = &spring->settings;
    if (spring->has_moving_walls || flow_next_turn(&spring->flow, spring->setup) < INFINITY) return false;
    for (size_t i = 0; i < grains->count; i++) {
        if (!is_own_and_free(spring, i)) continue;
        const Ball *ball = &grains->balls[i];
        const Load *load = &grains->loads[i];
        const double blur = 8 * DBL_EPSILON * (vec3_length(ball->centre) + ball->radius);
        const double noise = square(settings->frequency) * blur + settings->damping_rate * blur / settings->step;
        const Vec3 net = vec3_add_scaled(spring->setup->gravity, load->force, grains->motions[i].inverse_mass);
        const double turning = vec3_length(load->twist) * grains->anchors[i].spin_response * ball->radius;
        const bool rolls = (spring->terms.friction || spring->terms.rolling) &&
                           vec3_length(grains->motions[i].spin) * ball->radius * settings->step > blur;
        if (vec3_length(grains->motions[i].velocity) * settings->step > blur || vec3_length(net) + turning > noise ||
            rolls)
            return false;
    }
    return true;
}
