/* Each target feeds arbitrary bytes to one parser, and aborts if it crashes or breaks a promise.
 * libFuzzer drives them in search.c, and replay.c runs them on the inputs that are kept in inputs/NAME. */
#pragma once

#include "base/fault.h"

/* Returns false for an input that is another target's business. */
typedef bool FuzzTarget(const char *bytes, size_t length);

FuzzTarget fuzz_expression, fuzz_scene, fuzz_checkpoint, fuzz_mesh;
FuzzTarget fuzz_lammps_data, fuzz_lammps_dump, fuzz_xyz, fuzz_table, fuzz_gzip, fuzz_trajectory;

/* By the name of its folder of inputs; NULL if there is none. */
FuzzTarget *fuzz_target_named(const char *name);

#define PROMISE(condition) ((condition) ? (void)0 : fuzz_broken(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_broken(const char *promise, const char *file, int line);

/* Returns whether the input was accepted. If not, it must have been refused with a message. */
bool fuzz_accepted(carom_status status, const carom_error *error);
