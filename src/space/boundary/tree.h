/* A bounding-volume tree over numbered items. It serves both the pieces of one wall and the walls of a scene. */
#pragma once

#include "space/boundary/oriented_box.h"
#include <stddef.h>
#include <stdint.h>

/* Nodes lie in the order of a walk from the root, so a search needs no stack. */
typedef struct {
    Aabb bounds;
    uint32_t first_item;
    uint32_t next; /* The node after all of this one's descendants. */
} TreeNode;

typedef struct {
    TreeNode *nodes;
    uint32_t *items;
    uint32_t node_count, item_count;
    const OrientedBox *boxes; /* NULL, or a second bound for each node. */
} AabbTree;

/* How many nodes a tree of that many items has. */
size_t tree_node_count(size_t item_count);

typedef Aabb ItemBounds(const void *context, uint32_t item);

/* The caller sets `items` and their count, and gives room for the nodes. The items are put in the tree's order.
 * It halves them at their median, in n log n. Returns false when out of memory. */
bool tree_build(AabbTree *tree, ItemBounds *bounds_of, const void *context);

/* Gives a tree that is built its `boxes`, in the caller's room. */
typedef OrientedBox ItemBox(const void *context, uint32_t item);
void tree_add_boxes(AabbTree *tree, OrientedBox *room, ItemBox *box_of, const void *context);

/* Visits each item whose bounds are within `reach` of `region`, and some others. */
typedef void ItemVisitor(void *context, uint32_t item);
void tree_visit(const AabbTree *tree, const Aabb *region, double reach, ItemVisitor *visit, void *context);

/* The same for the line from centre - stride to centre + stride. */
void tree_visit_along(const AabbTree *tree, Vec3 centre, Vec3 stride, double reach, ItemVisitor *visit, void *context);

/* False only if no item's bounds are within that reach. It stops at the first leaf that is. */
bool tree_may_reach(const AabbTree *tree, const Aabb *region, double reach);
