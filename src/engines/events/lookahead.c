#include "engines/events/lookahead.h"

#include "base/memory.h"
#include "engines/events/edges/edge_time.h"
#include "engines/events/effort.h"
#include "engines/events/facts.h"
#include "engines/events/motion.h"
#include "engines/events/partner.h"
#include "engines/events/schedule.h"
#include "engines/events/shells.h"
#include "engines/events/walls.h"
#include "rules/separation.h"

/* A spell without events counts as effort only beyond this many entries of the queue for each body. Most runs have
 * no such spell, and their effort depends on the events alone. */
enum { FREE_ENTRIES = 4096 };

/* About how many pairs can be ruled out in the time that one entry of the queue takes. */
enum { PAIRS_PER_ENTRY = 400 };

/* Of their reach: two that pass within this of touching may graze, by round-off. */
#define PASSING_MARGIN 1e-9

/* False only if no images of the two will ever touch, or meet the edge of their well. Images slide only along x, so two
 * that stay apart across the flow never meet. Nor do two that keep pace in one row. */
static bool may_meet_under_shear(const Simulation *sim, uint32_t body, uint32_t partner)
{
    const PathPoint own = drift_of(sim, body, sim->frontier), other = drift_of(sim, partner, sim->frontier);
    const Vec3 separation = vec3_sub(own.position, other.position);
    Vec3 velocity = vec3_sub(own.velocity, other.velocity);
    velocity.x -= rint(separation.y * sim->inverse_period[1]) * sim->shear.speed;
    const double least_speed =
        SPEED_ROUND_OFF * (taxicab_length(own.velocity) + taxicab_length(other.velocity) + fabs(sim->shear.speed));
    const double reach = (1 + PASSING_MARGIN) * (outer_radius(sim, body, 0) + outer_radius(sim, partner, 0));
    Vec3 kept = {0}; /* The least that each offset will be. */
    for (int k = 1; k < sim->dimension; k++) {
        const double offset = separation.axis[k] - rint(separation.axis[k] * sim->inverse_period[k]) * sim->period[k];
        const bool parts_for_good = sim->period[k] == 0 && offset * velocity.axis[k] > 0;
        if (fabs(velocity.axis[k]) <= least_speed || parts_for_good) kept.axis[k] = fabs(offset);
    }
    if (vec3_length(kept) >= reach) return false;
    return taxicab_length(velocity) > least_speed || sim->period[1] - kept.y < reach;
}

static bool may_ever_meet(Simulation *sim, uint32_t body, uint32_t partner)
{
    if (sim->shear.present) return may_meet_under_shear(sim, body, partner);
    Instant instant = {sim, sim->frontier};
    const RunFacts facts = facts_at(&instant);
    const Trajectory own = body_trajectory(&facts, body);
    const Trajectory other =
        is_body(partner) ? body_trajectory(&facts, partner) : wall_trajectory(&facts, partner - FIRST_WALL);
    return may_meet(sim->setup, &own, &other);
}

/* A lower bound on the time of impact. Among periodic images it is the frontier, unless the pair can never meet. */
static double earliest_contact(Simulation *sim, uint32_t body, uint32_t partner, double limit)
{
    if (!is_free(sim, body) && !is_free(sim, partner)) return INFINITY;
    if (sim->extent > 0 && is_body(partner)) return may_ever_meet(sim, body, partner) ? sim->frontier : INFINITY;
    Prediction first = {time_of_impact(sim, body, partner, limit).time, RENEW_SHELL};
    if (sim->edges != NULL && is_body(partner)) offer_well(sim, body, partner, &first);
    return first.time;
}

static double earliest_wall_contact(Simulation *sim, uint32_t body, double earliest)
{
    bool may_meet_pieces = false;
    for (uint32_t wall = FIRST_WALL; wall < FIRST_WALL + sim->setup->wall_count; wall++) {
        if (has_pieces(sim, wall))
            may_meet_pieces = may_meet_pieces || may_ever_meet(sim, body, wall);
        else
            earliest = lesser(earliest_contact(sim, body, wall, earliest), earliest);
    }
    return may_meet_pieces ? lesser(earliest_contact(sim, body, ALL_PIECES, earliest), earliest) : earliest;
}

/* A body at the frontier, for on_collision_course. */
typedef struct {
    PathPoint point;
    double reach; /* Its radius, with room for round-off; INFINITY if the quick test does not apply. */
    uint32_t body;
} Snapshot;

