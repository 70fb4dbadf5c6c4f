#include "scene/keys.h"

#include "model/setup.h"
#include "scene/scene_limits.h"
#include "scene/spelling.h"

/* Every whole number up to this is a double. */
#define MAX_WHOLE 0x1p53

const Range ranges[] = {
    [RANGE_ANY] = {-INFINITY, INFINITY},
    [RANGE_POSITIVE] = {0, INFINITY, .above_least = true},
    [RANGE_NOT_NEGATIVE] = {0, INFINITY},
    [RANGE_FRACTION] = {0, 1},
    [RANGE_PACKING] = {0, 1, .above_least = true},
    [RANGE_POISSON] = {-1, 0.5, .above_least = true},
    [RANGE_DIMENSION] = {1, 3, .whole = true},
    [RANGE_COUNT] = {1, MAX_WHOLE, .whole = true},
    [RANGE_NATURAL] = {0, MAX_WHOLE, .whole = true},
    [RANGE_INTEGER] = {-MAX_WHOLE, MAX_WHOLE, .whole = true},
};

/* Each list is in the order of its enum, or has `false` and then `true` for the flag that it sets. */
static const char *const model_words[] = {"events", "rigid", "spring", "impulse", "auto", NULL};
static const char *const boundary_words[] = {"open", "wall", "periodic", NULL};
const char *const lattice_words[] = {"line", "square", "hexagonal", "cubic", "fcc", "random", NULL};
static const char *const simultaneous_words[] = {"together", "in_order", NULL};
static const char *const integrator_words[] = {"adaptive", "rk4", NULL};
static const char *const law_words[] = {"linear", "hertz", NULL};
static const char *const detection_words[] = {"swept", "overlap", NULL};

enum { RIVAL_SHAPES = 1, RIVAL_MASSES, RIVAL_ORIGINS };

#define SECTION(name) static const Section name##_section = {name##_keys, COUNT_OF(name##_keys)}

static const Key stop_keys[] = {
    [STOP_COLLISIONS] = {"collisions", KEY_NUMBER, "Stop after this many impacts.", .range = RANGE_COUNT},
    [STOP_CONTACT] = {"contact", KEY_TWO_NAMES, "Stop just before the first impact of these two."},
    [STOP_REST] = {"rest", KEY_FLAG, "Stop when everything has come to rest."},
    [STOP_PRESSURE] = {"pressure", KEY_NUMBER, "Stop at this pressure.", QUANTITY_PRESSURE, RANGE_POSITIVE},
    [STOP_PACKING] = {"packing", KEY_NUMBER, "Stop at this packing fraction.", .range = RANGE_PACKING},
};
SECTION(stop);

static const Key box_keys[] = {
    [BOX_MIN] = {"min", KEY_VECTOR, "The lowest corner; the origin if only max is given.", QUANTITY_LENGTH},
    [BOX_MAX] = {"max", KEY_VECTOR, "The highest corner.", QUANTITY_LENGTH},
    [BOX_BOUNDARY] = {"boundary", KEY_WORDS, "One word, or one per axis.", .fallback = BOUNDARY_WALL,
                      .words = boundary_words},
    [BOX_MATERIAL] = {"material", KEY_NAME, "The material of the box's walls."},
};
SECTION(box);

