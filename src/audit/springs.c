/* The law of a spring contact, over one step. A step of velocity Verlet finds its forces from the velocities in its
 * middle, and those follow from its two ends. */
#include "audit/asked_law.h"
#include "audit/checks.h"
#include "audit/clump_parts.h"
#include "audit/cohesion.h"
#include "audit/deformation.h"
#include "audit/tolerances.h"

typedef struct {
    Party first, last;
    Vec3 velocity, spin; /* In the middle of the step. */
    double growth;
    double doubt; /* Of the velocity of a sphere that swings round its clump. */
} Mover;

typedef struct {
    Mover a, b;
    const ContactForce *first, *last; /* The first is NULL if the contact is new. */
    Separation separation;
    double mass, span;
    double round_off;      /* Of positions. */
    double doubt;          /* Of a surface's velocity, which is known at the step's end and not in its middle. */
    double imposed_change; /* What the box's flow and growth have made of the slip since the step before. */
    AskedLaw law;
    AskedSpring spring;
    double damping; /* The normal force for each unit of closing speed. */
} Probe;

static bool find_mover(const AuditWindow *window, const Setup *setup, const ContactForce *contact, int side,
                       Mover *mover)
{
    if (!contact_party(&window->first, setup, contact, side, &mover->first) ||
        !contact_party(&window->last, setup, contact, side, &mover->last))
        return false;
    const int64_t id = mover->last.id;
    const double span = window->last.time - window->first.time;
    const Vec3 from = mover->first.solid.centre, to = mover->last.solid.centre;
    const Vec3 travel = id < 0 ? shortest_image(&setup->box, vec3_sub(to, from)) : travel_in_flow(window, from, to);
    const bool is_driven = id < 0 && mover->first.yield == 0;
    mover->velocity = is_driven ? velocity_of_wall(&setup->walls[wall_index(id)], window->last.time - span / 2)
                                : vec3_scale(travel, 1 / span);
    if (id >= 0) {
        const Body *body = snapshot_find(&window->last, id);
        mover->velocity = vec3_sub(mover->velocity, loss_to_flow(window, mover->velocity));
        mover->growth = radius_rate(setup_kind(setup, body), body->radius, window->last.time);
        const double rate = vec3_length(mover->first.spin) + vec3_length(mover->last.spin) +
                            fabs(setup->box.shear_rate) + vec3_length(setup->box.strain_rate);
        if (contact->spheres[side] > 0) mover->doubt = square(rate) * body->radius * span;
    }
    mover->spin = mover->first.spin;
    if (mover->first.inertia == 0) return true;
    const BodyRecord *record = record_of(window, id);
    mover->spin = vec3_add_scaled(mover->spin, record->first.torque, span / 2 / mover->first.inertia);
    return true;
}

static Finding finding_of(const Probe *probe, FindingKind kind, double time, double seen, double expected)
{
    return (Finding){kind, time, {probe->last->a, probe->last->b}, seen, expected};
}

/* Hertz's law is the linear one with every force scaled by the radius of the contact. */
static double force_scale(const Setup *setup, const Probe *probe)
{
    const double a = probe->a.last.solid.radius, b = probe->b.last.solid.radius;
    const double radius = probe->last->b < 0 ? a : a * b / (a + b);
    switch (setup->spring.law) {
    case FORCE_LINEAR: break;
    case FORCE_HERTZ: return sqrt(greater(-probe->separation.gap, 0) * radius);
    }
    return 1;
}

/* Under the root in the dashpot that gives one restitution at every speed. */
static double damping_factor(ForceLaw law)
{
    switch (law) {
    case FORCE_LINEAR: break;
    case FORCE_HERTZ: return 5;
    }
    return 4;
}

static double normal_damping(const Setup *setup, const Probe *probe, double scale)
{
    if (!isnan(probe->spring.damping)) return probe->spring.damping * probe->mass * scale;
    const double ratio =
        damping_ratio_for(greater(probe->law.restitution, SPRING_LEAST_REBOUND), setup->spring.attraction);
    return ratio * sqrt(damping_factor(setup->spring.law) * probe->spring.stiffness * scale * probe->mass);
}

