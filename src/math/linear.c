#include "math/linear.h"

#include <math.h>

static void swap(double *a, double *b)
{
    const double kept = *a;
    *a = *b;
    *b = kept;
}

bool lu_factor(double *matrix, size_t size, uint32_t *pivots)
{
    for (size_t k = 0; k < size; k++) {
        size_t best = k;
        for (size_t i = k + 1; i < size; i++) {
            if (fabs(matrix[i * size + k]) > fabs(matrix[best * size + k])) best = i;
        }
        pivots[k] = (uint32_t)best;
        double *pivot_row = matrix + k * size;
        for (size_t j = 0; best != k && j < size; j++) swap(&pivot_row[j], &matrix[best * size + j]);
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

void lu_solve(const double *factors, size_t size, const uint32_t *pivots, double *vector)
{
    for (size_t i = 0; i < size; i++) {
        swap(&vector[i], &vector[pivots[i]]);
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

/* Cholesky's method on the lower triangle, passing over the rows that leave nothing on the diagonal. */
void mark_independent(double *gram, size_t size, double threshold, bool *independent)
{
    for (size_t i = 0; i < size; i++) {
        double *row = gram + i * size;
        double left = row[i];
        size_t first = 0;
        while (first < i && row[first] == 0) first++;
        for (size_t j = first; j < i; j++) {
            const double *earlier = gram + j * size;
            double rest = row[j];
            for (size_t k = first; independent[j] && k < j; k++) rest -= row[k] * earlier[k];
            row[j] = independent[j] ? rest / earlier[j] : 0;
            left -= row[j] * row[j];
        }
        independent[i] = left > threshold * row[i];
        row[i] = independent[i] ? sqrt(left) : 0;
    }
}

void solve_independent(const double *factors, size_t size, double *vector)
{
    for (size_t i = 0; i < size; i++) {
        const double *row = factors + i * size;
        double rest = vector[i];
        for (size_t j = 0; j < i; j++) rest -= row[j] * vector[j];
        vector[i] = row[i] > 0 ? rest / row[i] : 0;
    }
    for (size_t i = size; i-- > 0;) {
        const double *row = factors + i * size;
        vector[i] = row[i] > 0 ? vector[i] / row[i] : 0;
        for (size_t j = 0; j < i; j++) vector[j] -= row[j] * vector[i];
    }
}
