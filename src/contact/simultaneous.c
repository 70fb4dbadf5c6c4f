#include "contact/simultaneous.h"

#include "contact/cluster_solver.h"
#include "contact/joint_impact.h"
#include "contact/tolerances.h"
#include "math/scalar.h"
#include <string.h>

/* Two orders give different outcomes if velocities differ by the first share of their change, plus the second of
 * their size. If these were smaller, what the sweeps leave would be reported as dependence on the order. */
#define ORDER_MATTERS 1e-7
#define ORDER_ROUND_OFF 1e-12

/* What SolverEffort counts for resolving one pair and looking at its neighbours again. */
enum { PASSES_PER_PAIR = 3 };

typedef enum {
    PASS_TOGETHER,
    PASS_IN_ORDER,
    PASS_TRIAL /* In order, and only to learn whether the order matters. */
} Pass;

/* One impact in progress. */
typedef struct {
    ClusterSolver *solver;
    Cluster *cluster;
    ClusterOutcome *outcome;
    double threshold; /* A pair that closes no faster does not approach. */
    double first_closing;
    size_t budget;      /* How many more times a pair may be resolved before the cap. */
    bool had_choice;    /* While pairs were taken one at a time, two approached at once. */
    size_t rough_pairs; /* How many have been resolved in groups with friction, which cost far more than others. */
    bool out_of_memory;
} Impact;

static double closing_of(const Cluster *cluster, const TouchingPair *pair)
{
    return closing_speed(&cluster->bodies[pair->a], &cluster->bodies[pair->b], &pair->law);
}

static bool can_move(const Cluster *cluster, const TouchingPair *pair)
{
    return cluster->bodies[pair->a].inverse_mass + cluster->bodies[pair->b].inverse_mass > 0;
}

/* The pair that set the impact off always counts, however slowly it closes. */
static bool approaches(const Impact *impact, uint32_t index)
{
    const TouchingPair *pair = &impact->cluster->pairs[index];
    const ImpactBody *a = &impact->cluster->bodies[pair->a], *b = &impact->cluster->bodies[pair->b];
    const double closing = closing_speed(a, b, &pair->law);
    if (!(closing > impact->threshold) || !can_move(impact->cluster, pair)) return false;
    return closing > closing_round_off(a, b, &pair->law) ||
           (impact->outcome->sweeps == 0 && closing == impact->first_closing);
}

static void book(Impact *impact, TouchingPair *pair, ImpactOutcome part)
{
    pair->outcome.impulse = vec3_add(pair->outcome.impulse, part.impulse);
    pair->outcome.normal_impulse += part.normal_impulse;
    pair->outcome.dissipated += part.dissipated;
    pair->outcome.work += part.work;
    impact->outcome->dissipated += part.dissipated;
    impact->outcome->work += part.work;
}

static double lossy_budget(const Cluster *cluster)
{
    return 200 * (double)cluster->pair_count + 2e4;
}

/* How many times a pair may be resolved before the cap. Elastic impacts end unless the bodies are wedged, so they get
 * room for every pair to meet every other. A trial only tells whether the order matters, so it gets far less. */
static size_t budget_of(const Cluster *cluster, bool is_trial)
{
    bool elastic = true;
    for (size_t i = 0; i < cluster->pair_count; i++) elastic &= cluster->pairs[i].law.restitution == 1;
    const double pairs = (double)cluster->pair_count;
    if (!elastic) return (size_t)lesser(lossy_budget(cluster) / (is_trial ? 16 : 1), 1e9);
    return (size_t)lesser(200 * pairs + 5e5 + lesser(square(pairs), 5e7), 1e9);
}

static Impact begin_impact(ClusterSolver *solver, Cluster *cluster, bool is_trial, ClusterOutcome *outcome)
{
    const size_t budget = budget_of(cluster, is_trial);
    Impact impact = {.solver = solver, .cluster = cluster, .outcome = outcome, .budget = budget};
    *outcome = (ClusterOutcome){0};
    for (size_t i = 0; i < cluster->pair_count; i++) {
        TouchingPair *pair = &cluster->pairs[i];
        pair->outcome = (ImpactOutcome){0};
        if (can_move(cluster, pair)) impact.first_closing = greater(closing_of(cluster, pair), impact.first_closing);
    }
    impact.threshold = RESIDUAL_CLOSING * impact.first_closing;
    return impact;
}

/* ---- One group ---- */

