/* The tolerances for trajectories. They come on top of the rounding of the file's digits. */
#pragma once

/* ---- Overlaps, in diameters ---- */

/* Soft spheres are usually kept below a tenth, and a fast impact may double that. */
#define SOFT_OVERLAP 0.25

/* What the loosest of the hard models allows. Under it, an overlap is not worth a doubt either. */
#define HARD_OVERLAP 0.1

/* Two that overlap deeply are one rigid body while their distance changes by less than this. */
#define JOINT_PLAY 1e-3

/* A contact that is shallower than this holds no energy worth counting. */
#define EMPTY_CONTACT 1e-5

/* ---- Paths ---- */

/* A path is followed if it is known to this many diameters. Beyond it, impacts that cancel may hide in a leg. */
#define FOLLOWED_UNCERTAINTY 0.1

/* The same without velocities, where a straight path shows only in two equal displacements. */
#define FOLLOWED_UNCERTAINTY_OF_POSITIONS 0.01

/* For a point, the diameter in these tolerances is this share of its travel. */
#define POINT_SIZE 0.01

/* Bodies agree on the time between two frames, or on the pull of gravity, if they differ by less than this share. */
#define AGREEMENT 1e-3

/* A flight is straight if it bends by less than this share of its length. */
#define STRAIGHTNESS 1e-4

/* No field acts if one moving body in this many flies straight. A few may roll steadily along a floor. */
#define BODIES_PER_STRAIGHT_FLIGHT 4

/* Between two frames a body is taken to go at most this many times as fast as the fastest that they show. */
#define SPEED_MARGIN 4

/* ---- Balances ---- */

/* A total may rise by this share of the most energy that has moved. A step of a twentieth of a contact's duration
 * errs by about 1% in each impact, and these errors add up. */
#define ENERGY_TOLERANCE 0.05

/* The energy that has moved is at least that of lifting every body by this many diameters, as piles settle and
 * solvers push them apart. */
#define LEAST_LIFT 0.5

/* A single impact may add this share of the energy of the pair's relative motion. */
#define IMPACT_GAIN_TOLERANCE 0.1

/* The impulse of an impact is at least this share along the normal. That is so up to a friction of 1. */
#define LEAST_NORMAL_SHARE 0.7

/* In a gas, a contact holds at most this many times the most energy that any one body has shown. */
#define CONTACT_ENERGY_MARGIN 4

/* It is a gas while there are this many bodies to each contact. */
#define BODIES_PER_CONTACT_IN_GAS 8

/* Of the sum of the sizes of the bodies' impulses. Every usual integrator keeps momentum to round-off. */
#define MOMENTUM_TOLERANCE 1e-3

/* Impulses that are known to cancel to this share of their sizes came from one another, and not from a wall. */
#define CANCELLATION 3e-3

/* Of the impulse of gravity and steady forces, as the time between two frames may be inferred. */
#define STEADY_IMPULSE_TOLERANCE 0.01

/* A body that touches nothing may change its velocity by this share of the greatest speed. */
#define KICK_TOLERANCE 0.01

/* A kinetic energy of this many times the first frame's is worth a doubt, where nothing else is known. */
#define NOTABLE_HEATING 2
