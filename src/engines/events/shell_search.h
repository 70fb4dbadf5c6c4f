/* The search of the cells for the shells that overlap one. For shells_kernel.c only. */
#pragma once

#include "engines/events/shells.h"

enum { CELLS_PER_ENTRY = 64 };

/* In steps. Quantizing misplaces each of two centres by up to half a step on each axis. */
#define QUANTIZING_ERROR 1.74

/* In cells. The steps across a wider search would not fit in half a word. */
enum { WIDEST_SPAN = 60 };

ALWAYS_INLINE bool shells_overlap(const Simulation *sim, const Shell *a, const Shell *b)
{
    const Lanes separation = nearest_copy(sim, lanes_load_vector(&a->centre) - lanes_load_vector(&b->centre));
    return lanes_sum(separation * separation) <= square(a->radius + b->radius);
}

/* A shell as the cells of one level see it. */
typedef struct {
    CellPlace own;
    int radius; /* In steps. */
} Searcher;

ALWAYS_INLINE Searcher searcher_of(const Simulation *sim, const Level *level, const Shell *shell, const int dimension)
{
    const double radius = shell->radius * level->inverse_step + QUANTIZING_ERROR;
    return (Searcher){level_locate(level, &sim->cells, shell->centre, dimension),
                      (int)lesser(radius, WIDEST_SPAN * QUANTIZED_STEPS) + 1};
}

/* The searcher from the corner of one cell, in steps, and paired as the bytes of a quantized shell are. */
typedef struct {
    HalfWords x_and_y, z_and_radius;
} Probe;

/* For the cell that is `shift` cells from the searcher's own. */
ALWAYS_INLINE Probe probe_of(const Level *level, const Searcher *searcher, const int shift[3])
{
    const HalfWords own_x_and_y = half_words_all(searcher->own.offset[0], searcher->own.offset[1]);
    const HalfWords own_z_and_radius = half_words_all(searcher->own.offset[2], -searcher->radius);
    return (Probe){own_x_and_y - half_words_all(level->steps[0], level->steps[1]) * half_words_all(shift[0], shift[1]),
                   own_z_and_radius - half_words_all(level->steps[2], 0) * half_words_all(shift[2], 0)};
}

/* Lists those of a cell's shells that may overlap the searcher's. */
ALWAYS_INLINE uint32_t *probe_cell(const Simulation *sim, const Cell *cell, Probe probe, uint32_t *found)
{
    const Words quantized = words_load(cell->quantized);
    const HalfWords across = (HalfWords)(quantized & 0x00ff00ff) - probe.x_and_y;
    const HalfWords depth_and_reach = (HalfWords)(quantized >> 8 & 0x00ff00ff) - probe.z_and_radius;
    const Words excess =
        half_words_dot(across, across) + half_words_dot(depth_and_reach, depth_and_reach * half_words_all(1, -1));
    return found +
           words_pack(&sim->cells.packing, cell->bodies, words_signs(excess) & ((1U << cell->count) - 1), found);
}

/* Searches a cell and its overflow. */
ALWAYS_INLINE uint32_t *search_cell(const Simulation *sim, const Level *level, const Searcher *searcher,
                                    const Cell *cell, const int shift[3], uint32_t *found)
{
    const Probe probe = probe_of(level, searcher, shift);
    for (; cell != NULL; cell = level_overflow(level, cell)) found = probe_cell(sim, cell, probe, found);
    return found;
}

/* Searches `span` cells each way, which must not go round the grid. */
ALWAYS_INLINE uint32_t *search_widely(const Simulation *sim, const Level *level, const Searcher *searcher, int span,
                                      uint32_t *found, const int dimension)
{
    const int depth = dimension == 3 ? span : 0;
    for (int z = -depth; z <= depth; z++) {
        for (int y = -span; y <= span; y++) {
            for (int x = -span; x <= span; x++) {
                const int shift[3] = {x, y, z};
                CellPlace place;
                for (int k = 0; k < 3; k++) place.index[k] = wrapped(searcher->own.index[k] + shift[k], level->size[k]);
                found = search_cell(sim, level, searcher, level_cell(level, &place), shift, found);
            }
        }
    }
    return found;
}

