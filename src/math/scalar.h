/* Small helpers for doubles. */
#pragma once

#include <math.h>

#define PI 3.14159265358979323846

/* Unlike fmin and fmax these are one instruction, and agree on every machine about -0 and NaN:
 * `b` is the answer unless `a` is strictly beyond it. */
static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

static inline double clamp(double value, double low, double high)
{
    return lesser(greater(value, low), high);
}

static inline double square(double value)
{
    return value * value;
}

/* A sum that keeps what each addition rounds away (Knuth's two-sum), for ledgers with 1e9 terms. */
typedef struct {
    double rounded, remainder;
} Sum;

static inline void sum_add(Sum *sum, double term)
{
    const double total = sum->rounded + term, added = total - sum->rounded;
    sum->remainder += (sum->rounded - (total - added)) + (term - added);
    sum->rounded = total;
}

static inline double sum_value(Sum sum)
{
    return sum.rounded + sum.remainder;
}
