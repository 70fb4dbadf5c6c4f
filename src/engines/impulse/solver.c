#include "engines/impulse/solver.h"

#include "base/memory.h"
#include "engines/impulse/batches.h"
#include "engines/impulse/report.h"

/* Small scenes are solved to round-off. Large ones get the fewest sweeps, and further rounds of as many while a sweep
 * still changes a gap visibly. */
enum { FEWEST_SWEEPS = 10, EXTRA_ROUNDS = 4, MOST_SWEEPS = 2000, BATCH_SWEEP_BUDGET = 2000 };

void impulse_solver_destroy(Solver *solver)
{
    if (solver == NULL) return;
    release(solver->batches);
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
    if (stepper->contacts.count == 0 || stepper->out_of_memory) return false;
    if (stepper->solver == NULL) {
        stepper->solver = allocate(1, sizeof *stepper->solver);
        stepper->out_of_memory |= stepper->solver == NULL;
        if (stepper->solver == NULL) return false;
        *stepper->solver = (Solver){.spatial = setup->dimension == 3,
                                    .mixed = has_mixed_laws(setup) || stepper->scales.has_points,
                                    .friction = setup->laws->friction,
                                    .turning = setup->dimension == 2 ? 2 : 2.5};
    }
    Solver *solver = stepper->solver;
    solver->records = stepper->scratch;
    solver->records = record_of(solver, (Party)setup->wall_count);
    solver->at_start = at_start;
    solver->with_friction = setup->dimension > 1 && (solver->mixed || solver->friction > 0);
    return impulse_make_batches(stepper);
}

ALWAYS_INLINE void write_record(const Solver *solver, Party party, Vec3 velocity, Vec3 rim, double inverse_mass)
{
    double *record = record_of(solver, party);
    lanes_store(record, (Lanes){velocity.x, velocity.y, solver->spatial ? velocity.z : rim.z, inverse_mass});
    if (solver->spatial) lanes_store(record + LANE_COUNT, (Lanes){rim.x, rim.y, rim.z, 0});
}

ALWAYS_INLINE Vec3 recorded_velocity(const Solver *solver, Party party)
{
    const double *record = record_of(solver, party);
    return vec3(record[0], record[1], solver->spatial ? record[2] : 0);
}

ALWAYS_INLINE Vec3 recorded_rim(const Solver *solver, Party party)
{
    const double *record = record_of(solver, party);
    return solver->spatial ? vec3(record[4], record[5], record[6]) : vec3(0, 0, record[2]);
}

/* At the start of a step, what matters to a gap is the mean velocity over the step. */
ALWAYS_INLINE Vec3 solved_velocity(const Stepper *stepper, Party body)
{
    const Vec3 velocity = stepper->bodies.items[body].velocity;
    return stepper->solver->at_start
               ? vec3_add_scaled(velocity, acceleration_of(stepper, body), stepper->scales.step / 2)
               : velocity;
}

static void record_bodies(Stepper *stepper, size_t first, size_t end, Share *share)
{
    double fastest = 0;
    for (Party i = (Party)first; i < (Party)end; i++) {
        const Body *body = &stepper->bodies.items[i];
        const Vec3 velocity = solved_velocity(stepper, i), rim = vec3_scale(body->spin, body->radius);
        write_record(stepper->solver, i, velocity, rim, stepper->motions[i].inverse_mass);
        if (stepper->motions[i].supported) fastest = greater(vec3_size(velocity) + vec3_size(rim), fastest);
    }
    share->largest = fastest;
}

