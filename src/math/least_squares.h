/* Bounded non-linear least squares in a few unknowns, for residuals that are costly and have no derivatives:
 * a coarse scan, and then Levenberg-Marquardt. */
#pragma once

#include "base/fault.h"

enum { MOST_UNKNOWNS = 6 };

/* Returns CAROM_RUN_FAILED at a point where there are none, which is then avoided. Other failures end the search. */
typedef carom_status Residuals(void *context, const double *point, double *residuals, Fault *fault);

typedef struct {
    Residuals *evaluate;
    void *context;
    size_t unknown_count, residual_count;
    double least[MOST_UNKNOWNS], most[MOST_UNKNOWNS];
    double point[MOST_UNKNOWNS]; /* The first guess, and then the answer. */

    double sum_of_squares;
    double variances[MOST_UNKNOWNS]; /* For residuals of deviation 1. Infinite if they do not fix the unknown. */
    bool converged;
} LeastSquares;

carom_status least_squares_solve(LeastSquares *problem, Fault *fault);
