#include "engines/spring/horizon.h"

#include "engines/spring/leap.h"
#include "engines/spring/sources.h"
#include "space/boundary/impact_time.h"

/* A body's path in free flight. Drag may change its acceleration by up to `acceleration_error`. */
typedef struct {
    Vec3 position, velocity, acceleration;
    double radius, acceleration_error;
    double duration; /* For which that holds. */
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
                               vec3_sub(a->velocity, b->velocity),
                               vec3_sub(a->acceleration, b->acceleration),
                               a->radius + b->radius,
                               a->acceleration_error + b->acceleration_error,
                               lesser(a->duration, b->duration)};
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

/* A shaking wall is reached no sooner than its full stroke allows, nor than its greatest acceleration does. */
static double time_to_driven_plane(const Spring *spring, const Parabola *path, size_t index)
{
    const Wall *wall = &spring->setup->walls[index];
    const double gap = nearest_on_flat_wall(spring, index, path->position).distance - path->radius;
    Parabola relative = *path;
    relative.velocity = vec3_sub(path->velocity, wall->velocity);
    if (wall->amplitude == 0) return time_to_plane(&relative, gap, wall->normal);
    const double stroke =
        fabs(wall->amplitude) * (vec3_is_zero(wall->shake) ? 1 : fabs(vec3_dot(wall->shake, wall->normal)));
    const Vec3 centre = vec3_add_scaled(wall->point, wall->velocity, spring->tally.time);
    const double clear = vec3_dot(vec3_sub(path->position, centre), wall->normal) - path->radius - stroke;
    const double to_stroke = clear > 0 ? time_to_plane(&relative, clear, wall->normal) : 0;
    relative.velocity = vec3_sub(path->velocity, spring->walls.poses[index].velocity);
    relative.acceleration_error += stroke * square(2 * PI * wall->frequency);
    return greater(time_to_plane(&relative, gap, wall->normal), to_stroke);
}

/* For any piece and any motion. It looks no further than `limit`. Drag counts as a growth of the ball. */
static double time_to_impact(const Spring *spring, const Parabola *path, const PieceCopy *copy, double limit)
{
    const Piece *piece = &spring->setup->wall_set->pieces[copy->piece];
    limit = lesser(path->duration, limit);
    const Projectile ball = {.position = vec3_sub(path->position, copy->shift),
                             .velocity = path->velocity,
                             .acceleration = path->acceleration,
                             .radius = path->radius,
                             .growth = path->acceleration_error > 0 ? path->acceleration_error * limit / 2 : 0};
    return lesser(piece_impact(piece, &spring->walls.poses[piece->wall], &ball, limit).time, limit);
}

static double time_to_half_spaces(const Spring *spring, const Parabola *path, double time)
{
    for (size_t k = 0; k < spring->walls.half_spaces.count; k++) {
        const uint32_t wall = spring->walls.half_spaces.items[k];
        const WallMotion *motion = &spring->walls.motions[wall];
        const PieceCopy copy = {.piece = spring->setup->wall_set->of_wall[wall].first_piece};
        const bool is_simple = motion->is_flat && motion->inverse_mass == 0;
        time = lesser(is_simple ? time_to_driven_plane(spring, path, wall) : time_to_impact(spring, path, &copy, time),
                      time);
    }
    return time;
}

typedef struct {
    const Spring *spring;
    const Parabola *path;
    double time;  /* The least so far. */
    double limit; /* For the costly pieces. */
    size_t count;
} PieceSearch;

static void try_piece(void *context, const PieceCopy *copy, const PiecePoint *nearest)
{
    PieceSearch *search = context;
    const Spring *spring = search->spring;
    const Parabola *path = search->path;
    const Piece *piece = &spring->setup->wall_set->pieces[copy->piece];
    const double gap = nearest->distance - path->radius;
    double time;
    if (wall_moves(&spring->setup->walls[piece->wall]) || !piece_is_convex(piece)) {
        time = time_to_impact(spring, path, copy, lesser(search->limit, search->time));
    } else if (spring->walls.repeat || gap < -2 * spring->settings.touch_tolerance) {
        time = time_to_travel(path, gap);
    } else {
        time = time_to_plane(path, gap, nearest->normal);
    }
    search->time = lesser(time, search->time);
    search->count++;
}

/* Looks ever further, until nothing beyond could be reached before `time` or before what it has found. It settles for
 * less once it has met many pieces, and counts those in `tried`. */
static double time_to_pieces(const Spring *spring, const Parabola *path, double time, uint64_t *tried)
{
    enum { MANY_PIECES = 64 };
    const Walls *walls = &spring->walls;
    const double speed = vec3_length(path->velocity) + walls->piece_speed;
    const double acceleration = vec3_length(path->acceleration) + path->acceleration_error;
    for (double gap = spring->settings.typical_radius;; gap *= 2) {
        const double to_beyond = time_to_close(gap, -speed, -acceleration);
        PieceSearch search = {spring, path, time, to_beyond, 0};
        const Vicinity vicinity = vicinity_of(spring, path->position, path->radius + gap);
        visit_nearby(spring->setup->wall_set, &vicinity, try_piece, &search);
        const bool saw_all = !walls->repeat && search.count == walls->piece_count;
        if (saw_all) return search.time;
        if (search.count > MANY_PIECES) *tried += search.count;
        if (search.time < to_beyond || time <= to_beyond || search.count > MANY_PIECES ||
            !(gap < 0x1p40 * spring->settings.typical_radius))
            return lesser(search.time, to_beyond);
    }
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
    Parabola path = {.position = body.position, .velocity = body.velocity, .radius = body.radius, .duration = INFINITY};
    path.acceleration = steady_acceleration(spring, grain);
    const double speed = vec3_length(body.velocity),
                 rate = spring->has_applied_forces ? drag_rate(spring, grain, speed) : 0;
    if (rate == 0) return path;
    const double time = DRAG_PER_LEAP / rate, fastest = speed + vec3_length(path.acceleration) * time;
    path.acceleration_error = vec3_length(drag_force(kind_of(spring, grain), vec3(fastest, 0, 0))) / body.mass;
    path.duration = time;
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
        if (free) time = time_to_half_spaces(spring, &paths[i], time);
        if (free && spring->walls.piece_count > 0) time = time_to_pieces(spring, &paths[i], time, &found->pairs_tried);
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
