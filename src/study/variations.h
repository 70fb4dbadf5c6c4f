/* The values that a sweep gives its keys: `KEY=FROM:TO:COUNT` or `KEY=a,b,c`, and every combination of them. */
#pragma once

#include "io/formats/span.h"
#include "scene/scene.h"

enum { MOST_VARIED = 16, MOST_RUNS = 10000000 };

typedef struct {
    char *text;    /* As it was written. */
    double number; /* In SI units; NaN for a word or a vector. */
} ListedValue;

typedef struct {
    char *key;
    const char *unit;
    size_t count;
    ListedValue *listed; /* NULL for a range. */
    double from, to;
} Variation;

/* The last key varies fastest. Start with a zeroed one. */
typedef struct {
    Variation keys[MOST_VARIED];
    size_t key_count, run_count;
} Variations;

/* Refuses a key that the scene cannot have. A value that it refuses is left for its run to report. */
carom_status variations_add(Variations *grid, const carom_scene *scene, const char *specification, Fault *fault);
void variations_release(Variations *grid);

/* Which of its values a key has in a run. */
size_t variations_index(const Variations *grid, size_t run, size_t key);
double variation_number(const Variation *variation, size_t index);

/* A copy of the scene with the run's values. */
carom_status variations_scene(const Variations *grid, const carom_scene *scene, size_t run, carom_scene **varied,
                              Fault *fault);
