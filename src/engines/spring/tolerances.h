/* The spring engine's tolerances, each with its unit and what goes wrong if it moves. */
#pragma once

/* ---- Defaults ---- */

/* The overlap that the default stiffness stays under, in units of the smallest radius. The manual promises 1e-3.
 * A smaller one shortens the step in proportion. */
#define DEFAULT_OVERLAP 9e-4

/* The same with cohesion, clumps or a box that deforms. These have no adaptive step and no other model, so at the other
 * a handful of grains would take minutes for each second. */
#define DEFAULT_GRANULAR_OVERLAP 9e-3

/* And for a bed of clumps or cohesive grains. Only the hardest impact of a fall comes near it, and those at rest
 * overlap far less. Twice as much would come near the overlap that earns a warning. */
#define DEFAULT_BED_OVERLAP 0.09

/* More bodies than this, or a source, make a bed. */
#define MOST_SINGLE_GRAINS 8

/* A log-normal source's is of its median radius, but at most this many times the first, which is 1% of its smallest. */
#define MOST_TAIL_ALLOWANCE 10

/* After a hand-over, it stays under this many times the deepest overlap instead, if that is more. With less, that
 * overlap holds more energy. With more, bodies that are being crushed come near the overlap that earns a warning. */
#define INHERITED_OVERLAP_ROOM 3

/* The default stiffness counts the pull-off force as a load this many times as large. A neck that snaps shut presses
 * itself in as far as such a load would, or a little less. */
#define PULL_AS_LOAD 4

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

/* The phase of a vibrating or turning wall that one step may cover, in radians. The energy error goes as its square. */
#define WALL_PHASE_PER_STEP 0.01

/* A piston shortens the step once the reduced masses of its contacts add up to more than this many times its own mass.
 * At 6, that of a grain with twelve equal neighbours, it is close to unstable. */
#define UNCROWDED_SHARES 2

/* The share of its speed that drag may take from a body in one step. The error in its path goes as the square. */
#define DRAG_PER_STEP 2e-3

/* A stride moves a grain by at most this share of the skin, and the lists are rebuilt that much sooner. At 0.5 they
 * would be rebuilt at every stride; smaller shortens the strides of fast bodies. */
#define SKIN_PER_STRIDE 0.25

/* Without gravity, contacts that begin slower than about this share of the scene's highest speed are soft, and more in
 * a scene of few bodies. Smaller makes clusters slow to step; larger takes main impacts off the linear spring. */
#define SOFT_SHARE_OF_SPEED 1e-3

/* A struck body's impact passes on to a neighbour that is this close, in units of the soft depth. Below round-off, a
 * touching row would turn soft in the middle of a blow; larger shortens the step for neighbours that are never reached.
 */
#define ABUTTING_GAP 1e-6

/* A stiff contact is not softened while it is deeper than this share of the soft depth. What its spring holds is then
 * booked as dissipated, and that goes as the square. */
#define DEEPEST_SOFTENED 0.125

/* An overdamped impact is over when its force has fallen to this share of its spring's. Larger cuts the rebound short;
 * smaller keeps the step short while the two creep apart. */
#define SPENT_FORCE 0.05

/* ---- Links ---- */

/* The stretch that the default step keeps a rod or string under, as a share of its length: under its load, and for a
 * moment as a string snaps taut. The step goes as the root of the first, and in proportion to the second. */
#define DEFAULT_STRAIN 1e-4
#define SNAP_STRAIN 1e-3

/* A rod's or string's frequency and damping rate, times the step. Together they are just overdamped, and stable when
 * the step doubles. */
#define LINK_PHASE_PER_STEP 0.5
#define LINK_DAMPING_PER_STEP 0.8

/* The radians that a default step covers of a spring's swing, and of the turning of any link or arm. The error of the
 * phase is a 24th of the square. */
#define SPRING_PHASE_PER_STEP 0.01
#define LINK_TURN_PER_STEP 0.01

/* A given step earns a warning at so many times the one that a rod or string needs, and that a spring or turning does.
 */
#define COARSE_HOLDING_STEPS 4
#define COARSE_SPRING_STEPS 20

/* A step takes up at most this share of a link's give, and this share of its elastic stretch. More of the first makes
 * the tension jump. More of the second could throw a body on a string upwards. */
#define GIVE_PER_STEP 0.004
#define TAKE_UP_PER_STRAIN 0.1

/* A snap ends within this share of its speed from the rate that is due, or when a step brings it less than this share
 * nearer. */
#define SNAP_TOLERANCE 0.002

/* Once a rebound is within this share of its rate, one more step changes that rate too little to matter to the work. */
#define SNAP_TAIL 0.04

/* A snap that is slower than this share of the scene's highest speed breaks a string only by its tension. */
#define GENTLE_SNAP 1e-4

/* A string is slack once it is short by this share of its length. Near round-off, one that bears nothing would have
 * events. Larger reports them late. */
#define SLACK_STRAIN 1e-7

/* The stretch that earns a warning, as a share of the length. The audit fails a little above it. */
#define WARNED_STRAIN 4e-3

/* What links add to the limit for energy, relative to the most that moved. */
#define LINK_ENERGY_TOLERANCE 2e-4

/* ---- Leaps ---- */

/* The relative error to allow for when a time is compared with a whole number of steps. Below round-off, a leap could
 * end one step after a contact has begun. */
#define TIME_ROUND_OFF 1e-9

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

