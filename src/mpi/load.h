/* Making every rank's engine from a checkpoint: each reads a share of the rows, and sends them where they belong. */
#pragma once

#include "mpi/cluster.h"
#include "mpi/stored.h"

/* Returns false, on every rank and with no engine, if the state is not sound or the cache does not fit. */
bool load_engines(Cluster *cluster, const StoredRun *run, bool with_cache);