static const Key pair_keys[] = {
    [MATERIAL_RESTITUTION] = {"restitution", KEY_NUMBER, "Parting speed over closing speed.", .range = RANGE_FRACTION,
                              .fallback = 1},
    [MATERIAL_FRICTION] = {"friction", KEY_NUMBER, "The coefficient of kinetic friction.", .range = RANGE_NOT_NEGATIVE},
    [MATERIAL_STATIC_FRICTION] = {"static_friction", KEY_NUMBER, "At least friction, which is its default.",
                                  .range = RANGE_NOT_NEGATIVE, .fallback = NAN},
    [MATERIAL_ROLLING_FRICTION] = {"rolling_friction", KEY_NUMBER, "The coefficient of rolling friction.",
                                   .range = RANGE_NOT_NEGATIVE},
    [MATERIAL_STIFFNESS] = {"stiffness", KEY_NUMBER, "Of the contact's spring.", QUANTITY_STIFFNESS, RANGE_POSITIVE,
                            NAN},
    [MATERIAL_TANGENTIAL_STIFFNESS] = {"tangential_stiffness", KEY_NUMBER, "By default 2/7 of the stiffness.",
                                       QUANTITY_STIFFNESS, RANGE_NOT_NEGATIVE, NAN},
    [MATERIAL_DAMPING] = {"damping", KEY_NUMBER, "Per unit reduced mass. It replaces restitution in springs.",
                          QUANTITY_FREQUENCY, RANGE_NOT_NEGATIVE, NAN},
    [MATERIAL_TANGENTIAL_DAMPING] = {"tangential_damping", KEY_NUMBER, "By default half of the damping.",
                                     QUANTITY_FREQUENCY, RANGE_NOT_NEGATIVE, NAN},
    [MATERIAL_YOUNG] = {"young", KEY_NUMBER, "Young's modulus.", QUANTITY_MODULUS, RANGE_POSITIVE, NAN},
    [MATERIAL_POISSON] = {"poisson", KEY_NUMBER, "Poisson's ratio.", .range = RANGE_POISSON, .fallback = NAN},
    [PAIR_BETWEEN] = {"between", KEY_TWO_NAMES, "Two materials.", .required = true},
};
SECTION(pair);
static const Section material_section = {pair_keys, PAIR_BETWEEN};

static const Key radii_keys[] = {
    [RADII_MIN] = {"min", KEY_NUMBER, "The least radius.", QUANTITY_LENGTH, RANGE_POSITIVE, .required = true},
    [RADII_MAX] = {"max", KEY_NUMBER, "The greatest radius.", QUANTITY_LENGTH, RANGE_POSITIVE, .required = true},
};
SECTION(radii);

static const Key drag_keys[] = {
    [DRAG_LINEAR] = {"linear", KEY_NUMBER, "Force per speed.", QUANTITY_LINEAR_DRAG, RANGE_NOT_NEGATIVE},
    [DRAG_QUADRATIC] = {"quadratic", KEY_NUMBER, "Force per speed squared.", QUANTITY_QUADRATIC_DRAG,
                        RANGE_NOT_NEGATIVE},
};
SECTION(drag);

static const Key fill_keys[] = {
    [FILL_LATTICE] = {"lattice", KEY_WORD, "How the bodies are arranged.", .fallback = LATTICE_RANDOM,
                      .words = lattice_words},
    [FILL_COUNT] = {"count", KEY_NUMBER, "How many bodies.", .range = RANGE_COUNT},
    [FILL_PACKING] = {"packing", KEY_NUMBER, "The share of the region that they take up.", .range = RANGE_PACKING},
    [FILL_MIN] = {"min", KEY_VECTOR, "The region's lowest corner; by default the box's.", QUANTITY_LENGTH},
    [FILL_MAX] = {"max", KEY_VECTOR, "The region's highest corner; by default the box's.", QUANTITY_LENGTH},
};
SECTION(fill);

