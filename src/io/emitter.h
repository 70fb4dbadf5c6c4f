/* A consumer of nested values. A result is described once, through this, and may become JSON or be searched.
 *
 * Inside an object, `key` is the member's name. Inside a list it is the word that a path may pick the item by
 * (a body's name, an event's kind), or NULL. */
#pragma once

#include "base/compiler.h"
#include <stdbool.h>
#include <stdint.h>

typedef enum { SCALAR_NULL, SCALAR_FLAG, SCALAR_INTEGER, SCALAR_NUMBER, SCALAR_TEXT } ScalarType;

typedef struct {
    ScalarType type;
    bool flag;
    int64_t integer;
    double number;    /* Finite. */
    const char *text; /* Valid during the call. */
} Scalar;

/* The first member of a consumer's own struct. */
typedef struct Emitter Emitter;
struct Emitter {
    /* Returning false skips the content, and the matching close. */
    bool (*open)(Emitter *emitter, const char *key, bool is_list);
    void (*close)(Emitter *emitter);
    void (*scalar)(Emitter *emitter, const char *key, const Scalar *value);
};

static inline bool emit_object(Emitter *emitter, const char *key)
{
    return emitter->open(emitter, key, false);
}

static inline bool emit_list(Emitter *emitter, const char *key)
{
    return emitter->open(emitter, key, true);
}

static inline void emit_end(Emitter *emitter)
{
    emitter->close(emitter);
}

void emit_flag(Emitter *emitter, const char *key, bool value);
void emit_integer(Emitter *emitter, const char *key, int64_t value);

/* A number that is not finite, and a NULL text, are null. */
void emit_number(Emitter *emitter, const char *key, double value);
void emit_text(Emitter *emitter, const char *key, const char *value);

void emit_vector(Emitter *emitter, const char *key, const double *values, int count);
