/* The auditor's own index to the parts of the walls. They are sorted along a Z-order curve, and runs of them that halve
 * in length have their bounds kept. */
#pragma once

#include "audit/wall_part.h"
#include "model/setup.h"

/* Makes the setup's atlas, unless it has one. The rest of this file needs it. Returns false when out of memory. */
bool atlas_prepare(Setup *setup);

/* In the wall's own frame, like the next. */
Bounds atlas_bounds(const Setup *setup, size_t wall);

/* Visits the parts whose bounds are within `*reach` of a point, roughly the nearest first. The visitor may lower it. */
typedef void PartVisitor(void *context, size_t part);
void atlas_visit(const Setup *setup, size_t wall, Vec3 point, const double *reach, PartVisitor *visit, void *context);
