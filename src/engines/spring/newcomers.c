#include "engines/spring/newcomers.h"

#include "engines/spring/layout.h"
#include "engines/spring/near_walls.h"

enum {
    FEWEST_SORTED = 256,     /* Fewer grains are sorted in no time. */
    SORTED_PER_NEWCOMER = 4, /* At least. */
    TRIALS_PER_GRAIN = 64    /* Newcomers are tried against each other. A sort costs several times this many trials. */
};

bool newcomers_are_few(uint64_t newcomers, uint64_t count)
{
    if (newcomers == 0) return true;
    if (newcomers > count || count - newcomers < FEWEST_SORTED) return false;
    return SORTED_PER_NEWCOMER * newcomers <= count - newcomers && newcomers * newcomers <= TRIALS_PER_GRAIN * count;
}

/* Walls that move are no longer where they were listed, and ranks must hand new grains to their owners. */
bool may_list_newcomers(const Spring *spring)
{
    const size_t count = spring->grains.count;
    return spring->team == NULL && spring->walls.moving.count == 0 && !is_deforming(spring) &&
           !has_clumps(&spring->grains) && newcomers_are_few(count - sorted_grain_count(spring), count);
}

static bool try_partners(const Spring *spring, uint32_t grain, uint32_t first, uint32_t end, PairList *pairs)
{
    const Grains *grains = &spring->grains;
    const Vec3 anchor = grains->anchors[grain].position;
    const double reach = grains->balls[grain].radius + spring->skin;
    for (uint32_t other = first; other < end; other++) {
        const Vec3 apart = nearest_image(&spring->setup->box, vec3_sub(anchor, grains->anchors[other].position));
        if (!(vec3_dot(apart, apart) < square(reach + grains->balls[other].radius))) continue;
        if (!RESERVE(pairs->items, pairs->capacity, pairs->count + 1)) return false;
        pairs->items[pairs->count++] = (IndexPair){grain, other};
    }
    return true;
}

static bool search_cells(const Spring *spring, uint32_t grain, PairList *pairs)
{
    const SlabGrid *grid = &spring->grid;
    const SlabAxis *axes = grid->axes;
    const double reach = spring->grains.balls[grain].radius + grid->scale.largest_radius + spring->skin;
    CellRange ranges[3];
    for (int k = 0; k < 3; k++) ranges[k] = axis_range(&axes[k], spring->grains.anchors[grain].position, reach);
    for (uint32_t layer = 0; layer < ranges[2].length; layer++) {
        const size_t z = axis_fold(&axes[2], ranges[2].from + layer);
        for (uint32_t row = 0; row < ranges[1].length; row++) {
            const size_t y = axis_fold(&axes[1], ranges[1].from + row);
            const uint32_t *start = grid->cell_start + (z * axes[1].cells + y) * axes[0].cells;
            for (uint32_t column = 0; column < ranges[0].length; column++) {
                const uint32_t x = axis_fold(&axes[0], ranges[0].from + column);
                if (!try_partners(spring, grain, start[x], start[x + 1], pairs)) return false;
            }
        }
    }
    return true;
}

bool search_newcomers(const Spring *spring, uint32_t first, PairList *pairs)
{
    const uint32_t sorted = (uint32_t)sorted_grain_count(spring);
    for (uint32_t grain = first; grain < spring->grains.count; grain++)
        if (!search_cells(spring, grain, pairs) || !try_partners(spring, grain, sorted, grain, pairs)) return false;
    return true;
}

/* An anchor is always inside a periodic box, so the grain may have to go round with it. */
static void anchor_newcomer(Spring *spring, uint32_t grain, Vec3 shift)
{
    Grains *grains = &spring->grains;
    const Body poured = grains_body(grains, grain);
    Body anchored = poured;
    anchored.position = vec3_sub(poured.position, shift);
    wrap_into_box(&spring->setup->box, &anchored);
    grains_set_state(grains, grain, &anchored);
    grains_drop_anchors(grains, spring->setup, grain, grain + 1);
    list_near_walls(spring, spring->grid.slab_count, grain, grain + 1);

    const bool went_round = memcmp(anchored.image, poured.image, sizeof poured.image) != 0;
    grains->balls[grain].centre = went_round ? vec3_add(anchored.position, shift) : poured.position;
    grains->loads[grain] = (Load){0};
}

bool list_newcomers(Spring *spring)
{
    const uint32_t first = (uint32_t)(sorted_grain_count(spring) + spring->newcomers);
    spring->newcomers = spring->grains.count - sorted_grain_count(spring);
    if (!provide_slabs(spring)) return false;
    const Vec3 shift = anchor_shift(spring, spring->tally.steps);
    for (uint32_t grain = first; grain < spring->grains.count; grain++) anchor_newcomer(spring, grain, shift);
    Slab *slab = &spring->slabs[spring->grid.slab_count];
    return search_newcomers(spring, first, &slab->neighbours) && !slab->out_of_memory;
}
