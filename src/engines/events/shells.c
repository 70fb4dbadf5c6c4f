#include "engines/events/shells.h"

#include "base/memory.h"
#include "engines/events/fences.h"
#include "engines/events/motion.h"
#include "engines/events/tour.h"

enum { CROWDED_LIST = 48, MOST_THINNINGS = 40 };

/* ---- Lists that do not fit in their shell ---- */

void clear_list(const Simulation *sim, Shell *shell)
{
    if (shell->count == LONG_LIST) release(shell->spilled.neighbours);
    shell->count = 0;
    for (int k = 0; k < SHORT_LIST; k++) shell->neighbours[k] = sim->nobody;
}

void long_list_set(Simulation *sim, Shell *shell, const uint32_t *bodies, uint32_t count)
{
    if (count <= SHORT_LIST) {
        clear_list(sim, shell);
        memcpy(shell->neighbours, bodies, count * sizeof *bodies);
        shell->count = (uint8_t)count;
        return;
    }
    if (shell->count == LONG_LIST && count < shell->spilled.capacity && count > shell->spilled.capacity / 4) {
        memmove(shell->spilled.neighbours, bodies, count * sizeof *bodies);
        for (uint32_t k = count; k < shell->spilled.count; k++) shell->spilled.neighbours[k] = sim->nobody;
        shell->spilled.count = count;
        return;
    }
    const uint32_t capacity = (count + count / 4 + 2 * WORD_COUNT) / WORD_COUNT * WORD_COUNT;
    uint32_t *neighbours = allocate(capacity, sizeof *neighbours);
    if (neighbours == NULL) {
        sim->out_of_memory = true;
        return;
    }
    memcpy(neighbours, bodies, count * sizeof *bodies);
    for (uint32_t k = count; k < capacity; k++) neighbours[k] = sim->nobody;
    clear_list(sim, shell);
    shell->count = LONG_LIST;
    shell->spilled.neighbours = neighbours;
    shell->spilled.count = count;
    shell->spilled.capacity = capacity;
}

void long_list_add(Simulation *sim, Shell *shell, uint32_t body)
{
    if (shell->count != LONG_LIST) {
        uint32_t bodies[SHORT_LIST + 1];
        memcpy(bodies, shell->neighbours, sizeof shell->neighbours);
        bodies[SHORT_LIST] = body;
        long_list_set(sim, shell, bodies, SHORT_LIST + 1);
    } else if (shell->spilled.count < shell->spilled.capacity) {
        shell->spilled.neighbours[shell->spilled.count++] = body;
        if (shell->spilled.count == shell->spilled.capacity)
            long_list_set(sim, shell, shell->spilled.neighbours, shell->spilled.count);
    }
}

void long_list_remove(const Simulation *sim, Shell *shell, uint32_t body)
{
    uint32_t *neighbours = shell->spilled.neighbours;
    for (uint32_t first = 0; first < shell->spilled.count; first += WORD_COUNT) {
        const unsigned found = words_find(neighbours + first, body);
        if (found == 0) continue;
        const uint32_t last = --shell->spilled.count;
        neighbours[first + __builtin_ctz(found)] = neighbours[last];
        neighbours[last] = sim->nobody;
        return;
    }
}

/* ---- Levels ---- */

static bool widen_level(Simulation *sim, Level *level)
{
    Level old = *level;
    level->cells = level->spares = NULL;
    bool widened = level_make_room(&sim->cells, level, 4 * old.room + 64);
    const int64_t cell_count = old.size[0] * old.size[1] * old.size[2];
    for (int64_t c = 0; c < cell_count && widened; c++) {
        for (const Cell *cell = &old.cells[c]; cell != NULL; cell = level_overflow(&old, cell)) {
            for (uint32_t k = 0; k < cell->count; k++) {
                const Shell *shell = &sim->shells[cell->bodies[k]];
                const CellPlace place = level_locate(level, &sim->cells, shell->centre, sim->dimension);
                widened &= level_insert(level, &place, shell->radius, cell->bodies[k]);
            }
        }
    }
    release_aligned(old.cells);
    release(old.spares);
    return widened;
}

Level *shell_level(Simulation *sim, const Shell *shell)
{
    const bool point = (shell->flags & BODY_POINT) != 0;
    Level *level = cells_level(&sim->cells, shell->radius, point);
    if (level == NULL) level = cells_add_level(&sim->cells, shell->radius, point);
    if (level == NULL || (level->population >= level->room && !widen_level(sim, level))) return NULL;
    return level;
}

void shell_withdraw(Simulation *sim, uint32_t body)
{
    Shell *shell = &sim->shells[body];
    const NeighbourList list = neighbours_of(shell);
    for (uint32_t k = 0; k < list.count; k++) remove_neighbour(sim, &sim->shells[list.bodies[k]], body);
    clear_list(sim, shell);
    leave_cell(sim, body, sim->dimension);
}

