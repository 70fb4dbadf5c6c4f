#include "contact/rough_group.h"

#include "base/memory.h"
#include "contact/joint_impact.h"
#include "math/scalar.h"
#include <string.h>

/* A solve with a matrix takes the cube of its rows. Beyond this many, relaxation is far cheaper. */
enum { MOST_MATRIX_ROWS = 96 };

/* For SolverEffort. The second is what posing and applying cost, and the fixed part of the solves. */
enum { OPERATIONS_PER_PASS = OPERATIONS_PER_EFFORT / PASSES_PER_EFFORT, PASSES_PER_CONTACT = 48 };

void rough_group_release(RoughGroup *rough)
{
    coulomb_release(&rough->problem);
    release(rough->contacts);
    release(rough->changes);
    release(rough->numbers);
}

static const TouchingPair *pair_of(const Projection *group, size_t index)
{
    return &group->cluster->pairs[group->rows[index].pair];
}

static double holding_friction(const TouchingPair *pair)
{
    return greater(pair->static_friction, pair->law.friction);
}

static Vec3 slip_of(const ImpactBody *bodies, const TouchingPair *pair)
{
    return slip_velocity(&bodies[pair->a], &bodies[pair->b], pair->law.normal);
}

bool friction_acts_in(const Projection *group)
{
    bool rough = false, in_line = true;
    for (size_t i = 0; i < group->count; i++) rough |= holding_friction(pair_of(group, i)) > 0;
    for (size_t i = 0; rough && in_line && i < group->count; i++) {
        const TouchingPair *pair = pair_of(group, i);
        in_line = vec3_is_zero(vec3_cross(pair->law.normal, pair_of(group, 0)->law.normal)) &&
                  vec3_is_zero(slip_of(group->cluster->bodies, pair));
    }
    return rough && !in_line;
}

/* ---- Between bodies and rows ---- */

/* The speeds of a contact's rows, growth aside. */
static void measure(const RoughGroup *rough, size_t index, const ImpactBody *bodies, double *rates)
{
    const TouchingPair *pair = pair_of(rough->group, index);
    const CoulombContact *contact = &rough->problem.contacts[index];
    const Vec3 slip = slip_of(bodies, pair);
    rates[contact->first_row] =
        vec3_dot(vec3_sub(bodies[pair->a].velocity, bodies[pair->b].velocity), pair->law.normal);
    for (size_t k = 0; k < friction_row_count(&rough->problem, contact); k++)
        rates[friction_row(contact) + k] = vec3_dot(slip, rough->contacts[index].tangents[k]);
}

/* Returns the whole impulse on the contact's first body. */
static Vec3 strike(const RoughGroup *rough, size_t index, const double *impulses, ImpactBody *bodies)
{
    const TouchingPair *pair = pair_of(rough->group, index);
    const CoulombContact *contact = &rough->problem.contacts[index];
    Vec3 friction = vec3(0, 0, 0);
    for (size_t k = 0; k < friction_row_count(&rough->problem, contact); k++)
        friction = vec3_add_scaled(friction, rough->contacts[index].tangents[k], impulses[friction_row(contact) + k]);
    apply_normal_impulse(&bodies[pair->a], &bodies[pair->b], pair->law.normal, impulses[contact->first_row]);
    apply_tangential_impulse(&bodies[pair->a], &bodies[pair->b], pair->law.normal, friction);
    return vec3_add_scaled(friction, pair->law.normal, impulses[contact->first_row]);
}

static uint32_t body_at(const Projection *group, size_t end)
{
    return end % 2 == 0 ? pair_of(group, end / 2)->a : pair_of(group, end / 2)->b;
}

static void respond(void *context, const double *impulses, double *rates)
{
    const RoughGroup *rough = context;
    const size_t count = rough->group->count;
    for (size_t end = 0; end < 2 * count; end++) {
        ImpactBody *change = &rough->changes[body_at(rough->group, end)];
        change->velocity = change->spin = vec3(0, 0, 0);
    }
    for (size_t i = 0; i < count; i++) strike(rough, i, impulses, rough->changes);
    for (size_t i = 0; i < count; i++) measure(rough, i, rough->changes, rates);
}

/* ---- Posing the problem ---- */

static bool is_planar(const Projection *group)
{
    for (size_t i = 0; i < group->count; i++) {
        const TouchingPair *pair = pair_of(group, i);
        if (pair->law.normal.z != 0 || slip_of(group->cluster->bodies, pair).z != 0) return false;
    }
    return true;
}

/* The first lies in the plane z = 0 if the normal does. */
static void find_tangents(Vec3 normal, Vec3 tangents[2])
{
    const Vec3 across = vec3_cross(fabs(normal.z) < 0.5 ? vec3(0, 0, 1) : vec3(1, 0, 0), normal);
    tangents[0] = vec3_scale(across, 1 / vec3_length(across));
    tangents[1] = vec3_cross(normal, tangents[0]);
}

static bool make_room(RoughGroup *rough)
{
    const Projection *group = rough->group;
    size_t rows = group->count;
    for (size_t i = 0; i < group->count; i++)
        rows += holding_friction(pair_of(group, i)) > 0 ? 1 + rough->problem.spatial : 0;
    return (rows <= MOST_MATRIX_ROWS ? coulomb_resize : coulomb_resize_without_matrix)(&rough->problem, rows) &&
           RESERVE(rough->contacts, rough->contact_capacity, group->count) &&
           RESERVE(rough->changes, rough->change_capacity, group->cluster->body_count) &&
           RESERVE(rough->numbers, rough->number_capacity, 3 * rows + group->cluster->body_count);
}

