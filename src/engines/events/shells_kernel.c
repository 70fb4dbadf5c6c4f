/* Renewing shells: placing them, and mending the neighbour lists. */
#include "engines/events/motion.h"
#include "engines/events/near_walls.h"
#include "engines/events/shell_search.h"

enum { FEWEST_TO_PREFETCH_CELLS = 20000 };

ALWAYS_INLINE void add_neighbour(Simulation *sim, Shell *shell, uint32_t body)
{
    if (LIKELY(shell->count < SHORT_LIST))
        shell->neighbours[shell->count++] = body;
    else
        long_list_add(sim, shell, body);
}

ALWAYS_INLINE void prefetch_shell(const Shell *shell)
{
    __builtin_prefetch(shell);
    __builtin_prefetch((const char *)shell + 64);
}

/* Which entries of a short list were found again, and which of the bodies found are new to it. */
typedef struct {
    unsigned kept, arrived;
} ListChange;

ALWAYS_INLINE ListChange compare_lists(const Simulation *sim, const uint32_t old[SHORT_LIST], uint32_t count)
{
    const Words parts[3] = {words_load(old), words_load(old + WORD_COUNT), words_load(old + SHORT_LIST - WORD_COUNT)};
    Words kept[3] = {0};
    unsigned arrived = 0;
    for (uint32_t k = count; k-- > 0;) {
        const uint32_t body = sim->found[k];
        __builtin_prefetch(&sim->flights[body]);
        Words matches = {0};
        for (int part = 0; part < 3; part++) {
            matches |= parts[part] == (int32_t)body;
            kept[part] |= parts[part] == (int32_t)body;
        }
        arrived = 2 * arrived + (words_signs(matches) == 0);
    }
    return (ListChange){words_signs(kept[0]) | words_signs(kept[1]) << WORD_COUNT |
                            words_signs(kept[2]) << (SHORT_LIST - WORD_COUNT),
                        arrived};
}

/* What a body's new list means for the lists of others, which have yet to be mended. */
typedef struct {
    uint32_t body, old[SHORT_LIST];
    unsigned left, arrived; /* Entries of the old list, and of the new. */
} Mending;

ALWAYS_INLINE void mend_lists(Simulation *sim, Mending *mending)
{
    const uint32_t *neighbours = sim->shells[mending->body].neighbours;
    for (unsigned left = mending->left; left != 0; left &= left - 1)
        remove_neighbour(sim, &sim->shells[mending->old[__builtin_ctz(left)]], mending->body);
    for (unsigned arrived = mending->arrived; arrived != 0; arrived &= arrived - 1)
        add_neighbour(sim, &sim->shells[neighbours[__builtin_ctz(arrived)]], mending->body);
    mending->left = mending->arrived = 0;
}

ALWAYS_INLINE void relink_short(Simulation *sim, uint32_t body, uint32_t count, Mending *mending)
{
    Shell *shell = &sim->shells[body];
    uint32_t *found = sim->found;
    const uint32_t nobody = sim->nobody;
    for (uint32_t k = 0; k < SHORT_LIST; k++) (found + count)[k] = nobody;
    const ListChange change = compare_lists(sim, shell->neighbours, count);
    mending->body = body;
    mending->left = ~change.kept & ((1U << shell->count) - 1);
    mending->arrived = change.arrived;
    memcpy(mending->old, shell->neighbours, sizeof mending->old);
    for (unsigned left = mending->left; left != 0; left &= left - 1)
        prefetch_shell(&sim->shells[shell->neighbours[__builtin_ctz(left)]]);
    for (unsigned arrived = change.arrived; arrived != 0; arrived &= arrived - 1)
        prefetch_shell(&sim->shells[found[__builtin_ctz(arrived)]]);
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
    PathPoint point = point_of(sim, body, sim->frontier);
    if (UNLIKELY(sim->shear.present)) point = in_shell_frame(&sim->shear, point, sim->frontier);
    Kinematics kinematics = {lanes_of(point.position), lanes_of(point.velocity), 0,
                             sim->shear.stretch * outer_radius(sim, body, sim->frontier)};
    kinematics.speed = sqrt(lanes_sum(kinematics.velocity * kinematics.velocity));
    return kinematics;
}

ALWAYS_INLINE double skin_of(const Simulation *sim, const Shell *shell)
{
    return LIKELY(shell->doublings == 0) ? sim->tuning.skin
                                         : lesser(ldexp(sim->tuning.skin, shell->doublings), sim->tuning.thickest_skin);
}

typedef struct {
    Vec3 centre;
    double radius;
} Placement;

