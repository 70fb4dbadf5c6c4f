/* zlib, set to work in gzip's format and with the library's own memory. */
#pragma once

#include "base/memory.h"

#define ZLIB_CONST
#include <zlib.h>

enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS };

static inline void *zlib_allocate(void *context, uInt count, uInt size)
{
    (void)context;
    return allocate(count, size);
}

static inline void zlib_release(void *context, void *block)
{
    (void)context;
    release(block);
}

static inline void zlib_use_our_memory(z_stream *zlib)
{
    zlib->zalloc = zlib_allocate;
    zlib->zfree = zlib_release;
}
