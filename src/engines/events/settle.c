#include "engines/events/settle.h"

#include "engines/events/forces.h"
#include "engines/events/motion.h"
#include "math/elementary.h"

enum { MOST_SLIDING_BODIES = 3, CHORD_ROUNDS = 3 };

static double largest_pressing(const Simulation *sim, const Group *group)
{
    double shaking = 0;
    bool supported = false;
    for (size_t k = 0; k < group->member_count; k++) {
        const uint32_t code = group->members[k].code;
        supported |= !is_free(sim, code);
        if (is_body(code)) continue;
        shaking = greater(wall_shaking(wall_of(sim, code)), shaking);
    }
    return supported ? sim->gravity_size + shaking : 0;
}

/* A bounce this slow would rise by less than the touching distance. */
static double capture_speed(const Settling *settling, const Touch *touch)
{
    return sqrt(2 * settling->pressing * touch->touching) + touch->stillness;
}

static Vec3 relative(const Touch *touch, const ImpactBody *bodies)
{
    return vec3_sub(bodies[touch->a].velocity, bodies[touch->b].velocity);
}

static Vec3 across(Vec3 vector, Vec3 normal)
{
    return vec3_add_scaled(vector, normal, -vec3_dot(vector, normal));
}

/* How fast sliding over a curve would open the gap by itself. */
static double swerve_of(const Touch *touch, const ImpactBody *bodies)
{
    const Vec3 sliding = across(relative(touch, bodies), touch->normal);
    return touch->curved ? vec3_dot(sliding, sliding) / touch->reach : 0;
}

/* Of the contacts that barely move, those last which carry force. Returns their number in `count`. */
static carom_status choose_lasting(const Settling *settling, size_t *count)
{
    Group *group = settling->group;
    Cluster cluster = empty_cluster(group, group->trial);
    for (size_t k = 0; k < group->touch_count; k++) {
        const Touch *touch = &group->touches[k];
        const bool slow = fabs(touch_closing(touch, group->bodies)) <= capture_speed(settling, touch);
        if (slow || (touch->was_lasting && !group->impact))
            cluster_add_touch(&cluster, group, k)->law.growth = -swerve_of(touch, group->bodies);
    }
    *count = 0;
    if (cluster.pair_count == 0) return CAROM_OK;
    load_trial(settling, settling->sim->setup->gravity, true, false);
    TRY(project_accelerations(settling, &cluster));
    for (size_t k = 0; k < cluster.pair_count; k++) {
        Touch *touch = &group->touches[group->touch_of_pair[k]];
        const double mobility = group->bodies[touch->a].inverse_mass + group->bodies[touch->b].inverse_mass;
        touch->lasting =
            cluster.pairs[k].outcome.normal_impulse * mobility > NEGLIGIBLE_ACCELERATION * settling->pressing;
        group->members[touch->a].held |= touch->lasting;
        group->members[touch->b].held |= touch->lasting && is_free(settling->sim, touch->partner);
        *count += touch->lasting;
    }
    return CAROM_OK;
}

/* An approach that is too fast to capture is an impact, and is left for one. */
static carom_status capture(const Settling *settling)
{
    Group *group = settling->group;
    Cluster cluster = empty_cluster(group, group->bodies);
    for (size_t k = 0; k < group->touch_count; k++) {
        const Touch *touch = &group->touches[k];
        if (touch->lasting || touch_closing(touch, group->bodies) <= capture_speed(settling, touch))
            cluster_add_touch(&cluster, group, k)->bilateral = touch->lasting;
        /* A start within a step along a curve leaves the velocities as it found them. */
        if (group->at_start && touch->was_lasting && touch->lasting &&
            swerve_of(touch, group->bodies) * touch->reach > square(capture_speed(settling, touch)))
            cluster.pairs[cluster.pair_count - 1].law.growth -= touch_closing(touch, group->bodies);
    }
    ClusterOutcome outcome;
    TRY(cluster_project(settling->sim->solver, &cluster, &outcome, settling->fault));
    group->outcome.wedged |= outcome.wedged;
    for (size_t k = 0; k < cluster.pair_count; k++)
        group->touches[group->touch_of_pair[k]].capture = cluster.pairs[k].outcome;
    return CAROM_OK;
}

