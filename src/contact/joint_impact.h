/* The law of an impact at several coupled points, for every hard model.
 *
 * Compression stops all the points at once, with Coulomb friction: normal and friction impulses are found together, as
 * each changes what the other must do. In the rebound each point gives back e times its normal impulse, while friction
 * goes on opposing the slip within the limit that this sets. A rebound that would give back more energy than the
 * compression took is scaled down. So the impulses stay in the friction cone, and add no energy. */
#pragma once

#include "contact/coulomb.h"
#include "contact/tolerances.h"

/* The problem's free rates are the speeds before the impact, and its forces 0; both are used up. `impulses` needs room
 * for two numbers a row, and gets one. They obey the law as far as it was solved, whatever the outcome.
 *
 * There is always an answer unless walls crush the bodies, but friction can wedge them so tightly that it is lost in
 * round-off. The impact then goes without friction, and the problem's fallbacks say so. */
CoulombOutcome joint_impact(CoulombProblem *problem, double *impulses, double *restitution);

/* The greatest share of some impulses, up to 1, that adds no more energy than `spare`. The first two arguments are
 * their products with the speeds before and after the whole of them. */
double passive_share(double work_before, double work_after, double spare);

/* Whether the sweeps of an impact with friction among round bodies are only dying away. `share` is the fastest closing
 * speed over the first. */
static inline bool sweeps_have_faded(size_t sweeps, size_t contact_count, double share)
{
    return sweeps > 50 + 10 * contact_count && share < FADED_CLOSING;
}

/* One restitution for coupled points: the root mean square of theirs, weighted by each one's work of compression. */
typedef struct {
    size_t count;
    bool differ;
    double first, weights, weighted_squares;
} RestitutionMix;

void restitution_mix_add(RestitutionMix *mix, double restitution, double work);
double restitution_mix_value(const RestitutionMix *mix);
