/* A table from video analysis: each row holds a time, and where one body was then. */
#pragma once

#include "study/measurements.h"
#include "study/result_tree.h"

/* Whether it is t, x, y, vx or the like. */
bool is_tracking_heading(const char *heading);

/* Takes such columns, if they have no role yet, for the end of each run and the body's results. `world` is the scene's,
 * at its start. */
carom_status assign_tracked_columns(Measurements *table, carom_study *study, carom_world *world, Place header,
                                    Fault *fault);