static void record_walls(Stepper *stepper, bool moving)
{
    const Solver *solver = stepper->solver;
    const double start = stepper->tally.time, end = start + stepper->duration;
    const Vec3 none = vec3(0, 0, 0);
    for (size_t w = 0; w < stepper->setup->wall_count; w++) {
        const Wall *wall = &stepper->setup->walls[w];
        Vec3 velocity = moving ? wall_velocity_at(wall, end) : none;
        if (moving && solver->at_start && wall->amplitude != 0) {
            velocity =
                vec3_scale(vec3_sub(wall_point_at(wall, end), wall_point_at(wall, start)), 1 / stepper->duration);
        }
        write_record(solver, (Party)wall_id(w), velocity, none, 0);
    }
    write_record(solver, (Party)stepper->bodies.count, none, none, 1);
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
        if (stepper->motions[i].colours == 0) continue;
        Body *body = &stepper->bodies.items[i];
        const ImpactBody after = solved_state(stepper, i);
        write_record(stepper->solver, i, vec3_scale(vec3_add(body->velocity, after.velocity), 0.5),
                     vec3_scale(vec3_add(body->spin, after.spin), body->radius / 2), stepper->motions[i].inverse_mass);
        body->velocity = after.velocity;
        body->spin = after.spin;
    }
}

static double lane_field(const Solver *solver, size_t lane, int index)
{
    return solver->fields[lane / LANE_COUNT * solver->stride + (size_t)index * LANE_COUNT + lane % LANE_COUNT];
}

static Vec3 lane_normal(const Solver *solver, size_t lane)
{
    return vec3(lane_field(solver, lane, FIELD_NORMAL), lane_field(solver, lane, FIELD_NORMAL + 1),
                solver->spatial ? lane_field(solver, lane, FIELD_NORMAL + 2) : 0);
}

static void report_landings(Stepper *stepper)
{
    const Solver *solver = stepper->solver;
    for (size_t lane = 0; lane < LANE_COUNT * solver->colour_start[COLOUR_COUNT]; lane++) {
        const uint32_t index = solver->batches[lane / LANE_COUNT].contact[lane % LANE_COUNT];
        const double pressure = lane_field(solver, lane, FIELD_PRESSURE);
        if (index == NO_CONTACT || !stepper->contacts.items[index].landing || pressure <= 0) continue;
        Impact impact = {.pair = stepper->contacts.items[index].pair, .t = solver->at_start ? 0 : stepper->duration};
        const Party parties[2] = {impact.pair.a, impact.pair.b};
        for (int i = 0; i < 2; i++) {
            impact.before[i] = impulse_impact_body(stepper, parties[i], impact.t);
            impact.after[i] = parties[i] >= 0 ? solved_state(stepper, parties[i]) : impact.before[i];
        }
        impact.law.normal = lane_normal(solver, lane);
        impact.touch.gap = lane_field(solver, lane, FIELD_GAP);
        impact.outcome.normal_impulse = pressure;
        impact.outcome.dissipated = pressure / 2 *
                                    (closing_speed(&impact.before[0], &impact.before[1], &impact.law) +
                                     closing_speed(&impact.after[0], &impact.after[1], &impact.law));
        impulse_report_landing(stepper, &impact);
        if (!journal_wants_events(stepper->journal)) return;
    }
}

/* What came from outside the free bodies: walls, fixed bodies and growth. */
static void book_outside(Stepper *stepper)
{
    const Solver *solver = stepper->solver;
    Takings *takings = &stepper->takings;
    for (size_t i = 0; i < solver->colour_start[COLOUR_COUNT]; i++) {
        const Batch *batch = &solver->batches[i];
        for (size_t k = 0; k < LANE_COUNT && (batch->anchored != 0 || stepper->scales.has_growth); k++) {
            if (batch->contact[k] == NO_CONTACT) break;
            const Contact *contact = &stepper->contacts.items[batch->contact[k]];
            const Pair pair = contact->pair;
            const double pressure = lane_field(solver, LANE_COUNT * i + k, FIELD_PRESSURE);
            const double growth_work = pressure * (growth_of(stepper, pair.a) + growth_of(stepper, pair.b));
            takings->work += growth_work;
            takings->dissipated += growth_work;
            if (!contact->anchored) continue;
            const Body *body = &stepper->bodies.items[pair.a];
            const Vec3 normal = lane_normal(solver, LANE_COUNT * i + k),
                       point = vec3_add_scaled(body->position, normal, -body->radius);
            const Vec3 surface =
                vec3_add(recorded_velocity(solver, pair.b), vec3_cross(recorded_rim(solver, pair.b), normal));
            takings->work += vec3_dot(contact->impulse, surface);
            takings->impulse = vec3_add(takings->impulse, contact->impulse);
            takings->angular_impulse = vec3_add(takings->angular_impulse, vec3_cross(point, contact->impulse));
            if (pair.b < 0) stepper->wall_impulses[wall_index(pair.b)] += pressure;
        }
    }
}

