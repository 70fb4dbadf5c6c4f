/* A body with one contact got from it all that its motion shows, over a window of any length. */
#include "audit/asked_law.h"
#include "audit/checks.h"
#include "audit/clump_parts.h"
#include "audit/cohesion.h"
#include "audit/islands.h"
#include "audit/tolerances.h"
#include "model/drive.h"

typedef struct {
    Party first, last, partner;
    const BodyRecord *record;
    Vec3 normal;  /* Towards the body, at the end. */
    Vec3 impulse; /* What the contact must have given. */
    double time, span;
    bool is_on_smooth_wall;
} Lone;

static Finding finding_of(const Lone *lone, FindingKind kind, double seen, double expected)
{
    return (Finding){kind, lone->time, {lone->last.id, lone->partner.id}, seen, expected};
}

static Vec3 normal_towards(const ContactForce *contact, int64_t id)
{
    return vec3_scale(contact->normal, contact->a == id ? 1 : -1);
}

/* A state within a long step of `spring` is extrapolated, and makes up the error at the step's end. Such a step is
 * under a radian of the contact's ringing. */
static double jump_of_stride(const Judge *judge, const Lone *lone)
{
    const Load *first = &lone->record->first, *last = &lone->record->last;
    if (judge->setup->model != MODEL_SPRING || first->soft_count + last->soft_count == 0) return 0;
    Party partner = lone->partner;
    const double overlap = fabs(bring_together(judge->setup, &lone->last, &partner).gap);
    return sqrt(lone->last.mass * greater(first->size, last->size) * overlap);
}

static double passing_speed(const Lone *lone)
{
    return greater(top_speed(&lone->first), top_speed(&lone->last)) + top_speed(&lone->partner);
}

/* A bound, in radians. Between the window's ends, a fall along the curve may have made the body faster. */
static double turn_of_normal(const Lone *lone)
{
    const Party *body = &lone->last, *partner = &lone->partner;
    if (partner->solid.shape == SOLID_HALF_SPACE) return 0;
    const double of_fall =
        sqrt(2 * vec3_length(body->acceleration) * inverse_or_zero(body->diameter + partner->diameter));
    if (body->solid.shape == SOLID_POLYGON || partner->solid.shape == SOLID_POLYGON)
        return (2 * passing_speed(lone) * inverse_or_zero(parties_diameter(body, partner)) + of_fall) * lone->span;
    return (greater(turning_rate(body, partner), turning_rate(&lone->first, partner)) + of_fall) * lone->span;
}

/* The impulse must push, as long as the normal has turned too little for friction to point away. On a plane or in a
 * sphere, it must lie in the cone of friction too, widened by that turn. */
static Finding check_push(const Judge *judge, const Lone *lone)
{
    const Setup *setup = judge->setup;
    const Party *body = &lone->last;
    const double turn = turn_of_normal(lone);
    const double friction = asked_law(setup, body->material, lone->partner.material).static_friction;
    if (turn > 1 / (1 + friction) || (setup->model == MODEL_SPRING && setup->spring.attraction)) return (Finding){0};
    const double pull = -vec3_dot(lone->impulse, lone->normal);
    const double weight = body->mass * (vec3_length(body->acceleration) + lone->partner.shaking);
    const double slack = MOTION_TOLERANCE * weight * lone->span + jump_of_stride(judge, lone) +
                         EXACT_FLIGHT_TOLERANCE * body->mass * passing_speed(lone);
    if (pull > slack) return finding_of(lone, FINDING_PULL, pull / lone->span, 0);
    const double across = vec3_length(vec3_across(lone->impulse, lone->normal)), limit = -pull * friction;
    const double widening = turn * (1 + friction) * vec3_length(lone->impulse);
    const bool is_outside =
        lone->is_on_smooth_wall && across > (1 + STEPPED_FORCE_TOLERANCE) * limit + widening + (1 + friction) * slack;
    return is_outside ? finding_of(lone, FINDING_OUTSIDE_CONE, across / lone->span, limit / lone->span) : (Finding){0};
}

static Vec3 slip_of(const Setup *setup, const Party *body, Party partner)
{
    const Vec3 normal = bring_together(setup, body, &partner).normal;
    const Vec3 point = vec3_add_scaled(body->solid.centre, normal, -body->solid.radius);
    return vec3_across(vec3_sub(velocity_at_point(body, point), partner.velocity), normal);
}

/* A ball that slides too fast to stop or turn aside in the window has met kinetic friction throughout. The listed
 * forces do not show that: those of `impulse` are of half a step. A spring needs time to load. */
