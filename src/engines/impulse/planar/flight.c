#include "engines/impulse/planar/flight.h"

#include "engines/impulse/diagnostics.h"
#include "engines/impulse/forces.h"
#include "math/elementary.h"
#include "space/flow.h"

#define FOR_BODIES_IN_SHARE(index, planar, first, end) \
    for (uint32_t index = (uint32_t)((planar)->first_body + (first)); (index) < (planar)->first_body + (end); (index)++)

static Sums for_all_bodies(Planar *planar, ShareTask *task)
{
    return planar_share_out(planar, body_count_of(planar), PARTY_SHARE, task);
}

void planar_set_forces(Planar *planar, double time)
{
    const Setup *setup = planar->setup;
    set_applied_wrenches(setup, time, planar->applied);
    for (Party *party = planar->parties + planar->first_body; party < planar->parties + planar->party_count; party++) {
        if (party->free)
            party->pull = vec2_of(vec3_add_scaled(setup->gravity, planar->applied[party->kind].force, 1 / party->mass));
    }
}

/* ---- Drag and torques ---- */

static void drag_share(Planar *planar, size_t first, size_t end, Sums *sums)
{
    FOR_BODIES_IN_SHARE(i, planar, first, end)
    {
        const Party *party = &planar->parties[i];
        if (!is_awake(party)) continue;
        const BodyKind *kind = &planar->setup->kinds[party->kind];
        Vec2 *velocity = &planar->movers[i].twist.linear;
        const double speed = vec2_length(*velocity), exposure = planar->span / 2 / party->mass;
        const double linear = kind->linear_drag * exposure, quadratic = kind->quadratic_drag * speed * exposure;
        const double kept = speed_kept(linear, quadratic);
        sums->dissipated += party->mass * square(speed) * (1 - square(kept)) / 2;
        book_impulse(sums, planar->stances[i].position, vec2_scale(*velocity, party->mass * (kept - 1)));
        sums->largest = greater(2 * (linear + quadratic), sums->largest);
        *velocity = vec2_scale(*velocity, kept);
    }
}

void planar_apply_drag(Planar *planar)
{
    const Sums dragged = for_all_bodies(planar, drag_share);
    double stiffest = dragged.largest;
    planar->solver_loss -= dragged.dissipated;
    for (uint32_t i = 1; i < planar->first_body; i++) {
        if (!planar->parties[i].free) continue;
        const double linear = wall_of(planar, i)->drag / wall_of(planar, i)->mass * planar->span / 2;
        planar->movers[i].twist.angular *= speed_kept(linear, 0);
        stiffest = greater(2 * linear, stiffest);
    }
    if (stiffest <= COARSE_DRAG || planar->warned_of_drag) return;
    planar->warned_of_drag = true;
    impulse_warn_of_coarse_drag(planar->journal, planar->scales.step, COARSE_DRAG / 5 * planar->span / stiffest);
}

static void twist_share(Planar *planar, size_t first, size_t end, Sums *sums)
{
    FOR_BODIES_IN_SHARE(i, planar, first, end)
    {
        const Party *party = &planar->parties[i];
        const double impulse = planar->applied[party->kind].torque.z * planar->span / 2;
        if (!is_awake(party) || planar->setup->dimension == 1) continue;
        if (party->radius == 0 && !(planar->setup->kinds[party->kind].inertia > 0)) continue;
        double *spin = &planar->movers[i].twist.angular;
        sums->work += impulse * (*spin + impulse * party->inverse_inertia / 2);
        sums->angular_impulse += impulse;
        *spin += impulse * party->inverse_inertia;
    }
}

void planar_apply_torques(Planar *planar)
{
    for_all_bodies(planar, twist_share);
}

/* ---- The two halves of a bound body's weight ----
 *
 * Their work is taken from what was dissipated, and the chord between them gives as much back. What is left is the
 * step's error, which is 0 unless an impact bends the chord. */

