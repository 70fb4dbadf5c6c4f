#include "io/formats/digits.h"

#include "base/number.h"
#include "math/scalar.h"
#include <float.h>
#include <stdlib.h>

void digits_note(Digits *digits, double value)
{
    if (value == 0) return;
    value = fabs(value);
    bool is_new = digits->distinct_count < DISTINCT_VALUES_TO_TELL;
    for (int i = 0; is_new && i < digits->distinct_count; i++) is_new = digits->distinct[i] != value;
    if (is_new) digits->distinct[digits->distinct_count++] = value;

    char text[NUMBER_TEXT_SIZE];
    number_format(value, text);
    int count = 0, point = -1, first = 0, last = 0;
    const char *at = text;
    for (; *at != '\0' && *at != 'e'; at++) {
        if (*at == '.') {
            point = count;
            continue;
        }
        count++;
        if (*at != '0') last = count;
        if (first == 0) first = last;
    }
    const int decimals = last - (point < 0 ? count : point) - (*at == 'e' ? (int)strtol(at + 1, NULL, 10) : 0);
    if (digits->significant == 0 || decimals > digits->decimals) digits->decimals = decimals;
    if (last - first + 1 > digits->significant) digits->significant = last - first + 1;
}

static double power_of_ten(int exponent)
{
    double power = 1;
    for (int i = 0; i < abs(exponent); i++) power *= 10;
    return exponent < 0 ? 1 / power : power;
}

/* A few short numbers, such as 0.5 and 120, were chosen and not rounded. */
static bool are_exact(const Digits *digits)
{
    const bool are_short = digits->significant <= 2 || (digits->decimals <= 0 && digits->significant <= 4);
    return are_short && digits->distinct_count < DISTINCT_VALUES_TO_TELL;
}

/* A format fixes either the decimals or the significant digits, so the coarser of the two holds. Digits beyond those
 * of a float prove nothing, as the program may have computed in floats. */
double digits_rounding(const Digits *digits, double size)
{
    const double of_float = FLT_EPSILON * size;
    if (are_exact(digits)) return of_float;
    double last_place = power_of_ten(-digits->decimals);
    const double range = power_of_ten(digits->significant);
    while (last_place > 0 && last_place * range <= size) last_place *= 10;
    return greater(last_place / 2, of_float);
}
