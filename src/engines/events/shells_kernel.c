/* Renewing a shell: the search for its neighbours, and the repair of their lists. */
#include "engines/events/motion.h"
#include "engines/events/shells.h"

enum { CELLS_PER_ENTRY = 64 };

/* Quantizing misplaces a centre by up to half a step on each axis. */
#define QUANTIZING_ERROR 1.0

ALWAYS_INLINE bool shells_overlap(const Simulation *sim, const Shell *a, const Shell *b)
{
    const Lanes separation = nearest_copy(sim, lanes_load_vector(&a->centre) - lanes_load_vector(&b->centre));
    return lanes_sum(separation * separation) <= square(a->radius + b->radius);
}

/* Which of a cell's shells may overlap the searcher's, whose `place` is in steps from the corner of that cell. */
ALWAYS_INLINE unsigned near_in_cell(const Cell *cell, const float place[3], float radius, const int dimension)
{
    const Words quantized = words_load(cell->quantized);
    const Floats reach = words_to_floats((quantized >> 24) & 255) + radius;
    Floats excess = -(reach * reach);
    for (int k = 0; k < dimension; k++) {
        const Floats apart = words_to_floats((quantized >> 8 * k) & 255) - place[k];
        excess += apart * apart;
    }
    return words_signs((Words)excess) & ((1U << cell->count) - 1);
}

/* A shell as the cells of one level see it. */
typedef struct {
    CellPlace own;
    float radius, width[3];
} Searcher;

/* Searches a cell and its overflow. It is `shift` cells from the searcher's own. */
ALWAYS_INLINE uint32_t *search_cell(const Simulation *sim, const Level *level, const Searcher *searcher,
                                    const Cell *cell, const int shift[3], uint32_t *found, const int dimension)
{
    float place[3];
    for (int k = 0; k < 3; k++) place[k] = searcher->own.offset[k] - (float)shift[k] * searcher->width[k];
    for (; cell != NULL; cell = level_overflow(level, cell))
        found += words_pack(&sim->cells.packing, cell->bodies, near_in_cell(cell, place, searcher->radius, dimension),
                            found);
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
                found = search_cell(sim, level, searcher, level_cell(level, &place), shift, found, dimension);
            }
        }
    }
    return found;
}

/* The same for a span of one, which is nearly every search. In three short passes, the cells' cache misses overlap,
 * and so does their arithmetic. */
ALWAYS_INLINE uint32_t *search_adjacent(const Simulation *sim, const Level *level, const Searcher *searcher,
                                        uint32_t *found, const int dimension)
{
    const int count = adjacent_count(dimension);
    const Cell *cells[MOST_ADJACENT];
    level_fetch_adjacent(level, &searcher->own, cells, dimension);
    float places[3][3] = {0};
    for (int k = 0; k < dimension; k++)
        for (int side = 0; side < 3; side++)
            places[k][side] = searcher->own.offset[k] - (float)(side - 1) * searcher->width[k];
    unsigned near[MOST_ADJACENT], overflows = 0;
    UNROLLED for (int c = 0; c < count; c++)
    {
        const float place[3] = {places[0][c % 3], places[1][c / 3 % 3], places[2][c / 9]};
        near[c] = near_in_cell(cells[c], place, searcher->radius, dimension);
        overflows |= (unsigned)(cells[c]->overflow != 0) << c;
    }
    for (int c = 0; c < count; c++) found += words_pack(&sim->cells.packing, cells[c]->bodies, near[c], found);
    for (; overflows != 0; overflows &= overflows - 1) {
        const int c = __builtin_ctz(overflows), shift[3] = {c % 3 - 1, c / 3 % 3 - 1, c / 9 - 1};
        found = search_cell(sim, level, searcher, level_overflow(level, cells[c]), shift, found, dimension);
    }
    return found;
}

static uint32_t *list_cell(const Simulation *sim, const Level *level, const Cell *cell, uint32_t *found)
{
    for (; cell != NULL; cell = level_overflow(level, cell))
        found += words_pack(&sim->cells.packing, cell->bodies, (1U << cell->count) - 1, found);
    return found;
}

/* For a search that would go round the grid: lists all that its cells hold, taking each cell once. */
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

