/* The totals of energy and momentum. Contacts hide energy and lose it, so the energy that the frames show has only a
 * ceiling: the least that the bodies and their contacts have held since anything from outside last gave them some. */
#include "audit/frames/inside.h"

#include "audit/asked_law.h"

/* The sums over the free bodies, between two frames. */
typedef struct {
    double kinetic, mass, lightest, weight_times_size;
    double body_peak;
    Energies gain; /* Less the work of gravity and steady forces. */
    double work;
    double rounding; /* Of the kinetic and potential energy of the later frame. */
    Vec3 impulse;    /* Beyond that of gravity and steady forces. */
    double impulse_size, kick_size, steady_size;
    double top_gain, top_impulse, top_kick;
    int64_t top_gainer, top_kicked;
    bool has_still_body, has_fixed_body, has_drag, has_force, has_drive;
} Sums;

static bool has_friction(const Setup *setup)
{
    for (uint32_t a = 0; a < setup->material_count; a++) {
        for (uint32_t b = 0; b <= a; b++) {
            const AskedLaw law = asked_law(setup, a, b);
            if (law.friction > 0 || law.static_friction > 0) return true;
        }
    }
    return false;
}

bool hides_spin(const FrameAuditor *auditor)
{
    if (auditor->now.seen.has_spins || auditor->setup.dimension == 1) return false;
    bool has_polygon = auditor->verdict.blind_spots[BLIND_SHAPELESS];
    for (size_t i = 0; i < auditor->setup.kind_count; i++) has_polygon |= auditor->setup.kinds[i].vertex_count > 0;
    return !auditor->premises.has_scene || has_polygon || has_friction(&auditor->setup);
}

bool is_driven(const FrameAuditor *auditor)
{
    const SeenFrame *now = &auditor->now.seen, *before = &auditor->before.seen;
    if (auditor->setup.events.thermostat > 0) return true;
    for (int k = 0; k < 3; k++)
        if (is_periodic(auditor, k) &&
            (now->box.min.axis[k] != before->box.min.axis[k] || now->box.max.axis[k] != before->box.max.axis[k]))
            return true;
    for (size_t i = 0; i < auditor->setup.kind_count; i++)
        if (kind_grows(&auditor->setup.kinds[i])) return true;
    return auditor->is_resized;
}

static void add_change(Sums *sums, const FrameAuditor *auditor, size_t index, Vec3 pull)
{
    const Body *now = body_now(auditor, index), *before = body_before(auditor, index);
    const Vec3 kick = kick_of(auditor, index);
    /* Without a scene, the energy is that seen by one who falls with the bodies. */
    const Vec3 velocity = auditor->premises.has_scene ? now->velocity : vec3_sub(now->velocity, auditor->fall);
    const double work = vec3_dot(pull, auditor->now.tracks[index].travel);
    const double gain =
        now->mass * vec3_dot(vec3_sub(velocity, before->velocity), vec3_add(velocity, before->velocity)) / 2 - work;
    const Energies later = spin_energy(auditor, now), earlier = spin_energy(auditor, before);
    sums->gain.least += gain + later.least - earlier.least;
    sums->gain.most += gain + later.most - earlier.most;
    sums->work += work;
    const double kick_size = vec3_length(kick), impulse = now->mass * kick_size;
    sums->impulse = vec3_add_scaled(sums->impulse, kick, now->mass);
    sums->impulse_size += impulse;
    sums->kick_size += kick_size;
    if (gain > sums->top_gain) sums->top_gainer = now->id;
    if (impulse > sums->top_impulse) sums->top_kicked = now->id;
    sums->top_kick = greater(kick_size, sums->top_kick);
    sums->top_gain = greater(gain, sums->top_gain);
    sums->top_impulse = greater(impulse, sums->top_impulse);
    sums->body_peak = greater(fabs(work), sums->body_peak);
}

