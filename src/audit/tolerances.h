/* The auditor's tolerances. A smaller one sees more, until it raises false alarms. */
#pragma once

/* ---- Paths ---- */

/* Of a position, relative to the sizes of the coordinates and of speed x time. */
#define POSITION_ROUND_OFF 1e-13

/* A leg counts as a parabola if its cubic term is below this share of its quadratic one. */
#define PARABOLA_TOLERANCE 1e-7

/* Turning polygons are looked at each time that they move this many diameters. A briefer clip of a corner is missed. */
#define POLYGON_RESOLUTION 0.1

/* ---- Overlap, in diameters ---- */

/* Well above what the exact models allow themselves, since paths between known states are rebuilt here. */
#define EXACT_OVERLAP 1e-6
#define RK4_OVERLAP 1e-3

/* The limit of `impulse` is 0.1. */
#define IMPULSE_OVERLAP 0.11

/* Under `spring`, of two that have no contact. Those that have one may go as deep as their stiffness lets them. */
#define UNNOTICED_OVERLAP 0.01

/* The same between snapshots, for two that both bear forces. A contact that begins gently and ends soon has no event.
 */
#define UNLISTED_OVERLAP 0.25

/* ---- Impacts ---- */

/* Of a hard impact's speeds, relative to those of its bodies. */
#define HARD_IMPACT_TOLERANCE 1e-7

/* Hard models end a bounce that is slower than about this share of sqrt(acceleration x diameter). */
#define EXACT_CAPTURE_SPEED 1e-4

/* Under `impulse`, an impact may be solved together with lasting contacts if it closes less than this many
 * diameters in a step: at any restitution, and at 0. */
#define IMPULSE_CAPTURE_TRAVEL 0.02
#define IMPULSE_LANDING_TRAVEL 0.5

/* Of a soft impact's restitution, beyond what its step and other forces explain. */
#define SOFT_RESTITUTION_TOLERANCE 0.003

/* A soft impact is taken in at least so few steps, however short the base step is. */
#define FEWEST_STEPS_IN_IMPACT 100

/* Of the friction in a soft impact, relative to its limit. The spring that resists sliding takes time to load. */
#define SOFT_FRICTION_TOLERANCE 0.15

/* Below this, a spring's damping keeps its friction from reaching the limit. */
#define HEAVY_DAMPING_RESTITUTION 0.3

/* A body this close to a third, in diameters, may have touched it too gently for an event. */
#define SOFT_CLEARANCE 0.001

/* ---- Lasting contacts ---- */

/* Of a force, relative to the contact's normal force and the weight of its lighter body. */
#define EXACT_FORCE_TOLERANCE 1e-5
#define STEPPED_FORCE_TOLERANCE 0.05

/* A smooth contact of a stepped model is allowed the error of one with this friction. */
#define LEAST_STEPPED_FRICTION 0.05

/* A spring's friction is checked while it closes or opens at under this share of the speeds around it. */
#define STEADY_CLOSING 0.01

/* A stepped model's contact must be wrong at two times that are so many steps apart. */
#define FEWEST_STEPS_IN_FAULT 4

/* A slip that is slower than this share of the speeds around it may be round-off or creep. */
#define EXACT_SLIP 1e-4
#define STEPPED_SLIP 0.05

/* ---- Free flight ---- */

/* Of the change in velocity, and of the distance covered. */
#define EXACT_FLIGHT_TOLERANCE 1e-6
#define STEPPED_FLIGHT_TOLERANCE 1e-3

/* ---- Balances ---- */

/* A spring's friction stores energy that is booked as dissipated until it comes back. It is at most about this many
 * times the elastic energy. */
#define MOST_STORED_BY_FRICTION 16

/* The share of the energy that moved which contacts may give back: from steps along a curve, and as a solver rings. */
#define EXACT_PASSIVITY_TOLERANCE 1e-5
#define STEPPED_PASSIVITY_TOLERANCE 0.02
