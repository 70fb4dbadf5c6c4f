/* Going through the grains of all ranks in order of id, in chunks of a few thousand to a rank. */
#pragma once

#include "engines/spring/cache.h"
#include "mpi/cluster.h"

enum { IDS_PER_RANK = 1 << 14 };

typedef struct {
    CachedGrain *grains; /* Release it. */
    size_t count;
} Chunk;

void chunks_rewind(Cluster *cluster);

/* Sends the next ranges of ids to the first `receivers` ranks, one each. With `as_stored` the grains are as the cache
 * needs them, and else only their present bodies are set. Returns false, on every rank, when there are no more. */
bool next_chunk(Cluster *cluster, int receivers, bool as_stored, Chunk *chunk);
