#include "space/grid_kernel.h"

#include "base/memory.h"
#include "math/lanes.h"

/* `count` cells from `first` on, which may go round the end of the axis. */
typedef struct {
    int64_t first, count;
} CellSpan;

/* One search. It lists the slots that it finds, from first_slot on, each paired with `own`. */
typedef struct {
    Ball ball;
    size_t first_slot;
    uint32_t own;
    PairChunk *found;
} Probe;

/* Stored through this type and not by memcpy, so that the compiler knows that the grid is unchanged. */
typedef uint32_t FourPairs __attribute__((vector_size(32), aligned(4)));

/* For each set of lanes, those lanes in order as the `b` of pairs, so that listing them takes no branch. */
#define LANES(a, b, c, d)      \
    {                          \
        0, a, 0, b, 0, c, 0, d \
    }
static const FourPairs lanes_in_set[16] = {
    LANES(0, 0, 0, 0), LANES(0, 0, 0, 0), LANES(1, 0, 0, 0), LANES(0, 1, 0, 0), LANES(2, 0, 0, 0), LANES(0, 2, 0, 0),
    LANES(1, 2, 0, 0), LANES(0, 1, 2, 0), LANES(3, 0, 0, 0), LANES(0, 3, 0, 0), LANES(1, 3, 0, 0), LANES(0, 1, 3, 0),
    LANES(2, 3, 0, 0), LANES(0, 2, 3, 0), LANES(1, 2, 3, 0), LANES(0, 1, 2, 3),
};
static const uint8_t size_of_set[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
static const uint8_t first_lanes[LANE_COUNT + 1] = {0, 1, 3, 7, 15};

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
ALWAYS_INLINE unsigned touching_bits(const Grid *grid, const Ball *ball, size_t slot, const bool may_wrap,
                                     const int dimension)
{
    Lanes distance_squared = {0};
    for (int k = 0; k < dimension; k++) {
        Lanes apart = lanes_load(&grid->centre[k][slot]) - ball->centre.axis[k];
        const double period = grid->period.axis[k];
        if (may_wrap && period > 0) apart -= period * lanes_round(apart / period);
        distance_squared = k == 0 ? apart * apart : distance_squared + apart * apart;
    }
    const Lanes reach = lanes_load(&grid->radius[slot]) + ball->radius;
    return lanes_bits(lanes_below(reach * reach, distance_squared)) ^ 0xf;
}

static COLD bool make_room(PairChunk *found)
{
    found->out_of_memory = found->out_of_memory || !RESERVE(found->items, found->capacity, found->count + LANE_COUNT);
    return !found->out_of_memory;
}

/* Most runs of slots fit in one set of lanes, which is tried even if the run is empty. */
ALWAYS_INLINE void search_slots(const Grid *grid, const Probe *probe, size_t slot, size_t end, const bool may_wrap,
                                const int dimension)
{
    PairChunk *found = probe->found;
    do {
        if (UNLIKELY(found->count + LANE_COUNT > found->capacity) && !make_room(found)) return;
        const size_t count = found->count, left = end - slot < LANE_COUNT ? end - slot : LANE_COUNT;
        const unsigned set = touching_bits(grid, &probe->ball, slot, may_wrap, dimension) & first_lanes[left];
        const uint32_t own = probe->own, base = (uint32_t)slot;
        *(FourPairs *)(found->items + count) =
            lanes_in_set[set] + (FourPairs){own, base, own, base, own, base, own, base};
        found->count = count + size_of_set[set];
        slot += LANE_COUNT;
    } while (slot < end);
}

ALWAYS_INLINE void search_cells(const Grid *grid, const Probe *probe, int64_t first_cell, int64_t end_cell,
                                const int dimension)
{
    const size_t first = grid->cell_start[first_cell], end = grid->cell_start[end_cell];
    if (end >= probe->first_slot)
        search_slots(grid, probe, first > probe->first_slot ? first : probe->first_slot, end, true, dimension);
}

ALWAYS_INLINE void search_level(const Grid *grid, const GridLevel *level, const Probe *probe, const int dimension)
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
            const int64_t row =
                (int64_t)level->first_cell + (plane + (y < axes[1].cells ? y : y - axes[1].cells)) * width;
            search_cells(grid, probe, row + spans[0].first, row + width + (beyond < 0 ? beyond : 0), dimension);
            if (UNLIKELY(beyond > 0)) search_cells(grid, probe, row, row + beyond, dimension);
        }
    }
}

