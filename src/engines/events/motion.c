#include "engines/events/motion.h"

#include "space/geometry.h"

static Wave wave_of(const Simulation *sim, size_t wall, Vec3 amplitude, double origin)
{
    const double pulsation = 2 * PI * sim->setup->walls[wall].frequency;
    return (Wave){amplitude, pulsation, sim->epoch.wall_phases[wall] + pulsation * origin};
}

static Path wall_path(const Simulation *sim, size_t index, double origin)
{
    const Wall *wall = &sim->setup->walls[index];
    if (wall->shape == WALL_SEGMENT) return (Path){.position = wall->from};
    const Vec3 at_start = vec3_add_scaled(wall->point, wall->velocity, sim->epoch.start.rounded);
    Path path = {.position = vec3_add_scaled(at_start, wall->velocity, sim->epoch.start.remainder + origin),
                 .velocity = wall->velocity};
    if (wall->amplitude != 0 && wall->frequency != 0)
        path.waves[path.wave_count++] = wave_of(sim, index, vec3_scale(wall->normal, wall->amplitude), origin);
    return path;
}

Path path_of(const Simulation *sim, uint32_t partner, double origin)
{
    if (!is_body(partner)) return wall_path(sim, partner - FIRST_WALL, origin);
    const Flight *flight = &sim->flights[partner];
    if (has_flag(sim, partner, BODY_FIXED)) return (Path){.position = flight->position};

    const Hold *hold = has_flag(sim, partner, BODY_HELD) ? sim->holds[partner] : NULL;
    const Vec3 acceleration = hold != NULL ? hold->acceleration : sim->setup->gravity;
    const double elapsed = origin - flight->time;
    const Vec3 mean_velocity = vec3_add_scaled(flight->velocity, acceleration, 0.5 * elapsed);
    Path path = {.position = vec3_add_scaled(flight->position, mean_velocity, elapsed),
                 .velocity = vec3_add_scaled(flight->velocity, acceleration, elapsed),
                 .acceleration = acceleration};
    if (hold != NULL && hold->sways) path.waves[path.wave_count++] = wave_of(sim, hold->sway_wall, hold->sway, origin);
    return path;
}

Body body_in_flight(const Simulation *sim, uint32_t body, double time)
{
    const Path path = path_of(sim, body, time);
    const PathPoint point = path.wave_count > 0 ? path_at(&path, 0) : (PathPoint){path.position, path.velocity};
    Body state = {.position = point.position,
                  .velocity = point.velocity,
                  .radius = radius_at(sim, body, time),
                  .mass = sim->shells[body].mass,
                  .id = body,
                  .kind = sim->kinds[body]};
    memcpy(state.image, sim->images[body], sizeof state.image);
    if (sim->spins) {
        const Rotation *rotation = &sim->rotations[body];
        state.spin = rotation->spin;
        state.angle = rotation->angle + (sim->dimension == 2 ? rotation->spin.z * (time - rotation->time) : 0);
    }
    return state;
}

Body body_in_box(const Simulation *sim, uint32_t body, double time)
{
    Body state = body_in_flight(sim, body, time);
    if (sim->extent > 0) wrap_into_box(&sim->setup->box, &state);
    return state;
}

ImpactBody impact_body_of(const Simulation *sim, uint32_t partner, Vec3 velocity, double time)
{
    ImpactBody party = {.velocity = velocity, .radius = radius_at(sim, partner, time)};
    if (!is_free(sim, partner)) return party;
    if (sim->spins) party.spin = sim->rotations[partner].spin;
    const Body body = {.radius = party.radius, .mass = sim->shells[partner].mass};
    const double inertia = sim->spins ? body_inertia(&body, kind_of(sim, partner), sim->dimension) : 0;
    party.inverse_mass = 1 / body.mass;
    party.inverse_inertia = inertia > 0 ? 1 / inertia : 0;
    return party;
}

void set_spin(Simulation *sim, uint32_t body, Vec3 spin, double time)
{
    if (!sim->spins) return;
    Rotation *rotation = &sim->rotations[body];
    if (sim->dimension == 2) rotation->angle += rotation->spin.z * (time - rotation->time);
    rotation->spin = spin;
    rotation->time = time;
}

ImpactLaw impact_law_at(const Simulation *sim, uint32_t body, uint32_t partner, Vec3 normal, double time)
{
    const ContactLaw *law = law_between(sim, body, partner);
    const double collapse_time = sim->setup->events.collapse_time;
    const bool recent =
        collapse_time > 0 && (time - sim->last_impacts[body] < collapse_time ||
                              (is_free(sim, partner) && time - sim->last_impacts[partner] < collapse_time));
    return (ImpactLaw){normal, growth_of(sim, body) + growth_of(sim, partner), recent ? 1 : law->restitution,
                       sim->dimension > 1 ? law->friction : 0};
}

void flag_flight(Simulation *sim, uint32_t body)
{
    const bool apart = sim->presses && has_flag(sim, body, BODY_FIXED | BODY_HELD);
    sim->flights[body].radius = copysign(sim->flights[body].radius, apart ? -1 : 1);
}
