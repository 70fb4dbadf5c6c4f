/* Buffered output to a callback. After the first failure every call does nothing, so callers check once at the end.
 * For a stream to a file, see io/file.h. */
#pragma once

#include "base/fault.h"
#include "base/number.h"
#include "base/text.h"

enum { STREAM_BUFFER_SIZE = 1 << 16 };

typedef struct {
    char *next, *end; /* The free part of the buffer. */
    char *buffer;
    carom_write_fn *write;
    void *context;
    carom_status status;
} Stream;

/* Returns false when out of memory. A stream that was opened, or is zeroed, may be released. */
bool stream_open(Stream *stream, carom_write_fn *write, void *context);
void stream_release(Stream *stream);

/* Hands over what is buffered, and returns whether all has gone well so far. */
bool stream_flush(Stream *stream);

/* The same, with the failure as a fault. */
carom_status stream_check(Stream *stream, Fault *fault);

/* Flushes and releases. Returns `status` if that is a failure, and else how the writing went. */
carom_status stream_close(Stream *stream, carom_status status, Fault *fault);

void stream_write(Stream *stream, const char *bytes, size_t length);
void stream_string(Stream *stream, const char *string);
void stream_integer(Stream *stream, int64_t value);
void stream_format(Stream *stream, const char *format, ...) PRINTF_LIKE(2);

/* Writes a text, or fails the stream if the text ran out of memory. */
void stream_text(Stream *stream, const Text *text);

static inline void stream_char(Stream *stream, char character)
{
    if (UNLIKELY(stream->next == stream->end)) stream_flush(stream);
    *stream->next++ = character;
}

/* The shortest text that reads back as `value`. */
static inline void stream_number(Stream *stream, double value)
{
    if (UNLIKELY(stream->end - stream->next < NUMBER_TEXT_SIZE)) stream_flush(stream);
    stream->next += number_format(value, stream->next);
}
