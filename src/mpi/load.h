/* Reading the engine's lists from a checkpoint, and taking each record to the rank that it belongs on. */
#pragma once

#include "engines/spring/checkpoint.h"
#include "mpi/cluster.h"

typedef struct {
    uint64_t offset, count, record_bytes;
} StoredList;

typedef struct {
    StoredList grains, contacts, watches;
    MPI_File file;
} StoredLists;

/* Where part `index` of so many begins. */
static inline uint64_t share_start(uint64_t count, int index, int parts)
{
    return count / parts * index + count % parts * index / parts;
}

bool read_exactly(MPI_File file, uint64_t offset, void *bytes, size_t length);

/* The engines have their books. Returns false, on every rank, if the lists are not sound. */
bool load_lists(Cluster *cluster, const StoredLists *lists);