static void resolve_pair(Impact *impact, uint32_t index)
{
    TouchingPair *pair = &impact->cluster->pairs[index];
    ImpactBody *bodies = impact->cluster->bodies;
    book(impact, pair, impact_resolve(&bodies[pair->a], &bodies[pair->b], &pair->law));
}

static double group_restitution(const Projection *group)
{
    RestitutionMix mix = {0};
    for (const ProjectionRow *row = group->rows; row < group->rows + group->count; row++)
        restitution_mix_add(&mix, group->cluster->pairs[row->pair].law.restitution, row->impulse * row->closing);
    return restitution_mix_value(&mix);
}

static void apply_group(Impact *impact, const Projection *group, double e)
{
    for (size_t i = 0; i < group->count; i++) {
        const ProjectionRow *row = &group->rows[i];
        TouchingPair *pair = &impact->cluster->pairs[row->pair];
        ImpactBody *a = &impact->cluster->bodies[pair->a], *b = &impact->cluster->bodies[pair->b];
        ImpactOutcome part = {.normal_impulse = (1 + e) * row->impulse,
                              .dissipated = (1 - e * e) * row->impulse * row->closing / 2};
        part.impulse = vec3_scale(pair->law.normal, part.normal_impulse);
        part.work = driven_work(a, b, part.impulse) + pair->law.growth * part.normal_impulse;
        apply_normal_impulse(a, b, pair->law.normal, part.normal_impulse);
        book(impact, pair, part);
    }
}

static bool project(Impact *impact, Projection *group)
{
    const bool solved = projection_solve(group);
    impact->outcome->wedged |= !solved;
    if (group->stopped_short) impact->outcome->fallbacks |= fallback_bit(FALLBACK_UNFINISHED_PROJECTION);
    return solved;
}

/* Returns false if it has changed nothing: friction does not act, or the group must go without it. */
static bool resolve_with_friction(Impact *impact, const Projection *group, bool plastic)
{
    if (!friction_acts_in(group)) return false;
    RoughGroup *rough = &impact->solver->rough_group;
    const CoulombOutcome outcome = rough_group_resolve(rough, group, plastic, impact->threshold);
    impact->rough_pairs += group->count;
    impact->outcome->fallbacks |= rough->problem.fallbacks;
    impact->out_of_memory |= outcome == COULOMB_NO_MEMORY;
    if (outcome == COULOMB_INCONSISTENT) impact->outcome->fallbacks |= fallback_bit(FALLBACK_DROPPED_FRICTION);
    if (outcome != COULOMB_SOLVED) return false;

    /* Beside a fast slip, the solver cannot tell a slower approach than this from none. */
    impact->threshold = greater(rough->problem.tolerance, impact->threshold);
    for (size_t i = 0; i < group->count; i++)
        book(impact, &impact->cluster->pairs[group->rows[i].pair], rough->contacts[i].outcome);
    return true;
}

static void resolve_group(Impact *impact, Projection *group)
{
    if (group->count == 1) {
        resolve_pair(impact, group->rows[0].pair);
    } else if (!resolve_with_friction(impact, group, false) && project(impact, group)) {
        apply_group(impact, group, group_restitution(group));
    }
}

static void stop_all(Impact *impact, bool with_friction)
{
    ClusterSolver *solver = impact->solver;
    const Cluster *cluster = impact->cluster;
    for (size_t i = 0; i < cluster->pair_count; i++) {
        solver->states[i] = can_move(cluster, &cluster->pairs[i]) ? PAIR_WAITING : PAIR_IDLE;
    }
    for (uint32_t i = 0; i < cluster->pair_count; i++) {
        if (solver->states[i] != PAIR_WAITING) continue;
        Projection group = cluster_solver_group(solver, cluster, i);
        if (with_friction && resolve_with_friction(impact, &group, true)) continue;
        if (project(impact, &group)) apply_group(impact, &group, 0);
    }
}

/* ---- Sweeps ---- */

typedef void Enqueue(Impact *impact, uint32_t pair);

/* Only a pair that shares a body with one just resolved can have begun to approach. */
static void revisit_around(Impact *impact, uint32_t index, Enqueue *enqueue)
{
    const ClusterSolver *solver = impact->solver;
    const uint32_t ends[] = {impact->cluster->pairs[index].a, impact->cluster->pairs[index].b};
    for (int end = 0; end < 2; end++) {
        for (uint32_t k = solver->first_incident[ends[end]]; k < solver->first_incident[ends[end] + 1]; k++) {
            if (solver->states[solver->incident[k]] != PAIR_QUEUED) enqueue(impact, solver->incident[k]);
        }
    }
}

