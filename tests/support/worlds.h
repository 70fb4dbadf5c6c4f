/* Making and reading worlds in tests. Each function fails the test if the library reports a failure. */
#pragma once

#include "base/text.h"
#include "model/body.h"
#include <carom/carom.h>

/* The scene is YAML, written with printf's conversions. */
carom_world *world_from(const char *format, ...) PRINTF_LIKE(1);

/* The same, run to its end. */
carom_world *world_after_run(const char *format, ...) PRINTF_LIKE(1);

/* The error with which the scene is refused as bad input. */
carom_error refusal_of(const char *format, ...) PRINTF_LIKE(1);

void advance_to(carom_world *world, double time);
Body body_of(carom_world *world, size_t index);
carom_audit audit_of(carom_world *world);
void assert_audit_passes(carom_world *world);

/* Checks the audit, and destroys the world. */
void close_audited(carom_world *world);

/* A hash of the time and of every body's state, for showing that two runs have the same bits. */
uint64_t state_hash(carom_world *world);

/* The two have the same bits, and the same JSON result but for its timing. */
void assert_same_report(carom_world *a, carom_world *b);

/* Saves the world, destroys it, and returns the one restored from those bytes. */
carom_world *through_checkpoint(carom_world *world);
