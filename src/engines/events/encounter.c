#include "engines/events/encounter.h"

#include "engines/events/motion.h"
#include "engines/events/shells.h"

double shared_origin(const Simulation *sim, uint32_t body, uint32_t partner)
{
    const double own = sim->flights[body].time;
    return is_body(partner) ? greater(own, sim->flights[partner].time) : own;
}

typedef struct {
    double coordinates, speed;
} Magnitudes;

/* The sizes of the numbers from which a path's position and velocity are worked out. */
static Magnitudes magnitudes_of(const Path *path, double origin)
{
    Magnitudes sizes = {taxicab_length(path->position), taxicab_length(path->velocity)};
    for (int k = 0; k < path->wave_count; k++) {
        const double amplitude = taxicab_length(path->waves[k].amplitude);
        sizes.coordinates += amplitude * 8;
        sizes.speed += amplitude * path->waves[k].angular_frequency;
    }
    sizes.coordinates += (sizes.speed + taxicab_length(path->acceleration) * origin) * origin;
    return sizes;
}

static Encounter begin_encounter(const Simulation *sim, uint32_t body, uint32_t partner, double origin)
{
    const Path own = path_of(sim, body, origin), other = path_of(sim, partner, origin);
    const Magnitudes own_sizes = magnitudes_of(&own, origin), other_sizes = magnitudes_of(&other, origin);
    const double bare_reach = radius_at(sim, body, 0) + radius_at(sim, partner, 0);
    const double growth = growth_of(sim, body) + growth_of(sim, partner), reach = bare_reach + growth * origin;
    const double diameter = smaller_diameter(radius_at(sim, body, origin), radius_at(sim, partner, origin));
    const double size = own_sizes.coordinates + other_sizes.coordinates + reach + sim->extent;
    /* Points that collapse at the origin have no size to end their bouncing. What they gain in a tick of the clock
     * does. */
    const double fall = diameter == 0 ? sim->gravity_size * absolute_time(sim, origin) : 0;
    return (Encounter){
        .body = body,
        .partner = partner,
        .origin = origin,
        .path = path_difference(&own, &other),
        .obstacle = {.reach = reach, .growth = growth},
        .touching = greater(TOUCHING_DISTANCE * diameter, DISTANCE_ROUND_OFF * size),
        .least_speed = SPEED_ROUND_OFF * (own_sizes.speed + other_sizes.speed + fabs(growth) + fall) +
                       greater(noise_of(sim, body), noise_of(sim, partner)),
    };
}

static void visit_on_line(const Simulation *sim, Encounter *encounter, EncounterVisitor *visit, void *context)
{
    /* A fixed body keeps no list, so the free one says on which side the other is. */
    const bool own_list = is_free(sim, encounter->body);
    const Shell *shell = &sim->shells[own_list ? encounter->body : encounter->partner];
    const double separation = encounter->path.position.x, sign = own_list ? 1 : -1;
    encounter->obstacle.flat = true;
    for (int side = 0; side < 2; side++) {
        if (shell->neighbours[side] != (own_list ? encounter->partner : encounter->body)) continue;
        encounter->obstacle.normal = vec3(side == 0 ? sign : -sign, 0, 0);
        encounter->path.position.x = separation + sign * shell->laps[side] * sim->period[0];
        visit(context, encounter);
    }
}

static void visit_segment(const Simulation *sim, const Encounter *copy, EncounterVisitor *visit, void *context)
{
    const Wall *wall = wall_of(sim, copy->partner);
    const Vec3 span = vec3_sub(wall->to, wall->from);
    Encounter part = *copy;
    part.touching = greater(part.touching, DISTANCE_ROUND_OFF * taxicab_length(span));
    /* A point is kept off the line by more than round-off, so that its side is never in doubt. */
    part.obstacle.reach = greater(part.obstacle.reach, 4 * part.touching);
    part.length = vec3_length(span);
    part.tangent = vec3_scale(span, 1 / part.length);
    part.part = SEGMENT_START;
    visit(context, &part);
    part.part = SEGMENT_END;
    part.path.position = vec3_sub(copy->path.position, span);
    visit(context, &part);

    part.part = SEGMENT_FACE;
    part.path.position = copy->path.position;
    part.obstacle.flat = true;
    for (int side = -1; side <= 1; side += 2) {
        part.obstacle.normal = vec3(-side * part.tangent.y, side * part.tangent.x, 0);
        visit(context, &part);
    }
}

