/* A soft impact takes time, in which other forces act and the normal turns. It is checked as closely as that allows. */
#include "audit/asked_law.h"
#include "audit/cohesion.h"
#include "audit/impacts.h"
#include "audit/tolerances.h"
#include "math/scalar.h"

/* Friction is at its limit throughout if the slip is this many times what friction can take away. */
enum { GROSS_SLIP = 2 };

/* A disk yields so many times as much along its rim as across it, and a sphere 3.5 times. */
enum { MOBILITY_RATIO = 3 };

typedef struct {
    Vec3 normal, slip;
    double closing, parting;
    double disturbance; /* How much the speeds may have changed for other reasons. */
} SoftImpact;

/* The change of velocity that a push from outside the pair would give its lighter body. */
static double outside_push(const SeenImpact *impact)
{
    Vec3 impulse = vec3(0, 0, 0);
    for (int k = 0; k < 2; k++) {
        const Party *party = &impact->before[k];
        const Vec3 change = vec3_sub(impact->after[k].velocity, party->velocity);
        impulse =
            vec3_add_scaled(impulse, vec3_add_scaled(change, party->acceleration, -impact->duration), party->mass);
    }
    return vec3_length(impulse) * inverse_or_zero(lesser(impact->before[0].mass, impact->before[1].mass));
}

/* The acceleration from the parties' drives that their states before the impact do not show. */
static double unsteady_pull(const SeenImpact *impact)
{
    double pull = 0;
    for (int k = 0; k < 2; k++) {
        const Party *before = &impact->before[k], *after = &impact->after[k];
        const double torque = greater(vec3_length(before->torque), vec3_length(after->torque));
        pull += vec3_length(vec3_sub(after->acceleration, before->acceleration)) +
                torque * before->diameter / 2 * inverse_or_zero(before->inertia);
    }
    return pull;
}

static SoftImpact measure(const Setup *setup, SeenImpact *impact)
{
    const Party *a = &impact->before[0], *b = &impact->before[1];
    const Vec3 normal = bring_together(setup, a, &impact->before[1]).normal;
    const Vec3 last_normal = bring_together(setup, &impact->after[0], &impact->after[1]).normal;
    const Vec3 relative = vec3_sub(a->velocity, b->velocity),
               point = vec3_add_scaled(a->solid.centre, normal, -a->solid.radius);
    const double pull = vec3_length(vec3_sub(a->acceleration, b->acceleration)) + b->shaking +
                        a->drag_rate * top_speed(a) + b->drag_rate * top_speed(b) + unsteady_pull(impact);

    /* The state before an impact is worked back from the end of a step, which leaves out the drag in that step. */
    const double stale_drag =
        DRAG_IN_A_STRIDE * ((a->drag_rate > 0) * top_speed(a) + (b->drag_rate > 0) * top_speed(b));
    const double turn = vec3_length(vec3_sub(last_normal, normal));
    return (SoftImpact){.normal = normal,
                        .slip = vec3_across(vec3_sub(velocity_at_point(a, point), velocity_at_point(b, point)), normal),
                        .closing = -vec3_dot(relative, normal),
                        .parting =
                            vec3_dot(vec3_sub(impact->after[0].velocity, impact->after[1].velocity), last_normal),
                        .disturbance = pull * impact->duration + stale_drag + outside_push(impact) + impact->doubt +
                                       turn * (vec3_length(relative) + top_speed(a) + top_speed(b))};
}

/* The least share of its due that friction must have given, or 0 if that cannot be told. `to_stop` is the impulse that
 * would stop the slip, and `limit` the most that friction can give.
 * The spring that resists sliding soon reaches the limit in a fast slip. It stops a slow one or turns it round, if it
 * rings about as fast as the normal spring. Against a light piston it is too slow for that. */
