/* Putting the grains in the grid's order, and each contact in its slab. */
#include "base/memory.h"
#include "base/parallel.h"
#include "engines/spring/clumps.h"
#include "engines/spring/layout.h"
#include "engines/spring/newcomers.h"
#include "engines/spring/parties.h"
#include "engines/spring/passes.h"

enum { GRAINS_PER_TASK = 4096, MARKS_PER_WORD = 32 };

/* The loads and anchors mean nothing during a sort, so they serve as its scratch space. */
typedef struct {
    Spring *spring;
    uint32_t *order, *place_of, *cells;
    size_t count;
} Sorting;

/* Closes up the balls alone, and leaves in `origin` where each one's other fields still are. */
static size_t close_up(const Grains *grains, uint32_t *origin)
{
    size_t kept = 0;
    for (size_t i = 0; i < grains->count; i++) {
        if (grains->roles[i] & ROLE_LEAVING || is_hub(grains, i)) continue;
        if (kept != i) grains->balls[kept] = grains->balls[i];
        origin[kept++] = (uint32_t)i;
    }
    return kept;
}

static void order_cells_by_id(const Sorting *sorting, const uint32_t *origin, size_t count)
{
    const Identity *identities = sorting->spring->grains.identities;
    uint32_t *order = sorting->order;
    for (size_t k = 1; k < count; k++) {
        const uint32_t grain = order[k], cell = sorting->cells[grain];
        const int64_t id = identities[origin[grain]].id;
        size_t place = k;
        for (;
             place > 0 && ((sorting->cells[order[place - 1]] == cell) & (identities[origin[order[place - 1]]].id > id));
             place--)
            order[place] = order[place - 1];
        order[place] = grain;
    }
}

typedef struct {
    const uint32_t *order;
    const void *from;
    void *to;
    size_t size;
} Shuffle;

ALWAYS_INLINE void pick_items(const Shuffle *shuffle, size_t first, size_t end, const size_t size)
{
    const char *from = shuffle->from;
    char *to = shuffle->to;
    for (size_t k = first; k < end; k++) memcpy(to + k * size, from + (size_t)shuffle->order[k] * size, size);
}

static void shuffle_task(void *context, size_t index, size_t first, size_t end)
{
    (void)index;
    const Shuffle shuffle = *(const Shuffle *)context;
    if (shuffle.order == NULL) {
        memcpy((char *)shuffle.to + first * shuffle.size, (const char *)shuffle.from + first * shuffle.size,
               (end - first) * shuffle.size);
        return;
    }
    switch (shuffle.size) {
    case sizeof(Motion): pick_items(&shuffle, first, end, sizeof(Motion)); break;
    case sizeof(Ball): pick_items(&shuffle, first, end, sizeof(Ball)); break;
    case sizeof(uint8_t): pick_items(&shuffle, first, end, sizeof(uint8_t)); break;
    default: pick_items(&shuffle, first, end, shuffle.size);
    }
}

/* With no order, it copies. */
static void shuffle(const Sorting *sorting, const uint32_t *order, const void *from, void *to, size_t size)
{
    parallel_for_ranges(sorting->spring->host->threads, sorting->count, GRAINS_PER_TASK, shuffle_task,
                        &(Shuffle){order, from, to, size});
}

static void permute(const Sorting *sorting, void *array, size_t size)
{
    void *scratch = sorting->spring->grains.loads;
    shuffle(sorting, sorting->order, array, scratch, size);
    shuffle(sorting, NULL, scratch, array, size);
}

