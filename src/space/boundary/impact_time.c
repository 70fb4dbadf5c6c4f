/* Conservative advancement: each step goes only as far as the ball is sure to stay clear. See gap_bound.h. */
#include "space/boundary/impact_time.h"

#include "math/elementary.h"
#include "math/parabola.h"
#include "space/boundary/gap_bound.h"
#include "space/boundary/tolerances.h"

/* The ball's path from the pivot, along the axes that the wall has at time 0 of the search. */
typedef struct {
    const Piece *piece;
    const WallPose *pose;
    Vec3 origin; /* The pivot if the wall turns, and else 0. */
    Vec3 position, velocity, acceleration;
    Vec3 decaying; /* A further acceleration, which dies away at the pose's drag rate. */
    Sinusoid waves[2];
    int wave_count;
    double strokes; /* The farthest that the waves take it from its mean path. */
    Vec3 spin_axis;
    double spin;
    double radius, growth, touching;
    double depth; /* How far it must sink to count as an impact. */
} Search;

/* ---- The path ---- */

static void add_wave(Search *search, Sinusoid wave, double sign)
{
    Sinusoid *first = &search->waves[0];
    wave.stroke = vec3_scale(pose_vector_to_wall(search->pose, wave.stroke), sign);
    if (search->wave_count > 0 && first->angular_frequency == wave.angular_frequency && first->phase == wave.phase) {
        first->stroke = vec3_add(first->stroke, wave.stroke);
    } else if (!vec3_is_zero(wave.stroke)) {
        search->waves[search->wave_count++] = wave;
    }
}

static void add_oscillation(RelativeMotion *motion, const Sinusoid *wave, double time)
{
    const double frequency = wave->angular_frequency;
    double sine, cosine;
    portable_sincos(wave->phase + frequency * time, &sine, &cosine);
    motion->position = vec3_add_scaled(motion->position, wave->stroke, sine);
    motion->velocity = vec3_add_scaled(motion->velocity, wave->stroke, frequency * cosine);
    motion->acceleration = vec3_add_scaled(motion->acceleration, wave->stroke, -square(frequency) * sine);
    motion->jerks[motion->jerk_count++] = vec3_scale(wave->stroke, frequency * square(frequency));
}

static Search begin_search(const Piece *piece, const WallPose *pose, const Projectile *ball)
{
    Search search = {.piece = piece, .pose = pose, .radius = ball->radius, .growth = ball->growth};
    RelativeMotion shaking = {0};
    if (!vec3_is_zero(pose->shaking.stroke)) add_oscillation(&shaking, &pose->shaking, 0);
    const Vec3 offset = vec3_sub(pose->offset, shaking.position), velocity = vec3_sub(pose->velocity, shaking.velocity);
    Vec3 acceleration = vec3_sub(pose->acceleration, shaking.acceleration);
    if (pose->drag_rate > 0) {
        search.decaying = vec3_scale(acceleration, -1);
        acceleration = vec3(0, 0, 0);
    }
    if (pose->turned) {
        search.origin = pose->pivot;
        search.spin = vec3_length(pose->spin);
        search.spin_axis = vec3_unit(pose->spin);
    }
    search.position = pose_vector_to_wall(pose, vec3_sub(vec3_sub(ball->position, offset), search.origin));
    search.velocity = pose_vector_to_wall(pose, vec3_sub(ball->velocity, velocity));
    search.acceleration = pose_vector_to_wall(pose, vec3_sub(ball->acceleration, acceleration));
    add_wave(&search, ball->oscillation, 1);
    add_wave(&search, pose->shaking, -1);
    for (int k = 0; k < search.wave_count; k++) search.strokes += vec3_length(search.waves[k].stroke);

    const double extent = piece->kind == PIECE_PLANE ? vec3_length(piece->plane.point)
                                                     : aabb_farthest(piece_bounds(piece), vec3(0, 0, 0));
    const double size = vec3_length(ball->position) + vec3_length(offset) + vec3_length(search.origin) + extent;
    search.touching = greater(PIECE_ROUND_OFF * (size + search.strokes + ball->radius), ball->touching);
    return search;
}

static double radius_at(const Search *search, double time)
{
    return greater(search->radius + search->growth * time, search->piece->solid ? 0 : LEAST_BALL * search->touching);
}

