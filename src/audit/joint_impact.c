/* Works out an impact of a few round bodies by the law in docs/reference/events.md, with a plain method of its own:
 * each contact in turn gets the impulse that it lacks, until none lacks any. */
#include "audit/asked_law.h"
#include "audit/impacts.h"
#include "audit/tolerances.h"

enum { MOST_PARTIES = 8, MOST_POINTS = 12, MOST_SWEEPS = 12, MOST_PASSES = 200 };

/* Up to this friction, contacts that form no loop have only one answer. */
static const double most_sure_friction = 0.5;

/* Relative to the greatest speed. Whether a contact closes so slowly, or not at all, may be a matter of round-off. */
static const double doubtful_closing = 1e-9;

/* In diameters. Just above this `events` takes two to be apart, however little their positions here can show it. */
static const double surely_touching = 0.9e-12;

static const double convergence = 1e-11;

typedef struct {
    Party *a, *b;
    Vec3 normal;
    double friction;
    bool closes;
    double push; /* The impulses so far in this phase. */
    Vec3 friction_impulse;
} Point;

typedef struct {
    Party parties[MOST_PARTIES];
    Point points[MOST_POINTS];
    size_t party_count, point_count;
    double restitution;
    double speed, capture; /* The greatest speed, and that below which a contact may be made a lasting one. */
} Cluster;

static Vec3 relative_velocity(const Point *point)
{
    const Party *a = point->a, *b = point->b;
    const Vec3 rims = vec3_add_scaled(vec3_scale(a->spin, a->solid.radius), b->spin, b->solid.radius);
    return vec3_sub(vec3_sub(a->velocity, b->velocity), vec3_cross(rims, point->normal));
}

static void strike(const Point *point, Vec3 impulse)
{
    Party *a = point->a, *b = point->b;
    const Vec3 twist = vec3_cross(impulse, point->normal);
    a->velocity = vec3_add_scaled(a->velocity, impulse, inverse_or_zero(a->mass));
    b->velocity = vec3_add_scaled(b->velocity, impulse, -inverse_or_zero(b->mass));
    a->spin = vec3_add_scaled(a->spin, twist, a->solid.radius * inverse_or_zero(a->inertia));
    b->spin = vec3_add_scaled(b->spin, twist, b->solid.radius * inverse_or_zero(b->inertia));
}

/* These two return the change of speed that they made. */
static double stop_closing(Point *point)
{
    const double mobility = inverse_or_zero(point->a->mass) + inverse_or_zero(point->b->mass);
    const double more = greater(-vec3_dot(relative_velocity(point), point->normal) / mobility, -point->push);
    point->push += more;
    strike(point, vec3_scale(point->normal, more));
    return fabs(more) * mobility;
}

static double oppose_slip(Point *point)
{
    const double mobility = tangential_mobility(point->a) + tangential_mobility(point->b);
    const Vec3 slip = vec3_across(relative_velocity(point), point->normal);
    const Vec3 to_stop = vec3_add_scaled(point->friction_impulse, slip, -1 / mobility);
    const double limit = point->friction * point->push;
    const Vec3 in_cone = vec3_scale(to_stop, lesser(limit * inverse_or_zero(vec3_length(to_stop)), 1));
    const Vec3 more = vec3_sub(in_cone, point->friction_impulse);
    point->friction_impulse = in_cone;
    strike(point, more);
    return vec3_length(more) * mobility;
}

static bool solve_phase(Cluster *cluster, bool is_compression)
{
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        double change = 0;
        for (Point *point = cluster->points; point < cluster->points + cluster->point_count; point++) {
            if (point->closes && is_compression) change += stop_closing(point);
            if (point->closes && point->friction > 0) change += oppose_slip(point);
        }
        if (change <= convergence * cluster->speed) return true;
    }
    return false;
}

static double energy_of(const Cluster *cluster)
{
    double energy = 0;
    for (size_t k = 0; k < cluster->party_count; k++) energy += kinetic_energy(&cluster->parties[k]);
    return energy;
}

/* False too where the law would scale the rebound down, or add to it as friction has made a contact close again. */
static bool sweep(Cluster *cluster)
{
    const double energy = energy_of(cluster);
    if (!solve_phase(cluster, true)) return false;
    for (Point *point = cluster->points; point < cluster->points + cluster->point_count; point++) {
        point->push *= cluster->restitution;
        point->friction_impulse = vec3(0, 0, 0);
        strike(point, vec3_scale(point->normal, point->push));
    }
    if (!solve_phase(cluster, false)) return false;
    for (const Point *point = cluster->points; point < cluster->points + cluster->point_count; point++)
        if (point->closes && vec3_dot(relative_velocity(point), point->normal) < 0) return false;
    return energy_of(cluster) <= energy * (1 + convergence);
}

/* The root of a party's group. All that cannot move are one. */
static size_t group_of(const Cluster *cluster, const size_t *groups, const Party *party)
{
    size_t group = party->mass > 0 ? (size_t)(party - cluster->parties) : MOST_PARTIES;
    while (groups[group] != group) group = groups[group];
    return group;
}

static bool has_one_answer(const Cluster *cluster)
{
    size_t groups[MOST_PARTIES + 1];
    for (size_t k = 0; k <= MOST_PARTIES; k++) groups[k] = k;
    double friction = 0;
    bool has_loop = false;
    for (const Point *point = cluster->points; point < cluster->points + cluster->point_count; point++) {
        if (!point->closes) continue;
        const size_t a = group_of(cluster, groups, point->a), b = group_of(cluster, groups, point->b);
        has_loop |= a == b;
        groups[a] = b;
        friction = greater(point->friction, friction);
    }
    return friction == 0 || (friction <= most_sure_friction && !has_loop);
}