static void visit_images(const Simulation *sim, Encounter *encounter, double when, EncounterVisitor *visit,
                         void *context)
{
    const bool segment = !is_body(encounter->partner);
    const Vec3 separation = encounter->path.position;
    Vec3 first = {0}, last = {0};
    if (sim->extent > 0) {
        const Wall *wall = segment ? wall_of(sim, encounter->partner) : NULL;
        const Vec3 half = segment ? vec3_scale(vec3_sub(wall->to, wall->from), 0.5) : vec3(0, 0, 0);
        const Vec3 from_middle = vec3_sub(path_at(&encounter->path, when - encounter->origin).position, half);
        for (int k = 0; k < sim->dimension; k++) {
            const double nearest = rint(from_middle.axis[k] * sim->inverse_period[k]);
            const double spread = sim->period[k] > 0 && (segment || sim->tight)
                                      ? 1 + floor(fabs(half.axis[k]) * sim->inverse_period[k] + 0.25)
                                      : 0;
            if (!(fabs(nearest) < 0x1p50)) return;
            first.axis[k] = nearest - spread;
            last.axis[k] = nearest + spread;
        }
    }
    for (Vec3 laps = first; laps.z <= last.z;) {
        for (int k = 0; k < 3; k++)
            encounter->path.position.axis[k] = separation.axis[k] - laps.axis[k] * sim->period[k];
        if (segment)
            visit_segment(sim, encounter, visit, context);
        else
            visit(context, encounter);
        int axis = 0;
        for (; axis < 2 && laps.axis[axis] >= last.axis[axis]; axis++) laps.axis[axis] = first.axis[axis];
        laps.axis[axis]++;
    }
}

void visit_encounters(const Simulation *sim, uint32_t body, uint32_t partner, double origin, double when,
                      EncounterVisitor *visit, void *context)
{
    Encounter encounter = begin_encounter(sim, body, partner, origin);
    if (!is_body(partner) && wall_of(sim, partner)->shape == WALL_HALF_SPACE) {
        encounter.obstacle.flat = true;
        encounter.obstacle.normal = wall_of(sim, partner)->normal;
        visit(context, &encounter);
    } else if (sim->dimension == 1) {
        visit_on_line(sim, &encounter, visit, context);
    } else {
        visit_images(sim, &encounter, when, visit, context);
    }
}

bool are_clearly_apart(const Simulation *sim, uint32_t body, Vec3 position, uint32_t partner, double now)
{
    if (!is_body(partner) || sim->dimension == 1) return false;
    const PathPoint other = point_of(sim, partner, now);
    const Lanes separation = nearest_copy(sim, lanes_of(vec3_sub(position, other.position)));
    const double size =
        taxicab_length(other.position) + sim->extent + (taxicab_length(other.velocity) + sim->gravity_size * now) * now;
    const double reach = radius_at(sim, body, now) + radius_at(sim, partner, now);
    return lanes_sum(separation * separation) > square((1 + CLEAR_GAP) * reach + CLEAR_OF_COORDINATES * size);
}

bool are_constrained(const Simulation *sim, uint32_t body, uint32_t partner)
{
    const bool swapped = is_free(sim, partner) && (partner < body || !is_free(sim, body));
    const uint32_t lister = swapped ? partner : body, listed = swapped ? body : partner;
    if (!has_flag(sim, lister, BODY_SUPPORTED)) return false;
    const SupportedMotion *support = sim->supports[lister];
    for (size_t k = 0; k < support->constraint_count; k++)
        if (support->constraints[k].partner == listed) return true;
    return false;
}

double encounter_along(const Encounter *encounter, double time)
{
    const double along = vec3_dot(path_at(&encounter->path, time).position, encounter->tangent);
    return encounter->part == SEGMENT_END ? encounter->length + along : along;
}

bool encounter_is_nearest(const Encounter *encounter)
{
    if (encounter->part == NOT_A_SEGMENT) return true;
    const double along = vec3_dot(encounter->path.position, encounter->tangent);
    if (encounter->part == SEGMENT_START) return along < 0;
    /* The two ways to measure from the far end differ by round-off, so there the parts overlap a little. */
    if (encounter->part == SEGMENT_END) return along > 0;
    return along >= 0 && along <= encounter->length + encounter->touching / 2 &&
           vec3_dot(encounter->path.position, encounter->obstacle.normal) >= 0;
}

double lasting_gap(const Encounter *encounter)
{
    return LASTING_GAP * encounter->obstacle.reach + LASTING_SLACK * encounter->touching;
}

bool encounter_is_lasting(const Simulation *sim, const Encounter *encounter)
{
    if (!are_constrained(sim, encounter->body, encounter->partner)) return false;
    const double gap = path_clearance(&encounter->path, &encounter->obstacle, 0).gap;
    /* Points have no diameter to allow for the gap that they came to rest with. On a ring they also face each other the
     * long way round. */
    if (encounter->obstacle.reach == 0 && encounter->part == NOT_A_SEGMENT)
        return sim->extent == 0 || fabs(gap) < sim->extent / 2;
    return fabs(gap) <= lasting_gap(encounter);
}

/* The time of impact of a pair that touches, is still, and has no lasting contact. It is when the pair has been pressed
 * one touching distance deeper. If the pair instead parts and comes back with speed, one step of Newton's method
 * takes that extra depth off again. */
static Arrival arrival_from_touching(const Encounter *encounter, Clearance start, double limit)
{
    Obstacle deeper = encounter->obstacle;
    deeper.reach += lesser(start.gap, 0) - encounter->touching;
    Arrival arrival = path_arrival(&encounter->path, &deeper, 2 * limit);
    if (arrival.time == INFINITY || arrival.unsettled) return arrival;
    const Clearance end = path_clearance(&encounter->path, &encounter->obstacle, arrival.time);
    const double bending = vec3_length(encounter->path.acceleration) + wave_acceleration(&encounter->path);
    const double excess = end.gap / end.rate;
    if (end.rate < 0 && square(end.rate) > 100 * bending * -end.gap && excess < arrival.time / 4)
        arrival.time -= excess;
    return arrival;
}