static Vec3 without_round_off(Vec3 vector, double size)
{
    for (int k = 0; k < 3; k++)
        if (fabs(vector.axis[k]) <= NEGLIGIBLE_ACCELERATION * size) vector.axis[k] = 0;
    return vector;
}

static carom_status find_accelerations(const Settling *settling)
{
    Group *group = settling->group;
    Cluster cluster = lasting_cluster(group);
    for (size_t k = 0; k < cluster.pair_count; k++)
        cluster.pairs[k].law.growth = -swerve_of(&group->touches[group->touch_of_pair[k]], group->bodies);
    load_trial(settling, settling->sim->setup->gravity, false, false);
    TRY(solve_forces(settling, &cluster, 1, false));
    for (size_t k = 0; k < group->member_count; k++)
        group->members[k].acceleration = without_round_off(group->trial[k].velocity, settling->pressing / 16);
    return CAROM_OK;
}

/* ---- Riding on a vibrating wall ---- */

/* The time until force + sway_force sin(phase) falls to 0. */
static double time_to_unload(const Link *link, Wave wave)
{
    if (fabs(link->sway_force) <= link->force) return INFINITY;
    const double weakest = link->sway_force > 0 ? 1.5 * PI : 0.5 * PI;
    const double turns =
        (weakest - portable_acos(clamp(link->force / fabs(link->sway_force), -1, 1)) - wave.phase) / (2 * PI);
    return 2 * PI * (turns - floor(turns)) / wave.pulsation;
}

static carom_status find_sway(const Settling *settling, Wave *shared)
{
    Group *group = settling->group;
    const Setup *setup = settling->sim->setup;
    for (size_t k = 0; k < group->touch_count; k++) {
        const Touch *touch = &group->touches[k];
        const Wave wave = touch->lasting ? wall_wave(settling, touch->partner) : (Wave){0};
        if (wave.pulsation == 0) continue;
        if (shared->pulsation != 0 && shared->pulsation != wave.pulsation)
            return fail(settling->fault, lacking(settling->sim, FEATURE_TWO_FREQUENCIES),
                        "at t = %.9g body %s rests against walls that vibrate at two frequencies, which the events "
                        "model cannot follow",
                        absolute_time(settling->sim, group->time), NAME_OF(setup, touch->body));
        *shared = wave;
        group->sway_wall = touch->partner - FIRST_WALL;
    }
    if (shared->pulsation == 0) return CAROM_OK;

    Cluster cluster = lasting_cluster(group);
    load_trial(settling, vec3(0, 0, 0), true, true);
    TRY(solve_forces(settling, &cluster, -square(shared->pulsation), true));
    for (size_t k = 0; k < group->member_count; k++) {
        group->members[k].sway = without_round_off(group->trial[k].velocity, vec3_length(shared->amplitude));
        group->members[k].sways = true;
    }
    for (size_t k = 0; k < cluster.pair_count; k++) {
        const Link *link = &group->touches[group->touch_of_pair[k]].link;
        group->review = lesser(group->time + time_to_unload(link, *shared), group->review);
    }
    return CAROM_OK;
}

/* ---- Sliding ---- */

/* Whether the surfaces move over each other, given the velocity with which they do so now. */
static bool slides(const Settling *settling, const Touch *touch, Vec3 slip, double slowest)
{
    const Member *a = &settling->group->members[touch->a], *b = &settling->group->members[touch->b];
    const Vec3 acceleration = across(vec3_sub(a->acceleration, b->acceleration), touch->normal);
    const Vec3 sway = across(vec3_sub(a->sway, b->sway), touch->normal);
    return vec3_length(slip) > slowest || vec3_length(acceleration) > NEGLIGIBLE_ACCELERATION * settling->pressing ||
           vec3_length(sway) > NEGLIGIBLE_ACCELERATION * (vec3_length(a->sway) + vec3_length(b->sway));
}

