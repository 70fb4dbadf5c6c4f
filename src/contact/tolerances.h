/* The tolerances that the hard models share. They must agree, because one takes over the contacts of another. */
#pragma once

/* Two surfaces touch when their gap is below this, in diameters of the smaller body. An engine widens it to the
 * round-off of the coordinates. If it were larger, close impacts would merge into one simultaneous impact and the last
 * bounces would be cut short. If it were smaller, round-off would part bodies that a scene places in contact. */
#define TOUCHING_DISTANCE 1e-12

/* The sweeps of a simultaneous impact ignore a contact that closes at less than this share of the fastest first
 * closing speed. If it were larger, what is left would grow into an overlap. If it were smaller, the sweeps would chase
 * round-off until they reached their cap. */
#define RESIDUAL_CLOSING 1e-12

/* Sweeps among round bodies that go on and on are finished by a plastic impact once the closing speed has fallen to
 * this share of the first. A larger one loses real rebounds; a smaller one only takes longer to the same end. */
#define FADED_CLOSING 1e-4

/* The audit's limit for energy and momentum over an exact run, relative to the most that moved. If it were larger,
 * small faults would pass. If it were smaller, the round-off of 1e9 impacts would fail a right run. */
#define EXACT_RUN_TOLERANCE 1e-9
