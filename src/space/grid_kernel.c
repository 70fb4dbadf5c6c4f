#include "space/grid_kernel.h"

#include "base/memory.h"
#include "math/lanes.h"

/* `count` cells from `first` on, which may go round the end of the axis. */
typedef struct {
    int64_t first, count;
} CellSpan;

/* One search. It lists pairs with ball `index` if it has a chunk, and else the balls that it finds. */
typedef struct {
    Ball ball;
    size_t first_slot;
    uint32_t index;
    PairChunk *chunk;
    IndexList *found;
    bool out_of_memory;
} Probe;

ALWAYS_INLINE CellSpan span_around(const GridAxis *axis, double centre, double reach)
{
    int64_t low = grid_axis_cell(axis, centre - reach), high = grid_axis_cell(axis, centre + reach);
    if (LIKELY(low >= 0 && high < axis->cells)) return (CellSpan){low, high - low + 1};
    if (axis->wraps && high - low >= axis->cells) return (CellSpan){0, axis->cells};
    if (axis->wraps) return (CellSpan){grid_axis_wrap(axis, low), high - low + 1};
    if (low < 0) low = 0;
    if (high >= axis->cells) high = axis->cells - 1;
    return (CellSpan){low, high - low + 1};
}

/* Bit k says whether the ball in slot + k touches `ball`. */
ALWAYS_INLINE unsigned touching_bits(const Grid *grid, const Ball *ball, size_t slot, const int dimension)
{
    Lanes distance_squared = lanes_all(0);
    for (int k = 0; k < dimension; k++) {
        Lanes apart = lanes_load(&grid->centre[k][slot]) - ball->centre.axis[k];
        const double period = grid->period.axis[k];
        if (period > 0) apart -= period * lanes_round(apart / period);
        distance_squared += apart * apart;
    }
    const Lanes reach = lanes_load(&grid->radius[slot]) + ball->radius;
    return lanes_bits(lanes_below(reach * reach, distance_squared)) ^ 0xf;
}

ALWAYS_INLINE bool make_room(Probe *probe, size_t more)
{
    PairChunk *chunk = probe->chunk;
    IndexList *found = probe->found;
    if (chunk != NULL ? chunk->count + more <= chunk->capacity : found->count + more <= found->capacity) return true;
    probe->out_of_memory |= chunk != NULL ? !RESERVE(chunk->items, chunk->capacity, chunk->count + more)
                                          : !RESERVE(found->items, found->capacity, found->count + more);
    return !probe->out_of_memory;
}

ALWAYS_INLINE void search_cells(const Grid *grid, Probe *probe, size_t first_cell, size_t end_cell, const int dimension)
{
    const size_t end = grid->cell_start[end_cell];
    size_t slot = grid->cell_start[first_cell];
    if (slot < probe->first_slot) slot = probe->first_slot;
    for (; slot < end && make_room(probe, LANE_COUNT); slot += LANE_COUNT) {
        const size_t left = end - slot < LANE_COUNT ? end - slot : LANE_COUNT;
        unsigned bits = touching_bits(grid, &probe->ball, slot, dimension) & ((1U << left) - 1);
        for (; bits != 0; bits &= bits - 1) {
            const uint32_t own = probe->index, other = grid->index_of[slot + __builtin_ctz(bits)];
            const IndexPair pair = {own < other ? own : other, own < other ? other : own};
            if (probe->chunk != NULL) {
                probe->chunk->items[probe->chunk->count++] = pair;
            } else {
                probe->found->items[probe->found->count++] = other;
            }
        }
    }
}

ALWAYS_INLINE void search_level(const Grid *grid, const GridLevel *level, Probe *probe, const int dimension)
{
    const GridAxis *axes = level->axes;
    CellSpan spans[3] = {{0, 1}, {0, 1}, {0, 1}};
    for (int k = 0; k < dimension; k++) {
        spans[k] = span_around(&axes[k], probe->ball.centre.axis[k], probe->ball.radius + level->reach);
    }
    if (spans[0].count <= 0) return;
    const int64_t width = axes[0].cells, beyond = spans[0].first + spans[0].count - width;
    for (int64_t z = spans[2].first; z < spans[2].first + spans[2].count; z++) {
        const int64_t plane = (z < axes[2].cells ? z : z - axes[2].cells) * axes[1].cells;
        for (int64_t y = spans[1].first; y < spans[1].first + spans[1].count; y++) {
            const size_t row = level->first_cell + (plane + (y < axes[1].cells ? y : y - axes[1].cells)) * width;
            search_cells(grid, probe, row + spans[0].first, row + width + (beyond < 0 ? beyond : 0), dimension);
            if (UNLIKELY(beyond > 0)) search_cells(grid, probe, row, row + beyond, dimension);
        }
    }
}

ALWAYS_INLINE void find_pairs_in(const Grid *grid, size_t first, size_t end, PairChunk *chunk, const int dimension)
{
    Probe probe = {.chunk = chunk};
    int own_level = 0;
    for (size_t slot = first; slot < end; slot++) {
        while (slot >= grid->levels[own_level].end_slot) own_level++;
        for (int k = 0; k < dimension; k++) probe.ball.centre.axis[k] = grid->centre[k][slot];
        probe.ball.radius = grid->radius[slot];
        probe.index = grid->index_of[slot];
        probe.first_slot = slot + 1;
        for (int l = own_level; l < grid->level_count; l++) search_level(grid, &grid->levels[l], &probe, dimension);
    }
    chunk->out_of_memory = probe.out_of_memory;
}

static void find_pairs(const Grid *grid, size_t first_slot, size_t end_slot, PairChunk *chunk)
{
    chunk->count = 0;
    switch (grid->dimension) {
    case 1: find_pairs_in(grid, first_slot, end_slot, chunk, 1); break;
    case 2: find_pairs_in(grid, first_slot, end_slot, chunk, 2); break;
    default: find_pairs_in(grid, first_slot, end_slot, chunk, 3); break;
    }
}

static bool find_near(const Grid *grid, Ball ball, IndexList *found)
{
    Probe probe = {.ball = ball, .found = found};
    found->count = 0;
    for (int l = 0; l < grid->level_count; l++) {
        switch (grid->dimension) {
        case 1: search_level(grid, &grid->levels[l], &probe, 1); break;
        case 2: search_level(grid, &grid->levels[l], &probe, 2); break;
        default: search_level(grid, &grid->levels[l], &probe, 3); break;
        }
    }
    return !probe.out_of_memory;
}

const GridSearch KERNEL(grid_search) = {find_pairs, find_near};
