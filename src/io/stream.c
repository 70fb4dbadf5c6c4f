#include "io/stream.h"

#include "base/memory.h"
#include <string.h>

bool stream_open(Stream *stream, carom_write_fn *write, void *context)
{
    *stream = (Stream){.write = write, .context = context, .buffer = allocate(STREAM_BUFFER_SIZE, 1)};
    if (!stream->buffer) return false;
    stream->next = stream->buffer;
    stream->end = stream->buffer + STREAM_BUFFER_SIZE;
    return true;
}

void stream_release(Stream *stream)
{
    release(stream->buffer);
    *stream = (Stream){0};
}

bool stream_flush(Stream *stream)
{
    const size_t length = (size_t)(stream->next - stream->buffer);
    if (length > 0 && stream->status == CAROM_OK && !stream->write(stream->context, stream->buffer, length))
        stream->status = CAROM_OUTPUT_FAILED;
    stream->next = stream->buffer;
    return stream->status == CAROM_OK;
}

carom_status stream_check(Stream *stream, Fault *fault)
{
    if (stream_flush(stream)) return CAROM_OK;
    if (stream->status == CAROM_NO_MEMORY) return fail_memory(fault);
    return fail(fault, CAROM_OUTPUT_FAILED, "the output could not be written; check where it goes");
}

carom_status stream_close(Stream *stream, carom_status status, Fault *fault)
{
    if (status == CAROM_OK) status = stream_check(stream, fault);
    stream_release(stream);
    return status;
}

void stream_write(Stream *stream, const char *bytes, size_t length)
{
    while (length > 0) {
        if (stream->next == stream->end) stream_flush(stream);
        const size_t room = (size_t)(stream->end - stream->next), part = length < room ? length : room;
        memcpy(stream->next, bytes, part);
        stream->next += part;
        bytes += part;
        length -= part;
    }
}

void stream_string(Stream *stream, const char *string)
{
    stream_write(stream, string, strlen(string));
}

void stream_integer(Stream *stream, int64_t value)
{
    char digits[24], *const end = digits + sizeof digits, *first = end;
    uint64_t rest = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    do {
        *--first = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (value < 0) *--first = '-';
    stream_write(stream, first, (size_t)(end - first));
}

void stream_text(Stream *stream, const Text *text)
{
    if (text->failed && stream->status == CAROM_OK) stream->status = CAROM_NO_MEMORY;
    stream_write(stream, text->bytes, text->length);
}

void stream_format(Stream *stream, const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    stream_text(stream, &text);
    text_release(&text);
}
