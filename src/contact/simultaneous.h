/* An impact among many touching round bodies (Smith et al. 2012, with restitution in each sweep).
 *
 * Each sweep takes the contacts that approach, and resolves each coupled group of them by the law of joint_impact.h.
 * Without friction that is a projection of the velocities onto "none approaches", continued by the restitution. It does
 * not depend on the order of bodies, keeps symmetry and adds no energy. A sweep costs only what its contacts do, so a
 * pulse crosses a chain in linear time. */
#pragma once

#include "base/fault.h"
#include "contact/impact.h"
#include "model/fallbacks.h"

typedef struct {
    uint32_t a, b; /* Indices of bodies. Those that cannot move do not couple their contacts. */
    ImpactLaw law;
    double
        static_friction;   /* Among several pairs, it holds one that does not slip. Less than `law`'s counts as that. */
    bool bilateral;        /* For cluster_project: the pair may neither close nor part, and its impulse may pull. */
    ImpactOutcome outcome; /* Set by the solver: the sum over all sweeps. */
} TouchingPair;

typedef struct {
    ImpactBody *bodies;
    TouchingPair *pairs; /* Every touching pair, whether it approaches or not. */
    size_t body_count, pair_count;
} Cluster;

typedef enum {
    SWEEP_TOGETHER,
    SWEEP_IN_ORDER,  /* One pair at a time, always the first in the list that approaches. */
    SWEEP_IN_REVERSE /* The same from the end of the list. */
} SweepOrder;

typedef struct {
    size_t sweeps;
    bool capped; /* The sweeps did not end, and a plastic projection over all pairs finished the impact. */
    bool wedged; /* No velocities satisfy the contacts: moving walls or growth crush the bodies. */
    double dissipated, work;
    FallbackSet fallbacks; /* For the caller to count, if it keeps the outcome. */
} ClusterOutcome;

/* Scratch space that is kept between impacts. No impact depends on the ones before it. */
typedef struct ClusterSolver ClusterSolver;

ClusterSolver *cluster_solver_create(void);
void cluster_solver_destroy(ClusterSolver *solver);

/* Starts a new count of the solver's work, in the units of Tally.effort. Once the count passes `limit`, every call
 * returns early with an answer that adds no energy but is unfinished. A new solver has no limit. */
void cluster_solver_start_count(ClusterSolver *solver, uint64_t limit);
uint64_t cluster_solver_effort(const ClusterSolver *solver);

/* Changes the velocities and spins so that no pair approaches faster than round-off. Fails only for memory. */
carom_status cluster_resolve(ClusterSolver *solver, Cluster *cluster, SweepOrder order, ClusterOutcome *outcome,
                             Fault *fault);

/* Whether taking the pairs one at a time, in order and in reverse, gives two outcomes. Call it before
 * cluster_resolve; it leaves the cluster alone. `*forward` and `*reverse` point to the bodies as each order
 * leaves them, until the solver's next use. */
carom_status cluster_compare_orders(ClusterSolver *solver, const Cluster *cluster, bool *differ,
                                    const ImpactBody **forward, const ImpactBody **reverse, Fault *fault);

/* The smallest change of velocities, in the mass metric, after which no pair approaches; friction and
 * restitution play no part. Given accelerations for velocities, its impulses are the forces of lasting contacts. */
carom_status cluster_project(ClusterSolver *solver, Cluster *cluster, ClusterOutcome *outcome, Fault *fault);
