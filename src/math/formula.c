#include "math/formula.h"

#include "math/elementary.h"
#include "math/scalar.h"

double operation_apply(Operation operation, double a, double b)
{
    switch (operation) {
    case OP_NEGATE: return -a;
    case OP_SQRT: return sqrt(a);
    case OP_SIN: return portable_sin(a);
    case OP_COS: return portable_cos(a);
    case OP_TAN: return portable_tan(a);
    case OP_EXP: return portable_exp(a);
    case OP_ABS: return fabs(a);
    case OP_ADD: return a + b;
    case OP_SUBTRACT: return a - b;
    case OP_MULTIPLY: return a * b;
    case OP_DIVIDE: return a / b;
    case OP_POWER: return portable_pow(a, b);
    case OP_MIN: return a < b || isnan(a) ? a : b;
    case OP_MAX: return a < b || isnan(b) ? b : a;
    default: return NAN;
    }
}

bool formula_is_sound(const Formula *formula)
{
    int depth = 0;
    for (size_t i = 0; i < formula->length; i++) {
        const Operation operation = formula->code[i].operation;
        const double number = formula->code[i].number;
        depth -= operation >= OP_ADD ? 2 : operation >= OP_STORE;
        if ((unsigned)operation > OP_MAX || depth < 0) return false;
        if (operation == OP_STORE ? !(number >= 0 && number < FORMULA_OUTPUTS) : ++depth > FORMULA_DEPTH) return false;
    }
    return depth == 0;
}

void formula_evaluate(const Formula *formula, double time, double outputs[FORMULA_OUTPUTS])
{
    double stack[FORMULA_DEPTH];
    size_t depth = 0;
    for (int k = 0; k < FORMULA_OUTPUTS; k++) outputs[k] = 0;
    /* NOLINTBEGIN(clang-analyzer-core.*): a sound formula reads only what it has pushed. */
    for (size_t i = 0; i < formula->length; i++) {
        const Instruction next = formula->code[i];
        if (next.operation < OP_STORE) {
            stack[depth++] = next.operation == OP_TIME ? time : next.number;
        } else if (next.operation == OP_STORE) {
            outputs[(int)next.number] = stack[--depth];
        } else {
            const double b = next.operation >= OP_ADD ? stack[--depth] : 0;
            stack[depth - 1] = operation_apply(next.operation, stack[depth - 1], b);
        }
    }
    /* NOLINTEND(clang-analyzer-core.*) */
}
