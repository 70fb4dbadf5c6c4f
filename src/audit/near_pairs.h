/* The auditor's broad phase: which of many spheres, of any sizes, meet. */
#pragma once

#include "model/wall.h"

typedef struct {
    Vec3 centre;
    double radius;
    uint32_t body, cell;
} Sphere;

/* Its memory serves one search after another. It starts zeroed. */
typedef struct {
    Sphere *spheres;
    float *floats;
    uint32_t *starts, *indices;
    size_t count, capacity, float_capacity, index_capacity, start_capacity;
    bool gave_up; /* The last search ended early, as nearly all the spheres meet. */
} NearPairs;

typedef void PairVisitor(void *context, uint32_t a, uint32_t b);

/* Visits each pair of `spheres` that meet, in any periodic image, once, and perhaps some that just miss. It moves them.
 * Returns false when out of memory. */
bool near_pairs_visit(NearPairs *pairs, const Box *box, PairVisitor *visit, void *context);
void near_pairs_release(NearPairs *pairs);
