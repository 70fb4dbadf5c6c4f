/* The grid against a search of every pair. */
#include "base/memory.h"
#include "base/random.h"
#include "space/geometry.h"
#include "space/grid.h"
#include "support/check.h"

enum { MOST_BALLS = 1500 };

typedef struct {
    Box box;
    int dimension;
    size_t count;
    Ball balls[MOST_BALLS];
} Sample;

/* Points, equal balls and wide spreads of size; crowded, sparse, and with a ball far from the rest. */
static void draw_sample(Sample *sample, uint64_t seed)
{
    Random random = random_stream(seed, 0, 0);
    *sample = (Sample){.dimension = 1 + (int)(seed % 3), .count = seed % 20 ? random_bits(&random) % 200 : MOST_BALLS};
    const double side = seed % 7 == 0 ? 2000 : random_between(&random, 2, 40);
    for (int k = 0; k < sample->dimension; k++) {
        sample->box.min.axis[k] = -3;
        sample->box.max.axis[k] = side - 3;
        sample->box.boundary[k] = random_bits(&random) % 2 ? BOUNDARY_PERIODIC : BOUNDARY_OPEN;
    }
    for (size_t i = 0; i < sample->count; i++) {
        Ball *ball = &sample->balls[i];
        for (int k = 0; k < sample->dimension; k++) ball->centre.axis[k] = random_between(&random, -3, side - 3);
        ball->radius = seed % 2 ? 0.5 : i % 10 == 0 ? 0 : 0.05 / random_between(&random, 0.002, 1);
    }
    if (seed % 5 == 0 && sample->box.boundary[0] == BOUNDARY_OPEN) sample->balls[0].centre.x = -1e9;
}

static bool touch(const Sample *sample, Ball a, Ball b)
{
    return vec3_length(nearest_image(&sample->box, vec3_sub(a.centre, b.centre))) <= a.radius + b.radius;
}

static void check_pairs(const Sample *sample, const Grid *grid)
{
    unsigned char *listed = allocate(sample->count, sample->count);
    for (size_t c = 0; c < grid->chunk_count; c++) {
        const PairChunk *chunk = &grid->chunks[c];
        for (size_t i = 0; i < chunk->count; i++) listed[chunk->items[i].a * sample->count + chunk->items[i].b]++;
    }
    size_t wrong = 0;
    for (size_t a = 0; a < sample->count; a++) {
        for (size_t b = 0; b < sample->count; b++) {
            wrong += listed[a * sample->count + b] != (a < b && touch(sample, sample->balls[a], sample->balls[b]));
        }
    }
    assert_int_equal(wrong, 0);
    release(listed);
}

static void check_near_ball(const Sample *sample, const Grid *grid, Simd simd, Ball ball)
{
    IndexList found = {0};
    assert_true(grid_find_near(grid, simd, ball, &found));
    size_t expected = 0;
    for (size_t i = 0; i < sample->count; i++) expected += touch(sample, sample->balls[i], ball);
    assert_int_equal(found.count, expected);
    for (size_t i = 0; i < found.count; i++) assert_true(touch(sample, sample->balls[found.items[i]], ball));
    release(found.items);
}

TEST(finds_what_a_full_search_finds)
{
    Sample *sample = allocate(1, sizeof *sample);
    Grid grid = {0};
    for (uint64_t seed = 0; seed < 200; seed++) {
        const Simd simd = seed % 4 < 2 ? simd_detect() : SIMD_BASELINE;
        draw_sample(sample, seed);
        assert_true(grid_build(&grid, sample->balls, sample->count, &sample->box, sample->dimension));
        assert_true(grid_find_pairs(&grid, simd, 1 + (seed % 40 == 0)));
        check_pairs(sample, &grid);
        for (size_t i = 0; i < sample->count; i += 3) {
            const double wider = 1.03 * sample->balls[i].radius;
            assert_true(grid_widen(&grid, i, wider));
            assert_false(grid_widen(&grid, i, 1000));
            sample->balls[i].radius = wider;
        }
        for (int i = 0; i < 10; i++) check_near_ball(sample, &grid, simd, (Ball){vec3(7 * i - 20, 0, 0), i * i});
    }
    grid_release(&grid);
    release(sample);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_what_a_full_search_finds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
