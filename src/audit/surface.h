/* The checks see a surface through the part of it that is nearest to a body. */
#pragma once

#include "audit/solid.h"

typedef struct {
    Separation separation; /* If nothing is within the reach, the gap is the reach. It is NaN if it cannot be told. */
    Vec3 point;            /* On the wall, in the periodic copy that the body is near. */
    Vec3 velocity;         /* Of the wall, there. */
    bool is_on_face;
} Approach;

/* `reach` is from the body's surface. A short one makes the search quick. */
Approach surface_approach(const Setup *setup, const Solid *surface, const Solid *body, double reach);

/* Whether a body may be within `margin` of the surface at a place other than the nearest. A polygon always may. */
bool surface_has_other_place(const Setup *setup, const Solid *surface, const Solid *body, double margin);

/* Where a point of the world is in the wall's own frame. */
Vec3 surface_own_point(const Wall *wall, double time, Vec3 point);

/* The diagonal of its bounds, or 0 for a half-space. */
double surface_size(const Setup *setup, const Wall *wall);

/* A bound on how fast it comes towards a point that stands still at `place`. */
double surface_speed_at(const Wall *wall, Vec3 place, double time);
