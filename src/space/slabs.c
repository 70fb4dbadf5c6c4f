#include "space/slabs.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "math/scalar.h"

enum {
    MOST_CELLS_PER_BALL = 6,
    BALLS_PER_TASK = 1024,
    FEWEST_BALLS_PER_SLAB = 256,
    SLAB_MULTIPLE = 4 /* So that each colour divides evenly between two threads. */
};

void slab_grid_release(SlabGrid *grid)
{
    release(grid->cell_start);
    *grid = (SlabGrid){0};
}

/* The stretch of one axis that is to be covered. */
typedef struct {
    double low, length;
    double widths; /* How many cells it has room for. */
    double slant;
    bool periodic;
} Span;

static void measure_spans(const Box *box, const Ball *balls, size_t count, double width, Span spans[3])
{
    Lanes low = count > 0 ? ball_load(balls) : lanes_all(0), high = low;
    for (size_t i = 1; i < count; i++) {
        low = lanes_lesser(ball_load(&balls[i]), low);
        high = lanes_greater(ball_load(&balls[i]), high);
    }
    for (int k = 0; k < 3; k++) {
        Span *span = &spans[k];
        span->periodic = box->boundary[k] == BOUNDARY_PERIODIC;
        span->low = span->periodic ? box->min.axis[k] : low[k];
        span->length = span->periodic ? box->max.axis[k] - span->low : high[k] - low[k] + width;
        span->slant = k == 0 ? box_slant(box) : 0;
        span->widths = clamp(floor(span->length / (k == 0 ? width * box_slant_stretch(box) : width)), 1, 0x1p40);
    }
}

/* The most cells that any one axis may have. */
static double cell_limit(const Span spans[3], size_t count)
{
    const double budget = lesser(MOST_CELLS_PER_BALL * (double)count + 64, 0x1p31);
    double limit = lesser(greater(spans[0].widths, greater(spans[1].widths, spans[2].widths)), budget);
    while (lesser(spans[0].widths, limit) * lesser(spans[1].widths, limit) * lesser(spans[2].widths, limit) > budget)
        limit = floor(limit * 0.95);
    return limit;
}

static SlabAxis fit_axis(int axis, const Span *span, double cells, double width)
{
    /* With two cells, each would be the other's neighbour twice. */
    if (cells < 3) return (SlabAxis){axis, 1, 0, 0, 0};
    /* A period must be a whole number of times round the grid. */
    const double laps = floor(span->widths / cells);
    const bool tiles = span->periodic || span->widths < 1.25 * cells;
    return (SlabAxis){axis, (uint32_t)cells, span->low, tiles ? laps * cells / span->length : 1 / width, span->slant};
}

static size_t slabs_for(double layers, double thickness, size_t count)
{
    const double most = lesser(lesser(layers / thickness, (double)count / FEWEST_BALLS_PER_SLAB), MAX_SLABS);
    return most < SLAB_MULTIPLE ? 1 : (size_t)most / SLAB_MULTIPLE * SLAB_MULTIPLE;
}

static void fit_grid(SlabGrid *grid, const Box *box, SlabScale scale, const Ball *balls, size_t count)
{
    const double round_off = 1 + 1e-9;
    const bool alike = scale.largest_radius <= 1.5 * scale.typical_radius;
    grid->scale = scale;
    grid->small_radius = alike ? scale.largest_radius : 1.25 * scale.typical_radius;
    grid->periods = periods_of(box);
    const double width = (2 * grid->small_radius + scale.margin) * round_off;

    Span spans[3];
    measure_spans(box, balls, count, width, spans);
    int longest = 2;
    for (int k = 1; k >= 0; k--)
        if (spans[k].widths > spans[longest].widths) longest = k;
    const int order[3] = {longest == 0 ? 1 : 0, longest == 2 ? 1 : 2, longest};
    const double limit = cell_limit(spans, count);
    double cells[3];
    for (int k = 0; k < 3; k++) cells[k] = lesser(spans[order[k]].widths, limit);

    grid->slab_count = slabs_for(cells[2], ceil((2 * scale.largest_radius + scale.margin) / width), count);
    const double spare_layers = fmod(cells[2], (double)grid->slab_count);
    if (8 * spare_layers <= cells[2]) cells[2] -= spare_layers; /* Slightly wider cells buy equal slabs. */
    for (int k = 0; k < 3; k++) grid->axes[k] = fit_axis(order[k], &spans[order[k]], cells[k], width);
}

typedef struct {
    const SlabGrid *grid;
    const Ball *balls;
    uint32_t *cells;
} CellSearch;

static void find_cells(void *context, size_t index, size_t from, size_t to)
{
    (void)index;
    const CellSearch search = *(const CellSearch *)context;
    const SlabAxis first = search.grid->axes[0], middle = search.grid->axes[1], last = search.grid->axes[2];
    for (size_t i = from; i < to; i++) {
        const Ball *ball = &search.balls[i];
        const uint32_t row = axis_cell(&last, ball) * middle.cells + axis_cell(&middle, ball);
        search.cells[i] = row * first.cells + axis_cell(&first, ball);
    }
}

bool slab_grid_sort(SlabGrid *grid, const Box *box, SlabScale scale, const Ball *balls, size_t count, uint32_t *order,
                    uint32_t *scratch, int threads)
{
    fit_grid(grid, box, scale, balls, count);
    const SlabAxis first = grid->axes[0], middle = grid->axes[1], last = grid->axes[2];
    const size_t cell_count = slab_grid_cells(grid);
    if (!RESERVE(grid->cell_start, grid->cell_capacity, cell_count + 2)) return false;

    /* Counts go two places up, and their running sums one, so that placing the balls leaves the starts behind. */
    uint32_t *start = memset(grid->cell_start, 0, (cell_count + 2) * sizeof *start);
    parallel_for_ranges(threads, count, BALLS_PER_TASK, find_cells, &(CellSearch){grid, balls, scratch});
    for (size_t i = 0; i < count; i++) start[scratch[i] + 2]++;
    uint32_t sum = 0;
    for (size_t cell = 0; cell < cell_count; cell++) start[cell + 2] = sum += start[cell + 2];
    for (size_t i = 0; i < count; i++) order[start[scratch[i] + 1]++] = (uint32_t)i;

    for (size_t slab = 0; slab <= grid->slab_count; slab++)
        grid->slab_start[slab] = start[(uint64_t)slab * last.cells / grid->slab_count * middle.cells * first.cells];
    return true;
}

size_t slab_of_ball(const SlabGrid *grid, uint32_t ball)
{
    size_t low = 0;
    for (size_t span = grid->slab_count; span > 1; span -= span / 2)
        low += grid->slab_start[low + span / 2] <= ball ? span / 2 : 0;
    return low;
}

size_t slab_of_pair(const SlabGrid *grid, IndexPair *pair)
{
    if (pair->a > pair->b) *pair = (IndexPair){pair->b, pair->a};
    const size_t slab = slab_of_ball(grid, pair->a), last = grid->slab_count - 1;
    if (slab > 0 || last == 0 || pair->b < grid->slab_start[last]) return slab;
    *pair = (IndexPair){pair->b, pair->a};
    return last;
}
