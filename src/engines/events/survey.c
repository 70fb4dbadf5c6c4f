#include "engines/events/survey.h"

#include "base/memory.h"
#include "engines/events/encounter.h"
#include "engines/events/motion.h"
#include "engines/events/shells.h"
#include "engines/events/tuning.h"

/* A quiet spell counts as effort only beyond this many appointments for each body. In most runs it never does,
 * and the effort then depends on the events alone. */
enum { FREE_APPOINTMENTS = 4096, EFFORT_PER_APPOINTMENT = 2 };

/* About how many pairs a survey rules out in the time of one appointment. */
enum { PAIRS_PER_APPOINTMENT = 400 };

/* Whether the two stay apart along an axis that is not periodic, or do not move against each other at all. */
static bool can_never_meet(const Simulation *sim, uint32_t body, uint32_t partner)
{
    const Path own = path_of(sim, body, sim->frontier), other = path_of(sim, partner, sim->frontier);
    const Path path = path_difference(&own, &other);
    const double growth = growth_of(sim, body) + growth_of(sim, partner);
    const double reach = radius_at(sim, body, sim->frontier) + radius_at(sim, partner, sim->frontier);
    const double stillness =
        SPEED_ROUND_OFF * taxicab_length(own.velocity) + noise_of(sim, body) + noise_of(sim, partner);
    if (path.wave_count > 0) return false;
    if (growth == 0 && vec3_is_zero(path.acceleration) && taxicab_length(path.velocity) <= stillness) return true;
    if (growth == 0 && reach == 0 && is_body(partner)) return true;

    const Vec3 span =
        is_body(partner) ? vec3(0, 0, 0) : vec3_sub(wall_of(sim, partner)->to, wall_of(sim, partner)->from);
    for (int k = 0; k < sim->dimension; k++) {
        const double offset = path.position.axis[k] - span.axis[k] / 2, side = offset < 0 ? -1 : 1;
        const double gap = fabs(offset) - fabs(span.axis[k]) / 2 - reach;
        const bool confined =
            sim->period[k] == 0 || (path.velocity.axis[k] == 0 && path.acceleration.axis[k] == 0 && growth == 0 &&
                                    fabs(offset) + fabs(span.axis[k]) / 2 + reach <= sim->period[k]);
        if (confined && gap >= -TOUCHING_DISTANCE * reach &&
            gap_closing_time(greater(gap, 0), side * path.velocity.axis[k] - growth,
                             side * path.acceleration.axis[k]) == INFINITY)
            return true;
    }
    return false;
}

/* No later than the pair's next contact. Among periodic images that is all that can be said. */
static double earliest_contact(const Simulation *sim, uint32_t body, uint32_t partner, double limit)
{
    if (!is_free(sim, body) && !is_free(sim, partner)) return INFINITY;
    const bool repeats = sim->extent > 0 && (is_body(partner) || wall_of(sim, partner)->shape == WALL_SEGMENT);
    if (repeats) return can_never_meet(sim, body, partner) ? INFINITY : sim->frontier;
    return next_contact(sim, body, partner, limit).time;
}

/* A body as the survey's quick test sees it. */
typedef struct {
    PathPoint point;
    double reach; /* Its radius, with room for round-off; INFINITY if the quick test does not apply. */
    uint32_t body;
} Sighting;

static bool may_meet(const Sighting *a, const Sighting *b)
{
    const Vec3 separation = vec3_sub(a->point.position, b->point.position);
    const Vec3 velocity = vec3_sub(a->point.velocity, b->point.velocity), moment = vec3_cross(separation, velocity);
    const double reach = a->reach + b->reach;
    return reach == INFINITY || (vec3_dot(moment, moment) <= reach * reach * vec3_dot(velocity, velocity) &&
                                 vec3_dot(separation, velocity) < 0);
}

static bool flies_plainly(const Simulation *sim, uint32_t body)
{
    return !signbit(sim->flights[body].radius) && growth_of(sim, body) == 0;
}