/* Without the waves and the turning. */
static RelativeMotion mean_motion(const Search *search, double time)
{
    const Vec3 mean_velocity = vec3_add_scaled(search->velocity, search->acceleration, time / 2);
    RelativeMotion motion = {.position = vec3_add_scaled(search->position, mean_velocity, time),
                             .velocity = vec3_add_scaled(search->velocity, search->acceleration, time),
                             .acceleration = search->acceleration,
                             .radius = radius_at(search, time) - search->depth,
                             .growth = search->growth};
    if (vec3_is_zero(search->decaying)) return motion;
    const Decay decay = decay_after(search->pose->drag_rate, time);
    motion.position = vec3_add_scaled(motion.position, search->decaying, decay.distance);
    motion.velocity = vec3_add_scaled(motion.velocity, search->decaying, decay.speed);
    motion.acceleration = vec3_add_scaled(motion.acceleration, search->decaying, decay.acceleration);
    motion.jerks[motion.jerk_count++] = vec3_scale(search->decaying, search->pose->drag_rate * decay.acceleration);
    return motion;
}

/* Seen from a frame that turns at w, a path y has the third derivative y''' - 3 w y'' + 3 w^2 y' - w^3 y, where each
 * factor of w is a cross product. */
static void bound_turning_jerk(const Search *search, RelativeMotion *motion)
{
    const Vec3 axis = search->spin_axis;
    const double spin = search->spin;
    const double lever = vec3_length(vec3_across(motion->position, axis));
    const double speed = vec3_length(vec3_across(motion->velocity, axis));
    double acceleration = vec3_length(vec3_across(search->acceleration, axis));
    for (int k = 0; k < search->wave_count; k++)
        acceleration += vec3_length(search->waves[k].stroke) * square(search->waves[k].angular_frequency);
    motion->turning_jerk[0] = spin * (3 * acceleration + spin * (3 * speed + spin * lever));
    motion->turning_jerk[1] = square(spin) * (3 * acceleration + spin * speed);
    motion->turning_jerk[2] = square(spin) * spin * acceleration / 2;
}

static void into_turning_frame(const Search *search, double time, RelativeMotion *motion)
{
    if (search->spin == 0) return;
    bound_turning_jerk(search, motion);
    const Vec3 axis = search->spin_axis, spin = vec3_scale(axis, search->spin);
    const Vec3 velocity = vec3_sub(motion->velocity, vec3_cross(spin, motion->position));
    const Vec3 acceleration = vec3_sub(motion->acceleration, vec3_cross(spin, vec3_add(motion->velocity, velocity)));
    double sine, cosine;
    portable_sincos(-search->spin * time, &sine, &cosine);
    motion->position = vec3_add(search->origin, turn_about(motion->position, axis, sine, cosine));
    motion->velocity = turn_about(velocity, axis, sine, cosine);
    motion->acceleration = turn_about(acceleration, axis, sine, cosine);
}

typedef struct {
    double time;
    RelativeMotion motion;
    PiecePoint nearest;
    double gap, rate; /* Of the ball at its true radius. */
} Moment;

static Moment moment_at(const Search *search, double time)
{
    Moment now = {.time = time, .motion = mean_motion(search, time)};
    for (int k = 0; k < search->wave_count; k++) add_oscillation(&now.motion, &search->waves[k], time);
    into_turning_frame(search, time, &now.motion);
    now.nearest = piece_nearest(search->piece, now.motion.position);
    now.gap = now.nearest.distance - radius_at(search, time);
    now.rate = vec3_dot(now.nearest.normal, now.motion.velocity) - search->growth;
    return now;
}

/* ---- Steps ---- */

/* These two step over many cycles at once, and show that a ball has left for good. */
static double time_beyond_waves(const Search *search, double time)
{
    RelativeMotion motion = mean_motion(search, time);
    motion.radius += search->strokes;
    into_turning_frame(search, time, &motion);
    const PiecePoint nearest = piece_nearest(search->piece, motion.position);
    return piece_clear_time(search->piece, &motion, &nearest);
}

static double time_beyond_turning(const Search *search, double time)
{
    RelativeMotion motion = mean_motion(search, time);
    motion.radius += search->strokes;
    const double swept = aabb_farthest(piece_bounds(search->piece), search->origin);
    return vec3_length(motion.position) > swept ? shell_clear_time(&motion, vec3(0, 0, 0), swept) : 0;
}

static double safe_step(const Search *search, const Moment *now)
{
    double step = piece_clear_time(search->piece, &now->motion, &now->nearest);
    if (search->strokes > 0) step = greater(time_beyond_waves(search, now->time), step);
    if (search->spin > 0) step = greater(time_beyond_turning(search, now->time), step);
    return step;
}

