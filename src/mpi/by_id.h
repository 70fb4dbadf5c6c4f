/* Walking over the grains of all ranks in order of id, a few thousand to a rank at a time. */
#pragma once

#include "engines/spring/cache.h"
#include "mpi/cluster.h"

enum { IDS_PER_RANK = 1 << 14 };

typedef struct {
    CachedGrain *grains; /* Release it. */
    size_t count;
} Chunk;

void chunks_rewind(Cluster *cluster);

/* Deals the next ids out to the first `takers` ranks, in order of rank. The grains are as stored, or else their bodies
 * are as they are now. Returns false, on every rank, when there are no more. */
bool next_chunk(Cluster *cluster, int receivers, bool as_stored, Chunk *chunk);
