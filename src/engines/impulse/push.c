#include "engines/impulse/push.h"

#include "engines/impulse/iteration.h"
#include "engines/impulse/tie_motion.h"
#include "engines/impulse/tie_solver.h"
#include "engines/impulse/touch.h"
#include "space/geometry.h"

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
    return impulse_push_converges(stepper) ? 0 : GENTLE_OVERLAP;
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

/* Along its normal, and no longer than a body's. */
static double piston_shift(const Stepper *stepper, Party piston)
{
    const double longest = GENTLE_OVERLAP * stepper->scales.length;
    const Vec3 shift = recorded_velocity(stepper->solver, wall_record(stepper, piston));
    return clamp(vec3_dot(shift, wall_of(stepper, piston)->normal), -longest, longest);
}

/* Returns the part of the push that can be paid for. It may lift bodies only with energy that was lost. */
static double pay_for_push(Stepper *stepper)
{
    double lift = 0, round_off = 0;
    for (Party i = 0; stepper->scales.acceleration > 0 && i < (Party)stepper->bodies.count; i++) {
        const double term = stepper->bodies.items[i].mass *
                            vec3_dot(acceleration_of(stepper, i), recorded_velocity(stepper->solver, i));
        lift -= term;
        round_off += NEGLIGIBLE_SHARE * fabs(term);
    }
    for (size_t i = 0; i < stepper->pistons.count; i++)
        lift -= wall_of(stepper, stepper->pistons.items[i])->force * piston_shift(stepper, stepper->pistons.items[i]);
    const double funds = stepper->recent_loss + round_off;
    stepper->recent_loss = greater(stepper->recent_loss - lift, 0);
    return lift > funds ? funds / lift : 1;
}

/* The push sees only the held contacts, so a long one could drive a body deep into another, and any could
 * take a point through a thin wall. */
static void shorten_pushes(Stepper *stepper, size_t first, size_t end, Share *share)
{
    (void)share;
    for (Party i = (Party)first; i < (Party)end; i++) {
        const Vec3 shift = recorded_velocity(stepper->solver, i);
        const bool stays = stepper->scales.has_pieces && stepper->bodies.items[i].radius == 0;
        const double longest = stays ? 0 : GENTLE_OVERLAP * stepper->scales.length;
        if (vec3_dot(shift, shift) <= square(longest)) continue;
        write_record(stepper->solver, i, vec3_scale(shift, longest / vec3_length(shift)), vec3(0, 0, 0), 0);
    }
}

void impulse_shift_body(Stepper *stepper, Party index, Vec3 shift, Sums *sums)
{
    Body *body = &stepper->bodies.items[index];
    sums->dissipated += body->mass * vec3_dot(acceleration_of(stepper, index), shift);
    if (stepper->scales.has.forces) sums->work += vec3_dot(force_on(stepper, index), shift);
    sums->angular_impulse = vec3_add_scaled(sums->angular_impulse, vec3_cross(shift, body->velocity), body->mass);
    body->position = vec3_add(body->position, shift);
    if (stepper->scales.periodic) wrap_into_box(&stepper->setup->box, body);
}

static void move_bodies(Stepper *stepper, size_t first, size_t end, Share *share)
{
    Sums sums = {0};
    for (Party i = (Party)first; i < (Party)end; i++) {
        if (!is_solved(stepper, i)) continue;
        impulse_shift_body(stepper, i, vec3_scale(recorded_velocity(stepper->solver, i), stepper->solver->push_part),
                           &sums);
    }
    share->sums = sums;
}

static void turn_tied_bodies(Stepper *stepper)
{
    const Solver *solver = stepper->solver;
    for (Party i = 0; i < (Party)stepper->bodies.count; i++) {
        const double radius = stepper->bodies.items[i].radius;
        if (radius > 0) impulse_turn_arms(stepper, i, vec3_scale(recorded_rim(solver, i), solver->push_part / radius));
    }
    stepper->tally.effort += impulse_effort_of_rows(stepper, &stepper->ties->system);
}

/* Near the axis of a funnel, the slightest push takes a contact right round it, and pushes are frequent. In a large
 * pile only the contacts with such walls are worth the work. */
static void turn_impulses_with_normals(Stepper *stepper)
{
    const Solver *solver = stepper->solver;
    const bool all = impulse_solves_to_a_tolerance(stepper);
    for (size_t lane = 0; lane < LANE_COUNT * batch_count(solver); lane++) {
        const Batch *batch = &solver->batches[lane / LANE_COUNT];
        const size_t k = lane % LANE_COUNT;
        if (batch->contact[k] == NO_CONTACT || !(all || is_record_of_a_contact(stepper, batch->b[k]))) continue;
        Contact *contact = &stepper->contacts.items[batch->contact[k]];
        const Approach approach = approach_at_end(stepper, contact->pair);
        set_contact_impulse(stepper, contact,
                            turned_with(contact_impulse(stepper, contact), lane_normal(solver, lane),
                                        impulse_touch(stepper, &approach, 0).normal));
    }
}

void impulse_push_apart(Stepper *stepper, double deepest, bool deepest_yet)
{
    if (deepest <= 1.5 * overlap_left(stepper) + NEGLIGIBLE_OVERLAP) return;
    Solver *solver = stepper->solver;
    impulse_share_out(stepper, stepper->bodies.count, BODY_SHARE, clear_records);
    for (size_t w = 0; w < stepper->setup->wall_count + solver->own_records; w++) {
        const double inverse_mass = w < stepper->setup->wall_count ? stepper->walls[w].motion.inverse_mass : 0;
        write_record(solver, (Party)wall_id(w), vec3(0, 0, 0), vec3(0, 0, 0), inverse_mass);
    }
    impulse_share_out(stepper, batch_count(solver), BATCH_SHARE, aim_at_gaps);
    solver->with_friction = false;
    if (has_ties(stepper)) impulse_load_ties_for_push(stepper);
    /* A short push moves only the light bodies, so one that is pinched between heavy ones can go on sinking. */
    impulse_iterate_push(stepper, PRECISE_PUSH * stepper->scales.length, deepest_yet && deepest > 2 * GENTLE_OVERLAP);
    impulse_share_out(stepper, stepper->bodies.count, BODY_SHARE, shorten_pushes);
    solver->push_part = pay_for_push(stepper);
    if (solver->push_part > 0) journal_note_fallback(stepper->journal, FALLBACK_POSITION_CORRECTION);
    impulse_share_out(stepper, stepper->bodies.count, BODY_SHARE, move_bodies);
    if (has_ties(stepper)) turn_tied_bodies(stepper);
    for (size_t i = 0; i < stepper->pistons.count; i++) {
        const Party piston = stepper->pistons.items[i];
        stepper->wall_states[wall_number(stepper, piston)].offset += solver->push_part * piston_shift(stepper, piston);
    }
    if (stepper->scales.has_pieces) turn_impulses_with_normals(stepper);
}
