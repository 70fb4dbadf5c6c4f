#include "engines/impulse/solver.h"

#include "base/memory.h"
#include "engines/impulse/batches.h"
#include "engines/impulse/contacts.h"
#include "engines/impulse/iteration.h"
#include "engines/impulse/push.h"
#include "engines/impulse/report.h"
#include "engines/impulse/resistance.h"
#include "engines/impulse/scales.h"
#include "engines/impulse/tie_solver.h"
#include "engines/impulse/walls.h"

void impulse_solver_destroy(Solver *solver)
{
    if (solver == NULL) return;
    release(solver->batches);
    release(solver->restraints);
    release(solver->unknowns);
    release_aligned(solver->fields);
    release(solver);
}

static bool has_mixed_laws(const Setup *setup)
{
    for (size_t i = 0; i < setup->material_count * setup->material_count; i++) {
        const ContactLaw *law = &setup->laws[i];
        if (law->friction != setup->laws->friction || law->static_friction != law->friction) return true;
    }
    for (size_t i = 0; i < setup->kind_count; i++) {
        if (setup->kinds[i].inertia > 0) return true;
    }
    return false;
}

/* Returns whether there is anything to solve. */
static bool prepare(Stepper *stepper, bool at_start)
{
    const Setup *setup = stepper->setup;
    if ((stepper->contacts.count == 0 && !has_ties(stepper)) || stepper->out_of_memory) return false;
    if (stepper->solver == NULL) {
        stepper->solver = allocate(1, sizeof *stepper->solver);
        stepper->out_of_memory |= stepper->solver == NULL;
        if (stepper->solver == NULL) return false;
        *stepper->solver = (Solver){.spatial = setup->dimension == 3,
                                    .mixed = has_mixed_laws(setup) || stepper->scales.has_points,
                                    .has_pistons = stepper->pistons.count > 0,
                                    .resists = stepper->scales.resists,
                                    .turning = setup->dimension == 2 ? 2 : 2.5};
    }
    Solver *solver = stepper->solver;
    solver->at_start = at_start;
    solver->with_friction = setup->dimension > 1 && (solver->mixed || solver->resists || setup->laws->friction > 0);
    return impulse_make_batches(stepper);
}

/* At the start of a step, what matters to a gap is the mean velocity over the step. */
ALWAYS_INLINE Vec3 solved_velocity(const Stepper *stepper, Party body)
{
    const Vec3 velocity = stepper->bodies.items[body].velocity;
    return stepper->solver->at_start ? vec3_add_scaled(velocity, acceleration_of(stepper, body), stepper->span / 2)
                                     : velocity;
}

static void record_bodies(Stepper *stepper, size_t first, size_t end, Share *share)
{
    double fastest = 0;
    for (Party i = (Party)first; i < (Party)end; i++) {
        const Body *body = &stepper->bodies.items[i];
        const Vec3 velocity = solved_velocity(stepper, i), rim = vec3_scale(body->spin, body->radius);
        write_record(stepper->solver, i, velocity, rim, stepper->motions[i].inverse_mass);
        if (stepper->motions[i].supported) fastest = greater(taxicab_length(velocity) + taxicab_length(rim), fastest);
    }
    share->largest = fastest;
}

static double solved_piston_speed(const Stepper *stepper, size_t wall)
{
    return piston_at(stepper, wall, stepper->solver->at_start ? stepper->span / 2 : 0).speed;
}

/* Returns the greatest speed of a piston that has contacts. */
static double record_walls(Stepper *stepper)
{
    const Solver *solver = stepper->solver;
    const double start = stepper->tally.time, end = start + stepper->duration;
    const Vec3 none = vec3(0, 0, 0);
    double fastest = 0;
    for (size_t w = 0; w < stepper->setup->wall_count; w++) {
        const Wall *wall = &stepper->setup->walls[w];
        Vec3 velocity = wall_velocity_at(wall, end);
        if (wall_is_piston(wall)) {
            velocity = vec3_scale(wall->normal, solved_piston_speed(stepper, w));
            if (stepper->walls[w].motion.supported) fastest = greater(taxicab_length(velocity), fastest);
        }
        if (solver->at_start && wall->amplitude != 0) {
            velocity =
                vec3_scale(vec3_sub(wall_point_at(wall, end), wall_point_at(wall, start)), 1 / stepper->duration);
        }
        write_record(solver, (Party)wall_id(w), velocity, none, stepper->walls[w].motion.inverse_mass);
    }
    write_record(solver, (Party)stepper->bodies.count, none, none, 1);
    return fastest;
}

