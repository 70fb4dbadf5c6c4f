#include "scene/keys.h"

#include "model/setup.h"
#include "scene/scene_limits.h"
#include "scene/spelling.h"

/* Every whole number up to this is a double. */
#define MAX_WHOLE 0x1p53

const Range ranges[] = {
    [RANGE_ANY] = {.least = -INFINITY, .most = INFINITY},
    [RANGE_POSITIVE] = {.least = 0, .most = INFINITY, .above_least = true},
    [RANGE_NOT_NEGATIVE] = {.least = 0, .most = INFINITY},
    [RANGE_FRACTION] = {.least = 0, .most = 1},
    [RANGE_PACKING] = {.least = 0, .most = 1, .above_least = true},
    [RANGE_POISSON] = {.least = -1, .most = 0.5, .above_least = true},
    [RANGE_DIMENSION] = {.least = 1, .most = 3, .whole = true},
    [RANGE_COUNT] = {.least = 1, .most = MAX_WHOLE, .whole = true},
    [RANGE_NATURAL] = {.least = 0, .most = MAX_WHOLE, .whole = true},
    [RANGE_INTEGER] = {.least = -MAX_WHOLE, .most = MAX_WHOLE, .whole = true},
};

/* Each list is in the order of its enum, or has `false` and then `true` for the flag that it sets. */
static const char *const boundary_words[] = {"open", "wall", "periodic", NULL};
const char *const lattice_words[] = {"line", "square", "hexagonal", "cubic", "fcc", "random", NULL};
static const char *const simultaneous_words[] = {"together", "in_order", NULL};
static const char *const integrator_words[] = {"adaptive", "rk4", NULL};
static const char *const detection_words[] = {"swept", "overlap", NULL};

enum { RIVAL_SHAPES = 1, RIVAL_MASSES, RIVAL_ORIGINS, RIVAL_SPELLINGS, RIVAL_FRACTIONS, RIVAL_RATES };

#define SECTION(name) static const Section name##_section = {name##_keys, COUNT_OF(name##_keys)}

static const Key stop_keys[] = {
    [STOP_COLLISIONS] = {"collisions", KEY_NUMBER, .help = "Stop after this many impacts.", .range = RANGE_COUNT},
    [STOP_CONTACT] = {"contact", KEY_TWO_NAMES, .help = "Stop just before the first impact of these two."},
    [STOP_REST] = {"rest", KEY_FLAG, .help = "Stop when everything has come to rest."},
    [STOP_PRESSURE] = {"pressure", KEY_NUMBER, .help = "Stop at this pressure.", QUANTITY_PRESSURE, RANGE_POSITIVE},
    [STOP_PACKING] = {"packing", KEY_NUMBER, .help = "Stop at this packing fraction.", .range = RANGE_PACKING},
    [STOP_WHEN] = {"when", KEY_TEXT, .help = "Stop when this holds, such as bodies.A.position.y < 0.2."},
};
SECTION(stop);

static const Key box_keys[] = {
    [BOX_MIN] = {"min", KEY_VECTOR, .help = "The lowest corner; the origin if only max is given.", QUANTITY_LENGTH},
    [BOX_MAX] = {"max", KEY_VECTOR, .help = "The highest corner.", QUANTITY_LENGTH},
    [BOX_BOUNDARY] = {"boundary", KEY_WORDS, .help = "One word, or one per axis.", .fallback = BOUNDARY_WALL,
                      .words = boundary_words},
    [BOX_MATERIAL] = {"material", KEY_NAME, .help = "The material of the box's walls."},
    [BOX_SHEAR_RATE] = {"shear_rate", KEY_NUMBER, .help = "Of a flow along x that grows along y, both periodic.",
                        QUANTITY_FREQUENCY},
    [BOX_STRAIN_RATE] = {"strain_rate", KEY_NUMBER, .help = "Periodic sides go as exp(rate t). One, or one per axis.",
                         QUANTITY_FREQUENCY, .or_list = true, .by_axis = true},
    [BOX_PRESSURE] = {"pressure", KEY_NUMBER, .help = "Periodic sides move to hold it. One, or one per axis.",
                      QUANTITY_PRESSURE, RANGE_POSITIVE, .or_list = true, .by_axis = true},
};
SECTION(box);

static const Key well_keys[] = {
    [WELL_RANGE] = {"range", KEY_NUMBER, .help = "How far it reaches, in sums of the two radii. At least 1.",
                    .range = RANGE_POSITIVE, .fallback = NAN},
    [WELL_DEPTH] = {"depth", KEY_NUMBER, .help = "The energy that frees a pair. A shoulder has a negative one.",
                    QUANTITY_ENERGY, .fallback = NAN},
};
SECTION(well);

