/* Coulomb's law in a lasting contact: no pull, friction within its cone, and at the kinetic limit against a slip. */
#include "audit/asked_law.h"
#include "audit/checks.h"
#include "audit/clump_parts.h"
#include "audit/cohesion.h"
#include "audit/tolerances.h"
#include "math/scalar.h"

static double lighter_weight(const Party *a, const Party *b)
{
    const double weights[] = {a->mass * (vec3_length(a->acceleration) + a->table + b->shaking),
                              b->mass * (vec3_length(b->acceleration) + b->table)};
    return a->mass > 0 && b->mass > 0 ? lesser(weights[0], weights[1]) : weights[0] + weights[1];
}

/* How the surface of the first moves over that of the second. */
typedef struct {
    Vec3 slip;
    double closing;
    double turning;              /* Of the normal. */
    double speeds, acceleration; /* The scales of the motion around the contact. */
    double pressed_speed;        /* The same where there is no motion or weight, from the contact's force. */
} ContactMotion;

static ContactMotion motion_at(const Setup *setup, const Party *a, const Party *b, const ContactForce *force)
{
    const Vec3 point = vec3_add(a->solid.centre, shortest_image(&setup->box, vec3_sub(force->point, a->solid.centre)));
    const Vec3 relative = vec3_sub(velocity_at_point(a, point), velocity_at_point(b, point));
    const double acceleration = relative_acceleration_bound(a, b);
    return (ContactMotion){.slip = vec3_across(relative, force->normal),
                           .closing = -vec3_dot(relative, force->normal),
                           .turning = turning_rate(a, b),
                           .speeds = top_speed(a) + top_speed(b) + sqrt(acceleration * parties_diameter(a, b)),
                           .acceleration = acceleration,
                           .pressed_speed = sqrt(fabs(force->normal_force) * a->diameter * inverse_or_zero(a->mass))};
}

/* How fast the surfaces of a spring contact can ring while they stick. */
static double ringing_speed(const Setup *setup, const Party *a, const Party *b, double overlap,
                            const ContactMotion *motion, const ContactForce *force)
{
    if (!isnan(asked_spring(setup, a->material, b->material).tangential_stiffness) || are_cohesive(setup, a, b))
        return INFINITY;
    const double of_push =
        sqrt(fabs(force->normal_force * overlap) * (tangential_mobility(a) + tangential_mobility(b)));
    return MOST_RINGING * asked_law(setup, a->material, b->material).static_friction *
           (of_push + fabs(motion->closing));
}

/* The surfaces of a stepped model also move while they stick: a spring loads, or a solver has not converged. */
static bool surely_slips(const Judge *judge, const Party *a, const Party *b, double gap, const ContactMotion *motion,
                         const ContactForce *force)
{
    const double speed = vec3_length(motion->slip),
                 round_off = EXACT_SLIP * greater(motion->speeds, motion->pressed_speed);
    if (judge->step == 0) return speed - EXACT_SLIP * judge->link_speed > round_off;
    const double creep = greater(STEPPED_SLIP * motion->speeds, round_off);
    if (judge->setup->model == MODEL_IMPULSE)
        return (force->slipping || judge->fallbacks == 0) && speed > creep + 2 * motion->acceleration * judge->step;
    if (force->slipping) return speed > 0;
    return speed > creep && speed * judge->span > MOST_STRETCH * fabs(gap) &&
           speed > creep + ringing_speed(judge->setup, a, b, gap, motion, force);
}

/* As a share of the load. The friction of `impulse` is that of the last step, in which the normal has turned. */
static double friction_slack(const Judge *judge, const ContactMotion *motion, double static_friction)
{
    if (judge->step == 0) return EXACT_FORCE_TOLERANCE * greater(static_friction, 1);
    return STEPPED_FORCE_TOLERANCE * (static_friction + LEAST_STEPPED_FRICTION) + motion->turning * judge->step;
}

/* As a share of the load. On a curve, `events` finds a liftoff only to within one of its small steps. */
static double pull_slack(const Judge *judge)
{
    if (judge->step > 0) return STEPPED_FORCE_TOLERANCE;
    return judge->setup->model == MODEL_EVENTS ? MOTION_TOLERANCE : EXACT_FORCE_TOLERANCE;
}