ALWAYS_INLINE ImpactBody solved_state(const Stepper *stepper, Party index)
{
    const Body *body = &stepper->bodies.items[index];
    const Vec3 rim_change = vec3_sub(recorded_rim(stepper->solver, index), vec3_scale(body->spin, body->radius));
    return (ImpactBody){
        .velocity = vec3_add(body->velocity,
                             vec3_sub(recorded_velocity(stepper->solver, index), solved_velocity(stepper, index))),
        .spin = vec3_add_scaled(body->spin, rim_change, body->radius > 0 ? 1 / body->radius : 0),
    };
}

/* Gives the bodies their new motion, and leaves in the records the mean of the old and the new. */
static void update_bodies(Stepper *stepper, size_t first, size_t end, Share *share)
{
    (void)share;
    for (Party i = (Party)first; i < (Party)end; i++) {
        if (!is_solved(stepper, i)) continue;
        Body *body = &stepper->bodies.items[i];
        const ImpactBody after = solved_state(stepper, i);
        write_record(stepper->solver, i, vec3_scale(vec3_add(body->velocity, after.velocity), 0.5),
                     vec3_scale(vec3_add(body->spin, after.spin), body->radius / 2), stepper->motions[i].inverse_mass);
        body->velocity = after.velocity;
        body->spin = after.spin;
    }
}

static double speed_after_solve(const Stepper *stepper, size_t piston)
{
    const Vec3 recorded = recorded_velocity(stepper->solver, (Party)wall_id(piston));
    const double change =
        vec3_dot(recorded, stepper->setup->walls[piston].normal) - solved_piston_speed(stepper, piston);
    return stepper->wall_states[piston].speed + change;
}

static void update_pistons(Stepper *stepper)
{
    for (size_t i = 0; i < stepper->pistons.count; i++) {
        const size_t w = wall_number(stepper, stepper->pistons.items[i]);
        const Motion *motion = &stepper->walls[w].motion;
        if (!is_solved(stepper, stepper->pistons.items[i])) continue;
        const double after = speed_after_solve(stepper, w), mean = (stepper->wall_states[w].speed + after) / 2;
        write_record(stepper->solver, (Party)wall_id(w), vec3_scale(stepper->setup->walls[w].normal, mean),
                     vec3(0, 0, 0), motion->inverse_mass);
        stepper->wall_states[w].speed = after;
    }
}

static void report_landings(Stepper *stepper)
{
    const Solver *solver = stepper->solver;
    for (size_t lane = 0; lane < LANE_COUNT * batch_count(solver); lane++) {
        const uint32_t index = lane_contact(solver, lane);
        const double pressure = lane_field(solver, lane, FIELD_PRESSURE);
        if (index == NO_CONTACT || !stepper->contacts.items[index].landing || pressure <= 0) continue;
        Impact impact = {.pair = stepper->contacts.items[index].pair, .t = solver->at_start ? 0 : stepper->duration};
        const Pair pair = impact.pair;
        impact.law.normal = lane_normal(solver, lane);
        impact.before[0] = impulse_impact_body(stepper, pair.a);
        impact.before[1] = impulse_other_body(stepper, pair, impact.law.normal, impact.t);
        impact.after[0] = solved_state(stepper, pair.a);
        impact.after[1] = pair.b >= 0 ? solved_state(stepper, pair.b) : impact.before[1];
        if (is_piston(stepper, pair.b))
            impact.after[1].velocity =
                vec3_scale(impact.law.normal, speed_after_solve(stepper, wall_number(stepper, pair.b)));
        impact.touch.gap = *gap_in_solver(&stepper->contacts.items[index]);
        impact.outcome.normal_impulse = pressure;
        impact.outcome.dissipated = pressure / 2 *
                                    (closing_speed(&impact.before[0], &impact.before[1], &impact.law) +
                                     closing_speed(&impact.after[0], &impact.after[1], &impact.law));
        impulse_report_landing(stepper, &impact);
        if (!journal_wants_events(stepper->journal)) return;
    }
}