static const Key pair_keys[] = {
    [MATERIAL_RESTITUTION] = {"restitution", KEY_NUMBER, .help = "Parting speed over closing speed.",
                              .range = RANGE_FRACTION, .fallback = 1},
    [MATERIAL_FRICTION] = {"friction", KEY_NUMBER, .help = "The coefficient of kinetic friction.",
                           .range = RANGE_NOT_NEGATIVE},
    [MATERIAL_STATIC_FRICTION] = {"static_friction", KEY_NUMBER, .help = "At least friction, which is its default.",
                                  .range = RANGE_NOT_NEGATIVE, .fallback = NAN},
    [MATERIAL_ROLLING_FRICTION] = {"rolling_friction", KEY_NUMBER, .help = "The coefficient of rolling friction.",
                                   .range = RANGE_NOT_NEGATIVE},
    [MATERIAL_STIFFNESS] = {"stiffness", KEY_NUMBER, .help = "Of the contact's spring.", QUANTITY_STIFFNESS,
                            RANGE_POSITIVE, NAN},
    [MATERIAL_TANGENTIAL_STIFFNESS] = {"tangential_stiffness", KEY_NUMBER, .help = "By default 2/7 of the stiffness.",
                                       QUANTITY_STIFFNESS, RANGE_NOT_NEGATIVE, NAN},
    [MATERIAL_DAMPING] = {"damping", KEY_NUMBER, .help = "Per unit reduced mass. It replaces restitution in springs.",
                          QUANTITY_FREQUENCY, RANGE_NOT_NEGATIVE, NAN},
    [MATERIAL_TANGENTIAL_DAMPING] = {"tangential_damping", KEY_NUMBER, .help = "By default half of the damping.",
                                     QUANTITY_FREQUENCY, RANGE_NOT_NEGATIVE, NAN},
    [MATERIAL_YOUNG] = {"young", KEY_NUMBER, .help = "Young's modulus.", QUANTITY_MODULUS, RANGE_POSITIVE, NAN},
    [MATERIAL_POISSON] = {"poisson", KEY_NUMBER, .help = "Poisson's ratio.", .range = RANGE_POISSON, .fallback = NAN},
    [MATERIAL_TWISTING_FRICTION] = {"twisting_friction", KEY_NUMBER,
                                    .help = "The coefficient of friction against spin about the normal, in 3D.",
                                    .range = RANGE_NOT_NEGATIVE},
    [MATERIAL_STICKY] = {"sticky", KEY_FLAG, .help = "Bodies that hit are welded as they lie."},
    [MATERIAL_COHESION] = {"cohesion", KEY_NUMBER, .help = "The surface energy, which makes soft bodies cling.",
                           QUANTITY_SURFACE_ENERGY, RANGE_NOT_NEGATIVE},
    [MATERIAL_WELL] = {"well", KEY_SECTION, .help = "A square well or shoulder around each body, under events.",
                       .section = &well_section},
    [PAIR_BETWEEN] = {"between", KEY_TWO_NAMES, .help = "Two materials.", .required = true},
};
SECTION(pair);
static const Section material_section = {pair_keys, PAIR_BETWEEN};

static const Key radii_keys[] = {
    [RADII_MIN] = {"min", KEY_NUMBER, .help = "The least radius.", QUANTITY_LENGTH, RANGE_POSITIVE},
    [RADII_MAX] = {"max", KEY_NUMBER, .help = "The greatest radius.", QUANTITY_LENGTH, RANGE_POSITIVE},
    [RADII_MEDIAN] = {"median", KEY_NUMBER, .help = "Of log-normal radii, by number.", QUANTITY_LENGTH, RANGE_POSITIVE},
    [RADII_SPREAD] = {"spread", KEY_NUMBER, .help = "The deviation of their natural logarithm.",
                      .range = RANGE_NOT_NEGATIVE},
    [RADII_SIZES] = {"sizes", KEY_NUMBERS, .help = "The radii of a sieve table.", QUANTITY_LENGTH, RANGE_POSITIVE},
    [RADII_MASS_FRACTIONS] = {"mass_fractions", KEY_NUMBERS, .help = "Each size's share of the mass. They sum to 1.",
                              .range = RANGE_NOT_NEGATIVE, .rivalry = RIVAL_FRACTIONS},
    [RADII_NUMBER_FRACTIONS] = {"number_fractions", KEY_NUMBERS,
                                .help = "Each size's share of the bodies. They sum to 1.", .range = RANGE_NOT_NEGATIVE,
                                .rivalry = RIVAL_FRACTIONS},
};
SECTION(radii);

static const Key growth_keys[] = {
    [GROWTH_RELATIVE] = {"relative", KEY_NUMBER, .help = "The share of its first value that a radius gains per second.",
                         QUANTITY_FREQUENCY, RANGE_NOT_NEGATIVE, .required = true},
};
SECTION(growth);

