/* The inside of the solver for simultaneous impacts: which pairs meet at which bodies, and groups of them. */
#pragma once

#include "contact/projection.h"
#include "contact/rough_group.h"

/* A pair is idle, queued to be looked at, waiting for its group in this sweep, or in the group being solved. */
typedef enum { PAIR_IDLE, PAIR_QUEUED, PAIR_WAITING, PAIR_GROUPED } PairState;

struct ClusterSolver {
    SolverEffort effort;
    RoughGroup rough_group;
    size_t body_capacity, pair_capacity;

    /* By body. The pairs of a body that can move are incident[first_incident[body]] up to the next body's. */
    uint32_t *first_incident, *incident;
    Vec3 *kicks;
    ImpactBody *trial_bodies[2];

    /* By pair. */
    uint8_t *states;
    uint32_t *queue, *waiting;
    size_t queue_length;
    ProjectionRow *rows;
    TouchingPair *trial_pairs;
};

/* Makes room for the cluster, finds each body's pairs, and leaves every pair idle. */
bool cluster_solver_prepare(ClusterSolver *solver, const Cluster *cluster);

/* Takes the waiting pairs that are coupled to `seed`, and marks them as grouped. */
Projection cluster_solver_group(ClusterSolver *solver, const Cluster *cluster, uint32_t seed);