static void book_half_weight(const Planar *planar, uint32_t index, Vec2 velocity, Sums *sums)
{
    const Party *party = &planar->parties[index];
    const Vec2 gain = vec2_scale(party->pull, planar->span / 2), impulse = vec2_scale(gain, party->mass);
    sums->dissipated -= vec2_dot(impulse, vec2_add_scaled(velocity, gain, 0.5));
    book_impulse(sums, planar->stances[index].position, impulse);
}

/* A piston's force works on the piston, whose energy is outside the ledger. So the error is taken from its work too. */
static void book_piston_error(Planar *planar, uint32_t index, double travel)
{
    const double work = wall_of(planar, index)->force * travel;
    planar->sums.dissipated += work;
    planar->sums.work += work;
}

static void weigh_share(Planar *planar, size_t first, size_t end, Sums *sums)
{
    (void)sums;
    FOR_BODIES_IN_SHARE(i, planar, first, end)
    {
        Mover *mover = &planar->movers[i];
        planar->starts[i] = mover->twist;
        if (is_awake(&planar->parties[i]))
            mover->twist.linear = vec2_add_scaled(mover->twist.linear, planar->parties[i].pull, planar->span / 2);
        planar->before[i] = *mover;
    }
}

static double half_gain_of_piston(const Planar *planar, uint32_t index)
{
    return wall_of(planar, index)->force / wall_of(planar, index)->mass * planar->span / 2;
}

static void book_half_force(Planar *planar, uint32_t index, double speed)
{
    book_piston_error(planar, index, -(speed + half_gain_of_piston(planar, index) / 2) * planar->span / 2);
}

void planar_weigh_down(Planar *planar)
{
    for_all_bodies(planar, weigh_share);
    for (uint32_t i = 1; planar->has_moving_walls && i < planar->first_body; i++) {
        Twist *twist = &planar->movers[i].twist;
        planar->starts[i] = *twist;
        if (planar->parties[i].free) {
            twist->angular += half_gain_of_piston(planar, i);
        } else if (wall_of(planar, i)->amplitude != 0) {
            const Vec2 end = planar_pose_at(planar, i, planar->span, false).position;
            twist->linear = vec2_scale(vec2_sub(end, planar->stances[i].position), 1 / planar->span);
        }
        planar->before[i] = planar->movers[i];
    }
}

void planar_take_back_weight(Planar *planar)
{
    for (size_t i = planar->has_moving_walls ? 1 : planar->first_body; i < planar->party_count; i++)
        planar->movers[i].twist = planar->starts[i];
}

/* A change of round-off leaves a body in free flight. */
static void launch(Planar *planar, uint32_t index, double lever, double round_off)
{
    Party *party = &planar->parties[index];
    Twist *twist = &planar->movers[index].twist;
    const Twist change = twist_add_scaled(*twist, planar->before[index].twist, -1);
    party->bound =
        party->has_spring || fabs(change.linear.x) + fabs(change.linear.y) + fabs(change.angular) * lever > round_off;
    if (!party->bound) *twist = twist_add_scaled(planar->starts[index], change, 1);
}

static void launch_share(Planar *planar, size_t first, size_t end, Sums *sums)
{
    const double round_off = speed_round_off(planar);
    FOR_BODIES_IN_SHARE(i, planar, first, end)
    {
        Party *party = &planar->parties[i];
        if (!party->stirs) continue;
        if (party->free) launch(planar, i, party->radius, round_off);
        if (party->bound) book_half_weight(planar, i, planar->starts[i].linear, sums);
        party->escaped = may_leave_its_ball(planar, i, planar->span);
        sums->flagged += party->escaped;
    }
}

uint64_t planar_launch(Planar *planar)
{
    for (uint32_t i = 1; planar->has_moving_walls && i < planar->first_body; i++) {
        if (planar->parties[i].free) launch(planar, i, 1, speed_round_off(planar));
        if (planar->parties[i].bound) book_half_force(planar, i, planar->starts[i].angular);
    }
    return for_all_bodies(planar, launch_share).flagged;
}