static const Key drag_keys[] = {
    [DRAG_LINEAR] = {"linear", KEY_NUMBER, .help = "Force per speed.", QUANTITY_LINEAR_DRAG, RANGE_NOT_NEGATIVE},
    [DRAG_QUADRATIC] = {"quadratic", KEY_NUMBER, .help = "Force per speed squared.", QUANTITY_QUADRATIC_DRAG,
                        RANGE_NOT_NEGATIVE},
};
SECTION(drag);

static const Key sphere_keys[] = {
    [SPHERE_POSITION] = {"position", KEY_VECTOR, .help = "Of its centre, from the body's position.", QUANTITY_LENGTH,
                         .required = true},
    [SPHERE_RADIUS] = {"radius", KEY_NUMBER, .help = "Of this sphere.", QUANTITY_LENGTH, RANGE_POSITIVE,
                       .required = true},
};
SECTION(sphere);

static const Key fill_keys[] = {
    [FILL_LATTICE] = {"lattice", KEY_WORD, .help = "How the bodies are arranged.", .fallback = LATTICE_RANDOM,
                      .words = lattice_words},
    [FILL_COUNT] = {"count", KEY_NUMBER, .help = "How many bodies.", .range = RANGE_COUNT},
    [FILL_PACKING] = {"packing", KEY_NUMBER, .help = "The share of the region that they take up.",
                      .range = RANGE_PACKING},
    [FILL_MIN] = {"min", KEY_VECTOR, .help = "The region's lowest corner; by default the box's.", QUANTITY_LENGTH},
    [FILL_MAX] = {"max", KEY_VECTOR, .help = "The region's highest corner; by default the box's.", QUANTITY_LENGTH},
    [FILL_INSIDE] = {"inside", KEY_NAME, .help = "The name of a closed wall that holds them."},
};
SECTION(fill);

