#include "engines/spring/step.h"

#include "engines/spring/clumps.h"
#include "engines/spring/deformation.h"
#include "engines/spring/kernels.h"
#include "engines/spring/layout.h"
#include "engines/spring/links.h"
#include "engines/spring/newcomers.h"
#include "engines/spring/passes.h"
#include "engines/spring/sources.h"
#include "model/drive.h"

typedef struct {
    Spring *spring;
    double kick, drift;
    Vec3 shift;
} Movement;

static void move_task(void *context, size_t slab)
{
    const Movement *movement = context;
    const Spring *spring = movement->spring;
    spring->slabs[slab].motion = PICK_KERNEL(spring->host->simd, spring_move)(
        spring, round_bodies_of_slab(spring, slab), movement->kick, movement->drift, movement->shift);
    if (is_deforming(spring)) deform_slab(spring, slab, movement->drift, movement->shift);
    if (!has_clumps(&spring->grains)) return;
    PICK_KERNEL(spring->host->simd, spring_move_clumps)(spring, slab, movement->kick, movement->drift, movement->shift);
}

/* The sums come first, and then the maxima, so that a team can reduce it as an array. */
typedef union {
    struct {
        double kinetic, supplied, grains, contacts;
        double travel_squared, speed_squared;
    };
    double values[6];
} Progress;

/* Kicks and drifts the grains. The ledger gets the impulse and work of the kick, at the rates of the step that is
 * ending. */
static Progress move(Spring *spring, double kick, double drift, uint64_t stride)
{
    Movement movement = {spring, kick, drift, anchor_shift(spring, spring->tally.steps + stride)};
    each_slab(spring, move_task, &movement);

    const Vec3 gravity = spring->setup->gravity;
    Progress progress = {.grains = (double)spring->grains.count, .contacts = (double)spring->contact_count};
    Rates rates = spring->rates;
    for (size_t s = 0; s < spring->slab_count; s++) {
        const MotionSums *sums = &spring->slabs[s].motion;
        rates_add(&rates, &sums->from_fixed);
        rates.force = vec3_add_scaled(rates.force, gravity, sums->mass);
        rates.torque = vec3_add(rates.torque, vec3_cross(sums->moment, gravity));
        progress.kinetic += sums->kinetic;
        progress.supplied += vec3_dot(sums->momentum, gravity) * drift;
        progress.travel_squared = greater(sums->travel_squared, progress.travel_squared);
        progress.speed_squared = greater(sums->speed_squared, progress.speed_squared);
    }
    progress.supplied += rates.power * kick;
    if (is_deforming(spring)) progress.supplied += book_deformation(spring);
    book_rates(&spring->ledger, &rates, kick);
    book_wall_loads(&spring->walls, kick);
    spring->tally.virial_integral += rates.virial * kick;
    spring->tally.kinetic_integral += progress.kinetic * drift;
    spring->rates = (Rates){0};
    return progress;
}

void catch_up(Spring *spring)
{
    move(spring, spring->lag, 0, 0);
    spring->lag = 0;
}

/* Names the body with the most kinetic energy, or the first whose velocity is no longer a number. */
static COLD carom_status report_blow_up(Spring *spring, Fault *fault)
{
    Deepest worst = {.depth = -1};
    for (size_t i = 0; i < spring->grains.count; i++) {
        const Body body = grains_body(&spring->grains, i);
        const double energy = body.mass * vec3_dot(body.velocity, body.velocity);
        if (is_own_and_free(spring, i))
            note_depth(spring, &worst, (int64_t)i, (int64_t)i, isnan(energy) ? INFINITY : energy);
    }
    worst = deepest_overall(spring, worst);
    spring->lag = 0;
    return fail(fault, CAROM_RUN_FAILED,
                "the run blew up at t = %.9g, where body %s had gained far more energy than there was to give; "
                "try a step of %.3g s",
                spring->tally.time, NAME_OF(spring->setup, worst.pair[0]),
                lesser(spring->settings.advised_step, spring->settings.step / 2));
}

