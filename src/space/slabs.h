/* A grid of cells over balls that are stored in the cells' order, and the search for close pairs in it. Unlike
 * grid.h it keeps no copy of the balls, and leaves those of all sizes in one order.
 *
 * Cells fit the common size of ball. A larger one looks through as many cells as it needs, so the time stays linear
 * at any ratio of sizes. Every axis of the grid wraps round, and space beyond it folds back in, so a ball that has
 * strayed far costs nothing.
 *
 * Layers of cells are grouped in slabs, thick enough that a pair spans at most two. Each pair belongs to one slab,
 * and the pairs of two even slabs, or of two odd ones, share no ball. Threads that take all the even slabs and then
 * all the odd ones therefore need no locks, and add to each ball in one order however many they are. */
#pragma once

#include "math/simd.h"
#include "space/ball_lanes.h"

enum { MAX_SLABS = 512 };

typedef struct {
    double typical_radius; /* About the mean. It affects only the speed and the order. */
    double largest_radius;
    double margin; /* Pairs are close if their surfaces are less than this apart. */
} SlabScale;

typedef struct {
    int axis; /* Of space. */
    uint32_t cells;
    double origin, inverse_width;
    double slant; /* Along x in a sheared box, the cells lean as the images do. See box_slant. */
} SlabAxis;

/* Starts zeroed. */
typedef struct {
    SlabAxis axes[3]; /* The first varies fastest, and slabs lie across the last. */
    SlabScale scale;
    double small_radius; /* Balls up to this size meet only in adjoining cells. */
    Periods periods;
    uint32_t *cell_start; /* The first ball of each cell, and then the number of balls. */
    size_t cell_capacity;
    size_t slab_count;
    uint32_t slab_start[MAX_SLABS + 2]; /* With room for a slab of balls that come after the sorted ones. */
} SlabGrid;

void slab_grid_release(SlabGrid *grid);

/* Fits the grid to the balls, whose centres must be finite, and sets order[k] to the one that belongs at place k.
 * Those in one cell keep their order. `scratch` has room for `count` too. Returns false when out of memory. */
bool slab_grid_sort(SlabGrid *grid, const Box *box, SlabScale scale, const Ball *balls, size_t count, uint32_t *order,
                    uint32_t *scratch, int threads);

static inline size_t slab_grid_cells(const SlabGrid *grid)
{
    return (size_t)grid->axes[0].cells * grid->axes[1].cells * grid->axes[2].cells;
}

/* Whole cell widths from the origin, before folding. */
static inline int64_t axis_widths(const SlabAxis *axis, double coordinate)
{
    const double widths = (coordinate - axis->origin) * axis->inverse_width;
    const int64_t whole = fabs(widths) < 0x1p60 ? (int64_t)widths : 0;
    return whole - (widths < (double)whole);
}

static inline uint32_t axis_fold(const SlabAxis *axis, int64_t widths)
{
    if (LIKELY((uint64_t)widths < axis->cells)) return (uint32_t)widths;
    const int64_t remainder = widths % axis->cells;
    return (uint32_t)(remainder < 0 ? remainder + axis->cells : remainder);
}

static inline double axis_coordinate(const SlabAxis *axis, const Vec3 *point)
{
    return point->axis[axis->axis] - axis->slant * point->y;
}

static inline uint32_t axis_cell(const SlabAxis *axis, const Ball *ball)
{
    return axis_fold(axis, axis_widths(axis, axis_coordinate(axis, &ball->centre)));
}

/* It may go round the end of the axis. */
typedef struct {
    uint32_t from, length;
} CellRange;

/* Every cell along the axis that could hold a centre within `reach` of a point. */
static inline CellRange axis_range(const SlabAxis *axis, Vec3 point, double reach)
{
    const double centre = axis_coordinate(axis, &point), safe_reach = reach * (1 + 1e-9) * (1 + fabs(axis->slant));
    const int64_t low = axis_widths(axis, centre - safe_reach), high = axis_widths(axis, centre + safe_reach);
    return (CellRange){axis_fold(axis, low),
                       (uint64_t)(high - low) < axis->cells ? (uint32_t)(high - low) + 1 : axis->cells};
}

static inline bool slab_holds(const SlabGrid *grid, size_t slab, uint32_t ball)
{
    return ball - grid->slab_start[slab] < grid->slab_start[slab + 1] - grid->slab_start[slab];
}

size_t slab_of_ball(const SlabGrid *grid, uint32_t ball);

/* The slab that a close pair belongs to. Puts the pair in the order in which the search gives it: `a` is in that
 * slab, and is the earlier if both are. */
size_t slab_of_pair(const SlabGrid *grid, IndexPair *pair);

/* Appends the close pairs that belong to a slab, once the balls are in the grid's order. Those of small balls come
 * first, in rough order of `a`. Returns false when out of memory. */
typedef bool SlabSearch(const SlabGrid *grid, const Ball *balls, size_t slab, PairList *pairs);
DECLARE_KERNEL(slab_search, SlabSearch);