static Finding check_slide(const Judge *judge, const Lone *lone)
{
    const Party *body = &lone->last;
    const double turn = turn_of_normal(lone), impulse = vec3_length(lone->impulse);
    if (judge->setup->model == MODEL_SPRING || turn > MOST_TURN) return (Finding){0};
    const Vec3 slip = slip_of(judge->setup, body, lone->partner);
    const AskedLaw law = asked_law(judge->setup, body->material, lone->partner.material);
    const double push = vec3_dot(lone->impulse, lone->normal), speed = vec3_length(slip);
    const double rolling = asked_spring(judge->setup, body->material, lone->partner.material).rolling_friction;
    const double most_change = (law.static_friction + rolling) * (push + turn * impulse) * tangential_mobility(body) +
                               (vec3_length(body->acceleration) + lone->partner.shaking) * lone->span +
                               turn * (passing_speed(lone) + speed);
    if (!(speed > 2 * most_change + EXACT_SLIP * passing_speed(lone))) return (Finding){0};

    const double against = -vec3_dot(lone->impulse, slip) / speed, due = law.friction * push;
    const double slack = square(most_change / speed) * due + (1 + law.friction) * (turn + MOTION_TOLERANCE) * impulse +
                         EXACT_FLIGHT_TOLERANCE * body->mass * passing_speed(lone);
    return against < due - slack ? finding_of(lone, FINDING_SLIDING_FRICTION, against / lone->span, due / lone->span)
                                 : (Finding){0};
}

/* The most friction that a spring which holds a body on a slope comes to need as it rings, or infinity if that is not
 * known. A soft contact is damped so that it holds whatever a hard one would. */
static double peak_of_spring(const Judge *judge, const Lone *lone, double need, double weight)
{
    const ContactForce *contact = lone->record->first.contact;
    const Party *body = &lone->first;
    const AskedLaw law = asked_law(judge->setup, body->material, lone->partner.material);
    const AskedSpring asked = asked_spring(judge->setup, body->material, lone->partner.material);
    if (contact == NULL || contact->slipping || judge->setup->spring.law != FORCE_LINEAR ||
        !isnan(asked.tangential_stiffness) || !isnan(asked.tangential_damping) || !isnan(asked.damping) ||
        asked.rolling_friction > 0)
        return INFINITY;
    const double overlap = -solid_separation(&body->solid, &lone->partner.solid).gap;
    const double closing = fabs(vec3_dot(vec3_sub(body->velocity, lone->partner.velocity), lone->normal));
    const bool was_laid_down =
        body->mass * square(closing) <= 2 * weight * overlap && contact->normal_force < 3 * weight;
    if (contact->stiffness == 0) return was_laid_down && need > law.friction * weight ? need : INFINITY;
    const double impedance = sqrt(contact->stiffness * body->mass);
    if (!(fabs(contact->normal_force - weight) + impedance * closing < (1 - SURE_HOLD) * weight)) return INFINITY;

    /* The friction rings about what is needed, with this share of the normal spring's impedance. */
    const double share = sqrt(2.0 / 7 / (body->mass * tangential_mobility(body)));
    const double damping =
        damping_ratio_for(greater(law.restitution, SPRING_LEAST_REBOUND), judge->setup->spring.attraction) / share;
    const Vec3 downhill = vec3_across(body->acceleration, lone->normal);
    const Vec3 friction = vec3_scale(contact->friction_force, contact->a == body->id ? 1 : -1);
    const double excess =
        vec3_length(vec3_add_scaled(friction, downhill, need * inverse_or_zero(vec3_length(downhill))));
    return need +
           sqrt(square(excess) +
                square(share * impedance * vec3_length(slip_of(judge->setup, body, lone->partner)) + damping * excess));
}

/* `gained` is the speed that the pull along the plane gives in the window. */
static bool began_to_slip(const Setup *setup, const Lone *lone, double gained)
{
    const double closing = vec3_dot(vec3_sub(lone->first.velocity, lone->partner.velocity), lone->normal);
    return vec3_length(slip_of(setup, &lone->first, lone->partner)) + fabs(closing) <=
               EXACT_FLIGHT_TOLERANCE * gained &&
           vec3_length(slip_of(setup, &lone->last, lone->partner)) > MOTION_TOLERANCE * gained;
}

