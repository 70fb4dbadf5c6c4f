/* Links that are solved exactly. Their rows are in the order of a search from body to body, which keeps the factors of
 * a chain or a tree close to the diagonal. */
#pragma once

#include "engines/impulse/planar/books.h"

/* A Mechanism's `softness` in this part of the step. It is 0 until some links are pulled straight. */
static inline double link_softness(const Planar *planar)
{
    return 2 * planar->compliance / square(planar->span);
}

/* Adds a tie's rows as its bodies stand, at the time `t` of the step. All are active. */
void planar_add_rows(Planar *planar, Mechanism *mechanism, uint32_t tie, double t);

/* Of the active rows. Those that repeat others are left out. */
void planar_factor_rows(Planar *planar, Mechanism *mechanism);

/* Replaces changes of the rows' rates by the impulses that make them. */
void planar_solve_rows(const Mechanism *mechanism, double *vector);

void planar_release_rows(Mechanism *mechanism);

/* ---- The step's own mechanism ---- */

/* Applies the impulses of the links' last forces. */
void planar_start_mechanism(Planar *planar, bool opening);

/* Meets every row's target, and returns the greatest change of a rate. */
double planar_relax_mechanism(Planar *planar, bool opening, size_t sweep);

typedef struct {
    double angle; /* In radians. */
    uint32_t tie;
} Swing;

/* The furthest that the forces of the last solve make a body swing across a link, within the span. */
Swing planar_mechanism_swing(const Planar *planar);