/* After a long flight, round-off alone can put a point on the other side. */
static bool has_crossed(const Search *search, const Moment *now, Vec3 side)
{
    const double path = now->time * (vec3_length(search->velocity) + now->time * vec3_length(search->acceleration));
    return !search->piece->solid && vec3_dot(now->nearest.normal, side) < 0 &&
           now->nearest.distance <= PIECE_ROUND_OFF * path;
}

/* ---- The impact ---- */

/* Takes off the depth, by Newton's method, unless the ball came too slowly for that to work. */
static Moment back_to_contact(const Search *search, Moment now)
{
    for (int round = 0; round < 2 && now.rate < 0 && now.gap != 0; round++) {
        const double time = now.time - now.gap / now.rate;
        if (!(time > 0)) break;
        const Moment better = moment_at(search, time);
        const bool is_nearer = fabs(better.gap) < NEWTON_GAIN * fabs(now.gap);
        const bool is_as_fast = fabs(better.rate - now.rate) < NEWTON_GAIN * -now.rate;
        if (!is_nearer && !is_as_fast) break;
        now = better;
    }
    return now;
}

/* For a ball that came too slowly for that, this follows the gap's parabola back to `level`, or to just after its top
 * if that is lower. Otherwise every low bounce would end deeper than it began. */
static Moment back_along_parabola(const Search *search, Moment now, double level, double least_speed)
{
    const Vec3 normal = now.nearest.normal, velocity = now.motion.velocity;
    const Curvature curvature = piece_curvature(search->piece, now.motion.position, &now.nearest);
    const double bending =
        vec3_dot(normal, now.motion.acceleration) + vec3_dot(velocity, normal_rate(&curvature, normal, velocity));
    const double to_top = bending < 0 ? (now.rate + 2 * least_speed) / bending : INFINITY;
    const double time = now.time - lesser(gap_closing_time(level - now.gap, now.rate, -bending), to_top);
    if (!(time > 0 && time < now.time)) return now;
    const Moment better = moment_at(search, time);
    return better.rate < -least_speed && fabs(better.gap - level) < level - now.gap ? better : now;
}

static PieceImpact impact_at(const Search *search, const Moment *now, bool unsettled)
{
    Vec3 normal = now->nearest.normal;
    if (search->spin > 0) {
        double sine, cosine;
        portable_sincos(search->spin * now->time, &sine, &cosine);
        normal = turn_about(normal, search->spin_axis, sine, cosine);
    }
    return (PieceImpact){now->time, unsettled, pose_vector_to_world(search->pose, normal)};
}

/* Taking off the depth could still bring an impact back to before the limit. */
static bool is_past(const Search *search, const Moment *now, double limit)
{
    const double depth = greater(search->touching - now->gap, 0);
    return now->time - (now->rate < 0 ? 2 * depth / -now->rate : 0) > limit;
}

PieceImpact piece_impact(const Piece *piece, const WallPose *pose, const Projectile *ball, double limit)
{
    Search search = begin_search(piece, pose, ball);
    Moment start = moment_at(&search, 0);
    const bool can_sink = piece->solid || start.nearest.distance > 2 * search.touching;
    const double margin = can_sink ? search.touching : start.nearest.distance / 2;
    search.depth = margin - lesser(start.gap, 0);
    start.motion.radius -= search.depth;

    Moment now = start;
    for (int steps = 0; now.gap + search.depth > margin / 4; steps++) {
        if (is_past(&search, &now, limit)) return (PieceImpact){.time = INFINITY};
        if (steps == MOST_ADVANCES) return impact_at(&search, &now, true);
        const double time = now.time + safe_step(&search, &now);
        if (!(time < INFINITY)) return (PieceImpact){.time = INFINITY};
        if (time == now.time) break;
        const Vec3 side = now.nearest.normal;
        now = moment_at(&search, time);
        if (!has_crossed(&search, &now, side)) continue;
        now.nearest.normal = side;
        return impact_at(&search, &now, false);
    }
    if (start.gap <= 0 && start.rate < -ball->least_speed && now.time * -start.rate <= 2 * margin)
        return impact_at(&search, &start, false);
    now = back_to_contact(&search, now);
    const double level = lesser(start.gap, 0);
    const bool has_flown = start.gap > search.touching || start.rate > ball->least_speed;
    if (has_flown && now.gap < level - margin / 2) now = back_along_parabola(&search, now, level, ball->least_speed);
    return impact_at(&search, &now, false);
}