static const Key body_keys[] = {
    [BODY_NAME] = {"name", KEY_NAME, "By default its number, from 1. For a fill or file, a prefix."},
    [BODY_POSITION] = {"position", KEY_VECTOR, "Of the centre of mass.", QUANTITY_LENGTH, .forms = FORM_SINGLE},
    [BODY_VELOCITY] = {"velocity", KEY_VECTOR, "In a fill or file it is added to each body's own.", QUANTITY_SPEED},
    [BODY_RADIUS] = {"radius", KEY_NUMBER, "A fill may draw it from {min, max}.", QUANTITY_LENGTH, RANGE_NOT_NEGATIVE,
                     NAN, .section = &radii_section, .rivalry = RIVAL_SHAPES},
    [BODY_SIZE] = {"size", KEY_TWO_NUMBERS, "[length, thickness], in 2D. Thickness 0 is a thin rod.", QUANTITY_LENGTH,
                   RANGE_NOT_NEGATIVE, .rivalry = RIVAL_SHAPES, .forms = FORM_SINGLE | FORM_FILL},
    [BODY_VERTICES] = {"vertices", KEY_POINTS, "The corners of a convex polygon, in 2D.", QUANTITY_LENGTH,
                       .rivalry = RIVAL_SHAPES, .forms = FORM_SINGLE | FORM_FILL},
    [BODY_MASS] = {"mass", KEY_NUMBER, "Of each body.", QUANTITY_MASS, RANGE_POSITIVE, 1, .rivalry = RIVAL_MASSES},
    [BODY_DENSITY] = {"density", KEY_NUMBER, "Mass per length, area or volume.", QUANTITY_DENSITY, RANGE_POSITIVE,
                      .rivalry = RIVAL_MASSES},
    [BODY_MATERIAL] = {"material", KEY_NAME, "One of the scene's materials."},
    [BODY_FIXED] = {"fixed", KEY_FLAG, "It never moves."},
    [BODY_ANGLE] = {"angle", KEY_NUMBER, "Counter-clockwise, in 2D.", QUANTITY_ANGLE},
    [BODY_SPIN] = {"spin", KEY_SPIN, "A counter-clockwise number in 2D, a vector in 3D.", QUANTITY_SPIN},
    [BODY_INERTIA] = {"inertia", KEY_NUMBER, "About the centre; by default a uniform body's.", QUANTITY_INERTIA,
                      RANGE_POSITIVE},
    [BODY_GROWTH] = {"growth", KEY_NUMBER, "Radius gained per second.", QUANTITY_SPEED, RANGE_NOT_NEGATIVE},
    [BODY_FORCE] = {"force", KEY_VECTOR, "A steady force at the centre of mass.", QUANTITY_FORCE},
    [BODY_DRAG] = {"drag", KEY_NUMBER, "Force per speed, or {linear, quadratic}.", QUANTITY_LINEAR_DRAG,
                   RANGE_NOT_NEGATIVE, .section = &drag_section},
    [BODY_FILL] = {"fill", KEY_SECTION, "Makes the entry stand for many bodies.", .section = &fill_section,
                   .rivalry = RIVAL_ORIGINS},
    [BODY_TEMPERATURE] = {"temperature", KEY_NUMBER, "Draws Maxwell velocities at this kT.", QUANTITY_ENERGY,
                          RANGE_NOT_NEGATIVE, .forms = FORM_FILL | FORM_FILE},
    [BODY_FILE] = {"file", KEY_TEXT, "A file of bodies, relative to the scene.", .rivalry = RIVAL_ORIGINS},
    [BODY_FRAME] = {"frame", KEY_NUMBER, "From 0, or back from -1 for the last.", .range = RANGE_INTEGER,
                    .fallback = -1, .forms = FORM_FILE},
    [BODY_FIXED_TYPES] = {"fixed_types", KEY_NUMBERS, "The file's types that never move.", .range = RANGE_INTEGER,
                          .forms = FORM_FILE},
    [BODY_REPAIR] = {"repair", KEY_FLAG, "Shrink the radii just enough to remove overlaps.", .forms = FORM_FILE},
};
SECTION(body);

