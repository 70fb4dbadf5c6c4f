/* Renewing a shell: the search for its neighbours, and the repair of their lists. */
#include "engines/events/motion.h"
#include "engines/events/shells.h"

/* Far from the origin, or late in an epoch, a thinner skin than this would be lost in round-off. */
#define THINNEST_SKIN 0x1p-32

/* A sketch misplaces a centre by up to half a step on each axis. */
#define SKETCH_ERROR 1.0

ALWAYS_INLINE bool shells_overlap(const Simulation *sim, const Shell *a, const Shell *b)
{
    const Lanes separation = nearest_copy(sim, lanes_load_vector(&a->centre) - lanes_load_vector(&b->centre));
    return lanes_sum(separation * separation) <= square(a->radius + b->radius);
}

/* `place` is the searcher's, in steps from the corner of this cell. */
ALWAYS_INLINE uint32_t *search_cell(const Simulation *sim, const Level *level, const Cell *cell, const float place[3],
                                    float radius, uint32_t *found, const int dimension)
{
    for (;; cell = &level->spares[cell->overflow - 1]) {
        const Words sketches = words_load(cell->sketches);
        const Floats reach = words_to_floats((sketches >> 24) & 255) + radius;
        Floats excess = -(reach * reach);
        for (int k = 0; k < dimension; k++) {
            const Floats apart = words_to_floats((sketches >> 8 * k) & 255) - place[k];
            excess += apart * apart;
        }
        const unsigned near = words_signs((Words)excess) & ((1U << cell->count) - 1);
        found += words_pack(&sim->cells.packing, cell->bodies, near, found);
        if (LIKELY(cell->overflow == 0)) return found;
    }
}

/* An index that is less than one lap out of range. */
ALWAYS_INLINE int64_t wrapped(int64_t index, int64_t size)
{
    index += index < 0 ? size : 0;
    return index - (index >= size ? size : 0);
}

/* Searches `span` cells each way from the shell's own, which must not go round the grid. */
ALWAYS_INLINE uint32_t *search_sketches(const Simulation *sim, const Level *level, const Shell *shell,
                                        const CellPlace *own, const int span, uint32_t *found, const int dimension)
{
    const float radius = (float)(shell->radius * level->inverse_step + SKETCH_ERROR);
    const int depth = dimension == 3 ? span : 0;
    float width[3], place[3];
    for (int k = 0; k < 3; k++) width[k] = (float)(level->width.axis[k] * level->inverse_step);
    for (int z = -depth; z <= depth; z++) {
        const int64_t plane = wrapped(own->index[2] + z, level->size[2]) * level->size[1];
        place[2] = own->offset[2] - (float)z * width[2];
        for (int y = -span; y <= span; y++) {
            const Cell *row = level->cells + (plane + wrapped(own->index[1] + y, level->size[1])) * level->size[0];
            place[1] = own->offset[1] - (float)y * width[1];
            for (int x = -span; x <= span; x++) {
                place[0] = own->offset[0] - (float)x * width[0];
                found = search_cell(sim, level, row + wrapped(own->index[0] + x, level->size[0]), place, radius, found,
                                    dimension);
            }
        }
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
    for (; first < end; first++) {
        *kept = *first;
        kept += shells_overlap(sim, shell, &sim->shells[*first]);
    }
    return kept;
}

ALWAYS_INLINE uint32_t *search_level(const Simulation *sim, const Level *level, const Shell *shell, uint32_t *found,
                                     const int dimension)
{
    const CellPlace own = level_locate(level, &sim->cells, shell->centre, dimension);
    double span = 0, fewest = INFINITY;
    for (int k = 0; k < dimension; k++) {
        span = greater((shell->radius + level->radius) * level->inverse_width.axis[k], span);
        fewest = lesser((double)level->size[k], fewest);
    }
    uint32_t *end;
    if (LIKELY(span <= 1 + 1e-9 && fewest >= 3)) {
        end = search_sketches(sim, level, shell, &own, 1, found, dimension);
    } else if (2 * ceil(span) + 1 <= fewest) {
        end = search_sketches(sim, level, shell, &own, (int)ceil(span), found, dimension);
    } else {
        return keep_overlapping(sim, shell, found, list_cells(sim, level, &own, ceil(span), found));
    }
    return level->aliased ? keep_overlapping(sim, shell, found, end) : end;
}

/* Leaves the bodies in sim->found, and returns how many they are. */
ALWAYS_INLINE uint32_t find_neighbours(const Simulation *sim, const Shell *shell, const int dimension)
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
} Traveller;

