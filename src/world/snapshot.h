/* Reading from an engine what the auditor is shown. */
#pragma once

#include "audit/window.h"

/* How many bodies a sample has. Checking a leg takes time in proportion. */
enum { SAMPLED_BODIES = 128 };

/* The bodies nearest to one that `draw` picks, so that they touch one another. */
carom_status snapshot_choose(carom_world *world, uint64_t draw, Snapshot *snapshot, Fault *fault);

/* The bodies with those ascending ids, or all if there are no ids. */
carom_status snapshot_read(carom_world *world, const int64_t *ids, size_t count, Snapshot *snapshot, Fault *fault);

/* After either: adds their contacts, if the engine can list them. */
carom_status snapshot_add_contacts(carom_world *world, Snapshot *snapshot, Fault *fault);