/* A shell that is centred ahead of its body lasts up to twice as long. */
ALWAYS_INLINE Placement place_shell(const Simulation *sim, const Shell *shell, const Kinematics *kinematics)
{
    const double size = lanes_sum(lanes_abs(kinematics->position)) + kinematics->speed * sim->frontier;
    const double skin = greater(skin_of(sim, shell), THINNEST_SKIN * (size + kinematics->radius));
    const double share = sim->shear.present ? SHEARED_SHARE : sim->motion == MOTION_STRAIGHT ? 1 : BENT_SHARE;
    const double farthest = 0.95 * share * skin;
    const double lead =
        kinematics->speed > 0 && skin < INFINITY
            ? lesser(farthest / kinematics->speed, shell->doublings > 0 ? INFINITY : sim->tuning.lead_time)
            : 0;
    Placement placement = {vec3_of(kinematics->position + kinematics->velocity * lead), kinematics->radius + skin};
    if (LIKELY(!sim->shear.present)) return placement;
    const Vec3 middle = box_middle(&sim->setup->box);
    const Vec3 offset = untilted_in_frame(sim, vec3_sub(placement.centre, middle));
    placement.centre = vec3_add(middle, vec3_of(nearest_copy(sim, lanes_of(offset))));
    return placement;
}

ALWAYS_INLINE void put_shell(Shell *shell, const Placement *placement)
{
    shell->centre = placement->centre;
    shell->radius = placement->radius;
}

static NEVER_INLINE void place_again(Simulation *sim, uint32_t body)
{
    const Kinematics kinematics = kinematics_of(sim, body);
    const Placement placement = place_shell(sim, &sim->shells[body], &kinematics);
    put_shell(&sim->shells[body], &placement);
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

/* Returns false when out of memory. */
ALWAYS_INLINE bool enter_cell(Simulation *sim, uint32_t body, const int dimension)
{
    const Shell *shell = &sim->shells[body];
    Level *level = shell_level(sim, shell);
    if (UNLIKELY(level == NULL)) return false;
    const CellPlace place = level_locate(level, &sim->cells, shell->centre, dimension);
    return level_insert(level, &place, shell->radius, body);
}

/* The cells that a shell with this centre will most likely search. */
ALWAYS_INLINE void prefetch_cells(const Simulation *sim, Vec3 centre, const int dimension)
{
    if (sim->count < FEWEST_TO_PREFETCH_CELLS) return;
    const CellPlace place = level_locate(sim->cells.levels, &sim->cells, centre, dimension);
    const AdjacentCells adjacent = level_adjacent(sim->cells.levels, &place, dimension);
    const int count = adjacent_count(dimension);
    UNROLLED for (int c = 0; c < count; c++) __builtin_prefetch(adjacent_cell(&adjacent, c));
}

/* `mending` comes from the shell that was moved before. Its lists arrive in the cache during this one's search, and are
 * mended after it. This shell then leaves its own there. */
ALWAYS_INLINE void move_shell(Simulation *sim, uint32_t body, const Placement *placement, bool fresh, Mending *mending,
                              const int dimension)
{
    Shell *shell = &sim->shells[body];
    if (!fresh) leave_cell(sim, body, dimension);
    put_shell(shell, placement);
    uint32_t count;
    for (;;) {
        count = find_neighbours(sim, shell, dimension);
        if (LIKELY(shell->doublings == 0) || count <= 5U * dimension) break;
        shell->doublings--;
        place_again(sim, body);
    }
    mend_lists(sim, mending);
    if (LIKELY(count <= SHORT_LIST && shell->count != LONG_LIST))
        relink_short(sim, body, count, mending);
    else
        relink_long(sim, body, count);
    if (UNLIKELY(!enter_cell(sim, body, dimension))) sim->out_of_memory = true;
}

/* All are placed before any is moved, so that their roots and divisions overlap, and memory can be fetched ahead. */
ALWAYS_INLINE void move_shells(Simulation *sim, const uint32_t *bodies, uint32_t count, bool fresh, const int dimension)
{
    Placement placements[RENEWAL_BATCH];
    for (uint32_t k = 0; k < count; k++) {
        Shell *shell = &sim->shells[bodies[k]];
        const Kinematics kinematics = kinematics_of(sim, bodies[k]);
        if (!fresh) shell->doublings += is_isolated(sim, bodies[k], &kinematics, dimension);
        placements[k] = place_shell(sim, shell, &kinematics);
    }
    /* Each turn fetches the cells of one shell, and moves the shell before it. */
    Mending mending = {0};
    for (uint32_t k = 0; k <= count && !sim->out_of_memory; k++) {
        if (k < count && !fresh) prefetch_cells(sim, placements[k].centre, dimension);
        if (k > 0) move_shell(sim, bodies[k - 1], &placements[k - 1], fresh, &mending, dimension);
    }
    mend_lists(sim, &mending);
}

void KERNEL(renew_shells)(Simulation *sim, const uint32_t *bodies, uint32_t count, bool fresh)
{
    if (UNLIKELY(sim->dimension == 1)) return;
    sim->tuning.renewals += count;
    if (sim->tuning.all_pairs)
        for (uint32_t k = 0; k < count; k++) place_again(sim, bodies[k]);
    else if (sim->dimension == 3)
        move_shells(sim, bodies, count, fresh, 3);
    else
        move_shells(sim, bodies, count, fresh, 2);
    for (uint32_t k = 0; k < count && sim->setup->wall_count > 0; k++) shell_note_walls(sim, bodies[k]);
}