/* For a ball away from the edges of its own level: the later half of the cells around it. Returns false for others. */
ALWAYS_INLINE bool search_own_level(const Grid *grid, const GridLevel *level, const Probe *probe, const int dimension)
{
    int64_t cell = 0;
    bool inside = true;
    for (int k = dimension - 1; k >= 0; k--) {
        const int64_t place =
            grid_axis_wrap(&level->axes[k], grid_axis_cell(&level->axes[k], probe->ball.centre.axis[k]));
        inside &= (place > 0) & (place < level->axes[k].cells - 1);
        cell = cell * level->axes[k].cells + place;
    }
    if (UNLIKELY(!inside)) return false;
    const uint32_t *start = grid->cell_start + level->first_cell + cell;
    const int64_t row = level->axes[0].cells, plane = row * level->axes[1].cells;
    const int64_t later_rows[] = {row, plane - row, plane, plane + row};
    search_slots(grid, probe, probe->first_slot, start[2], false, dimension);
    for (int r = 0; r < (dimension == 3 ? 4 : dimension - 1); r++) {
        search_slots(grid, probe, start[later_rows[r] - 1], start[later_rows[r] + 2], false, dimension);
    }
    return true;
}

static NEVER_INLINE void search_levels(const Grid *grid, int first_level, const Probe *probe)
{
    for (int l = first_level; l < grid->level_count; l++) {
        switch (grid->dimension) {
        case 1: search_level(grid, &grid->levels[l], probe, 1); break;
        case 2: search_level(grid, &grid->levels[l], probe, 2); break;
        default: search_level(grid, &grid->levels[l], probe, 3); break;
        }
    }
}

ALWAYS_INLINE Probe probe_of(const Grid *grid, size_t slot, PairChunk *chunk, const int dimension)
{
    Probe probe = {.ball.radius = grid->radius[slot], .first_slot = slot + 1, .own = (uint32_t)slot, .found = chunk};
    for (int k = 0; k < dimension; k++) probe.ball.centre.axis[k] = grid->centre[k][slot];
    return probe;
}

/* Out of line and with a probe of its own, so that the caller's can stay in registers. */
static NEVER_INLINE void pair_in_levels(const Grid *grid, int first_level, size_t slot, PairChunk *chunk)
{
    const Probe probe = probe_of(grid, slot, chunk, grid->dimension);
    search_levels(grid, first_level, &probe);
}

ALWAYS_INLINE void find_pairs_in(const Grid *grid, size_t first, size_t end, PairChunk *chunk, const int dimension)
{
    int level = 0;
    for (size_t slot = first; slot < end; slot++) {
        while (slot >= grid->levels[level].end_slot) level++;
        const Probe probe = probe_of(grid, slot, chunk, dimension);
        const int unsearched = level + search_own_level(grid, &grid->levels[level], &probe, dimension);
        if (unsearched < grid->level_count) pair_in_levels(grid, unsearched, slot, chunk);
    }
    for (size_t i = 0; i < chunk->count; i++) {
        const uint32_t a = grid->index_of[chunk->items[i].a], b = grid->index_of[chunk->items[i].b];
        chunk->items[i] = (IndexPair){a < b ? a : b, a < b ? b : a};
    }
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

/* The list's memory serves for the pairs, and their second halves are then packed in place. */
static bool find_near(const Grid *grid, const Ball *ball, IndexList *found)
{
    PairChunk pairs = {.items = (IndexPair *)found->items, .capacity = found->capacity / 2};
    search_levels(grid, 0, &(Probe){.ball = *ball, .found = &pairs});
    *found = (IndexList){(uint32_t *)pairs.items, pairs.count, 2 * pairs.capacity};
    for (size_t i = 0; i < found->count; i++) found->items[i] = grid->index_of[found->items[2 * i + 1]];
    return !pairs.out_of_memory;
}

const GridSearch KERNEL(grid_search) = {find_pairs, find_near};
