/* Both directions multiply by the first 128 bits of a power of ten. Writing follows Giulietti's Schubfach method,
 * for which those bits always suffice. Reading turns to exact integers when they leave the rounding in doubt. */
#include "base/number.h"

#include "base/compiler.h"
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

__extension__ typedef unsigned __int128 Wide;

enum { LOWEST_POWER = -342, LAST_EXACT_POWER = 55 };
enum { FRACTION_BITS = 52, EXPONENT_BIAS = 1075, LOWEST_EXPONENT = -1074, HIGHEST_EXPONENT = 971 };

#define HIDDEN_BIT ((uint64_t)1 << FRACTION_BITS)
#define INFINITY_BITS ((uint64_t)0x7ff << FRACTION_BITS)

static const uint64_t powers_of_ten[][2] = {
#include "base/powers_of_ten.inc"
};

/* The first 128 bits of 10^exponent, rounded down. */
static Wide power_of_ten(int exponent)
{
    const uint64_t *halves = powers_of_ten[exponent - LOWEST_POWER];
    return (Wide)halves[0] << 64 | halves[1];
}

static int floor_log2_of_power_of_ten(int exponent)
{
    return (exponent * 1741647) >> 19;
}

/* The first 128 of the product's 192 bits. */
static Wide multiply_high(Wide power, uint64_t factor)
{
    return (power >> 64) * factor + (((Wide)(uint64_t)power * factor) >> 64);
}

/* significand x 2^exponent or significand x 10^exponent, as the context says. */
typedef struct {
    uint64_t significand;
    int exponent;
} Scaled;

static Scaled unpack(uint64_t bits)
{
    const int biased = (int)(bits >> FRACTION_BITS);
    if (biased == 0) return (Scaled){bits, LOWEST_EXPONENT};
    return (Scaled){(bits & (HIDDEN_BIT - 1)) | HIDDEN_BIT, biased - EXPONENT_BIAS};
}

/* ---- Writing ---- */

/* An inexact product is made odd, so that comparing it with an even number gives the exact answer. */
static uint64_t multiply_to_odd(Wide power, uint64_t factor)
{
    const Wide product = multiply_high(power, factor);
    return (uint64_t)(product >> 64) | ((uint64_t)product > 1);
}

/* The decimal with the fewest digits, and then the nearest, among those that round to a positive double. */
static Scaled shortest_decimal(Scaled binary)
{
    const bool narrow_below = binary.significand == HIDDEN_BIT && binary.exponent > LOWEST_EXPONENT;
    const int exponent = (binary.exponent * 1262611 - (narrow_below ? 524031 : 0)) >> 22; /* log10 of the spacing */
    const int shift = binary.exponent + floor_log2_of_power_of_ten(-exponent) + 1;
    const Wide power = power_of_ten(-exponent) + (exponent > 0 || -exponent > LAST_EXACT_POWER);

    /* In quarters of 10^exponent. The interval's ends belong to a double only if it is even. */
    const uint64_t quarters = 4 * binary.significand, odd = binary.significand & 1;
    const uint64_t value = multiply_to_odd(power, quarters << shift);
    const uint64_t lowest = multiply_to_odd(power, (quarters - 2 + narrow_below) << shift) + odd;
    const uint64_t highest = multiply_to_odd(power, (quarters + 2) << shift) - odd;

    const uint64_t tens = value / 40, units = value / 4;
    if (tens > 0 && lowest <= 40 * tens) return (Scaled){tens, exponent + 1};
    if (tens > 0 && 40 * tens + 40 <= highest) return (Scaled){tens + 1, exponent + 1};
    const bool below_fits = lowest <= 4 * units, above_fits = 4 * units + 4 <= highest;
    if (below_fits != above_fits) return (Scaled){units + above_fits, exponent};
    return (Scaled){units + (value + (units & 1) > 4 * units + 2), exponent};
}

/* Writes backwards from `end`, and returns where the digits start. */
static char *write_digits(char *end, uint64_t value)
{
    for (; value >= 100; value /= 100) {
        const unsigned pair = (unsigned)(value % 100);
        *--end = (char)('0' + pair % 10);
        *--end = (char)('0' + pair / 10);
    }
    *--end = (char)('0' + value % 10);
    if (value >= 10) *--end = (char)('0' + value / 10);
    return end;
}

static char *put(char *out, const char *bytes, int count)
{
    memcpy(out, bytes, (size_t)count);
    return out + count;
}

