#include "engines/events/event_audit.h"

#include "engines/events/checks.h"
#include "engines/events/effort.h"
#include "engines/events/encounter.h"
#include "engines/events/motion.h"

static Invariants take_totals(const Simulation *sim)
{
    Inspection seen = {0};
    inspect_balances(sim, &seen);
    const double dissipated = sum_value(seen.ledger.dissipated), work = sum_value(seen.ledger.work);
    const double motion = sum_value(seen.kinetic) + sum_value(seen.rotational);
    const Vec3 impulse = vector_sum_value(&seen.ledger.impulse);
    return (Invariants){
        .energy = motion + sum_value(seen.potential) + dissipated - work,
        .energy_scale = motion + seen.peak_energy + seen.potential_scale + fabs(dissipated) + fabs(work),
        .momentum = vec3_sub(vector_sum_value(&seen.momentum), impulse),
        .momentum_scale = seen.momentum_scale + seen.peak_momentum + seen.weight * sim->absolute_clock,
    };
}

void event_audit_start(Simulation *sim)
{
    if (audits_each_event(sim)) sim->invariants = take_totals(sim);
}

static void check_totals(Simulation *sim, const Event *event)
{
    Invariants *kept = &sim->invariants;
    const Invariants now = take_totals(sim);
    kept->energy_scale = greater(now.energy_scale, kept->energy_scale);
    kept->momentum_scale = greater(now.momentum_scale, kept->momentum_scale);
    const double energy = now.energy - kept->energy, momentum = vec3_length(vec3_sub(now.momentum, kept->momentum));
    if (fabs(energy) <= BALANCE_TOLERANCE * kept->energy_scale && momentum <= BALANCE_TOLERANCE * kept->momentum_scale)
        return;
    journal_fail_audit(
        sim->host->journal,
        "before impact %lld, of %s at t = %.9g, the energy was off by %.3g J and the momentum by %.3g kg m/s",
        (long long)sim->books.collisions + 1, NAME_OF(sim->setup, event->owner), sim->absolute_clock, energy, momentum);
}

typedef struct {
    const Simulation *sim;
    double span;
    double time; /* When it was deepest inside, from the origin; or NaN. */
} Passage;

/* The moment at which a path is most likely to be inside its obstacle: exactly so for a straight one. */
static double most_suspect_time(const Encounter *encounter, double span)
{
    const PathPoint start = path_at(&encounter->path, 0), end = path_at(&encounter->path, span);
    const Vec3 chord = vec3_sub(end.position, start.position), normal = encounter->obstacle.normal;
    if (encounter->obstacle.flat && encounter->part != SEGMENT_FACE) return span;
    const double share = encounter->obstacle.flat ? -vec3_dot(start.position, normal) / vec3_dot(chord, normal)
                                                  : -vec3_dot(start.position, chord) / vec3_dot(chord, chord);
    return share > 0 && share < 1 ? share * span : span;
}

static void look_for_passage(void *context, const Encounter *encounter)
{
    Passage *passage = context;
    const Obstacle *obstacle = &encounter->obstacle;
    const double time = most_suspect_time(encounter, passage->span);
    const PathPoint point = path_at(&encounter->path, time);
    const double gap = path_clearance(&encounter->path, obstacle, time).gap;
    const double travel = (taxicab_length(point.velocity) + encounter->least_speed / SPEED_ROUND_OFF) * time;
    if (!(gap < -(PASSAGE_DEPTH * obstacle->reach + TRIGGER_SLACK * encounter->touching + PASSAGE_OF_TRAVEL * travel)))
        return;
    if (obstacle->reach == 0 && gap >= -PASSAGE_OF_TRAVEL * travel_so_far(passage->sim)) return;
    if (encounter->part == SEGMENT_FACE) {
        const double along = encounter_along(encounter, time);
        if (gap < -1.5 * obstacle->reach || along < 0 || along > encounter->length) return;
    }
    passage->time = time;
}

static bool are_adjacent(const Simulation *sim, uint32_t body, uint32_t other)
{
    const bool own_list = is_free(sim, body);
    const uint32_t *listed = sim->shells[own_list ? body : other].neighbours, sought = own_list ? other : body;
    return listed[0] == sought || listed[1] == sought;
}

/* A quick test that spares most pairs the full one: they are farther apart than their flights can have taken them. */
static bool were_always_apart(const Simulation *sim, uint32_t body, uint32_t other, double now)
{
    if (sim->dimension == 1) return !are_adjacent(sim, body, other);
    if (oscillates(sim, body) || oscillates(sim, other)) return false;
    const PathPoint a = drift_of(sim, body, now), b = drift_of(sim, other, now);
    const double span = now - shared_origin(sim, body, other);
    const double acceleration = taxicab_length(vec3_sub(acceleration_of(sim, body), acceleration_of(sim, other)));
    const double travel = (taxicab_length(vec3_sub(a.velocity, b.velocity)) + acceleration * span / 2) * span;
    Vec3 separation = vec3_sub(a.position, b.position);
    for (int k = 0; k < sim->dimension && sim->extent > 0; k++)
        separation.axis[k] -= rint(separation.axis[k] * sim->inverse_period[k]) * sim->period[k];
    return vec3_dot(separation, separation) > square(radius_at(sim, body, now) + radius_at(sim, other, now) + travel);
}

static bool has_passed(const Simulation *sim, uint32_t body, uint32_t partner, double now)
{
    if (partner == body || (!is_free(sim, body) && !is_free(sim, partner))) return false;
    if (is_body(partner) && were_always_apart(sim, body, partner, now)) return false;
    const double origin = shared_origin(sim, body, partner);
    Passage passage = {sim, now - origin, NAN};
    visit_encounters(sim, body, partner, origin, now, look_for_passage, &passage);
    if (isnan(passage.time)) return false;
    journal_fail_audit(sim->host->journal,
                       "the impact of %s and %s was missed: at t = %.9g, before impact %lld, they overlapped",
                       NAME_OF(sim->setup, body), NAME_OF(sim->setup, partner_id(partner)),
                       absolute_time(sim, origin + passage.time), (long long)sim->books.collisions + 1);
    return true;
}

static uint64_t count_passages(const Simulation *sim, uint32_t body, uint32_t first_partner, double now)
{
    uint64_t count = 0;
    for (uint32_t other = first_partner; other < sim->count; other++) count += has_passed(sim, body, other, now);
    for (uint32_t wall = 0; wall < sim->setup->wall_count; wall++)
        count += has_passed(sim, body, FIRST_WALL + wall, now);
    return count;
}

uint64_t audit_before_event(Simulation *sim, const Event *event)
{
    if (event->partner == REVIEW_CONTACTS) return 0;
    sim->books.ledger.tunnelled += count_passages(sim, event->owner, 0, event->time);
    if (is_free(sim, event->partner))
        sim->books.ledger.tunnelled += count_passages(sim, event->partner, 0, event->time);
    check_totals(sim, event);
    return EFFORT_PER_AUDITED_PARTY * (sim->count + sim->setup->wall_count);
}

uint64_t count_all_passages(const Simulation *sim, double time)
{
    uint64_t count = 0;
    for (uint32_t body = 0; body < sim->count && sim->count <= AUDITED_BODIES; body++)
        count += count_passages(sim, body, body + 1, time);
    return count;
}
