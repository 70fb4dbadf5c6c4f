/* A small program for a stack machine, which works out several numbers from the time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Checkpoints store these numbers. They are in order of how many operands they take: none, one, two. */
typedef enum {
    OP_NUMBER,
    OP_TIME,
    OP_STORE, /* Into the output whose index is its number. */
    OP_NEGATE,
    OP_SQRT,
    OP_SIN,
    OP_COS,
    OP_TAN,
    OP_EXP,
    OP_ABS,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_POWER,
    OP_MIN,
    OP_MAX
} Operation;

typedef struct {
    Operation operation;
    double number;
} Instruction;

typedef struct {
    Instruction *code;
    size_t length;
} Formula;

enum { FORMULA_OUTPUTS = 6, FORMULA_DEPTH = 256 };

/* An operation with one operand ignores `b`. */
double operation_apply(Operation operation, double a, double b);

/* Whether it keeps within its stack and its outputs. All that follows relies on it. */
bool formula_is_sound(const Formula *formula);

/* Outputs that it does not store are 0. */
void formula_evaluate(const Formula *formula, double time, double outputs[FORMULA_OUTPUTS]);

typedef struct {
    double low, high;
} ValueRange;

/* What it can give between two times. The bounds may be wider than need be, and hold to round-off. */
typedef struct {
    ValueRange outputs[FORMULA_OUTPUTS];
    bool finite;       /* For certain. */
    bool smooth;       /* For certain, no `abs`, `min` or `max` changes sides. */
    uint64_t branches; /* If it is smooth, a digest of the sides that they take. */
} FormulaBounds;

/* `to` may be INFINITY. */
FormulaBounds formula_bounds(const Formula *formula, double from, double to);

/* The first time in the range at which it is not finite, or INFINITY. */
double formula_first_fault(const Formula *formula, double from, double to);

/* How far from `from`, up to `length`, it has no kink and a few samples show all that it does. */
double formula_smooth_length(const Formula *formula, double from, double length);
