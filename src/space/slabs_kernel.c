/* The search for close pairs. Candidates are written down a row of cells at a time and sifted in long runs,
 * so that few branches depend on the data. */
#include "base/memory.h"
#include "space/slabs.h"

enum { RUN_LENGTH = 8, SIFT_AT = 512 };

typedef struct {
    const SlabGrid *grid;
    const Ball *balls;
    size_t slab;
    PairList *pairs;
    bool for_large; /* The `a` of each candidate is a large ball. */
    bool out_of_memory;
    IndexPair candidates[SIFT_AT + 2 * RUN_LENGTH];
} Search;

static bool belongs_to_large(const Search *search, IndexPair *pair)
{
    const double radius = search->balls[pair->a].radius, other = search->balls[pair->b].radius;
    const bool leads = radius > other || (radius == other && pair->a < pair->b);
    return leads && slab_of_pair(search->grid, pair) == search->slab;
}

static void keep_wanted(Search *search, size_t count)
{
    const SlabGrid *grid = search->grid;
    const uint32_t slab_start = grid->slab_start[search->slab];
    IndexPair *kept = search->pairs->items + search->pairs->count;
    for (size_t k = 0; k < count; k++) {
        IndexPair pair = search->candidates[k];
        if (search->for_large) {
            if (belongs_to_large(search, &pair)) *kept++ = pair;
            continue;
        }
        *kept = pair.b < pair.a && pair.b >= slab_start ? (IndexPair){pair.b, pair.a} : pair;
        kept += search->balls[pair.b].radius <= grid->small_radius;
    }
    search->pairs->count = (size_t)(kept - search->pairs->items);
}

static NEVER_INLINE void sift(Search *search, size_t count)
{
    const Periods periods = search->grid->periods;
    const double margin = search->grid->scale.margin;
    const Ball *balls = search->balls;
    IndexPair *candidates = search->candidates;
    uint8_t close[SIFT_AT / LANE_COUNT + RUN_LENGTH];
    memset(candidates + count, 0, LANE_COUNT * sizeof *candidates);
    for (size_t k = 0; k < count; k += LANE_COUNT) {
        Lanes reach;
        const Lanes distance_squared = pair_distances_squared(balls, &periods, candidates + k, &reach);
        close[k / LANE_COUNT] = (uint8_t)lanes_bits(lanes_below(distance_squared, (reach + margin) * (reach + margin)));
    }

    size_t kept = 0;
    for (size_t k = 0; k < count; k += LANE_COUNT) {
        const unsigned bits = close[k / LANE_COUNT] & (count - k < LANE_COUNT ? (1U << (count - k)) - 1 : ~0U);
        for (size_t lane = 0; lane < LANE_COUNT; lane++) {
            candidates[kept] = candidates[k + lane];
            kept += bits >> lane & 1;
        }
    }
    PairList *pairs = search->pairs;
    if (kept == 0) return;
    search->out_of_memory |= !RESERVE(pairs->items, pairs->capacity, pairs->count + kept);
    if (!search->out_of_memory) keep_wanted(search, kept);
}

/* Adds `ball` with each from `first` up to `end` to `count` candidates, and returns how many there are then. */
ALWAYS_INLINE size_t propose(Search *search, size_t count, uint32_t ball, uint32_t first, uint32_t end)
{
    typedef uint32_t Run __attribute__((vector_size(RUN_LENGTH / 2 * sizeof(IndexPair))));
    do {
        const Run run = (Run){ball, first, ball, first, ball, first, ball, first} + (Run){0, 0, 0, 1, 0, 2, 0, 3};
        const Run next = run + (Run){0, 4, 0, 4, 0, 4, 0, 4};
        memcpy(search->candidates + count, &run, sizeof run);
        memcpy(search->candidates + count + RUN_LENGTH / 2, &next, sizeof next);
        const uint32_t length = end - first < RUN_LENGTH ? end - first : RUN_LENGTH;
        first += length;
        count += length;
        if (UNLIKELY(count >= SIFT_AT)) {
            sift(search, count);
            count = 0;
        }
    } while (UNLIKELY(first < end));
    return count;
}

