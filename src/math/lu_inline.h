/* The bodies of lu_factor and lu_solve, for a caller whose size is a small constant: the loops then vanish. */
#pragma once

#include "base/compiler.h"
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

ALWAYS_INLINE void swap_doubles(double *a, double *b)
{
    const double kept = *a;
    *a = *b;
    *b = kept;
}

ALWAYS_INLINE bool lu_factor_inline(double *matrix, size_t size, uint32_t *pivots)
{
    for (size_t k = 0; k < size; k++) {
        size_t best = k;
        for (size_t i = k + 1; i < size; i++) {
            if (fabs(matrix[i * size + k]) > fabs(matrix[best * size + k])) best = i;
        }
        pivots[k] = (uint32_t)best;
        double *pivot_row = matrix + k * size;
        for (size_t j = 0; best != k && j < size; j++) swap_doubles(&pivot_row[j], &matrix[best * size + j]);
        if (!(fabs(pivot_row[k]) > 0)) return false;

        size_t end = size;
        while (pivot_row[end - 1] == 0) end--;
        for (size_t i = k + 1; i < size; i++) {
            double *row = matrix + i * size;
            if (row[k] == 0) continue;
            const double factor = row[k] /= pivot_row[k];
            for (size_t j = k + 1; j < end; j++) row[j] -= factor * pivot_row[j];
        }
    }
    return true;
}

ALWAYS_INLINE void lu_solve_inline(const double *factors, size_t size, const uint32_t *pivots, double *vector)
{
    for (size_t i = 0; i < size; i++) {
        swap_doubles(&vector[i], &vector[pivots[i]]);
        double rest = vector[i];
        for (size_t j = 0; j < i; j++) rest -= factors[i * size + j] * vector[j];
        vector[i] = rest;
    }
    for (size_t i = size; i-- > 0;) {
        double rest = vector[i];
        for (size_t j = i + 1; j < size; j++) rest -= factors[i * size + j] * vector[j];
        vector[i] = rest / factors[i * size + i];
    }
}
