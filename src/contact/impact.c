#include "contact/impact.h"

Vec3 slip_velocity(const ImpactBody *a, const ImpactBody *b, Vec3 normal)
{
    const Vec3 relative = vec3_sub(a->velocity, b->velocity);
    const Vec3 turning = vec3_add(vec3_scale(a->spin, a->radius), vec3_scale(b->spin, b->radius));
    return vec3_sub(vec3_add_scaled(relative, normal, -vec3_dot(relative, normal)), vec3_cross(turning, normal));
}

static void push_apart(ImpactBody *a, ImpactBody *b, Vec3 impulse)
{
    a->velocity = vec3_add_scaled(a->velocity, impulse, a->inverse_mass);
    b->velocity = vec3_add_scaled(b->velocity, impulse, -b->inverse_mass);
}

void apply_normal_impulse(ImpactBody *a, ImpactBody *b, Vec3 normal, double impulse)
{
    push_apart(a, b, vec3_scale(normal, impulse));
}

void apply_tangential_impulse(ImpactBody *a, ImpactBody *b, Vec3 normal, Vec3 impulse)
{
    const Vec3 turn = vec3_cross(impulse, normal);
    a->velocity = vec3_add_scaled(a->velocity, impulse, a->inverse_mass);
    if (!b->on_rails) b->velocity = vec3_sub(b->velocity, vec3_scale(impulse, b->inverse_mass));
    a->spin = vec3_add_scaled(a->spin, turn, a->radius * a->inverse_inertia);
    b->spin = vec3_add_scaled(b->spin, turn, b->radius * b->inverse_inertia);
}

double driven_work(const ImpactBody *a, const ImpactBody *b, Vec3 impulse)
{
    return (b->inverse_mass == 0 ? vec3_dot(b->velocity, impulse) : 0) -
           (a->inverse_mass == 0 ? vec3_dot(a->velocity, impulse) : 0);
}

Vec3 within_friction_limit(Vec3 impulse, double limit)
{
    const double size = vec3_length(impulse);
    return size > limit ? vec3_scale(impulse, limit / size) : impulse;
}

void add_friction(ImpactBody *a, ImpactBody *b, const ImpactLaw *law, ImpactOutcome *outcome)
{
    const Vec3 slip = slip_velocity(a, b, law->normal);
    const double mobility = tangential_mobility(a, b);
    const Vec3 impulse =
        within_friction_limit(vec3_scale(slip, -1 / mobility), law->friction * outcome->normal_impulse);
    apply_tangential_impulse(a, b, law->normal, impulse);
    outcome->impulse = vec3_add(outcome->impulse, impulse);
    outcome->dissipated -= vec3_dot(impulse, vec3_add_scaled(slip, impulse, mobility / 2));
}

ImpactOutcome impact_resolve(ImpactBody *a, ImpactBody *b, const ImpactLaw *law)
{
    const double closing = closing_speed(a, b, law), e = law->restitution;
    const double stopping_impulse = closing / (a->inverse_mass + b->inverse_mass);
    ImpactOutcome outcome = {.normal_impulse = (1 + e) * stopping_impulse,
                             .dissipated = (1 - e * e) * stopping_impulse * closing / 2};
    outcome.impulse = vec3_scale(law->normal, outcome.normal_impulse);
    push_apart(a, b, outcome.impulse);
    if (law->friction > 0) add_friction(a, b, law, &outcome);
    outcome.work = driven_work(a, b, outcome.impulse) + law->growth * outcome.normal_impulse;
    return outcome;
}
