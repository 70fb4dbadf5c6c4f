/* A string that grows. Running out of memory is remembered, so that callers check once at the end. */
#pragma once

#include "base/compiler.h"
#include "base/language.h"
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char *bytes;
    size_t length, capacity;
    bool failed;
    Language language;
} Text;

void text_append(Text *text, const char *bytes, size_t length);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vformat(Text *text, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));

/* Like text_format for words that a person reads: `format` is translated first. */
void text_say(Text *text, const char *format, ...) PRINTF_LIKE(2);

/* text_append as a carom_write_fn, whose context is the Text. */
bool text_write(void *text, const char *bytes, size_t length);

void text_clear(Text *text);
void text_release(Text *text);

static inline const char *text_string(const Text *text)
{
    return text->length > 0 ? text->bytes : "";
}

/* vsnprintf that never cuts a UTF-8 character in two. */
void format_bounded(char *buffer, size_t size, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

/* In UTF-8, a byte that does not start a character. */
static inline bool is_continuation_byte(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}
