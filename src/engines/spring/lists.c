/* The neighbour lists of pairs and of walls, and when to build them again. */
#include "engines/spring/clumps.h"
#include "engines/spring/deformation.h"
#include "engines/spring/layout.h"
#include "engines/spring/near_walls.h"
#include "engines/spring/newcomers.h"
#include "engines/spring/passes.h"
#include "engines/spring/snug.h"
#include "engines/spring/stops.h"

enum { KEYS_AT_ONCE = 8 };

/* A slab's contacts in order of `a`, for asking whether a pair is among them. */
typedef struct {
    uint32_t first_grain;
    uint32_t *start, *place_of;
    uint64_t *keys;
} ContactIndex;

static uint64_t key_of(IndexPair pair)
{
    return (uint64_t)pair.a << 32 | pair.b;
}

static bool index_contacts(ContactIndex *index, const ContactList *list, size_t grain_count)
{
    uint32_t *start = index->start = allocate(grain_count + 2, sizeof *index->start);
    index->place_of = allocate(list->count, sizeof *index->place_of);
    index->keys = allocate(list->count + KEYS_AT_ONCE, sizeof *index->keys);
    if (start == NULL || index->place_of == NULL || index->keys == NULL) return false;
    for (size_t k = 0; k < list->count; k++) start[contact_pair(list, k)->a - index->first_grain + 2]++;
    uint32_t sum = 0;
    for (size_t i = 0; i < grain_count; i++) start[i + 2] = sum += start[i + 2];
    for (size_t k = 0; k < list->count; k++) {
        const IndexPair pair = *contact_pair(list, k);
        index->place_of[k] = start[pair.a - index->first_grain + 1]++;
        index->keys[index->place_of[k]] = key_of(pair);
    }
    return true;
}

/* Looking past the grain's own keys does no harm, and saves a branch that could not be foreseen. */
static bool is_indexed(const ContactIndex *index, IndexPair pair)
{
    const uint32_t *start = &index->start[pair.a - index->first_grain];
    const uint64_t key = key_of(pair), *keys = index->keys + start[0];
    bool found = false;
    do {
        for (int k = 0; k < KEYS_AT_ONCE; k++) found |= keys[k] == key;
        keys += KEYS_AT_ONCE;
    } while (UNLIKELY(keys < index->keys + start[1]));
    return found;
}

/* Copies the pairs into a block of their size, with room for a few contacts to end. */
static bool set_neighbours(Slab *slab, const IndexPair *pairs, size_t count)
{
    PairList copy = {0};
    const bool good = RESERVE_SNUGLY(copy, count + 1);
    if (good && count > 0) memcpy(copy.items, pairs, (copy.count = count) * sizeof *pairs);
    release(slab->neighbours.items);
    slab->neighbours = copy;
    return good;
}

bool slab_trim(Slab *slab)
{
    release(slab->marked.items);
    slab->marked.items = NULL;
    slab->marked.count = slab->marked.capacity = 0;
    return set_neighbours(slab, slab->neighbours.items, slab->neighbours.count);
}

static bool search_slab(const Spring *spring, size_t number, PairList *close)
{
    if (number == spring->grid.slab_count) return search_newcomers(spring, spring->grid.slab_start[number], close);
    return PICK_KERNEL(spring->host->simd, slab_search)(&spring->grid, spring->grains.balls, number, close);
}

static bool list_neighbours(const Spring *spring, size_t number, const ContactIndex *index)
{
    Slab *slab = &spring->slabs[number];
    const Grains grains = spring->grains;
    PairList close = {0};
    bool good = RESERVE(close.items, close.capacity, slab->contacts.count + slab->neighbours.count) &&
                search_slab(spring, number, &close);
    size_t kept = 0;
    for (size_t k = 0; k < close.count && good; k++) {
        const IndexPair pair = close.items[k];
        close.items[kept] = pair;
        const bool is_new = slab->contacts.count == 0 || !is_indexed(index, pair);
        kept += is_new & !never_touch(&grains, pair);
    }
    release(slab->neighbours.items); /* First, so that the new list may take its place. */
    slab->neighbours = (PairList){0};
    good &= set_neighbours(slab, close.items, kept);
    release(close.items);
    return good;
}

typedef struct {
    Spring *spring;
    bool sort_contacts;
} Listing;

static void list_task(void *context, size_t number)
{
    const Listing *listing = context;
    Spring *spring = listing->spring;
    Slab *slab = &spring->slabs[number];
    const uint32_t first = spring->grid.slab_start[number], end = spring->grid.slab_start[number + 1];
    memset(spring->grains.loads + first, 0, (end - first) * sizeof(Load));
    grains_drop_anchors(&spring->grains, spring->setup, first, end);
    anchor_hubs(spring, number);

    ContactIndex index = {.first_grain = first};
    const bool any = slab->contacts.count > 0;
    const bool good = (!any || index_contacts(&index, &slab->contacts, end - first)) &&
                      (!any || !listing->sort_contacts || contact_list_permute(&slab->contacts, index.place_of)) &&
                      list_neighbours(spring, number, &index);
    slab->out_of_memory |= !good;
    list_near_walls(spring, number, first, end);
    release(index.start);
    release(index.place_of);
    release(index.keys);
    return_holes(spring->grains.count, number);
}

