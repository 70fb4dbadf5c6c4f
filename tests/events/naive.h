/* The textbook simulator: move everything, try every pair, take the earliest. It shares no code with the engine. */
#pragma once

#include "sketch.h"

enum { NAIVE_WALL = -1 };

typedef struct {
    double delay; /* INFINITY if nothing happens within the patience. */
    int a, b;     /* a < b, or b is NAIVE_WALL. */
    Vec3 normal;  /* From b to a. */
} NaiveImpact;

/* Moves the sketch on to its next impact, and resolves it. */
NaiveImpact naive_step(Sketch *sketch, double patience);