/* Friction is static where there is no slip to begin with. */
static void pose_contacts(RoughGroup *rough, bool plastic, double least_slip)
{
    CoulombProblem *problem = &rough->problem;
    const ImpactBody *bodies = rough->group->cluster->bodies;
    problem->contact_count = rough->group->count;
    for (size_t i = 0, row = 0; i < problem->contact_count; i++) {
        const TouchingPair *pair = pair_of(rough->group, i);
        CoulombContact *contact = &problem->contacts[i];
        const bool slips = vec3_length(slip_of(bodies, pair)) > least_slip;
        *contact = (CoulombContact){.first_row = (uint32_t)row,
                                    .normal_count = 1,
                                    .rough = holding_friction(pair) > 0,
                                    .friction = slips ? pair->law.friction : holding_friction(pair),
                                    .kinetic_friction = pair->law.friction,
                                    .restitution = plastic ? 0 : pair->law.restitution};
        find_tangents(pair->law.normal, rough->contacts[i].tangents);
        measure(rough, i, bodies, problem->free_rate);
        problem->free_rate[row] -= pair->law.growth;
        row += 1 + friction_row_count(problem, contact);
    }
    memset(problem->force, 0, problem->row_count * sizeof *problem->force);
}

/* The contacts of one body can add up to no more than their number times the response of each. */
static void bound_responses(RoughGroup *rough)
{
    static const ImpactBody nothing = {0};
    CoulombProblem *problem = &rough->problem;
    const Projection *group = rough->group;
    double *contacts_at = rough->numbers;
    for (size_t end = 0; end < 2 * group->count; end++) contacts_at[body_at(group, end)] = 0;
    for (size_t end = 0; end < 2 * group->count; end++) contacts_at[body_at(group, end)]++;
    memset(problem->response_bound, 0, problem->row_count * sizeof *problem->response_bound);
    problem->least_response = INFINITY;
    for (size_t end = 0; end < 2 * group->count; end++) {
        const uint32_t index = body_at(group, end);
        const ImpactBody *body = &group->cluster->bodies[index];
        const CoulombContact *contact = &problem->contacts[end / 2];
        problem->response_bound[contact->first_row] += contacts_at[index] * body->inverse_mass;
        for (size_t k = 0; k < friction_row_count(problem, contact); k++)
            problem->response_bound[friction_row(contact) + k] +=
                contacts_at[index] * tangential_mobility(body, &nothing);
        if (body->inverse_mass > 0) problem->least_response = lesser(body->inverse_mass, problem->least_response);
    }
}

static void pose_response(RoughGroup *rough)
{
    CoulombProblem *problem = &rough->problem;
    const Projection *group = rough->group;
    for (size_t end = 0; end < 2 * group->count; end++)
        rough->changes[body_at(group, end)] = group->cluster->bodies[body_at(group, end)];
    problem->product = respond;
    problem->context = rough;
    bound_responses(rough);
    for (size_t row = 0; problem->response != NULL && row < problem->row_count; row++) {
        problem->force[row] = 1;
        respond(rough, problem->force, problem->response + row * problem->row_count);
        problem->force[row] = 0;
        group->effort->spent += group->count;
    }
    group->effort->spent += PASSES_PER_CONTACT * group->count;
}

/* ---- Keeping its answer ---- */

/* The work of each impulse is its size times the mean of its row's speeds before and after. */
static void apply(RoughGroup *rough, const double *impulses)
{
    const CoulombProblem *problem = &rough->problem;
    ImpactBody *bodies = rough->group->cluster->bodies;
    double *before = rough->numbers + problem->row_count, *after = before + problem->row_count;
    for (size_t i = 0; i < problem->contact_count; i++) measure(rough, i, bodies, before);
    for (size_t i = 0; i < problem->contact_count; i++)
        rough->contacts[i].outcome.impulse = strike(rough, i, impulses, bodies);
    for (size_t i = 0; i < problem->contact_count; i++) {
        const TouchingPair *pair = pair_of(rough->group, i);
        const CoulombContact *contact = &problem->contacts[i];
        ImpactOutcome *outcome = &rough->contacts[i].outcome;
        measure(rough, i, bodies, after);
        outcome->normal_impulse = impulses[contact->first_row];
        outcome->dissipated = pair->law.growth * outcome->normal_impulse;
        outcome->work = outcome->dissipated + driven_work(&bodies[pair->a], &bodies[pair->b], outcome->impulse);
        for (size_t row = contact->first_row; row < friction_row(contact) + friction_row_count(problem, contact); row++)
            outcome->dissipated -= impulses[row] * (before[row] + after[row]) / 2;
    }
}

CoulombOutcome rough_group_resolve(RoughGroup *rough, const Projection *group, bool plastic, double least_slip)
{
    CoulombProblem *problem = &rough->problem;
    SolverEffort *effort = group->effort;
    rough->group = group;
    problem->fallbacks = 0;
    problem->spatial = !is_planar(group);
    if (!make_room(rough)) return COULOMB_NO_MEMORY;
    pose_contacts(rough, plastic, least_slip);
    pose_response(rough);
    if (is_over_limit(effort)) return COULOMB_TOO_HARD;

    const uint64_t passes_left = effort->limit - effort->spent;
    problem->most_operations =
        passes_left < UINT64_MAX / OPERATIONS_PER_PASS ? (passes_left + 1) * OPERATIONS_PER_PASS : 0;
    problem->operations = 0;
    problem->rate_scale = 0;
    problem->harmless_rate = least_slip / 4;
    double restitution;
    const CoulombOutcome outcome = joint_impact(problem, rough->numbers, &restitution);
    effort->spent += problem->operations / OPERATIONS_PER_PASS;
    if (outcome == COULOMB_SOLVED) apply(rough, rough->numbers);
    return outcome;
}
