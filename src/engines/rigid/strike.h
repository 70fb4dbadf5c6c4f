/* The impulses of one sweep: at one point by Routh's path, or together at several that share bodies. Links hold
 * throughout. They change the velocities in `twists` and book to `new_terms`, so they can be tried and forgotten. */
#pragma once

#include "engines/rigid/impact_account.h"

/* An impact that is being tried. */
typedef struct {
    Rigid *rigid;
    const Settling *settling;
    double threshold; /* A slower approach is round-off. */
    size_t places;    /* The island's contacts, with those on pieces of one face counted as one. */
    ImpactAccount account;
    bool sticks; /* It has come to a sticky pair. */
} Impact;

/* Starts afresh from the island's velocities, with no impulses. */
void impact_begin(Impact *impact);

/* Measures again where corner meets corner, as the normal there depends on the velocities. */
void measure_corners(Impact *impact);

/* Chooses the contact's points that approach, and returns the fastest closing speed among them, or 0. */
double choose_approaching(const Impact *impact, Contact *contact);

/* Applies and books an impulse along one row. */
void strike_row(Rigid *rigid, Row row, double impulse);

/* Follows the contacts' impulses with those of the links, which do no work but a motor's. */
void pass_through_links(Rigid *rigid);

/* Returns false, and does nothing, where links leave the point no finite impulse that stops it. */
bool strike_alone(Impact *impact, Row point);

/* Strikes all the chosen points of `island`, which may be a part of the impact's. Where another model can take over,
 * the outcome is COULOMB_TOO_HARD rather than an impulse without friction. */
CoulombOutcome strike_together(Impact *impact, Island island, bool plastic);

/* Poses the problem of a plastic impact at the chosen points. Friction is static where there is no slip to begin with.
 * Returns false when out of memory. */
bool pose_plastic(Rigid *rigid, const Settling *settling, Island island);

/* Applies and books one impulse for each row of that problem. */
void apply_impulses(Rigid *rigid, const double *impulses);
