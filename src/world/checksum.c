/* Eight bytes at a time ("slicing by 8"). zlib has the same, but the browser build has no zlib. */
#include "world/checkpoint.h"

#include <string.h>

enum { SLICES = 8 };

/* Cheap beside the 64 KiB that a call usually covers, and it spares the library a global. */
static void make_tables(uint32_t tables[SLICES][256])
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t remainder = byte;
        for (int bit = 0; bit < 8; bit++) remainder = (remainder >> 1) ^ (remainder & 1 ? 0xEDB88320U : 0);
        tables[0][byte] = remainder;
    }
    for (int slice = 1; slice < SLICES; slice++) {
        for (int byte = 0; byte < 256; byte++) {
            const uint32_t previous = tables[slice - 1][byte];
            tables[slice][byte] = (previous >> 8) ^ tables[0][previous & 0xFF];
        }
    }
}

uint32_t checksum_update(uint32_t checksum, const void *bytes, size_t length)
{
    uint32_t tables[SLICES][256];
    make_tables(tables);
    const unsigned char *next = bytes;
    uint32_t remainder = ~checksum;
    for (; length >= SLICES; length -= SLICES, next += SLICES) {
        uint64_t word;
        memcpy(&word, next, sizeof word);
        word ^= remainder;
        remainder = 0;
        for (int k = 0; k < SLICES; k++) remainder ^= tables[SLICES - 1 - k][(word >> (8 * k)) & 0xFF];
    }
    for (; length > 0; length--) remainder = (remainder >> 8) ^ tables[0][(remainder ^ *next++) & 0xFF];
    return ~remainder;
}