static const Key body_keys[] = {
    [BODY_NAME] = {"name", KEY_NAME, .help = "By default its number, from 1. For a fill or file, a prefix."},
    [BODY_POSITION] = {"position", KEY_VECTOR, .help = "Of the centre of mass.", QUANTITY_LENGTH, .forms = FORM_SINGLE},
    [BODY_VELOCITY] = {"velocity", KEY_VECTOR, .help = "In a fill or file it is added to each body's own.",
                       QUANTITY_SPEED},
    [BODY_RADIUS] = {"radius", KEY_NUMBER, .help = "A fill may draw it from a distribution.", QUANTITY_LENGTH,
                     RANGE_NOT_NEGATIVE, NAN, .section = &radii_section, .rivalry = RIVAL_SHAPES},
    [BODY_SIZE] = {"size", KEY_TWO_NUMBERS, .help = "[length, thickness], in 2D. Thickness 0 is a thin rod.",
                   QUANTITY_LENGTH, RANGE_NOT_NEGATIVE, .rivalry = RIVAL_SHAPES, .forms = FORM_SINGLE | FORM_FILL},
    [BODY_VERTICES] = {"vertices", KEY_POINTS, .help = "The corners of a convex polygon, in 2D.", QUANTITY_LENGTH,
                       .rivalry = RIVAL_SHAPES, .forms = FORM_SINGLE | FORM_FILL},
    [BODY_SPHERES] = {"spheres", KEY_SECTIONS, .help = "Makes it a rigid clump. A radius then scales the whole.",
                      .section = &sphere_section, .forms = FORM_SINGLE | FORM_FILL},
    [BODY_MASS] = {"mass", KEY_NUMBER, .help = "Of each body.", QUANTITY_MASS, RANGE_POSITIVE, 1,
                   .rivalry = RIVAL_MASSES},
    [BODY_DENSITY] = {"density", KEY_NUMBER, .help = "Mass per length, area or volume.", QUANTITY_DENSITY,
                      RANGE_POSITIVE, .rivalry = RIVAL_MASSES},
    [BODY_MATERIAL] = {"material", KEY_NAME, .help = "One of the scene's materials."},
    [BODY_FIXED] = {"fixed", KEY_FLAG, .help = "Nothing can push it. If it is given a motion, it counts as a wall."},
    [BODY_ANGLE] = {"angle", KEY_NUMBER, .help = "Counter-clockwise, in 2D.", QUANTITY_ANGLE},
    [BODY_ORIENTATION] = {"orientation", KEY_NUMBERS, .help = "A quaternion [w, x, y, z] that turns a clump, in 3D.",
                          .forms = FORM_SINGLE | FORM_FILL},
    [BODY_SPIN] = {"spin", KEY_SPIN, .help = "A counter-clockwise number in 2D, a vector in 3D.", QUANTITY_SPIN},
    [BODY_INERTIA] = {"inertia", KEY_NUMBER, .help = "About the centre; by default a uniform body's.", QUANTITY_INERTIA,
                      RANGE_POSITIVE},
    [BODY_GROWTH] = {"growth", KEY_NUMBER, .help = "Radius gained per second, or {relative}.", QUANTITY_SPEED,
                     RANGE_NOT_NEGATIVE, .section = &growth_section},
    [BODY_FORCE] = {"force", KEY_VECTOR, .help = "A force at the centre of mass. It may use time.", QUANTITY_FORCE,
                    .timed = true},
    [BODY_TORQUE] = {"torque", KEY_SPIN, .help = "A counter-clockwise number in 2D, a vector in 3D. It may use time.",
                     QUANTITY_TORQUE, .timed = true},
    [BODY_DRAG] = {"drag", KEY_NUMBER, .help = "Force per speed, or {linear, quadratic}.", QUANTITY_LINEAR_DRAG,
                   RANGE_NOT_NEGATIVE, .section = &drag_section},
    [BODY_FILL] = {"fill", KEY_SECTION, .help = "Makes the entry stand for many bodies.", .section = &fill_section,
                   .rivalry = RIVAL_ORIGINS},
    [BODY_MIN] = {"min", KEY_VECTOR, .help = "The same as min inside fill.", QUANTITY_LENGTH, .forms = FORM_FILL},
    [BODY_MAX] = {"max", KEY_VECTOR, .help = "The same as max inside fill.", QUANTITY_LENGTH, .forms = FORM_FILL},
    [BODY_TEMPERATURE] = {"temperature", KEY_NUMBER, .help = "Draws Maxwell velocities at this kT.", QUANTITY_ENERGY,
                          RANGE_NOT_NEGATIVE, .forms = FORM_FILL | FORM_FILE},
    [BODY_FILE] = {"file", KEY_TEXT, .help = "A file of bodies, relative to the scene.", .rivalry = RIVAL_ORIGINS},
    [BODY_FRAME] = {"frame", KEY_NUMBER, .help = "From 0, or back from -1 for the last.", .range = RANGE_INTEGER,
                    .fallback = -1, .forms = FORM_FILE},
    [BODY_FIXED_TYPES] = {"fixed_types", KEY_NUMBERS, .help = "The file's types that never move.",
                          .range = RANGE_INTEGER, .forms = FORM_FILE},
    [BODY_TYPES] = {"types", KEY_NAMED, .help = "The material of each of the file's types.", .of_names = true,
                    .forms = FORM_FILE},
    [BODY_REPAIR] = {"repair", KEY_FLAG, .help = "Shrink the radii just enough to remove overlaps.",
                     .forms = FORM_FILE},
    [BODY_AMPLITUDE] = {"amplitude", KEY_VECTOR, .help = "Of a fixed body's sine motion.", QUANTITY_LENGTH},
    [BODY_FREQUENCY] = {"frequency", KEY_NUMBER, .help = "Cycles of that motion per second.", QUANTITY_FREQUENCY,
                        RANGE_NOT_NEGATIVE},
    [BODY_PIVOT] = {"pivot", KEY_VECTOR, .help = "What a fixed body spins about; by default its position.",
                    QUANTITY_LENGTH},
};
SECTION(body);

