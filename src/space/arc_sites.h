/* Where a convex shape touches a thin arc or circle. An arc is not convex, so they can touch in several places at once,
 * each with its own normal. Each such site has a manifold of its own: either end of the arc, each vertex of the shape
 * against the arc's face, and each of its edges against the outside of that. The arc is side 1 of the pair. */
#pragma once

#include "space/manifold.h"

/* Sites are numbered from 0 to below this, and some numbers are left out. */
uint32_t arc_site_count(const Shape *shape);
bool arc_has_site(const Shape *arc, const Shape *shape, uint32_t site);

/* What the shape meets there: one of the arc's ends, which are convex, or the arc itself. */
const Shape *arc_shape_at(const Shape *arc, const Shape *shape, uint32_t site);

/* For a polygon, how far it must at least move not to cross the arc. Its sites see only slight overlaps. */
double arc_crossing_depth(const ShapePair *pair);

/* ---- For manifold.c ---- */

enum { ARC_LIMIT_COUNT = 4 };

Manifold arc_manifold(const ShapePair *pair, const ManifoldHints *hints);
bool arc_limit(const Manifold *manifold, const Shape *const shape[2], bool pinned, size_t index, Gauge *gauge);

/* Of the arc's inside, as it is met by a disk of that radius. */
double arc_inner_radius(const Shape *arc, double disk_radius);
