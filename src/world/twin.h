/* A twin is a copy of a world whose numbers differ by round-off. For as long as the two stay together, the world's path
 * owes nothing to round-off, and can be believed. The twin only follows: it never changes the world. */
#pragma once

#include "base/fault.h"
#include <carom/world.h>

/* Checkpoints store these numbers. */
typedef enum {
    TRUST_NOT_ASKED,
    TRUST_FOLLOWING,
    TRUST_PARTED,
    TRUST_TWIN_STOPPED, /* It failed, or needed far more work than the world. */
    TRUST_ABANDONED,    /* The world was edited, or went on among ranks. */
    TRUST_STATE_COUNT
} TrustState;

/* The farthest that any body is from its twin, in units of that body's size. */
typedef struct {
    double time, distance;
    int64_t body;
} Divergence;

typedef struct {
    TrustState state;
    carom_world *twin; /* NULL unless it is following. */
    double point_size; /* Stands in for the size of a body that has none. */
    double next_check;
    Divergence first; /* The first that was clear of round-off. Its distance is 0 until then. */
    Divergence last;  /* At the last check that found the two together. */
    double largest;   /* Of all distances up to `last`. */
    int64_t parted_body;
    carom_trust told; /* The latest one asked for. */
} Trust;

/* The two have parted once a body is this far from its twin, in units of its size. By then it is about to hit other
 * bodies than its twin does. The horizon depends only on the logarithm of this. */
static const double PARTING_DISTANCE = 0.1;

/* ---- twin.c ---- */

/* When the world must next pause for a comparison, or INFINITY. */
double twin_next_check(const carom_world *world);

/* Brings the twin, if any, to the world's time, and compares the two if `is_check`. Fails only for lack of memory. */
carom_status twin_follow(carom_world *world, bool is_check, Fault *fault);

/* Lets go of the twin, if any, for that reason. */
void twin_dismiss(carom_world *world, TrustState reason);

/* The trust as it would stand after a comparison now. It keeps nothing, so asking changes no later answer. */
Trust twin_verdict(const carom_world *world);

carom_trust trust_summary(const Trust *verdict);

/* ---- twin_distance.c ---- */

Divergence twin_separation(const carom_world *world);

/* ---- twin_start.c ---- */

/* The twin of a world at time 0. */
carom_status twin_create(carom_world *world, Trust *trust, Fault *fault);
