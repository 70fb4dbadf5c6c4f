/* The working for bodies in the plane that end as one rigid body, and for motion about a pin. */
#pragma once

#include "working/balance.h"

/* A hinge that holds them to the world. */
typedef struct {
    const char *link;
    Vec3 place;
} Pivot;

/* Derives their motion from what is conserved: about the pivot, or with NULL about their centre of mass. It says
 * nothing and returns false if their motion afterwards shows that something else holds them. */
bool say_common_motion(Working working, const Colliders *bodies, const Vec3 *centres, const Pivot *pivot);

/* Shows that their angular momentum about the pivot is the same before and after. */
void say_balance_about_pivot(Working working, const Colliders *bodies, const Vec3 *centres, const Pivot *pivot);
