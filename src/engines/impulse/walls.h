/* The walls during a run: where they are, how pistons move, and what the bodies have given them. */
#pragma once

#include "engines/impulse/stepper.h"

/* Returns false when out of memory. */
bool impulse_admit_walls(Stepper *stepper);

/* Works out the poses at both ends of the step, which most calls of impulse_pose ask for. */
void impulse_pose_walls(Stepper *stepper);

/* The result may point to `spare`. A piston's is that at its clock, whatever the time. */
const WallPose *impulse_pose(const Stepper *stepper, size_t wall, double time, WallPose *spare);

/* The other party of a pair with a wall, as the impact laws see it. The body and any piston must be at their clocks. */
ImpactBody impulse_wall_body(const Stepper *stepper, Pair pair, Vec3 normal, double time);

/* From the wall's pivot to where the body, which is at its clock, touches it. */
Vec3 impulse_wall_lever(const Stepper *stepper, Pair pair, Vec3 normal, double time);

/* The velocity of the wall's shape at the body's centre. A spin that leaves the shape as it is adds nothing. */
Vec3 impulse_shape_velocity(const Stepper *stepper, Pair pair, double time);

/* Books the reaction to an impulse on the body, of which `pressure` is the normal part. */
void impulse_load_wall(Stepper *stepper, Pair pair, Vec3 normal, double time, Vec3 impulse, double pressure);

/* ---- Pistons. They fly on parabolas and are dragged at the ends of a step, as bodies are. ---- */

static inline double piston_push(const Wall *wall)
{
    return wall->force / wall->mass;
}

/* Its offset and speed at `t`. */
static inline WallState piston_at(const Stepper *stepper, size_t wall, double t)
{
    const double flown = t - stepper->walls[wall].motion.clock, push = piston_push(&stepper->setup->walls[wall]);
    const WallState *now = &stepper->wall_states[wall];
    return (WallState){.offset = now->offset + (now->speed + push * flown / 2) * flown,
                       .speed = now->speed + push * flown};
}

void impulse_fly_piston(Stepper *stepper, size_t wall, double t);

/* What a piston gives a body through an impulse that changes its own velocity. */
static inline double piston_work(Vec3 impulse, const ImpactBody *before, const ImpactBody *after)
{
    return vec3_dot(impulse, vec3_add(before->velocity, after->velocity)) / 2;
}