/* Searches only the overflows of the adjacent cells. The loop's fixed length lets it unroll; in 2D it repeats cells,
 * which the mask then drops. */
static NEVER_INLINE uint32_t *search_overflows(const Simulation *sim, const Level *level, Searcher searcher,
                                               uint32_t *found)
{
    const AdjacentCells adjacent = level_adjacent(level, &searcher.own, sim->dimension);
    unsigned overflows = 0;
    UNROLLED for (int c = 0; c < MOST_ADJACENT; c++)
    {
        overflows |= (unsigned)(adjacent_cell(&adjacent, c)->overflow != 0) << c;
    }
    for (overflows &= (1U << adjacent_count(sim->dimension)) - 1; overflows != 0; overflows &= overflows - 1) {
        const int c = __builtin_ctz(overflows), shift[3] = {c % 3 - 1, c / 3 % 3 - 1, c / 9 - 1};
        found = search_cell(sim, level, &searcher, level_overflow(level, adjacent_cell(&adjacent, c)), shift, found);
    }
    return found;
}

/* As search_widely for a span of one, which is nearly every search. Overflows are put off, so that the rest has no
 * branch. */
ALWAYS_INLINE uint32_t *search_adjacent(const Simulation *sim, const Level *level, const Searcher *searcher,
                                        uint32_t *found, const int dimension)
{
    const AdjacentCells adjacent = level_adjacent(level, &searcher->own, dimension);
    const Level grid = *level; /* A copy, which the stores to `found` cannot be taken to change. */
    const int count = adjacent_count(dimension);
    uint32_t overflows = 0;
    UNROLLED for (int c = 0; c < count; c++)
    {
        const Cell *cell = adjacent_cell(&adjacent, c);
        overflows |= cell->overflow;
        found = probe_cell(sim, cell, probe_of(&grid, searcher, (int[]){c % 3 - 1, c / 3 % 3 - 1, c / 9 - 1}), found);
    }
    return LIKELY(overflows == 0) ? found : search_overflows(sim, level, *searcher, found);
}

static uint32_t *list_cell(const Simulation *sim, const Level *level, const Cell *cell, uint32_t *found)
{
    for (; cell != NULL; cell = level_overflow(level, cell))
        found += words_pack(&sim->cells.packing, cell->bodies, (1U << cell->count) - 1, found);
    return found;
}

/* For a search that is very wide, or would go round the grid: lists all that its cells hold, taking each cell once. */
static uint32_t *list_cells(const Simulation *sim, const Level *level, const CellPlace *own, double span,
                            uint32_t *found)
{
    int64_t first[3], count[3];
    for (int k = 0; k < 3; k++) {
        const bool whole = 2 * span + 1 >= (double)level->size[k];
        first[k] = whole ? 0 : own->index[k] - (int64_t)span;
        count[k] = whole ? level->size[k] : 2 * (int64_t)span + 1;
    }
    for (int64_t z = 0; z < count[2]; z++) {
        for (int64_t y = 0; y < count[1]; y++) {
            for (int64_t x = 0; x < count[0]; x++) {
                const CellPlace place = {.index = {wrapped(first[0] + x, level->size[0]),
                                                   wrapped(first[1] + y, level->size[1]),
                                                   wrapped(first[2] + z, level->size[2])}};
                found = list_cell(sim, level, level_cell(level, &place), found);
            }
        }
    }
    return found;
}

static uint32_t *keep_overlapping(const Simulation *sim, const Shell *shell, uint32_t *first, const uint32_t *end)
{
    uint32_t *kept = first;
    for (const uint32_t *body = first; body < end; body++) __builtin_prefetch(&sim->shells[*body]);
    for (; first < end; first++) {
        *kept = *first;
        kept += shells_overlap(sim, shell, &sim->shells[*first]);
    }
    return kept;
}