static bool sort_grains(Sorting *sorting)
{
    _Static_assert(sizeof(Motion) == sizeof(Load), "the two arrays swap");
    Spring *spring = sorting->spring;
    Grains *grains = &spring->grains;
    uint32_t *origin = sorting->place_of;
    sorting->count = close_up(grains, origin);
    const SlabScale scale = {spring->settings.typical_radius, spring->settings.largest_radius, spring->skin};
    const size_t sorted = sorting->count - (size_t)spring->newcomers;
    if (!slab_grid_sort(&spring->grid, &spring->deformation.listed, scale, grains->balls, sorted, sorting->order,
                        sorting->cells, spring->host->threads))
        return false;
    order_cells_by_id(sorting, origin, sorted);
    for (size_t k = sorted; k < sorting->count; k++) sorting->order[k] = (uint32_t)k;

    permute(sorting, grains->balls, sizeof(Ball));
    for (size_t k = 0; k < sorting->count; k++) sorting->order[k] = origin[sorting->order[k]];
    if (has_clumps(grains)) sorting->count = clumps_order_hubs(spring, sorting->order, sorting->count);
    permute(sorting, grains->identities, sizeof(Identity));
    permute(sorting, grains->roles, sizeof(uint8_t));
    if (grains->has_angles) permute(sorting, grains->angles, sizeof(double));
    void *spare = grains->motions;
    shuffle(sorting, sorting->order, grains->motions, grains->loads, sizeof(Motion));
    grains->motions = (void *)grains->loads;
    grains->loads = spare;

    for (size_t k = 0; k < sorting->count; k++) sorting->place_of[sorting->order[k]] = (uint32_t)k;
    grains->count = sorting->count;
    if (has_clumps(grains)) clumps_after_sort(spring, sorting->order, sorting->place_of);
    grains->ordered_by_id = false;
    return true;
}

static size_t slabs_needed(const Spring *spring)
{
    return spring->grid.slab_count + (spring->newcomers > 0);
}

bool provide_slabs(Spring *spring)
{
    if (!RESERVE(spring->slabs, spring->slab_capacity, slabs_needed(spring))) return false;
    spring->grid.slab_start[spring->grid.slab_count + 1] = (uint32_t)spring->grains.count;
    for (; spring->slab_count < slabs_needed(spring); spring->slab_count++) {
        spring->slabs[spring->slab_count] =
            (Slab){.contacts.force_unit = spring->settings.force_unit, .contacts.rolling = spring->terms.rolling};
    }
    return true;
}

/* Gives the contacts their new indices, and marks those that are no longer in their slab. That may be nearly all, so
 * here each mark is one bit. */
static void renumber_task(void *context, size_t index)
{
    const Sorting *sorting = context;
    const SlabGrid *grid = &sorting->spring->grid;
    Slab *slab = &sorting->spring->slabs[index];
    const bool in_use = index < grid->slab_count;
    const size_t next = (index + 1) % grid->slab_count;
    const size_t words = range_count(slab->contacts.count, MARKS_PER_WORD);
    slab->out_of_memory |= !RESERVE(slab->marked.items, slab->marked.capacity, words);
    if (slab->out_of_memory) return;
    for (slab->marked.count = 0; slab->marked.count < words;) slab->marked.items[slab->marked.count++] = 0;
    for (size_t k = 0; k < slab->contacts.count; k++) {
        IndexPair *pair = contact_pair(&slab->contacts, k);
        *pair = (IndexPair){sorting->place_of[pair->a], sorting->place_of[pair->b]};
        const bool within = in_use && slab_holds(grid, index, pair->b);
        if (within && (pair->b < pair->a || !slab_holds(grid, index, pair->a))) contact_list_turn(&slab->contacts, k);
        const bool stays = in_use && slab_holds(grid, index, pair->a) &&
                           (slab_holds(grid, index, pair->b) || slab_holds(grid, next, pair->b));
        if (!stays) slab->marked.items[k / MARKS_PER_WORD] |= (uint32_t)1 << k % MARKS_PER_WORD;
    }
}

static bool could_touch(const Spring *spring, IndexPair pair, size_t slab)
{
    const SlabGrid *grid = &spring->grid;
    return pair.a != pair.b && !never_touch(&spring->grains, pair) &&
           (slab_holds(grid, slab, pair.b) || slab_holds(grid, (slab + 1) % grid->slab_count, pair.b));
}

