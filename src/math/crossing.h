/* Finds where a smooth function first falls below a level, even if it comes back up. */
#pragma once

#include <stdbool.h>

typedef struct {
    double time, value, rate;
} Sample;

typedef struct {
    Sample (*sample)(void *context, double time);
    void *context;
    double level;     /* Only a fall below this counts, so that round-off about 0 does not. */
    double clearance; /* A fall from above this is located where it passes 0, not the level. May be INFINITY. */
    double precision; /* A value this near is as good as exact. Well below the other two in size. */
} Curve;

/* `from` is at or above the level, and a cubic should resemble the curve between the two samples.
 * `*time` is always after `from`. */
bool curve_first_crossing(const Curve *curve, Sample from, Sample to, double *time);
