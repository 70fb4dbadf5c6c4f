/* The smaller spheres go into a grid whose cells fit them. Each larger one looks through the cells that it covers, and
 * then the larger ones are searched among themselves in the same way. */
#include "audit/frames/near_pairs.h"

#include "base/memory.h"
#include "math/scalar.h"
#include <string.h>

enum { FEWEST_FOR_A_GRID = 12, CELLS_PER_SPHERE = 3, TESTS_PER_SPHERE = 2000, LEAST_TESTS = 1000000 };

/* An axis with more cells than the grid has room for is folded, so one far body does not crowd the others. */
typedef struct {
    double origin, cells_per_length;
    int64_t count;
    bool wraps; /* It is periodic or folded, so its last cell is beside its first. */
} Axis;

typedef struct {
    NearPairs *pairs;
    PairVisitor *visit;
    void *context;
    Vec3 period; /* Infinite along an axis that is not periodic. */
    Axis axes[3];
    double small_radius;
    int64_t tests_left;
} Search;

ALWAYS_INLINE void test_range(Search *search, const Sphere *a, const Sphere *b, const Sphere *end)
{
    const Vec3 centre = a->centre, period = search->period;
    search->tests_left -= end - b;
    for (; b < end; b++) {
        const double x = fabs(centre.x - b->centre.x), y = fabs(centre.y - b->centre.y),
                     z = fabs(centre.z - b->centre.z);
        const double distance =
            square(lesser(x, period.x - x)) + square(lesser(y, period.y - y)) + square(lesser(z, period.z - z));
        if (distance <= square(a->radius + b->radius)) search->visit(search->context, a->body, b->body);
    }
}

static void wrap_centres(const Search *search, const Box *box)
{
    for (int k = 0; k < 3; k++) {
        const double period = search->period.axis[k];
        for (size_t i = 0; isfinite(period) && i < search->pairs->count; i++) {
            double *x = &search->pairs->spheres[i].centre.axis[k];
            *x -= box->min.axis[k];
            if (!(*x >= 0 && *x < period)) *x = clamp(*x - period * floor(*x / period), 0, period);
        }
    }
}

/* Moves the spheres of over twice the mean radius to the front, and returns how many they are: under half. */
static size_t set_large_apart(Search *search, size_t count)
{
    Sphere *spheres = search->pairs->spheres;
    double mean = 0;
    for (size_t i = 0; i < count; i++) mean += spheres[i].radius / (double)count;
    size_t large = 0;
    search->small_radius = 0;
    for (size_t i = 0; i < count; i++) {
        const Sphere sphere = spheres[i];
        if (!(sphere.radius > 2 * mean) || 2 * large >= count) {
            search->small_radius = greater(sphere.radius, search->small_radius);
            continue;
        }
        spheres[i] = spheres[large];
        spheres[large++] = sphere;
    }
    return large;
}

static void lay_out_grid(Search *search, const Sphere *spheres, size_t count)
{
    Vec3 low = spheres[0].centre, high = low;
    for (size_t i = 1; i < count; i++) {
        for (int k = 0; k < 3; k++) {
            low.axis[k] = lesser(spheres[i].centre.axis[k], low.axis[k]);
            high.axis[k] = greater(spheres[i].centre.axis[k], high.axis[k]);
        }
    }
    double counts[3];
    for (int k = 0; k < 3; k++) {
        const double period = search->period.axis[k], extent = high.axis[k] - low.axis[k];
        const double width = greater(2 * search->small_radius, greater(1e-9 * lesser(period, extent), 1e-300));
        const bool periodic = isfinite(period);
        counts[k] = periodic ? clamp(floor(period / width), 1, 1e9) : floor(extent / width) + 1;
        search->axes[k] = (Axis){periodic ? 0 : low.axis[k], periodic ? counts[k] / period : 1 / width, 1, periodic};
    }
    while (counts[0] * counts[1] * counts[2] > (double)(CELLS_PER_SPHERE * count)) {
        const int k = counts[2] >= greater(counts[0], counts[1]) ? 2 : counts[1] >= counts[0];
        counts[k] = floor(0.8 * counts[k]);
        if (isfinite(search->period.axis[k])) search->axes[k].cells_per_length = counts[k] / search->period.axis[k];
        search->axes[k].wraps = true;
    }
    /* With fewer than three cells round an axis, a neighbour would be met on both sides. */
    for (int k = 0; k < 3; k++) search->axes[k].count = search->axes[k].wraps && counts[k] < 3 ? 1 : (int64_t)counts[k];
}

static int64_t fold(const Axis *axis, int64_t cell)
{
    return LIKELY(cell >= 0 && cell < axis->count) ? cell : (cell % axis->count + axis->count) % axis->count;
}

static bool fill_grid(Search *search, Sphere *spheres, size_t count)
{
    NearPairs *pairs = search->pairs;
    const Axis *axes = search->axes;
    const size_t cells = (size_t)(axes[0].count * axes[1].count * axes[2].count);
    if (!RESERVE(pairs->starts, pairs->start_capacity, cells + 2) ||
        !RESERVE(pairs->sorted, pairs->sorted_capacity, count))
        return false;
    memset(pairs->starts, 0, (cells + 2) * sizeof *pairs->starts);
    for (Sphere *sphere = spheres; sphere < spheres + count; sphere++) {
        int64_t cell = 0;
        for (int k = 2; k >= 0; k--) {
            const int64_t along = (int64_t)((sphere->centre.axis[k] - axes[k].origin) * axes[k].cells_per_length);
            cell = cell * axes[k].count + fold(&axes[k], along);
        }
        sphere->cell = (uint32_t)cell;
        pairs->starts[cell + 2]++;
    }
    for (size_t cell = 2; cell < cells + 2; cell++) pairs->starts[cell] += pairs->starts[cell - 1];
    for (size_t i = 0; i < count; i++) pairs->sorted[pairs->starts[spheres[i].cell + 1]++] = spheres[i];
    return true;
}

