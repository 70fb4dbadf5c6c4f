/* Lemke's method for the linear complementarity problem: z >= 0 and w = M z + q >= 0 with z . w = 0. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each of the tableau's `size` rows holds a row of M, a spare number, and that row's q. */
static inline size_t lemke_row_length(size_t size)
{
    return size + 2;
}

static inline size_t lemke_label_count(size_t size)
{
    return 2 * size + 1;
}

/* Entries should be scaled to about 1. Each `attempt` starts along another ray, in case round-off or a
 * degenerate tie spoilt the one before. Overwrites the tableau, and gives up after `*pivots` pivots, which it sets to
 * the number that it made. */
bool lemke_solve(double *tableau, size_t size, uint32_t *labels, unsigned attempt, double *z, size_t *pivots);
