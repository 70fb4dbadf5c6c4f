/* How long free flight can last: a lower bound on the time to the next contact. */
#pragma once

#include "engines/spring/touch.h"

/* The search tries every pair. With more bodies than this, a leap is seldom long enough to pay for it. */
enum { MOST_LEAPING_BODIES = 400 };

/* When gap + rate t + acceleration t^2 / 2 first falls to 0. */
static inline double time_to_close(double gap, double rate, double acceleration)
{
    gap = greater(gap, 0);
    const double discriminant = square(rate) - 2 * acceleration * gap;
    if (discriminant < 0) return INFINITY;
    if (rate < 0) return 2 * gap / (sqrt(discriminant) - rate);
    return acceleration < 0 ? (rate + sqrt(discriminant)) / -acceleration : INFINITY;
}

typedef struct {
    double time_to_touch; /* It may be infinite. */
    double longest_leap;  /* The time that drag allows. */
    double steps;         /* That can be leapt, or 0 if they are too few to be worth it. */
    uint64_t pairs_tried;
} Horizon;

/* There must be no contact now. It gives up as soon as something may touch within the time `least`. */
Horizon find_horizon(const Spring *spring, double least);
