#include "engines/spring/horizon.h"

#include "engines/spring/leap.h"
#include "engines/spring/sources.h"

/* A body's path in free flight. Drag may change its acceleration by up to `acceleration_error`. */
typedef struct {
    Vec3 position, velocity, acceleration;
    double radius, acceleration_error;
} Parabola;

/* A convex thing lies behind the plane at its nearest point, so it is reached no sooner than that plane. */
static double time_to_plane(const Parabola *path, double gap, Vec3 normal)
{
    const double rate = vec3_dot(path->velocity, normal);
    return time_to_close(gap, rate, vec3_dot(path->acceleration, normal) - path->acceleration_error);
}

static double time_to_travel(const Parabola *path, double distance)
{
    const double speed = vec3_length(path->velocity);
    return time_to_close(distance, -speed, -vec3_length(path->acceleration) - path->acceleration_error);
}

static double time_to_pair(const Spring *spring, const Parabola *a, const Parabola *b)
{
    const Box *box = &spring->setup->box;
    const Parabola relative = {nearest_image(box, vec3_sub(a->position, b->position)),
                               vec3_sub(a->velocity, b->velocity), vec3_sub(a->acceleration, b->acceleration),
                               a->radius + b->radius, a->acceleration_error + b->acceleration_error};
    const double distance = vec3_length(relative.position), gap = distance - relative.radius;
    if (relative.radius == 0) return INFINITY;
    if (gap < -2 * spring->settings.touch_tolerance) return time_to_travel(&relative, 0);
    double time = time_to_plane(&relative, gap, vec3_scale(relative.position, 1 / distance));
    for (int k = 0; k < 3; k++) {
        const double length = box->max.axis[k] - box->min.axis[k];
        for (int side = -1; side <= 1 && box->boundary[k] == BOUNDARY_PERIODIC; side += 2) {
            Vec3 normal = vec3(0, 0, 0);
            normal.axis[k] = side;
            const double to_image = length + side * relative.position.axis[k] - relative.radius;
            time = lesser(time_to_plane(&relative, to_image, normal), time);
        }
    }
    return time;
}

static double time_to_wall(const Spring *spring, const Parabola *path, size_t index)
{
    const Wall *wall = &spring->setup->walls[index];
    const WallDistance from = distance_to_wall(spring, index, path->position);
    const double gap = from.distance - path->radius;
    if (wall->shape == WALL_SEGMENT) {
        const bool repeats = spring->grid.periods.repeats[0] || spring->grid.periods.repeats[1];
        return repeats || gap < -2 * spring->settings.touch_tolerance ? time_to_travel(path, gap)
                                                                      : time_to_plane(path, gap, from.normal);
    }
    /* A shaking wall is reached no sooner than its full stroke allows, nor than its greatest acceleration does. */
    Parabola relative = *path;
    relative.velocity = vec3_sub(path->velocity, wall->velocity);
    if (wall->amplitude == 0) return time_to_plane(&relative, gap, from.normal);
    const Vec3 centre = vec3_add_scaled(wall->point, wall->velocity, spring->tally.time);
    const double clear =
        vec3_dot(vec3_sub(path->position, centre), wall->normal) - path->radius - fabs(wall->amplitude);
    const double to_stroke = clear > 0 ? time_to_plane(&relative, clear, from.normal) : 0;
    relative.velocity = vec3_sub(path->velocity, spring->poses[index].velocity);
    relative.acceleration_error += fabs(wall->amplitude) * square(2 * PI * wall->frequency);
    return greater(time_to_plane(&relative, gap, from.normal), to_stroke);
}

static double time_to_sink(const Spring *spring, const Parabola *path, const Sink *sink)
{
    const Setup *setup = spring->setup;
    /* A body that has crossed a sink since sinks last acted must not leap past their next turn. */
    const double unseen = (double)(spring->tally.steps % STEPS_PER_POUR) * spring->settings.step;
    if (flow_path_enters_sink(setup, &(FlowPath){path->position, path->velocity, .duration = unseen})) return 0;
    Vec3 offset = vec3(0, 0, 0);
    for (int k = 0; k < setup->dimension; k++) {
        const double coordinate = path->position.axis[k];
        if (setup->box.boundary[k] != BOUNDARY_PERIODIC)
            offset.axis[k] = coordinate - clamp(coordinate, sink->min.axis[k], sink->max.axis[k]);
    }
    const double distance = vec3_length(offset);
    return distance > 0 ? time_to_plane(path, distance, vec3_scale(offset, 1 / distance)) : 0;
}

