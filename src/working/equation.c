#include "working/equation.h"

#include "math/scalar.h"
#include <string.h>

enum { USUAL_DIGITS = 6, MOST_DIGITS = 15, ALL_DIGITS = 0 };

/* The printed operands give the result to within this share of it. */
static const double CALCULATOR_TOLERANCE = 2e-5;

/* ---- Operands ---- */

static bool is_operand(char mark)
{
    return mark == '#' || mark == '@' || mark == '$';
}

static void add_mark(Arithmetic *arithmetic, char mark, Vec3 operand)
{
    if (arithmetic->length + 1 >= PATTERN_SIZE || arithmetic->operand_count == MOST_OPERANDS) return;
    arithmetic->pattern[arithmetic->length++] = mark;
    if (is_operand(mark)) arithmetic->operands[arithmetic->operand_count++] = operand;
}

static void add_terms(Arithmetic *arithmetic, const char *pattern, va_list operands)
{
    if (arithmetic->length == 0 && pattern[0] == ' ') {
        if (pattern[1] == '-') arithmetic->pattern[arithmetic->length++] = '-';
        pattern += strlen(" + ");
    }
    for (; *pattern; pattern++)
        add_mark(arithmetic, *pattern,
                 *pattern == '#'        ? vec3(va_arg(operands, double), 0, 0)
                 : is_operand(*pattern) ? va_arg(operands, Vec3)
                                        : vec3(0, 0, 0));
}

void arithmetic_add(Arithmetic *arithmetic, const char *pattern, ...)
{
    va_list operands;
    va_start(operands, pattern);
    add_terms(arithmetic, pattern, operands);
    va_end(operands);
}

void arithmetic_add_sum(Arithmetic *arithmetic, const Arithmetic *terms)
{
    const bool has_several = strstr(terms->pattern, " + ") != NULL;
    if (has_several) arithmetic_add(arithmetic, "(");
    const Vec3 *operand = terms->operands;
    for (const char *mark = terms->pattern; *mark; mark++)
        add_mark(arithmetic, *mark, is_operand(*mark) ? *operand++ : vec3(0, 0, 0));
    if (has_several) arithmetic_add(arithmetic, ")");
}

Arithmetic difference_along(Working working, Vec3 a, Vec3 b, Vec3 direction)
{
    Arithmetic part = {0};
    if (working.setup->dimension == 1)
        arithmetic_add(&part, "@ - @", direction.x > 0 ? a : b, direction.x > 0 ? b : a);
    else if (vec3_is_zero(a) || vec3_is_zero(b))
        arithmetic_add(&part, vec3_is_zero(b) ? "@ · @" : "-@ · @", vec3_is_zero(b) ? a : b, direction);
    else
        arithmetic_add(&part, "(@ - @) · @", a, b, direction);
    return part;
}

static double rounded(double value, int digits)
{
    if (digits == ALL_DIGITS || !(fabs(value) > 1e-280 && isfinite(value))) return value;
    double scale = 1;
    while (fabs(value) * scale >= 10) scale /= 10;
    while (fabs(value) * scale < 1) scale *= 10;
    for (int k = 1; k < digits; k++) scale *= 10;
    return rint(value * scale) / scale;
}

static Amount number(double value)
{
    return (Amount){.vector = vec3(value, 0, 0)};
}

static Amount operand_of(char mark, Vec3 given, int dimension, int digits)
{
    if (mark == '$' && dimension < 3) given = vec3(given.z, 0, 0);
    given = vector_without_round_off(given, isfinite(given.x) ? taxicab_length(given) : 0);
    for (int k = 0; k < 3; k++) given.axis[k] = rounded(given.axis[k], digits);
    return (Amount){.is_vector = mark == '@' ? dimension > 1 : mark == '$' && dimension == 3, .vector = given};
}

/* ---- Working a pattern out ---- */

typedef struct {
    const char *rest;
    const Vec3 *operand;
    int dimension, digits;
} Reader;

static bool takes(Reader *reader, const char *sign)
{
    const size_t length = strlen(sign);
    if (*reader->rest != *sign || strncmp(reader->rest, sign, length) != 0) return false;
    reader->rest += length;
    return true;
}

static Amount read_sum(Reader *reader);

