#include "engines/events/survey.h"

#include "base/memory.h"
#include "engines/events/effort.h"
#include "engines/events/encounter.h"
#include "engines/events/facts.h"
#include "engines/events/motion.h"
#include "engines/events/shells.h"
#include "engines/events/tuning.h"
#include "rules/separation.h"

/* A quiet spell counts as effort only beyond this many appointments for each body. In most runs it never does,
 * and the effort then depends on the events alone. */
enum { FREE_APPOINTMENTS = 4096 };

/* About how many pairs a survey rules out in the time of one appointment. */
enum { PAIRS_PER_APPOINTMENT = 400 };

static bool may_ever_meet(Simulation *sim, uint32_t body, uint32_t partner)
{
    Instant instant = {sim, sim->frontier};
    const RunFacts facts = facts_at(&instant);
    const Trajectory own = body_trajectory(&facts, body);
    const Trajectory other =
        is_body(partner) ? body_trajectory(&facts, partner) : wall_trajectory(&facts, partner - FIRST_WALL);
    return may_meet(sim->setup, &own, &other);
}

/* No later than the pair's next contact. Among periodic images that is all that can be said. */
static double earliest_contact(Simulation *sim, uint32_t body, uint32_t partner, double limit)
{
    if (!is_free(sim, body) && !is_free(sim, partner)) return INFINITY;
    const bool repeats = sim->extent > 0 && (is_body(partner) || wall_of(sim, partner)->shape == WALL_SEGMENT);
    if (repeats) return may_ever_meet(sim, body, partner) ? sim->frontier : INFINITY;
    return next_contact(sim, body, partner, limit).time;
}

/* A body as the survey's quick test sees it. */
typedef struct {
    PathPoint point;
    double reach; /* Its radius, with room for round-off; INFINITY if the quick test does not apply. */
    uint32_t body;
} Sighting;

static bool on_collision_course(const Sighting *a, const Sighting *b)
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

static double earliest_event(Simulation *sim, const Sighting *sightings, uint32_t strays)
{
    double earliest = INFINITY;
    for (uint32_t k = 0; k < sim->count && earliest > sim->frontier; k++) {
        const uint32_t body = sightings[k].body;
        if (has_flag(sim, body, BODY_HELD)) earliest = lesser(sim->holds[body]->review, earliest);
        for (uint32_t wall = 0; wall < sim->setup->wall_count; wall++)
            earliest = lesser(earliest_contact(sim, body, FIRST_WALL + wall, earliest), earliest);
        for (uint32_t other = k + 1; other < sim->count && k < strays; other++)
            if (on_collision_course(&sightings[k], &sightings[other]))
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
    if (tuning->quiet > (uint64_t)FREE_APPOINTMENTS * sim->count) {
        const uint64_t effort = EFFORT_PER_IDLE_ENTRY * (uint64_t)tuning->window;
        sim->books.extra_effort += effort;
        sim->books.idle_effort += effort;
    }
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
