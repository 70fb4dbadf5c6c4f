/* What the solvers do when their usual method finds no answer. Each kind is counted, and one that changes the physics
 * warns. docs/fallbacks.md says what each means. */
#pragma once

typedef enum {
    FALLBACK_CAPPED_IMPACT,

    /* The impulse model. */
    FALLBACK_ELASTIC_COLLAPSE,
    FALLBACK_LOWERED_FRICTION,
    FALLBACK_PAIRWISE_IMPACT,
    FALLBACK_HEAVY_LOAD,
    FALLBACK_ONE_SIDED_CONTACT,
    FALLBACK_STOPPED_COLLAPSE,
    FALLBACK_DROPPED_BOUNCE,
    FALLBACK_CAPPED_SOLVE,
    FALLBACK_CAPPED_PASSES,
    FALLBACK_POSITION_CORRECTION,
    FALLBACK_COUNT
} FallbackKind;

typedef struct {
    const char *key;     /* In results and checkpoints, so it never changes. */
    const char *label;   /* A PHRASE, for reports. */
    const char *warning; /* A PHRASE, or NULL if the answer still obeys the scene's laws. */
} Fallback;

const Fallback *fallback_of(FallbackKind kind);
