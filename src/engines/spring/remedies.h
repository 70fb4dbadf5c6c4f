/* What to tell the user when springs give a poor answer. A remedy is named only where it would work. */
#pragma once

#include "engines/spring/touch.h"

/* The step to try after a failed audit, or 0 if the step is not to blame. */
double step_for_failed_audit(const Spring *spring);

void fail_for_crossing(const Spring *spring, int64_t a, int64_t b, double time);
void warn_of_deep_overlaps(const Spring *spring);

/* Whether the contact is stopping a body that is far heavier than its own pair, for whose mass its damping was set. */
bool is_pinched(const Spring *spring, const Touch *touch);

/* Whether an impact is one of several by which a narrow wedge of walls is throwing a grain back. The wedge is a
 * lever, so each has too little damping for the mass that it stops. */
bool is_wedged(const Spring *spring, const WallLists *walls, int64_t grain, const Touch *touch);

/* For an impact that has ended. It shows a pinch at mass ratios that are too small for is_pinched to be sure of. */
bool threw_back_a_heavy_body(const Spring *spring, const Contact *contact, const Touch *touch,
                             const PendingEvent *impact);

/* For any of those. */
void warn_of_pinch(const Spring *spring, const PendingEvent *pinch);
