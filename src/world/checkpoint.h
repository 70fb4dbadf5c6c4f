/* A world as versioned, checksummed, portable bytes:
 *
 *     "CAROMRUN", version (4 bytes), sections, CRC-32 of all before it (4 bytes), "CAROMEND"
 *
 * The sections (world/sections.h) hold the setup, the world's books, the state, and the engine's cache. With a cache
 * that fits, the run goes on with the same bits. With any other it starts from the state, and says so. */
#pragma once

#include "base/mapping.h"
#include "world/sections.h"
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

/* The same for a mapped file, whose pages are given back as they are read, to leave room for the engine. */
carom_status checkpoint_restore_mapped(Mapping file, const char *name, carom_world **world, Attachment *attachment,
                                       Fault *fault);

/* ---- For a run whose lists are shared among ranks ---- */

enum { CHECKPOINT_HEADER_SIZE = 12, CHECKPOINT_TRAILER_SIZE = 12 };

/* A checkpoint is the header, the head, the sections of the bodies, contacts, impacts and cache, and the trailer. */
void checkpoint_write_header(Archive *archive);
void checkpoint_write_head(Archive *archive, carom_world *world, Attachment attachment);
void checkpoint_make_trailer(uint32_t checksum, char trailer[CHECKPOINT_TRAILER_SIZE]);

/* What to report of the archive that a checkpoint was written to. */
carom_status checkpoint_save_status(const Archive *archive, Fault *fault);

/* Where a checkpoint has the state and the cache. */
typedef struct {
    Archive *archive;   /* Takes any fault. In format 1 it is at the engine's part, which must be read or passed. */
    Sections *sections; /* NULL in format 1. The cache is past its revision, and has no bytes if that is another. */
    Mapping file;       /* Where the bytes are, if that is a mapped file. */
} StoredState;

/* Starts an engine, or marks the archive and returns NULL. `*from_cache` says that the same bits will follow. */
typedef Engine *EngineLoader(const Host *host, StoredState *stored, bool *from_cache);

/* Another engine than the model's own, and the checksum of the bytes before the trailer, found already. */
typedef struct {
    const EngineType *type;
    uint32_t checksum;
    EngineLoader *load;
} Restorer;

carom_status checkpoint_restore_with(const Restorer *restorer, const void *bytes, size_t length, const char *name,
                                     carom_world **world, Attachment *attachment, Fault *fault);

/* The CRC-32 of zlib and PNG. Start from 0, and pass each result to the next call. */
uint32_t checksum_update(uint32_t checksum, const void *bytes, size_t length);