static Sums add_up(const FrameAuditor *auditor)
{
    const SeenFrame *now = &auditor->now.seen;
    const Vec3 gravity = auditor->premises.setup->gravity;
    const double strength = vec3_length(gravity);
    Sums sums = {.lightest = INFINITY};
    double weight = 0, spin_size = 0, speeds_squared = 0;
    for (size_t i = 0; i < now->bodies.count; i++) {
        const Body *body = body_now(auditor, i);
        const BodyKind *kind = setup_kind(&auditor->setup, body);
        sums.has_fixed_body |= kind->fixed;
        if (kind->fixed) continue;
        const bool has_force = !vec3_is_zero(kind->force);
        const double pull = body->mass * strength + (has_force ? vec3_length(kind->force) : 0);
        const double speed_squared = vec3_dot(body->velocity, body->velocity), spin = spin_energy(auditor, body).most;
        const double kinetic = body->mass * speed_squared / 2 + spin;
        sums.has_still_body |= !auditor->now.tracks[i].has_moved;
        sums.has_drag |= kind->linear_drag > 0 || kind->quadratic_drag > 0;
        sums.has_drive |= kind->drive.length > 0;
        sums.has_force |= has_force || sums.has_drive;
        sums.kinetic += kinetic;
        sums.body_peak = greater(kinetic, sums.body_peak);
        sums.mass += body->mass;
        sums.lightest = lesser(body->mass, sums.lightest);
        sums.weight_times_size += 2 * pull * body->radius;
        weight += pull;
        speeds_squared += speed_squared;
        spin_size += kind->inertia > 0 ? kind->inertia : body->mass * square(body->radius);
        if (auditor->now.tracks[i].earlier >= 0)
            add_change(&sums, auditor, i, vec3_add_scaled(kind->force, gravity, body->mass));
    }
    /* The sum of m |v| is at most the root of 2 M K, and likewise for spins. */
    const double speed = in_space(now->rounding.velocity), spin = now->has_spins ? in_space(now->rounding.spin) : 0;
    const double noise = (sums.mass * square(speed) + spin_size * square(spin)) / 2;
    sums.rounding = noise + 2 * sqrt(noise * sums.kinetic) + weight * in_space(now->rounding.position) +
                    now->rounding.mass * speeds_squared / 2;
    sums.steady_size = auditor->premises.has_scene ? (weight > 0 ? weight * auditor->now.span : 0)
                                                   : sums.mass * vec3_length(auditor->fall);
    return sums;
}

/* No body can be faster than the lightest one with all the energy. */
static bool is_within_reach(const FrameAuditor *auditor, const Sums *sums, const Wall *wall)
{
    const Frame *now = &auditor->now;
    if (!(now->span > 0) || (wall_moves(wall) && isnan(now->seen.time)) || now->seen.bodies.count == 0) return true;
    const double energy =
        sums->kinetic + fabs(sums->gain.most) + fabs(sums->work) + now->elastic_energy + auditor->before.elastic_energy;
    const double speed =
        sqrt(2 * energy / sums->lightest) + sums->steady_size / sums->lightest + vec3_length(wall->velocity);
    const double reach = speed * now->span + 2 * fabs(wall->amplitude) + gap_rounding(&now->seen);
    if (wall_is_surface(wall) || wall_is_piston(wall)) return true;
    const Solid solid = solid_of_wall(wall, wall_moves(wall) ? now->seen.time : 0);
    for (int k = 0; k < 3; k++)
        if (is_periodic(auditor, k) && (wall->shape == WALL_SEGMENT || wall->normal.axis[k] != 0)) return true;
    for (size_t i = 0; i < now->seen.bodies.count; i++) {
        const Body *body = body_now(auditor, i);
        const Solid ball = {.shape = SOLID_BALL, .centre = body->position, .radius = (1 + HARD_OVERLAP) * body->radius};
        if (!setup_kind(&auditor->setup, body)->fixed && !(solid_separation(&ball, &solid).gap > reach)) return true;
    }
    return false;
}

/* What may have acted from outside between the two frames, by the scene. */
typedef struct {
    bool pushes[3]; /* Along each axis. */
    bool works;
} Outside;

