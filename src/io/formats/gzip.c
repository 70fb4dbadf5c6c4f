#include "io/formats/gzip.h"

#include "io/formats/zlib_stream.h"

enum { PACKED_BUFFER_SIZE = 1 << 16, LARGEST_PIECE = 1 << 30, MEMORY_LEVEL = 8 };

struct Gzip {
    z_stream zlib;
    carom_write_fn *write;
    void *context;
    bool between_members; /* Not before the first: an empty file is not gzip. */
    unsigned char packed[PACKED_BUFFER_SIZE];
};

Gzip *gzip_create(carom_write_fn *write, void *context)
{
    Gzip *gzip = allocate(1, sizeof *gzip);
    if (gzip == NULL) return NULL;
    gzip->write = write;
    gzip->context = context;
    zlib_use_our_memory(&gzip->zlib);
    /* Digits of chaotic motion hardly repeat, so searching harder for matches would gain little. */
    if (deflateInit2(&gzip->zlib, Z_BEST_SPEED, Z_DEFLATED, GZIP_WINDOW_BITS, MEMORY_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK)
        return gzip;
    release(gzip);
    return NULL;
}

void gzip_destroy(Gzip *gzip)
{
    if (gzip != NULL) deflateEnd(&gzip->zlib);
    release(gzip);
}

static bool pack(Gzip *gzip, int flush)
{
    do {
        gzip->zlib.next_out = gzip->packed;
        gzip->zlib.avail_out = sizeof gzip->packed;
        if (deflate(&gzip->zlib, flush) == Z_STREAM_ERROR) return false;
        const size_t length = sizeof gzip->packed - gzip->zlib.avail_out;
        if (length > 0 && !gzip->write(gzip->context, (const char *)gzip->packed, length)) return false;
    } while (gzip->zlib.avail_out == 0);
    return true;
}

bool gzip_write(void *context, const char *bytes, size_t length)
{
    Gzip *gzip = context;
    gzip->zlib.next_in = (const unsigned char *)bytes;
    while (length > 0) {
        gzip->between_members = false;
        gzip->zlib.avail_in = (uInt)(length < LARGEST_PIECE ? length : LARGEST_PIECE);
        length -= gzip->zlib.avail_in;
        if (!pack(gzip, Z_NO_FLUSH)) return false;
    }
    return true;
}

bool gzip_end_member(Gzip *gzip)
{
    if (gzip->between_members) return true;
    gzip->between_members = true;
    return pack(gzip, Z_FINISH) && deflateReset(&gzip->zlib) == Z_OK;
}
