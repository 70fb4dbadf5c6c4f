#include "engines/impulse/flight.h"

#include "engines/impulse/diagnostics.h"
#include "engines/impulse/forces.h"
#include "engines/impulse/scales.h"
#include "engines/impulse/tie_motion.h"
#include "engines/impulse/touch.h"
#include "engines/impulse/wall_pairs.h"
#include "engines/impulse/walls.h"
#include "space/geometry.h"

/* A body keeps its spin as it grows, so whatever grows it does work. */
static void grow(const Stepper *stepper, Party index, double t, Sums *sums)
{
    Body *body = &stepper->bodies.items[index];
    const BodyKind *kind = setup_kind(stepper->setup, body);
    const double before = inertia_of(stepper, index);
    body->radius += kind->growth * (t - stepper->motions[index].clock);
    if (kind->fixed) return;
    const double gained = inertia_of(stepper, index) - before;
    sums->work += gained * vec3_dot(body->spin, body->spin) / 2;
    sums->angular_impulse = vec3_add_scaled(sums->angular_impulse, body->spin, gained);
}

ALWAYS_INLINE void fly_parabola(const Stepper *stepper, Party index, double span, Sums *sums)
{
    Body *body = &stepper->bodies.items[index];
    const Vec3 acceleration = acceleration_of(stepper, index), gain = vec3_scale(acceleration, span);
    const Vec3 mean_velocity = vec3_add_scaled(body->velocity, gain, 0.5), impulse = vec3_scale(gain, body->mass);
    const Vec3 lever = vec3_add_scaled(body->position, body->velocity, span / 2);
    sums->kinetic_integral +=
        body->mass * span * (vec3_dot(mean_velocity, mean_velocity) + vec3_dot(gain, gain) / 12) / 2;
    sums->impulse = vec3_add(sums->impulse, impulse);
    sums->angular_impulse = vec3_add(sums->angular_impulse, vec3_cross(lever, impulse));
    if (stepper->scales.has.forces) sums->work += vec3_dot(force_on(stepper, index), mean_velocity) * span;
    body->position = vec3_add_scaled(body->position, mean_velocity, span);
    body->velocity = vec3_add(body->velocity, gain);
}

ALWAYS_INLINE void fly(const Stepper *stepper, Party index, double t, Sums *sums, const bool accelerates)
{
    Body *body = &stepper->bodies.items[index];
    const double span = t - stepper->motions[index].clock;
    if (accelerates) {
        fly_parabola(stepper, index, span, sums);
    } else {
        sums->kinetic_integral += body->mass * span * vec3_dot(body->velocity, body->velocity) / 2;
        body->position = vec3_add_scaled(body->position, body->velocity, span);
    }
    if (stepper->setup->dimension == 2) body->angle += body->spin.z * span;
}

/* Tests the flight from the body's clock to `t`, so that no sink is too thin to catch it. */
static void look_for_sinks(const Stepper *stepper, Party body, double t)
{
    const Approach end = path_at(stepper, body, t);
    const FlowPath path = {end.offset, end.velocity, end.acceleration, t - stepper->motions[body].clock};
    if (flow_path_enters_sink(stepper->setup, &path)) stepper->motions[body].entered_sink = true;
}

void impulse_fly(Stepper *stepper, Party body, double t)
{
    if (body < 0) {
        if (is_piston(stepper, body)) impulse_fly_piston(stepper, wall_number(stepper, body), t);
        return;
    }
    if (stepper->setup->sink_count > 0) look_for_sinks(stepper, body, t);
    if (is_tied(stepper, body))
        impulse_turn_arms(stepper, body,
                          vec3_scale(stepper->bodies.items[body].spin, t - stepper->motions[body].clock));
    if (stepper->scales.has.growth) grow(stepper, body, t, &stepper->sums);
    fly(stepper, body, t, &stepper->sums, stepper->scales.acceleration > 0);
    stepper->motions[body].clock = t;
}

ALWAYS_INLINE void fly_to_the_end(const Stepper *stepper, size_t first, size_t end, Sums *total, const bool accelerates)
{
    const double duration = stepper->duration;
    Sums sums = *total;
    for (size_t i = first; i < end; i++) {
        fly(stepper, (Party)i, duration, &sums, accelerates);
        stepper->motions[i].clock = 0;
        stepper->motions[i].version = 0;
    }
    *total = sums;
}

