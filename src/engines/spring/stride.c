#include "engines/spring/stride.h"

#include "base/random.h"
#include "engines/spring/horizon.h"
#include "engines/spring/impacts.h"
#include "engines/spring/links.h"
#include "engines/spring/near_walls.h"
#include "space/boundary/gap_bound.h"

/* Planning costs about as much as two steps, so a plan holds for several strides and looks that far ahead. */
enum { STRIDES_PER_PLAN = 8 };

static const double longest_stride = (double)LONGEST_STRIDE;

/* Two bodies, or a body and a wall, along their normal. Speed and acceleration are positive towards each other. */
typedef struct {
    Touch touch;
    double speed, acceleration;
    double frequency; /* On the stiff spring. */
} Approach;

typedef struct {
    Spring *spring;
    double step;   /* The longest that suits all that has been looked at. */
    double window; /* For how long the plan may hold. */
    double reach;  /* The most that any gap can close in that time. */
    double quiet_energy;
    size_t near_pairs;
} Planner;

/* ---- Which contacts are stiff ---- */

static bool is_struck(const Spring *spring, int64_t party)
{
    const uint64_t bit = (uint64_t)id_of(spring, party) % STRUCK_BITS;
    return party >= 0 && spring->plan.struck[bit / 64] >> bit % 64 & 1;
}

static void mark_struck(Spring *spring, int64_t party)
{
    const uint64_t bit = (uint64_t)id_of(spring, party) % STRUCK_BITS;
    if (party >= 0 && is_own_and_free(spring, party)) spring->plan.struck[bit / 64] |= (uint64_t)1 << bit % 64;
}

/* An impact that runs along a row of touching bodies begins each contact at almost no speed, and must stay stiff. */
static bool would_be_stiff(const Spring *spring, int64_t a, int64_t b, double speed)
{
    return speed > spring->settings.soft_speed || is_struck(spring, a) || is_struck(spring, b);
}

bool begins_stiff(const Spring *spring, int64_t a, int64_t b, const Touch *touch, double step)
{
    if (!is_adaptive(spring)) return true;
    /* An impact that the plan did not foresee has sunk in too far for the stiff spring. */
    const bool foreseen = step <= (1 + TIME_ROUND_OFF) * step_for_impact(spring, stiff_frequency(touch));
    return foreseen && would_be_stiff(spring, a, b, touch->closing_speed);
}

/* ---- One pair ---- */

static Approach approach_between(const Spring *spring, int64_t a, int64_t b, const PieceCopy *copy)
{
    Approach approach = {.touch = touch_between(spring, a, b, copy)};
    const Vec3 normal = approach.touch.normal;
    const WallPose *pose = b < 0 ? &spring->walls.poses[wall_index(b)] : NULL;
    const Vec3 other = b < 0 ? pose->acceleration : grain_acceleration(spring, b);
    approach.acceleration = vec3_dot(other, normal) - vec3_dot(grain_acceleration(spring, a), normal);
    approach.speed = approach.touch.closing_speed + approach.acceleration * spring->lag;
    approach.frequency = stiff_frequency(&approach.touch);
    if (b >= 0 || spring->walls.motions[wall_index(b)].is_flat) return approach;
    const Vec3 velocity = vec3_sub(spring->grains.motions[a].velocity, pose->velocity);
    approach.speed += vec3_dot(vec3_cross(pose->spin, velocity), normal) * spring->lag;
    approach.acceleration += bending_of_wall(spring, (size_t)a, &approach.touch);
    return approach;
}

static Softness softness_ahead(const Spring *spring, const Approach *approach, double time)
{
    const double closing = greater(approach->speed, 0) + greater(approach->acceleration, 0) * time / 2;
    return spring_softness(&spring->settings.soft, approach->frequency,
                           greater(approach->touch.overlap + closing * time, 0));
}

static bool is_quiet(const Planner *planner, const Approach *approach, double frequency)
{
    const double amplitude_squared = square(approach->speed) + square(approach->acceleration / frequency);
    return approach->touch.mass * amplitude_squared / 2 < planner->quiet_energy;
}