static char *write_scientific(char *out, const char *digits, int count, int exponent)
{
    *out++ = digits[0];
    if (count > 1) out = put(put(out, ".", 1), digits + 1, count - 1);
    out = put(out, "e-", exponent < 0 ? 2 : 1);
    char buffer[4], *end = buffer + sizeof buffer;
    const char *start = write_digits(end, (uint64_t)(exponent < 0 ? -exponent : exponent));
    return put(out, start, (int)(end - start));
}

static char *write_decimal(char *out, Scaled decimal)
{
    static const char zeros[] = "0000000000000000";
    for (; decimal.significand % 10000 == 0; decimal.exponent += 4) decimal.significand /= 10000;
    for (; decimal.significand % 10 == 0; decimal.exponent++) decimal.significand /= 10;
    char buffer[20], *end = buffer + sizeof buffer;
    const char *digits = write_digits(end, decimal.significand);
    const int count = (int)(end - digits), point = count + decimal.exponent;

    if (point > 16 || point < -3) return write_scientific(out, digits, count, point - 1);
    if (point <= 0) return put(put(put(out, "0.", 2), zeros, -point), digits, count);
    if (point >= count) return put(put(out, digits, count), zeros, point - count);
    return put(put(put(out, digits, point), ".", 1), digits + point, count - point);
}

size_t number_format(double value, char text[NUMBER_TEXT_SIZE])
{
    const double size = fabs(value);
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);

    char *out = text;
    if (signbit(value) && !isnan(value)) *out++ = '-';
    if (bits == 0)
        *out++ = '0';
    else if (bits >= INFINITY_BITS)
        out = put(out, isnan(value) ? "nan" : "inf", 3);
    else
        out = write_decimal(out, shortest_decimal(unpack(bits)));
    *out = '\0';
    return (size_t)(out - text);
}

/* ---- Reading ---- */

/* No point halfway between two doubles has more than 768 significant digits. */
enum { HEAD_DIGITS = 19, DECIDING_DIGITS = 770, BIG_LIMBS = 96 };

/* A number as it was written: about head x 10^exponent. */
typedef struct {
    const char *start, *end; /* Its digits, with the point if there is one. */
    uint64_t head;
    int64_t exponent;
    bool truncated; /* Digits follow those in `head`. */
} Literal;

typedef struct {
    uint32_t limbs[BIG_LIMBS];
    int count;
} Big;

static void big_multiply_add(Big *big, uint32_t factor, uint32_t addend)
{
    uint64_t carry = addend;
    for (int i = 0; i < big->count; i++) {
        carry += (uint64_t)big->limbs[i] * factor;
        big->limbs[i] = (uint32_t)carry;
        carry >>= 32;
    }
    if (carry > 0) big->limbs[big->count++] = (uint32_t)carry;
}

/* Multiplies by 2^twos x 5^fives, leaving out a negative power. */
static void big_scale(Big *big, int twos, int fives)
{
    for (; twos >= 31; twos -= 31) big_multiply_add(big, 1U << 31, 0);
    if (twos > 0) big_multiply_add(big, 1U << twos, 0);
    for (; fives >= 13; fives -= 13) big_multiply_add(big, 1220703125, 0);
    for (; fives > 0; fives--) big_multiply_add(big, 5, 0);
}

static int big_compare(const Big *a, const Big *b)
{
    for (int i = BIG_LIMBS - 1; i >= 0; i--)
        if (a->limbs[i] != b->limbs[i]) return a->limbs[i] < b->limbs[i] ? -1 : 1;
    return 0;
}

/* Chooses between the double `below` and the next, by comparing the literal with the point halfway. */
static COLD uint64_t round_exactly(const Literal *literal, uint64_t below)
{
    Big written = {0};
    int count = 0, exponent = (int)literal->exponent;
    bool more = false;
    for (const char *at = literal->start; at < literal->end; at++) {
        if (*at == '.' || (count == 0 && *at == '0')) continue;
        if (count == DECIDING_DIGITS) {
            more |= *at != '0';
            continue;
        }
        big_multiply_add(&written, 10, (uint32_t)(*at - '0'));
        if (++count > HEAD_DIGITS) exponent--;
    }

    const Scaled binary = unpack(below);
    const uint64_t halves = 2 * binary.significand + 1;
    Big halfway = {{(uint32_t)halves, (uint32_t)(halves >> 32)}, 2};
    const int twos = exponent - (binary.exponent - 1);
    big_scale(&written, twos, exponent);
    big_scale(&halfway, -twos, -exponent);
    const int order = big_compare(&written, &halfway);
    return below + (order > 0 || (order == 0 && (more || (below & 1))));
}