static const Key wall_keys[] = {
    [WALL_NAME] = {"name", KEY_NAME, .help = "By default wall1, wall2 and so on."},
    [WALL_MATERIAL] = {"material", KEY_NAME, .help = "One of the scene's materials."},
    [WALL_POINT] = {"point", KEY_VECTOR, .help = "A point on a half-space's surface, or where an axis begins.",
                    QUANTITY_LENGTH},
    [WALL_NORMAL] = {"normal", KEY_VECTOR, .help = "Points to a half-space's free side."},
    [WALL_FROM] = {"from", KEY_VECTOR, .help = "One end of a segment in 2D, or of a cylinder's axis in 3D.",
                   QUANTITY_LENGTH},
    [WALL_TO] = {"to", KEY_VECTOR, .help = "The other end.", QUANTITY_LENGTH},
    [WALL_CENTER] = {"center", KEY_VECTOR, .help = "Of a circle, arc or sphere.", QUANTITY_LENGTH,
                     .rivalry = RIVAL_SPELLINGS},
    [WALL_CENTRE] = {"centre", KEY_VECTOR, .help = "The same as center.", QUANTITY_LENGTH, .rivalry = RIVAL_SPELLINGS},
    [WALL_RADIUS] = {"radius", KEY_NUMBER, .help = "For a cone, [at from, at to].", QUANTITY_LENGTH, RANGE_NOT_NEGATIVE,
                     NAN, .or_list = true},
    [WALL_ANGLES] = {"arc", KEY_TWO_NUMBERS, .help = "The part of a circle counter-clockwise between two angles.",
                     QUANTITY_ANGLE},
    [WALL_POINTS] = {"points", KEY_CHAIN, .help = "The corners of a chain of segments, in 2D.", QUANTITY_LENGTH},
    [WALL_CLOSED] = {"closed", KEY_FLAG, .help = "Join the chain's last point to its first."},
    [WALL_AXIS] = {"axis", KEY_VECTOR, .help = "The direction about which a profile is turned."},
    [WALL_PROFILE] = {"profile", KEY_CHAIN, .help = "A chain of [distance along the axis, radius], in 3D.",
                      QUANTITY_LENGTH},
    [WALL_MESH_FILE] = {"mesh", KEY_TEXT, .help = "An STL or OBJ file, relative to the scene."},
    [WALL_SCALE] = {"scale", KEY_NUMBER, .help = "The length of one of the mesh's units.", QUANTITY_LENGTH,
                    RANGE_POSITIVE, 1},
    [WALL_OFFSET] = {"offset", KEY_VECTOR, .help = "Moves the mesh once it is scaled.", QUANTITY_LENGTH},
    [WALL_VELOCITY] = {"velocity", KEY_VECTOR, .help = "Its steady motion, or how a piston starts.", QUANTITY_SPEED},
    [WALL_AMPLITUDE] = {"amplitude", KEY_NUMBER,
                        .help = "Of its sine motion: a vector, or a number along a half-space's normal.",
                        QUANTITY_LENGTH, .or_list = true},
    [WALL_FREQUENCY] = {"frequency", KEY_NUMBER, .help = "Cycles of that motion per second.", QUANTITY_FREQUENCY,
                        RANGE_NOT_NEGATIVE},
    [WALL_SPIN] = {"spin", KEY_SPIN, .help = "Steady turning: a counter-clockwise number in 2D, a vector in 3D.",
                   QUANTITY_SPIN},
    [WALL_PIVOT] = {"pivot", KEY_VECTOR,
                    .help = "What it turns about; by default its center, point or from, or else the origin.",
                    QUANTITY_LENGTH},
    [WALL_MASS] = {"mass", KEY_NUMBER, .help = "Makes a half-space a piston, which slides along its normal.",
                   QUANTITY_MASS, RANGE_POSITIVE},
    [WALL_FORCE] = {"force", KEY_NUMBER, .help = "On a piston, towards its free side.", QUANTITY_FORCE},
    [WALL_DRAG] = {"drag", KEY_NUMBER, .help = "Force per speed on a piston.", QUANTITY_LINEAR_DRAG,
                   RANGE_NOT_NEGATIVE},
    [WALL_TEMPERATURE] = {"temperature", KEY_NUMBER, .help = "Bodies leave it as from a gas at this kT.",
                          QUANTITY_ENERGY, RANGE_POSITIVE},
};
SECTION(wall);

static const Key source_keys[] = {
    [SOURCE_MIN] = {"min", KEY_VECTOR, .help = "The lowest corner for new centres.", QUANTITY_LENGTH, .required = true},
    [SOURCE_MAX] = {"max", KEY_VECTOR, .help = "The highest corner for new centres.", QUANTITY_LENGTH,
                    .required = true},
    [SOURCE_RATE] = {"rate", KEY_NUMBER, .help = "Bodies per second.", QUANTITY_FREQUENCY, RANGE_POSITIVE,
                     .required = true, .rivalry = RIVAL_RATES},
    [SOURCE_MASS_RATE] = {"mass_rate", KEY_NUMBER, .help = "Mass per second, in place of rate.", QUANTITY_LINEAR_DRAG,
                          RANGE_POSITIVE, .rivalry = RIVAL_RATES},
    [SOURCE_COUNT] = {"count", KEY_NUMBER, .help = "How many in all; by default there is no end.",
                      .range = RANGE_COUNT},
    [SOURCE_VELOCITY] = {"velocity", KEY_VECTOR, .help = "Of each new body.", QUANTITY_SPEED},
    [SOURCE_RADIUS] = {"radius", KEY_NUMBER, .help = "A number, or a distribution to draw from.", QUANTITY_LENGTH,
                       RANGE_POSITIVE, .section = &radii_section},
    [SOURCE_SPHERES] = {"spheres", KEY_SECTIONS, .help = "Makes each a rigid clump, turned at random.",
                        .section = &sphere_section},
    [SOURCE_MASS] = {"mass", KEY_NUMBER, .help = "Of each body.", QUANTITY_MASS, RANGE_POSITIVE, 1,
                     .rivalry = RIVAL_MASSES},
    [SOURCE_DENSITY] = {"density", KEY_NUMBER, .help = "Mass per length, area or volume.", QUANTITY_DENSITY,
                        RANGE_POSITIVE, .rivalry = RIVAL_MASSES},
    [SOURCE_MATERIAL] = {"material", KEY_NAME, .help = "One of the scene's materials."},
    [SOURCE_INSIDE] = {"inside", KEY_NAME, .help = "The name of a closed wall that holds them."},
    [SOURCE_NAME] = {"name", KEY_NAME, .help = "By which a stage can remove it."},
};
SECTION(source);

