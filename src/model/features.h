/* What a scene needs, against what each model has. This one table decides every refusal, the choices of
 * `model: auto`, the report of `carom check` and the matrix in the manual. */
#pragma once

#include "model/setup.h"

typedef enum {
    FEATURE_NONE,

    /* Written in the scene. */
    FEATURE_POLYGONS,
    FEATURE_THREE_DIMENSIONS,
    FEATURE_MANY_BODIES,
    FEATURE_FORCE,
    FEATURE_DRAG,
    FEATURE_GROWTH,
    FEATURE_SHRINKING,
    FEATURE_SOURCES,
    FEATURE_SINKS,
    FEATURE_WALL_ACROSS_PERIOD,
    FEATURE_STOP_AT_PRESSURE,
    FEATURE_STOP_AT_PACKING,
    FEATURE_THERMOSTAT,
    FEATURE_ROLLING_FRICTION,
    FEATURE_COLLAPSE_TIME,
    FEATURE_PAIRS_IN_ORDER,
    FEATURE_DAMPING,
    FEATURE_STIFFNESS,

    /* Met in the course of a run. */
    FEATURE_ROUGH_SLIDING,   /* Sliding or rolling with friction in lasting contact. */
    FEATURE_CURVED_SLIDING,  /* Smooth sliding on a peg, a segment's end or another body. */
    FEATURE_TWO_FREQUENCIES, /* Resting against walls that vibrate at different frequencies. */
    FEATURE_PILE,            /* Many bodies in lasting contact, or impacts that follow one another without end. */
    FEATURE_CRUSHING,        /* Hard bodies that are wedged or have no room left. */
    FEATURE_COUNT
} SceneFeature;

/* Bit f stands for feature f. */
typedef uint64_t FeatureSet;

static inline FeatureSet feature_bit(SceneFeature feature)
{
    return (FeatureSet)1 << feature;
}
