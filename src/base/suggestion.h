/* Finding the known word that is nearest to a mistyped one, whatever the locale.
 *
 * This header is whole in itself, so that the command line can share it and still call only the public API. */
#pragma once

#include <stdbool.h>
#include <string.h>

enum { LONGEST_SUGGESTION = 40, LATIN_1_LEAD = 0xc3 };

/* Set `typed`, and offer each known word. */
typedef struct {
    const char *typed;
    bool is_strict;   /* Forgive only a slip, or two in a long word, or a part for the whole, such as "carts". */
    const char *best; /* NULL if none is close. */
    size_t distance;
} Suggestion;

/* A byte of UTF-8 text, with the letters of ASCII and Latin-1 in lower case. */
static inline int lower_case_at(const char *text, size_t index)
{
    const unsigned char byte = (unsigned char)text[index];
    if (byte >= 'A' && byte <= 'Z') return byte + 32;
    const bool accented = byte >= 0x80 && byte <= 0x9e && index > 0 && (unsigned char)text[index - 1] == LATIN_1_LEAD;
    return accented ? byte + 32 : byte;
}

static inline size_t lesser_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The fewest letters to add, drop, change or swap with a neighbour. */
static inline size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1];
    for (size_t i = 0; i <= a_length; i++) cost[i][0] = i;
    for (size_t j = 0; j <= b_length; j++) cost[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        for (size_t j = 1; j <= b_length; j++) {
            const int x = lower_case_at(a, i - 1), y = lower_case_at(b, j - 1);
            cost[i][j] = lesser_size(cost[i - 1][j - 1] + (x != y), lesser_size(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && x == lower_case_at(b, j - 2) && y == lower_case_at(a, i - 2))
                cost[i][j] = lesser_size(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

static inline void suggestion_offer(Suggestion *suggestion, const char *known)
{
    const size_t typed_length = strlen(suggestion->typed), known_length = strlen(known);
    if (typed_length > LONGEST_SUGGESTION || known_length > LONGEST_SUGGESTION) return;
    size_t distance = edit_distance(suggestion->typed, typed_length, known, known_length);
    if (suggestion->is_strict) {
        if (typed_length >= 3 && strstr(known, suggestion->typed))
            distance = lesser_size(distance, 2);
        else if (distance > (typed_length < 6 ? 1 : 2))
            return;
    } else {
        const size_t shorter = lesser_size(typed_length, known_length), longer = typed_length + known_length - shorter;
        const bool abbreviated = shorter >= 3 && distance == longer - shorter &&
                                 edit_distance(suggestion->typed, shorter, known, shorter) == 0;
        if (3 * distance > longer + 1 && !abbreviated) return;
    }
    if (suggestion->best && distance >= suggestion->distance) return;
    suggestion->best = known;
    suggestion->distance = distance;
}
