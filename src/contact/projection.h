/* The impulses that stop a coupled group of contacts from approaching, and do no more: non-negative least squares. */
#pragma once

#include "contact/simultaneous.h"

/* One contact of the group. The caller sets `pair`, and reads `impulse` and `closing`; the rest is working space. */
typedef struct {
    uint32_t pair;
    bool is_free; /* Its impulse may change in this round. */
    bool may_pull;
    double impulse;
    double closing;  /* Before any impulse. */
    double residual; /* The closing speed that the impulses so far would leave. */
    double mobility, link, pivot;
    double step, remainder, direction, preconditioned;
    double input, output; /* Of the product with the mobility matrix. */
} ProjectionRow;

/* In passes over one contact. */
typedef struct {
    uint64_t spent, limit;
} SolverEffort;

enum { PASSES_PER_EFFORT = 2 };

static inline bool is_over_limit(const SolverEffort *effort)
{
    return effort->spent > effort->limit;
}

typedef struct {
    const Cluster *cluster;
    ProjectionRow *rows;
    size_t count;
    bool is_chain; /* Each row shares a body only with the rows next to it, or closes a ring. */
    Vec3 *kicks;   /* Working space, one for each body of the cluster. */
    SolverEffort *effort;
    bool stopped_short; /* Set by the solver: it left a contact closing, or parting under load, beyond round-off. */
} Projection;

/* Returns false if no impulses can do it. Leaves the velocities alone. */
bool projection_solve(Projection *projection);