static Amount read_enclosed(Reader *reader, const char *closing)
{
    const Amount inside = read_sum(reader);
    takes(reader, closing);
    return inside;
}

static Amount read_primary(Reader *reader)
{
    if (takes(reader, "(")) return read_enclosed(reader, ")");
    if (takes(reader, "sqrt(")) return number(sqrt(read_enclosed(reader, ")").number));
    if (takes(reader, "|")) return number(vec3_length(read_enclosed(reader, "|").vector));
    const char mark = *reader->rest;
    if (mark == '\0') return number(0);
    reader->rest++;
    return is_operand(mark) ? operand_of(mark, *reader->operand++, reader->dimension, reader->digits)
                            : number(mark - '0');
}

static Amount read_factor(Reader *reader)
{
    const double sign = takes(reader, "-") ? -1 : 1;
    Amount factor = read_primary(reader);
    if (takes(reader, "^2")) factor = number(vec3_dot(factor.vector, factor.vector));
    factor.vector = vec3_scale(factor.vector, sign);
    return factor;
}

static Amount product(Amount a, Amount b, int dimension)
{
    if (!a.is_vector) return (Amount){.is_vector = b.is_vector, .vector = vec3_scale(b.vector, a.number)};
    if (!b.is_vector) return (Amount){.is_vector = true, .vector = vec3_scale(a.vector, b.number)};
    const Vec3 cross =
        vector_without_round_off(vec3_cross(a.vector, b.vector), vec3_length(a.vector) * vec3_length(b.vector));
    return dimension == 3 ? (Amount){.is_vector = true, .vector = cross} : number(cross.z);
}

static Amount read_term(Reader *reader)
{
    for (Amount term = read_factor(reader);;) {
        if (takes(reader, " x ")) {
            term = product(term, read_factor(reader), reader->dimension);
        } else if (takes(reader, " / ")) {
            term.vector = vec3_scale(term.vector, 1 / read_factor(reader).number);
        } else if (takes(reader, " · ")) {
            const Vec3 other = read_factor(reader).vector;
            term =
                number(without_round_off(vec3_dot(term.vector, other), vec3_length(term.vector) * vec3_length(other)));
        } else {
            return term;
        }
    }
}

static Amount read_sum(Reader *reader)
{
    Amount sum = read_term(reader);
    double largest = taxicab_length(sum.vector);
    for (bool adds; (adds = takes(reader, " + ")) || takes(reader, " - ");) {
        const Vec3 term = read_term(reader).vector;
        sum.vector = vec3_add_scaled(sum.vector, term, adds ? 1 : -1);
        largest = greater(taxicab_length(term), largest);
    }
    if (isfinite(largest)) sum.vector = vector_without_round_off(sum.vector, largest);
    return sum;
}

static Amount evaluate(const Arithmetic *arithmetic, int dimension, int digits)
{
    return read_sum(&(Reader){arithmetic->pattern, arithmetic->operands, dimension, digits});
}

Amount work_out(Working working, const Arithmetic *arithmetic)
{
    return evaluate(arithmetic, working.setup->dimension, ALL_DIGITS);
}

/* No number of digits makes terms cancel exactly, so a result of 0 asks for none. */
static bool is_reached(Vec3 result, Vec3 by_hand)
{
    for (int k = 0; k < 3; k++) {
        const double error = fabs(by_hand.axis[k] - result.axis[k]);
        if (isnan(error) || (result.axis[k] != 0 && error > CALCULATOR_TOLERANCE * fabs(result.axis[k]))) return false;
    }
    return true;
}

static int digits_needed(const Arithmetic *arithmetic, int dimension, Vec3 result)
{
    int digits = USUAL_DIGITS;
    while (digits < MOST_DIGITS && !is_reached(result, evaluate(arithmetic, dimension, digits).vector)) digits++;
    return digits;
}

/* ---- Printing ---- */

static PRINTF_LIKE(3) const char *print_into(char *buffer, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_bounded(buffer, size, format, arguments);
    va_end(arguments);
    return buffer;
}