ALWAYS_INLINE uint32_t *search_level(Simulation *sim, const Level *level, const Shell *shell, uint32_t *found,
                                     const int dimension)
{
    Searcher searcher = {.own = level_locate(level, &sim->cells, shell->centre, dimension),
                         .radius = (float)(shell->radius * level->inverse_step + QUANTIZING_ERROR)};
    double span = 0, fewest = INFINITY;
    for (int k = 0; k < dimension; k++) {
        searcher.width[k] = (float)(level->width.axis[k] * level->inverse_step);
        span = greater((shell->radius + level->radius) * level->inverse_width.axis[k], span);
        fewest = lesser((double)level->size[k], fewest);
    }
    uint32_t *end;
    if (LIKELY(span <= 1 + 1e-9 && fewest >= 3)) {
        end = search_adjacent(sim, level, &searcher, found, dimension);
        return level_is_aliased(level) ? keep_overlapping(sim, shell, found, end) : end;
    }
    /* A wide search counts as many entries of the queue, so that a review comes as soon in real time. */
    double cell_count = 1;
    for (int k = 0; k < dimension; k++) cell_count *= lesser(2 * ceil(span) + 1, (double)level->size[k]);
    sim->tuning.countdown -= (int64_t)cell_count / CELLS_PER_ENTRY;
    end = 2 * ceil(span) + 1 <= fewest ? search_widely(sim, level, &searcher, (int)ceil(span), found, dimension)
                                       : list_cells(sim, level, &searcher.own, ceil(span), found);
    return keep_overlapping(sim, shell, found, end);
}

/* Leaves the bodies in sim->found, and returns how many they are. */
ALWAYS_INLINE uint32_t find_neighbours(Simulation *sim, const Shell *shell, const int dimension)
{
    uint32_t *end = sim->found;
    for (size_t k = 0; k < sim->cells.level_count; k++) {
        const Level *level = &sim->cells.levels[k];
        if (level->population > 0 && !(level->points && (shell->flags & BODY_POINT)))
            end = search_level(sim, level, shell, end, dimension);
    }
    return (uint32_t)(end - sim->found);
}

/* Bit k says whether entry k of a short list is `body`. */
ALWAYS_INLINE unsigned find_in_short_list(const uint32_t neighbours[SHORT_LIST], uint32_t body)
{
    return words_find(neighbours, body) | words_find(neighbours + WORD_COUNT, body) << WORD_COUNT |
           words_find(neighbours + SHORT_LIST - WORD_COUNT, body) << (SHORT_LIST - WORD_COUNT);
}

ALWAYS_INLINE void add_neighbour(Simulation *sim, Shell *shell, uint32_t body)
{
    if (LIKELY(shell->count < SHORT_LIST))
        shell->neighbours[shell->count++] = body;
    else
        long_list_add(sim, shell, body);
}

ALWAYS_INLINE void remove_neighbour(const Simulation *sim, Shell *shell, uint32_t body)
{
    if (UNLIKELY(shell->count == LONG_LIST)) {
        long_list_remove(sim, shell, body);
        return;
    }
    const int slot = __builtin_ctz(find_in_short_list(shell->neighbours, body)), last = --shell->count;
    shell->neighbours[slot] = shell->neighbours[last];
    shell->neighbours[last] = sim->nobody;
}

static void relink_short(Simulation *sim, uint32_t body, uint32_t count)
{
    Shell *shell = &sim->shells[body];
    uint32_t *found = sim->found;
    unsigned kept = 0, arrived = 0;
    for (uint32_t k = 0; k < count; k++) {
        const unsigned slot = find_in_short_list(shell->neighbours, found[k]);
        __builtin_prefetch((const char *)&sim->shells[found[k]]);
        __builtin_prefetch((const char *)&sim->shells[found[k]] + 64);
        __builtin_prefetch(&sim->flights[found[k]]);
        kept |= slot;
        arrived |= (unsigned)(slot == 0) << k;
    }
    for (unsigned left = ~kept & ((1U << shell->count) - 1); left != 0; left &= left - 1)
        remove_neighbour(sim, &sim->shells[shell->neighbours[__builtin_ctz(left)]], body);
    for (; arrived != 0; arrived &= arrived - 1) add_neighbour(sim, &sim->shells[found[__builtin_ctz(arrived)]], body);
    for (uint32_t k = 0; k < SHORT_LIST; k++) found[count + k] = sim->nobody;
    memcpy(shell->neighbours, found, sizeof shell->neighbours);
    shell->count = (uint8_t)count;
}

static void relink_long(Simulation *sim, uint32_t body, uint32_t count)
{
    const NeighbourList old = neighbours_of(&sim->shells[body]);
    for (uint32_t k = 0; k < old.count; k++) sim->marks[old.bodies[k]] = 1;
    for (uint32_t k = 0; k < count; k++) {
        if (sim->marks[sim->found[k]] == 0) add_neighbour(sim, &sim->shells[sim->found[k]], body);
        sim->marks[sim->found[k]] = 0;
    }
    for (uint32_t k = 0; k < old.count; k++) {
        if (sim->marks[old.bodies[k]] != 0) remove_neighbour(sim, &sim->shells[old.bodies[k]], body);
        sim->marks[old.bodies[k]] = 0;
    }
    long_list_set(sim, &sim->shells[body], sim->found, count);
}