/* The most that round-off in the positions may count as no overlap, in units of the smallest radius. Larger would let
 * one distant body hide the contacts of all the others. */
#define MOST_TOUCH_TOLERANCE 1e-9

/* Pieces of wall are equally near if their distances differ by less than this many radii, plus this share of the
 * body's distance from the origin. Below round-off, a contact would pass to and fro between pieces that lie on each
 * other. Near the overlap of a light body at rest, a piece could hide one that bears the load. */
#define SEAM_TOLERANCE 1e-12
#define SEAM_ROUND_OFF 1e-14

/* A grain lists the pieces of a mesh or chain that are within this many of its radii. Smaller searches more often, and
 * larger tests more pieces at each step. */
#define PIECE_SKIN 0.125

/* A piece's distance is found once a grain is within this many radii of its tangent plane, plus this share of the
 * grain's coordinates. Below round-off, a contact could begin a step late. Larger only costs time. */
#define SCREEN_MARGIN 1e-7
#define SCREEN_ROUND_OFF 1e-12

/* A contact whose piece is no longer near goes on with another of that wall, if the normal turns by less than this, in
 * radians. Larger would take the far side of a groove for the same contact. */
#define MOST_TURN_OF_CONTACT 0.4

/* Between two creases a contact may have to pull to keep the energy, and is not allowed to. Under this share of its
 * spring's force, that is round-off and no fallback. */
#define NEGLIGIBLE_PULL 1e-4

/* A contact is reported as slipping when friction is within this share of its limit. It must be above the error of the
 * last force, which is stored in single precision. */
#define SLIPPING_MARGIN 1e-5

/* The skin is at least this many times the range of a neck. Below 2, the walls' lists would be stale at every step. */
#define SKIN_PER_RANGE 3

/* The lists are rebuilt this share of the skin early, so that round-off in the travel cannot hide a contact. */
#define SKIN_MARGIN 1e-6

/* ---- The audit and the warnings ---- */

/* The limit for energy, relative to the most that moved, is between these. The first covers last forces in single
 * precision. Above the second a run is wrong however coarse its step. */
#define LEAST_ENERGY_TOLERANCE 1e-6
#define MOST_ENERGY_TOLERANCE 0.05

/* The limit for momentum, relative to the most that moved, and what each step adds. Smaller fails on round-off alone.
 */
#define MOMENTUM_TOLERANCE 1e-10
#define MOMENTUM_TOLERANCE_PER_STEP 1e-15

/* What a force or drag adds for angular momentum, as a leap integrates their torque only approximately. */
#define APPLIED_TORQUE_TOLERANCE 1e-7

/* The least error in an impact's restitution that fails the audit. The step and other forces add to it. */
#define RESTITUTION_TOLERANCE 1e-4

/* An impact has no restitution of its own if other forces changed its closing speed by this many times the first value,
 * or if that value is under this many times what round-off gives. Larger reports restitutions that mean nothing. */
#define MEANINGLESS_RESTITUTION 10

/* A run has blown up when its kinetic energy is this many times all that was supplied. Near 1, a coarse step that is
 * still stable would stop a run. */
#define BLOW_UP_FACTOR 4

/* A body has jumped through another if its path came within this share of their contact distance. At 1, a graze between
 * two steps would fail the audit. */
#define TUNNELLING_DEPTH 0.9

/* A contact earns a warning as pinched if it stops this many times its own reduced mass, holds this share of the run's
 * peak kinetic energy, and will have a restitution too high by this much. Smaller values warn of ordinary piles. */
#define PINCHING_MASS_RATIO 10
#define NOTABLE_SHARE_OF_ENERGY 0.05
#define WARNED_EXCESS_OF_RESTITUTION 0.2

/* So does an impact that throws back a body this many times heavier than the other, as much too fast. */
#define HEAVY_MASS_RATIO 2

/* The overlap that an advised stiffness allows, in units of the smallest radius. Smaller makes the advised run slower.
 */
#define ADVISED_OVERLAP 0.03

/* Overlaps that earn a warning, in diameters: at any time, and at the start with the default stiffness. */
#define WARNED_OVERLAP 0.1
#define WARNED_INITIAL_OVERLAP 0.01

/* The longest stride under a force that changes, as a share of drives_longest_step. A plan does not foresee the change,
 * so higher, bodies may meet in mid-stride; lower, runs are slower. */
#define DRIVE_STEPS_PER_STRIDE 0.125

/* ---- A box that holds a pressure, and other deformation ---- */

/* Grains that give no stress are swept together at this rate, in units of sqrt(pressure / density) / diameter. A
 * higher one packs them sooner, and with more of a jolt. */
#define SERVO_INERTIAL_NUMBER 0.05

/* In contact times: for how long the dashpot stays as stiff as the contacts last made it. */
#define SERVO_MEMORY 200

/* The most that a side strains in one contact time, however far off the stress is. */
#define SERVO_MOST_STRAIN 0.02

/* The share by which the stress of a scene at rest may miss the pressure. */
#define SETTLED_PRESSURE 1e-4

/* In typical radii. Hertz's springs stiffen, so the step allows for this overlap where a strain or growth may crush. */
#define CRUSHED_OVERLAP 0.05

/* In typical radii: the skin among grains that grow, and the longest side that a box may reach. */
#define GROWING_SKIN 0.4
#define LONGEST_PERIOD 1e12