static Outside outside_of(const FrameAuditor *auditor, const Sums *sums)
{
    const Setup *setup = &auditor->setup;
    const bool is_rough = has_friction(setup);
    Outside outside = {.works = sums->has_drive};
    bool every_way = sums->has_fixed_body || sums->has_drag || sums->has_drive;
    for (size_t n = 0; n < setup->wall_count; n++) {
        const Wall *wall = &setup->walls[n];
        const bool works = wall_moves(wall) || wall->temperature > 0;
        if ((every_way && !works) || !is_within_reach(auditor, sums, wall)) continue;
        outside.works |= works;
        every_way |= is_rough || !vec3_is_zero(wall->spin) || wall->temperature > 0 || wall->shape != WALL_HALF_SPACE;
        for (int k = 0; k < 3; k++) outside.pushes[k] |= wall->normal.axis[k] != 0;
    }
    for (int k = 0; k < 3; k++) outside.pushes[k] |= every_way || k >= setup->dimension;
    return outside;
}

static double impulse_allowance(const FrameAuditor *auditor, const Sums *sums)
{
    const double of_time =
        auditor->premises.has_scene && auditor->now.span > 0 ? auditor->now.span_rounding / auditor->now.span : 0;
    return sums->mass * kick_rounding(auditor) + auditor->now.seen.rounding.mass * sums->kick_size +
           MOMENTUM_TOLERANCE * sums->impulse_size + (STEADY_IMPULSE_TOLERANCE + of_time) * sums->steady_size;
}

/* Returns whether nothing from outside can have given energy. */
static bool judge_momentum_by_scene(FrameAuditor *auditor, const Sums *sums)
{
    const Outside outside = outside_of(auditor, sums);
    Vec3 impulse = sums->impulse;
    bool has_free_axis = false;
    for (int k = 0; k < 3; k++) {
        if (outside.pushes[k]) impulse.axis[k] = 0;
        has_free_axis |= !outside.pushes[k];
        auditor->verdict.blind_spots[BLIND_WALLS] |= outside.pushes[k] && k < auditor->setup.dimension;
    }
    if (has_free_axis && auditor->knows_fall) {
        auditor->verdict.momentum_intervals++;
        if (vec3_length(impulse) > impulse_allowance(auditor, sums))
            observe(auditor, SEEN_MOMENTUM, &auditor->now.seen, vec3_length(impulse), 1, &sums->top_kicked);
    }
    auditor->verdict.blind_spots[BLIND_DRIVEN] |= outside.works;
    return !outside.works;
}

/* The same where only the frames tell. Walls and fields show themselves by the momentum that they give. A periodic
 * box has no walls, so there it is enough that momentum has been kept before, or that some body felt no field. */
static bool judge_momentum_by_frames(FrameAuditor *auditor, Sums *sums)
{
    const double impulse = vec3_length(sums->impulse), allowance = impulse_allowance(auditor, sums);
    const bool is_periodic = is_periodic_all_round(auditor) && vec3_is_zero(auditor->fall);
    const bool was_pushed = auditor->books.was_pushed;
    auditor->books.was_pushed = impulse > allowance;
    if (impulse > allowance) {
        const bool is_closed =
            is_periodic && !sums->has_still_body && (auditor->books.kept_momentum || auditor->flew_straight_now);
        auditor->verdict.momentum_intervals += is_closed;
        auditor->verdict.blind_spots[BLIND_OUTSIDE] |= !is_closed;
        observe(auditor, is_closed ? SEEN_MOMENTUM : SEEN_IMPULSE, &auditor->now.seen, impulse, 1, &sums->top_kicked);
        return is_closed;
    }
    auditor->verdict.momentum_intervals++;
    /* The impulses cancel too well for it to be chance. Under an unknown field, chance has a try in every frame. */
    const bool is_telling = !was_pushed && allowance <= CANCELLATION * sums->impulse_size;
    auditor->books.kept_momentum |= is_periodic && is_telling;
    if (is_telling || (is_periodic && auditor->books.kept_momentum)) return true;
    /* What is too small to show may still be a field's, whose work would add up. */
    sums->gain = (Energies){0, 0};
    const bool is_quiet = sums->top_kick <= kick_rounding(auditor) + AGREEMENT * vec3_length(auditor->fall);
    auditor->verdict.blind_spots[BLIND_OUTSIDE] |= !is_quiet;
    return is_quiet;
}