static double drag_rate(const Spring *spring, size_t grain, double speed)
{
    const BodyKind *kind = kind_of(spring, grain);
    const double inverse_mass = spring->grains.motions[grain].inverse_mass;
    return (kind->linear_drag + 2 * kind->quadratic_drag * speed) * inverse_mass +
           sqrt(kind->quadratic_drag * inverse_mass * vec3_length(steady_acceleration(spring, grain)));
}

/* Lowers `*longest` to the time for which the path is accurate. */
static Parabola path_of(const Spring *spring, size_t grain, double *longest)
{
    const Body body = present_body(spring, grain, NULL);
    Parabola path = {.position = body.position, .velocity = body.velocity, .radius = body.radius};
    path.acceleration = steady_acceleration(spring, grain);
    const double speed = vec3_length(body.velocity),
                 rate = spring->has_applied_forces ? drag_rate(spring, grain, speed) : 0;
    if (rate == 0) return path;
    const double time = DRAG_PER_LEAP / rate, fastest = speed + vec3_length(path.acceleration) * time;
    path.acceleration_error = vec3_length(drag_force(kind_of(spring, grain), vec3(fastest, 0, 0))) / body.mass;
    *longest = lesser(time, *longest);
    return path;
}

static bool keeps_pace(const Parabola *one, const Parabola *other)
{
    return one->acceleration_error == 0 && other->acceleration_error == 0 &&
           vec3_is_zero(vec3_sub(one->velocity, other->velocity)) &&
           vec3_is_zero(vec3_sub(one->acceleration, other->acceleration));
}

/* In a large scene, trying every pair costs as much as a step for each body. A run that is over sooner should not pay
 * that, so it takes those steps first. A scene that gives its step always searches, so that its bits stay as released.
 */
static bool may_try_every_pair(const Spring *spring)
{
    const size_t count = spring->grains.count;
    return count <= MOST_LEAPING_BODIES || spring->setup->spring.step > 0 ||
           spring->tally.steps - spring->clock.start_steps >= count;
}

/* The least time until anything can touch, arrive or leave. It gives up with 0 as soon as that is below `least`. */
static double search(const Spring *spring, double least, Horizon *found)
{
    const Setup *setup = spring->setup;
    const size_t count = spring->grains.count;
    Parabola *paths = allocate(count, sizeof *paths);
    /* Stepping instead of leaping would change the bits, so a lack of memory must fail the run. */
    if (paths == NULL) spring->host->journal->out_of_memory = true;
    double time = paths != NULL ? flow_next_turn(&spring->flow, setup) - spring->tally.time : 0;
    bool as_one = true; /* All the bodies so far move alike, so that none of them can meet. */
    for (size_t i = 0; i < count && time >= least; i++) {
        paths[i] = path_of(spring, i, &found->longest_leap);
        const bool free = is_own_and_free(spring, i);
        for (size_t w = 0; free && w < setup->wall_count; w++) time = lesser(time_to_wall(spring, &paths[i], w), time);
        for (size_t s = 0; free && s < setup->sink_count; s++)
            time = lesser(time_to_sink(spring, &paths[i], &setup->sinks[s]), time);
        as_one &= keeps_pace(&paths[i], &paths[0]);
        if (as_one) continue;
        if (!may_try_every_pair(spring)) time = 0;
        for (size_t j = 0; j < i && time > 0; j++)
            if (free || is_own_and_free(spring, j)) time = lesser(time_to_pair(spring, &paths[i], &paths[j]), time);
        found->pairs_tried += i;
    }
    release(paths);
    return time >= least ? time : 0;
}

Horizon find_horizon(const Spring *spring, double least)
{
    Horizon found = {.longest_leap = INFINITY};
    found.time_to_touch = search(spring, least, &found);
    const double steps =
        floor(lesser(found.time_to_touch, found.longest_leap) * (1 - TIME_ROUND_OFF) / spring->settings.step) - 1;
    found.steps = steps >= 4 ? steps : 0;
    return found;
}