static carom_status refuse_friction(const Settling *settling)
{
    const Group *group = settling->group;
    const Simulation *sim = settling->sim;
    for (size_t k = 0; k < group->touch_count && sim->dimension > 1; k++) {
        const Touch *touch = &group->touches[k];
        const ContactLaw *law = law_between(sim, touch->body, touch->partner);
        if (!touch->lasting || (law->friction == 0 && law->static_friction == 0)) continue;
        const Vec3 slip = slip_velocity(&group->bodies[touch->a], &group->bodies[touch->b], touch->normal);
        if (slides(settling, touch, slip, SLIP_SLACK * capture_speed(settling, touch)))
            return fail(settling->fault, lacking(sim, FEATURE_ROUGH_SLIDING),
                        "at t = %.9g body %s stops bouncing on %s and would slide or roll with friction, which the "
                        "events model cannot follow",
                        absolute_time(sim, group->time), NAME_OF(sim->setup, touch->body),
                        NAME_OF(sim->setup, partner_id(touch->partner)));
    }
    return CAROM_OK;
}

static Vec3 sliding_velocity(const Settling *settling, const Touch *touch)
{
    return across(relative(touch, settling->group->bodies), touch->normal);
}

static bool slides_on_curve(const Settling *settling, const Touch *touch)
{
    return touch->lasting && touch->curved &&
           slides(settling, touch, sliding_velocity(settling, touch), touch->stillness);
}

/* INFINITY if nothing slides on a curve. */
static double sliding_step(const Settling *settling)
{
    const Group *group = settling->group;
    double step = INFINITY;
    for (size_t k = 0; k < group->touch_count; k++) {
        const Touch *touch = &group->touches[k];
        if (!slides_on_curve(settling, touch)) continue;
        const Vec3 slip = sliding_velocity(settling, touch);
        const double angle =
            STEP_ANGLE * (touch->diameter > 0 ? portable_cbrt(lesser(touch->diameter / touch->reach, 1)) : 1);
        step = lesser(angle * touch->reach / greater(vec3_length(slip), sqrt(settling->pressing * touch->reach)), step);
    }
    return step;
}

/* Aims each force along the sum of the separations at the two ends of the step, and makes the step end in contact.
 * A force so aimed is square to the chord and does no work (a discrete gradient). */
static void aim_along_chords(const Settling *settling, Cluster *cluster, double step)
{
    const Group *group = settling->group;
    for (size_t k = 0; k < cluster->pair_count; k++) {
        const Touch *touch = &group->touches[group->touch_of_pair[k]];
        ImpactLaw *law = &cluster->pairs[k].law;
        /* A flat contact keeps its gap. To correct its round-off would ask the impossible of redundant walls. */
        if (!touch->curved) continue;
        const Vec3 velocity = relative(touch, group->bodies);
        const Vec3 acceleration =
            vec3_sub(group->members[touch->a].acceleration, group->members[touch->b].acceleration);
        const double opening = touch->law.growth * step - touch->gap, distance = touch->reach + touch->gap;
        const Vec3 chord = vec3_scale(vec3_add_scaled(velocity, acceleration, step / 2), step);
        const Vec3 aim = vec3_add_scaled(chord, touch->normal, 2 * distance);
        const double mean_rate = opening / step * ((2 * distance + opening) / vec3_length(aim));
        law->normal = vec3_scale(aim, 1 / vec3_length(aim));
        law->growth = (mean_rate - vec3_dot(velocity, law->normal)) * 2 / step;
    }
}

static carom_status step_along_curves(const Settling *settling, double step)
{
    Group *group = settling->group;
    Cluster cluster = lasting_cluster(group);
    for (int round = 0; round < CHORD_ROUNDS; round++) {
        aim_along_chords(settling, &cluster, step);
        load_trial(settling, settling->sim->setup->gravity, false, false);
        TRY(solve_forces(settling, &cluster, 1, false));
        for (size_t k = 0; k < group->member_count; k++) group->members[k].acceleration = group->trial[k].velocity;
    }
    for (size_t k = 0; k < cluster.pair_count; k++) {
        Touch *touch = &group->touches[group->touch_of_pair[k]];
        Link *link = &touch->link;
        link->leak = link->force * (touch->law.growth - vec3_dot(relative(touch, group->bodies), link->normal));
        link->leak_rate = -link->force * vec3_dot(relative(touch, group->trial), link->normal);
    }
    group->review = lesser(group->time + step, group->review);
    return CAROM_OK;
}

