/* What the solvers do when their usual method finds no answer. Each kind is counted, and one that changes the physics
 * warns. docs/fallbacks.md says what each means. */
#pragma once

typedef enum { FALLBACK_CAPPED_IMPACT, FALLBACK_COUNT } FallbackKind;

typedef struct {
    const char *key;     /* In results and checkpoints, so it never changes. */
    const char *label;   /* A PHRASE, for reports. */
    const char *warning; /* A PHRASE, or NULL if the answer still obeys the scene's laws. */
} Fallback;

const Fallback *fallback_of(FallbackKind kind);