/* Within a long step of `spring`, the forces are those of its start, so only a probe shows their gaps. */
static double widest_gap(const Judge *judge, const Party *a, const Party *b, double time)
{
    if (judge->setup->model == MODEL_SPRING || parties_diameter(a, b) == 0) return INFINITY;
    const double share = judge->step > 0 ? IMPULSE_CONTACT_GAP : allowed_overlap(judge);
    const double hop = (vec3_length(a->acceleration) + vec3_length(b->acceleration) + b->shaking) * square(judge->step);
    return share * parties_diameter(a, b) + position_round_off(a, b, time) + 2 * hop;
}

/* What limits the friction, or NaN where that is not known: beside another piece of wall, and in a step in which a
 * steady pull begins or ends. */
static double friction_load(const Judge *judge, const Party *a, const Party *b, double gap, const ContactForce *force)
{
    if (!are_cohesive(judge->setup, a, b)) return fabs(force->normal_force);
    CohesiveForce law;
    if (force->stiffness == 0 || !find_cohesive_force(judge->setup, a, b, force->overlap, force->stiffness, &law))
        return NAN;
    const double travel =
        (top_speed(a) + top_speed(b) + 2 * law.pull_off * judge->step * (normal_mobility(a) + normal_mobility(b))) *
        judge->step;
    if (judge->setup->spring.law == FORCE_LINEAR && -gap < 2 * travel) return NAN;
    return cohesive_load(judge->setup, &law, force->normal_force);
}

/* In all the run so far, it would not have moved the body by the round-off of its position. */
static bool is_negligible(const Party *a, const Party *b, double time, const ContactForce *force)
{
    const double size = fabs(force->normal_force) + vec3_length(force->friction_force);
    return time > 0 && size * square(time) < a->mass * position_round_off(a, b, time);
}

/* `force` is the sum over the points at which the two touch with one normal. */
static Finding check_contact(const Judge *judge, double time, Party a, Party b, const ContactForce *force)
{
    const Setup *setup = judge->setup;
    const AskedLaw law = asked_law(setup, a.material, b.material);
    const double gap = bring_together(setup, &a, &b).gap;
    if (force->normal_force > 0 && gap > widest_gap(judge, &a, &b, time))
        return (Finding){FINDING_CONTACT_APART, time, {a.id, b.id}, gap, 0};
    const double push = friction_load(judge, &a, &b, gap, force);
    if (judge->has_warned || isnan(push) || is_negligible(&a, &b, time, force)) return (Finding){0};
    const ContactMotion motion = motion_at(setup, &a, &b, force);
    const double round_off = HARD_IMPACT_TOLERANCE * a.mass * square(motion.speeds) * inverse_or_zero(a.diameter);
    const double friction = vec3_length(force->friction_force),
                 load = push + greatest_pull_off(setup, a.material, a.solid.radius) + lighter_weight(&a, &b) +
                        round_off + LINK_SHARE_OF_LOAD * judge->link_force +
                        EXACT_FORCE_TOLERANCE * atlas_summary(setup)->piston_force;
    const bool may_pull = setup->model == MODEL_SPRING && (setup->spring.attraction || are_cohesive(setup, &a, &b));
    if (!may_pull && force->normal_force < -load * pull_slack(judge) - round_off)
        return (Finding){FINDING_PULL, time, {a.id, b.id}, push, 0};

    const double slack = load * friction_slack(judge, &motion, law.static_friction) + round_off;
    if (friction > law.static_friction * push + slack)
        return (Finding){FINDING_OUTSIDE_CONE, time, {a.id, b.id}, friction, law.static_friction * push};
    if (setup->dimension == 1 || !surely_slips(judge, &a, &b, gap, &motion, force)) return (Finding){0};

    /* Stepped friction lags behind a slip that turns, and a spring that unloads can push along one. Friction that
     * keeps doing so gives energy, which the balances see. */
    const double against = -vec3_dot(force->friction_force, motion.slip) / vec3_length(motion.slip);
    const double seen = judge->step > 0 ? friction : against, due = law.friction * push;
    const bool may_be_static = judge->step > 0 && !force->slipping && seen > due;
    return fabs(seen - due) > slack && !may_be_static
               ? (Finding){FINDING_SLIDING_FRICTION, time, {a.id, b.id}, seen, due}
               : (Finding){0};
}