static Finding check_push(const Setup *setup, const Probe *probe, double time)
{
    const double overlap = -probe->separation.gap, stiffness = probe->spring.stiffness * force_scale(setup, probe);
    const double closing = vec3_dot(vec3_sub(probe->b.velocity, probe->a.velocity), probe->separation.normal) +
                           probe->a.growth + probe->b.growth;
    const double pushed = stiffness * overlap + probe->damping * closing;
    const double due = setup->spring.attraction ? pushed : greater(pushed, 0);
    const double slack = (SPRING_FORCE_TOLERANCE + probe->round_off / fabs(overlap)) *
                             (stiffness * fabs(overlap) + probe->damping * fabs(closing)) +
                         probe->damping * (probe->round_off / probe->span + probe->doubt);
    const double seen = probe->last->normal_force;
    return fabs(seen - due) > slack ? finding_of(probe, FINDING_SPRING_FORCE, time, seen, due) : (Finding){0};
}

/* The force is steep in the overlap as a neck is about to break, so it is found on either side of the round-off. A
 * steady pull that begins or ends within a step counts for the time that it acts. */
static Finding check_cohesion(const Setup *setup, const Probe *probe, double time)
{
    const double overlap = -probe->separation.gap, seen = probe->last->normal_force;
    const double closing = vec3_dot(vec3_sub(probe->b.velocity, probe->a.velocity), probe->separation.normal);
    const double doubt = probe->round_off / probe->span + probe->doubt;
    double due[2], slack = 0;
    for (int side = 0; side < 2; side++) {
        const double depth = overlap + (side == 0 ? -probe->round_off : probe->round_off);
        CohesiveForce law;
        if (!find_cohesive_force(setup, &probe->a.last, &probe->b.last, depth, probe->spring.stiffness, &law))
            return (Finding){0};
        if (side == 1 && -depth > law.range * (1 + SPRING_FORCE_TOLERANCE) && seen != 0)
            return finding_of(probe, FINDING_CONTACT_APART, time, -overlap, 0);
        const double damping = normal_damping(setup, probe, law.scale), pushed = law.push + damping * closing;
        const bool crosses = setup->spring.law == FORCE_LINEAR && depth <= (fabs(closing) + doubt) * probe->span;
        due[side] = (setup->spring.attraction ? pushed : greater(pushed, 0)) - law.pull;
        slack = greater(SPRING_FORCE_TOLERANCE * (fabs(law.push) + law.pull + damping * fabs(closing)) +
                            damping * doubt + (crosses ? law.pull / 2 : 0),
                        slack);
    }
    const bool is_right = fabs(seen - due[0]) <= slack + fabs(due[1] - due[0]);
    return is_right ? (Finding){0} : finding_of(probe, FINDING_SPRING_FORCE, time, seen, due[1]);
}

static Vec3 slip_of(Vec3 velocity, Vec3 rim, Vec3 normal)
{
    return vec3_across(vec3_sub(velocity, vec3_cross(rim, normal)), normal);
}

static Vec3 rims_of(const Probe *probe, Vec3 a_spin, Vec3 b_spin)
{
    return vec3_add_scaled(vec3_scale(a_spin, probe->a.last.solid.radius), b_spin, probe->b.last.solid.radius);
}

/* A linear spring adds its stiffness times the slip to the friction, up to the limit. One that was at the limit may
 * have kept more stretch than its force shows, so it need only add at least that. */