/* On a plane, rolling takes a friction of I / (I + m r^2) of the pull along it, and more against rolling friction. */
static Finding check_hold(const Judge *judge, const Lone *lone)
{
    const Party *body = &lone->first;
    const AskedLaw law = asked_law(judge->setup, body->material, lone->partner.material);
    if (!lone->record->last.contact->slipping || !(law.static_friction > 0)) return (Finding){0};
    const double weight = -body->mass * vec3_dot(body->acceleration, lone->normal);
    const double pull = vec3_length(vec3_across(body->acceleration, lone->normal));
    const double rolling = asked_spring(judge->setup, body->material, lone->partner.material).rolling_friction;
    const double rim = body->mass * square(body->solid.radius), held = lesser(rolling * weight, body->mass * pull);
    const double need = (body->mass * pull * body->inertia + held * rim) / (body->inertia + rim);
    const bool is_spring = judge->setup->model == MODEL_SPRING;
    if (!is_spring && !began_to_slip(judge->setup, lone, pull * lone->span)) return (Finding){0};
    const double peak = is_spring ? peak_of_spring(judge, lone, need, weight) : need;
    const double limit = law.static_friction * weight;
    return peak < SURE_HOLD * limit ? finding_of(lone, FINDING_NEEDLESS_SLIP, need, limit) : (Finding){0};
}

/* The scale of how far a contact may turn without its full friction: a spring's overlap, or under `impulse` the travel
 * at a speed that one step could stop. */
static double give_of(const Judge *judge, const Lone *lone)
{
    if (judge->setup->model == MODEL_IMPULSE) return vec3_length(lone->last.acceleration) * judge->step * lone->span;
    return greater(-solid_separation(&lone->last.solid, &lone->partner.solid).gap, 0);
}

/* The change of spin that friction does not explain is due to rolling friction. */
static Finding check_rolling(const Judge *judge, const Lone *lone)
{
    const Party *body = &lone->last;
    const double radius = body->solid.radius, push = vec3_dot(lone->impulse, lone->normal);
    const AskedSpring asked = asked_spring(judge->setup, body->material, lone->partner.material);
    const double coefficient = asked.rolling_friction;
    const Vec3 first_roll = vec3_across(lone->first.spin, lone->normal), roll = vec3_across(body->spin, lone->normal);
    const Vec3 twist = vec3_add_scaled(vec3_scale(vec3_sub(body->spin, lone->first.spin), body->inertia),
                                       vec3_cross(lone->normal, lone->impulse), radius);
    const double overlap = give_of(judge, lone);
    const bool keeps_rolling = 2 * vec3_length(vec3_sub(roll, first_roll)) < vec3_length(roll) &&
                               radius * vec3_length(roll) * lone->span > ROLLING_TO_LOAD * coefficient * overlap;
    if (!keeps_rolling || judge->setup->spring.attraction || !isnan(asked.tangential_stiffness)) return (Finding){0};
    const double against = -vec3_dot(twist, roll) / vec3_length(roll), due = coefficient * radius * push;
    const double slack =
        SOFT_FRICTION_TOLERANCE * due +
        radius * (MOTION_TOLERANCE * vec3_length(lone->impulse) + coefficient * jump_of_stride(judge, lone)) +
        EXACT_FLIGHT_TOLERANCE * body->inertia * vec3_length(roll);
    return fabs(against - due) > slack
               ? finding_of(lone, FINDING_ROLLING_FRICTION, against / lone->span, due / lone->span)
               : (Finding){0};
}

/* Only twisting friction changes the spin about the normal. Its spring loads like that of rolling. */
static Finding check_twisting(const Judge *judge, const Lone *lone)
{
    const Setup *setup = judge->setup;
    const Party *body = &lone->last;
    const double radius = body->solid.radius, spin = vec3_dot(body->spin, lone->normal);
    const double coefficient = asked_twisting_friction(setup, body->material, lone->partner.material);
    const double slowing = (vec3_dot(lone->first.spin, lone->normal) - spin) * copysign(1, spin);
    const double overlap = give_of(judge, lone);
    const bool keeps_twisting =
        2 * fabs(slowing) < fabs(spin) && radius * fabs(spin) * lone->span > ROLLING_TO_LOAD * coefficient * overlap;
    const bool has_own_spring =
        !isnan(asked_spring(setup, body->material, lone->partner.material).tangential_stiffness);
    if (!keeps_twisting || setup->spring.attraction || has_own_spring) return (Finding){0};
    const double against = body->inertia * slowing, due = coefficient * radius * vec3_dot(lone->impulse, lone->normal);
    const double slack = SOFT_FRICTION_TOLERANCE * due + radius * coefficient * jump_of_stride(judge, lone) +
                         EXACT_FLIGHT_TOLERANCE * body->inertia * vec3_length(body->spin);
    return fabs(against - due) > slack
               ? finding_of(lone, FINDING_TWISTING_FRICTION, against / lone->span, due / lone->span)
               : (Finding){0};
}

