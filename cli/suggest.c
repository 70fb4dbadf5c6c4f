#include "cli.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST = 32 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool alike(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* The fewest letters to add, drop, change or swap. */
static size_t edit_distance(const char *a, size_t rows, const char *b, size_t columns)
{
    size_t cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t j = 0; j <= columns; j++) {
            cost[i][j] = i + j;
            if (i == 0 || j == 0) continue;
            cost[i][j] =
                least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    return cost[rows][columns];
}

void suggestion_consider(Suggestion *suggestion, const char *word)
{
    const size_t typed_length = strlen(suggestion->typed), word_length = strlen(word);
    if (typed_length > LONGEST || word_length > LONGEST) return;
    size_t distance = edit_distance(suggestion->typed, typed_length, word, word_length);
    const bool is_part = typed_length >= 3 && strstr(word, suggestion->typed);
    if (is_part) distance = least(distance, 2);
    if (!is_part && distance > (typed_length < 6 ? 1 : 2)) return;
    if (suggestion->best && distance >= suggestion->distance) return;
    suggestion->best = word;
    suggestion->distance = distance;
}
