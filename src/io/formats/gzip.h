/* Compresses a stream as gzip. A file may hold many members, which readers take for one stream. */
#pragma once

#include <carom/base.h>

typedef struct Gzip Gzip;

/* Compressed bytes go to `write`. Returns NULL when out of memory. */
Gzip *gzip_create(carom_write_fn *write, void *context);
void gzip_destroy(Gzip *gzip);

/* A carom_write_fn whose context is the Gzip. It starts a member if none is open. */
bool gzip_write(void *context, const char *bytes, size_t length);

/* Ends the open member, so that all that was sent is a whole gzip file, which may later be cut to this length.
 * Call it before gzip_destroy too. */
bool gzip_end_member(Gzip *gzip);
