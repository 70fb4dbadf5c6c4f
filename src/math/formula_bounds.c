/* Interval arithmetic on a formula, and the searches that it makes safe: no kink, pole or pulse is too narrow for it.
 */
#include "math/formula.h"
#include "math/scalar.h"
#include <float.h>

/* Bounds that never tighten, as those of max(time, time), end a search after this many tries. */
enum { MOST_TRIES = 2000, MOST_HALVINGS = 120 };
enum { SAMPLES = 9, MOST_SHORTENINGS = 40 };

/* Of an output's size: what may go on between samples unseen. */
static const double unseen_share = 1e-3;

static const ValueRange anything = {-INFINITY, INFINITY}, undefined = {NAN, NAN};

static ValueRange spanning(double a, double b)
{
    return a < b ? (ValueRange){a, b} : (ValueRange){b, a};
}

/* An infinite bound is never reached, so 0 times it is 0. */
static double at_corner(Operation operation, double a, double b)
{
    return operation == OP_MULTIPLY && (a == 0 || b == 0) ? 0 : operation_apply(operation, a, b);
}

/* For an operation that is monotonic in each operand. */
static ValueRange by_corners(Operation operation, ValueRange a, ValueRange b)
{
    ValueRange result = {INFINITY, -INFINITY};
    for (int k = 0; k < 4; k++) {
        const double value = at_corner(operation, k & 1 ? a.high : a.low, k & 2 ? b.high : b.low);
        if (isnan(value)) return undefined;
        result = (ValueRange){lesser(value, result.low), greater(value, result.high)};
    }
    return result;
}

static bool straddles_zero(ValueRange a)
{
    return a.low < 0 && a.high > 0;
}

/* Whether it holds phase + n period, for some whole n. */
static bool holds_phase(ValueRange a, double phase, double period)
{
    return !(a.high - a.low < period) || phase + ceil((a.low - phase) / period) * period <= a.high;
}

static ValueRange of_wave(Operation operation, ValueRange a)
{
    if (!(a.high - a.low < 2 * PI)) return (ValueRange){-1, 1};
    const double crest = operation == OP_SIN ? PI / 2 : 0;
    const ValueRange ends = by_corners(operation, a, a);
    return (ValueRange){holds_phase(a, crest + PI, 2 * PI) ? -1 : ends.low,
                        holds_phase(a, crest, 2 * PI) ? 1 : ends.high};
}

static ValueRange reciprocal(ValueRange a)
{
    if (straddles_zero(a)) return anything;
    return spanning(a.low == 0 ? INFINITY : 1 / a.low, a.high == 0 ? -INFINITY : 1 / a.high);
}

static ValueRange of_quotient(ValueRange a, ValueRange b)
{
    if (b.low <= 0 && b.high >= 0 && a.low <= 0 && a.high >= 0) return undefined;
    return by_corners(OP_MULTIPLY, a, reciprocal(b));
}

static ValueRange of_power(ValueRange a, ValueRange b)
{
    if (a.low < 0 && b.low != b.high) return undefined;
    if (b.high < 0) return reciprocal(of_power(a, (ValueRange){-b.high, -b.low}));
    const ValueRange ends = by_corners(OP_POWER, a, b);
    return straddles_zero(a) && ends.low > 0 ? (ValueRange){0, ends.high} : ends;
}

static ValueRange bound(Operation operation, ValueRange a, ValueRange b)
{
    if (isnan(a.low) || isnan(a.high) || isnan(b.low) || isnan(b.high)) return undefined;
    switch (operation) {
    case OP_SIN:
    case OP_COS: return of_wave(operation, a);
    case OP_TAN: return holds_phase(a, PI / 2, PI) ? anything : by_corners(operation, a, a);
    case OP_ABS: return straddles_zero(a) ? (ValueRange){0, greater(-a.low, a.high)} : by_corners(operation, a, a);
    case OP_ADD: return (ValueRange){a.low + b.low, a.high + b.high};
    case OP_SUBTRACT: return (ValueRange){a.low - b.high, a.high - b.low};
    case OP_DIVIDE: return of_quotient(a, b);
    case OP_POWER: return of_power(a, b);
    default: return by_corners(operation, a, b);
    }
}

/* The `b` of `abs` is 0. */
static void note_branch(FormulaBounds *bounds, Operation operation, ValueRange a, ValueRange b)
{
    if (operation != OP_ABS && operation != OP_MIN && operation != OP_MAX) return;
    const bool below = a.high < b.low;
    bounds->smooth &= below || a.low >= b.high;
    bounds->branches = 3 * bounds->branches + below;
}

