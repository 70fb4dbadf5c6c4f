/* The one way in which the working of an event prints arithmetic. Each equation is a line of this form:
 *
 *   Impulse: J = (1 + e) m* u = (1 + 0.8) x 0.666667 x 3 = 3.6 N s
 *
 * The caller gives the arithmetic as a pattern and its operands. The result is worked out from that same pattern, so
 * the two cannot disagree, and the operands get as many digits as it takes to reach the result from them.
 *
 * In a pattern, # stands for a double, @ for a Vec3, and $ for a Vec3 that is a spin, which in 2D is one number.
 * Between them go " + ", " - ", " x ", " / " and " · ", and there are "^2", "sqrt(...)", "|...|" and brackets.
 * Between two vectors, " x " is the cross product. */
#pragma once

#include "model/journal.h"
#include "model/setup.h"

/* What is this small beside the numbers that it comes from is round-off, and is printed as 0. */
#define PRINTED_AS_ZERO 1e-9

/* The fixed point to which a link is tied, where the working needs it as a party. */
#define ANCHOR_ID INT64_MIN

enum { MOST_OPERANDS = 48, PATTERN_SIZE = 8 * MOST_OPERANDS, VECTOR_TEXT_SIZE = 64 };

typedef struct {
    Text *text;
    const Setup *setup;
} Working;

static inline Working working_of(Journal *journal, const Setup *setup)
{
    return (Working){&journal->explanation, setup};
}

typedef struct {
    bool is_vector;
    union {
        double number;
        Vec3 vector; /* In 1D a vector counts as a number, and the two names agree. */
    };
} Amount;

/* A pattern that is put together term by term. It starts zeroed. */
typedef struct {
    char pattern[PATTERN_SIZE];
    Vec3 operands[MOST_OPERANDS];
    size_t length, operand_count;
} Arithmetic;

/* A first term may start with " + " or " - " like the others. */
void arithmetic_add(Arithmetic *arithmetic, const char *pattern, ...);

/* Adds a sum as one factor, in brackets if it has several terms. */
void arithmetic_add_sum(Arithmetic *arithmetic, const Arithmetic *terms);

/* The part of `a` less `b` that lies along a unit vector. */
Arithmetic difference_along(Working working, Vec3 a, Vec3 b, Vec3 direction);

/* Its result, with nothing written. */
Amount work_out(Working working, const Arithmetic *arithmetic);

/* Both write an equation, or finish the line that has been begun with one, and return its result.
 * `label` is translated, and may be NULL. */
Amount derive(Working working, const char *label, const char *symbols, const char *unit, const char *pattern, ...);
Amount derive_from(Working working, const char *label, const char *symbols, const char *unit,
                   const Arithmetic *arithmetic);

/* The time that long after the start. It says nothing if the start is 0. */
void derive_end(Working working, double start, double duration);

/* Begins a line about one party. */
void begin_line_of(Working working, int64_t id);

/* These buffers live as long as the enclosing block, so each macro can be an argument. */
#define PARTY_NAME(working, id) party_name((working), (id), (char[NAME_NUMBER_SIZE]){0})
#define VECTOR_TEXT(working, vector) vector_text((working), (vector), (char[VECTOR_TEXT_SIZE]){0})
#define SPIN_TEXT(working, spin) spin_text((working), (spin), (char[VECTOR_TEXT_SIZE]){0})
const char *party_name(Working working, int64_t id, char buffer[NAME_NUMBER_SIZE]);
const char *vector_text(Working working, Vec3 vector, char buffer[VECTOR_TEXT_SIZE]);
const char *spin_text(Working working, Vec3 spin, char buffer[VECTOR_TEXT_SIZE]);

static inline double without_round_off(double value, double scale)
{
    return fabs(value) <= PRINTED_AS_ZERO * scale ? 0 : value;
}

static inline Vec3 vector_without_round_off(Vec3 vector, double scale)
{
    for (int k = 0; k < 3; k++) vector.axis[k] = without_round_off(vector.axis[k], scale);
    return vector;
}

/* Whether a formula gives what the engine found, to the digits that are printed. */
static inline bool agrees(double formula, double found)
{
    return fabs(formula - found) <= 1e-6 * fabs(found);
}
