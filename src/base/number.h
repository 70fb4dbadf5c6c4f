/* Doubles to and from decimal text: exact, and the same in every locale. */
#pragma once

#include <stddef.h>

/* The largest number in a scene or a file of bodies. Squares and products of two such numbers stay finite. */
#define MAX_MAGNITUDE 1e100

enum { NUMBER_TEXT_SIZE = 32 };

/* Writes the shortest text that reads back as `value`, and a NUL. Returns its length.
 * Values that are not finite come out as "nan", "inf" and "-inf". */
size_t number_format(double value, char text[NUMBER_TEXT_SIZE]);

/* Reads [sign] digits [. digits] [e [sign] digits] from the start of [text, end), correctly rounded.
 * Returns where the number ends, or `text` if there is none. Overflow gives an infinity. */
const char *number_scan(const char *text, const char *end, double *value);