static Finding check_shear(const Probe *probe, double time)
{
    const Mover *a = &probe->a, *b = &probe->b;
    const Vec3 normal = probe->separation.normal;
    const Vec3 slip = slip_of(vec3_sub(a->velocity, b->velocity), rims_of(probe, a->spin, b->spin), normal);
    const Vec3 first_slip =
        slip_of(vec3_sub(a->first.velocity, b->first.velocity), rims_of(probe, a->first.spin, b->first.spin), normal);
    const double speed = vec3_length(slip);
    const double speed_change = 2 * vec3_length(vec3_sub(slip, first_slip)) + probe->doubt + probe->imposed_change;
    const double stiffness = isnan(probe->spring.tangential_stiffness) ? probe->spring.stiffness * 2 / 7
                                                                       : probe->spring.tangential_stiffness;
    const double damping =
        isnan(probe->spring.tangential_damping) ? probe->damping / 2 : probe->spring.tangential_damping * probe->mass;
    const Vec3 earlier = vec3_scale(probe->first->friction_force, probe->first->a == probe->last->a ? 1 : -1);
    const Vec3 trial = vec3_add_scaled(vec3_across(earlier, normal), slip, -stiffness * probe->span);
    if (!(speed > 0)) return (Finding){0};

    const double limit =
        (probe->last->slipping ? probe->law.friction : probe->law.static_friction) * fabs(probe->last->normal_force);
    const double unlimited = -vec3_dot(trial, slip) / speed,
                 seen = -vec3_dot(probe->last->friction_force, slip) / speed;
    const double due = lesser(unlimited, unlimited * lesser(limit * inverse_or_zero(vec3_length(trial)), 1));
    const double turn = turning_rate(&a->last, &b->last) * probe->span;
    const double slack = (SHEAR_TOLERANCE * speed + probe->doubt) * stiffness * probe->span +
                         2 * damping * (speed_change + 4 * turn * speed) +
                         (4 * turn + SHEAR_ROUND_OFF) * (vec3_length(earlier) + fabs(probe->last->normal_force)) +
                         (stiffness + damping / probe->span) * probe->round_off +
                         2 * SPRING_FORCE_TOLERANCE * vec3_length(earlier);
    const bool is_held =
        !probe->first->slipping && vec3_length(earlier) < probe->law.friction * fabs(probe->first->normal_force);
    if (seen >= due - slack && (!is_held || seen <= greater(unlimited, 0) + slack)) return (Finding){0};
    return finding_of(probe, FINDING_SHEAR_FORCE, time, seen, due);
}

/* Returns false where the law is not that of one plain spring: at two places, or by Hertz's law on a wall of balls. */
static bool follow_surface(const Setup *setup, Probe *probe)
{
    const Party *ball = &probe->a.last, *surface = &probe->b.last;
    const double speeds = top_speed(ball) + top_speed(surface);
    probe->b.velocity = probe->b.first.velocity = surface->velocity;
    probe->doubt = (surface->shaking + vec3_length(surface->spin) * speeds) * probe->span;
    const double neck = are_cohesive(setup, ball, surface) ? greater(-probe->last->overlap, 0) : 0;
    return !may_touch_twice(setup, ball, surface, 2 * speeds * probe->span + probe->round_off + neck) &&
           !(setup->spring.law == FORCE_HERTZ && surface->solid.wall->shape == WALL_BALLS);
}

/* A box that holds a pressure has new rates at each step. */
static void add_flow(const AuditWindow *window, const Box *box, Probe *probe)
{
    Mover *b = &probe->b;
    const Vec3 apart = vec3_sub(b->last.solid.centre, probe->a.last.solid.centre), flow = box_flow_across(box, apart);
    b->velocity = vec3_add(b->velocity, flow);
    b->first.velocity = vec3_add(b->first.velocity, flow);
    const Vec3 was_apart = vec3_add_scaled(apart, vec3_sub(b->velocity, probe->a.velocity), -probe->span);
    probe->imposed_change += vec3_length(vec3_sub(flow, box_flow_across(&window->first.box, was_apart)));
}

static Finding check_spring(const AuditWindow *window, const Setup *setup, const ContactForce *contact)
{
    Probe probe = {.last = contact, .span = window->last.time - window->first.time};
    if (!find_mover(window, setup, contact, 0, &probe.a) || !find_mover(window, setup, contact, 1, &probe.b))
        return (Finding){0};
    Party *a = &probe.a.last, *b = &probe.b.last;
    const double time = window->last.time;
    probe.separation = bring_together(setup, a, b);
    probe.round_off = position_round_off(a, b, time);
    probe.imposed_change = (vec3_length(a->spin) * probe.a.growth + vec3_length(b->spin) * probe.b.growth) * probe.span;
    if (contact->b >= 0) add_flow(window, &setup->box, &probe);
    const bool is_cohesive = are_cohesive(setup, a, b);
    if (!is_cohesive && probe.separation.gap > probe.round_off && contact->normal_force > 0)
        return finding_of(&probe, FINDING_CONTACT_APART, time, probe.separation.gap, 0);

    /* A new contact may have come at the end of a leap, and not of a step. */
    probe.first = find_same_contact(&window->first, contact);
    if (contact->stiffness == 0 || probe.first == NULL) return (Finding){0};
    if (b->solid.shape == SOLID_SURFACE && !follow_surface(setup, &probe)) return (Finding){0};
    probe.doubt += probe.a.doubt + probe.b.doubt;
    probe.mass = 1 / (normal_mobility(a) + normal_mobility(b));
    probe.law = asked_law(setup, a->material, b->material);
    probe.spring = asked_spring(setup, a->material, b->material);
    if (isnan(probe.spring.stiffness)) probe.spring.stiffness = contact->stiffness;
    if (is_cohesive) return check_cohesion(setup, &probe, time);
    probe.damping = normal_damping(setup, &probe, force_scale(setup, &probe));
    const Finding found = check_push(setup, &probe, time);
    const bool has_plain_shear = setup->dimension > 1 && setup->spring.law == FORCE_LINEAR &&
                                 probe.first->stiffness > 0 && window->first.time > 0 && !has_rolling_friction(setup) &&
                                 !has_clump(contact);
    return found.kind == FINDING_NONE && has_plain_shear ? check_shear(&probe, time) : found;
}