/* The same for `length` cells of a row from `from` on, round its end if need be. */
ALWAYS_INLINE size_t propose_cells(Search *search, size_t count, uint32_t ball, size_t row, uint32_t from,
                                   uint32_t length)
{
    const uint32_t cells = search->grid->axes[0].cells, *start = search->grid->cell_start + row * cells;
    if (LIKELY(from + length <= cells)) return propose(search, count, ball, start[from], start[from + length]);
    count = propose(search, count, ball, start[from], start[cells]);
    return propose(search, count, ball, start[0], start[from + length - cells]);
}

ALWAYS_INLINE uint32_t after(uint32_t cell, uint32_t cells)
{
    return cell + 1 == cells ? 0 : cell + 1;
}

ALWAYS_INLINE uint32_t before(uint32_t cell, uint32_t cells)
{
    return (cell == 0 ? cells : cell) - 1;
}

/* Half of the adjoining cells, so that each pair is met once. */
ALWAYS_INLINE size_t search_small(Search *search, size_t count, uint32_t ball)
{
    const SlabAxis *axes = search->grid->axes;
    const Ball *centre = &search->balls[ball];
    const uint32_t columns = axes[0].cells, rows = axes[1].cells, layers = axes[2].cells;
    const uint32_t x = axis_cell(&axes[0], centre), y = axis_cell(&axes[1], centre);
    const size_t z = axis_cell(&axes[2], centre);
    const uint32_t *start = search->grid->cell_start + (z * rows + y) * columns;

    count = propose(search, count, ball, ball + 1, start[x + 1 < columns ? x + 2 : x + 1]);
    if (x + 1 == columns && columns > 1) count = propose(search, count, ball, start[0], start[1]);
    const uint32_t from = before(x, columns), length = columns > 1 ? 3 : 1;
    if (rows > 1) count = propose_cells(search, count, ball, z * rows + after(y, rows), from, length);
    if (layers == 1) return count;
    const size_t above = (size_t)after((uint32_t)z, layers) * rows;
    count = propose_cells(search, count, ball, above + y, from, length);
    if (rows == 1) return count;
    count = propose_cells(search, count, ball, above + before(y, rows), from, length);
    return propose_cells(search, count, ball, above + after(y, rows), from, length);
}

/* Every cell that could hold a close ball no larger than this one. */
static size_t search_large(Search *search, size_t count, uint32_t ball)
{
    const SlabAxis *axes = search->grid->axes;
    const double reach = 2 * search->balls[ball].radius + search->grid->scale.margin;
    CellRange ranges[3];
    for (int k = 0; k < 3; k++) ranges[k] = axis_range(&axes[k], search->balls[ball].centre, reach);
    for (uint32_t z = ranges[2].from, layer = 0; layer < ranges[2].length; layer++, z = after(z, axes[2].cells))
        for (uint32_t y = ranges[1].from, row = 0; row < ranges[1].length; row++, y = after(y, axes[1].cells))
            count = propose_cells(search, count, ball, (size_t)z * axes[1].cells + y, ranges[0].from, ranges[0].length);
    return count;
}

static void search_large_in(Search *search, size_t slab)
{
    const SlabGrid *grid = search->grid;
    size_t count = 0;
    for (uint32_t ball = grid->slab_start[slab]; ball < grid->slab_start[slab + 1]; ball++)
        if (search->balls[ball].radius > grid->small_radius) count = search_large(search, count, ball);
    sift(search, count);
}

bool KERNEL(slab_search)(const SlabGrid *grid, const Ball *balls, size_t slab, PairList *pairs)
{
    Search search = {.grid = grid, .balls = balls, .slab = slab, .pairs = pairs};
    size_t count = 0;
    for (uint32_t ball = grid->slab_start[slab]; ball < grid->slab_start[slab + 1]; ball++)
        if (balls[ball].radius <= grid->small_radius) count = search_small(&search, count, ball);
    sift(&search, count);

    if (grid->scale.largest_radius > grid->small_radius) {
        /* A large ball in the next slab can have a partner in this one. */
        search.for_large = true;
        search_large_in(&search, slab);
        if (grid->slab_count > 1) search_large_in(&search, (slab + 1) % grid->slab_count);
    }
    return !search.out_of_memory;
}