static double new_shell_radius(const Simulation *sim, uint32_t body)
{
    return sim->shear.stretch * outer_radius(sim, body, sim->frontier) + sim->tuning.skin;
}

/* The lowest level takes every shell up to twice the smallest, and fits the largest of those. */
static void measure_bodies(Simulation *sim)
{
    Vec3 low = vec3(INFINITY, INFINITY, INFINITY), high = vec3_scale(low, -1);
    double smallest = INFINITY, lowest = 0;
    for (uint32_t body = 0; body < sim->count; body++) {
        const Vec3 position = point_of(sim, body, sim->frontier).position;
        for (int k = 0; k < 3; k++) {
            low.axis[k] = lesser(position.axis[k], low.axis[k]);
            high.axis[k] = greater(position.axis[k], high.axis[k]);
        }
        smallest = lesser(new_shell_radius(sim, body), smallest);
    }
    for (uint32_t body = 0; body < sim->count; body++) {
        const double radius = new_shell_radius(sim, body);
        if (radius <= 2 * smallest) lowest = greater(radius, lowest);
    }
    const Box *box = &sim->setup->box;
    for (int k = 0; k < sim->dimension; k++) {
        const bool open = box->boundary[k] == BOUNDARY_OPEN;
        sim->cells.origin.axis[k] = (open ? low.axis[k] : box->min.axis[k]) - (sim->period[k] > 0 ? 0 : 2 * lowest);
        sim->cells.span.axis[k] = open ? high.axis[k] - low.axis[k] : box->max.axis[k] - box->min.axis[k];
        /* One far-flung body must not cost the others the digits that place them in their cells. */
        if (fabs(sim->cells.origin.axis[k]) > 0x1p32 * lowest) sim->cells.origin.axis[k] = 0;
    }
    sim->cells.lowest_radius = sim->motion == MOTION_GROWING ? 1.1 * lowest : lowest;
}

static bool prepare_levels(Simulation *sim)
{
    Cells *cells = &sim->cells;
    cells_clear(cells);
    measure_bodies(sim);
    for (uint32_t body = 0; body < sim->count; body++) {
        const double radius = new_shell_radius(sim, body);
        Level *level = cells_level(cells, radius, has_flag(sim, body, BODY_POINT));
        if (level == NULL) level = cells_add_level(cells, radius, has_flag(sim, body, BODY_POINT));
        if (level == NULL) return false;
        level->room++;
    }
    for (size_t k = 0; k < cells->level_count; k++)
        if (!level_make_room(cells, &cells->levels[k], cells->levels[k].room + 1)) return false;
    return true;
}

/* ---- All at once ---- */

static void list_all_pairs(Simulation *sim)
{
    for (uint32_t body = 0; body < sim->count; body++) {
        Shell *shell = &sim->shells[body];
        clear_list(sim, shell);
        for (uint32_t other = 0; other < sim->count; other++)
            if (other != body) shell->neighbours[shell->count++] = other;
        shell_create(sim, body);
    }
}

/* Returns false if it gave up because the lists were getting too long. */
static bool fill_levels(Simulation *sim, Tour tour, bool may_give_up)
{
    for (uint32_t body = 0; body < sim->count; body++) {
        clear_list(sim, &sim->shells[body]);
        sim->shells[body].doublings = 0;
    }
    fences_start(sim);
    if (!prepare_levels(sim)) sim->out_of_memory = true;
    int64_t allowance = 1000;
    for (uint32_t step = 0; step < sim->count && !sim->out_of_memory; step++) {
        const uint32_t body = tour_body(sim, tour, step);
        shell_create(sim, body);
        allowance += CROWDED_LIST - (int64_t)neighbours_of(&sim->shells[body]).count;
        if (allowance < 0 && may_give_up) return false;
    }
    return true;
}

void shells_rebuild(Simulation *sim)
{
    if (sim->dimension == 1) return;
    shear_start_frame(sim);
    if (sim->tuning.all_pairs) {
        fences_start(sim);
        list_all_pairs(sim);
        return;
    }
    Tour tour = tour_plan(sim);
    for (int tries = 0;
         !fill_levels(sim, tour, tries < MOST_THINNINGS && sim->tuning.skin > sim->tuning.mean_radius / 16); tries++)
        sim->tuning.skin /= 4;
    tour_release(&tour);
}

void shells_release(Simulation *sim)
{
    for (uint32_t body = 0; sim->shells != NULL && body < sim->count; body++)
        if (sim->shells[body].count == LONG_LIST) release(sim->shells[body].spilled.neighbours);
    cells_clear(&sim->cells);
    release_aligned(sim->shells);
}
