/* When a run takes its samples. */
#pragma once

#include "world/world.h"

typedef struct {
    double every;      /* 0 until it is given or chosen. In log time, the first sample after the start. */
    double per_decade; /* 0 for evenly spaced samples. */
} Schedule;

/* The first sampling time that is later than `time`. */
double schedule_next(const Schedule *schedule, double time);

/* Unless `every` was given, chooses a round one that suits the length of the run.
 * It depends on the scene alone, never on the speed of the machine. */
carom_status schedule_plan(Schedule *schedule, carom_world *world, Fault *fault);

void schedule_transfer(Archive *archive, Schedule *schedule);