static const Key wall_keys[] = {
    [WALL_NAME] = {"name", KEY_NAME, "By default wall1, wall2 and so on."},
    [WALL_MATERIAL] = {"material", KEY_NAME, "One of the scene's materials."},
    [WALL_POINT] = {"point", KEY_VECTOR, "A point on a half-space's surface.", QUANTITY_LENGTH},
    [WALL_NORMAL] = {"normal", KEY_VECTOR, "Points to a half-space's free side."},
    [WALL_FROM] = {"from", KEY_VECTOR, "One end of a segment, in 2D.", QUANTITY_LENGTH},
    [WALL_TO] = {"to", KEY_VECTOR, "The other end.", QUANTITY_LENGTH},
    [WALL_VELOCITY] = {"velocity", KEY_VECTOR, "A half-space's steady motion.", QUANTITY_SPEED},
    [WALL_AMPLITUDE] = {"amplitude", KEY_NUMBER, "Of a half-space's sine motion along its normal.", QUANTITY_LENGTH},
    [WALL_FREQUENCY] = {"frequency", KEY_NUMBER, "Cycles of that motion per second.", QUANTITY_FREQUENCY,
                        RANGE_NOT_NEGATIVE},
};
SECTION(wall);

static const Key source_keys[] = {
    [SOURCE_MIN] = {"min", KEY_VECTOR, "The lowest corner for new centres.", QUANTITY_LENGTH, .required = true},
    [SOURCE_MAX] = {"max", KEY_VECTOR, "The highest corner for new centres.", QUANTITY_LENGTH, .required = true},
    [SOURCE_RATE] = {"rate", KEY_NUMBER, "Bodies per second.", QUANTITY_FREQUENCY, RANGE_POSITIVE, .required = true},
    [SOURCE_COUNT] = {"count", KEY_NUMBER, "How many in all; by default there is no end.", .range = RANGE_COUNT},
    [SOURCE_VELOCITY] = {"velocity", KEY_VECTOR, "Of each new body.", QUANTITY_SPEED},
    [SOURCE_RADIUS] = {"radius", KEY_NUMBER, "A number, or drawn from {min, max}.", QUANTITY_LENGTH, RANGE_POSITIVE,
                       .section = &radii_section, .required = true},
    [SOURCE_MASS] = {"mass", KEY_NUMBER, "Of each body.", QUANTITY_MASS, RANGE_POSITIVE, 1, .rivalry = RIVAL_MASSES},
    [SOURCE_DENSITY] = {"density", KEY_NUMBER, "Mass per length, area or volume.", QUANTITY_DENSITY, RANGE_POSITIVE,
                        .rivalry = RIVAL_MASSES},
    [SOURCE_MATERIAL] = {"material", KEY_NAME, "One of the scene's materials."},
};
SECTION(source);

static const Key sink_keys[] = {
    [SINK_MIN] = {"min", KEY_VECTOR, "The lowest corner; by default there is no bound.", QUANTITY_LENGTH},
    [SINK_MAX] = {"max", KEY_VECTOR, "The highest corner; by default there is no bound.", QUANTITY_LENGTH},
};
SECTION(sink);

static const Key measure_keys[] = {
    [MEASURE_AFTER] = {"after", KEY_NUMBER, "When averages start.", QUANTITY_TIME, RANGE_NOT_NEGATIVE},
};
SECTION(measure);

static const Key events_keys[] = {
    [EVENTS_SIMULTANEOUS] = {"simultaneous", KEY_WORD, "How impacts at one instant are resolved.",
                             .words = simultaneous_words},
    [EVENTS_COLLAPSE_TIME] = {"collapse_time", KEY_NUMBER, "An impact this soon after another is elastic.",
                              QUANTITY_TIME, RANGE_NOT_NEGATIVE},
    [EVENTS_THERMOSTAT] = {"thermostat", KEY_NUMBER, "The temperature to hold.", QUANTITY_ENERGY, RANGE_POSITIVE},
};
SECTION(events);

static const Key rigid_keys[] = {
    [RIGID_INTEGRATOR] = {"integrator", KEY_WORD, "How motion between events is followed.", .words = integrator_words},
    [RIGID_STEP] = {"step", KEY_NUMBER, "The time step.", QUANTITY_TIME, RANGE_POSITIVE},
};
SECTION(rigid);

