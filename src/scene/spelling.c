#include "scene/spelling.h"

#include <string.h>

enum { LONGEST_SUGGESTION = 40, LATIN_1_LEAD = 0xc3 };

static int lower_case_at(const char *text, size_t index)
{
    const unsigned char byte = (unsigned char)text[index];
    if (byte >= 'A' && byte <= 'Z') return byte + 32;
    const bool accented = byte >= 0x80 && byte <= 0x9e && index > 0 && (unsigned char)text[index - 1] == LATIN_1_LEAD;
    return accented ? byte + 32 : byte;
}

bool same_word(const char *a, const char *b)
{
    for (size_t i = 0; lower_case_at(a, i) == lower_case_at(b, i); i++)
        if (!a[i]) return true;
    return false;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The fewest letters to add, drop, change or swap with a neighbour. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1];
    for (size_t i = 0; i <= a_length; i++) cost[i][0] = i;
    for (size_t j = 0; j <= b_length; j++) cost[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        for (size_t j = 1; j <= b_length; j++) {
            const int x = lower_case_at(a, i - 1), y = lower_case_at(b, j - 1);
            cost[i][j] = least(cost[i - 1][j - 1] + (x != y), least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && x == lower_case_at(b, j - 2) && y == lower_case_at(a, i - 2))
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

void suggestion_offer(Suggestion *suggestion, const char *known)
{
    const size_t typed_length = strlen(suggestion->typed), known_length = strlen(known);
    if (typed_length > LONGEST_SUGGESTION || known_length > LONGEST_SUGGESTION) return;
    const size_t distance = edit_distance(suggestion->typed, typed_length, known, known_length);
    const size_t shorter = least(typed_length, known_length), longer = typed_length + known_length - shorter;
    const bool abbreviated =
        shorter >= 3 && distance == longer - shorter && edit_distance(suggestion->typed, shorter, known, shorter) == 0;
    if (3 * distance > longer + 1 && !abbreviated) return;
    if (suggestion->best && distance >= suggestion->distance) return;
    suggestion->best = known;
    suggestion->distance = distance;
}

const char *excerpt(const char *text, char buffer[EXCERPT_SIZE])
{
    size_t length = 0;
    for (; text[length] && length < EXCERPT_SIZE - sizeof "..."; length++)
        buffer[length] = (unsigned char)text[length] < ' ' ? ' ' : text[length];
    buffer[length] = '\0';
    if (!text[length]) return buffer;
    while (length > 0 && ((unsigned char)text[length] & 0xc0) == 0x80) length--;
    memcpy(buffer + length, "...", sizeof "...");
    return buffer;
}

void word_list_add(WordList *list, const char *word)
{
    size_t used = strlen(list->text);
    const size_t length = strlen(word);
    if (used + length + sizeof ", " > sizeof list->text) return;
    if (used > 0) {
        list->text[used++] = ',';
        list->text[used++] = ' ';
    }
    memcpy(list->text + used, word, length + 1);
}
