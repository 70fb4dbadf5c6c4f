#include "io/formats/span.h"

#define NO_BREAK_SPACE "\xc2\xa0"

Span span_take_until(Span *span, char separator)
{
    const char *found = memchr(span->start, separator, span_length(*span));
    const Span taken = {span->start, found != NULL ? found : span->end};
    span->start = found != NULL ? found + 1 : span->end;
    return taken;
}

static bool starts_with(Span span, Span prefix)
{
    if (span_length(span) < span_length(prefix)) return false;
    for (size_t i = 0; i < span_length(prefix); i++)
        if (lower_case(span.start[i]) != lower_case(prefix.start[i])) return false;
    return true;
}

bool span_take_prefix(Span *span, const char *prefix)
{
    if (!starts_with(*span, span_of(prefix))) return false;
    span->start += strlen(prefix);
    return true;
}

bool span_take_words(Span *span, const char *words)
{
    Span rest = *span;
    for (Span wanted = span_of(words); !span_is_empty(wanted);) {
        const Span word = span_take_word(&wanted), found = span_take_word(&rest);
        if (span_length(found) != span_length(word) || !starts_with(found, word)) return false;
    }
    *span = rest;
    return true;
}

bool span_is(Span span, const char *words)
{
    return span_take_words(&span, words) && span_is_empty(span_take_word(&span));
}

Span span_trim(Span span)
{
    while (!span_is_empty(span)) {
        const bool wide = span_length(span) >= 2;
        if (is_blank(span.start[0]))
            span.start++;
        else if (is_blank(span.end[-1]))
            span.end--;
        else if (wide && memcmp(span.start, NO_BREAK_SPACE, 2) == 0)
            span.start += 2;
        else if (wide && memcmp(span.end - 2, NO_BREAK_SPACE, 2) == 0)
            span.end -= 2;
        else
            break;
    }
    return span;
}

size_t span_count_words(Span span)
{
    size_t count = 0;
    while (!span_is_empty(span_take_word(&span))) count++;
    return count;
}

const char *span_copy(Span span, char *buffer, size_t size)
{
    const size_t length = span_length(span) < size ? span_length(span) : size - 1;
    memcpy(buffer, span.start, length);
    buffer[length] = '\0';
    return buffer;
}