static const Key spring_keys[] = {
    [SPRING_LAW] = {"law", KEY_WORD, "How force grows with overlap.", .words = law_words},
    [SPRING_STEP] = {"step", KEY_NUMBER, "The time step.", QUANTITY_TIME, RANGE_POSITIVE},
    [SPRING_ATTRACTION] = {"attraction", KEY_FLAG, "Let damping pull parting bodies together."},
};
SECTION(spring);

static const Key impulse_keys[] = {
    [IMPULSE_STEP] = {"step", KEY_NUMBER, "The time step.", QUANTITY_TIME, RANGE_POSITIVE},
    [IMPULSE_DETECTION] = {"detection", KEY_WORD, "Test the whole step, or only its end.", .words = detection_words},
};
SECTION(impulse);

static const Key scene_keys[] = {
    [SCENE_TITLE] = {"title", KEY_TEXT, "Free text."},
    [SCENE_DIMENSION] = {"dimension", KEY_NUMBER, "By default that of the first position, box, lattice or file.",
                         .range = RANGE_DIMENSION},
    [SCENE_MODEL] = {"model", KEY_WORD, "What happens when bodies touch.", .fallback = MODEL_AUTO,
                     .words = model_words},
    [SCENE_UNTIL] = {"until", KEY_NUMBER, "The end time.", QUANTITY_TIME, RANGE_NOT_NEGATIVE, INFINITY},
    [SCENE_STOP] = {"stop", KEY_SECTION, "What else ends the run.", .section = &stop_section},
    [SCENE_GRAVITY] = {"gravity", KEY_VECTOR, "The acceleration of every free body.", QUANTITY_ACCELERATION},
    [SCENE_SEED] = {"seed", KEY_NUMBER, "For everything random.", .range = RANGE_NATURAL, .fallback = 1},
    [SCENE_PARAMETERS] = {"parameters", KEY_NAMED, "Named numbers, for other values and for sweeps.", QUANTITY_ANY},
    [SCENE_BOX] = {"box", KEY_SECTION, "The space, and what its sides do.", .section = &box_section},
    [SCENE_MATERIAL] = {"material", KEY_SECTION, "For all that names no material, and the defaults of named ones.",
                        .section = &material_section},
    [SCENE_MATERIALS] = {"materials", KEY_NAMED, "Named materials.", .section = &material_section},
    [SCENE_PAIRS] = {"pairs", KEY_SECTIONS, "Overrides the mixing rule for two materials.", .section = &pair_section},
    [SCENE_BODIES] = {"bodies", KEY_SECTIONS, "Bodies, fills and files of bodies.", .section = &body_section},
    [SCENE_WALLS] = {"walls", KEY_SECTIONS, "Half-spaces and segments.", .section = &wall_section},
    [SCENE_SOURCE] = {"source", KEY_SECTIONS, "Pours bodies in.", .section = &source_section},
    [SCENE_SINK] = {"sink", KEY_SECTIONS, "Removes the bodies that enter it.", .section = &sink_section},
    [SCENE_MEASURE] = {"measure", KEY_SECTION, "How averages are taken.", .section = &measure_section},
    [SCENE_EVENTS] = {"events", KEY_SECTION, "Options of the events model.", .section = &events_section},
    [SCENE_RIGID] = {"rigid", KEY_SECTION, "Options of the rigid model.", .section = &rigid_section},
    [SCENE_SPRING] = {"spring", KEY_SECTION, "Options of the spring model.", .section = &spring_section},
    [SCENE_IMPULSE] = {"impulse", KEY_SECTION, "Options of the impulse model.", .section = &impulse_section},
};
const Section scene_section = {scene_keys, COUNT_OF(scene_keys)};

_Static_assert(COUNT_OF(scene_keys) <= MOST_KEYS && COUNT_OF(body_keys) <= MOST_KEYS, "a Record holds any section");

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
