/* Where the shells are: one grid of cells for each size of shell, doubling from level to level.
 *
 * A grid wraps around, in open space too, so its memory follows the number of shells and not how far they are flung.
 * A cell holds its shells to eight bits a coordinate, which is enough to rule most of them out. */
#pragma once

#include "math/words.h"
#include "model/wall.h"

enum { CELL_SLOTS = 7, QUANTIZED_STEPS = 255 };

/* One cache line. A quantized shell is x, y and z within the cell, and the radius, a byte each. */
typedef struct {
    uint32_t bodies[CELL_SLOTS], count;
    uint32_t quantized[CELL_SLOTS], overflow; /* The number, from 1, of a spare cell that holds more. */
} Cell;

typedef struct {
    double radius; /* No shell here is larger. */
    bool points;   /* Its bodies have no size, so they cannot meet one another. */
    Vec3 width, inverse_width;
    double inverse_step; /* Of a quantized shell. */
    int64_t size[3];
    bool folded;   /* The grid is smaller than the space that it covers. */
    double strays; /* The share of recent shells that lay beyond it on an open axis. */
    size_t population, room;
    Cell *cells, *spares;
    size_t spare_count, spare_capacity;
    uint32_t free_spare;
} Level;

typedef struct {
    const Box *box;
    int dimension;
    Vec3 origin, span;    /* About the space that the bodies take up. */
    double lowest_radius; /* Of a level. */
    Level *levels;
    size_t level_count, level_capacity;
    PackingTable packing;
} Cells;

void cells_clear(Cells *cells);

/* The radius of the level for a shell. */
static inline double cells_level_radius(const Cells *cells, double shell_radius)
{
    double radius = cells->lowest_radius;
    while (radius < shell_radius) radius *= 2;
    return radius;
}

/* NULL if there is no such level. */
static inline Level *cells_level(const Cells *cells, double shell_radius, bool points)
{
    const double radius = cells_level_radius(cells, shell_radius);
    for (size_t k = 0; k < cells->level_count; k++)
        if (cells->levels[k].radius == radius && cells->levels[k].points == points) return &cells->levels[k];
    return NULL;
}

/* Both return NULL or false when out of memory. A new level has no room, and making room empties a level. */
Level *cells_add_level(Cells *cells, double shell_radius, bool points);
bool level_make_room(const Cells *cells, Level *level, size_t room);
void cells_drop_level(Cells *cells, Level *level);

/* A point's cell, and its place there in steps of a quantized shell. */
typedef struct {
    int64_t index[3];
    float offset[3];
    bool stray;
} CellPlace;

ALWAYS_INLINE CellPlace level_locate(const Level *level, const Cells *cells, Vec3 point, const int dimension)
{
    CellPlace place = {0};
    for (int k = 0; k < dimension; k++) {
        const double scaled = (point.axis[k] - cells->origin.axis[k]) * level->inverse_width.axis[k];
        const double bounded = scaled > -0x1p60 && scaled < 0x1p60 ? scaled : 0;
        int64_t index = (int64_t)bounded;
        index -= bounded < (double)index;
        place.offset[k] = (float)((bounded - (double)index) * level->width.axis[k] * level->inverse_step);
        if (UNLIKELY((uint64_t)index >= (uint64_t)level->size[k])) {
            place.stray |= cells->box->boundary[k] != BOUNDARY_PERIODIC;
            index %= level->size[k];
            if (index < 0) index += level->size[k];
        }
        place.index[k] = index;
    }
    return place;
}

ALWAYS_INLINE Cell *level_cell(const Level *level, const CellPlace *place)
{
    return &level->cells[(place->index[2] * level->size[1] + place->index[1]) * level->size[0] + place->index[0]];
}

/* Whether shells that are far apart share cells often enough to be worth telling apart. */
static inline bool level_is_aliased(const Level *level)
{
    return level->folded || level->strays > 0.125;
}

/* An index that is less than one lap out of range. */
ALWAYS_INLINE int64_t wrapped(int64_t index, int64_t size)
{
    index += index < 0 ? size : 0;
    return index - (index >= size ? size : 0);
}

#define UNROLLED _Pragma("GCC unroll 27")

enum { MOST_ADJACENT = 27 };

ALWAYS_INLINE int adjacent_count(const int dimension)
{
    return dimension == 3 ? MOST_ADJACENT : 9;
}

/* Lists and prefetches the cells around a place, x fastest. */
ALWAYS_INLINE void level_fetch_adjacent(const Level *level, const CellPlace *place, const Cell *cells[MOST_ADJACENT],
                                        const int dimension)
{
    const int64_t strides[3] = {1, level->size[0], level->size[0] * level->size[1]};
    const int count = adjacent_count(dimension);
    int64_t starts[3][3] = {0};
    for (int k = 0; k < dimension; k++)
        for (int side = 0; side < 3; side++)
            starts[k][side] = wrapped(place->index[k] + side - 1, level->size[k]) * strides[k];
    UNROLLED for (int c = 0; c < count; c++)
    {
        cells[c] = level->cells + starts[0][c % 3] + starts[1][c / 3 % 3] + starts[2][c / 9];
        __builtin_prefetch(cells[c]);
    }
}

static inline Cell *level_overflow(const Level *level, const Cell *cell)
{
    return cell->overflow != 0 ? &level->spares[cell->overflow - 1] : NULL;
}

/* Returns false when out of memory. */
bool level_insert(Level *level, const CellPlace *place, double radius, uint32_t body);
void level_remove(Level *level, const CellPlace *place, uint32_t body);
