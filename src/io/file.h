/* Files that are written. Failures are CAROM_OUTPUT_FAILED, with the path and the system's reason. */
#pragma once

#include "io/stream.h"

typedef struct File File;

typedef enum {
    FILE_KEEP,   /* Creates it if need be, and leaves its content until file_cut. */
    FILE_EMPTY,  /* Creates or empties it. */
    FILE_REPLACE /* Writes beside it, and takes its place in one durable step when it is closed without a failure. */
} FileMode;

/* Opens `stream` onto the file. A path that ends in ".gz" is compressed. */
carom_status file_open(const char *path, FileMode mode, File **file, Stream *stream, Fault *fault);

/* Drops all but the first `length` bytes, and writes on from there. Refuses a file that is shorter. */
carom_status file_cut(File *file, uint64_t length, Fault *fault);

/* Flushes the stream and reports its first failure, if any. */
carom_status file_flush(File *file, Fault *fault);

/* Makes all that was written durable, and gives a length that the file may later be cut to. */
carom_status file_mark(File *file, uint64_t *length, Fault *fault);

/* Flushes, closes and releases the file and its stream. Returns `status` if that is a failure, and else its own. */
carom_status file_close(File *file, carom_status status, Fault *fault);

/* Whether writing to one path would overwrite the other, through links too. Neither need exist. */
bool file_same(const char *path, const char *other);

/* Refuses (CAROM_BAD_INPUT) a path that is one of `inputs`. */
carom_status file_spare_inputs(const char *path, char *const *inputs, size_t count, Fault *fault);
