/* The tolerances of the impulse engine. A diameter is the smaller non-zero one of the pair, or of the scene. */
#pragma once

#include "contact/tolerances.h"

/* ---- Distances, in diameters ---- */

/* Points touch at this distance. If it were smaller, round-off could take one point past another. */
#define POINT_SKIN 1e-10

/* An overlap that is not worth a push. If it were smaller, the push would run at every step and keep piles astir. */
#define NEGLIGIBLE_OVERLAP 1e-5

/* How far a slow contact may close in one step, and how far one push may move a body. If it were larger, real bounces
 * would be captured. If it were smaller, a collapse would take many more impacts to end. */
#define GENTLE_OVERLAP 0.01

/* A held contact opens at a gap between these two. If the first were smaller, round-off would open contacts where
 * nothing presses. If the second were larger, the solver would carry many pairs that never touch. */
#define LEAST_OPEN_GAP 1e-9
#define OPEN_GAP (3 * GENTLE_OVERLAP)

/* A body whose mean free path is below this rattles, and a collapse stops all pairs this near. If it were larger, a
 * dense gas would be taken for a collapse. If it were smaller, a light body under a heavy one would cost many more
 * impacts in every step. */
#define RATTLING_GAP 1e-3

/* The overlap that fails the audit. */
#define OVERLAP_LIMIT 0.1

/* Bodies that are being crushed are handed to another model at this overlap. If it were larger, the audit could fail
 * first. If it were smaller, a shaken pile would be taken for a crushed one. */
#define CRUSHED_OVERLAP (2 * GENTLE_OVERLAP)

/* ---- Time, in steps ---- */

/* A clock this near to a multiple of the step is on it. It must be the slack of step_reaches, or a run could arrive
 * at a time from which it then takes a sliver of a step. */
#define ON_THE_STEP 1e-9

/* The impulses of a step that is shorter than this are too noisy to be scaled up as a warm start for the next. */
#define SLIVER_OF_A_STEP 0.125

/* A collapse leaves at least this much of the step to follow. In less, the mean velocity of a wall would be noise. */
#define LEAST_REMAINDER 1e-6

/* ---- The solver ---- */

/* A solve is exact once a sweep changes no relative velocity by this share of the greatest speed. If it were smaller,
 * the sweeps would chase round-off. */
#define PRECISE_SOLVE 1e-12

/* A contact bears load if its impulse changes the closing speed by this share of the greatest speed. If it were below
 * what a solve leaves, round-off would decide when two that fly together lift off each other. */
#define LEAST_LOAD (10 * PRECISE_SOLVE)

/* Where an exact solve costs too much, the share of the speed that the largest acceleration gives in a step. It must be
 * below STILL_SHARE, or piles would not come to rest. If it were smaller, a rough pile would take hundreds of sweeps a
 * step.
 */
#define COARSE_SOLVE 1e-4

/* The share of the greatest speed that stands in for that speed where little or nothing accelerates the bodies. */
#define UNPRESSED_SPEED 1e-3

/* A scene is quiet until a body has had this many times that speed. If it were larger, more scenes would pay for
 * solves that are far finer than their motion. */
#define QUIET_SPEED 10

/* A solve has no answer if it is still going when an impulse is this many times the momentum that all its bodies would
 * have at the greatest speed. If it were smaller, a shallow arch would count as locked. If it were larger, a lock would
 * take longer to find, and its impulses would leave more round-off in the ledger. */
#define MOST_LEVERAGE 100

/* ---- Rest ---- */

/* A supported body is still below this share of the speed that the largest acceleration gives in a step, and balanced
 * below twice this share of that acceleration. If it were smaller, a large pile, which is never solved exactly, would
 * not come to rest. If it were larger, a ball on a very slight slope would. */
#define STILL_SHARE 1e-3

/* Any body is still below this share of the greatest speed so far, which is the round-off that impacts leave. */
#define STILL_ROUND_OFF 1e-11

/* The same where there is drag, which only slows a body and would never bring it to rest. */
#define STILL_UNDER_DRAG 1e-6