/* Whether the two move as one, to within what next_contact calls still. */
static bool keep_pace(const Simulation *sim, uint32_t body, uint32_t other)
{
    const Vec3 own = drift_of(sim, body, sim->frontier).velocity, others = drift_of(sim, other, sim->frontier).velocity;
    const double stillness = (SPEED_ROUND_OFF * taxicab_length(own) + noise_of(sim, body)) / 2;
    return flies_plainly(sim, body) && flies_plainly(sim, other) && taxicab_length(vec3_sub(own, others)) <= stillness;
}

/* A body of the majority, if most bodies move as one (Boyer and Moore's vote). */
static uint32_t find_pacemaker(const Simulation *sim)
{
    uint32_t pacemaker = 0, lead = 0;
    for (uint32_t body = 0; body < sim->count; body++) {
        if (lead == 0) pacemaker = body;
        lead = body == pacemaker || keep_pace(sim, body, pacemaker) ? lead + 1 : lead - 1;
    }
    return pacemaker;
}

/* Lists the strays first, and returns their number. The rest keep pace, so no two of them can meet. */
static uint32_t take_sightings(const Simulation *sim, Sighting *sightings)
{
    const uint32_t pacemaker = find_pacemaker(sim);
    uint32_t strays = 0, last = sim->count;
    for (uint32_t body = 0; body < sim->count; body++) {
        const PathPoint point = drift_of(sim, body, sim->frontier);
        const double size = taxicab_length(point.position) + taxicab_length(point.velocity) * sim->frontier;
        const double reach = 1.01 * radius_at(sim, body, 0) + 16 * DISTANCE_ROUND_OFF * size;
        sightings[keep_pace(sim, body, pacemaker) ? --last : strays++] =
            (Sighting){point, flies_plainly(sim, body) && sim->extent == 0 ? reach : INFINITY, body};
    }
    return strays;
}

static double earliest_event(const Simulation *sim, const Sighting *sightings, uint32_t strays)
{
    double earliest = INFINITY;
    for (uint32_t k = 0; k < sim->count && earliest > sim->frontier; k++) {
        const uint32_t body = sightings[k].body;
        if (has_flag(sim, body, BODY_HELD)) earliest = lesser(sim->holds[body]->review, earliest);
        for (uint32_t wall = 0; wall < sim->setup->wall_count; wall++)
            earliest = lesser(earliest_contact(sim, body, FIRST_WALL + wall, earliest), earliest);
        for (uint32_t other = k + 1; other < sim->count && k < strays; other++)
            if (may_meet(&sightings[k], &sightings[other]))
                earliest = lesser(earliest_contact(sim, body, sightings[other].body, earliest), earliest);
    }
    return earliest;
}

/* The frontier, if a survey would cost more than the quiet spell has so far. */
static double survey(Simulation *sim)
{
    Tuning *tuning = &sim->tuning;
    Sighting *sightings = allocate(sim->count, sizeof *sightings);
    if (sightings == NULL) {
        sim->out_of_memory = true;
        return sim->frontier;
    }
    const uint32_t strays = take_sightings(sim, sightings);
    const bool affordable = (uint64_t)strays * sim->count / PAIRS_PER_APPOINTMENT <= tuning->quiet;
    const double earliest = affordable ? earliest_event(sim, sightings, strays) : sim->frontier;
    tuning->next_survey = 2 * tuning->quiet;
    release(sightings);
    return earliest;
}

void survey_if_due(Simulation *sim)
{
    const Tuning *tuning = &sim->tuning;
    if (tuning->quiet > (uint64_t)FREE_APPOINTMENTS * sim->count)
        sim->books.extra_effort += EFFORT_PER_APPOINTMENT * (uint64_t)tuning->window;
    if (tuning->quiet < tuning->next_survey || sim->dimension == 1) return;
    const double earliest = survey(sim);
    if (earliest == INFINITY) {
        calendar_reset(&sim->calendar, sim->frontier, 0);
    } else if (earliest > sim->frontier) {
        sim->frontier = earliest;
        shells_rebuild(sim);
        schedule_all(sim);
    }
}
