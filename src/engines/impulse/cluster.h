/* A simultaneous impact: one that finds more than two bodies touching, as in a cradle or a corner. */
#pragma once

#include "engines/impulse/stepper.h"

/* Resolves all that touch the pair at `t` as one impact. Returns the parties whose paths may have changed, or NULL,
 * having changed no velocity, if they are too many or reach into a pile, where pairs are taken one at a time. */
const Party *impulse_resolve_cluster(Stepper *stepper, Pair pair, double t, size_t *count);

/* Before an impact with a piece. Two contacts stand for the ring that a ball touches in a funnel, so friction may send
 * it sideways into the rest of that ring at once. That impact is taken by itself, which outside a pile counts as a
 * fallback. */
void impulse_note_if_left_over(Stepper *stepper, Pair pair, double t);

void impulse_cluster_destroy(ImpactCluster *cluster);
