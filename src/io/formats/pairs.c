#include "io/formats/pairs.h"

#include "io/formats/numeral.h"
#include "scene/scene_limits.h"
#include <math.h>

/* The length of the quoted string or bracketed array at the start of `text`, or else of its first word. */
static size_t token_length(Span text, bool is_key)
{
    const char *at = text.start, opening = *at;
    if (opening == '"' || opening == '\'') {
        for (at++; at < text.end && *at != opening; at++) at += *at == '\\' && at + 1 < text.end;
        return (size_t)(at + (at < text.end) - text.start);
    }
    for (int depth = 0; at < text.end && (depth > 0 || !(is_blank(*at) || (is_key && *at == '='))); at++)
        depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
    return (size_t)(at - text.start);
}

Span pairs_take_token(Span *text, bool is_key)
{
    span_skip_blanks(text);
    if (span_is_empty(*text)) return *text;
    Span token = {text->start, text->start + token_length(*text, is_key)};
    text->start = token.end;
    span_skip_blanks(text);
    if (span_length(token) >= 2 && (*token.start == '"' || *token.start == '\'') && token.end[-1] == *token.start)
        return (Span){token.start + 1, token.end - 1};
    return token;
}

Span pairs_take_element(Span *array)
{
    static const char separators[] = " \t,[]{}";
    while (!span_is_empty(*array) && strchr(separators, *array->start)) array->start++;
    const char *start = array->start;
    while (!span_is_empty(*array) && !strchr(separators, *array->start)) array->start++;
    return (Span){start, array->start};
}

int pairs_read_numbers(Span array, double values[9])
{
    int count = 0;
    for (Span element = pairs_take_element(&array); !span_is_empty(element);
         element = pairs_take_element(&array), count++)
        if (count == 9 || !numeral_read(element, &values[count]) || fabs(values[count]) > MAX_MAGNITUDE) return 0;
    return count;
}
