/* Tensors of rank two, such as a stress. */
#pragma once

#include "math/vec3.h"

typedef struct {
    Vec3 row[3];
} Tensor;

/* Adds weight x left[i] x right[j] to each component ij. */
static inline void tensor_add_outer(Tensor *tensor, Vec3 left, Vec3 right, double weight)
{
    for (int i = 0; i < 3; i++) tensor->row[i] = vec3_add_scaled(tensor->row[i], right, weight * left.axis[i]);
}

static inline void tensor_add_scaled(Tensor *tensor, const Tensor *more, double weight)
{
    for (int i = 0; i < 3; i++) tensor->row[i] = vec3_add_scaled(tensor->row[i], more->row[i], weight);
}
