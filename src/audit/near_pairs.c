/* The smaller spheres go into a grid whose cells fit them. Each larger one looks through the cells that it covers, and
 * then the larger ones are searched among themselves in the same way. */
#include "audit/near_pairs.h"

#include "base/memory.h"
#include "math/scalar.h"
#include <float.h>
#include <string.h>

enum { FEWEST_FOR_A_GRID = 12, CELLS_PER_SPHERE = 3, TESTS_PER_SPHERE = 2000, LEAST_TESTS = 1000000 };

/* An axis with more cells than the grid has room for is folded, so one far body does not crowd the others. */
typedef struct {
    double origin, cells_per_length;
    int64_t count;
    bool wraps; /* It is periodic or folded, so its last cell is beside its first. */
} Axis;

/* A cell and its two neighbours hold about this many spheres, which are tested at once, in floats. */
enum { WIDTH = 4, MOST_WAITING = 256 };
typedef float Floats __attribute__((vector_size(WIDTH * sizeof(float)), aligned(sizeof(float)), may_alias));
typedef int32_t Flags __attribute__((vector_size(WIDTH * sizeof(int32_t))));

/* Floats hold lengths as shares of the largest, and this added to each radius covers their rounding. */
#define FLOAT_SLACK (4 * FLT_EPSILON)

typedef struct {
    Floats centre[3], radius;
    uint32_t body;
} Probe;

typedef struct {
    NearPairs *pairs;
    PairVisitor *visit;
    void *context;
    Vec3 period; /* Infinite along an axis that is not periodic. */
    Axis axes[3];
    double small_radius, scale;
    Floats float_period[3];
    float *columns[4];                         /* The x, y, z and radius of the spheres in the grid, by cell. */
    uint32_t *bodies, *cells;                  /* Of the same. */
    uint32_t waiting[MOST_WAITING + WIDTH][2]; /* Pairs that were found. Visiting each at once would cost a branch. */
    size_t waiting_count;
    int64_t tests_left;
} Search;

static Floats all(float value)
{
    return (Floats){value, value, value, value};
}

static void visit_waiting(Search *search)
{
    for (size_t i = 0; i < search->waiting_count; i++)
        search->visit(search->context, search->waiting[i][0], search->waiting[i][1]);
    search->waiting_count = 0;
}

ALWAYS_INLINE Floats squared_offset(const Search *search, const Probe *probe, int axis, size_t first)
{
    const Floats direct =
        (Floats)((Flags)(probe->centre[axis] - *(const Floats *)(search->columns[axis] + first)) & INT32_MAX);
    const Floats around = search->float_period[axis] - direct;
    const Flags is_direct = direct < around;
    const Floats offset = (Floats)(((Flags)direct & is_direct) | ((Flags)around & ~is_direct));
    return offset * offset;
}

/* Against the spheres of the grid from `first` up to `end`. */
ALWAYS_INLINE void test_range(Search *search, const Probe *probe, size_t first, size_t end)
{
    search->tests_left -= (int64_t)(end - first);
    do {
        const Floats reach = probe->radius + *(const Floats *)(search->columns[3] + first);
        const Floats distance = squared_offset(search, probe, 0, first) + squared_offset(search, probe, 1, first) +
                                squared_offset(search, probe, 2, first);
        const Flags meets = (distance <= reach * reach) & ((Flags){0, 1, 2, 3} < (int32_t)(end - first));
        size_t count = search->waiting_count;
        for (size_t n = 0; n < WIDTH; n++) {
            search->waiting[count][0] = probe->body;
            search->waiting[count][1] = search->bodies[first + n];
            count += (size_t)-meets[n];
        }
        search->waiting_count = count;
        if (UNLIKELY(count >= MOST_WAITING)) visit_waiting(search);
        first += WIDTH;
    } while (first < end);
}

static float float_radius(const Search *search, const Sphere *sphere)
{
    return (float)(sphere->radius * search->scale) * (1 + FLOAT_SLACK) + FLOAT_SLACK;
}

