/* Building scenes in tests, with no engine involved. */
#pragma once

#include "scene/scene.h"
#include "support/check.h"

/* The scenes are YAML, written with printf's conversions. Each function fails the test if it does not go as named. */
carom_scene *scene_from(const char *format, ...) PRINTF_LIKE(1);
BuiltScene built_from(const char *format, ...) PRINTF_LIKE(1);
carom_error build_refusal(const char *format, ...) PRINTF_LIKE(1);

BuiltScene build_share(const carom_scene *scene, Share share);

/* By trying every pair and wall: the least distance between two surfaces, negative if they overlap. */
double least_gap(const BuiltScene *built);

double packing_of(const BuiltScene *built);
