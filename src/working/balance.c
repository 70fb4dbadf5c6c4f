#include "working/balance.h"

#include "math/scalar.h"

static const ImpactBody *motion_of(const Collider *collider, int is_after)
{
    return is_after ? &collider->after : &collider->before;
}

void colliders_add(Colliders *colliders, Collider collider)
{
    if (colliders->count < MOST_LISTED) colliders->listed[colliders->count] = collider;
    colliders->count++;
    for (int k = 0; k < 2; k++) {
        const ImpactBody *motion = motion_of(&collider, k);
        colliders->top_speed = greater(vec3_length(motion->velocity), colliders->top_speed);
        if (!can_be_moved(&collider)) continue;
        double energy = collider_mass(&collider) * vec3_dot(motion->velocity, motion->velocity) / 2;
        if (can_be_turned(&collider)) energy += collider_inertia(&collider) * vec3_dot(motion->spin, motion->spin) / 2;
        colliders->momentum[k] = vec3_add_scaled(colliders->momentum[k], motion->velocity, collider_mass(&collider));
        colliders->energy[k] += energy;
        colliders->top_speed = greater(sqrt(2 * energy / collider_mass(&collider)), colliders->top_speed);
        colliders->top_momentum = greater(sqrt(2 * energy * collider_mass(&collider)), colliders->top_momentum);
    }
}

void colliders_tidy(Colliders *colliders)
{
    for (Collider *collider = colliders->listed; collider < colliders->listed + colliders_listed(colliders);
         collider++) {
        /* A heavy body's small speed still counts in the momentum. */
        const double speed = can_be_moved(collider)
                                 ? lesser(colliders->top_speed, colliders->top_momentum / collider_mass(collider))
                                 : colliders->top_speed;
        const double spin =
            can_be_turned(collider) ? speed * sqrt(collider_mass(collider) / collider_inertia(collider)) : 0;
        for (int k = 0; k < 2; k++) {
            ImpactBody *motion = k == 0 ? &collider->before : &collider->after;
            motion->velocity = vector_without_round_off(motion->velocity, speed);
            motion->spin = vector_without_round_off(motion->spin, spin);
        }
    }
    for (int k = 0; k < 2; k++)
        colliders->momentum[k] = vector_without_round_off(colliders->momentum[k], colliders->top_momentum);
}

static bool spins(const Collider *collider)
{
    return can_be_turned(collider) && !(vec3_is_zero(collider->before.spin) && vec3_is_zero(collider->after.spin));
}

void say_colliders(Working working, const Colliders *colliders, bool with_turning)
{
    Text *text = working.text;
    for (const Collider *collider = colliders->listed; collider < colliders->listed + colliders_listed(colliders);
         collider++) {
        if (!can_be_moved(collider) && vec3_is_zero(collider->before.velocity)) continue;
        begin_line_of(working, collider->id);
        if (can_be_moved(collider)) text_format(text, "m = %.6g kg; ", collider_mass(collider));
        text_format(text, "v = %s m/s", VECTOR_TEXT(working, collider->before.velocity));
        if (can_be_turned(collider) && (with_turning || spins(collider))) {
            if (collider->before.radius > 0) text_format(text, "; R = %.6g m", collider->before.radius);
            text_format(text, "; I = %.6g kg m^2; w = %s rad/s", collider_inertia(collider),
                        SPIN_TEXT(working, collider->before.spin));
        }
        text_format(text, "\n");
    }
    if (colliders->count > MOST_LISTED)
        text_say(text, "  and %lld more\n", (long long)(colliders->count - MOST_LISTED));
}

/* ---- What impulses do ---- */

bool motion_changes(const Collider *collider, bool of_spin)
{
    const Vec3 before = of_spin ? collider->before.spin : collider->before.velocity;
    const Vec3 after = of_spin ? collider->after.spin : collider->after.velocity;
    return (of_spin ? can_be_turned : can_be_moved)(collider) &&
           without_round_off(vec3_length(vec3_sub(after, before)), vec3_length(before) + vec3_length(after)) != 0;
}

void say_net_impulse(Working working, const Collider *collider, bool of_spin)
{
    if (!motion_changes(collider, of_spin)) return;
    begin_line_of(working, collider->id);
    if (of_spin)
        derive(working, NULL, "H = I (w' - w)", "N m s", "# x ($ - $)", collider_inertia(collider),
               collider->after.spin, collider->before.spin);
    else
        derive(working, NULL, "P = m (v' - v)", "N s", "# x (@ - @)", collider_mass(collider), collider->after.velocity,
               collider->before.velocity);
}