/* What the contact's own force takes off the closing speed each second. Two that are yet to touch have none. */
static double own_deceleration(const Approach *approach, const Softness *softness)
{
    const Touch *touch = &approach->touch;
    if (touch->overlap <= 0) return 0;
    const double damping = dashpot_coefficient(touch->law->damping, touch->mass, 1) * approach->speed;
    return greater(touch->law->stiffness * softness->compression + damping, 0) * softness->scale *
           (1 - touch->common.force) / touch->mass;
}

/* Other forces press the two together, and now count for more than the contact's own force and speed. An impact that
 * has come to this has no restitution left to get right. */
static bool is_held_shut(const Approach *approach, const Softness *softness)
{
    const double own = own_deceleration(approach, softness), others = approach->acceleration + own;
    return others > own / 2 && others > fabs(approach->speed) * approach->frequency * softness->frequency_share;
}

static double step_for_soft(const Planner *planner, const Approach *approach, bool in_impact, double step)
{
    const Spring *spring = planner->spring;
    const Settings *settings = &spring->settings;
    const Softness now = softness_ahead(spring, approach, 0);
    const double frequency = approach->frequency * now.frequency_share;
    const bool quiet = is_quiet(planner, approach, frequency) && (!in_impact || is_held_shut(approach, &now));
    const double phase = quiet ? settings->quiet_phase : settings->impact_phase;
    /* The dashpots were weakened for the last step, and their force acts for half of the next one too. */
    const double damped_step = settings->soft.damped_phase / (approach->frequency * now.scale);
    step = lesser(lesser(phase / frequency, greater(damped_step, 4 * spring->lag)), step);

    /* Most contacts are far from setting the step: even twice their frequency would allow it. */
    const double time = STRIDES_PER_PLAN * step, room = settings->soft.depth - approach->touch.overlap;
    const double closing = (greater(approach->speed, 0) + greater(approach->acceleration, 0) * time / 2) * time;
    if (2 * frequency * step <= phase && closing < room / 8) return step;
    while (step > settings->step &&
           step * approach->frequency * softness_ahead(spring, approach, STRIDES_PER_PLAN * step).frequency_share >
               phase)
        step *= 0.8;
    return step;
}

/* ---- Contacts ---- */

/* Whether a stiff contact has done its part in an impact, so that making it soft changes next to nothing. */
static bool is_spent(const Spring *spring, const Approach *approach)
{
    const Settings *settings = &spring->settings;
    const Touch *touch = &approach->touch;
    if (touch->overlap > DEEPEST_SOFTENED * settings->soft.depth) return false;
    const double stored_speed = approach->frequency * touch->overlap;
    const double elastic = approach->frequency * stored_speed * (1 - touch->common.force);
    const double own = own_deceleration(approach, &(Softness){1, touch->overlap, 1});

    /* An overdamped contact creeps open long after its force has ended, and the dashpot takes all that it holds. */
    const bool overdamped =
        dashpot_coefficient(touch->law->damping, touch->mass, 1) > 2 * touch->mass * approach->frequency;
    if (overdamped && approach->speed < 0 && greater(own, fabs(approach->acceleration)) <= SPENT_FORCE * elastic)
        return true;

    const bool bears_steady_load = fabs(approach->speed) < settings->soft_speed / 2 &&
                                   fabs(approach->acceleration) <= elastic / 2 &&
                                   approach->acceleration + own >= elastic / 2;
    return bears_steady_load &&
           (stored_speed < settings->soft_speed / 10 || elastic * touch->mass < 2 * settings->weight);
}

/* The energy that the soft spring does not hold is lost, to the ledger and to the contact's impact, if it has one.
 * Returns the part of the force that the soft spring does not account for. It acts for half a step more, so the
 * contact's last force must include it for the ledger to balance. */
static Vec3 soften(Spring *spring, Touch *touch, uint32_t *flags, ImpactTrace *trace)
{
    const double energy = normal_energy(spring, touch), force = elastic_force(spring, touch);
    touch->soft = true;
    *flags |= CONTACT_SOFT;
    const double lost = energy - normal_energy(spring, touch);
    sum_add(&spring->ledger.dissipated, lost);
    if (trace != NULL) trace->pending.event.energy_lost += lost;
    return vec3_scale(touch->normal, force - elastic_force(spring, touch));
}