static double least_share(const Setup *setup, const Party *a, const Party *b, double to_stop, double limit)
{
    const AskedSpring given = asked_spring(setup, a->material, b->material);
    if (!isnan(given.tangential_stiffness) || !isnan(given.tangential_damping) || !isnan(given.damping)) return 0;
    const double ratio = (tangential_mobility(a) + tangential_mobility(b)) / (normal_mobility(a) + normal_mobility(b));
    if (to_stop * lesser(ratio / MOBILITY_RATIO, 1) > GROSS_SLIP * limit) return 1;
    const bool grips =
        fabs(ratio - MOBILITY_RATIO) < 1 && setup->spring.law == FORCE_LINEAR && !has_rolling_friction(setup);
    return grips ? LEAST_GRIP : 0;
}

static void check_friction(const Setup *setup, const SeenImpact *impact, const SoftImpact *seen, double coarseness,
                           Finding *first)
{
    const Party *a = &impact->before[0], *b = &impact->before[1];
    const AskedLaw law = asked_law(setup, a->material, b->material);
    const Vec3 own_change = vec3_sub(impact->after[0].velocity, a->velocity);
    const Vec3 change = vec3_sub(own_change, vec3_sub(impact->after[1].velocity, b->velocity));
    const double mass = 1 / (1 / a->mass + inverse_or_zero(b->mass));
    const double push = vec3_dot(change, seen->normal) / (normal_mobility(a) + normal_mobility(b));
    const Vec3 friction = vec3_scale(vec3_across(b->mass > 0 ? change : own_change, seen->normal), mass);
    const double slip = vec3_length(seen->slip), against = -vec3_dot(friction, seen->slip) * inverse_or_zero(slip);
    const double share = SOFT_FRICTION_TOLERANCE + 4 * coarseness;
    const double slack = 2 * mass * seen->disturbance * (1 + law.static_friction) +
                         HARD_IMPACT_TOLERANCE * mass * (top_speed(a) + top_speed(b));
    if (vec3_length(friction) > (1 + share) * law.static_friction * push + slack)
        finding_note(first, impact_finding(impact, FINDING_IMPACT_FRICTION, against, law.static_friction * push));

    const double to_stop = greater(slip - seen->disturbance, 0) / (tangential_mobility(a) + tangential_mobility(b));
    const double due = lesser(law.friction * push, to_stop);
    const double least = (least_share(setup, a, b, to_stop, law.static_friction * push) - share) * due;
    if (least > 0 && against < least - slack)
        finding_note(first, impact_finding(impact, FINDING_IMPACT_FRICTION, against, due));
}

void check_soft_impact(const Judge *judge, SeenImpact *impact, Finding *first)
{
    const Setup *setup = judge->setup;
    put_free_party_first(impact);
    const Party *a = &impact->before[0], *b = &impact->before[1];
    if (a->mass == 0 || parties_diameter(a, b) == 0 || !(impact->duration > 0)) return;
    if (are_cohesive(setup, a, b)) return; /* It has no one restitution. Its force is checked step by step. */
    const SoftImpact seen = measure(setup, impact);
    const double round_off = POSITION_ROUND_OFF * (vec3_length(a->solid.centre) + a->diameter) / impact->duration;
    if (!(seen.closing > 4 * seen.disturbance + round_off / SOFT_RESTITUTION_TOLERANCE)) return;

    /* A scene that gives a damping has asked for no restitution. The step's error goes with the damping. */
    const double asked = asked_law(setup, a->material, b->material).restitution,
                 restitution = seen.parting / seen.closing;
    const bool is_damped = !isnan(asked_spring(setup, a->material, b->material).damping);
    const double coarseness = greater(judge->step / impact->duration, 1.0 / FEWEST_STEPS_IN_IMPACT);
    const double allowed = SOFT_RESTITUTION_TOLERANCE + 2 * (1 - asked) * coarseness + 20 * square(coarseness) +
                           2 * (seen.disturbance + round_off) / seen.closing;
    const double due = is_damped ? lesser(restitution, 1) : asked;
    if (fabs(restitution - due) > allowed)
        finding_note(first, impact_finding(impact, FINDING_RESTITUTION, restitution, due));
    if (setup->dimension > 1 && !setup->spring.attraction) check_friction(setup, impact, &seen, coarseness, first);
}