static Arrival encounter_arrival(const Encounter *encounter, Clearance start, double limit)
{
    const Arrival never = {INFINITY, false};
    const Obstacle *obstacle = &encounter->obstacle;
    const bool touches = start.gap <= encounter->touching, closes = start.rate < -encounter->least_speed;
    if (!closes && (touches || obstacle->flat || obstacle->growth == 0) && path_is_straight(&encounter->path, obstacle))
        return never;
    if (encounter->part == SEGMENT_FACE && start.gap < -encounter->touching) {
        /* Level with a face or behind it, the body can only meet it by rising above it and coming back. */
        const double pull = vec3_dot(encounter->path.acceleration, obstacle->normal);
        const bool rises = start.rate > 0 && square(start.rate) > 2 * pull * start.gap;
        if (!rises && !encounter_is_nearest(encounter)) return never;
    }
    const Arrival arrival = touches && fabs(start.rate) <= encounter->least_speed
                                ? arrival_from_touching(encounter, start, limit)
                                : path_arrival(&encounter->path, obstacle, limit);
    if (encounter->part != SEGMENT_FACE || arrival.time == INFINITY) return arrival;
    const double along = encounter_along(encounter, arrival.time);
    return along >= 0 && along <= encounter->length ? arrival : never;
}

typedef struct {
    const Simulation *sim;
    double limit;
    TimeOfImpact first;
} Search;

static void search_encounter(void *context, const Encounter *encounter)
{
    Search *search = context;
    const Simulation *sim = search->sim;
    Encounter rounded_off;
    if (has_flag(sim, encounter->body, BODY_SUPPORTED) && !is_body(encounter->partner)) {
        /* The review of a lasting contact follows it from a segment's face to its end. */
        if (are_constrained(sim, encounter->body, encounter->partner)) return;
        /* A body that glides over the seam of two segments must not trip on round-off. */
        rounded_off = *encounter;
        if (!encounter->obstacle.flat) rounded_off.obstacle.reach -= 2 * encounter->touching;
        encounter = &rounded_off;
    } else if (encounter_is_lasting(sim, encounter)) {
        return;
    }
    const double limit = lesser(search->limit, search->first.time) * (1 + SEARCH_MARGIN) - encounter->origin;
    const Clearance start = path_clearance(&encounter->path, &encounter->obstacle, 0);
    const Arrival arrival = encounter_arrival(encounter, start, limit);
    if (start.gap < search->first.first_gap && encounter_is_nearest(encounter)) search->first.first_gap = start.gap;
    if (!(encounter->origin + arrival.time < search->first.time)) return;
    search->first.time = encounter->origin + arrival.time;
    search->first.unsettled = arrival.unsettled;
}

TimeOfImpact time_of_impact(const Simulation *sim, uint32_t body, uint32_t partner, double limit)
{
    /* Either of a pair may ask, and both must get the same bits. */
    const bool swapped = partner < body;
    const uint32_t first = swapped ? partner : body, second = swapped ? body : partner;
    Search search = {sim, limit, {INFINITY, false, INFINITY}};
    visit_encounters(sim, first, second, shared_origin(sim, first, second), sim->frontier, search_encounter, &search);
    return search.first;
}

static void keep_nearest(void *context, const Encounter *encounter)
{
    Clearance *nearest = context;
    const Clearance clearance = path_clearance(&encounter->path, &encounter->obstacle, 0);
    if (clearance.gap < nearest->gap && encounter_is_nearest(encounter)) *nearest = clearance;
}

Clearance clearance_between(const Simulation *sim, uint32_t body, uint32_t partner, double time)
{
    Clearance nearest = {INFINITY, 0};
    visit_encounters(sim, body, partner, time, time, keep_nearest, &nearest);
    return nearest;
}

void visit_near_walls(const Simulation *sim, uint32_t body, PartnerVisitor *visit, void *context)
{
    for (unsigned near = sim->shells[body].near_walls; near != 0; near &= near - 1)
        for (uint32_t wall = (uint32_t)__builtin_ctz(near); wall < sim->setup->wall_count; wall += 8)
            if (sim->setup->wall_count <= 8 || shell_reaches_wall(sim, body, wall))
                visit(context, body, FIRST_WALL + wall);
}

void visit_near_partners(const Simulation *sim, uint32_t body, PartnerVisitor *visit, void *context)
{
    const NeighbourList list = neighbours_of(&sim->shells[body]);
    for (uint32_t k = 0; k < list.count; k++) {
        const uint32_t partner = list.bodies[k];
        /* On a ring of two, both neighbours are one body. */
        const bool repeated = sim->dimension == 1 && k == 1 && partner == list.bodies[0];
        if (partner != sim->nobody && !repeated && (is_free(sim, body) || is_free(sim, partner)))
            visit(context, body, partner);
    }
    visit_near_walls(sim, body, visit, context);
}