/* A force that acts beside a polygon turns it wrongly, and yet just as the listed forces say. */
static Finding check_place(const Judge *judge, double time, const Party *a, const Party *b, const ContactForce *force)
{
    if (judge->step == 0 || judge->fallbacks != 0 || a->solid.shape != SOLID_POLYGON || !(force->normal_force > 0))
        return (Finding){0};
    const Vec3 arm = shortest_image(&judge->setup->box, vec3_sub(force->point, a->solid.centre));
    const Solid point = {.shape = SOLID_BALL, .centre = vec3_add(a->solid.centre, arm)};
    const double gap = solid_separation(&point, &a->solid).gap;
    const double allowed = POLYGON_CONTACT_PLACE * a->diameter + fabs(force->overlap) +
                           (top_speed(a) + top_speed(b) + vec3_length(a->acceleration) * judge->step) * judge->step;
    return gap > allowed ? (Finding){FINDING_CONTACT_APART, time, {a->id, b->id}, gap, 0} : (Finding){0};
}

/* Checks the contact that begins at `*next`, and moves past it. Two faces that lie together are listed as neighbouring
 * points with one normal, and share their friction. */
static Finding check_next_contact(const Snapshot *snapshot, const Judge *judge, size_t *next)
{
    const ContactForce *first = &snapshot->contacts[*next];
    ContactForce sum = *first;
    for (++*next; *next < snapshot->contact_count; ++*next) {
        const ContactForce *point = &snapshot->contacts[*next];
        if (point->a != sum.a || point->b != sum.b || has_clump(point) ||
            vec3_dot(point->normal, sum.normal) < 1 - SAME_NORMAL_COSINE)
            break;
        sum.normal_force += point->normal_force;
        sum.friction_force = vec3_add(sum.friction_force, point->friction_force);
    }
    Party a, b;
    if (!contact_party(snapshot, judge->setup, &sum, 0, &a) || !contact_party(snapshot, judge->setup, &sum, 1, &b))
        return (Finding){0};
    const Finding found = check_place(judge, snapshot->time, &a, &b, first);
    return found.kind != FINDING_NONE ? found : check_contact(judge, snapshot->time, a, b, &sum);
}

static bool shows_too(const Snapshot *snapshot, const Judge *judge, const ContactForce *later, const Finding *found)
{
    const ContactForce *contact = find_same_contact(snapshot, later);
    return contact != NULL &&
           check_next_contact(snapshot, judge, &(size_t){contact - snapshot->contacts}).kind == found->kind;
}

static bool was_struck(const AuditWindow *window, int64_t id)
{
    const BodyRecord *record = record_of(window, id);
    return record != NULL && record->has_impact;
}

/* `impulse` can be out for a step as a contact changes. Under either stepped model, a jolt can start a slip
 * before the friction follows. Such faults must show at both ends of the window. */
static bool may_be_passing(const AuditWindow *window, const Judge *judge, const ContactForce *contact,
                           const Finding *found)
{
    const bool lags = judge->step > 0 && found->kind == FINDING_SLIDING_FRICTION && !contact->slipping;
    if (!lags && judge->setup->model != MODEL_IMPULSE) return false;
    return judge->span < FEWEST_STEPS_IN_FAULT * judge->step ||
           (lags && (was_struck(window, contact->a) || was_struck(window, contact->b))) ||
           !shows_too(&window->first, judge, contact, found);
}

void check_lasting_contacts(const AuditWindow *window, const Judge *judge, Finding *first)
{
    for (size_t i = 0; i < window->last.contact_count;) {
        const ContactForce *contact = &window->last.contacts[i];
        const Finding found = check_next_contact(&window->last, judge, &i);
        if (found.kind != FINDING_NONE && !may_be_passing(window, judge, contact, &found)) finding_note(first, found);
    }
}