static double affordable_sweeps(const Stepper *stepper)
{
    return (double)BATCH_SWEEP_BUDGET / (double)stepper->solver->colour_start[COLOUR_COUNT];
}

static int sweeps_allowed(const Stepper *stepper)
{
    return (int)clamp(affordable_sweeps(stepper), FEWEST_SWEEPS, MOST_SWEEPS);
}

static double converge(Stepper *stepper, double speed)
{
    const double urgent = gentle_overlap / 2 * stepper->scales.length / stepper->scales.step;
    double change = impulse_relax(stepper, 1e-12 * speed, sweeps_allowed(stepper));
    for (int round = 0; round < EXTRA_ROUNDS && change > urgent; round++)
        change = impulse_relax(stepper, urgent, FEWEST_SWEEPS);
    return change;
}

/* Returns the last sweep's change, and in `deepest` the worst overlap. */
static double solve(Stepper *stepper, Share *deepest)
{
    const SolverKernel *kernel = PICK_KERNEL(stepper->host->simd, impulse_solver_kernel);
    const size_t batches = stepper->solver->colour_start[COLOUR_COUNT];
    double speed = stepper->scales.acceleration * stepper->scales.step;
    for (size_t i = impulse_share_out(stepper, stepper->bodies.count, BODY_SHARE, record_bodies); i-- > 0;) {
        speed = greater(stepper->shares[i].largest, speed);
    }
    record_walls(stepper, true);
    *deepest = impulse_run_colours(stepper, kernel->load);
    const double change = converge(stepper, speed);
    if (journal_wants_events(stepper->journal)) report_landings(stepper);

    const double dissipated = stepper->takings.dissipated;
    stepper->solver->first_batch = 0;
    impulse_share_out(stepper, stepper->bodies.count, BODY_SHARE, update_bodies);
    for (size_t i = impulse_share_out(stepper, batches, BATCH_SHARE, kernel->store); i-- > 0;) {
        stepper->tally.collisions += stepper->shares[i].landings;
        stepper->tally.body_collisions += stepper->shares[i].body_landings;
    }
    book_outside(stepper);
    stepper->contact_loss += stepper->takings.dissipated - dissipated;
    stepper->tally.effort += 2 * batches + 10;
    return change;
}

void impulse_hold_gaps(Stepper *stepper)
{
    Share deepest;
    stepper->unsettled = prepare(stepper, true) &&
                         solve(stepper, &deepest) * stepper->scales.step > overlap_limit * stepper->scales.length;
}

/* For the push the records hold displacements, and each contact is to be brought to a gap of zero. */
static void clear_records(Stepper *stepper, size_t first, size_t end, Share *share)
{
    (void)share;
    for (Party i = (Party)first; i < (Party)end; i++) {
        write_record(stepper->solver, i, vec3(0, 0, 0), vec3(0, 0, 0), stepper->motions[i].inverse_mass);
    }
}

/* The overlap that the push leaves alone, in diameters. Where the solver cannot converge, taking it all out would
 * loosen the pile at every step, and it would never stand still. */
static double overlap_left(const Stepper *stepper)
{
    return affordable_sweeps(stepper) < 100 ? gentle_overlap : 0;
}