/* Measures the centres from a corner, wraps them into a periodic box, and chooses the scale for floats. */
static void move_to_corner(Search *search, const Box *box)
{
    Sphere *spheres = search->pairs->spheres;
    const size_t count = search->pairs->count;
    double largest = DBL_MIN;
    for (int k = 0; k < 3; k++) {
        const double period = search->period.axis[k];
        double corner = isfinite(period) ? box->min.axis[k] : INFINITY;
        for (size_t i = 0; !isfinite(period) && i < count; i++) corner = lesser(spheres[i].centre.axis[k], corner);
        for (size_t i = 0; i < count; i++) {
            double x = spheres[i].centre.axis[k] - corner;
            if (!(x >= 0 && x < period)) x = clamp(x - period * floor(x / period), 0, period);
            spheres[i].centre.axis[k] = x;
            largest = greater(greater(x, spheres[i].radius), largest);
        }
    }
    search->scale = 1 / largest;
    for (int k = 0; k < 3; k++) search->float_period[k] = all((float)lesser(search->period.axis[k] * search->scale, 4));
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

static bool make_room(Search *search, size_t count, size_t cells)
{
    NearPairs *pairs = search->pairs;
    const size_t padded = count + WIDTH;
    if (!RESERVE(pairs->starts, pairs->start_capacity, cells + 2) ||
        !RESERVE(pairs->floats, pairs->float_capacity, 4 * padded) ||
        !RESERVE(pairs->indices, pairs->index_capacity, 2 * padded))
        return false;
    memset(pairs->starts, 0, (cells + 2) * sizeof *pairs->starts);
    for (size_t k = 0; k < 4; k++) {
        search->columns[k] = pairs->floats + k * padded;
        memset(search->columns[k] + count, 0, WIDTH * sizeof(float));
    }
    search->bodies = pairs->indices;
    search->cells = pairs->indices + padded;
    memset(search->bodies + count, 0, WIDTH * sizeof *search->bodies);
    return true;
}

static bool fill_grid(Search *search, Sphere *spheres, size_t count)
{
    const Axis *axes = search->axes;
    const size_t cells = (size_t)(axes[0].count * axes[1].count * axes[2].count);
    if (!make_room(search, count, cells)) return false;
    uint32_t *starts = search->pairs->starts;
    for (Sphere *sphere = spheres; sphere < spheres + count; sphere++) {
        int64_t cell = 0;
        for (int k = 2; k >= 0; k--) {
            const int64_t along = (int64_t)((sphere->centre.axis[k] - axes[k].origin) * axes[k].cells_per_length);
            cell = cell * axes[k].count + fold(&axes[k], along);
        }
        sphere->cell = (uint32_t)cell;
        starts[cell + 2]++;
    }
    for (size_t cell = 2; cell < cells + 2; cell++) starts[cell] += starts[cell - 1];
    for (const Sphere *sphere = spheres; sphere < spheres + count; sphere++) {
        const uint32_t place = starts[sphere->cell + 1]++;
        for (int k = 0; k < 3; k++) search->columns[k][place] = (float)(sphere->centre.axis[k] * search->scale);
        search->columns[3][place] = float_radius(search, sphere);
        search->bodies[place] = sphere->body;
        search->cells[place] = sphere->cell;
    }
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
    float *const *columns = search->columns;
    const bool wraps = search->axes[0].wraps && last > 0;
    for (size_t i = own[0]; i < own[last + 1] && search->tests_left > 0; i++) {
        const Probe probe = {
            {all(columns[0][i]), all(columns[1][i]), all(columns[2][i])}, all(columns[3][i]), search->bodies[i]};
        const int64_t x = search->cells[i] - (own - search->pairs->starts), from = x - (x > 0), to = x + 1 + (x < last);
        test_range(search, &probe, i + 1, own[to]);
        for (size_t n = 0; n < COUNT_OF(rows); n++)
            if (rows[n] != NULL) test_range(search, &probe, rows[n][from], rows[n][to]);
        if (!wraps || (x > 0 && x < last)) continue;
        if (x == last) test_range(search, &probe, own[0], own[1]);
        for (size_t n = 0; n < COUNT_OF(rows); n++)
            if (rows[n] != NULL) test_range(search, &probe, rows[n][last - x], rows[n][last - x + 1]);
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
    Probe probe = {.radius = all(float_radius(search, large)), .body = large->body};
    for (int k = 0; k < 3; k++) probe.centre[k] = all((float)(large->centre.axis[k] * search->scale));
    const int64_t end = first[0] + counts[0], beyond = end > search->axes[0].count ? end - search->axes[0].count : 0;
    for (int64_t z = 0; z < counts[2]; z++) {
        for (int64_t y = 0; y < counts[1]; y++) {
            const uint32_t *row = row_at(search, first[1] + y, first[2] + z);
            test_range(search, &probe, row[first[0]], row[end - beyond]);
            if (beyond > 0) test_range(search, &probe, row[0], row[beyond]);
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
    move_to_corner(&search, box);
    while (count > 1) {
        const size_t large = count >= FEWEST_FOR_A_GRID ? set_large_apart(&search, count) : 0;
        for (int k = 0; k < 3; k++) search.axes[k] = (Axis){.count = 1};
        if (count >= FEWEST_FOR_A_GRID) lay_out_grid(&search, pairs->spheres + large, count - large);
        if (!fill_grid(&search, pairs->spheres + large, count - large)) return false;
        for (int64_t z = 0; z < search.axes[2].count; z++)
            for (int64_t y = 0; y < search.axes[1].count; y++) search_row(&search, y, z);
        for (size_t i = 0; i < large && search.tests_left > 0; i++) search_around(&search, &pairs->spheres[i]);
        count = large;
    }
    visit_waiting(&search);
    pairs->gave_up = search.tests_left <= 0;
    return true;
}

void near_pairs_release(NearPairs *pairs)
{
    release(pairs->spheres);
    release(pairs->floats);
    release(pairs->indices);
    release(pairs->starts);
    *pairs = (NearPairs){0};
}