static uint64_t nearest_bits(const Literal *literal)
{
    if (literal->head == 0 || literal->exponent < LOWEST_POWER) return 0;
    if (literal->exponent > 308) return INFINITY_BITS;

    /* The literal is from `product` to `product + doubt`, times 2^scale. */
    const int zeros = __builtin_clzll(literal->head);
    const Wide product = multiply_high(power_of_ten((int)literal->exponent), literal->head << zeros);
    const Wide doubt = 2 + (literal->truncated ? (Wide)1 << (64 + zeros) : 0);
    const int scale = floor_log2_of_power_of_ten((int)literal->exponent) - 63 - zeros;

    int dropped = 126 + (int)(product >> 127) - FRACTION_BITS;
    if (scale + dropped > HIGHEST_EXPONENT) return INFINITY_BITS;
    if (scale + dropped < LOWEST_EXPONENT) dropped = LOWEST_EXPONENT - scale;
    if (dropped >= 128) return round_exactly(literal, 0);

    /* The hidden bit carries into the exponent, and so does rounding up. */
    const uint64_t below =
        ((uint64_t)(scale + dropped - LOWEST_EXPONENT) << FRACTION_BITS) + (uint64_t)(product >> dropped);
    const Wide half = (Wide)1 << (dropped - 1), rest = product & (2 * half - 1);
    if (UNLIKELY(half - rest < doubt)) return round_exactly(literal, below);
    return below + (rest > half);
}

static double nearest_double(const Literal *literal)
{
    static const double exact[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                   1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    /* With two exact operands, the one operation rounds correctly. */
    if (literal->head <= 2 * HIDDEN_BIT && literal->exponent >= -22 && literal->exponent <= 22) {
        const double head = (double)(int64_t)literal->head;
        return literal->exponent < 0 ? head / exact[-literal->exponent] : head * exact[literal->exponent];
    }
    const uint64_t bits = nearest_bits(literal);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool is_digit(char character)
{
    return (unsigned char)(character - '0') < 10;
}

/* Reads eight characters at once if they are all digits. */
ALWAYS_INLINE bool scan_eight_digits(const char *text, uint64_t *value)
{
    uint64_t word;
    memcpy(&word, text, sizeof word);
    if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) word = __builtin_bswap64(word);
    word ^= 0x3030303030303030;
    if (((word + 0x7676767676767676) | word) & 0x8080808080808080) return false;
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
    *value = *value * 100000000 + (uint32_t)(word * 10000 + (word >> 32));
    return true;
}

/* `value` wraps round if there are too many. */
ALWAYS_INLINE const char *scan_digits(const char *at, const char *end, uint64_t *value)
{
    for (; at < end && is_digit(*at); at++) *value = *value * 10 + (uint64_t)(*at - '0');
    return at;
}

static NEVER_INLINE void keep_head_digits(Literal *literal)
{
    int count = 0;
    literal->head = 0;
    for (const char *at = literal->start; at < literal->end; at++) {
        if (*at == '.') continue;
        if (count < HEAD_DIGITS) {
            literal->head = literal->head * 10 + (uint64_t)(*at - '0');
            count += literal->head > 0;
        } else {
            literal->exponent++;
            literal->truncated = true;
        }
    }
}

static const char *scan_exponent(const char *text, const char *end, int64_t *exponent)
{
    if (end - text < 2 || (*text | 0x20) != 'e') return text;
    const char *at = text + 1 + (text[1] == '-' || text[1] == '+');
    if (at == end || !is_digit(*at)) return text;
    int64_t size = 0;
    for (; at < end && is_digit(*at); at++)
        if (size < INT64_MAX / 100) size = size * 10 + (*at - '0');
    *exponent += text[1] == '-' ? -size : size;
    return at;
}

const char *number_scan(const char *text, const char *end, double *value)
{
    if (text == end) return text;
    Literal literal = {.start = text + (*text == '-' || *text == '+')};
    const char *at = scan_digits(literal.start, end, &literal.head);
    ptrdiff_t digits = at - literal.start;
    if (at < end && *at == '.') {
        const char *fraction = ++at;
        while (end - at >= 8 && scan_eight_digits(at, &literal.head)) at += 8;
        at = scan_digits(at, end, &literal.head);
        literal.exponent = fraction - at;
        digits += at - fraction;
    }
    if (digits == 0) return text;
    literal.end = at;
    if (digits > HEAD_DIGITS) keep_head_digits(&literal);

    at = scan_exponent(at, end, &literal.exponent);
    const double size = nearest_double(&literal);
    *value = *text == '-' ? -size : size;
    return at;
}
