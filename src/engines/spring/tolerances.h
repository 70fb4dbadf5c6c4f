/* The spring engine's tolerances, each with its unit and what goes wrong if it moves. */
#pragma once

/* ---- Defaults ---- */

/* The overlap that the default stiffness stays under, in units of the smallest radius. The manual promises 1e-3.
 * A smaller one shortens the step in proportion. */
#define DEFAULT_OVERLAP 9e-4

/* The share of that overlap over which a soft contact stiffens. The default stiffness gets the rest. A larger share
 * makes resting contacts cheaper, and the base step shorter. */
#define SOFT_SHARE_OF_OVERLAP 0.5

/* How many times shorter a default step is than the longest at which a single contact is stable. A body with twelve
 * damped contacts needs about 6. */
#define STABILITY_MARGIN 6

/* ---- The adaptive step ---- */

/* The most that a quiet contact's damping rate, times the step, may be. Above 0.28 a dense pile is unstable. */
#define MOST_DAMPING_PER_STEP 0.2

/* A contact is quiet while its oscillation, times the number of contacts, holds less than this share of the peak
 * kinetic energy. Steps near the stability limit can then spoil no more than that. Larger fails the energy audit;
 * smaller keeps the step short for longer after each impact. */
#define QUIET_SHARE_OF_ENERGY 1e-4

/* The phase of a vibrating wall that one step may cover, in radians. The energy error goes as its square. */
#define WALL_PHASE_PER_STEP 0.01

/* The share of its speed that drag may take from a body in one step. The error in its path goes as the square. */
#define DRAG_PER_STEP 2e-3

/* ---- Leaps ---- */

/* The share of its speed that drag may take in one leap. The error of the leap goes as the fifth power. */
#define DRAG_PER_LEAP 0.02

/* ---- Rest ---- */

/* The share of the scene's highest speed below which a body is at rest. Smaller makes runs without `until` wait for
 * ringing that nobody can see; larger ends them while something still creeps. */
#define RESTING_SPEED 1e-5

/* The same for a body's acceleration, as a share of what gravity and its steady force would give it. */
#define RESTING_ACCELERATION 1e-4

/* ---- Contacts ---- */

/* The gap across which a lasting contact from a hard model is kept, in diameters. Below what those models leave, a
 * change of model would report a liftoff and a new rest. */
#define AWAITED_GAP 1e-6