static void aim_at_gaps(Stepper *stepper, size_t first, size_t end, Share *share)
{
    (void)share;
    const double slop = overlap_left(stepper) * stepper->scales.length;
    for (size_t i = first; i < end; i++) {
        double *fields = stepper->solver->fields + i * stepper->solver->stride;
        const Lanes depth = -lanes_load(fields + FIELD_GAP * LANE_COUNT);
        lanes_store(fields + FIELD_TARGET * LANE_COUNT, lanes_greater(depth - slop, lanes_lesser(depth, lanes_all(0))));
        lanes_store(fields + FIELD_PRESSURE * LANE_COUNT, lanes_all(0));
    }
}

/* Returns the part of the push that can be paid for. It may lift bodies only with energy that was just lost. */
static double pay_for_push(Stepper *stepper)
{
    double lift = 0, round_off = 0;
    for (Party i = 0; stepper->scales.acceleration > 0 && i < (Party)stepper->bodies.count; i++) {
        const double term = stepper->bodies.items[i].mass *
                            vec3_dot(acceleration_of(stepper, i), recorded_velocity(stepper->solver, i));
        lift -= term;
        round_off += 1e-12 * fabs(term);
    }
    const double funds = stepper->recent_loss + round_off;
    stepper->recent_loss = greater(stepper->recent_loss - lift, 0);
    return lift > funds ? funds / lift : 1;
}

/* The push sees only the held contacts, so a long one could drive a body deep into another. */
static void shorten_pushes(Stepper *stepper, size_t first, size_t end, Share *share)
{
    (void)share;
    for (Party i = (Party)first; i < (Party)end; i++) {
        const Vec3 shift = recorded_velocity(stepper->solver, i);
        const double longest = gentle_overlap * stepper->scales.length;
        if (vec3_dot(shift, shift) <= square(longest)) continue;
        write_record(stepper->solver, i, vec3_scale(shift, longest / vec3_length(shift)), vec3(0, 0, 0), 0);
    }
}

static void move_bodies(Stepper *stepper, size_t first, size_t end, Share *share)
{
    Takings takings = {0};
    for (Party i = (Party)first; i < (Party)end; i++) {
        if (stepper->motions[i].colours == 0) continue;
        Body *body = &stepper->bodies.items[i];
        const Vec3 shift = vec3_scale(recorded_velocity(stepper->solver, i), stepper->solver->push_part);
        takings.dissipated += body->mass * vec3_dot(acceleration_of(stepper, i), shift);
        if (stepper->scales.has_forces) takings.work += vec3_dot(kind_of(stepper, i)->force, shift);
        takings.angular_impulse =
            vec3_add_scaled(takings.angular_impulse, vec3_cross(shift, body->velocity), body->mass);
        body->position = vec3_add(body->position, shift);
        if (stepper->scales.periodic) wrap_into_box(&stepper->setup->box, body);
    }
    share->takings = takings;
}

static void push_apart(Stepper *stepper)
{
    Solver *solver = stepper->solver;
    impulse_share_out(stepper, stepper->bodies.count, BODY_SHARE, clear_records);
    record_walls(stepper, false);
    impulse_share_out(stepper, solver->colour_start[COLOUR_COUNT], BATCH_SHARE, aim_at_gaps);
    solver->with_friction = false;
    impulse_relax(stepper, 1e-3 * negligible_overlap * stepper->scales.length, sweeps_allowed(stepper) / 2);
    impulse_share_out(stepper, stepper->bodies.count, BODY_SHARE, shorten_pushes);
    solver->push_part = pay_for_push(stepper);
    impulse_share_out(stepper, stepper->bodies.count, BODY_SHARE, move_bodies);
}

void impulse_hold_velocities(Stepper *stepper)
{
    Share deepest;
    const double remembered = 0.8 * stepper->recent_loss;
    stepper->recent_loss = 0;
    if (!prepare(stepper, false)) return;
    solve(stepper, &deepest);
    stepper->recent_loss = greater(remembered + stepper->takings.dissipated, 0);

    if (deepest.largest > 1e-12) impulse_note_overlap(stepper, deepest.deepest, deepest.largest);
    if (deepest.largest > 1.5 * overlap_left(stepper) + negligible_overlap && !stepper->out_of_memory)
        push_apart(stepper);
}
