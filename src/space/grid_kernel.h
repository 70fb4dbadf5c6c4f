/* The searches of a Grid, and how a coordinate finds its cell. */
#pragma once

#include "base/compiler.h"
#include "math/scalar.h"
#include "space/grid.h"

/* Before wrapping. It never falls as the coordinate rises, and is in range for any double. */
ALWAYS_INLINE int64_t grid_axis_cell(const GridAxis *axis, double coordinate)
{
    const double far = 0x1p40, place = (coordinate - axis->origin) * axis->cells_per_length;
    if (LIKELY(place >= 0 && place < far)) return (int64_t)place;
    return place > 0 ? (int64_t)far : (int64_t)floor(greater(place, -far));
}

ALWAYS_INLINE int64_t grid_axis_wrap(const GridAxis *axis, int64_t cell)
{
    if (LIKELY((uint64_t)cell < (uint64_t)axis->cells)) return cell;
    const int64_t remainder = cell % axis->cells;
    return remainder < 0 ? remainder + axis->cells : remainder;
}

typedef struct {
    void (*find_pairs)(const Grid *grid, size_t first_slot, size_t end_slot, PairChunk *chunk);
    bool (*find_near)(const Grid *grid, const Ball *ball, IndexList *found);
} GridSearch;

DECLARE_KERNEL(grid_search, const GridSearch);