/* A contact's own record is a mean over the step, and the wall's work goes by its velocity at this instant. */
static void book_wall(Stepper *stepper, const Contact *contact, Party record, Vec3 normal, double pressure)
{
    const double time = stepper->tally.time + (stepper->solver->at_start ? 0 : stepper->duration);
    impulse_load_wall(stepper, contact->pair, normal, time, contact_impulse(stepper, contact), pressure);
    if (!stepper->solver->at_start || !is_record_of_a_contact(stepper, record)) return;
    const Vec3 velocity = impulse_wall_body(stepper, contact->pair, normal, time).velocity;
    const double excess =
        vec3_dot(contact_impulse(stepper, contact), vec3_sub(velocity, recorded_velocity(stepper->solver, record)));
    stepper->sums.work += excess;
    stepper->sums.dissipated += excess;
}

/* What came from outside the free bodies: walls, fixed bodies and growth. */
static void book_outside(Stepper *stepper)
{
    const Solver *solver = stepper->solver;
    Sums *sums = &stepper->sums;
    for (size_t i = 0; i < batch_count(solver); i++) {
        const Batch *batch = &solver->batches[i];
        const Restraints restraints = solver->restraints[i];
        if (restraints.anchored == 0 && restraints.pistons == 0 && !stepper->scales.has.growth) continue;
        for (size_t k = 0; k < LANE_COUNT; k++) {
            if (batch->contact[k] == NO_CONTACT) break;
            const Contact *contact = &stepper->contacts.items[batch->contact[k]];
            const Pair pair = contact->pair;
            const double pressure = lane_field(solver, LANE_COUNT * i + k, FIELD_PRESSURE);
            const double growth_work = pressure * growth_of_pair(stepper, pair);
            sums->work += growth_work;
            sums->dissipated += growth_work;
            if (!contact->anchored && pair.b >= 0) continue;
            const Body *body = &stepper->bodies.items[pair.a];
            const Vec3 normal = lane_normal(solver, LANE_COUNT * i + k),
                       point = vec3_add_scaled(body->position, normal, -body->radius);
            const Vec3 surface =
                vec3_add(recorded_velocity(solver, batch->b[k]), vec3_cross(recorded_rim(solver, batch->b[k]), normal));
            sums->work += vec3_dot(contact_impulse(stepper, contact), surface);
            sums->impulse = vec3_add(sums->impulse, contact_impulse(stepper, contact));
            sums->angular_impulse =
                vec3_add(sums->angular_impulse, vec3_cross(point, contact_impulse(stepper, contact)));
            if (pair.b < 0) book_wall(stepper, contact, batch->b[k], normal, pressure);
        }
    }
}

/* Finds the impulses, and gives them to the records. Returns the last sweep's change. */
static double find_impulses(Stepper *stepper, double friction_share, Share *deepest)
{
    Solver *solver = stepper->solver;
    double speed = stepper->scales.acceleration * stepper->scales.step;
    for (size_t i = impulse_share_out(stepper, stepper->bodies.count, BODY_SHARE, record_bodies); i-- > 0;) {
        speed = greater(stepper->shares[i].largest, speed);
    }
    speed = greater(record_walls(stepper), speed);
    solver->least_load = LEAST_LOAD * speed;
    solver->friction_share = friction_share;
    solver->friction = friction_share * stepper->setup->laws->friction;
    solver->diverged = false;
    *deepest = impulse_run_colours(stepper, solver_kernel_of(stepper)->load);
    if (solver->resists) impulse_load_resistances(stepper);
    if (has_ties(stepper)) impulse_load_ties(stepper);
    return impulse_iterate(stepper, speed);
}

/* Friction can lock hard bodies between a wall that moves and one that does not, and then no impulses obey Coulomb's
 * law. Real bodies would judder free. These get less friction in this solve, until they slip. */
