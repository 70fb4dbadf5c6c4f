#include "base/text.h"

#include "base/memory.h"
#include <locale.h>
#include <stdio.h>
#include <string.h>

/* Numbers have a decimal point, whatever locale the program that uses the library has set. */
static int print_plainly(char *buffer, size_t size, const char *format, va_list arguments)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), before = uselocale(plain);
    const int length = vsnprintf(buffer, size, format, arguments);
    uselocale(before);
    if (plain != (locale_t)0) freelocale(plain);
    return length;
}

static bool make_room(Text *text, size_t extra)
{
    if (!text->failed && !RESERVE(text->bytes, text->capacity, text->length + extra + 1)) text->failed = true;
    return !text->failed;
}

void text_append(Text *text, const char *bytes, size_t length)
{
    if (!make_room(text, length)) return;
    if (length > 0) memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

bool text_write(void *text, const char *bytes, size_t length)
{
    text_append(text, bytes, length);
    return !((Text *)text)->failed;
}

void text_vformat(Text *text, const char *format, va_list arguments)
{
    char brief[256];
    va_list again;
    va_copy(again, arguments);
    const int length = print_plainly(brief, sizeof brief, format, arguments);
    if (length < 0) {
        text->failed = true;
    } else if ((size_t)length < sizeof brief) {
        text_append(text, brief, length);
    } else if (make_room(text, length)) {
        text->length += print_plainly(text->bytes + text->length, (size_t)length + 1, format, again);
    }
    va_end(again);
}

void text_format(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

void text_say(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, translate(text->language, format), arguments);
    va_end(arguments);
}

void text_clear(Text *text)
{
    text->length = 0;
    if (text->bytes != NULL) text->bytes[0] = '\0';
}

void text_release(Text *text)
{
    release(text->bytes);
    *text = (Text){.language = text->language};
}

void format_bounded(char *buffer, size_t size, const char *format, va_list arguments)
{
    const int length = print_plainly(buffer, size, format, arguments);
    if (length < 0) buffer[0] = '\0';
    if (length < 0 || (size_t)length < size || size < 2) return;
    size_t last = size - 2;
    while (last > 0 && is_continuation_byte(buffer[last])) last--;
    buffer[last] = '\0';
}