/* Returns true if it has softened the contact, with what to add to its last force. */
static bool plan_for_contact(Planner *planner, int64_t a, int64_t b, const WallContact *at_wall, uint32_t *flags,
                             ImpactTrace *trace, Vec3 *force)
{
    Spring *spring = planner->spring;
    Approach approach = approach_between(spring, a, b, at_wall != NULL ? &at_wall->copy : NULL);
    if (at_wall != NULL) approach.touch.common = at_wall->common;
    if (*flags & CONTACT_SOFT) {
        planner->step = step_for_soft(planner, &approach, *flags & CONTACT_IMPACT, planner->step);
        return false;
    }
    planner->step = lesser(step_for_impact(spring, approach.frequency), planner->step);
    if (is_spent(spring, &approach)) {
        *force = soften(spring, &approach.touch, flags, trace);
        return true;
    }
    mark_struck(spring, a);
    mark_struck(spring, b);
    return false;
}

static void plan_for_contacts(Planner *planner)
{
    Spring *spring = planner->spring;
    Vec3 force;
    memset(spring->plan.struck, 0, sizeof spring->plan.struck);
    for (Slab *slab = spring->slabs; slab < spring->slabs + spring->slab_count; slab++) {
        for (size_t k = 0; k < slab->contacts.count; k++) {
            const IndexPair pair = *contact_pair(&slab->contacts, k);
            uint32_t *tag = contact_tag(&slab->contacts, k);
            if (plan_for_contact(planner, pair.a, pair.b, NULL, tag, contact_trace(&slab->contacts, *tag), &force))
                contact_list_add_last_force(&slab->contacts, k, force);
        }
        for (size_t k = 0; k < slab->walls.active.count; k++) {
            WallContact *near = active_contact(&slab->walls, k);
            History *history = &near->history;
            if (near->touching &&
                plan_for_contact(planner, near->grain, wall_id(near->wall), near, &history->flags, near->trace, &force))
                history->last_force = vec3_add(history->last_force, force);
        }
    }
}

/* ---- Pairs that do not touch yet ---- */

static bool ends_the_run(const Spring *spring, int64_t a, int64_t b)
{
    const StopRule *stop = &spring->setup->stop;
    const int64_t one = id_of(spring, a), other = id_of(spring, b);
    return stop->on_contact && ((stop->contact[0] == one && stop->contact[1] == other) ||
                                (stop->contact[1] == one && stop->contact[0] == other));
}

/* How far a wall's acceleration may grow within a plan, as it shakes or turns, or as a piston's drag lets go. */
static double unforeseen_acceleration(const Spring *spring, size_t index, const Touch *touch)
{
    const Wall *wall = &spring->setup->walls[index];
    if (wall->drag > 0) return greater(-vec3_dot(spring->walls.poses[index].acceleration, wall->normal), 0);
    const double turning =
        spring->walls.poses[index].turned ? vec3_length(wall->spin) * vec3_length(touch->spin_velocity) : 0;
    return (fabs(wall->amplitude) * square(2 * PI * wall->frequency) + turning) * STRIDES_PER_PLAN *
           WALL_PHASE_PER_STEP;
}

static bool may_be_hollow(const Spring *spring, int64_t b, const PieceCopy *copy)
{
    return b < 0 && !spring->walls.motions[wall_index(b)].is_flat &&
           !piece_is_convex(&spring->setup->wall_set->pieces[copy->piece]);
}

/* As a wall turns within that time, so do the grain's acceleration and velocity as seen from it. */
static double acceleration_of_turning_wall(const Spring *spring, size_t grain, size_t wall, const Touch *touch,
                                           double time)
{
    if (!spring->walls.poses[wall].turned) return 0;
    const double spin = vec3_length(spring->walls.poses[wall].spin);
    const double speed = vec3_length(velocity_past_shape(spring, grain, touch));
    return 3 * (vec3_length(grain_acceleration(spring, (int64_t)grain)) + spin * speed) * spin * time;
}