Arithmetic mean_by_mass(const Colliders *bodies, const Vec3 *values)
{
    Arithmetic mean = {0};
    for (size_t k = 0; k < bodies->count; k++)
        arithmetic_add(&mean, k == 0 ? "(# x @" : " + # x @", collider_mass(&bodies->listed[k]), values[k]);
    for (size_t k = 0; k < bodies->count; k++)
        arithmetic_add(&mean, k == 0 ? ") / (#" : " + #", collider_mass(&bodies->listed[k]));
    arithmetic_add(&mean, ")");
    return mean;
}

Vec3 derive_common_velocity(Working working, const char *label, const char *symbols, const Colliders *bodies)
{
    Vec3 velocities[MOST_TERMS];
    for (size_t k = 0; k < bodies->count; k++) velocities[k] = bodies->listed[k].before.velocity;
    const Arithmetic mean = mean_by_mass(bodies, velocities);
    return derive_from(working, label, symbols, "m/s", &mean).vector;
}

/* ---- Balances ---- */

static Vec3 derive_momentum(Working working, const Colliders *colliders, int is_after)
{
    Arithmetic sum = {0};
    for (size_t k = 0; k < colliders->count && colliders->count <= MOST_TERMS; k++) {
        const Collider *collider = &colliders->listed[k];
        const Vec3 velocity = motion_of(collider, is_after)->velocity;
        if (can_be_moved(collider) && !vec3_is_zero(velocity))
            arithmetic_add(&sum, " + # x @", collider_mass(collider), velocity);
    }
    if (sum.length == 0) arithmetic_add(&sum, "@", colliders->momentum[is_after]);
    return derive_from(working, is_after ? PHRASE("Momentum after") : PHRASE("Momentum before"), is_after ? "p'" : "p",
                       "kg m/s", &sum)
        .vector;
}

static double derive_energy(Working working, const Colliders *colliders, int is_after)
{
    Arithmetic sum = {0};
    for (size_t k = 0; k < colliders->count && colliders->count <= MOST_TERMS; k++) {
        const Collider *collider = &colliders->listed[k];
        const ImpactBody *motion = motion_of(collider, is_after);
        if (can_be_moved(collider) && !vec3_is_zero(motion->velocity))
            arithmetic_add(&sum, " + # x @^2 / 2", collider_mass(collider), motion->velocity);
        if (can_be_turned(collider) && !vec3_is_zero(motion->spin))
            arithmetic_add(&sum, " + # x $^2 / 2", collider_inertia(collider), motion->spin);
    }
    if (sum.length == 0) arithmetic_add(&sum, "#", colliders->count <= MOST_TERMS ? 0 : colliders->energy[is_after]);
    return derive_from(working, is_after ? PHRASE("Kinetic energy after") : PHRASE("Kinetic energy before"),
                       is_after ? "K'" : "K", "J", &sum)
        .number;
}

static bool has_obstacle(const Colliders *colliders)
{
    for (size_t k = 0; k < colliders_listed(colliders); k++)
        if (!can_be_moved(&colliders->listed[k])) return true;
    return false;
}

static void say_momentum(Working working, const Colliders *colliders)
{
    const Vec3 before = derive_momentum(working, colliders, false), after = derive_momentum(working, colliders, true);
    if (!vec3_is_zero(vector_without_round_off(vec3_sub(after, before), colliders->top_momentum)))
        derive(working, "Impulse from outside", "p' - p", "N s", "@ - @", after, before);
}

void say_balances(Working working, const Colliders *colliders, double work, double lost)
{
    text_say(working.text, "The balances:\n");
    /* The momentum of one body against a wall would only repeat its impulse. */
    if (colliders->count > 2 || (colliders->count == 2 && !has_obstacle(colliders))) say_momentum(working, colliders);
    const double before = derive_energy(working, colliders, false), after = derive_energy(working, colliders, true);
    if (without_round_off(isnan(work) ? after + lost - before : work, before + after) == 0)
        derive(working, "Energy lost", "Q = K - K'", "J", "# - #", before, after);
    else if (isnan(work))
        derive(working, "Energy gained from elsewhere", "W = K' + Q - K", "J", "# + # - #", after,
               without_round_off(lost, before + after), before);
    else
        derive(working, "Energy lost, with the work W done on them", "Q = K + W - K'", "J", "# + # - #", before, work,
               after);
}

void say_net_changes(Working working, Colliders *colliders, double lost)
{
    colliders_tidy(colliders);
    say_colliders(working, colliders, false);
    for (size_t k = 0; k < 2 * colliders_listed(colliders); k++)
        say_net_impulse(working, &colliders->listed[k / 2], k % 2 == 1);
    say_balances(working, colliders, NAN, lost);
}
