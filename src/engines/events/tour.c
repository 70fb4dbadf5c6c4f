#include "engines/events/tour.h"

#include "base/memory.h"

/* Fewer bodies than the first number fit in the cache in any order. The tour goes block by block, and there are
 * 2^BLOCK_BITS blocks. */
enum { FEWEST_TO_SORT = 1 << 16, SAMPLES = 256, BLOCK_BITS = 18 };

/* Bodies are well numbered if most are within this share of the scene's size of the next. */
#define NEARBY_SHARE 0.1

/* Judged from a sample, and from where the flights started, as the tour need only be roughly right. */
static Aabb sampled_bounds(const Simulation *sim)
{
    Aabb bounds = aabb_empty();
    for (uint32_t body = 0; body < sim->count; body += sim->count / SAMPLES | 1)
        bounds = aabb_with_point(bounds, sim->flights[body].position);
    return bounds;
}

static bool is_well_numbered(const Simulation *sim, Aabb bounds)
{
    const double nearby = NEARBY_SHARE * taxicab_length(aabb_sides(bounds));
    int votes = 0;
    for (uint32_t body = 0; body + 1 < sim->count; body += sim->count / SAMPLES | 1)
        votes +=
            taxicab_length(vec3_sub(sim->flights[body + 1].position, sim->flights[body].position)) <= nearby ? 1 : -1;
    return votes > 0;
}

/* The bits of the three axes alternate, so blocks that are close in number are close in space. */
static uint32_t block_of(const Simulation *sim, const Aabb *bounds, Vec3 position)
{
    const int bits = BLOCK_BITS / sim->dimension;
    uint32_t block = 0;
    for (int k = 0; k < sim->dimension; k++) {
        const double share = (position.axis[k] - bounds->min.axis[k]) / (bounds->max.axis[k] - bounds->min.axis[k]);
        const uint32_t along = share > 0 ? (uint32_t)(lesser(share, 0.999) * (1 << bits)) : 0;
        for (int bit = 0; bit < bits; bit++) block |= (along >> bit & 1) << (bit * sim->dimension + k);
    }
    return block;
}

static bool is_worth_sorting(const Simulation *sim)
{
    return sim->count >= FEWEST_TO_SORT && sim->dimension > 1;
}

static Tour sort_by_blocks(const Simulation *sim, Aabb bounds)
{
    uint32_t *starts = allocate((1 << BLOCK_BITS) + 1, sizeof *starts), *blocks = allocate(sim->count, sizeof *blocks);
    const Tour tour = {starts != NULL && blocks != NULL ? allocate_aligned(sim->count, sizeof *tour.bodies) : NULL};
    if (tour.bodies != NULL) {
        for (uint32_t body = 0; body < sim->count; body++) {
            blocks[body] = block_of(sim, &bounds, sim->flights[body].position);
            starts[blocks[body] + 1]++;
        }
        for (uint32_t block = 0; block < 1 << BLOCK_BITS; block++) starts[block + 1] += starts[block];
        for (uint32_t body = 0; body < sim->count; body++) tour.bodies[starts[blocks[body]]++] = body;
    }
    release(starts);
    release(blocks);
    return tour;
}

Tour tour_by_blocks(const Simulation *sim)
{
    return is_worth_sorting(sim) ? sort_by_blocks(sim, sampled_bounds(sim)) : (Tour){0};
}

Tour tour_plan(const Simulation *sim)
{
    if (!is_worth_sorting(sim)) return (Tour){0};
    const Aabb bounds = sampled_bounds(sim);
    return is_well_numbered(sim, bounds) ? (Tour){0} : sort_by_blocks(sim, bounds);
}

void tour_release(Tour *tour)
{
    release_aligned(tour->bodies);
    tour->bodies = NULL;
}
