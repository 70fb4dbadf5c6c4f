#include "io/emitter.h"

#include <math.h>
#include <stddef.h>

void emit_flag(Emitter *emitter, const char *key, bool value)
{
    emitter->scalar(emitter, key, &(Scalar){.type = SCALAR_FLAG, .flag = value});
}

void emit_integer(Emitter *emitter, const char *key, int64_t value)
{
    emitter->scalar(emitter, key, &(Scalar){.type = SCALAR_INTEGER, .integer = value});
}

void emit_number(Emitter *emitter, const char *key, double value)
{
    emitter->scalar(emitter, key, &(Scalar){.type = isfinite(value) ? SCALAR_NUMBER : SCALAR_NULL, .number = value});
}

void emit_text(Emitter *emitter, const char *key, const char *value)
{
    emitter->scalar(emitter, key, &(Scalar){.type = value ? SCALAR_TEXT : SCALAR_NULL, .text = value});
}

void emit_vector(Emitter *emitter, const char *key, const double *values, int count)
{
    if (!emit_list(emitter, key)) return;
    for (int k = 0; k < count; k++) emit_number(emitter, NULL, values[k]);
    emit_end(emitter);
}
