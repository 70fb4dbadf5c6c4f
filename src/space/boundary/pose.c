#include "space/boundary/pose.h"

#include "math/elementary.h"
#include "math/scalar.h"

Decay decay_after(double rate, double time)
{
    enum { TERMS = 20 };
    const double x = rate * time;
    if (fabs(x) > 1) {
        const double left = portable_exp(-x), speed = (1 - left) / rate;
        return (Decay){(time - speed) / rate, speed, left};
    }
    /* The closed form cancels here, so this sums the series of 2 (exp(-x) - 1 + x) / x^2. */
    double series = 1;
    for (int k = x == 0 ? 0 : TERMS; k > 2; k--) series = 1 - x / k * series;
    const double speed_share = 1 - x * series / 2;
    return (Decay){series * time * time / 2, speed_share * time, 1 - x * speed_share};
}

void piston_advance(const Wall *wall, WallState *state, double load, double duration)
{
    const double acceleration = piston_acceleration(wall, state->speed, load);
    const Decay decay = decay_after(wall->drag / wall->mass, duration);
    state->offset += state->speed * duration + acceleration * decay.distance;
    state->speed += acceleration * decay.speed;
}

static WallPose piston_pose(const Wall *wall, WallState state)
{
    return (WallPose){.offset = vec3_scale(wall->normal, state.offset),
                      .velocity = vec3_scale(wall->normal, state.speed),
                      .acceleration = vec3_scale(wall->normal, piston_acceleration(wall, state.speed, 0)),
                      .pivot = wall->pivot,
                      .drag_rate = wall->drag / wall->mass};
}

static void add_shaking(WallPose *pose, const Wall *wall, double time)
{
    const Sinusoid shaking = {wall_stroke(wall), 2 * PI * wall->frequency, wall_phase(wall, time)};
    double sine, cosine;
    portable_sincos(shaking.phase, &sine, &cosine);
    pose->shaking = shaking;
    pose->offset = vec3_add_scaled(pose->offset, shaking.stroke, sine);
    pose->velocity = vec3_add_scaled(pose->velocity, shaking.stroke, shaking.angular_frequency * cosine);
    pose->acceleration = vec3_scale(shaking.stroke, -square(shaking.angular_frequency) * sine);
}

static void add_turning(WallPose *pose, double time)
{
    const Vec3 axis = vec3_unit(pose->spin);
    double sine, cosine;
    portable_sincos(vec3_length(pose->spin) * time, &sine, &cosine);
    pose->turned = true;
    for (int k = 0; k < 3; k++) pose->axes[k] = turn_about(vec3(k == 0, k == 1, k == 2), axis, sine, cosine);
}

WallPose wall_pose(const Wall *wall, const WallState *state, double time)
{
    if (wall_is_piston(wall)) return piston_pose(wall, state != NULL ? *state : wall_first_state(wall));
    WallPose pose = {.offset = vec3_scale(wall->velocity, time),
                     .velocity = wall->velocity,
                     .spin = wall->spin,
                     .pivot = wall->pivot};
    if (wall->amplitude != 0) add_shaking(&pose, wall, time);
    if (wall_turns_shape(wall)) add_turning(&pose, time);
    return pose;
}