/* Returns how many close, or -1 if that is in doubt. Only bodies that nothing has struck yet can be surely at rest. */
static int mark_closing(Cluster *cluster)
{
    int count = 0;
    for (Point *point = cluster->points; point < cluster->points + cluster->point_count; point++) {
        const double closing = vec3_dot(vec3_sub(point->b->velocity, point->a->velocity), point->normal);
        const bool is_at_rest = vec3_is_zero(point->a->velocity) && vec3_is_zero(point->b->velocity);
        if (!is_at_rest && !(fabs(closing) > doubtful_closing * cluster->speed + cluster->capture)) return -1;
        *point = (Point){point->a, point->b, point->normal, point->friction, .closes = closing > 0};
        count += point->closes;
    }
    return count;
}

static bool solve(Cluster *cluster)
{
    for (int n = 0; n < MOST_SWEEPS; n++) {
        const int closing = mark_closing(cluster);
        if (closing <= 0) return closing == 0 && n > 0;
        if (!has_one_answer(cluster) || !sweep(cluster)) return false;
    }
    return false;
}

/* False if it is unsure whether the two touch, or their law is not the plain one of the rest. */
static bool add_point(Cluster *cluster, const Judge *judge, double time, Party *a, Party *b)
{
    Party image = *b;
    const Separation separation = bring_together(judge->setup, a, &image);
    const double diameter = parties_diameter(a, b), round_off = position_round_off(a, &image, time);
    if (separation.gap > EXACT_OVERLAP * diameter + round_off || a->mass + b->mass == 0) return true;
    const AskedLaw law = asked_law(judge->setup, a->material, b->material);
    if (cluster->point_count == 0) cluster->restitution = law.restitution;
    if (judge->setup->model == MODEL_EVENTS && separation.gap > surely_touching * diameter) return false;
    if (fabs(separation.gap) > round_off || round_off > convergence * 1e3 * diameter ||
        cluster->point_count == MOST_POINTS || law.restitution != cluster->restitution ||
        law.static_friction != law.friction)
        return false;
    cluster->capture = greater(100 * capture_speed(judge->step, a, b, 0), cluster->capture);
    cluster->points[cluster->point_count++] =
        (Point){a, b, separation.normal, judge->setup->dimension > 1 ? law.friction : 0, .closes = false};
    return true;
}

static bool gather(Cluster *cluster, const Judge *judge, const SeenImpact *impact)
{
    Party *parties = cluster->parties;
    for (size_t k = 0; k < impact->count; k++) {
        parties[k] = impact->before[k];
        if (parties[k].solid.shape == SOLID_POLYGON || parties[k].solid.shape == SOLID_SURFACE ||
            parties[k].growth > 0 || (parties[k].id >= 0 && parties[k].diameter == 0))
            return false;
        cluster->speed = greater(top_speed(&parties[k]), cluster->speed);
    }
    for (size_t i = 0; i < impact->count && parties[i].id >= 0; i++)
        for (size_t j = i + 1; j < impact->count; j++)
            if (!add_point(cluster, judge, impact->time, &parties[i], &parties[j])) return false;
    return true;
}

bool follows_the_joint_law(const Judge *judge)
{
    const Setup *setup = judge->setup;
    const bool has_own_rule =
        setup->model == MODEL_EVENTS && (setup->events.in_order || setup->events.collapse_time > 0);
    return judge->is_exact && !has_own_rule;
}

/* Each body must touch another party. */
static Finding check_touching(const Judge *judge, const SeenImpact *impact)
{
    for (size_t i = 0; i < impact->count && impact->before[i].id >= 0; i++) {
        const Party *body = &impact->before[i];
        if (body->diameter == 0) continue; /* A point has no size to measure a gap by. */
        Finding nearest = {FINDING_IMPACT_APART, impact->time, {body->id}, INFINITY, 0};
        for (size_t j = 0; j < impact->count && nearest.kind != FINDING_NONE; j++) {
            Party other = impact->before[j];
            const double gap = j == i ? INFINITY : bring_together(judge->setup, body, &other).gap;
            if (gap < nearest.seen)
                nearest = (Finding){FINDING_IMPACT_APART, impact->time, {body->id, other.id}, gap, 0};
            if (isnan(gap) || gap <= touching_gap(judge, body, &other, impact->time)) nearest.kind = FINDING_NONE;
        }
        if (nearest.kind != FINDING_NONE) return nearest;
    }
    return (Finding){0};
}

bool check_joint_impact(const Judge *judge, const SeenImpact *impact, Finding *first)
{
    if (impact->count > MOST_PARTIES || !follows_the_joint_law(judge)) return false;
    finding_note(first, check_touching(judge, impact));
    Cluster cluster = {.party_count = impact->count};
    if (!gather(&cluster, judge, impact) || !solve(&cluster)) return false;
    for (size_t k = 0; k < impact->count; k++) {
        const Party *due = &cluster.parties[k], *seen = &impact->after[k];
        const double off_by = vec3_length(vec3_sub(seen->velocity, due->velocity)) +
                              due->solid.radius * vec3_length(vec3_sub(seen->spin, due->spin));
        if (due->mass > 0 && off_by > 10 * HARD_IMPACT_TOLERANCE * cluster.speed + cluster.capture)
            finding_note(
                first, (Finding){FINDING_JOINT_IMPACT, impact->time, {due->id, cluster.parties[k == 0].id}, off_by, 0});
    }
    return true;
}