/* One that the body is sure to touch at only one place: a plane, or for a ball a sphere that has no periodic copies. */
static bool is_smooth_wall(const Setup *setup, const Party *body, const Party *partner)
{
    const Wall *wall = partner->solid.wall;
    if (wall == NULL) return partner->solid.shape == SOLID_HALF_SPACE;
    return wall->shape == WALL_SPHERE && !wall_changes_place(wall) && body->solid.radius > 0 &&
           !has_periodic_axis(&setup->box);
}

/* At time 0 a hard model may not have listed the contact yet. */
static bool find_lone(const AuditWindow *window, const Setup *setup, size_t index, Lone *lone)
{
    const BodyRecord *record = &window->records[index];
    const int64_t id = window->last.bodies.items[index].id;
    if (record->last.count != 1 || record->first.count > 1 || record->has_impact || has_clump(record->last.contact))
        return false;
    if (kind_has_drive(setup_kind(setup, &window->last.bodies.items[index]))) return false;
    if (setup_has_table(setup) || is_tied(window, id, window->last.time)) return false;
    const int64_t partner = partner_in(record->last.contact, id);
    if (record->first.count == 1 ? partner_in(record->first.contact, id) != partner : window->first.time > 0)
        return false;
    *lone = (Lone){.record = record,
                   .normal = normal_towards(record->last.contact, id),
                   .time = window->last.time,
                   .span = window->last.time - window->first.time};
    if (!snapshot_party(&window->first, setup, id, &lone->first) ||
        !snapshot_party(&window->last, setup, id, &lone->last) ||
        !snapshot_party(&window->last, setup, partner, &lone->partner))
        return false;
    const Vec3 change = vec3_sub(lone->last.velocity, lone->first.velocity);
    lone->impulse = vec3_scale(vec3_add_scaled(change, lone->last.acceleration, -lone->span), lone->last.mass);
    lone->is_on_smooth_wall = is_smooth_wall(setup, &lone->last, &lone->partner);
    const bool has_plain_partner = lone->partner.solid.shape != SOLID_SURFACE || lone->is_on_smooth_wall;
    return has_plain_partner && lone->span > 0 && lone->last.mass > 0 &&
           lone->first.drag_rate + lone->last.drag_rate == 0;
}

static bool resists_rolling(const Setup *setup)
{
    return setup->model == MODEL_SPRING || (setup->model == MODEL_RIGID && has_rolling_friction(setup));
}

/* Under `impulse`, a ball that slides on the level may meet no rolling friction. */
static bool rolls_under_impulse(const Setup *setup, const Lone *lone)
{
    const ContactForce *first = lone->record->first.contact, *last = lone->record->last.contact;
    return setup->model == MODEL_IMPULSE && first != NULL && !first->slipping && !last->slipping;
}

static Finding check_lone(const Judge *judge, const Lone *lone)
{
    const Party *body = &lone->last;
    if (are_cohesive(judge->setup, body, &lone->partner)) return (Finding){0}; /* Its impulse tells no load. */
    const bool is_flat = lone->partner.solid.shape == SOLID_HALF_SPACE;
    const bool can_roll =
        judge->setup->dimension > 1 && body->solid.shape == SOLID_BALL && body->inertia > 0 && body->growth == 0;
    Finding found = check_push(judge, lone);
    if (found.kind == FINDING_NONE && can_roll && lone->is_on_smooth_wall) found = check_slide(judge, lone);
    if (!can_roll || !is_flat) return found;
    if (found.kind == FINDING_NONE && lone->partner.shaking == 0 && lone->partner.yield == 0)
        found = check_hold(judge, lone);
    if (found.kind == FINDING_NONE && (resists_rolling(judge->setup) || rolls_under_impulse(judge->setup, lone)))
        found = check_rolling(judge, lone);
    if (found.kind == FINDING_NONE && !model_is_exact(judge->setup->model) && judge->setup->dimension == 3)
        found = check_twisting(judge, lone);
    return found;
}

void check_lone_bodies(const AuditWindow *window, const Judge *judge, Finding *first)
{
    for (size_t i = 0; i < window->last.bodies.count && !judge->has_warned; i++) {
        Lone lone;
        if (!find_lone(window, judge->setup, i, &lone)) continue;
        const Finding found = check_lone(judge, &lone);
        if (found.kind != FINDING_NONE && was_alone(window, judge->setup, lone.last.id, lone.partner.id))
            finding_note(first, found);
    }
}
