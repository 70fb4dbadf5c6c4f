/* How a world whose bodies are spread over many processes writes them, so that none need hold them all. */
#pragma once

#include "io/formats/frame.h"
#include "world/checkpoint.h"

/* The streams report any failure to write. */
typedef struct SharedIo {
    /* Returns false if it does not know the format. */
    bool (*put_frame)(carom_world *world, Stream *stream, const FrameFormat *format, uint64_t index);

    /* In place of checkpoint_save. */
    carom_status (*save)(carom_world *world, Attachment attachment, Stream *stream, Fault *fault);
} SharedIo;
