#include "sketch.h"

#include "math/scalar.h"
#include "support/worlds.h"

Vec3 random_vector(Random *random, int dimension, double low, double high)
{
    Vec3 vector = {0};
    for (int k = 0; k < dimension; k++) vector.axis[k] = random_between(random, low, high);
    return vector;
}

double segment_distance_to(const Sketch *sketch, Vec3 point, Vec3 *normal)
{
    const Vec3 span = vec3_sub(sketch->to, sketch->from), offset = vec3_sub(point, sketch->from);
    const Vec3 away = vec3_add_scaled(offset, span, -clamp(vec3_dot(offset, span) / vec3_dot(span, span), 0, 1));
    *normal = vec3_scale(away, 1 / vec3_length(away));
    return vec3_length(away);
}

static bool has_room(const Sketch *sketch, const SketchBall *ball)
{
    Vec3 normal;
    if (sketch->has_segment && segment_distance_to(sketch, ball->position, &normal) < 1.01 * ball->radius) return false;
    for (int k = 0; k < sketch->count; k++) {
        const SketchBall *other = &sketch->balls[k];
        if (vec3_length(vec3_sub(ball->position, other->position)) < 1.01 * (ball->radius + other->radius))
            return false;
    }
    return true;
}

static bool one_in(Random *random, unsigned chances)
{
    return random_bits(random) % chances == 0;
}

Sketch random_gas(Random *random, int dimension)
{
    const int wanted = 2 + (int)(random_bits(random) % (one_in(random, 2) ? 6 : MOST_BALLS - 1));
    Sketch sketch = {.dimension = dimension,
                     .space = (Space)(random_bits(random) % 3),
                     .side = random_between(random, 1, 2) * pow(wanted, 1.0 / dimension) + 0.1,
                     .restitution = one_in(random, 2) ? 1 : random_between(random, 0.93, 1)};
    const bool falls = sketch.space == SPACE_WALLED && one_in(random, 2), mixed = one_in(random, 3);
    if (falls) sketch.gravity = random_vector(random, dimension, -0.2, 0.2);
    sketch.has_segment = dimension == 2 && !falls && sketch.space != SPACE_PERIODIC && one_in(random, 2);
    sketch.from = random_vector(random, 2, 0, sketch.side);
    sketch.to = random_vector(random, 2, 0, sketch.side);
    for (int tries = 0; tries < 20 * wanted && sketch.count < wanted; tries++) {
        SketchBall ball = {.radius = random_between(random, 0.2, 0.5) * (mixed && !one_in(random, 4) ? 0.15 : 1),
                           .mass = random_between(random, 0.5, 3),
                           .fixed = !falls && sketch.count > 0 && one_in(random, 12)};
        ball.position = random_vector(random, dimension, ball.radius * 1.01, sketch.side - ball.radius * 1.01);
        if (!ball.fixed) ball.velocity = random_vector(random, dimension, -1, 1);
        if (has_room(&sketch, &ball)) sketch.balls[sketch.count++] = ball;
    }
    return sketch;
}

Sketch sketch_scaled(const Sketch *sketch, double length, double time, double mass)
{
    Sketch scaled = *sketch;
    scaled.side *= length;
    scaled.gravity = vec3_scale(sketch->gravity, length / time / time);
    scaled.from = vec3_scale(sketch->from, length);
    scaled.to = vec3_scale(sketch->to, length);
    for (int k = 0; k < sketch->count; k++) {
        SketchBall *ball = &scaled.balls[k];
        ball->position = vec3_scale(ball->position, length);
        ball->velocity = vec3_scale(ball->velocity, length / time);
        ball->radius *= length;
        ball->mass *= mass;
    }
    return scaled;
}

static void write_vector(Text *yaml, const char *before, Vec3 vector, int dimension)
{
    text_format(yaml, "%s[", before);
    for (int k = 0; k < dimension; k++) text_format(yaml, "%s%.17g", k > 0 ? ", " : "", vector.axis[k]);
    text_format(yaml, "]");
}

carom_world *sketch_world(const Sketch *sketch)
{
    const int dimension = sketch->dimension;
    Text yaml = {0};
    text_format(&yaml, "model: events\nmaterial: {restitution: %.17g, friction: %.17g}\n", sketch->restitution,
                sketch->friction);
    write_vector(&yaml, "gravity: ", sketch->gravity, dimension);
    if (sketch->space != SPACE_OPEN) {
        write_vector(&yaml, "\nbox: {min: ", vec3(0, 0, 0), dimension);
        write_vector(&yaml, ", max: ", vec3(sketch->side, sketch->side, sketch->side), dimension);
        text_format(&yaml, ", boundary: %s}", sketch->space == SPACE_WALLED ? "wall" : "periodic");
    }
    if (sketch->has_segment) {
        write_vector(&yaml, "\nwalls: [{from: ", sketch->from, 2);
        write_vector(&yaml, ", to: ", sketch->to, 2);
        text_format(&yaml, "}]");
    }
    text_format(&yaml, "\nbodies:\n");
    for (const SketchBall *ball = sketch->balls; ball < sketch->balls + sketch->count; ball++) {
        write_vector(&yaml, "- {position: ", ball->position, dimension);
        if (!ball->fixed) write_vector(&yaml, ", velocity: ", ball->velocity, dimension);
        text_format(&yaml, ", radius: %.17g, mass: %.17g, fixed: %s}\n", ball->radius, ball->mass,
                    ball->fixed ? "true" : "false");
    }
    carom_world *world = world_from("%s", text_string(&yaml));
    text_release(&yaml);
    return world;
}