ALWAYS_INLINE Traveller traveller_of(const Simulation *sim, uint32_t body)
{
    const Flight *flight = &sim->flights[body];
    Traveller traveller = {.radius = radius_at(sim, body, sim->frontier)};
    if (LIKELY(!signbit(flight->radius))) {
        const double elapsed = sim->frontier - flight->time;
        const Lanes velocity = lanes_load_vector(&flight->velocity), gain = lanes_load(sim->gravity) * elapsed;
        traveller.position = lanes_load_vector(&flight->position) + (velocity + 0.5 * gain) * elapsed;
        traveller.velocity = velocity + gain;
    } else {
        const Body state = body_in_flight(sim, body, sim->frontier);
        traveller.position = lanes_of(state.position);
        traveller.velocity = lanes_of(state.velocity);
    }
    traveller.speed = sqrt(lanes_sum(traveller.velocity * traveller.velocity));
    return traveller;
}

ALWAYS_INLINE double skin_of(const Simulation *sim, const Shell *shell)
{
    return LIKELY(shell->doublings == 0) ? sim->tuning.skin
                                         : lesser(ldexp(sim->tuning.skin, shell->doublings), sim->tuning.thickest_skin);
}

/* A shell that is centred ahead of its body lasts up to twice as long. */
ALWAYS_INLINE void place_shell(const Simulation *sim, Shell *shell, const Traveller *traveller)
{
    const double size = lanes_sum(lanes_abs(traveller->position)) + traveller->speed * sim->frontier;
    const double skin = greater(skin_of(sim, shell), THINNEST_SKIN * (size + traveller->radius));
    const double farthest = (sim->motion == MOTION_STRAIGHT ? 0.95 : 0.95 * BENT_SHARE) * skin;
    const double lead =
        traveller->speed > 0 && skin < INFINITY
            ? lesser(farthest / traveller->speed, shell->doublings > 0 ? INFINITY : sim->tuning.lead_time)
            : 0;
    shell->centre = vec3_of(traveller->position + traveller->velocity * lead);
    shell->radius = traveller->radius + skin;
}

/* A body that has flown far without company takes a thicker skin, so that empty space costs only its logarithm. */
ALWAYS_INLINE bool is_lonely(const Simulation *sim, uint32_t body, const Traveller *traveller, const int dimension)
{
    const Shell *shell = &sim->shells[body];
    if (LIKELY(shell->count > dimension - 1)) return false;
    const double flown = traveller->speed * (sim->frontier - sim->flights[body].time), skin = skin_of(sim, shell);
    return flown > 8 * skin && skin < sim->tuning.thickest_skin && shell->doublings < UINT8_MAX;
}

ALWAYS_INLINE void move_shell(Simulation *sim, uint32_t body, const Traveller *traveller, bool fresh,
                              const int dimension)
{
    Shell *shell = &sim->shells[body];
    if (!fresh) {
        Level *level = cells_level(&sim->cells, shell->radius, (shell->flags & BODY_POINT) != 0);
        const CellPlace place = level_locate(level, &sim->cells, shell->centre, dimension);
        level_remove(level, &place, body);
        if (UNLIKELY(level->population == 0)) cells_drop_level(&sim->cells, level);
        shell->doublings += is_lonely(sim, body, traveller, dimension);
    }
    uint32_t count;
    for (;; shell->doublings--) {
        place_shell(sim, shell, traveller);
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
    const Traveller traveller = traveller_of(sim, body);
    sim->tuning.renewals++;
    if (sim->tuning.all_pairs)
        place_shell(sim, &sim->shells[body], &traveller);
    else if (sim->dimension == 3)
        move_shell(sim, body, &traveller, fresh, 3);
    else
        move_shell(sim, body, &traveller, fresh, 2);
    if (sim->setup->wall_count > 0) shell_note_walls(sim, body);
}
