#include "engines/impulse/step_size.h"

#include "engines/impulse/impulse.h"
#include "math/elementary.h"
#include "model/drive.h"
#include "space/boundary/wall_set.h"
#include "space/flow.h"

/* The default step. In units of the smallest diameter, how far the fastest body may go in it under each way of
 * detection, and the most that acceleration times its square may be. */
static const double swept_travel = 0.25, overlap_travel = 0.02, fall = 1e-3;

/* Few bodies cost little. They get a finer step under gravity, and one that lands on times as people type them. */
enum { FEW_BODIES = 100 };
static const double everyday_step = 0.01;

/* In one step: the part of a wall's cycle, and of the time that drag takes to act. */
static const double shake = 0.01, slowing = 0.005;

/* In radians: how far a wall may spin in a step, and how far the fastest body may go round a hollow. */
static const double spinning = 0.02, rounding = 0.05;

/* The extremes of the bodies that a scene has or will pour. */
typedef struct {
    double diameter, speed, acceleration, linear_drag, quadratic_drag;
    double hollow; /* The least radius on which a centre can go round the inside of a wall. */
    double largest_radius;
    Vec3 low, high;
    size_t count;
    bool has_points, counts_spin;
} Extremes;

static void include_point(Extremes *extremes, Vec3 point)
{
    for (int k = 0; k < 3; k++) {
        extremes->low.axis[k] = lesser(point.axis[k], extremes->low.axis[k]);
        extremes->high.axis[k] = greater(point.axis[k], extremes->high.axis[k]);
    }
}

static void include_body(Extremes *extremes, const Setup *setup, const Body *body)
{
    const BodyKind *kind = setup_kind(setup, body);
    include_point(extremes, body->position);
    extremes->count++;
    extremes->has_points |= body->radius == 0;
    if (body->radius > 0) extremes->diameter = lesser(2 * body->radius, extremes->diameter);
    extremes->speed = greater(vec3_length(body->velocity) + kind->growth, extremes->speed);
    if (kind->fixed) return;
    extremes->largest_radius = greater(body->radius, extremes->largest_radius);
    if (extremes->counts_spin || kind->vertex_count > 0)
        extremes->speed = greater(vec3_length(body->spin) * body->radius, extremes->speed);
    extremes->acceleration =
        greater(vec3_length(vec3_add_scaled(setup->gravity, kind->force, 1 / body->mass)) +
                    drive_peak_acceleration(setup, body) + setup->table.static_friction * setup->table.gravity,
                extremes->acceleration);
    extremes->linear_drag = greater(kind->linear_drag / body->mass, extremes->linear_drag);
    extremes->quadratic_drag = greater(kind->quadratic_drag / body->mass, extremes->quadratic_drag);
}

/* `body` is where one of the bodies is, and `bounds` holds them all. */
static void include_wall(Extremes *extremes, const WallSet *set, size_t index, WallState state, Vec3 body, Aabb bounds)
{
    const Wall *wall = &set->walls[index];
    if (wall->shape == WALL_HALF_SPACE) {
        const double height = vec3_dot(vec3_sub(body, wall->point), wall->normal) - state.offset;
        include_point(extremes, vec3_add_scaled(body, wall->normal, -height));
    } else {
        bounds = set->of_wall[index].envelope;
        include_point(extremes, bounds.min);
        include_point(extremes, bounds.max);
    }
    double speed = wall_top_speed(wall, 0), rim_speed = 0;
    for (int k = 0; k < 8 && !vec3_is_zero(wall->spin); k++)
        rim_speed =
            greater(vec3_length(vec3_cross(wall->spin, vec3_sub(aabb_corner(bounds, k), wall->pivot))), rim_speed);
    if (wall_is_piston(wall)) {
        speed = fabs(state.speed);
        extremes->acceleration = greater(fabs(wall->force) / wall->mass, extremes->acceleration);
        extremes->linear_drag = greater(wall->drag / wall->mass, extremes->linear_drag);
    }
    extremes->speed = greater(speed + rim_speed, extremes->speed);
    /* A body that nearly fills a hollow gets several hops in a step. */
    const double hollow = wall_tightest_hollow(wall, extremes->diameter < INFINITY ? extremes->diameter / 2 : 0);
    extremes->hollow = lesser(greater(hollow - extremes->largest_radius, hollow / 2), extremes->hollow);
}

