/* Small scenes held as numbers, so that tests can draw them at random, transform them and simulate them. */
#pragma once

#include "base/random.h"
#include "math/vec3.h"
#include <carom/carom.h>

enum { MOST_BALLS = 80 };

typedef struct {
    Vec3 position, velocity;
    double radius, mass;
    bool fixed;
} SketchBall;

typedef enum { SPACE_OPEN, SPACE_WALLED, SPACE_PERIODIC } Space;

typedef struct {
    int dimension, count;
    Space space;
    double side; /* The box runs from 0 to this on each axis. */
    double restitution, friction;
    Vec3 gravity;
    bool has_segment;
    Vec3 from, to;
    SketchBall balls[MOST_BALLS];
} Sketch;

Vec3 random_vector(Random *random, int dimension, double low, double high);

/* A gas of unequal balls, with fixed ones, a segment or gravity now and then. */
Sketch random_gas(Random *random, int dimension);

/* The same scene in other units. */
Sketch sketch_scaled(const Sketch *sketch, double length, double time, double mass);

carom_world *sketch_world(const Sketch *sketch);
double segment_distance_to(const Sketch *sketch, Vec3 point, Vec3 *normal);