/* Without image flags, the work of a pull along a periodic axis is known only while no body can go half way round. */
static bool knows_work(const FrameAuditor *auditor, const Sums *sums)
{
    const Frame *now = &auditor->now;
    const double speed = greater(now->top_speed, auditor->before.top_speed);
    const double travel = now->span > 0 ? speed * now->span : INFINITY;
    for (int k = 0; k < 3; k++) {
        const bool pulls = auditor->premises.setup->gravity.axis[k] != 0 || sums->has_force;
        const double period = now->seen.box.max.axis[k] - now->seen.box.min.axis[k];
        if (pulls && is_periodic(auditor, k) && !now->seen.has_images && SPEED_MARGIN * travel > period) return false;
    }
    return true;
}

static void set_ceiling(FrameAuditor *auditor, const Sums *sums, double unseen)
{
    Books *books = &auditor->books;
    books->ceiling = (Energies){books->level.least + unseen, books->level.most + unseen};
    books->ceiling_rounding = sums->rounding;
}

static void judge_energy(FrameAuditor *auditor, const Sums *sums)
{
    Books *books = &auditor->books;
    books->level.least += sums->gain.least;
    books->level.most += sums->gain.most;
    const double rise = lesser(books->level.least - books->ceiling.least, books->level.most - books->ceiling.most);
    auditor->verdict.blind_spots[BLIND_ELASTIC] |= !isfinite(rise);
    auditor->verdict.energy_intervals += isfinite(rise);
    const double scale = greater(books->moved, LEAST_LIFT * sums->weight_times_size);
    if (rise > ENERGY_TOLERANCE * scale + sums->rounding + books->ceiling_rounding)
        observe(auditor, SEEN_ENERGY, &auditor->now.seen, rise, sums->top_gain > 0, &sums->top_gainer);
    /* Energy that has gone into unseen spins may come back. */
    const double unseen = auditor->now.elastic_energy;
    const bool is_lower =
        books->level.least + unseen < books->ceiling.least && books->level.most + unseen < books->ceiling.most;
    if (is_lower && !hides_spin(auditor)) set_ceiling(auditor, sums, unseen);
    if (isfinite(unseen) && !isfinite(books->ceiling.most) && hides_spin(auditor))
        set_ceiling(auditor, sums, unseen + books->moved);
}

static bool is_closed_interval(FrameAuditor *auditor, Sums *sums)
{
    bool *blind_spots = auditor->verdict.blind_spots;
    if (!auditor->is_linked || !auditor->before.seen.has_velocities) return false;
    const bool flows = auditor->arrivals + auditor->departures > 0, driven = is_driven(auditor);
    blind_spots[BLIND_FLOW] |= flows;
    blind_spots[BLIND_DRIVEN] |= driven;
    if (flows || driven) return false;
    const bool is_closed =
        auditor->premises.has_scene ? judge_momentum_by_scene(auditor, sums) : judge_momentum_by_frames(auditor, sums);
    if (!is_closed || !auditor->now.seen.has_radii) return false;
    blind_spots[BLIND_LAPS] |= !knows_work(auditor, sums);
    return knows_work(auditor, sums);
}

void judge_balances(FrameAuditor *auditor)
{
    const SeenFrame *now = &auditor->now.seen;
    if (!now->has_velocities || !now->has_masses) return;
    Books *books = &auditor->books;
    Sums sums = add_up(auditor);
    books->work += sums.work;
    books->moved = greater(greater(sums.kinetic, fabs(books->work)), books->moved);
    books->body_peak = greater(sums.body_peak, books->body_peak);
    if (auditor->verdict.frames == 0) books->first_kinetic = sums.kinetic;
    if (is_closed_interval(auditor, &sums)) {
        judge_energy(auditor, &sums);
        return;
    }
    const double heating = sums.kinetic / books->first_kinetic;
    if (!auditor->premises.has_scene && heating > NOTABLE_HEATING && isfinite(heating))
        observe(auditor, SEEN_HEATING, now, heating, 0, NULL);
    books->level = (Energies){0, 0};
    set_ceiling(auditor, &sums,
                auditor->now.elastic_energy + (hides_spin(auditor) && auditor->verdict.frames > 0 ? books->moved : 0));
}
