/* What the engine can tell of its present state. On a team these give the rank's own share, unless they say otherwise.
 */
#pragma once

#include "engines/spring/state.h"

void spring_tally(const Spring *spring, Tally *tally, double *wall_impulses);

/* The pistons' offsets and speeds are the whole run's. */
void spring_read_walls(const Spring *spring, WallState *walls);

/* The tolerances and the deepest overlap are the whole run's. */
void spring_inspect(const Spring *spring, Inspection *inspection);

/* Both are of the whole run. */
Tolerances spring_tolerances(const Spring *spring);
size_t spring_figures(const Spring *spring, Figure figures[MAX_FIGURES]);

void spring_visit_contacts(const Spring *spring, ContactVisitor *visit, void *context);

typedef struct {
    double normal, shear;
    double lost_in_stride; /* Dissipated in the part of a stride that has passed, and not in the ledger yet. */
    double momentum;       /* What the normal springs could give their bodies, as the root of a sum of squares. */
} ElasticEnergy;

ElasticEnergy elastic_energy(const Spring *spring);