/* Along a hollow the normal turns before the two touch, so all of the grain's acceleration may come to close the gap,
 * and the wall may bend towards it faster than it does now. */
static double acceleration_of_turning_normal(const Spring *spring, size_t grain, const Touch *touch)
{
    return vec3_length(grain_acceleration(spring, (int64_t)grain)) + greater(bending_of_wall(spring, grain, touch), 0);
}

/* When the two may touch, and how fast they are then closing. */
typedef struct {
    double time, speed;
} Meeting;

/* Past the axis of a funnel the normal swings right round, which no acceleration foretells. If the shape itself shows
 * that the grain may come sooner than `foretold`, it is taken to close as fast as it will at the end of the window. */
static Meeting meeting_in_hollow(const Spring *spring, size_t grain, const Touch *touch, Meeting foretold,
                                 double window)
{
    const Piece *piece = &spring->setup->wall_set->pieces[touch->copy.piece];
    const WallPose *pose = &spring->walls.poses[piece->wall];
    const Ball *ball = &spring->grains.balls[grain];
    const Vec3 acceleration = vec3_sub(grain_acceleration(spring, (int64_t)grain), pose->acceleration);
    const Vec3 velocity = vec3_add_scaled(velocity_past_shape(spring, grain, touch), acceleration, spring->lag);
    const RelativeMotion motion = {.position = pose_point_to_wall(pose, vec3_sub(ball->centre, touch->copy.shift)),
                                   .velocity = pose_vector_to_wall(pose, velocity),
                                   .acceleration = pose_vector_to_wall(pose, acceleration),
                                   .radius = ball->radius - spring->settings.touch_tolerance};
    const PiecePoint nearest = piece_nearest(piece, motion.position);
    const double time = piece_clear_time(piece, &motion, &nearest);
    if (!(time < lesser(foretold.time, window))) return foretold;
    const Vec3 normal = piece_nearest(piece, vec3_add_scaled(motion.position, motion.velocity, window)).normal;
    const double speed = vec3_length(acceleration) * time - vec3_dot(motion.velocity, normal);
    return (Meeting){time, foretold.time < window ? greater(foretold.speed, speed) : speed};
}

/* The neighbour list has no fixed order, so each pair is judged against `given`, and only minima are kept.
 * A stride that always ended just at the first touch would give every impact the same error, so it ends at a random
 * part of a step before. */
static void plan_for_neighbours(Planner *planner, const Planner *given, int64_t a, int64_t b, const PieceCopy *copy)
{
    const Spring *spring = planner->spring;
    Approach approach = approach_between(spring, a, b, copy);
    planner->near_pairs++;
    if (b < 0) {
        approach.acceleration +=
            unforeseen_acceleration(spring, wall_index(b), &approach.touch) +
            acceleration_of_turning_wall(spring, (size_t)a, wall_index(b), &approach.touch, given->window);
    }
    const bool hollow = may_be_hollow(spring, b, copy);
    if (hollow) approach.acceleration += acceleration_of_turning_normal(spring, (size_t)a, &approach.touch);
    const double gap = -approach.touch.overlap;
    const bool abuts =
        gap <= ABUTTING_GAP * spring->settings.soft.depth && (is_struck(spring, a) || is_struck(spring, b));
    const double foretold =
        abuts ? 0 : time_to_close(gap + spring->settings.touch_tolerance, -approach.speed, -approach.acceleration);
    Meeting meeting = {foretold, approach.speed + approach.acceleration * foretold};
    if (hollow) meeting = meeting_in_hollow(spring, (size_t)a, &approach.touch, meeting, given->window);
    const double time = meeting.time;
    if (time >= given->window) return;

    approach.speed = meeting.speed;
    approach.touch.overlap = 0;
    const double step =
        ends_the_run(spring, a, b) ? spring->settings.step
        : would_be_stiff(spring, a, b, approach.speed)
            ? step_for_impact(spring, approach.frequency)
            : step_for_soft(given, &approach, approach.speed > gentle_speed(spring, a, b, &approach.touch, true) / 2,
                            given->step);
    if (step >= given->step) return;
    const double dither = (double)(random_mix(spring->tally.steps) >> 11) * 0x1p-53;
    if (time < 2 * step) {
        planner->step = lesser(step, planner->step);
    } else {
        planner->window = lesser(time - dither * step, planner->window);
    }
}