/* `span` is in cells, and `fewest` counts them along the shortest side of the grid. */
static NEVER_INLINE uint32_t *search_beyond_adjacent(Simulation *sim, const Level *level, const Shell *shell,
                                                     double span, double fewest, uint32_t *found)
{
    const Searcher searcher = searcher_of(sim, level, shell, sim->dimension);
    /* A wide search counts as many entries of the queue, so that a review comes as soon in real time. */
    double cell_count = 1;
    for (int k = 0; k < sim->dimension; k++) cell_count *= lesser(2 * span + 1, (double)level->size[k]);
    sim->tuning.countdown -= (int64_t)cell_count / CELLS_PER_ENTRY;
    const uint32_t *end = 2 * span + 1 <= fewest && span <= WIDEST_SPAN
                              ? search_widely(sim, level, &searcher, (int)span, found, sim->dimension)
                              : list_cells(sim, level, &searcher.own, span, found);
    return keep_overlapping(sim, shell, found, end);
}

ALWAYS_INLINE uint32_t *search_level(Simulation *sim, const Level *level, const Shell *shell, uint32_t *found,
                                     const int dimension)
{
    double span = 0, fewest = INFINITY;
    for (int k = 0; k < dimension; k++) {
        span = greater((shell->radius + level->radius) * level->inverse_width.axis[k], span);
        fewest = lesser((double)level->size[k], fewest);
    }
    if (UNLIKELY(!(span <= 1 + 1e-9 && fewest >= 3)))
        return search_beyond_adjacent(sim, level, shell, ceil(span), fewest, found);
    const Searcher searcher = searcher_of(sim, level, shell, dimension);
    uint32_t *end = search_adjacent(sim, level, &searcher, found, dimension);
    return level_is_aliased(level) ? keep_overlapping(sim, shell, found, end) : end;
}

ALWAYS_INLINE uint32_t *search_levels(Simulation *sim, const Shell *shell, uint32_t *end, const int dimension)
{
    for (size_t k = 0; k < sim->cells.level_count; k++) {
        const Level *level = &sim->cells.levels[k];
        if (level->population > 0 && !(level->points && (shell->flags & BODY_POINT)))
            end = search_level(sim, level, shell, end, dimension);
    }
    return end;
}

static double widest_reach(const Simulation *sim, const Shell *shell)
{
    double widest = 0;
    for (size_t k = 0; k < sim->cells.level_count; k++) widest = greater(sim->cells.levels[k].radius, widest);
    return shell->radius + widest;
}

/* The cells wrap as if the images were in line. So each row of images within reach gets a search of its own, from
 * which only those in that row are kept. Under shear, shells are centred within the height of the box. */
static NEVER_INLINE uint32_t *search_sheared_rows(Simulation *sim, const Shell *shell, double reach)
{
    const double height = (shell->centre.y - sim->shear.middle) * sim->inverse_period[1];
    const double rows = lesser(reach * sim->inverse_period[1], 2);
    uint32_t *kept = sim->found;
    Shell image = *shell;
    for (int laps = (int)rint(height - rows); laps <= (int)rint(height + rows); laps++) {
        image.centre.x = shell->centre.x - laps * sim->shear.frame_tilt;
        image.centre.x -= floor((image.centre.x - sim->cells.origin.x) * sim->inverse_period[0]) * sim->period[0];
        const uint32_t *body = kept;
        const uint32_t *end =
            sim->dimension == 3 ? search_levels(sim, &image, kept, 3) : search_levels(sim, &image, kept, 2);
        for (; body < end; body++) {
            const Shell *other = &sim->shells[*body];
            const double across = shell->centre.y - other->centre.y - laps * sim->period[1];
            const bool is_new = fabs(across) <= shell->radius + other->radius && sim->marks[*body] == 0;
            sim->marks[*body] |= is_new;
            *kept = *body;
            kept += is_new;
        }
    }
    for (const uint32_t *body = sim->found; body < kept; body++) sim->marks[*body] = 0;
    return kept;
}

/* Leaves the bodies in sim->found, and returns how many they are. */
ALWAYS_INLINE uint32_t find_neighbours(Simulation *sim, const Shell *shell, const int dimension)
{
    if (UNLIKELY(sim->shear.present)) {
        const double reach = widest_reach(sim, shell);
        if (fabs(shell->centre.y - sim->shear.middle) + reach >= sim->period[1] / 2)
            return (uint32_t)(search_sheared_rows(sim, shell, reach) - sim->found);
    }
    return (uint32_t)(search_levels(sim, shell, sim->found, dimension) - sim->found);
}
