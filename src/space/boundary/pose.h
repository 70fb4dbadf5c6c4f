/* Where a wall is at one instant, and how it moves. Its own frame is the world's at time 0. */
#pragma once

#include "model/wall.h"

/* A displacement of stroke sin(phase + angular_frequency t), with t counted from the present instant. */
typedef struct {
    Vec3 stroke;
    double angular_frequency, phase;
} Sinusoid;

/* A zeroed pose is that of a wall that stands still. */
typedef struct {
    Vec3 offset, velocity, acceleration; /* Of the pivot, from where it began. They include the shaking. */
    Vec3 spin, pivot;                    /* The pivot is in the wall's own frame. */
    Sinusoid shaking;
    double drag_rate; /* A piston's acceleration dies away as exp(-drag_rate t). */
    bool turned;      /* False if the spin leaves the shape as it is. Then the pieces need not turn, and do not. */
    Vec3 axes[3];     /* If it is turned, where its own axes point. */
} WallPose;

/* Only a piston needs its `state`, which must be that of `time`; NULL stands for its first. A piston's acceleration is
 * that from its own force and drag, to which an engine may add that from lasting contacts. */
WallPose wall_pose(const Wall *wall, const WallState *state, double time);

/* Along its normal, while bodies press on it with a normal force `load`. */
static inline double piston_acceleration(const Wall *wall, double speed, double load)
{
    return (wall->force - load - wall->drag * speed) / wall->mass;
}

/* Moves a piston on exactly, under a steady load. */
void piston_advance(const Wall *wall, WallState *state, double load, double duration);

/* What an acceleration that begins at 1 and dies away at `rate` has added after a time. */
typedef struct {
    double distance, speed, acceleration;
} Decay;

Decay decay_after(double rate, double time);

/* Turns a vector about a unit axis. */
static inline Vec3 turn_about(Vec3 vector, Vec3 axis, double sine, double cosine)
{
    const Vec3 along = vec3_scale(axis, vec3_dot(vector, axis));
    return vec3_add(along,
                    vec3_add_scaled(vec3_scale(vec3_sub(vector, along), cosine), vec3_cross(axis, vector), sine));
}

static inline Vec3 pose_vector_to_world(const WallPose *pose, Vec3 vector)
{
    if (!pose->turned) return vector;
    const Vec3 *axes = pose->axes;
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(axes[0], vector.x), axes[1], vector.y), axes[2], vector.z);
}

static inline Vec3 pose_vector_to_wall(const WallPose *pose, Vec3 vector)
{
    if (!pose->turned) return vector;
    return vec3(vec3_dot(pose->axes[0], vector), vec3_dot(pose->axes[1], vector), vec3_dot(pose->axes[2], vector));
}

static inline Vec3 pose_point_to_world(const WallPose *pose, Vec3 point)
{
    if (pose->turned) point = vec3_add(pose->pivot, pose_vector_to_world(pose, vec3_sub(point, pose->pivot)));
    return vec3_add(point, pose->offset);
}

static inline Vec3 pose_point_to_wall(const WallPose *pose, Vec3 point)
{
    point = vec3_sub(point, pose->offset);
    return pose->turned ? vec3_add(pose->pivot, pose_vector_to_wall(pose, vec3_sub(point, pose->pivot))) : point;
}

/* The rest take a point in the world. For a periodic copy of the wall, take the copy's shift off it first. */
static inline Vec3 pose_lever(const WallPose *pose, Vec3 point)
{
    return vec3_sub(vec3_sub(point, pose->offset), pose->pivot);
}

static inline Vec3 pose_velocity_at(const WallPose *pose, Vec3 point)
{
    return vec3_add(pose->velocity, vec3_cross(pose->spin, pose_lever(pose, point)));
}

/* The same, without a spin that leaves the shape as it is. */
static inline Vec3 shape_velocity_at(const WallPose *pose, Vec3 point)
{
    return pose->turned ? pose_velocity_at(pose, point) : pose->velocity;
}

static inline Vec3 pose_acceleration_at(const WallPose *pose, Vec3 point)
{
    return vec3_add(pose->acceleration, vec3_cross(pose->spin, vec3_cross(pose->spin, pose_lever(pose, point))));
}