/* Whether a piece's nearest point is on or behind the tangent plane of a contact with the same wall, now and after that
 * time. The grain then comes onto it by a seam, with no impact. */
static bool is_beyond_seam(const Spring *spring, const WallLists *lists, const NearWall *near, const PieceCopy *copy,
                           double time)
{
    const Ball *ball = &spring->grains.balls[near->grain];
    const double tolerance = seam_tolerance(ball);
    for (const NearPiece *piece = lists->pieces.items + near->first; piece < lists->pieces.items + near->end; piece++) {
        if (!piece_is_touched(lists, piece)) continue;
        const PiecePoint *touched = &lists->contacts.items[piece->contact].from;
        const Vec3 velocity = vec3_sub(spring->grains.motions[near->grain].velocity,
                                       surface_step_velocity(spring, near->grain, near->wall, copy, touched->normal));
        bool is_behind = true;
        for (int later = 0; later < 2 && is_behind; later++) {
            const Vec3 centre = vec3_add_scaled(ball->centre, vec3_across(velocity, touched->normal), later * time);
            const PiecePoint from = nearest_on_wall(spring, near->wall, copy, centre);
            is_behind = vec3_dot(from.normal, touched->normal) * from.distance >= touched->distance - tolerance;
        }
        if (is_behind) return true;
    }
    return false;
}

static void plan_for_near_wall(Planner *planner, const Planner *given, Slab *slab, NearWall *near)
{
    const Spring *spring = planner->spring;
    const WallLists *lists = &slab->walls;
    cover_gap(spring, slab, near, given->reach);
    const Ball *ball = &spring->grains.balls[near->grain];
    for (const NearPiece *piece = lists->pieces.items + near->first; piece < lists->pieces.items + near->end; piece++) {
        if (piece_is_touched(lists, piece)) continue;
        const PieceCopy copy = copy_of_piece(near, piece);
        const PiecePoint from = nearest_on_wall(spring, near->wall, &copy, ball->centre);
        if (from.distance < ball->radius + given->reach && !is_beyond_seam(spring, lists, near, &copy, given->window))
            plan_for_neighbours(planner, given, near->grain, wall_id(near->wall), &copy);
    }
}

static void plan_for_all_neighbours(Planner *planner)
{
    const Planner given = *planner;
    const Spring *spring = planner->spring;
    const Ball *balls = spring->grains.balls;
    for (Slab *slab = spring->slabs; slab < spring->slabs + spring->slab_count; slab++) {
        for (const IndexPair *pair = slab->neighbours.items; pair < slab->neighbours.items + slab->neighbours.count;
             pair++) {
            const Vec3 apart =
                nearest_image(&spring->setup->box, vec3_sub(balls[pair->a].centre, balls[pair->b].centre));
            if (vec3_dot(apart, apart) < square(balls[pair->a].radius + balls[pair->b].radius + given.reach))
                plan_for_neighbours(planner, &given, pair->a, pair->b, NULL);
        }
        for (size_t k = 0; k < slab->walls.near.count; k++)
            plan_for_near_wall(planner, &given, slab, &slab->walls.near.items[k]);
    }
}

/* ---- The plan ---- */