FormulaBounds formula_bounds(const Formula *formula, double from, double to)
{
    FormulaBounds bounds = {.finite = true, .smooth = true};
    ValueRange stack[FORMULA_DEPTH];
    size_t depth = 0;
    /* NOLINTBEGIN(clang-analyzer-core.*): a sound formula reads only what it has pushed. */
    for (size_t i = 0; i < formula->length; i++) {
        const Instruction next = formula->code[i];
        if (next.operation < OP_STORE) {
            stack[depth++] =
                next.operation == OP_TIME ? (ValueRange){from, to} : (ValueRange){next.number, next.number};
        } else if (next.operation == OP_STORE) {
            const ValueRange output = stack[--depth];
            const bool finite = isfinite(output.low) && isfinite(output.high);
            bounds.outputs[(int)next.number] = finite ? output : anything;
            bounds.finite &= finite;
        } else {
            const ValueRange b = next.operation >= OP_ADD ? stack[--depth] : (ValueRange){0, 0};
            note_branch(&bounds, next.operation, stack[depth - 1], b);
            stack[depth - 1] = bound(next.operation, stack[depth - 1], b);
        }
    }
    /* NOLINTEND(clang-analyzer-core.*) */
    return bounds;
}

/* ---- Searches ---- */

typedef struct {
    const Formula *formula;
    bool for_kinks; /* As well as for faults. */
    int tries;
} Search;

static double first_break(Search *search, double from, double to, int halvings)
{
    if (search->tries++ > MOST_TRIES) return INFINITY;
    const Formula *formula = search->formula;
    const FormulaBounds bounds = formula_bounds(formula, from, to);
    if (bounds.finite && (bounds.smooth || !search->for_kinks)) return INFINITY;
    const double middle = from + (to - from) / 2;
    if (halvings == MOST_HALVINGS || !(middle > from && middle < to)) {
        if (!bounds.finite) return from;
        return formula_bounds(formula, from, from).branches != formula_bounds(formula, to, to).branches ? to : INFINITY;
    }
    const double early = first_break(search, from, middle, halvings + 1);
    return early < INFINITY ? early : first_break(search, middle, to, halvings + 1);
}

double formula_first_fault(const Formula *formula, double from, double to)
{
    return first_break(&(Search){formula, false, 0}, from, to, 0);
}

/* Its fourth differences are small, and its bounds leave no room for a pulse between the samples. */
static bool samples_tell_all(const Formula *formula, double from, double length)
{
    const FormulaBounds bounds = formula_bounds(formula, from, from + length);
    double values[SAMPLES][FORMULA_OUTPUTS];
    for (int n = 0; n < SAMPLES; n++) formula_evaluate(formula, from + length * n / (SAMPLES - 1), values[n]);
    for (int k = 0; k < FORMULA_OUTPUTS; k++) {
        ValueRange seen = {INFINITY, -INFINITY};
        for (int n = 0; n < SAMPLES; n++)
            seen = (ValueRange){lesser(values[n][k], seen.low), greater(values[n][k], seen.high)};
        const double unseen = unseen_share * greater(-seen.low, seen.high) + DBL_MIN / DBL_EPSILON;
        if (!(bounds.outputs[k].high - bounds.outputs[k].low <= 4 * (seen.high - seen.low) + unseen)) return false;
        for (int n = 2; n + 2 < SAMPLES; n++) {
            const double outer = values[n - 2][k] + values[n + 2][k], inner = values[n - 1][k] + values[n + 1][k];
            if (fabs(outer - 4 * inner + 6 * values[n][k]) > unseen) return false;
        }
    }
    return true;
}

double formula_smooth_length(const Formula *formula, double from, double length)
{
    /* A kink within round-off of the start is the one that has just been passed. */
    const double least = 8 * DBL_EPSILON * from + DBL_EPSILON * lesser(length, 1);
    if (!(length > least)) return length;
    length = lesser(first_break(&(Search){formula, true, 0}, from + least, from + length, 0) - from, length);
    double shorter = length;
    for (int k = 0; k < MOST_SHORTENINGS && shorter > least / unseen_share; k++) {
        if (samples_tell_all(formula, from, shorter)) return shorter;
        shorter /= 2;
    }
    /* Some, such as time^5 from 0, look the same at every scale. */
    return length;
}