bool layout_list(Spring *spring, bool sort_contacts)
{
    anchor_walls(spring);
    Listing listing = {spring, sort_contacts};
    each_of_first_slabs(spring, spring->grid.slab_count, list_task, &listing);
    if (spring->newcomers > 0) list_task(&listing, spring->grid.slab_count); /* It needs the others' anchors. */
    find_stop_grains(spring);
    return slabs_have_memory(spring);
}

/* Midway between the extremes, along each axis. */
static Vec3 middle_velocity(const Spring *spring)
{
    Lanes high = lanes_all(-INFINITY), low = lanes_all(INFINITY);
    for (size_t i = 0; i < spring->grains.count; i++) {
        const Lanes velocity = lanes_load((const double *)&spring->grains.motions[i]);
        high = lanes_greater(velocity, high);
        low = lanes_lesser(velocity, low);
    }
    const Vec3 middle = aabb_middle(team_bounds(spring->team, (Aabb){row_vector(low), row_vector(high)}));
    return vec3_is_finite(middle) ? middle : vec3(0, 0, 0);
}

bool lay_out(Spring *spring)
{
    Contacts arrivals = {0}, loose = {0};
    spring->newcomers = 0;
    grains_wrap(&spring->grains, &spring->setup->box);
    anchor_deformation(spring);
    if (spring->team != NULL) spring->team->regroup(spring->team, spring, &arrivals);
    FormerWalls former = {0};
    const bool good = set_walls_aside(spring, &former) && layout_sort(spring, &former) &&
                      layout_place(spring, &arrivals, &loose) && layout_list(spring, true) &&
                      rejoin_walls(spring, &former, &loose);
    former_walls_release(&former);
    contacts_release(&arrivals);
    contacts_release(&loose);
    spring->anchored_at = spring->tally.steps;
    spring->plan.until = spring->plan.since_sort = 0;
    if (good) spring->drift_velocity = middle_velocity(spring);
    return good;
}

Vec3 anchor_shift(const Spring *spring, uint64_t step)
{
    return vec3_scale(spring->drift_velocity, (double)(step - spring->anchored_at) * spring->settings.step);
}

bool lists_are_stale(const Spring *spring, double travel)
{
    const double skin = spring->skin * (1 - SKIN_MARGIN);
    if (2 * travel >= skin) return true;
    return wall_lists_are_stale(spring, travel, anchor_shift(spring, spring->tally.steps), skin - spring->range);
}

/* A grain's pieces of one wall count as one, as most are screened. */
static size_t untouched_walls(const WallLists *lists)
{
    size_t touching = 0;
    for (size_t k = 0; k < lists->active.count; k++) touching += active_contact(lists, k)->touching;
    return lists->near.count > touching ? lists->near.count - touching : 0;
}

/* A wider skin is rebuilt less often and checked at more cost. The sum is least when the two are about equal. */
void tune_skin(Spring *spring)
{
    /* In units of the cost of checking one pair of neighbours. */
    const double per_grain = 50, per_contact = 12, per_pair = 8, per_wall = 4, overhead = 2000;
    double counts[4] = {(double)spring->grains.count};
    for (const Slab *slab = spring->slabs; slab < spring->slabs + spring->slab_count; slab++) {
        counts[1] += (double)slab->contacts.count;
        counts[2] += (double)slab->neighbours.count;
        counts[3] += (double)untouched_walls(&slab->walls);
    }
    team_reduce(spring->team, counts, COUNT_OF(counts), 0);
    const double building = overhead + per_grain * counts[0] + per_contact * counts[1] + per_pair * counts[2];
    const uint64_t checks = is_adaptive(spring) ? spring->plan.since_sort : spring->tally.steps - spring->anchored_at;
    const double checking = (double)checks * (1 + counts[2] + per_wall * counts[3]);
    const bool crowded = counts[2] > 4 * counts[0];
    const double diameter = 2 * spring->settings.typical_radius;
    const double factor = clamp(sqrt(sqrt(building / checking)), 0.7, crowded ? 1 : 1.6);
    spring->skin = clamp(spring->skin * factor, greater(0.02 * diameter, SKIN_PER_RANGE * spring->range), 3 * diameter);
}

void slab_release(Slab *slab)
{
    contact_list_release(&slab->contacts);
    wall_lists_release(&slab->walls);
    release(slab->neighbours.items);
    release(slab->marked.items);
    release(slab->piece_touches.items);
    release(slab->piece_contacts.items);
    release(slab->begun.items);
    release(slab->events.items);
}