/* `walls` may be NULL, for their first states. */
static Extremes find_extremes(const Setup *setup, const BodyList *bodies, const WallState *walls, bool counts_spin)
{
    Extremes extremes = {.diameter = INFINITY,
                         .hollow = INFINITY,
                         .low = vec3(INFINITY, INFINITY, INFINITY),
                         .high = vec3(-INFINITY, -INFINITY, -INFINITY)};
    extremes.counts_spin = counts_spin;
    for (size_t i = 0; i < bodies->count; i++) include_body(&extremes, setup, &bodies->items[i]);
    for (size_t i = 0; i < setup->source_count; i++) {
        Body body = source_body(setup, &setup->sources[i], setup->sources[i].radii.min);
        body.position = setup->sources[i].min;
        include_body(&extremes, setup, &body);
        include_point(&extremes, setup->sources[i].max);
    }
    const Vec3 first = extremes.count > 0 ? extremes.low : vec3(0, 0, 0);
    include_point(&extremes, first);
    const Aabb bounds = {extremes.low, extremes.high};
    for (size_t i = 0; i < setup->wall_count; i++)
        include_wall(&extremes, setup->wall_set, i, walls != NULL ? walls[i] : wall_first_state(&setup->walls[i]),
                     first, bounds);
    return extremes;
}

static double fastest_shaking(const Setup *setup)
{
    double frequency = 0;
    for (size_t i = 0; i < setup->wall_count; i++) {
        if (setup->walls[i].amplitude != 0) frequency = greater(fabs(setup->walls[i].frequency), frequency);
    }
    return frequency;
}

static double fastest_spin(const Setup *setup)
{
    double spin = 0;
    for (size_t i = 0; i < setup->wall_count; i++) spin = greater(vec3_length(setup->walls[i].spin), spin);
    return spin;
}

double impulse_round_step(double step)
{
    const double decades = floor(portable_log10(step) + 1e-9), digit = step / portable_pow(10, decades) + 1e-6;
    const double leading = digit >= 5 ? 5 : digit >= 2 ? 2 : 1;
    return decades < 0 ? leading / portable_pow(10, -decades) : leading * portable_pow(10, decades);
}

static bool is_small(const Setup *setup)
{
    return setup->initial_body_count <= FEW_BODIES && setup->source_count == 0;
}

double impulse_longest_step(const Setup *setup, double length, double speed, double acceleration)
{
    const double travel = setup->impulse.overlap_detection ? overlap_travel : swept_travel;
    const double for_falls = sqrt((is_small(setup) ? fall / 10 : fall) * length / acceleration);
    const double for_walls = lesser(shake / fastest_shaking(setup), spinning / fastest_spin(setup));
    return lesser(lesser(travel * length / speed, for_falls), for_walls);
}

static double span_of(const Extremes *extremes)
{
    return vec3_length(vec3_sub(extremes->high, extremes->low));
}

static double speed_after_falling(const Extremes *extremes)
{
    return sqrt(square(extremes->speed) + 2 * extremes->acceleration * span_of(extremes));
}

static double length_of(const Extremes *extremes)
{
    if (extremes->diameter < INFINITY) return extremes->diameter;
    return span_of(extremes) > 0 ? span_of(extremes) / (double)(extremes->count + 1) : 1;
}

/* The share of its speed that drag takes from a body in a second, at that speed or at the terminal one. */
static double drag_rate(const Extremes *extremes, double speed)
{
    return extremes->linear_drag + extremes->quadratic_drag * speed +
           sqrt(extremes->quadratic_drag * extremes->acceleration);
}

static double default_step(const Setup *setup, const Extremes *extremes)
{
    const double span = span_of(extremes);
    const double speed = speed_after_falling(extremes);
    /* Swept detection needs no short steps for specks in a wide space. */
    const double spacing = span / portable_pow((double)extremes->count + 1, 1.0 / setup->dimension);
    const double length = greater(length_of(extremes), setup->impulse.overlap_detection ? 0 : spacing / 1000);
    double step = impulse_longest_step(setup, length, speed, extremes->acceleration);
    step = lesser(rounding * extremes->hollow / speed, step);
    step = lesser(drives_longest_step(setup), step);
    step = lesser(slowing / drag_rate(extremes, speed), step);
    for (size_t i = 0; i < setup->source_count; i++)
        step = lesser(greater(1 / setup->sources[i].rate, step / 100), step);
    if (!isfinite(step) || (is_small(setup) && step < 1000 * everyday_step)) step = lesser(everyday_step, step);
    /* A run that is resumed with a later end must keep its step, so the end counts only if it is a few steps away. */
    if (setup->until > 0 && step > setup->until / 10) step = setup->until / 100;
    return impulse_round_step(clamp(step, 1e-150, 1e150));
}

