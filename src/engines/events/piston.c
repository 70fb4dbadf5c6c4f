#include "engines/events/piston.h"

#include "engines/events/pieces.h"

/* A fence is moved when its piston has fallen back by this many times the room that it was given. */
enum { LONGEST_RETREAT = 2 };

/* Moving the fences takes about as long as one entry of the queue for so many bodies. */
enum { BODIES_PER_ENTRY = 32 };

/* ---- Fences ---- */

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
    const double acceleration = (wall->force - wall->drag * now.speed) / wall->mass;
    const double least = wall->drag > 0 ? 0 : acceleration;
    return lesser(gap_closing_time(piston->fence - now.offset, -now.speed, -greater(acceleration, least)),
                  gap_closing_time(now.offset - piston->rear, now.speed, lesser(acceleration, least)));
}

static void time_fences(Simulation *sim)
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
    sim->serial++;
    schedule_near_pistons(sim);
}

/* A body that is no longer near may still have an impact with a piston in the queue. */
void schedule_near_pistons(Simulation *sim)
{
    WallPlan *plan = &sim->walls;
    uint32_t kept = 0;
    for (uint32_t k = 0; k < plan->beyond_count; k++) {
        const uint32_t body = plan->beyond_fence[k];
        Shell *shell = &sim->shells[body];
        if (shell->near_walls & NEAR_PISTONS)
            plan->beyond_fence[kept++] = body;
        else
            shell->flags &= (uint8_t)~BODY_BEYOND_FENCE;
        if (shell->changed == sim->serial) continue;
        shell->changed = sim->serial;
        sim->loop->schedule(sim, body);
    }
    plan->beyond_count = kept;
}

/* ---- Impacts ---- */

static bool touches_more(const Island *island, const Contact *contact)
{
    for (const Contact *other = island->contacts; other < island->contacts + island->contact_count; other++)
        if (other != contact && (other->a == contact->a || other->b == contact->a)) return true;
    return false;
}

const Contact *finish_piston_impacts(Simulation *sim)
{
    Island *island = sim->island;
    for (Contact *contact = island->contacts; contact < island->contacts + island->contact_count; contact++) {
        if (!is_piston(sim, contact->partner) || contact->impact.normal_impulse == 0) continue;
        ImpactBody *body = &island->bodies[contact->a], piston = island->members[contact->b].before;
        add_piston_work(&contact->impact, piston.velocity, island->bodies[contact->b].velocity);
        const double friction = law_between(sim, contact->body, contact->partner)->friction;
        if (friction == 0 || sim->dimension == 1 || is_thermal(sim, contact->partner)) continue;
        if (touches_more(island, contact)) return contact;
        contact->law.friction = friction;
        add_friction(body, &piston, &contact->law, &contact->impact);
    }
    return NULL;
}

bool start_piston_flights(Simulation *sim)
{
    const Island *island = sim->island;
    bool struck = false;
    for (size_t k = 0; k < island->member_count; k++) {
        const Member *member = &island->members[k];
        const Vec3 velocity = island->bodies[k].velocity;
        if (!is_piston(sim, member->code) || vec3_is_zero(vec3_sub(velocity, member->before.velocity))) continue;
        const uint32_t wall = member->code - FIRST_WALL;
        sim->books.walls[wall] = wall_state_at(sim, wall, island->time);
        sim->books.walls[wall].speed = vec3_dot(velocity, sim->setup->walls[wall].normal);
        sim->walls.struck[wall] = island->time;
        struck = true;
    }
    if (struck) time_fences(sim);
    return struck;
}

void restart_pistons(Simulation *sim, double time)
{
    for (uint32_t k = 0; k < sim->walls.piston_count; k++) {
        const uint32_t wall = sim->walls.pistons[k].wall;
        sim->books.walls[wall] = wall_state_at(sim, wall, time);
        sim->walls.struck[wall] = 0;
    }
    sim->walls.fence_time -= time;
}

Arrival dragged_piston_arrival(const Simulation *sim, const Encounter *encounter, double limit)
{
    const WallSet *set = sim->setup->wall_set;
    const uint32_t wall = encounter->partner - FIRST_WALL;
    const WallPose pose = pose_of(sim, wall, encounter->origin);
    Projectile ball = projectile_of(sim, encounter->body, encounter->origin);
    ball.touching = encounter->touching;
    ball.least_speed = encounter->least_speed;
    const PieceImpact impact = piece_impact(&set->pieces[set->of_wall[wall].first_piece], &pose, &ball, limit);
    return (Arrival){impact.time, impact.unsettled};
}
