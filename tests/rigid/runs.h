/* What the tests of the rigid engine share. */
#pragma once

#include "support/check.h"
#include "support/worlds.h"

#define GRAVITY 9.81
#define FALLING "model: rigid\ngravity: [0, -9.81]\n"
#define ON_A_FLOOR FALLING "walls: [{name: floor, point: [0, 0], normal: [0, 1]}]\n"

/* Runs to the next event of that kind, and returns its time. Fails the test if the run ends first. */
double time_of_next(carom_world *world, carom_event_kind kind);

/* Runs to the scene's end. */
void run_to_end(carom_world *world);

/* The sum of the normal forces that a body or wall now has with others. */
double normal_force_on(carom_world *world, int64_t id);

/* A built-in example, with settings given as keys and values in turn, and then NULL. */
carom_world *example_with(const char *name, ...) __attribute__((sentinel));
