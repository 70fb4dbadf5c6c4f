/* Learns from a file's numbers how coarsely they were rounded when it was written. */
#pragma once

#include <stdbool.h>

enum { DISTINCT_VALUES_TO_TELL = 16 };

/* Of one quantity. It starts zeroed. */
typedef struct {
    int significant, decimals; /* The most seen. */
    int distinct_count;
    double distinct[DISTINCT_VALUES_TO_TELL];
} Digits;

void digits_note(Digits *digits, double value);

/* How far from the truth a number of up to this size may be. */
double digits_rounding(const Digits *digits, double size);
