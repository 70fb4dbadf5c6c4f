/* Finds the first event in the planned step, and ends the step there. */
#pragma once

#include "engines/rigid/state.h"

/* Two shapes meet, or a lasting contact comes to the end of its edge. */
void find_time_of_impact(Rigid *rigid);

/* A normal force reaches 0, static friction its limit, or a slip its end. Returns false when out of memory. */
bool find_force_limit(Rigid *rigid);

static inline void step_end_at(Step *step, double time, Cause cause, const uint32_t part[2])
{
    step->length = time;
    step->cause = cause;
    step->pair = (PartPair){{part[0], part[1]}};
}

/* Counts the fallback if the forces that were last measured in the island are far past a limit. */
void note_exceeded_limits(Rigid *rigid, Island island);
