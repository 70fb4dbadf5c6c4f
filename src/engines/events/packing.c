#include "engines/events/packing.h"

#include "base/memory.h"
#include "engines/events/walls.h"
#include "space/enclosure.h"

enum { MOST_DOUBLINGS = 100, MOST_STEPS = 200 };

static double packing_at(const Simulation *sim, double time, const WallState *walls)
{
    double volume = 0;
    for (uint32_t body = 0; body < sim->count; body++)
        volume += ball_volume(radius_at(sim, body, time), sim->dimension);
    const double when = sim->absolute_clock + time;
    return volume / enclosure_volume(sim->setup, (Interval){when, when, .ignores_shaking = true, .walls = walls});
}

/* Growth, or a moving wall, has filled a box by then. With no box it is a first guess. It is 0 if neither does. */
static double time_to_fill(const Simulation *sim)
{
    const Setup *setup = sim->setup;
    const double diagonal = vec3_length(vec3_sub(setup->box.max, setup->box.min));
    const double size = diagonal > 0 && diagonal < INFINITY ? diagonal : sim->epoch.largest_radius;
    double time = sim->epoch.fastest_growth > 0 ? size / sim->epoch.fastest_growth : INFINITY;
    for (const Wall *wall = setup->walls; wall < setup->walls + setup->wall_count; wall++) {
        const double speed = vec3_dot(wall->velocity, wall->normal);
        if (speed > 0 && !wall_is_piston(wall))
            time = lesser((size + vec3_length(vec3_sub(wall->point, setup->box.min))) / speed, time);
    }
    return isfinite(time) ? time : 0;
}

/* The packing only rises, unless a wall recedes, so bisection is safe. */
double time_of_packing(const Simulation *sim, double packing)
{
    const WallState *walls = sim->books.walls;
    if (packing_at(sim, 0, walls) >= packing) return 0;
    double early = 0, late = time_to_fill(sim);
    for (int doublings = 0; !(packing_at(sim, late, walls) >= packing); doublings++) {
        if (late == 0 || doublings == MOST_DOUBLINGS) return INFINITY;
        late *= 2;
    }
    for (double middle; (middle = (early + late) / 2) > early && middle < late;)
        *(packing_at(sim, middle, walls) >= packing ? &late : &early) = middle;
    return late;
}

/* ---- With a piston ---- */

static bool is_packed_at(const Simulation *sim, WallState *walls, double offset)
{
    walls[sim->walls.pistons->wall].offset = offset;
    return packing_at(sim, 0, walls) >= sim->setup->stop.packing;
}

/* It searches from the offset 0, so that every start gives the same bits. */
static double offset_of_packing(const Simulation *sim, WallState *walls)
{
    double loose = 0, tight = 0, width = 1;
    for (int k = 0; k < MOST_DOUBLINGS && is_packed_at(sim, walls, loose); k++) loose -= (width *= 2);
    for (int k = 0; k < MOST_DOUBLINGS && !is_packed_at(sim, walls, tight); k++) tight += (width *= 2);
    if (!is_packed_at(sim, walls, tight)) return INFINITY;
    for (double middle; (middle = (loose + tight) / 2) > loose && middle < tight;)
        *(is_packed_at(sim, walls, middle) ? &tight : &loose) = middle;
    return tight;
}

carom_status find_packing_offset(Simulation *sim, Fault *fault)
{
    const Setup *setup = sim->setup;
    if (!(setup->stop.packing > 0) || sim->walls.piston_count == 0) return CAROM_OK;
    bool alone = sim->walls.piston_count == 1 && sim->motion != MOTION_GROWING;
    for (const Wall *wall = setup->walls; wall < setup->walls + setup->wall_count; wall++)
        alone &= wall_is_piston(wall) || vec3_dot(wall->velocity, wall->normal) == 0;
    if (!alone)
        return refuse(fault, setup->walls[sim->walls.pistons->wall].place,
                      "the run can stop at a packing only if this piston alone changes it; remove the growth and the "
                      "other walls' motion, or give an `until`");
    WallState *walls = allocate(setup->wall_count, sizeof *walls);
    if (walls == NULL) return fail_memory(fault);
    sim->walls.packing_offset = offset_of_packing(sim, walls);
    release(walls);
    return CAROM_OK;
}

/* Drag only ever weakens the acceleration, so no step passes the offset. Without drag the first gets there. */
void time_piston_packing(Simulation *sim)
{
    if (sim->walls.packing_offset == INFINITY) return;
    const uint32_t index = sim->walls.pistons->wall;
    const Wall *wall = &sim->setup->walls[index];
    double time = sim->walls.struck[index];
    for (int steps = 0; steps < MOST_STEPS && time < INFINITY; steps++) {
        const WallState now = wall_state_at(sim, index, time);
        const double gap = sim->walls.packing_offset - now.offset;
        const double acceleration = piston_acceleration(wall, now.speed, 0);
        if (!(gap > 0)) break;
        time += gap_closing_time(gap, -now.speed, wall->drag > 0 ? lesser(-acceleration, 0) : -acceleration);
        if (wall->drag == 0) break;
    }
    sim->packing_time = time < INFINITY ? absolute_time(sim, time) : INFINITY;
}
