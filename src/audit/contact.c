/* Coulomb's law in a lasting contact: no pull, friction within its cone, and at the kinetic limit against a slip. */
#include "audit/asked_law.h"
#include "audit/laws.h"
#include "audit/tolerances.h"
#include "math/scalar.h"

static double lighter_weight(const Party *a, const Party *b)
{
    const double weights[] = {a->mass * (vec3_length(a->acceleration) + b->shaking),
                              b->mass * vec3_length(b->acceleration)};
    return a->mass > 0 && b->mass > 0 ? lesser(weights[0], weights[1]) : weights[0] + weights[1];
}

/* How the surface of the first moves over that of the second. */
typedef struct {
    Vec3 slip;
    double closing;
    double speeds, acceleration; /* The scales of the motion around the contact. */
} ContactMotion;

static ContactMotion motion_at(const Setup *setup, const Party *a, const Party *b, const ContactForce *force)
{
    const Vec3 point = vec3_add(a->solid.centre, shortest_image(&setup->box, vec3_sub(force->point, a->solid.centre)));
    const Vec3 relative = vec3_sub(velocity_at_point(a, point), velocity_at_point(b, point));
    const double acceleration = vec3_length(a->acceleration) + vec3_length(b->acceleration) + b->shaking;
    return (ContactMotion){.slip = part_across(relative, force->normal),
                           .closing = -vec3_dot(relative, force->normal),
                           .speeds = top_speed(a) + top_speed(b) + sqrt(acceleration * parties_diameter(a, b)),
                           .acceleration = acceleration};
}

/* The surfaces of a stepped model also move while they stick: a spring loads, or a solver has not converged. */
static bool surely_slips(const Judge *judge, const ContactMotion *motion, const ContactForce *force)
{
    const double speed = vec3_length(motion->slip);
    if (judge->step == 0) return speed > EXACT_SLIP * motion->speeds;
    return force->slipping && speed > STEPPED_SLIP * motion->speeds + 2 * motion->acceleration * judge->step;
}

/* The friction of a stepped model is that of the last step, in which the normal has turned. */
static double friction_slack(const Judge *judge, const ContactMotion *motion, double diameter, double static_friction)
{
    if (judge->step == 0) return EXACT_FORCE_TOLERANCE * greater(static_friction, 1);
    return STEPPED_FORCE_TOLERANCE * (static_friction + LEAST_STEPPED_FRICTION) +
           2 * motion->speeds * judge->step * inverse_or_zero(diameter);
}

Finding check_contact(const Judge *judge, double time, Party a, Party b, const ContactForce *force)
{
    const Setup *setup = judge->setup;
    const AskedLaw law = asked_law(setup, a.material, b.material);
    bring_together(setup, &a, &b);
    const ContactMotion motion = motion_at(setup, &a, &b, force);
    const double push = fabs(force->normal_force), friction = vec3_length(force->friction_force),
                 load = push + lighter_weight(&a, &b);
    const bool may_pull = setup->model == MODEL_SPRING && setup->spring.attraction;
    if (!may_pull && force->normal_force < -load * (judge->step > 0 ? STEPPED_FORCE_TOLERANCE : EXACT_FORCE_TOLERANCE))
        return (Finding){FINDING_PULL, time, {a.id, b.id}, push, 0};

    const bool load_is_steady = setup->model != MODEL_SPRING || fabs(motion.closing) <= STEADY_CLOSING * motion.speeds;
    const double slack = load * friction_slack(judge, &motion, parties_diameter(&a, &b), law.static_friction);
    if (!load_is_steady || judge->has_warned) return (Finding){0};
    if (friction > law.static_friction * push + slack)
        return (Finding){FINDING_OUTSIDE_CONE, time, {a.id, b.id}, friction, law.static_friction * push};
    if (setup->dimension == 1 || !surely_slips(judge, &motion, force)) return (Finding){0};

    /* Stepped friction lags behind a slip that turns, and a spring that unloads can push along one. Friction that
     * keeps doing so gives energy, which the balances see. */
    const double against = -vec3_dot(force->friction_force, motion.slip) / vec3_length(motion.slip);
    const double seen = judge->step > 0 ? friction : against, due = law.friction * push;
    return fabs(seen - due) > slack ? (Finding){FINDING_SLIDING_FRICTION, time, {a.id, b.id}, seen, due} : (Finding){0};
}