/* No pair that the lists leave out may touch within a stride. */
static void plan_for_travel(Planner *planner)
{
    const Spring *spring = planner->spring;
    double speed = 0, acceleration = 0;
    for (size_t i = 0; i < spring->grains.count; i++) {
        const Vec3 velocity = spring->grains.motions[i].velocity, change = grain_acceleration(spring, i);
        speed = greater(vec3_dot(velocity, velocity), speed);
        acceleration = greater(vec3_dot(change, change), acceleration);
    }
    double wall_speed = spring->settings.wall_speed;
    for (size_t k = 0; k < spring->walls.moving.count; k++) {
        const uint32_t index = spring->walls.moving.items[k];
        const Wall *wall = &spring->setup->walls[index];
        const WallPose *pose = &spring->walls.poses[index];
        if (pose->turned) wall_speed = greater(wall_top_speed(wall, lever_of_wall(spring, index, 0)), wall_speed);
        if (!wall_is_piston(wall)) continue;
        wall_speed = greater(vec3_length(pose->velocity), wall_speed);
        acceleration = greater(vec3_dot(pose->acceleration, pose->acceleration), acceleration);
    }
    acceleration = sqrt(acceleration);
    speed = sqrt(speed) + acceleration * spring->lag + wall_speed;
    const double to_skin = time_to_close(SKIN_PER_STRIDE * spring->skin, -speed, -acceleration);
    planner->step = lesser(to_skin, planner->step);
    const double window = planner->window = lesser(STRIDES_PER_PLAN * planner->step, to_skin);
    planner->reach = 2 * (speed + acceleration * window / 2) * window + ABUTTING_GAP * spring->settings.soft.depth;
}

/* Each contact allows for its own pair's mass, but a piston has the springs and dashpots of all its grains at once.
 * Those that are only near count too, as a level bed meets it in one step. */
static double crowding_of_pistons(const Spring *spring)
{
    double crowding = 1;
    for (size_t p = 0; p < spring->walls.pistons.count; p++) {
        const uint32_t wall = spring->walls.pistons.items[p];
        const double inverse_mass = spring->walls.motions[wall].inverse_mass;
        double shares = 0;
        for (const Slab *slab = spring->slabs; slab < spring->slabs + spring->slab_count; slab++) {
            for (size_t k = 0; k < slab->walls.near.count; k++) {
                const NearWall *near = &slab->walls.near.items[k];
                if (near->wall == wall)
                    shares += inverse_mass / (inverse_mass + spring->grains.motions[near->grain].inverse_mass);
            }
        }
        crowding = greater(shares / UNCROWDED_SHARES, crowding);
    }
    return crowding;
}

/* Each change of step disturbs the energy of a contact a little, so strides keep to 1, 2, 3, 4, 6, 8, 12 and so on. */
static uint64_t round_stride_down(double steps)
{
    const uint64_t whole = (uint64_t)clamp(steps, 1, longest_stride);
    const int spare_bits = 62 - __builtin_clzll(whole | 2);
    return whole >> spare_bits << spare_bits;
}

static void make_plan(Spring *spring)
{
    const double base = spring->settings.step;
    Planner planner = {.spring = spring,
                       .step = lesser(spring->settings.longest_step, longest_stride * base),
                       .quiet_energy =
                           QUIET_SHARE_OF_ENERGY * spring->peak_kinetic / (1 + (double)spring->contact_count)};
    /* The links' forces were set for the last step, and act for half of the next one too. */
    if (has_whole_links(spring)) planner.step = lesser(2 * (double)spring->plan.last_stride * base, planner.step);
    plan_for_contacts(&planner);
    plan_for_travel(&planner);
    plan_for_all_neighbours(&planner);
    if (planner.near_pairs + spring->contact_count > 0) planner.step /= crowding_of_pistons(spring);

    StepPlan *plan = &spring->plan;
    const uint64_t window = (uint64_t)clamp(planner.window / base, 1, longest_stride);
    const uint64_t stride = spring->contact_count == 0 && planner.step >= planner.window
                                ? window
                                : round_stride_down(planner.step / base * (1 + 1e-12));
    plan->stride = stride < window ? stride : window;
    const uint64_t strides = window / plan->stride;
    plan->until = spring->tally.steps + plan->stride * (strides < STRIDES_PER_PLAN ? strides : STRIDES_PER_PLAN);
    plan->effort += 1 + spring->grains.count / 8 + (spring->contact_count + planner.near_pairs) / 2;
}

uint64_t next_stride(Spring *spring)
{
    if (!is_adaptive(spring) || length_of_step(spring, spring->tally.steps) != spring->settings.step) return 1;
    if (spring->tally.steps >= spring->plan.until) make_plan(spring);
    return spring->plan.stride;
}