static void wrap_bodies(const Stepper *stepper, size_t first, size_t end)
{
    const Box *box = &stepper->setup->box;
    for (Body *body = &stepper->bodies.items[first]; body < &stepper->bodies.items[end]; body++) {
        bool inside = true;
        for (int k = 0; k < stepper->setup->dimension; k++) {
            inside &= (body->position.axis[k] >= box->min.axis[k]) & (body->position.axis[k] < box->max.axis[k]);
        }
        if (!inside) wrap_into_box(box, body);
    }
}

static void fly_share(Stepper *stepper, size_t first, size_t end, Share *share)
{
    for (size_t i = first; stepper->setup->sink_count > 0 && i < end; i++)
        look_for_sinks(stepper, (Party)i, stepper->duration);
    for (size_t i = first; stepper->scales.has.growth && i < end; i++)
        grow(stepper, (Party)i, stepper->duration, &share->sums);
    if (stepper->scales.acceleration > 0) {
        fly_to_the_end(stepper, first, end, &share->sums, true);
    } else {
        fly_to_the_end(stepper, first, end, &share->sums, false);
    }
    if (stepper->scales.periodic) wrap_bodies(stepper, first, end);
}

void impulse_fly_all(Stepper *stepper)
{
    if (has_ties(stepper)) impulse_turn_all_arms(stepper);
    impulse_share_out(stepper, stepper->bodies.count, BODY_SHARE, fly_share);
    for (size_t i = 0; i < stepper->escapees.count; i++) stepper->motions[stepper->escapees.items[i]].escaped = false;
    stepper->escapees.count = 0;
    for (size_t i = 0; i < stepper->pistons.count; i++) {
        impulse_fly(stepper, stepper->pistons.items[i], stepper->duration);
        Motion *motion = motion_of(stepper, stepper->pistons.items[i]);
        motion->clock = motion->version = 0;
    }
    impulse_forget_piston_neighbours(stepper);
}

static void drag_share(Stepper *stepper, size_t first, size_t end, Share *share)
{
    Sums *sums = &share->sums;
    for (size_t i = first; i < end; i++) {
        Body *body = &stepper->bodies.items[i];
        const BodyKind *kind = setup_kind(stepper->setup, body);
        const double speed = vec3_length(body->velocity);
        const double exposure = stepper->duration / 2 * stepper->motions[i].inverse_mass;
        const double linear = kind->linear_drag * exposure, quadratic = kind->quadratic_drag * speed * exposure;
        const double kept = speed_kept(linear, quadratic);
        const Vec3 impulse = vec3_scale(body->velocity, body->mass * (kept - 1));
        sums->dissipated += body->mass * square(speed) * (1 - square(kept)) / 2;
        sums->impulse = vec3_add(sums->impulse, impulse);
        sums->angular_impulse = vec3_add(sums->angular_impulse, vec3_cross(body->position, impulse));
        share->largest = greater(2 * (linear + quadratic), share->largest);
        body->velocity = vec3_scale(body->velocity, kept);
    }
}

/* Returns the greatest share of a speed that drag takes in a step. */
static double drag_pistons(Stepper *stepper)
{
    double stiffest = 0;
    for (size_t i = 0; i < stepper->pistons.count; i++) {
        const size_t index = wall_number(stepper, stepper->pistons.items[i]);
        const Wall *wall = &stepper->setup->walls[index];
        const double linear = wall->drag / wall->mass * stepper->duration / 2;
        stepper->wall_states[index].speed *= speed_kept(linear, 0);
        stiffest = greater(2 * linear, stiffest);
    }
    return stiffest;
}

void impulse_apply_drag(Stepper *stepper)
{
    const size_t shares = impulse_share_out(stepper, stepper->bodies.count, BODY_SHARE, drag_share);
    double stiffest = drag_pistons(stepper);
    for (size_t i = 0; i < shares; i++) stiffest = greater(stepper->shares[i].largest, stiffest);
    if (stiffest <= COARSE_DRAG || stepper->warned_of_drag) return;
    stepper->warned_of_drag = true;
    const double rate = greater(stiffest / stepper->scales.step, impulse_drag_rate(stepper));
    impulse_warn_of_coarse_drag(stepper->journal, stepper->scales.step, COARSE_DRAG / 5 / rate);
}
