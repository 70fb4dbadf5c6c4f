#include "engines/impulse/walls.h"

#include "base/memory.h"
#include "engines/impulse/pieces.h"

/* An upper bound on the speed at which its shape moves. */
static double top_speed(const WallSet *set, size_t index)
{
    const Wall *wall = &set->walls[index];
    return wall_top_speed(wall, wall_turns_shape(wall) ? set->of_wall[index].lever : 0);
}

bool impulse_admit_walls(Stepper *stepper)
{
    const Setup *setup = stepper->setup;
    stepper->walls = allocate(setup->wall_count, sizeof *stepper->walls);
    stepper->wall_states = allocate(setup->wall_count, sizeof *stepper->wall_states);
    stepper->wall_impulses = allocate(setup->wall_count, sizeof *stepper->wall_impulses);
    if (stepper->walls == NULL || stepper->wall_states == NULL || stepper->wall_impulses == NULL ||
        setup->wall_set->piece_count > PIECE_MASK)
        return false;
    for (size_t w = 0; w < setup->wall_count; w++) {
        const Wall *wall = &setup->walls[w];
        WallMotion *own = &stepper->walls[w];
        *own = (WallMotion){.plain = wall->shape == WALL_HALF_SPACE && !wall_turns_shape(wall),
                            .moves = wall_moves(wall),
                            .spins = !vec3_is_zero(wall->spin),
                            .top_speed = top_speed(setup->wall_set, w),
                            .pose_times = {NAN, NAN},
                            .poses[0].pivot = wall->pivot};
        const Party party = party_of_wall(stepper, w);
        if (own->plain) impulse_add_party(stepper, &stepper->planes, party);
        if (wall_is_piston(wall)) {
            own->motion.inverse_mass = 1 / wall->mass;
            stepper->scales.heaviest = greater(wall->mass, stepper->scales.heaviest);
            impulse_add_party(stepper, &stepper->pistons, party);
        }
        if (own->plain) continue;
        stepper->scales.has_pieces = true;
        stepper->scales.has_thin_walls |= !setup->wall_set->pieces[setup->wall_set->of_wall[w].first_piece].solid;
        stepper->scales.piece_speed = greater(own->top_speed, stepper->scales.piece_speed);
    }
    return !stepper->out_of_memory;
}

void impulse_pose_walls(Stepper *stepper)
{
    for (size_t w = 0; stepper->scales.has_moving_walls && w < stepper->setup->wall_count; w++) {
        WallMotion *own = &stepper->walls[w];
        for (int end = 0; end < 2 && own->moves && own->motion.inverse_mass == 0; end++) {
            own->pose_times[end] = stepper->tally.time + end * stepper->span;
            own->poses[end] = wall_pose(&stepper->setup->walls[w], NULL, own->pose_times[end]);
        }
    }
}

const WallPose *impulse_pose(const Stepper *stepper, size_t wall, double time, WallPose *spare)
{
    const WallMotion *own = &stepper->walls[wall];
    if (!own->moves || time == own->pose_times[0]) return &own->poses[0];
    if (time == own->pose_times[1]) return &own->poses[1];
    *spare = wall_pose(&stepper->setup->walls[wall], &stepper->wall_states[wall], time);
    return spare;
}

Vec3 impulse_wall_lever(const Stepper *stepper, Pair pair, Vec3 normal, double time)
{
    const Body *body = &stepper->bodies.items[pair.a];
    WallPose spare;
    const WallPose *pose = impulse_pose(stepper, wall_number(stepper, pair.b), time, &spare);
    const Vec3 centre = vec3_sub(body->position, impulse_copy_shift(stepper, pair, pose));
    return pose_lever(pose, vec3_add_scaled(centre, normal, -body->radius));
}

ImpactBody impulse_wall_body(const Stepper *stepper, Pair pair, Vec3 normal, double time)
{
    const size_t index = wall_number(stepper, pair.b);
    const Wall *wall = &stepper->setup->walls[index];
    if (wall_is_piston(wall)) {
        return (ImpactBody){.velocity = vec3_scale(wall->normal, stepper->wall_states[index].speed),
                            .inverse_mass = 1 / wall->mass,
                            .on_rails = true};
    }
    const Vec3 velocity = wall_velocity_at(wall, time);
    if (!stepper->walls[index].spins) return (ImpactBody){.velocity = velocity};
    const Vec3 lever = impulse_wall_lever(stepper, pair, normal, time);
    return (ImpactBody){.velocity = vec3_add(velocity, vec3_cross(wall->spin, lever))};
}

Vec3 impulse_shape_velocity(const Stepper *stepper, Pair pair, double time)
{
    WallPose spare;
    const WallPose *pose = impulse_pose(stepper, wall_number(stepper, pair.b), time, &spare);
    if (!pose->turned) return pose->velocity;
    return vec3_add(pose->velocity, vec3_cross(pose->spin, impulse_wall_lever(stepper, pair, vec3(0, 0, 0), time)));
}

void impulse_load_wall(Stepper *stepper, Pair pair, Vec3 normal, double time, Vec3 impulse, double pressure)
{
    const size_t wall = wall_number(stepper, pair.b);
    WallState *state = &stepper->wall_states[wall];
    const Vec3 lever = impulse_wall_lever(stepper, pair, normal, time);
    stepper->wall_impulses[wall] += pressure;
    state->impulse = vec3_sub(state->impulse, impulse);
    state->angular_impulse = vec3_sub(state->angular_impulse, vec3_cross(lever, impulse));
}

/* Its energy is no part of the bodies', but it is a scale for their errors. */
void impulse_fly_piston(Stepper *stepper, size_t wall, double t)
{
    const WallState later = piston_at(stepper, wall, t);
    stepper->wall_states[wall].offset = later.offset;
    stepper->wall_states[wall].speed = later.speed;
    stepper->walls[wall].motion.clock = t;
    if (!stepper->walls[wall].motion.supported) return;
    stepper->peak_kinetic = greater(stepper->setup->walls[wall].mass * square(later.speed) / 2, stepper->peak_kinetic);
}