/* The starts of the cells of a row along x, or NULL if the grid has no such row. */
static const uint32_t *row_at(const Search *search, int64_t y, int64_t z)
{
    const Axis *axes = search->axes;
    if ((y < 0 || y >= axes[1].count) && (!axes[1].wraps || axes[1].count == 1)) return NULL;
    if ((z < 0 || z >= axes[2].count) && (!axes[2].wraps || axes[2].count == 1)) return NULL;
    return search->pairs->starts + (fold(&axes[2], z) * axes[1].count + fold(&axes[1], y)) * axes[0].count;
}

/* Each sphere of a row meets those after it in that row, and those beside it in four of the eight rows around. */
static void search_row(Search *search, int64_t y, int64_t z)
{
    const uint32_t *own = row_at(search, y, z);
    const int64_t last = search->axes[0].count - 1;
    if (own[0] == own[last + 1]) return;
    const uint32_t *const rows[] = {row_at(search, y + 1, z), row_at(search, y - 1, z + 1), row_at(search, y, z + 1),
                                    row_at(search, y + 1, z + 1)};
    const Sphere *sorted = search->pairs->sorted;
    const bool wraps = search->axes[0].wraps && last > 0;
    for (const Sphere *a = sorted + own[0]; a < sorted + own[last + 1] && search->tests_left > 0; a++) {
        const int64_t x = a->cell - (own - search->pairs->starts), from = x - (x > 0), to = x + 1 + (x < last);
        const int64_t across = !wraps ? -1 : x == 0 ? last : x == last ? 0 : -1;
        test_range(search, a, a + 1, sorted + own[to]);
        if (across == 0) test_range(search, a, sorted + own[0], sorted + own[1]);
        for (size_t n = 0; n < COUNT_OF(rows); n++) {
            if (rows[n] == NULL) continue;
            test_range(search, a, sorted + rows[n][from], sorted + rows[n][to]);
            if (across >= 0) test_range(search, a, sorted + rows[n][across], sorted + rows[n][across + 1]);
        }
    }
}

static void search_around(Search *search, const Sphere *large)
{
    int64_t first[3], counts[3];
    for (int k = 0; k < 3; k++) {
        const Axis *axis = &search->axes[k];
        const double middle = large->centre.axis[k] - axis->origin, reach = large->radius + search->small_radius;
        double from = floor((middle - reach) * axis->cells_per_length),
               to = floor((middle + reach) * axis->cells_per_length);
        const double last = (double)(axis->count - 1);
        if (!axis->wraps || !(to - from < last) || fabs(from) > 0x1p52) {
            from = axis->wraps ? 0 : clamp(from, 0, last + 1);
            to = axis->wraps ? last : clamp(to, -1, last);
        }
        first[k] = fold(axis, (int64_t)from);
        counts[k] = (int64_t)(to - from) + 1;
        if (counts[k] <= 0) return;
    }
    const Sphere *sorted = search->pairs->sorted;
    const int64_t end = first[0] + counts[0], beyond = end > search->axes[0].count ? end - search->axes[0].count : 0;
    for (int64_t z = 0; z < counts[2]; z++) {
        for (int64_t y = 0; y < counts[1]; y++) {
            const uint32_t *row = row_at(search, first[1] + y, first[2] + z);
            test_range(search, large, sorted + row[first[0]], sorted + row[end - beyond]);
            test_range(search, large, sorted + row[0], sorted + row[beyond]);
        }
    }
    search->tests_left -= counts[1] * counts[2];
}

bool near_pairs_visit(NearPairs *pairs, const Box *box, PairVisitor *visit, void *context)
{
    size_t count = pairs->count;
    Search search = {.pairs = pairs, .visit = visit, .context = context};
    search.tests_left = LEAST_TESTS + TESTS_PER_SPHERE * (int64_t)count;
    for (int k = 0; k < 3; k++)
        search.period.axis[k] = box->boundary[k] == BOUNDARY_PERIODIC ? box->max.axis[k] - box->min.axis[k] : INFINITY;
    wrap_centres(&search, box);
    while (count >= FEWEST_FOR_A_GRID) {
        const size_t large = set_large_apart(&search, count);
        lay_out_grid(&search, pairs->spheres + large, count - large);
        if (!fill_grid(&search, pairs->spheres + large, count - large)) return false;
        for (int64_t z = 0; z < search.axes[2].count; z++)
            for (int64_t y = 0; y < search.axes[1].count; y++) search_row(&search, y, z);
        for (size_t i = 0; i < large && search.tests_left > 0; i++) search_around(&search, &pairs->spheres[i]);
        count = large;
    }
    for (size_t i = 0; i < count; i++)
        test_range(&search, &pairs->spheres[i], pairs->spheres + i + 1, pairs->spheres + count);
    pairs->gave_up = search.tests_left <= 0;
    return true;
}

void near_pairs_release(NearPairs *pairs)
{
    release(pairs->spheres);
    release(pairs->sorted);
    release(pairs->starts);
    *pairs = (NearPairs){0};
}