static const Key sink_keys[] = {
    [SINK_MIN] = {"min", KEY_VECTOR, .help = "The lowest corner; by default there is no bound.", QUANTITY_LENGTH},
    [SINK_MAX] = {"max", KEY_VECTOR, .help = "The highest corner; by default there is no bound.", QUANTITY_LENGTH},
    [SINK_NAME] = {"name", KEY_NAME, .help = "By which a stage can remove it."},
};
SECTION(sink);

enum {
    OF_STRING = 1 << LINK_STRING,
    OF_SPRING = 1 << LINK_SPRING,
    OF_HINGE = 1 << LINK_HINGE,
    OF_SLIDER = 1 << LINK_SLIDER,
    WITH_TWO_ENDS = 1 << LINK_ROD | OF_STRING | OF_SPRING
};

static const Key link_keys[LINK_KEY_COUNT] = {
    [LINK_KEY_KIND] = {"kind", KEY_WORD, .help = "The law that it follows.", .words = link_kind_names,
                       .required = true},
    [LINK_KEY_NAME] = {"name", KEY_NAME, .help = "By default link1, link2 and so on."},
    [LINK_KEY_BETWEEN] = {"between", KEY_NAMES, .help = "Two bodies, or one that is tied to the world.",
                          .required = true},
    [LINK_KEY_FROM] = {"from", KEY_VECTOR, .help = "Where its end on the first body starts; by default the centre.",
                       QUANTITY_LENGTH, .forms = WITH_TWO_ENDS},
    [LINK_KEY_TO] = {"to", KEY_VECTOR, .help = "The same on the second body, or a point in the world.", QUANTITY_LENGTH,
                     .forms = WITH_TWO_ENDS},
    [LINK_KEY_AT] = {"at", KEY_VECTOR, .help = "Where a hinge starts; by default the first body's centre.",
                     QUANTITY_LENGTH, .forms = OF_HINGE},
    [LINK_KEY_AXIS] = {"axis", KEY_VECTOR, .help = "The direction of a slider at the start.", .forms = OF_SLIDER},
    [LINK_KEY_LENGTH] = {"length", KEY_NUMBER, .help = "Of a string, or a spring at rest; by default as it starts.",
                         QUANTITY_LENGTH, RANGE_NOT_NEGATIVE, NAN, .forms = OF_STRING | OF_SPRING},
    [LINK_KEY_STIFFNESS] = {"stiffness", KEY_NUMBER, .help = "Force per stretch, or for a hinge torque per angle.",
                            QUANTITY_STIFFNESS, RANGE_NOT_NEGATIVE, .forms = OF_SPRING | OF_HINGE},
    [LINK_KEY_DAMPING] = {"damping", KEY_NUMBER, .help = "Force per speed, or for a hinge torque per spin.",
                          QUANTITY_LINEAR_DRAG, RANGE_NOT_NEGATIVE, .forms = OF_SPRING | OF_HINGE},
    [LINK_KEY_RESTITUTION] = {"restitution", KEY_NUMBER, .help = "Of a string that snaps taut.",
                              .range = RANGE_FRACTION, .forms = OF_STRING},
    [LINK_KEY_OVER] = {"over", KEY_VECTORS, .help = "Fixed points that a string passes through.", QUANTITY_LENGTH,
                       .forms = OF_STRING},
    [LINK_KEY_SPIN] = {"spin", KEY_NUMBER, .help = "Makes a hinge a motor, which turns the first body at this rate.",
                       QUANTITY_SPIN, .forms = OF_HINGE},
    [LINK_KEY_BREAKS_AT] = {"breaks_at", KEY_NUMBER, .help = "The force at which it parts.", QUANTITY_FORCE,
                            RANGE_POSITIVE, INFINITY},
};
SECTION(link);

static const Key table_keys[] = {
    [TABLE_FRICTION] = {"friction", KEY_NUMBER, .help = "The coefficient of kinetic friction.",
                        .range = RANGE_NOT_NEGATIVE, .required = true},
    [TABLE_STATIC_FRICTION] = {"static_friction", KEY_NUMBER, .help = "At least friction, which is its default.",
                               .range = RANGE_NOT_NEGATIVE, .fallback = NAN},
    [TABLE_GRAVITY] = {"gravity", KEY_NUMBER, .help = "What presses the bodies on the table.", QUANTITY_ACCELERATION,
                       RANGE_POSITIVE, 9.81},
};
SECTION(table);