static bool pushes_off_wall(const ContactForce *contact)
{
    return contact->b < 0 && contact->normal_force > 0;
}

/* However the walls are cut, one place has one spring. A place that is just coming into view has a faint one. */
static Finding check_seam(const Snapshot *snapshot, const Setup *setup, const ContactForce *contact)
{
    for (const ContactForce *other = snapshot->contacts; other < contact; other++) {
        Party ball, walls[2];
        if (other->a != contact->a || other->spheres[0] != contact->spheres[0] || !pushes_off_wall(other) ||
            !contact_party(snapshot, setup, other, 0, &ball))
            continue;
        snapshot_party(snapshot, setup, other->b, &walls[0]);
        snapshot_party(snapshot, setup, contact->b, &walls[1]);
        const ContactForce *weaker = other->normal_force < contact->normal_force ? other : contact;
        const bool is_faint =
            weaker->normal_force < STEPPED_FORCE_TOLERANCE * (other->normal_force + contact->normal_force);
        if (is_faint || !is_one_place(setup, &ball, walls[0], walls[1], SOFT_CLEARANCE * ball.diameter)) continue;
        return (Finding){FINDING_SPRING_FORCE, snapshot->time, {weaker->a, weaker->b}, weaker->normal_force, 0};
    }
    return (Finding){0};
}

/* A neck between two bodies, or with a half-space, must not break while it is within its range. */
static Finding check_break(const AuditWindow *window, const Setup *setup, const ContactForce *contact)
{
    Party a, b;
    CohesiveForce law;
    if (!contact_party(&window->last, setup, contact, 0, &a) || !contact_party(&window->last, setup, contact, 1, &b) ||
        !are_cohesive(setup, &a, &b) || contact->stiffness == 0 ||
        (contact->b < 0 && b.solid.shape != SOLID_HALF_SPACE))
        return (Finding){0};
    for (const ContactForce *other = window->last.contacts; other < window->last.contacts + window->last.contact_count;
         other++)
        if (contact->b < 0 && other->a == contact->a && other->b < 0 && other->spheres[0] == contact->spheres[0])
            return (Finding){0};
    if (find_same_contact(&window->last, contact) != NULL) return (Finding){0};
    const double time = window->last.time, gap = bring_together(setup, &a, &b).gap;
    if (!find_cohesive_force(setup, &a, &b, -gap, contact->stiffness, &law) ||
        gap + position_round_off(&a, &b, time) >= law.range * (1 - SPRING_FORCE_TOLERANCE))
        return (Finding){0};
    return (Finding){FINDING_SPRING_FORCE, time, {contact->a, contact->b}, 0, law.push - law.pull};
}

void check_springs(const AuditWindow *window, const Judge *judge, Finding *first)
{
    for (size_t i = 0; i < window->last.contact_count && judge->span > 0; i++) {
        const ContactForce *contact = &window->last.contacts[i];
        Finding found = pushes_off_wall(contact) ? check_seam(&window->last, judge->setup, contact) : (Finding){0};
        if (found.kind == FINDING_NONE) found = check_spring(window, judge->setup, contact);
        finding_note(first, found);
    }
    for (size_t i = 0; i < window->first.contact_count && judge->span > 0 && judge->setup->spring.law == FORCE_HERTZ;
         i++)
        finding_note(first, check_break(window, judge->setup, &window->first.contacts[i]));
}