static void land_share(Planar *planar, size_t first, size_t end, Sums *sums)
{
    FOR_BODIES_IN_SHARE(i, planar, first, end)
    {
        const Party *party = &planar->parties[i];
        Mover *mover = &planar->movers[i];
        if (party->stirs && party->bound) {
            book_half_weight(planar, i, mover->twist.linear, sums);
            mover->twist.linear = vec2_add_scaled(mover->twist.linear, party->pull, planar->span / 2);
        }
        planar->before[i] = *mover;
    }
}

void planar_land(Planar *planar)
{
    for_all_bodies(planar, land_share);
    for (uint32_t i = 1; planar->has_moving_walls && i < planar->first_body; i++) {
        if (planar->parties[i].bound) {
            book_half_force(planar, i, planar->movers[i].twist.angular);
            planar->movers[i].twist.angular += half_gain_of_piston(planar, i);
        }
        planar->before[i] = planar->movers[i];
    }
}

/* ---- Flight ---- */

/* A body keeps its spin as it grows, so whatever grows it does work. */
static void grow(Planar *planar, uint32_t index, double time, Sums *sums)
{
    Party *party = &planar->parties[index];
    const BodyKind *kind = &planar->setup->kinds[party->kind];
    const int dimension = planar->setup->dimension;
    const double before = body_inertia(&(Body){.mass = party->mass, .radius = party->radius}, kind, dimension);
    party->radius += party->growth * time;
    const double gained = body_inertia(&(Body){.mass = party->mass, .radius = party->radius}, kind, dimension) - before;
    const double spin = planar->movers[index].twist.angular;
    sums->work += gained * square(spin) / 2;
    sums->angular_impulse += gained * spin;
    planar_weigh(planar, index);
}

static void look_for_sinks(Planar *planar, uint32_t index, double time)
{
    Party *party = &planar->parties[index];
    const Vec2 position = planar->stances[index].position;
    const FlowPath path = {vec2_in_space(vec2_sub(position, planar_laps_of(planar, position))),
                           vec2_in_space(planar->movers[index].twist.linear),
                           vec2_in_space(acceleration_in_step(party)), time};
    party->entered_sink |= flow_path_enters_sink(planar->setup, &path);
}

/* Returns whether it has turned, which leaves its heading out of date. */
ALWAYS_INLINE bool fly_body(Planar *planar, uint32_t index, double t, Sums *sums)
{
    Party *party = &planar->parties[index];
    const double time = t - party->clock;
    party->clock = t;
    if (party->growth > 0) grow(planar, index, time, sums);
    if (!party->free || time == 0) return false;
    Twist *twist = &planar->movers[index].twist;
    Vec2 *position = &planar->stances[index].position;
    const Vec2 gain = vec2_scale(acceleration_in_step(party), time), mean = vec2_add_scaled(twist->linear, gain, 0.5);
    sums->kinetic_integral += party->mass * time * (vec2_dot(mean, mean) + vec2_dot(gain, gain) / 12) / 2;
    if (planar->has.forces) sums->work += vec2_dot(vec2_of(planar->applied[party->kind].force), mean) * time;
    if (party->bound) {
        sums->dissipated += party->mass * vec2_dot(party->pull, mean) * time;
    } else {
        book_impulse(sums, vec2_add_scaled(*position, twist->linear, time / 2), vec2_scale(gain, party->mass));
        twist->linear = vec2_add(twist->linear, gain);
    }
    *position = vec2_add_scaled(*position, mean, time);
    if (planar->setup->sink_count > 0) look_for_sinks(planar, index, time);
    if (twist->angular == 0 || planar->setup->dimension != 2) return false;
    party->angle += twist->angular * time;
    return party->turns;
}

