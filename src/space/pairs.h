/* Finds the pairs of balls that are close, in time near to linear whatever their sizes and spread.
 * It serves checks and measures; the engines keep lists of their own, which this can check. */
#pragma once

#include "model/wall.h"

typedef struct {
    Vec3 centre;
    double radius;
} Ball;

/* Indices of two balls. */
typedef struct {
    uint32_t a, b;
} IndexPair;

/* Balls are read through a function, so that no caller has to copy a million of them. */
typedef struct {
    size_t count;
    Ball (*get)(const void *context, size_t index);
    const void *context;
} BallSet;

/* `separation` is the nearest image of a's centre less b's. */
typedef void PairVisitor(void *context, size_t a, size_t b, Vec3 separation);

/* Visits once each pair whose surfaces are less than `margin` apart, in an order that the input fixes.
 * Borrows at most 12 bytes a ball, and returns false if it cannot. */
bool pairs_visit(const BallSet *balls, const Box *box, int dimension, double margin, PairVisitor *visit, void *context);