typedef struct {
    Lanes position, velocity;
    double speed, radius;
} Kinematics;

ALWAYS_INLINE Kinematics kinematics_of(const Simulation *sim, uint32_t body)
{
    const PathPoint point = point_of(sim, body, sim->frontier);
    Kinematics kinematics = {lanes_of(point.position), lanes_of(point.velocity), 0,
                             radius_at(sim, body, sim->frontier)};
    kinematics.speed = sqrt(lanes_sum(kinematics.velocity * kinematics.velocity));
    return kinematics;
}

ALWAYS_INLINE double skin_of(const Simulation *sim, const Shell *shell)
{
    return LIKELY(shell->doublings == 0) ? sim->tuning.skin
                                         : lesser(ldexp(sim->tuning.skin, shell->doublings), sim->tuning.thickest_skin);
}

/* A shell that is centred ahead of its body lasts up to twice as long. */
ALWAYS_INLINE void place_shell(const Simulation *sim, Shell *shell, const Kinematics *kinematics)
{
    const double size = lanes_sum(lanes_abs(kinematics->position)) + kinematics->speed * sim->frontier;
    const double skin = greater(skin_of(sim, shell), THINNEST_SKIN * (size + kinematics->radius));
    const double farthest = (sim->motion == MOTION_STRAIGHT ? 0.95 : 0.95 * BENT_SHARE) * skin;
    const double lead =
        kinematics->speed > 0 && skin < INFINITY
            ? lesser(farthest / kinematics->speed, shell->doublings > 0 ? INFINITY : sim->tuning.lead_time)
            : 0;
    shell->centre = vec3_of(kinematics->position + kinematics->velocity * lead);
    shell->radius = kinematics->radius + skin;
}

/* A body that has flown far without company takes a thicker skin, so that empty space costs only its logarithm.
 * The first doubling comes late, as it gives everyone another level to search. */
ALWAYS_INLINE bool is_isolated(const Simulation *sim, uint32_t body, const Kinematics *kinematics, const int dimension)
{
    const Shell *shell = &sim->shells[body];
    if (LIKELY(shell->count > dimension - 1)) return false;
    const double flown = kinematics->speed * (sim->frontier - sim->flights[body].time), skin = skin_of(sim, shell);
    return flown > (shell->doublings > 0 ? 8 : 256) * skin && skin < sim->tuning.thickest_skin &&
           shell->doublings < UINT8_MAX;
}

ALWAYS_INLINE void move_shell(Simulation *sim, uint32_t body, const Kinematics *kinematics, bool fresh,
                              const int dimension)
{
    Shell *shell = &sim->shells[body];
    if (!fresh) {
        Level *level = cells_level(&sim->cells, shell->radius, (shell->flags & BODY_POINT) != 0);
        const CellPlace place = level_locate(level, &sim->cells, shell->centre, dimension);
        level_remove(level, &place, body);
        if (UNLIKELY(level->population == 0)) cells_drop_level(&sim->cells, level);
        shell->doublings += is_isolated(sim, body, kinematics, dimension);
    }
    uint32_t count;
    for (;; shell->doublings--) {
        place_shell(sim, shell, kinematics);
        count = find_neighbours(sim, shell, dimension);
        if (LIKELY(shell->doublings == 0) || count <= 5U * dimension) break;
    }
    if (LIKELY(count <= SHORT_LIST && shell->count != LONG_LIST))
        relink_short(sim, body, count);
    else
        relink_long(sim, body, count);

    Level *level = shell_level(sim, shell);
    const CellPlace place = level != NULL ? level_locate(level, &sim->cells, shell->centre, dimension) : (CellPlace){0};
    if (level == NULL || !level_insert(level, &place, shell->radius, body)) sim->out_of_memory = true;
}

void KERNEL(renew_shell)(Simulation *sim, uint32_t body, bool fresh)
{
    if (UNLIKELY(sim->dimension == 1)) return;
    const Kinematics kinematics = kinematics_of(sim, body);
    sim->tuning.renewals++;
    if (sim->tuning.all_pairs)
        place_shell(sim, &sim->shells[body], &kinematics);
    else if (sim->dimension == 3)
        move_shell(sim, body, &kinematics, fresh, 3);
    else
        move_shell(sim, body, &kinematics, fresh, 2);
    if (sim->setup->wall_count > 0) shell_note_walls(sim, body);
}