void planar_fly(Planar *planar, uint32_t party, double t, Sums *sums)
{
    if (!planar->parties[party].stirs) return;
    if (is_body(planar, party)) {
        if (fly_body(planar, party, t, sums)) planar_turn(planar, party);
        return;
    }
    const double offset = planar->parties[party].angle;
    planar_pose_wall(planar, party, t);
    if (planar->parties[party].bound) book_piston_error(planar, party, planar->parties[party].angle - offset);
}

static void fly_share(Planar *planar, size_t first, size_t end, Sums *total)
{
    uint32_t turned[PARTY_SHARE];
    double angles[PARTY_SHARE], sines[PARTY_SHARE], cosines[PARTY_SHARE];
    size_t count = 0;
    Sums sums = *total;
    FOR_BODIES_IN_SHARE(i, planar, first, end)
    {
        Party *party = &planar->parties[i];
        if (!party->stirs) continue;
        if (fly_body(planar, i, planar->duration, &sums)) turned[count] = i, angles[count++] = party->angle;
        party->clock = party->version = 0;
        planar->starts[i] = planar->movers[i].twist;
        party->escaped = may_leave_its_ball(planar, i, planar->next_span);
        sums.flagged += party->escaped;
    }
    if (count > 0) portable_sincos_many(count, angles, sines, cosines);
    for (size_t k = 0; k < count; k++) planar->stances[turned[k]].heading = vec2(cosines[k], sines[k]);
    *total = sums;
}

uint64_t planar_fly_all(Planar *planar)
{
    for (uint32_t i = 1; planar->has_moving_walls && i < planar->first_body; i++) {
        planar_fly(planar, i, planar->duration, NULL);
        planar->parties[i].clock = planar->parties[i].version = 0;
        planar->starts[i] = planar->movers[i].twist;
    }
    return for_all_bodies(planar, fly_share).flagged;
}

/* ---- Measuring ---- */

double planar_still_speed(const Planar *planar)
{
    const double share = planar->solved_in_full || !is_crowd(planar) ? STILL_SHARE : STILL_IN_A_CROWD;
    return greater(share * planar->scales.acceleration * planar->scales.step, speed_round_off(planar));
}

static void note_acceleration(Planar *planar, uint32_t index, Twist pull)
{
    Party *party = &planar->parties[index];
    const Twist change = twist_add_scaled(planar->movers[index].twist, planar->starts[index], -1);
    party->acceleration = twist_add_scaled(party->bound ? (Twist){0} : pull, change, 2 / planar->span);
}

static void measure_share(Planar *planar, size_t first, size_t end, Sums *total)
{
    const double still = planar_still_speed(planar);
    Sums sums = *total;
    FOR_BODIES_IN_SHARE(i, planar, first, end)
    {
        Party *party = &planar->parties[i];
        if (!is_awake(party)) continue;
        const Twist twist = planar->movers[i].twist;
        const double speed = rough_length(twist.linear), top_speed = speed + fabs(twist.angular) * party->radius;
        note_acceleration(planar, i, (Twist){party->pull, 0});
        party->still_steps = top_speed <= still ? party->still_steps + (party->still_steps < UINT16_MAX) : 0;
        sums.speeds += speed;
        sums.energy += party->mass * vec2_dot(twist.linear, twist.linear) / 2;
        if (party->inverse_inertia > 0) sums.energy += square(twist.angular) / (2 * party->inverse_inertia);
        if (!(top_speed <= sums.largest)) sums.largest = isnan(top_speed) ? INFINITY : top_speed, sums.where = i;
    }
    *total = sums;
}

Sums planar_measure_motion(Planar *planar)
{
    Sums sums = for_all_bodies(planar, measure_share);
    for (uint32_t i = 1; planar->has_moving_walls && i < planar->first_body; i++) {
        const Party *party = &planar->parties[i];
        if (!party->free) continue;
        note_acceleration(planar, i, (Twist){.angular = wall_of(planar, i)->force / party->mass});
        if (party->bound) sums.energy += party->mass * square(planar->movers[i].twist.angular) / 2;
    }
    return sums;
}
