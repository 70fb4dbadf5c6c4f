/* A world as versioned, checksummed, portable bytes. */
#pragma once

#include "world/world.h"

/* A client's own bytes, such as how far its output files had got. They are saved and checked with the world. */
typedef struct {
    const void *bytes;
    size_t length;
} Attachment;

carom_status checkpoint_save(carom_world *world, Attachment attachment, carom_write_fn *write, void *context,
                             Fault *fault);

/* `name` stands for the bytes in messages. `attachment`, if not NULL, is left pointing into them. */
carom_status checkpoint_restore(const void *bytes, size_t length, const char *name, carom_world **world,
                                Attachment *attachment, Fault *fault);
