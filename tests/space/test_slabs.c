/* The grid's pairs against a search of every pair. */
#include "base/memory.h"
#include "base/random.h"
#include "space/geometry.h"
#include "space/slabs.h"
#include "support/check.h"

enum { MOST_BALLS = 1500 };

typedef struct {
    Box box;
    SlabScale scale;
    size_t count;
    Ball balls[MOST_BALLS];
} Cloud;

static void scatter(Cloud *cloud, uint64_t seed)
{
    Random random = random_stream(seed, 0, 0);
    const int dimension = 1 + (int)(seed % 3);
    const double ratio = seed % 4 == 0 ? 10 : 1.2, share_large = seed % 8 == 0 ? 0.02 : 0.3;
    *cloud = (Cloud){.count = seed % 5 == 0 ? random_bits(&random) % 9 : MOST_BALLS};
    cloud->scale = (SlabScale){0.5, 0.5 * ratio, random_between(&random, 0.05, 0.6)};
    for (int k = 0; k < dimension; k++) {
        cloud->box.boundary[k] = random_uniform(&random) < 0.5 ? BOUNDARY_PERIODIC : BOUNDARY_OPEN;
        cloud->box.min.axis[k] = -3;
        cloud->box.max.axis[k] = pow(300, random_uniform(&random));
    }
    for (size_t i = 0; i < cloud->count; i++) {
        Ball *ball = &cloud->balls[i];
        ball->radius = random_uniform(&random) < share_large ? 0.5 * ratio : random_between(&random, 0.4, 0.5);
        for (int k = 0; k < dimension; k++) {
            ball->centre.axis[k] = random_between(&random, cloud->box.min.axis[k], cloud->box.max.axis[k]);
            if (i < 2 && seed % 7 == 0 && cloud->box.boundary[k] == BOUNDARY_OPEN) ball->centre.axis[k] = 1e7;
        }
    }
}

static bool is_close(const Cloud *cloud, size_t a, size_t b)
{
    const Ball *one = &cloud->balls[a], *other = &cloud->balls[b];
    const double distance = vec3_length(nearest_image(&cloud->box, vec3_sub(one->centre, other->centre)));
    return distance < one->radius + other->radius + cloud->scale.margin;
}

static void sort(Cloud *cloud, SlabGrid *grid)
{
    static uint32_t order[MOST_BALLS], scratch[MOST_BALLS];
    static Cloud unsorted;
    unsorted = *cloud;
    assert_true(slab_grid_sort(grid, &cloud->box, cloud->scale, cloud->balls, cloud->count, order, scratch, 2));
    for (size_t i = 0; i < cloud->count; i++) cloud->balls[i] = unsorted.balls[order[i]];
}

static void check_slab(const Cloud *cloud, const SlabGrid *grid, size_t slab, Simd simd, bool *found)
{
    PairList pairs = {0};
    assert_true(PICK_KERNEL(simd, slab_search)(grid, cloud->balls, slab, &pairs));
    for (size_t k = 0; k < pairs.count; k++) {
        const IndexPair pair = pairs.items[k];
        IndexPair turned = {pair.b, pair.a};
        const bool belongs = slab_of_pair(grid, &turned) == slab && turned.a == pair.a;
        const bool adjoins = slab_holds(grid, slab, pair.b) || slab_holds(grid, (slab + 1) % grid->slab_count, pair.b);
        bool *seen = &found[pair.a < pair.b ? pair.a * MOST_BALLS + pair.b : pair.b * MOST_BALLS + pair.a];
        if (!belongs || !adjoins || !slab_holds(grid, slab, pair.a) || *seen || pair.a == pair.b)
            fail_msg("pair %u, %u is misplaced", pair.a, pair.b);
        *seen = true;
    }
    release(pairs.items);
}

TEST(each_close_pair_is_found_once_in_its_own_slab)
{
    static Cloud cloud;
    SlabGrid grid = {0};
    size_t with_slabs = 0;
    for (uint64_t seed = 0; seed < 64; seed++) {
        scatter(&cloud, seed);
        sort(&cloud, &grid);
        with_slabs += grid.slab_count > 1;
        bool *found = allocate((size_t)MOST_BALLS * MOST_BALLS, sizeof *found);
        for (size_t slab = 0; slab < grid.slab_count; slab++)
            check_slab(&cloud, &grid, slab, seed % 2 ? simd_detect() : SIMD_BASELINE, found);
        for (size_t a = 0; a < cloud.count; a++)
            for (size_t b = a + 1; b < cloud.count; b++)
                if (found[a * MOST_BALLS + b] != is_close(&cloud, a, b))
                    fail_msg("seed %d: pair %zu, %zu", (int)seed, a, b);
        release(found);
    }
    assert_true(with_slabs > 10);
    slab_grid_release(&grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_close_pair_is_found_once_in_its_own_slab)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