static const Key measure_keys[] = {
    [MEASURE_AFTER] = {"after", KEY_NUMBER, .help = "When averages start.", QUANTITY_TIME, RANGE_NOT_NEGATIVE},
    [MEASURE_STRESS] = {"stress", KEY_FLAG, .help = "Measure the stress tensor too."},
    [MEASURE_SLICES] = {"slices", KEY_NUMBER,
                        .help = "How many slices a profile has, and cells the fields' longest side.",
                        .range = RANGE_COUNT},
    [MEASURE_BY_MATERIAL] = {"by_material", KEY_FLAG,
                             .help = "Repeat each distribution for the bodies of each material."},
    [MEASURE_TRANSPORT] = {"transport", KEY_FLAG, .help = "Measure a fluid's diffusion, viscosity and conductivity."},
};
SECTION(measure);

static const Key events_keys[] = {
    [EVENTS_SIMULTANEOUS] = {"simultaneous", KEY_WORD, .help = "How impacts at one instant are resolved.",
                             .words = simultaneous_words},
    [EVENTS_COLLAPSE_TIME] = {"collapse_time", KEY_NUMBER, .help = "An impact this soon after another is elastic.",
                              QUANTITY_TIME, RANGE_NOT_NEGATIVE},
    [EVENTS_THERMOSTAT] = {"thermostat", KEY_NUMBER, .help = "The temperature to hold.", QUANTITY_ENERGY,
                           RANGE_POSITIVE},
};
SECTION(events);

static const Key rigid_keys[] = {
    [RIGID_INTEGRATOR] = {"integrator", KEY_WORD, .help = "How motion between events is followed.",
                          .words = integrator_words},
    [RIGID_STEP] = {"step", KEY_NUMBER, .help = "The time step.", QUANTITY_TIME, RANGE_POSITIVE},
};
SECTION(rigid);

static const Key spring_keys[] = {
    [SPRING_LAW] = {"law", KEY_WORD, .help = "How force grows with overlap.", .words = force_law_names},
    [SPRING_STEP] = {"step", KEY_NUMBER, .help = "The time step.", QUANTITY_TIME, RANGE_POSITIVE},
    [SPRING_ATTRACTION] = {"attraction", KEY_FLAG, .help = "Let damping pull parting bodies together."},
    [SPRING_STIFFNESS] = {"stiffness", KEY_NUMBER,
                          .help = "Of the contacts whose materials give no stiffness or young.", QUANTITY_STIFFNESS,
                          RANGE_POSITIVE},
};
SECTION(spring);

static const Key impulse_keys[] = {
    [IMPULSE_STEP] = {"step", KEY_NUMBER, .help = "The time step.", QUANTITY_TIME, RANGE_POSITIVE},
    [IMPULSE_DETECTION] = {"detection", KEY_WORD, .help = "Test the whole step, or only its end.",
                           .words = detection_words},
    [IMPULSE_SLEEP] = {"sleep", KEY_FLAG, .help = "Let polygons and linked bodies that have come to rest fall asleep."},
};
SECTION(impulse);

static const Key add_keys[] = {
    [ADD_BODIES] = {"bodies", KEY_SECTIONS, .help = "Bodies, where they are at that instant.",
                    .section = &body_section},
    [ADD_WALLS] = {"walls", KEY_SECTIONS, .help = "Walls, where they are at that instant.", .section = &wall_section},
    [ADD_SOURCE] = {"source", KEY_SECTIONS, .help = "Pours bodies in.", .section = &source_section},
    [ADD_SINK] = {"sink", KEY_SECTIONS, .help = "Removes the bodies that enter it.", .section = &sink_section},
    [ADD_LINKS] = {"links", KEY_SECTIONS, .help = "Links, with their points where they are at that instant.",
                   .section = &link_section},
};
SECTION(add);

static const Key explode_keys[] = {
    [EXPLODE_BETWEEN] = {"between", KEY_TWO_NAMES, .help = "Two bodies, which need not touch.", .required = true},
    [EXPLODE_ENERGY] = {"energy", KEY_NUMBER, .help = "The kinetic energy that they gain.", QUANTITY_ENERGY,
                        RANGE_NOT_NEGATIVE, .required = true},
};
SECTION(explode);

static const Key stage_keys[] = {
    [STAGE_NAME] = {"name", KEY_NAME, .help = "By default stage1, stage2 and so on."},
    [STAGE_REMOVE] = {"remove", KEY_NAMES, .help = "Names of bodies, walls, sources and sinks."},
    [STAGE_ADD] = {"add", KEY_SECTION, .help = "What appears, written as in the scene.", .section = &add_section},
    [STAGE_SET] = {"set", KEY_SETTINGS, .help = "Dotted keys, and their new values."},
    [STAGE_EXPLODE] = {"explode", KEY_SECTION, .help = "Pushes two bodies apart.", .section = &explode_section},
    [STAGE_DURATION] = {"duration", KEY_NUMBER, .help = "How long it lasts.", QUANTITY_TIME, RANGE_NOT_NEGATIVE,
                        INFINITY},
    [STAGE_UNTIL] = {"until", KEY_NUMBER, .help = "Its end, counted from the start of the run.", QUANTITY_TIME,
                     RANGE_NOT_NEGATIVE, INFINITY},
    [STAGE_STOP] = {"stop", KEY_SECTION, .help = "What else ends it.", .section = &stop_section},
};
const Section stage_section = {stage_keys, COUNT_OF(stage_keys)};