static void append_to_queue(Impact *impact, uint32_t pair)
{
    impact->solver->states[pair] = PAIR_QUEUED;
    impact->solver->queue[impact->solver->queue_length++] = pair;
}

/* Empties the queue, and returns how many of its pairs approach and now wait. */
static size_t pick_approaching(Impact *impact)
{
    ClusterSolver *solver = impact->solver;
    size_t count = 0;
    for (size_t i = 0; i < solver->queue_length; i++) {
        const uint32_t pair = solver->queue[i];
        solver->states[pair] = approaches(impact, pair) ? PAIR_WAITING : PAIR_IDLE;
        if (solver->states[pair] == PAIR_WAITING) solver->waiting[count++] = pair;
    }
    solver->queue_length = 0;
    return count;
}

static bool has_faded(const Impact *impact)
{
    const Cluster *cluster = impact->cluster;
    const size_t sweeps = impact->outcome->sweeps;
    if (impact->rough_pairs == 0 || !sweeps_have_faded(sweeps, cluster->pair_count, 0)) return false;
    double fastest = 0;
    for (const TouchingPair *pair = cluster->pairs; pair < cluster->pairs + cluster->pair_count; pair++) {
        if (can_move(cluster, pair)) fastest = greater(closing_of(cluster, pair), fastest);
    }
    impact->solver->effort.spent += cluster->pair_count / 4;
    return sweeps_have_faded(sweeps, cluster->pair_count, fastest / impact->first_closing);
}

/* Returns false at the cap, or once the sweeps have faded. */
static bool sweep_together(Impact *impact)
{
    ClusterSolver *solver = impact->solver;
    for (uint32_t i = 0; i < impact->cluster->pair_count; i++) append_to_queue(impact, i);
    for (size_t count; !impact->outcome->wedged && (count = pick_approaching(impact)) > 0; impact->outcome->sweeps++) {
        if (count > impact->budget || is_over_limit(&solver->effort)) return false;
        if (has_faded(impact) || (double)impact->rough_pairs > lossy_budget(impact->cluster)) return false;
        solver->effort.spent += PASSES_PER_PAIR * count;
        impact->budget -= count;
        for (size_t i = 0; i < count; i++) {
            if (solver->states[solver->waiting[i]] != PAIR_WAITING) continue;
            Projection group = cluster_solver_group(solver, impact->cluster, solver->waiting[i]);
            resolve_group(impact, &group);
        }
        for (size_t i = 0; i < count; i++) revisit_around(impact, solver->waiting[i], append_to_queue);
    }
    return true;
}

/* One at a time, the queue is a heap with the lowest index on top. */
static void push_if_approaching(Impact *impact, uint32_t pair)
{
    if (!approaches(impact, pair)) return;
    uint32_t *heap = impact->solver->queue;
    size_t slot = impact->solver->queue_length++;
    for (; slot > 0 && heap[(slot - 1) / 2] > pair; slot = (slot - 1) / 2) heap[slot] = heap[(slot - 1) / 2];
    heap[slot] = pair;
    impact->solver->states[pair] = PAIR_QUEUED;
}

static uint32_t pop_lowest(ClusterSolver *solver)
{
    uint32_t *heap = solver->queue;
    const size_t length = --solver->queue_length;
    const uint32_t lowest = heap[0], last = heap[length];
    size_t slot = 0;
    for (size_t child = 1; child < length; slot = child, child = 2 * slot + 1) {
        child += child + 1 < length && heap[child + 1] < heap[child];
        if (last < heap[child]) break;
        heap[slot] = heap[child];
    }
    heap[slot] = last;
    solver->states[lowest] = PAIR_IDLE;
    return lowest;
}

/* Returns false at the cap. */
static bool sweep_in_order(Impact *impact)
{
    for (uint32_t i = 0; i < impact->cluster->pair_count; i++) push_if_approaching(impact, i);
    while (impact->solver->queue_length > 0) {
        impact->had_choice |= impact->solver->queue_length > 1;
        const uint32_t pair = pop_lowest(impact->solver);
        if (!approaches(impact, pair)) continue;
        if (impact->budget-- == 0 || is_over_limit(&impact->solver->effort)) return false;
        impact->solver->effort.spent += PASSES_PER_PAIR;
        resolve_pair(impact, pair);
        impact->outcome->sweeps++;
        revisit_around(impact, pair, push_if_approaching);
    }
    return true;
}

