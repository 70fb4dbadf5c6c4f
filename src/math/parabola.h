/* The first root of a gap that changes with steady acceleration. */
#pragma once

#include "math/scalar.h"

/* When gap + rate t + acceleration t^2 / 2 first falls to 0. A gap that round-off has left negative counts as closed
 * as soon as it shrinks. */
static inline double gap_closing_time(double gap, double rate, double acceleration)
{
    if (acceleration == 0) return rate < 0 ? greater(0, gap / -rate) : INFINITY;
    const double discriminant = rate * rate - 2 * acceleration * gap;
    if (rate < 0) return discriminant > 0 ? greater(0, 2 * gap / (sqrt(discriminant) - rate)) : gap > 0 ? INFINITY : 0;
    return acceleration < 0 ? (rate + sqrt(greater(discriminant, 0))) / -acceleration : INFINITY;
}