double impulse_default_step(const Setup *setup, const BodyList *bodies)
{
    if (setup->impulse.step != 0) return setup->impulse.step;
    const Extremes extremes = find_extremes(setup, bodies, NULL, scene_has_friction(setup));
    return default_step(setup, &extremes);
}

/* Spin does not count: with nothing to press them, slow bodies meet too gently for friction to make them fast. */
double impulse_step_from_now_on(const StepRequest *request)
{
    Setup endless = *request->setup;
    endless.until = INFINITY;
    const Extremes extremes = find_extremes(&endless, request->bodies, request->walls, false);
    return default_step(&endless, &extremes);
}

double impulse_greatest_drag_rate(const StepRequest *request, double peak_speed)
{
    const Extremes extremes = find_extremes(request->setup, request->bodies, request->walls, false);
    return drag_rate(&extremes, greater(speed_after_falling(&extremes), peak_speed));
}

/* Of a wall in one step. */
enum { MOST_CYCLES = 1000 };

static carom_status check_step(const StepRequest *request, double step, double advised, Fault *fault)
{
    const Setup *setup = request->setup;
    const double cycles = step * fastest_shaking(setup);
    if (!(step > 0) || !isfinite(square(step))) {
        return refuse(fault, setup->impulse.step_place, "the step must be a positive, finite time; try %.3g s",
                      advised);
    }
    if (cycles > MOST_CYCLES) {
        return refuse(fault, setup->impulse.step_place,
                      "a wall shakes %.3g times in a step of %g s; use a step of %.3g s", cycles, step, advised);
    }
    if (step * fastest_spin(setup) > MOST_CYCLES * 2 * PI) {
        return refuse(fault, setup->impulse.step_place,
                      "a wall turns %.3g times in a step of %g s; use a step of %.3g s",
                      step * fastest_spin(setup) / (2 * PI), step, advised);
    }
    const double steps = greater(isfinite(setup->until) ? setup->until : 0, request->time) / step;
    if (steps > MOST_STEPS) {
        return refuse(fault, setup->impulse.step_place,
                      "the run would take %.3g steps of %g s; use a longer step or an earlier end", steps, step);
    }
    if (step > setup->until * (1 + ON_THE_STEP) && setup->until > 0) {
        journal_warn(request->journal, "the step of %g s is longer than the whole run; use a step of %.3g s", step,
                     advised);
    }
    return CAROM_OK;
}

static Extremes extremes_of(const StepRequest *request)
{
    return find_extremes(request->setup, request->bodies, request->walls, scene_has_friction(request->setup));
}

static StepScales scales_of(const StepRequest *request, const Extremes *extremes)
{
    return (StepScales){request->kept_step, length_of(extremes), extremes->acceleration, extremes->has_points};
}

StepScales impulse_measure_scene(const StepRequest *request)
{
    const Extremes extremes = extremes_of(request);
    return scales_of(request, &extremes);
}

carom_status impulse_fit_step(const StepRequest *request, StepScales *scales, Fault *fault)
{
    const Setup *setup = request->setup;
    const Extremes extremes = extremes_of(request);
    *scales = scales_of(request, &extremes);
    if (step_moves_the_clock(request->kept_step, request->time)) return CAROM_OK;
    if (!isfinite(square(extremes.speed)) || !isfinite(span_of(&extremes) + extremes.acceleration)) {
        return refuse(fault, setup->model_place,
                      "the speeds, forces or distances are too large to compute with; use smaller units");
    }
    Setup as_run = *setup;
    as_run.impulse.overlap_detection = setup->impulse.overlap_detection && !scene_needs_planar_steps(setup);
    double advised = default_step(&as_run, &extremes);
    if (advised > request->longest_step) advised = impulse_round_step(request->longest_step);
    scales->step = setup->impulse.step != 0 ? setup->impulse.step : advised;
    return check_step(request, scales->step, advised, fault);
}