/* Along one line, plastic sweeps only creep towards the projection, so it can be taken at once. */
static bool is_plastic_line(const Cluster *cluster)
{
    for (size_t i = 0; i < cluster->pair_count; i++) {
        const ImpactLaw *law = &cluster->pairs[i].law;
        const bool in_line = vec3_is_zero(vec3_cross(law->normal, cluster->pairs[0].law.normal));
        if (law->restitution != 0 || law->friction != 0 || !in_line) return false;
    }
    return cluster->pair_count > 1;
}

static void reverse_pairs(Cluster *cluster)
{
    for (size_t i = 0; i < cluster->pair_count / 2; i++) {
        const TouchingPair pair = cluster->pairs[i];
        cluster->pairs[i] = cluster->pairs[cluster->pair_count - 1 - i];
        cluster->pairs[cluster->pair_count - 1 - i] = pair;
    }
}

static bool resolve(ClusterSolver *solver, Cluster *cluster, Pass pass, ClusterOutcome *outcome, bool *had_choice)
{
    if (!cluster_solver_prepare(solver, cluster)) return false;
    Impact impact = begin_impact(solver, cluster, pass == PASS_TRIAL, outcome);
    if (is_plastic_line(cluster)) {
        stop_all(&impact, false);
        outcome->sweeps = 1;
    } else if (!(pass == PASS_TOGETHER ? sweep_together(&impact) : sweep_in_order(&impact))) {
        outcome->capped = !has_faded(&impact);
        outcome->fallbacks |= fallback_bit(outcome->capped ? FALLBACK_CAPPED_IMPACT : FALLBACK_FADED_IMPACT);
        stop_all(&impact, impact.rough_pairs > 0);
    }
    *had_choice = impact.had_choice;
    return !impact.out_of_memory;
}

carom_status cluster_resolve(ClusterSolver *solver, Cluster *cluster, SweepOrder order, ClusterOutcome *outcome,
                             Fault *fault)
{
    bool had_choice;
    if (order == SWEEP_IN_REVERSE) reverse_pairs(cluster);
    const bool resolved =
        resolve(solver, cluster, order == SWEEP_TOGETHER ? PASS_TOGETHER : PASS_IN_ORDER, outcome, &had_choice);
    if (order == SWEEP_IN_REVERSE) reverse_pairs(cluster);
    return resolved ? CAROM_OK : fail_memory(fault);
}

carom_status cluster_project(ClusterSolver *solver, Cluster *cluster, ClusterOutcome *outcome, Fault *fault)
{
    if (!cluster_solver_prepare(solver, cluster)) return fail_memory(fault);
    Impact impact = begin_impact(solver, cluster, false, outcome);
    stop_all(&impact, false);
    return CAROM_OK;
}

static bool outcomes_differ(const Cluster *cluster, const ImpactBody *one, const ImpactBody *other)
{
    double change = 0, difference = 0, speed = 0;
    for (size_t i = 0; i < cluster->body_count; i++) {
        const double spin_difference = one[i].radius * vec3_length(vec3_sub(one[i].spin, other[i].spin));
        difference = greater(vec3_length(vec3_sub(one[i].velocity, other[i].velocity)) + spin_difference, difference);
        change = greater(vec3_length(vec3_sub(one[i].velocity, cluster->bodies[i].velocity)), change);
        speed = greater(vec3_length(one[i].velocity), speed);
    }
    return difference > ORDER_MATTERS * change + ORDER_ROUND_OFF * speed;
}

carom_status cluster_compare_orders(ClusterSolver *solver, const Cluster *cluster, bool *differ,
                                    const ImpactBody **forward, const ImpactBody **reverse, Fault *fault)
{
    if (!cluster_solver_prepare(solver, cluster)) return fail_memory(fault);
    Cluster trial = {NULL, solver->trial_pairs, cluster->body_count, cluster->pair_count};
    memcpy(trial.pairs, cluster->pairs, cluster->pair_count * sizeof *trial.pairs);
    *forward = *reverse = solver->trial_bodies[0];

    /* The solver has room already, so these cannot fail. Without a choice, the second order is the first. */
    bool had_choice = true;
    for (int side = 0; side < 2 && had_choice; side++) {
        ClusterOutcome outcome;
        trial.bodies = memcpy(solver->trial_bodies[side], cluster->bodies, cluster->body_count * sizeof *trial.bodies);
        resolve(solver, &trial, PASS_TRIAL, &outcome, &had_choice);
        reverse_pairs(&trial);
        *reverse = trial.bodies;
    }
    *differ = outcomes_differ(cluster, *forward, *reverse);
    return CAROM_OK;
}
