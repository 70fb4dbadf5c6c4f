/* A world as versioned, checksummed, portable bytes:
 *
 *     "CAROMRUN", version (4 bytes), world, attachment, CRC-32 of all before it (4 bytes), "CAROMEND" */
#pragma once

#include "world/world.h"

/* A client's own bytes, such as how far its output files had got. They are saved and checked with the world. */
typedef struct {
    const void *bytes;
    size_t length;
} Attachment;

carom_status checkpoint_save(carom_world *world, Attachment attachment, carom_write_fn *write, void *context,
                             Fault *fault);

/* Whether these bytes, however few, could be the start of a checkpoint. */
bool checkpoint_is_signed(const void *bytes, size_t length);

/* `name` stands for the bytes in messages. `attachment`, if not NULL, is left pointing into them. */
carom_status checkpoint_restore(const void *bytes, size_t length, const char *name, carom_world **world,
                                Attachment *attachment, Fault *fault);

/* Another engine than the model's own, and the checksum of the bytes before the trailer, found already. */
typedef struct {
    const EngineType *type;
    uint32_t checksum;
} Restorer;

enum { CHECKPOINT_TRAILER_SIZE = 12 };

carom_status checkpoint_restore_with(const Restorer *restorer, const void *bytes, size_t length, const char *name,
                                     carom_world **world, Attachment *attachment, Fault *fault);

/* The CRC-32 of zlib and PNG. Start from 0, and pass each result to the next call. */
uint32_t checksum_update(uint32_t checksum, const void *bytes, size_t length);
