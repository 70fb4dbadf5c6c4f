#include "engines/events/fences.h"

#include "engines/events/walls.h"

/* A fence is moved when its piston has fallen back by this many times the room that it was given. */
enum { LONGEST_RETREAT = 2 };

/* Moving the fences takes about as long as one entry of the queue for so many bodies. */
enum { BODIES_PER_ENTRY = 32 };

/* The piston's offset at which it would touch the shell. */
static double offset_of_shell(const Simulation *sim, const Piston *piston, const Shell *shell)
{
    const Wall *wall = &sim->setup->walls[piston->wall];
    return vec3_dot(vec3_sub(shell->centre, wall->point), wall->normal) - shell->radius * (1 + NEAR_WALL_MARGIN);
}

void shell_note_pistons(Simulation *sim, uint32_t body)
{
    WallPlan *plan = &sim->walls;
    Shell *shell = &sim->shells[body];
    bool near = sim->dimension == 1;
    for (const Piston *piston = plan->pistons; piston < plan->pistons + plan->piston_count && !near; piston++)
        near = offset_of_shell(sim, piston, shell) <= piston->fence;
    shell->near_walls = (uint8_t)((shell->near_walls & ~NEAR_PISTONS) | (near ? NEAR_PISTONS : 0));
    if (!near || has_flag(sim, body, BODY_BEYOND_FENCE)) return;
    shell->flags |= BODY_BEYOND_FENCE;
    plan->beyond_fence[plan->beyond_count++] = body;
}

/* Drag only ever weakens the acceleration, so the piston moves between the paths with all of it and with none. */
static double time_to_fence(const Simulation *sim, const Piston *piston)
{
    if (piston->fence == INFINITY) return INFINITY;
    const Wall *wall = &sim->setup->walls[piston->wall];
    const WallState now = wall_state_at(sim, piston->wall, sim->frontier);
    const double acceleration = piston_acceleration(wall, now.speed, 0);
    const double least = wall->drag > 0 ? 0 : acceleration;
    return lesser(gap_closing_time(piston->fence - now.offset, -now.speed, -greater(acceleration, least)),
                  gap_closing_time(now.offset - piston->rear, now.speed, lesser(acceleration, least)));
}

void time_fences(Simulation *sim)
{
    WallPlan *plan = &sim->walls;
    plan->fence_time = INFINITY;
    for (const Piston *piston = plan->pistons; piston < plan->pistons + plan->piston_count; piston++)
        plan->fence_time = lesser(sim->frontier + time_to_fence(sim, piston), plan->fence_time);
}

/* Through empty space it goes half the way to the nearest shell, at the offset `nearest`. */
static void place_fence(const Simulation *sim, Piston *piston, double nearest)
{
    const WallState now = wall_state_at(sim, piston->wall, sim->frontier);
    const double thinnest = THINNEST_SKIN * (fabs(now.offset) + fabs(now.speed) * sim->frontier);
    const double room = greater(greater(sim->tuning.skin, thinnest), (nearest - now.offset) / 2);
    piston->fence = now.offset + room;
    piston->rear = now.offset - LONGEST_RETREAT * room;
}

void fences_start(Simulation *sim)
{
    for (uint32_t k = 0; k < sim->walls.piston_count; k++) place_fence(sim, &sim->walls.pistons[k], -INFINITY);
    time_fences(sim);
}

void fences_move(Simulation *sim)
{
    WallPlan *plan = &sim->walls;
    sim->frontier = greater(plan->fence_time, sim->frontier);
    for (Piston *piston = plan->pistons; piston < plan->pistons + plan->piston_count; piston++) {
        double nearest = INFINITY;
        for (uint32_t body = 0; body < sim->count; body++)
            if (is_free(sim, body)) nearest = lesser(offset_of_shell(sim, piston, &sim->shells[body]), nearest);
        place_fence(sim, piston, nearest);
    }
    for (uint32_t body = 0; body < sim->count; body++)
        if (is_free(sim, body)) shell_note_pistons(sim, body);
    sim->tuning.countdown -= 1 + sim->count / BODIES_PER_ENTRY;
    time_fences(sim);
}