/* Adds a contact to its slab, or ends it if the two are now too far apart to share one. */
static bool place_contact(Spring *spring, Contact *contact)
{
    IndexPair pair = {(uint32_t)contact->a, (uint32_t)contact->b};
    if (pair.a != pair.b && (pair.a >= sorted_grain_count(spring) || pair.b >= sorted_grain_count(spring))) {
        if (pair.a < pair.b) contact_turn(contact);
        return contact_list_add(&spring->slabs[spring->grid.slab_count].contacts, contact);
    }
    const size_t slab = slab_of_pair(&spring->grid, &pair);
    if (pair.a != contact->a) contact_turn(contact);
    if (could_touch(spring, pair, slab)) return contact_list_add(&spring->slabs[slab].contacts, contact);
    contact_end(spring, &spring->slabs[slab], contact, 2 * spring->lag);
    return true;
}

/* Those that arrive are added at the end, so none of them is among the marked. The list may have held both, and keeps
 * room for about as many as it had before. */
static bool send_off_marked(Spring *spring, Slab *slab)
{
    for (size_t word = slab->marked.count; word-- > 0;) {
        for (uint32_t marks = slab->marked.items[word]; marks != 0;) {
            const int last = MARKS_PER_WORD - 1 - __builtin_clz(marks);
            marks ^= (uint32_t)1 << last;
            Contact contact = contact_list_take(&slab->contacts, word * MARKS_PER_WORD + last);
            if (!place_contact(spring, &contact)) return false;
        }
    }
    return contact_list_fit(&slab->contacts, slab->marked.count * MARKS_PER_WORD);
}

static bool move_contacts_to_their_slabs(Spring *spring, Sorting *sorting)
{
    each_slab(spring, renumber_task, sorting);
    bool good = slabs_have_memory(spring);
    for (size_t s = 0; s < spring->slab_count && good; s++) good = send_off_marked(spring, &spring->slabs[s]);
    while (good && spring->slab_count > slabs_needed(spring)) slab_release(&spring->slabs[--spring->slab_count]);
    return good;
}

bool layout_sort(Spring *spring, const FormerWalls *former)
{
    if (has_clumps(&spring->grains) && !clumps_before_sort(spring)) return false;
    uint32_t *scratch = (void *)spring->grains.anchors;
    const size_t count = spring->grains.count;
    Sorting sorting = {.spring = spring, .order = scratch, .place_of = scratch + count, .cells = scratch + 2 * count};
    if (!sort_grains(&sorting) || !provide_slabs(spring) || !move_contacts_to_their_slabs(spring, &sorting))
        return false;
    renumber_former_walls(former, sorting.place_of);
    if (spring->team != NULL) spring->team->renumber(spring->team, sorting.place_of);
    return true;
}

bool layout_place(Spring *spring, Contacts *by_id, Contacts *loose)
{
    bool good = by_id->count == 0 || find_parties(spring, by_id);
    for (size_t k = 0; k < by_id->count && good; k++) {
        Contact contact = by_id->items[k];
        if (contact.a == NO_GRAIN || contact.b == NO_GRAIN) continue;
        by_id->items[k].trace = NULL;
        good = contact.b < 0 ? contacts_add(loose, &contact) : place_contact(spring, &contact);
    }
    contacts_release(by_id);
    return good;
}

bool take_contacts(Spring *spring, unsigned roles, Contacts *taken)
{
    const uint8_t *role = spring->grains.roles;
    mark_leaving_members(&spring->grains);
    for (Slab *slab = spring->slabs; slab < spring->slabs + spring->slab_count; slab++) {
        for (size_t k = slab->contacts.count; k-- > 0;) {
            const IndexPair pair = *contact_pair(&slab->contacts, k);
            if (!((role[pair.a] | role[pair.b]) & roles)) continue;
            const Contact contact = contact_list_take(&slab->contacts, k);
            if (!contacts_add(taken, &contact)) return false;
        }
        for (size_t k = 0; k < slab->walls.active.count; k++) {
            WallContact *wall = active_contact(&slab->walls, k);
            if (!wall->touching || !(role[wall->grain] & roles)) continue;
            const Contact contact = wall_contact_take(wall);
            if (!contacts_add(taken, &contact)) return false;
        }
    }
    return true;
}
