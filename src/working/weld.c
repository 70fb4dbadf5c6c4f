#include "working/weld.h"

static Vec3 turned_left(Vec3 vector)
{
    return vec3(-vector.y, vector.x, 0);
}

static double derive_angular_momentum(Working working, const Colliders *bodies, const Vec3 *levers, bool is_after)
{
    Arithmetic sum = {0};
    for (size_t k = 0; k < bodies->count; k++) {
        const Collider *body = &bodies->listed[k];
        const ImpactBody *motion = is_after ? &body->after : &body->before;
        if (!vec3_is_zero(levers[k]) && !vec3_is_zero(motion->velocity))
            arithmetic_add(&sum, " + # x (@ x @)", collider_mass(body), levers[k], motion->velocity);
        if (can_be_turned(body) && !vec3_is_zero(motion->spin))
            arithmetic_add(&sum, " + # x $", collider_inertia(body), motion->spin);
    }
    if (sum.length == 0) arithmetic_add(&sum, "0");
    return derive_from(working, NULL, is_after ? "L'" : "L", "kg m^2/s", &sum).number;
}

static void derive_levers(Working working, const Colliders *bodies, const Vec3 *centres, Vec3 origin, Vec3 *levers)
{
    for (size_t k = 0; k < bodies->count; k++) {
        begin_line_of(working, bodies->listed[k].id);
        levers[k] = derive(working, NULL, "r = x - X", "m", "@ - @", centres[k], origin).vector;
    }
}

static void say_centres(Working working, const Colliders *bodies, const Vec3 *centres)
{
    for (size_t k = 0; k < bodies->count; k++)
        text_say(working.text, "  The centre of %s is at x = %s m\n", PARTY_NAME(working, bodies->listed[k].id),
                 VECTOR_TEXT(working, centres[k]));
}

static void say_pivot(Working working, const Pivot *pivot)
{
    text_say(working.text, "The impulse of link '%s' has no moment about its pin, so there %s is conserved:\n",
             pivot->link, "L = sum(m r x v + I w)");
    derive(working, "The pin", "X", "m", "@", pivot->place);
}

void say_balance_about_pivot(Working working, const Colliders *bodies, const Vec3 *centres, const Pivot *pivot)
{
    if (bodies->count > MOST_TERMS) return;
    Vec3 levers[MOST_TERMS];
    say_pivot(working, pivot);
    say_centres(working, bodies, centres);
    derive_levers(working, bodies, centres, pivot->place, levers);
    derive_angular_momentum(working, bodies, levers, false);
    derive_angular_momentum(working, bodies, levers, true);
}

/* ---- Ending as one ---- */

static double mass_of_all(const Colliders *bodies)
{
    double mass = 0;
    for (size_t k = 0; k < bodies->count; k++) mass += collider_mass(&bodies->listed[k]);
    return mass;
}

/* Whether they end turning at that spin about an origin with that velocity, and keep their angular momentum there. */
static bool end_turning(const Colliders *bodies, const Vec3 *centres, Vec3 origin, Vec3 velocity, double spin)
{
    double gained = 0, size = 0;
    for (size_t k = 0; k < bodies->count; k++) {
        const Collider *body = &bodies->listed[k];
        const Vec3 lever = vec3_sub(centres[k], origin);
        const Vec3 error = vec3_sub(body->after.velocity, vec3_add_scaled(velocity, turned_left(lever), spin));
        if (without_round_off(vec3_length(error), bodies->top_speed) != 0) return false;
        gained += collider_mass(body) * vec3_cross(lever, vec3_sub(body->after.velocity, body->before.velocity)).z;
        size += bodies->top_momentum * vec3_length(lever);
        if (!can_be_turned(body)) continue;
        if (!agrees(body->after.spin.z, spin)) return false;
        gained += collider_inertia(body) * (spin - body->before.spin.z);
    }
    return without_round_off(gained, size) == 0;
}

static void derive_turning(Working working, const Colliders *bodies, const Vec3 *levers, const Vec3 *velocity)
{
    const double momentum = derive_angular_momentum(working, bodies, levers, false);
    Arithmetic sum = {0};
    for (size_t k = 0; k < bodies->count; k++) {
        if (!vec3_is_zero(levers[k])) arithmetic_add(&sum, " + # x @^2", collider_mass(&bodies->listed[k]), levers[k]);
        if (can_be_turned(&bodies->listed[k])) arithmetic_add(&sum, " + #", collider_inertia(&bodies->listed[k]));
    }
    const double inertia =
        derive_from(working, PHRASE("Moment of inertia about it"), "I = sum(m |r|^2 + I)", "kg m^2", &sum).number;
    const double spin = derive(working, "Their common spin", "w' = L / I", "rad/s", "# / #", momentum, inertia).number;
    for (size_t k = 0; k < bodies->count; k++) {
        begin_line_of(working, bodies->listed[k].id);
        if (velocity == NULL)
            derive(working, NULL, "v' = w' (-ry, rx)", "m/s", "# x @", spin, turned_left(levers[k]));
        else
            derive(working, NULL, "v' = V + w' (-ry, rx)", "m/s", "@ + # x @", *velocity, spin, turned_left(levers[k]));
    }
}

bool say_common_motion(Working working, const Colliders *bodies, const Vec3 *centres, const Pivot *pivot)
{
    if (bodies->count < 2 || bodies->count > MOST_TERMS) return false;
    const double mass = mass_of_all(bodies);
    Vec3 origin = pivot != NULL ? pivot->place : vec3(0, 0, 0), velocity = {0}, levers[MOST_TERMS];
    double spin = 0;
    for (size_t k = 0; k < bodies->count; k++) {
        if (can_be_turned(&bodies->listed[k])) spin = bodies->listed[k].after.spin.z;
        if (pivot == NULL) origin = vec3_add_scaled(origin, centres[k], collider_mass(&bodies->listed[k]) / mass);
    }
    if (pivot == NULL) velocity = vec3_scale(bodies->momentum[0], 1 / mass);
    if (!end_turning(bodies, centres, origin, velocity, spin)) return false;

    say_colliders(working, bodies, spin != 0);
    if (pivot == NULL && spin == 0) {
        derive_common_velocity(working, PHRASE("They move as one"), "v' = sum(m v) / sum(m)", bodies);
        return true;
    }
    say_centres(working, bodies, centres);
    if (pivot != NULL) {
        say_pivot(working, pivot);
    } else {
        text_say(working.text, "Their centre of mass keeps its velocity, and about it %s is conserved:\n",
                 "L = sum(m r x v + I w)");
        velocity = derive_common_velocity(working, NULL, "V = sum(m v) / sum(m)", bodies);
        const Arithmetic mean = mean_by_mass(bodies, centres);
        origin = derive_from(working, NULL, "X = sum(m x) / sum(m)", "m", &mean).vector;
    }
    derive_levers(working, bodies, centres, origin, levers);
    derive_turning(working, bodies, levers, pivot == NULL ? &velocity : NULL);
    return true;
}