static double find_impulses_that_slip(Stepper *stepper, Share *deepest)
{
    static const double shares[] = {1, 0.5, 0.25, 0};
    double change = find_impulses(stepper, shares[0], deepest);
    for (size_t i = 1; i < COUNT_OF(shares) && stepper->solver->diverged && stepper->solver->with_friction; i++) {
        impulse_scale_impulses(stepper, 0);
        change = find_impulses(stepper, shares[i], deepest);
    }
    if (stepper->solver->friction_share < 1 && !stepper->solver->diverged)
        journal_note_fallback(stepper->journal, FALLBACK_LOWERED_FRICTION);
    impulse_note_shortfall(stepper, change);
    return change;
}

/* Returns the last sweep's change, and in `deepest` the worst overlap. */
static double solve(Stepper *stepper, Share *deepest)
{
    const SolverKernel *kernel = solver_kernel_of(stepper);
    const size_t batches = batch_count(stepper->solver);
    const double change = find_impulses_that_slip(stepper, deepest);
    if (journal_wants_events(stepper->journal)) report_landings(stepper);

    const double dissipated = stepper->sums.dissipated;
    if (has_ties(stepper)) impulse_store_ties(stepper);
    stepper->solver->first_batch = 0;
    impulse_share_out(stepper, stepper->bodies.count, BODY_SHARE, update_bodies);
    update_pistons(stepper);
    for (size_t i = impulse_share_out(stepper, batches, BATCH_SHARE, kernel->store); i-- > 0;) {
        stepper->tally.collisions += stepper->shares[i].landings;
        stepper->tally.body_collisions += stepper->shares[i].body_landings;
    }
    book_outside(stepper);
    if (stepper->solver->resists) impulse_store_resistances(stepper);
    stepper->contact_loss += stepper->sums.dissipated - dissipated;
    stepper->tally.effort += 2 * batches + 10;
    return change;
}

void impulse_hold_gaps(Stepper *stepper)
{
    Share deepest;
    stepper->unconverged = prepare(stepper, true) &&
                           solve(stepper, &deepest) * stepper->scales.step > OVERLAP_LIMIT * stepper->scales.length;
}

/* Only a moving wall or growth can ask the impossible of the contacts. It shows as an overlap that goes on deepening
 * while the solver, which has all the sweeps it needs, cannot meet them all. A wall may draw back in time, but growth
 * never does, so a jam of growing bodies is certain much sooner. Many of them get too few sweeps to tell, and count as
 * jammed once they have grown into each other over many steps. */
static bool is_crushed(const Stepper *stepper, double overlap, double change)
{
    const Scales *scales = &stepper->scales;
    if (!is_driven(scales) || overlap <= stepper->max_overlap) return false;
    const bool only_grows = !scales->has_moving_walls;
    if (!impulse_solves_to_a_tolerance(stepper))
        return only_grows && overlap > JAMMED_OVERLAP && !impulse_step_is_coarse(stepper);
    if (only_grows && stepper->solver->diverged) return overlap > LANDING_GAP;
    const double limit = host_hands_over(stepper->host, FEATURE_CRUSHING) ? CRUSHED_OVERLAP : JAMMED_OVERLAP;
    return overlap > limit && change * scales->step > PRECISE_SOLVE * scales->length;
}

void impulse_hold_velocities(Stepper *stepper)
{
    Share deepest;
    const double remembered = stepper->recent_loss;
    stepper->recent_loss = 0;
    if (!prepare(stepper, false)) return;
    const double change = solve(stepper, &deepest);
    if (!stepper->wedged && is_crushed(stepper, deepest.largest, change)) {
        stepper->wedged = true;
        stepper->culprit = deepest.deepest;
    }
    /* A push that can converge ends by itself, so it may save up its energy. Any other would keep a pile astir. */
    const double kept = impulse_solves_to_a_tolerance(stepper) ? 1 : LOSS_REMEMBERED;
    stepper->recent_loss = greater(kept * remembered + stepper->sums.dissipated, 0);

    const bool deepest_yet = deepest.largest > greater(stepper->max_overlap, TOUCHING_DISTANCE);
    if (deepest_yet) impulse_note_overlap(stepper, deepest.deepest, deepest.largest);
    if (!stepper->out_of_memory) impulse_push_apart(stepper, deepest.largest, deepest_yet);
}