static carom_status follow_sliding(const Settling *settling, bool sways)
{
    const Simulation *sim = settling->sim;
    const Group *group = settling->group;
    const double step = sliding_step(settling);
    if (step == INFINITY) return CAROM_OK;
    size_t stacked = 0;
    const Touch *curved = NULL;
    for (const Touch *touch = group->touches; touch < group->touches + group->touch_count; touch++) {
        stacked += touch->lasting && is_free(sim, touch->partner);
        if (curved == NULL && slides_on_curve(settling, touch)) curved = touch;
    }
    const double now = absolute_time(sim, group->time);
    if (stacked >= MOST_SLIDING_BODIES || curved == NULL)
        return fail(settling->fault, lacking(sim, FEATURE_PILE),
                    "at t = %.9g a pile forms around body %s, which the events model cannot hold; keep the bodies "
                    "bouncing with events.collapse_time",
                    now, NAME_OF(sim->setup, group->touches[0].body));
    if (!sways && !host_hands_over(sim->host, FEATURE_CURVED_SLIDING)) return step_along_curves(settling, step);
    return fail(settling->fault, lacking(sim, FEATURE_CURVED_SLIDING),
                "at t = %.9g body %s would slide along the curve of %s, which the events model cannot follow exactly",
                now, NAME_OF(sim->setup, curved->body), NAME_OF(sim->setup, partner_id(curved->partner)));
}

/* When the contact will have passed, by more than round-off, from this part of a segment to the next. */
static double time_on_part(const Group *group, const Touch *touch)
{
    const double speed = vec3_dot(group->bodies[touch->a].velocity, touch->tangent);
    const double acceleration = vec3_dot(group->members[touch->a].acceleration, touch->tangent);
    const double margin = 4 * touch->touching, to_end = touch->length - touch->along;
    if (touch->part == SEGMENT_START) return gap_closing_time(margin - touch->along, -speed, -acceleration);
    if (touch->part == SEGMENT_END) return gap_closing_time(margin - to_end, speed, acceleration);
    return lesser(gap_closing_time(margin + touch->along, speed, acceleration),
                  gap_closing_time(margin + to_end, -speed, -acceleration));
}

static void complete_links(const Settling *settling)
{
    Group *group = settling->group;
    for (size_t k = 0; k < group->touch_count; k++) {
        Touch *touch = &group->touches[k];
        if (!touch->lasting) continue;
        touch->link.partner = touch->partner;
        touch->link.reach = touch->reach;
        touch->link.push = touch->law.growth;
        if (is_body(touch->partner)) continue;
        touch->link.push += vec3_dot(wall_of(settling->sim, touch->partner)->velocity, touch->normal);
        touch->link.push_amplitude = vec3_dot(wall_wave(settling, touch->partner).amplitude, touch->normal);
        if (touch->part == NOT_A_SEGMENT) continue;
        /* The search cannot follow a sway along a segment, so it looks again often. */
        const bool sways = !vec3_is_zero(group->members[touch->a].sway);
        const double wait = sways ? STEP_ANGLE / settling->sim->setup->walls[group->sway_wall].frequency : INFINITY;
        group->review = lesser(group->time + lesser(time_on_part(group, touch), wait), group->review);
    }
}

carom_status settle_group(Simulation *sim, Fault *fault)
{
    const Settling settling = {sim, sim->group, fault, largest_pressing(sim, sim->group)};
    size_t lasting = 0;
    if (settling.pressing > 0) TRY(choose_lasting(&settling, &lasting));
    if (lasting == 0) return CAROM_OK;

    Wave wave = {0};
    TRY(capture(&settling));
    TRY(find_accelerations(&settling));
    TRY(find_sway(&settling, &wave));
    TRY(refuse_friction(&settling));
    TRY(follow_sliding(&settling, wave.pulsation != 0));
    complete_links(&settling);
    return CAROM_OK;
}
