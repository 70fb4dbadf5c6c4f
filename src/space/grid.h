/* Balls sorted into cells, for engines that look for neighbours at every step.
 *
 * Each class of sizes has cells of its own, so a few large balls do not slow down many small ones. Space that is
 * mostly empty is folded onto itself, so memory follows the number of balls however far they spread. Every
 * order here depends on the balls alone, not on threads, SIMD width or what the grid held before. */
#pragma once

#include "math/simd.h"
#include "model/partners.h"
#include "space/pairs.h"

enum { GRID_MAX_LEVELS = 8, GRID_CHUNK_BALLS = 1024 };

typedef struct {
    double origin, cells_per_length;
    int64_t cells;
    bool wraps; /* Periodic or folded. */
} GridAxis;

typedef struct {
    GridAxis axes[3];
    double reach; /* No ball here has a larger radius. */
    size_t first_cell, first_slot, end_slot;
} GridLevel;

/* Each pair has the lower index first. */
typedef struct {
    IndexPair *items;
    size_t count, capacity;
    bool out_of_memory;
} PairChunk;

typedef struct {
    uint32_t *items;
    size_t count, capacity;
} IndexList;

/* Starts zeroed. A slot is a place in the order of level, then cell, then index. */
typedef struct {
    int dimension;
    Vec3 period; /* 0 along an axis that is not periodic. */
    size_t count, capacity;
    double *centre[3], *radius; /* By slot. */
    uint32_t *index_of, *slot_of;
    uint32_t *cell_start;
    size_t cell_capacity;
    GridLevel levels[GRID_MAX_LEVELS];
    int level_count;
    PairChunk *chunks; /* Filled by grid_find_pairs. */
    size_t chunk_count, chunk_capacity;
} Grid;

/* All that return a bool return false when out of memory. Centres must be inside the box along periodic axes. */
bool grid_build(Grid *grid, const Ball *balls, size_t count, const Box *box, int dimension);
void grid_release(Grid *grid);

/* Some of the balls that are spread among partners, in the order of the whole. Ghosts are copies of another's. */
typedef struct {
    Partners *partners;
    const bool *is_ghost;
} GridPart;

/* Lays out the cells of the whole, so that slots and pairs come in the order that they have there. */
bool grid_build_part(Grid *grid, const Ball *balls, size_t count, const Box *box, int dimension, GridPart part);

/* Lists in `chunks` each pair of balls that touch or overlap, once even if several periodic images do. */
bool grid_find_pairs(Grid *grid, Simd simd, int threads);

/* The same, less the pairs that `sieve` drops from each chunk as it is made. It is called from many threads. */
typedef void PairSieve(const void *context, PairChunk *chunk);
bool grid_sift_pairs(Grid *grid, Simd simd, int threads, PairSieve *sieve, const void *context);

/* Gives back the memory of the chunks. */
void grid_forget_pairs(Grid *grid);

/* Replaces `found` with the balls that touch or overlap `ball`. */
bool grid_find_near(const Grid *grid, Simd simd, Ball ball, IndexList *found);

static inline Ball grid_ball(const Grid *grid, size_t index)
{
    const size_t slot = grid->slot_of[index];
    const double y = grid->dimension > 1 ? grid->centre[1][slot] : 0,
                 z = grid->dimension > 2 ? grid->centre[2][slot] : 0;
    return (Ball){vec3(grid->centre[0][slot], y, z), grid->radius[slot]};
}

/* Gives a ball a larger radius. Returns whether its cells allow that; if not, nothing has changed. */
bool grid_widen(Grid *grid, size_t index, double radius);
