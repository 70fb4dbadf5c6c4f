#include "math/parabola.h"
#include "space/boundary/kinds.h"

/* The bound as a polynomial in time. Its terms beyond the second depend on how far ahead they must hold. */
typedef struct {
    const RelativeMotion *motion;
    double gap, rate, bending; /* Its value, and its first two derivatives. */
    double hollow, slope;
    double speed, acceleration, alignment; /* Across the axis: their sizes, and their dot product. */
    double jerk_along_slope, jerk;         /* Without that from turning. */
} Expansion;

static Expansion expand(const RelativeMotion *motion, const GapBound *bound)
{
    const Vec3 velocity = vec3_across(motion->velocity, bound->axis);
    const Vec3 acceleration = vec3_across(motion->acceleration, bound->axis);
    Expansion terms = {.motion = motion,
                       .gap = bound->gap,
                       .rate = vec3_dot(bound->slope, motion->velocity) - bound->growth,
                       .bending =
                           vec3_dot(bound->slope, motion->acceleration) - bound->hollow * vec3_dot(velocity, velocity),
                       .hollow = bound->hollow,
                       .slope = vec3_length(bound->slope),
                       .speed = vec3_length(velocity),
                       .acceleration = vec3_length(acceleration),
                       .alignment = vec3_dot(velocity, acceleration)};
    /* In a turning frame the jerks do not keep their directions. */
    const bool turns = motion->turning_jerk[0] > 0;
    for (const Vec3 *jerk = motion->jerks; jerk < motion->jerks + motion->jerk_count; jerk++) {
        terms.jerk_along_slope += turns ? terms.slope * vec3_length(*jerk) : fabs(vec3_dot(*jerk, bound->slope));
        terms.jerk += vec3_length(turns ? *jerk : vec3_across(*jerk, bound->axis));
    }
    return terms;
}

/* The most that the terms from the third on can take from the gap before `horizon`, over the cube of the time. */
static double worst_cubic(const Expansion *terms, double horizon)
{
    const double *turning = terms->motion->turning_jerk;
    const double from_turning = turning[0] + horizon * (turning[1] + horizon * turning[2]);
    const double stray = (terms->jerk + from_turning) / 6;
    const double path = terms->speed + horizon * (terms->acceleration + horizon * stray) / 2;
    const double of_square = terms->alignment + horizon * (square(terms->acceleration) / 4 + 2 * stray * path);
    return (terms->jerk_along_slope + terms->slope * from_turning) / 6 + terms->hollow * of_square / 2;
}

static bool is_quadratic(const Expansion *terms)
{
    return terms->jerk_along_slope == 0 && terms->motion->turning_jerk[0] == 0 &&
           (terms->hollow == 0 || terms->acceleration + terms->jerk == 0);
}

static double first_root_before(const Expansion *terms, double horizon)
{
    const double loss = 2 * greater(worst_cubic(terms, horizon), 0) * horizon;
    return gap_closing_time(terms->gap, terms->rate, terms->bending - loss);
}

/* Where the quadratic part never closes, this is about when the higher terms begin to count. */
static double first_horizon(const Expansion *terms)
{
    const double rate = fabs(terms->rate) + sqrt(fabs(terms->bending) * terms->gap);
    return rate > 0 ? terms->gap / rate : 1;
}

/* Any horizon gives a safe time: the lesser of itself and its root. The best is where the two are equal. */
double gap_open_time(const RelativeMotion *motion, const GapBound *bound)
{
    enum { MOST_TRIES = 40, WIDENING = 8 };
    if (!(bound->gap > 0)) return 0;
    const Expansion terms = expand(motion, bound);
    const double unhindered = gap_closing_time(terms.gap, terms.rate, terms.bending);
    if (is_quadratic(&terms)) return unhindered;
    double horizon = unhindered < INFINITY ? unhindered : first_horizon(&terms), safe = 0, too_far = INFINITY;
    for (int tries = 0; tries < MOST_TRIES; tries++) {
        const double root = first_root_before(&terms, horizon);
        safe = greater(lesser(root, horizon), safe);
        if (root <= horizon) too_far = horizon;
        if (2 * safe >= too_far) break;
        horizon = too_far == INFINITY ? WIDENING * horizon : safe > 0 ? sqrt(safe) * sqrt(too_far) : horizon / WIDENING;
    }
    return safe;
}

double convex_clear_time(const Piece *piece, const RelativeMotion *motion, const PiecePoint *nearest)
{
    (void)piece;
    const GapBound bound = {
        .gap = nearest->distance - motion->radius, .slope = nearest->normal, .growth = motion->growth};
    return gap_open_time(motion, &bound);
}

/* Any length r is at most (r^2 + s^2) / 2s, with equality at s. Taking s one gap beyond the ball makes the bound exact
 * where it would meet a sphere or cylinder, and keeps it finite on the axis. */
double hollow_clear_time(const RelativeMotion *motion, const PiecePoint *nearest, Vec3 axis, Vec3 radial, double inward)
{
    const double gap = nearest->distance - motion->radius;
    if (!(gap > 0)) return 0;
    const double hollow = inward / (vec3_length(radial) + gap);
    const Vec3 slope = vec3_add_scaled(vec3_scale(axis, vec3_dot(nearest->normal, axis)), radial, -hollow);
    return gap_open_time(motion, &(GapBound){gap - hollow * square(gap) / 2, slope, hollow, axis, motion->growth});
}

double shell_clear_time(const RelativeMotion *motion, Vec3 centre, double radius)
{
    const Vec3 offset = vec3_sub(motion->position, centre);
    const PiecePoint nearest = shell_point(offset, radius);
    if (vec3_length(offset) >= radius) return convex_clear_time(NULL, motion, &nearest);
    return hollow_clear_time(motion, &nearest, vec3(0, 0, 0), offset, 1);
}
