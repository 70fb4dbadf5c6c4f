/* The time at each step. The count of steps may start anywhere, at any time. */
#pragma once

#include "math/scalar.h"
#include <stdbool.h>
#include <stdint.h>

/* Every step ends on a multiple of the step, so the first one after a start between two multiples is shorter. */
typedef struct {
    double start_time;
    uint64_t start_steps;  /* The count of steps at that time. */
    double start_multiple; /* The last multiple of the step that is not after it, in steps. */
    double first_step;
} Clock;

/* Dividing by a whole rate keeps round times exact. */
static inline double multiple_of_step(double step, double multiple)
{
    const double rate = floor(1 / step + 0.5);
    return rate > 0 && 1 / rate == step ? multiple / rate : multiple * step;
}

/* `steps` is at least the clock's start_steps. */
static inline double clock_time(const Clock *clock, double step, uint64_t steps)
{
    if (steps == clock->start_steps) return clock->start_time;
    return multiple_of_step(step, clock->start_multiple + (double)(steps - clock->start_steps));
}

static inline Clock clock_starting_at(double time, uint64_t steps, double step)
{
    const double on_time = 1e-9; /* In steps, as in step_reaches. */
    const double nearest = floor(time / step + 0.5), past = time - multiple_of_step(step, nearest);
    if (fabs(past) <= on_time * step || nearest >= 0x1p52) return (Clock){time, steps, nearest, step};
    const double multiple = nearest - (past < 0);
    return (Clock){time, steps, multiple, multiple_of_step(step, multiple + 1) - time};
}
