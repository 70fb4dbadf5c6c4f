#include "naive.h"

/* Speeds stay far below a box's side divided by this, so only the adjacent periodic images can be met in one stride. */
#define STRIDE 0.1

static void offer(NaiveImpact *first, double delay, int a, int b, Vec3 normal)
{
    if (delay > -1e-9 && delay < first->delay) *first = (NaiveImpact){delay, a, b, normal};
}

static void try_ball(NaiveImpact *first, int a, int b, Vec3 separation, Vec3 velocity, double reach)
{
    const long double vv = vec3_dot(velocity, velocity), rv = vec3_dot(separation, velocity);
    const long double discriminant = rv * rv - vv * (vec3_dot(separation, separation) - reach * reach);
    if (rv >= 0 || discriminant <= 0) return;
    const double delay = (double)((-rv - sqrtl(discriminant)) / vv);
    const Vec3 apart = vec3_add_scaled(separation, velocity, delay);
    offer(first, delay, a, b, vec3_scale(apart, 1 / vec3_length(apart)));
}

static void try_pair(const Sketch *sketch, NaiveImpact *first, int a, int b)
{
    const SketchBall *one = &sketch->balls[a], *other = &sketch->balls[b];
    const bool periodic = sketch->space == SPACE_PERIODIC;
    const int images = periodic ? (int)pow(3, sketch->dimension) : 1;
    for (int image = 0; image < images; image++) {
        Vec3 separation = vec3_sub(one->position, other->position);
        for (int k = 0, code = image; k < sketch->dimension && periodic; k++, code /= 3)
            separation.axis[k] -= sketch->side * (round(separation.axis[k] / sketch->side) + code % 3 - 1);
        try_ball(first, a, b, separation, vec3_sub(one->velocity, other->velocity), one->radius + other->radius);
    }
}

/* The time at which the ball comes down on a plane, or NaN. */
static double plane_delay(const Sketch *sketch, const SketchBall *ball, Vec3 point, Vec3 normal)
{
    const long double gap = vec3_dot(vec3_sub(ball->position, point), normal) - ball->radius;
    const long double speed = vec3_dot(ball->velocity, normal), pull = vec3_dot(sketch->gravity, normal);
    if (pull == 0) return speed < 0 ? (double)(-gap / speed) : NAN;
    return (double)((-speed - sqrtl(speed * speed - 2 * pull * gap)) / pull);
}

static void try_walls(const Sketch *sketch, NaiveImpact *first, int a)
{
    const SketchBall *ball = &sketch->balls[a];
    for (int wall = 0; wall < 2 * sketch->dimension && sketch->space == SPACE_WALLED; wall++) {
        Vec3 point = {0}, normal = {0};
        point.axis[wall / 2] = wall % 2 * sketch->side;
        normal.axis[wall / 2] = wall % 2 ? -1 : 1;
        offer(first, plane_delay(sketch, ball, point, normal), a, NAIVE_WALL, normal);
    }
    if (!sketch->has_segment) return;
    try_ball(first, a, NAIVE_WALL, vec3_sub(ball->position, sketch->from), ball->velocity, ball->radius);
    try_ball(first, a, NAIVE_WALL, vec3_sub(ball->position, sketch->to), ball->velocity, ball->radius);
    const Vec3 span = vec3_sub(sketch->to, sketch->from);
    for (int side = -1; side <= 1; side += 2) {
        const Vec3 normal = vec3_scale(vec3(-span.y, span.x, 0), side / vec3_length(span));
        const double delay = plane_delay(sketch, ball, sketch->from, normal);
        const double along =
            vec3_dot(vec3_sub(vec3_add_scaled(ball->position, ball->velocity, delay), sketch->from), span);
        if (along > 0 && along < vec3_dot(span, span)) offer(first, delay, a, NAIVE_WALL, normal);
    }
}

static NaiveImpact first_impact(const Sketch *sketch)
{
    NaiveImpact first = {.delay = INFINITY};
    for (int a = 0; a < sketch->count; a++) {
        if (!sketch->balls[a].fixed) try_walls(sketch, &first, a);
        for (int b = a + 1; b < sketch->count; b++) try_pair(sketch, &first, a, b);
    }
    return first;
}

static void move_all(Sketch *sketch, double time)
{
    for (SketchBall *ball = sketch->balls; ball < sketch->balls + sketch->count; ball++) {
        ball->position =
            vec3_add_scaled(vec3_add_scaled(ball->position, ball->velocity, time), sketch->gravity, time * time / 2);
        ball->velocity = vec3_add_scaled(ball->velocity, sketch->gravity, time);
    }
}

static void collide(Sketch *sketch, const NaiveImpact *impact)
{
    SketchBall wall = {.fixed = true};
    SketchBall *a = &sketch->balls[impact->a], *b = impact->b == NAIVE_WALL ? &wall : &sketch->balls[impact->b];
    const double give_a = a->fixed ? 0 : 1 / a->mass, give_b = b->fixed ? 0 : 1 / b->mass;
    const double impulse =
        -(1 + sketch->restitution) * vec3_dot(vec3_sub(a->velocity, b->velocity), impact->normal) / (give_a + give_b);
    a->velocity = vec3_add_scaled(a->velocity, impact->normal, impulse * give_a);
    b->velocity = vec3_add_scaled(b->velocity, impact->normal, -impulse * give_b);
}

NaiveImpact naive_step(Sketch *sketch, double patience)
{
    const double stride = sketch->space == SPACE_PERIODIC ? STRIDE : patience;
    for (int strides = 0; strides * stride < patience; strides++) {
        NaiveImpact impact = first_impact(sketch);
        move_all(sketch, fmin(impact.delay, stride));
        if (impact.delay > stride) continue;
        collide(sketch, &impact);
        impact.delay += strides * stride;
        return impact;
    }
    return (NaiveImpact){.delay = INFINITY};
}
