/* Random fills. In 1D the gaps are drawn directly. In 2D and 3D bodies that overlap are drawn again, and where that
 * stops helping they are pushed apart. A polygon is placed as its enclosing circle. */
#pragma once

#include "scene/build.h"
#include "space/grid.h"

typedef struct {
    Body *body;
    const Entry *entry; /* It is an obstacle, and stays where it is, if this is `placed`. */
} Member;

typedef struct {
    Build *build;
    Member *members;
    Ball *balls; /* What the grid is built from, one for each member. */
    size_t count;
    Grid grid;
    const Entry *fullest; /* The fill that gets the blame if there is no room. */
    double packing;       /* Of its region, with the other fills of that region. */
} Scatter;

static inline bool is_unplaced_random(const Entry *entry)
{
    return entry->form == FORM_FILL && entry->fill.lattice == LATTICE_RANDOM && !entry->placed;
}

bool same_region(const Fill *a, const Fill *b);

/* Where along an axis a centre may be. A region thinner than the body leaves only its middle. */
static inline void centre_range(const Fill *fill, int axis, double radius, double *low, double *high)
{
    const double min = fill->min.axis[axis], max = fill->max.axis[axis], margin = fill->wraps[axis] ? 0 : radius;
    const bool thin = 2 * margin > max - min;
    *low = thin ? (min + max) / 2 : min + margin;
    *high = thin ? *low : max - margin;
}

/* Places all the random fills together. */
carom_status scatter_fills(Build *build);

/* Places the fills that share this one's region, in 1D. */
carom_status scatter_on_line(Build *build, const Entry *first);

/* Lists the pairs of `balls` that touch, in the grid's chunks. */
carom_status scatter_find_pairs(Scatter *scatter);

/* Moves the bodies until none overlaps anything, or refuses if they jam first. */
carom_status scatter_relax(Scatter *scatter);
