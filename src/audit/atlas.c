#include "audit/atlas.h"

#include "base/memory.h"
#include "math/scalar.h"
#include <stdlib.h>

enum { PARTS_PER_LEAF = 4, ORDER_BITS = 10 };

/* A complete binary tree, in which node n has the children 2 n and 2 n + 1, and the root is 1. */
typedef struct {
    Bounds *nodes;
    uint32_t *parts;
    size_t leaves, count;
} Sheet;

struct Atlas {
    size_t wall_count;
    Sheet sheets[];
};

static const Bounds no_bounds = {.min.axis = {INFINITY, INFINITY, INFINITY},
                                 .max.axis = {-INFINITY, -INFINITY, -INFINITY}};

static Bounds joined(Bounds a, Bounds b)
{
    for (int k = 0; k < 3; k++) {
        a.min.axis[k] = lesser(a.min.axis[k], b.min.axis[k]);
        a.max.axis[k] = greater(a.max.axis[k], b.max.axis[k]);
    }
    return a;
}

static size_t leaves_for(size_t count)
{
    size_t leaves = 1;
    while (leaves * PARTS_PER_LEAF < count) leaves *= 2;
    return leaves;
}

/* The bits of its three coordinates in the whole, interleaved. */
static uint64_t z_order(Bounds part, const Bounds *whole)
{
    const Vec3 size = vec3_sub(whole->max, whole->min);
    const double side = greater(greater(size.x, size.y), size.z);
    uint64_t order = 0;
    for (int k = 0; k < 3; k++) {
        const double share = ((part.min.axis[k] + part.max.axis[k]) / 2 - whole->min.axis[k]) / side;
        const uint64_t cell = share > 0 ? (uint64_t)(lesser(share, 1) * ((1 << ORDER_BITS) - 1)) : 0;
        for (int bit = 0; bit < ORDER_BITS; bit++) order |= (cell >> bit & 1) << (3 * bit + k);
    }
    return order;
}

static int compare_keys(const void *one, const void *other)
{
    const uint64_t a = *(const uint64_t *)one, b = *(const uint64_t *)other;
    return (a > b) - (a < b);
}

static bool sort_parts(const Wall *wall, Sheet *sheet)
{
    for (size_t part = 0; part < sheet->count; part++) sheet->parts[part] = (uint32_t)part;
    if (sheet->leaves == 1) return true;
    uint64_t *keys = allocate(sheet->count, sizeof *keys);
    if (keys == NULL) return false;
    Bounds whole = no_bounds;
    for (size_t part = 0; part < sheet->count; part++) whole = joined(whole, part_bounds(wall, part));
    for (size_t part = 0; part < sheet->count; part++)
        keys[part] = z_order(part_bounds(wall, part), &whole) << 32 | part;
    qsort(keys, sheet->count, sizeof *keys, compare_keys);
    for (size_t k = 0; k < sheet->count; k++) sheet->parts[k] = (uint32_t)keys[k];
    release(keys);
    return true;
}

static void find_bounds(const Wall *wall, Sheet *sheet)
{
    Bounds *nodes = sheet->nodes, *leaves = nodes + sheet->leaves;
    for (size_t leaf = 0; leaf < sheet->leaves; leaf++) leaves[leaf] = no_bounds;
    for (size_t k = 0; k < sheet->count; k++)
        leaves[k / PARTS_PER_LEAF] = joined(leaves[k / PARTS_PER_LEAF], part_bounds(wall, sheet->parts[k]));
    for (size_t node = sheet->leaves; --node > 0;) nodes[node] = joined(nodes[2 * node], nodes[2 * node + 1]);
}

/* It is one block, so that the setup can release it without knowing it. */
bool atlas_prepare(Setup *setup)
{
    if (setup->atlas != NULL) return true;
    size_t node_count = 0, parts_in_all = 0;
    for (size_t w = 0; w < setup->wall_count; w++) {
        parts_in_all += part_count(&setup->walls[w]);
        node_count += 2 * leaves_for(part_count(&setup->walls[w]));
    }
    Atlas *atlas = allocate(1, sizeof *atlas + setup->wall_count * sizeof(Sheet) + node_count * sizeof(Bounds) +
                                   parts_in_all * sizeof(uint32_t));
    if (atlas == NULL) return false;
    atlas->wall_count = setup->wall_count;
    Bounds *nodes = (Bounds *)(atlas->sheets + setup->wall_count);
    uint32_t *parts = (uint32_t *)(nodes + node_count);
    for (size_t w = 0; w < setup->wall_count; w++) {
        const size_t count = part_count(&setup->walls[w]);
        Sheet *sheet = &atlas->sheets[w];
        *sheet = (Sheet){nodes, parts, leaves_for(count), count};
        nodes += 2 * sheet->leaves;
        parts += count;
        if (!sort_parts(&setup->walls[w], sheet)) {
            release(atlas);
            return false;
        }
        find_bounds(&setup->walls[w], sheet);
    }
    setup->atlas = atlas;
    return true;
}

Bounds atlas_bounds(const Setup *setup, size_t wall)
{
    return setup->atlas->sheets[wall].nodes[1];
}

typedef struct {
    const Sheet *sheet;
    Vec3 point;
    const double *reach;
    PartVisitor *visit;
    void *context;
} Search;

static double distance_squared(const Bounds *bounds, Vec3 point)
{
    double sum = 0;
    for (int k = 0; k < 3; k++)
        sum += square(greater(greater(bounds->min.axis[k] - point.axis[k], point.axis[k] - bounds->max.axis[k]), 0));
    return sum;
}

static void search_node(const Search *search, size_t node, double squared)
{
    const Sheet *sheet = search->sheet;
    if (!(squared <= square(greater(*search->reach, 0))) || squared == INFINITY) return;
    if (node >= sheet->leaves) {
        const size_t first = (node - sheet->leaves) * PARTS_PER_LEAF;
        for (size_t k = first; k < first + PARTS_PER_LEAF && k < sheet->count; k++)
            search->visit(search->context, sheet->parts[k]);
        return;
    }
    const double children[] = {distance_squared(&sheet->nodes[2 * node], search->point),
                               distance_squared(&sheet->nodes[2 * node + 1], search->point)};
    const int nearer = children[1] < children[0];
    search_node(search, 2 * node + nearer, children[nearer]);
    search_node(search, 2 * node + !nearer, children[!nearer]);
}

void atlas_visit(const Setup *setup, size_t wall, Vec3 point, const double *reach, PartVisitor *visit, void *context)
{
    const Sheet *sheet = &setup->atlas->sheets[wall];
    search_node(&(Search){sheet, point, reach, visit, context}, 1, distance_squared(&sheet->nodes[1], point));
}