static const char *amount_text(Amount amount, int dimension, int digits, char *buffer, size_t size)
{
    const Vec3 v = vec3_add(amount.vector, vec3(0, 0, 0)); /* Adding 0 turns -0 into 0. */
    if (!amount.is_vector) return print_into(buffer, size, "%.*g", digits, v.x);
    if (dimension == 2) return print_into(buffer, size, "(%.*g, %.*g)", digits, v.x, digits, v.y);
    return print_into(buffer, size, "(%.*g, %.*g, %.*g)", digits, v.x, digits, v.y, digits, v.z);
}

static const char *operand_text(Working working, char mark, Vec3 given, char buffer[VECTOR_TEXT_SIZE])
{
    const int dimension = working.setup->dimension;
    return amount_text(operand_of(mark, given, dimension, ALL_DIGITS), dimension, USUAL_DIGITS, buffer,
                       VECTOR_TEXT_SIZE);
}

const char *vector_text(Working working, Vec3 vector, char buffer[VECTOR_TEXT_SIZE])
{
    return operand_text(working, '@', vector, buffer);
}

const char *spin_text(Working working, Vec3 spin, char buffer[VECTOR_TEXT_SIZE])
{
    return operand_text(working, '$', spin, buffer);
}

const char *party_name(Working working, int64_t id, char buffer[NAME_NUMBER_SIZE])
{
    return id == ANCHOR_ID ? translate(working.text->language, "the anchor") : setup_name(working.setup, id, buffer);
}

/* A negative number turns the plus before it into a minus. After any other sign, or under a square, it has brackets. */
static void write_operand(Working working, const char *pattern, const char *mark, Amount operand, int digits)
{
    Text *text = working.text;
    const bool is_squared = mark[1] == '^', is_negative = !operand.is_vector && operand.number < 0;
    const bool is_first = mark == pattern || mark[-1] == '(' || mark[-1] == '|';
    const char *brackets = operand.is_vector && is_squared            ? "||"
                           : is_negative && (is_squared || !is_first) ? "()"
                                                                      : "";
    if (is_negative && !is_squared && mark >= pattern + 2 && mark[-2] == '+' && !text->failed) {
        text->bytes[text->length - 2] = '-';
        operand.number = -operand.number;
        brackets = "";
    }
    char buffer[2 * VECTOR_TEXT_SIZE];
    text_format(text, "%.1s%s%s", brackets,
                amount_text(operand, working.setup->dimension, digits, buffer, sizeof buffer),
                *brackets ? brackets + 1 : "");
}

static void write_arithmetic(Working working, const Arithmetic *arithmetic, int digits)
{
    const Vec3 *operand = arithmetic->operands;
    for (const char *mark = arithmetic->pattern; *mark; mark++) {
        if (is_operand(*mark))
            write_operand(working, arithmetic->pattern, mark,
                          operand_of(*mark, *operand++, working.setup->dimension, digits), digits);
        else
            text_append(working.text, mark, 1);
    }
}

void begin_line_of(Working working, int64_t id)
{
    text_format(working.text, "  %s: ", PARTY_NAME(working, id));
}

Amount derive_from(Working working, const char *label, const char *symbols, const char *unit,
                   const Arithmetic *arithmetic)
{
    Text *text = working.text;
    const int dimension = working.setup->dimension;
    const Amount result = work_out(working, arithmetic);
    if (text->length == 0 || text->bytes[text->length - 1] == '\n') text_format(text, "  ");
    if (label != NULL) text_format(text, "%s: ", translate(text->language, label));
    text_format(text, "%s = ", symbols);
    if (arithmetic->length > 1) {
        write_arithmetic(working, arithmetic, digits_needed(arithmetic, dimension, result.vector));
        text_format(text, " = ");
    }
    char buffer[VECTOR_TEXT_SIZE];
    text_format(text, "%s%s%s\n", amount_text(result, dimension, USUAL_DIGITS, buffer, sizeof buffer), *unit ? " " : "",
                unit);
    return result;
}

Amount derive(Working working, const char *label, const char *symbols, const char *unit, const char *pattern, ...)
{
    Arithmetic arithmetic = {0};
    va_list operands;
    va_start(operands, pattern);
    add_terms(&arithmetic, pattern, operands);
    va_end(operands);
    return derive_from(working, label, symbols, unit, &arithmetic);
}

void derive_end(Working working, double start, double duration)
{
    if (start != 0) derive(working, "Time", "t", "s", "# + #", start, duration);
}