static const Key scene_keys[] = {
    [SCENE_TITLE] = {"title", KEY_TEXT, .help = "Free text."},
    [SCENE_DIMENSION] = {"dimension", KEY_NUMBER,
                         .help = "By default that of the first position, box, lattice or file.",
                         .range = RANGE_DIMENSION},
    [SCENE_MODEL] = {"model", KEY_WORD, .help = "What happens when bodies touch.", .fallback = MODEL_AUTO,
                     .words = model_names},
    [SCENE_UNTIL] = {"until", KEY_NUMBER, .help = "The end time.", QUANTITY_TIME, RANGE_NOT_NEGATIVE, INFINITY},
    [SCENE_STOP] = {"stop", KEY_SECTION, .help = "What else ends the run.", .section = &stop_section},
    [SCENE_GRAVITY] = {"gravity", KEY_VECTOR, .help = "The acceleration of every free body.", QUANTITY_ACCELERATION},
    [SCENE_SEED] = {"seed", KEY_NUMBER, .help = "For everything random.", .range = RANGE_NATURAL, .fallback = 1},
    [SCENE_PARAMETERS] = {"parameters", KEY_NAMED, .help = "Named numbers, for other values and for sweeps.",
                          QUANTITY_ANY},
    [SCENE_BOX] = {"box", KEY_SECTION, .help = "The space, and what its sides do.", .section = &box_section},
    [SCENE_MATERIAL] = {"material", KEY_SECTION,
                        .help = "For all that names no material, and the defaults of named ones.",
                        .section = &material_section},
    [SCENE_MATERIALS] = {"materials", KEY_NAMED, .help = "Named materials.", .section = &material_section},
    [SCENE_PAIRS] = {"pairs", KEY_SECTIONS, .help = "Overrides the mixing rule for two materials.",
                     .section = &pair_section},
    [SCENE_BODIES] = {"bodies", KEY_SECTIONS, .help = "Bodies, fills and files of bodies.", .section = &body_section},
    [SCENE_WALLS] = {"walls", KEY_SECTIONS, .help = "Half-spaces, curves, surfaces and meshes.",
                     .section = &wall_section},
    [SCENE_SOURCE] = {"source", KEY_SECTIONS, .help = "Pours bodies in.", .section = &source_section},
    [SCENE_SINK] = {"sink", KEY_SECTIONS, .help = "Removes the bodies that enter it.", .section = &sink_section},
    [SCENE_MEASURE] = {"measure", KEY_SECTION, .help = "How averages are taken.", .section = &measure_section},
    [SCENE_EVENTS] = {"events", KEY_SECTION, .help = "Options of the events model.", .section = &events_section},
    [SCENE_RIGID] = {"rigid", KEY_SECTION, .help = "Options of the rigid model.", .section = &rigid_section},
    [SCENE_SPRING] = {"spring", KEY_SECTION, .help = "Options of the spring model.", .section = &spring_section},
    [SCENE_IMPULSE] = {"impulse", KEY_SECTION, .help = "Options of the impulse model.", .section = &impulse_section},
    [SCENE_STAGES] = {"stages", KEY_SECTIONS, .help = "The steps of an experiment, each with its changes and its end.",
                      .section = &stage_section},
    [SCENE_LINKS] = {"links", KEY_SECTIONS, .help = "Rods, strings, springs, hinges, sliders and welds.",
                     .section = &link_section},
    [SCENE_TABLE] = {"table", KEY_SECTION, .help = "A rough level table under a 1D or 2D scene.",
                     .section = &table_section},
};
const Section scene_section = {scene_keys, COUNT_OF(scene_keys)};

_Static_assert(COUNT_OF(scene_keys) <= MOST_KEYS && COUNT_OF(body_keys) <= MOST_KEYS &&
                   COUNT_OF(wall_keys) <= MOST_KEYS && MOST_KEYS <= 32,
               "a Record holds any section");

int section_find(const Section *section, const char *name)
{
    for (int i = 0; i < section->count; i++)
        if (same_word(name, section->keys[i].name)) return i;
    return -1;
}

int word_find(const char *const *words, const char *word)
{
    for (int i = 0; words[i]; i++)
        if (same_word(word, words[i])) return i;
    return -1;
}