static bool on_collision_course(const Snapshot *a, const Snapshot *b)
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

/* Whether their relative speed is one that time_of_impact takes for round-off. Under shear their images' may not be. */
static bool move_together(const Simulation *sim, uint32_t body, uint32_t other)
{
    const Vec3 own = drift_of(sim, body, sim->frontier).velocity, others = drift_of(sim, other, sim->frontier).velocity;
    const double least_speed = (SPEED_ROUND_OFF * taxicab_length(own) + noise_of(sim, body)) / 2;
    return !sim->shear.present && flies_plainly(sim, body) && flies_plainly(sim, other) &&
           taxicab_length(vec3_sub(own, others)) <= least_speed;
}

/* A body of the majority, if most bodies move as one (Boyer and Moore's vote). */
static uint32_t find_reference(const Simulation *sim)
{
    uint32_t reference = 0, lead = 0;
    for (uint32_t body = 0; body < sim->count; body++) {
        if (lead == 0) reference = body;
        lead = body == reference || move_together(sim, body, reference) ? lead + 1 : lead - 1;
    }
    return reference;
}

/* Lists first the bodies that do not move with the majority, and returns their number. No two of the rest can meet. */
static uint32_t take_snapshots(const Simulation *sim, Snapshot *snapshots)
{
    const uint32_t reference = find_reference(sim);
    uint32_t strays = 0, last = sim->count;
    for (uint32_t body = 0; body < sim->count; body++) {
        const PathPoint point = drift_of(sim, body, sim->frontier);
        const double size = taxicab_length(point.position) + taxicab_length(point.velocity) * sim->frontier;
        const double reach = 1.01 * outer_radius(sim, body, 0) + 16 * DISTANCE_ROUND_OFF * size;
        snapshots[move_together(sim, body, reference) ? --last : strays++] =
            (Snapshot){point, flies_plainly(sim, body) && sim->extent == 0 ? reach : INFINITY, body};
    }
    return strays;
}

static double earliest_event(Simulation *sim, const Snapshot *snapshots, uint32_t strays)
{
    double earliest = INFINITY;
    for (uint32_t k = 0; k < sim->count && earliest > sim->frontier; k++) {
        const uint32_t body = snapshots[k].body;
        if (has_flag(sim, body, BODY_SUPPORTED)) earliest = lesser(sim->supports[body]->review, earliest);
        if (sim->edges != NULL) earliest = lesser(earliest_edge(sim, body), earliest);
        earliest = earliest_wall_contact(sim, body, earliest);
        for (uint32_t other = k + 1; other < sim->count && k < strays; other++)
            if (on_collision_course(&snapshots[k], &snapshots[other]))
                earliest = lesser(earliest_contact(sim, body, snapshots[other].body, earliest), earliest);
    }
    return earliest;
}

/* A lower bound on the time of the next event. It is the frontier if the search would cost more than the spell without
 * events has so far. */
static double look_ahead(Simulation *sim)
{
    Tuning *tuning = &sim->tuning;
    Snapshot *snapshots = allocate(sim->count, sizeof *snapshots);
    if (snapshots == NULL) {
        sim->out_of_memory = true;
        return sim->frontier;
    }
    const uint32_t strays = take_snapshots(sim, snapshots);
    const bool affordable = (uint64_t)strays * sim->count / PAIRS_PER_ENTRY <= tuning->quiet;
    const double earliest = affordable ? earliest_event(sim, snapshots, strays) : sim->frontier;
    tuning->next_lookahead = 2 * tuning->quiet;
    release(snapshots);
    return earliest;
}

void look_ahead_if_due(Simulation *sim)
{
    const Tuning *tuning = &sim->tuning;
    if (tuning->quiet > (uint64_t)FREE_ENTRIES * sim->count) {
        const uint64_t effort = EFFORT_PER_IDLE_ENTRY * (uint64_t)tuning->window;
        sim->books.extra_effort += effort;
        sim->books.idle_effort += effort;
    }
    if (tuning->quiet < tuning->next_lookahead || (sim->dimension == 1 && sim->walls.piece_count == 0)) return;
    const double earliest = look_ahead(sim);
    if (earliest == INFINITY) {
        queue_reset(&sim->queue, sim->frontier, 0);
        sim->walls.fence_time = sim->shear.frame_end = INFINITY;
    } else if (earliest > sim->frontier) {
        sim->frontier = earliest;
        shells_rebuild(sim);
        schedule_all(sim);
    }
}
