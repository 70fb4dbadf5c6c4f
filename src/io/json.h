/* Writes nested values as JSON:
 *
 *     JsonWriter json = json_writer(stream);
 *     if (emit_object(&json.emitter, NULL)) { ...; emit_end(&json.emitter); }
 *
 * The members of the outermost value, and the items of its lists, get a line each. */
#pragma once

#include "io/emitter.h"
#include "io/stream.h"

typedef struct {
    Emitter emitter;
    Stream *stream;
    int depth;      /* At most 63. */
    uint64_t lists; /* Bit d says that the value open at depth d is a list. */
    bool is_empty;  /* Nothing is in the open value yet. */
} JsonWriter;

JsonWriter json_writer(Stream *stream);
