/* Walls for the tests of space/boundary, and what they are compared with. */
#pragma once

#include "scene/scene.h"
#include "space/boundary/nearby.h"
#include "support/check.h"

/* The setup of a scene with these keys, which needs no bodies. Any `mesh` is a rough sheet of as many rows as its name
 * says, but `pipe` is a tilted one of long strips. */
Setup walls_from(int dimension, const char *format, ...) PRINTF_LIKE(2);
BuiltScene built_with_walls(int dimension, const char *format, ...) PRINTF_LIKE(2);
carom_error refusal_of_walls(int dimension, const char *format, ...) PRINTF_LIKE(2);

double between(uint64_t *draws, double low, double high);
Vec3 vector_within(uint64_t *draws, int dimension, double size);

/* Where a point of the world is in a wall's own frame, worked out with libm and with no pose. */
Vec3 seen_from_wall(const Wall *wall, Vec3 point, double time);
