#include "engines/events/survey.h"

#include "engines/events/encounter.h"
#include "engines/events/motion.h"
#include "engines/events/shells.h"
#include "engines/events/tuning.h"

/* A quiet spell counts as effort only beyond this many appointments for each body. In most runs it never does,
 * and the effort then depends on the events alone. */
enum { FREE_APPOINTMENTS = 4096, EFFORT_PER_APPOINTMENT = 2 };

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
        if (confined && gap >= -TOUCHING * reach &&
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

static double earliest_event(const Simulation *sim)
{
    double earliest = INFINITY;
    for (uint32_t body = 0; body < sim->count && earliest > sim->frontier; body++) {
        if (has_flag(sim, body, BODY_HELD)) earliest = lesser(sim->holds[body]->review, earliest);
        for (uint32_t wall = 0; wall < sim->setup->wall_count; wall++)
            earliest = lesser(earliest_contact(sim, body, FIRST_WALL + wall, earliest), earliest);
        for (uint32_t other = body + 1; other < sim->count; other++)
            earliest = lesser(earliest_contact(sim, body, other, earliest), earliest);
    }
    return earliest;
}

/* Bodies that all move as one are common enough, after a plastic impact, to be worth a test in linear time. */
static bool move_as_one(const Simulation *sim)
{
    if (sim->setup->wall_count > 0 || sim->motion == MOTION_GROWING) return false;
    const Path first = path_of(sim, 0, sim->frontier);
    for (uint32_t body = 1; body < sim->count; body++) {
        const Path own = path_of(sim, body, sim->frontier), path = path_difference(&own, &first);
        const double stillness = SPEED_ROUND_OFF * taxicab_length(own.velocity) / 2;
        if (taxicab_length(path.velocity) > stillness || !vec3_is_zero(path.acceleration)) return false;
    }
    return true;
}

void survey_if_due(Simulation *sim)
{
    Tuning *tuning = &sim->tuning;
    const uint64_t bodies = sim->count;
    if (tuning->quiet > FREE_APPOINTMENTS * bodies)
        sim->books.extra_effort += EFFORT_PER_APPOINTMENT * (uint64_t)tuning->window;
    /* A survey may cost as much as the spell has so far. */
    const bool due = tuning->quiet >= bodies * bodies / 8 + tuning->next_survey && sim->dimension > 1;
    const double earliest = move_as_one(sim) ? INFINITY : due ? earliest_event(sim) : sim->frontier;
    if (due) tuning->next_survey = 2 * tuning->quiet;
    if (earliest == INFINITY) {
        calendar_reset(&sim->calendar, sim->frontier, 0);
    } else if (earliest > sim->frontier) {
        sim->frontier = earliest;
        shells_rebuild(sim);
        schedule_all(sim);
    }
}
