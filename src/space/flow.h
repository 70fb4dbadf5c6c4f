/* Sources that pour bodies in, and sinks that take them out.
 *
 * This decides which bodies come and go. The engine adds or drops them, and books each with ledger_book_body. */
#pragma once

#include "model/journal.h"
#include "model/state.h"

/* Loads into a flow that flow_init has made. */
void flow_transfer(Archive *archive, Flow *flow, const Setup *setup);

/* When a source next has a turn, or INFINITY if all have finished. */
double flow_next_turn(const Flow *flow, const Setup *setup);

/* Whether a ball could be in the way of a body that is about to be poured. */
bool flow_is_near_source(const Setup *setup, Vec3 centre, double radius);

/* Takes every turn that is due by `time`. `bodies` comes with the position and radius of all that are near a source,
 * in any order. The new bodies are appended with the next ids, and touch no body or wall.
 * Returns false when out of memory. */
bool flow_pour(Flow *flow, const Setup *setup, Journal *journal, double time, BodyList *bodies);

/* Whether a free body with this centre is to be removed. */
bool flow_is_in_sink(const Setup *setup, Vec3 centre);

/* The body of that radius that a source would pour, without its position and id. */
Body source_body(const Setup *setup, const Source *source, double radius);