static bool has_blown_up(Spring *spring, const Progress *progress)
{
    spring->supply += progress->supplied;
    spring->greatest_supply = greater(spring->supply, spring->greatest_supply);
    const double supply = spring->greatest_supply + progress->contacts * spring->bond_energy;
    if (!(progress->kinetic <= BLOW_UP_FACTOR * supply) || !isfinite(progress->kinetic)) return true;
    spring->peak_kinetic = greater(progress->kinetic, spring->peak_kinetic);
    return false;
}

/* The kinetic integral and the supply of energy are found from a step's mean velocity. That misses a term in the
 * square of the acceleration, which matters in a long stride. */
static void add_gain_of_stride(Spring *spring, double step)
{
    double gain = 0;
    for (size_t i = 0; i < spring->grains.count; i++) {
        const Vec3 change = vec3_scale(steady_acceleration(spring, i), step);
        gain += spring->grains.identities[i].mass * vec3_dot(change, change) / 2;
    }
    if (spring->contact_count == 0) spring->tally.kinetic_integral += gain * step / 12;
    for (size_t i = 0; spring->has_drives && i < spring->grains.count; i++) {
        const Body body = grains_body(&spring->grains, i);
        gain += body.mass * square(drive_acceleration(spring->setup, &body, spring->tally.time) * step) / 2;
    }
    if (spring->has_applied_forces) spring->greatest_supply = greater(gain, spring->greatest_supply);
}

/* Lets sources and sinks act if they are due, and keeps the lists good. `travel` is the farthest from an anchor. */
static bool renew_grains(Spring *spring, double travel)
{
    const Setup *setup = spring->setup;
    const uint64_t removed = spring->flow.removed;
    const bool flows = setup->source_count + setup->sink_count > 0 && spring->tally.steps % STEPS_PER_POUR == 0;
    bool changed = false;
    if (flows && !pour_and_drain(spring, &changed)) return false;
    const bool must_sort = changed && (spring->flow.removed > removed || !may_list_newcomers(spring));
    if (!must_sort && !lists_are_stale(spring, travel)) return !changed || list_newcomers(spring);
    tune_skin(spring);
    return lay_out(spring);
}

carom_status take_step(Spring *spring, uint64_t stride, Fault *fault)
{
    const double base_step = length_of_step(spring, spring->tally.steps), step = (double)stride * base_step;
    const double kick = spring->lag + step / 2;
    const bool adaptive = is_adaptive(spring);
    if (stride > 1 && (spring->contact_count == 0 || spring->has_applied_forces)) add_gain_of_stride(spring, step);
    if (is_deforming(spring)) TRY(deform_box(spring, step, fault));
    Progress progress = move(spring, kick, step, stride);
    team_reduce(spring->team, progress.values, 4, 2);
    spring->kick_in_steps = adaptive ? kick / spring->settings.step : 1;
    spring->lag = step / 2;
    spring->plan.last_stride = stride;
    spring->plan.since_sort++;
    spring->tally.steps += stride;
    spring->tally.time = time_of_step(spring, spring->tally.steps);
    spring->tally.effort += effort_of_step(spring, progress.grains, progress.contacts) + spring->plan.effort;
    if (spring->links != NULL) spring->tally.effort += spring->links->whole;
    spring->plan.effort = 0;
    if (spring->walls.moving.count > 0) {
        move_pistons(spring, step);
        pose_walls(spring, spring->tally.time);
    }
    if (UNLIKELY(has_blown_up(spring, &progress))) return report_blow_up(spring, fault);
    if (spring->team != NULL) {
        spring->team->refresh_ghosts(spring->team, &spring->grains);
        place_members(spring, ROLE_GHOST);
    }

    const double room = spring->settings.smallest_radius / 2 - spring->walls.piece_speed * base_step;
    if (UNLIKELY(room < 0 || progress.speed_squared * square(base_step) > square(room))) look_for_jumps(spring);
    double travel = sqrt(progress.travel_squared) + (adaptive ? SKIN_PER_STRIDE * spring->skin : 0);
    if (is_deforming(spring) || spring->setup->box.is_sheared) travel += travel_by_deformation(spring);
    if (!renew_grains(spring, travel) || !find_forces(spring, step)) return spring_fail_memory(spring, fault);
    return spring->links != NULL ? check_pulleys(spring, fault) : CAROM_OK;
}
