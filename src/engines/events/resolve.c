#include "engines/events/resolve.h"

#include "engines/events/checks.h"
#include "engines/events/commit.h"
#include "engines/events/explain.h"
#include "engines/events/record.h"
#include "engines/events/settle.h"
#include "engines/events/stall.h"

/* Half of what next_contact calls still, so that round-off cannot make the two disagree. */
static bool approaches(const Touch *touch, const ImpactBody *bodies)
{
    return touch_closing(touch, bodies) > touch->stillness / 2;
}

static bool starts_with_impact(const Group *group)
{
    for (size_t k = 0; k < group->touch_count; k++)
        if (!group->touches[k].was_lasting && approaches(&group->touches[k], group->bodies)) return true;
    return false;
}

static Cluster whole_cluster(Group *group)
{
    Cluster cluster = empty_cluster(group, group->bodies);
    for (size_t k = 0; k < group->touch_count; k++) cluster_add_touch(&cluster, group, k);
    return cluster;
}

static void take_outcomes(Group *group)
{
    for (size_t k = 0; k < group->touch_count; k++) outcome_add(&group->touches[k].impact, &group->pairs[k].outcome);
}

static double fastest_closing(const Group *group, const ImpactBody *bodies)
{
    double fastest = 0;
    for (size_t k = 0; k < group->touch_count; k++)
        fastest = greater(touch_closing(&group->touches[k], bodies), fastest);
    return fastest;
}

/* The sweeps leave closing speeds of up to RESIDUAL_CLOSING, which in a long run would grow into an overlap.
 * In a row that just fits between two walls no impulse can remove them, and the attempt is thrown away. */
static carom_status remove_creep(Simulation *sim, Fault *fault)
{
    Group *group = sim->group;
    bool creeps = false;
    for (size_t k = 0; k < group->touch_count; k++) {
        const Touch *touch = &group->touches[k];
        creeps |= touch_closing(touch, group->bodies) >
                  closing_round_off(&group->bodies[touch->a], &group->bodies[touch->b], &touch->law);
    }
    if (!creeps) return CAROM_OK;
    Cluster cluster = whole_cluster(group);
    cluster.bodies = memcpy(group->trial, group->bodies, group->member_count * sizeof *group->bodies);
    ClusterOutcome outcome;
    TRY(cluster_project(sim->solver, &cluster, &outcome, fault));
    if (!(fastest_closing(group, group->trial) <= fastest_closing(group, group->bodies))) return CAROM_OK;
    memcpy(group->bodies, group->trial, group->member_count * sizeof *group->bodies);
    take_outcomes(group);
    return CAROM_OK;
}

/* Whether a contact still closes, or took an impulse so large that its round-off matters. */
static bool is_locked(const Group *group)
{
    double speed = 0, momentum = 0;
    for (size_t k = 0; k < group->member_count; k++) {
        const ImpactBody *after = &group->bodies[k];
        const double own = taxicab_length(group->members[k].before.velocity) + taxicab_length(after->velocity);
        speed = greater(own, speed);
        if (after->inverse_mass > 0) momentum += own / after->inverse_mass;
    }
    for (const Touch *touch = group->touches; touch < group->touches + group->touch_count; touch++) {
        const double allowed = UNSOLVED_CLOSING * (speed + touch->law.growth) + touch->stillness;
        if (!(touch_closing(touch, group->bodies) <= allowed)) return true;
        if (touch->law.growth == 0 && touch->impact.normal_impulse > LARGEST_LEVERAGE * momentum) return true;
    }
    return false;
}

/* The sweeps would find this out too, but only at their cap. */
static carom_status test_for_wedge(Simulation *sim, Fault *fault)
{
    Group *group = sim->group;
    bool driven = sim->motion == MOTION_GROWING;
    for (size_t k = 0; k < group->member_count; k++) {
        group->trial[k] = group->bodies[k];
        driven |= group->bodies[k].inverse_mass == 0 && !vec3_is_zero(group->bodies[k].velocity);
    }
    if (!driven) return CAROM_OK;
    Cluster cluster = whole_cluster(group);
    cluster.bodies = group->trial;
    return cluster_project(sim->solver, &cluster, &group->outcome, fault);
}

static carom_status resolve_together(Simulation *sim, Fault *fault)
{
    Group *group = sim->group;
    TRY(test_for_wedge(sim, fault));
    if (group->outcome.wedged) return CAROM_OK;
    Cluster cluster = whole_cluster(group);
    const ImpactBody *forward, *reverse;
    TRY(cluster_compare_orders(sim->solver, &cluster, &group->order_dependent, &forward, &reverse, fault));
    if (group->order_dependent) explain_orders(sim, forward, reverse);
    const SweepOrder order = sim->setup->events.in_order ? SWEEP_IN_ORDER : SWEEP_TOGETHER;
    TRY(cluster_resolve(sim->solver, &cluster, order, &group->outcome, fault));
    take_outcomes(group);
    TRY(remove_creep(sim, fault));
    group->unsolved = is_locked(group);
    return CAROM_OK;
}

static carom_status resolve_impact(Simulation *sim, Fault *fault)
{
    Group *group = sim->group;
    Touch *first = &group->touches[0];
    if (group->touch_count == 1)
        first->impact = impact_resolve(&group->bodies[first->a], &group->bodies[first->b], &first->law);
    else
        TRY(resolve_together(sim, fault));
    for (size_t k = 0; k < group->member_count; k++) group->members[k].struck = group->bodies[k];
    for (size_t k = 0; k < group->touch_count; k++) {
        const Touch *touch = &group->touches[k];
        if (touch->impact.normal_impulse > 0)
            group->members[touch->a].took_part = group->members[touch->b].took_part = true;
    }
    return CAROM_OK;
}

static bool meets_stop(const Simulation *sim)
{
    for (size_t k = 0; sim->setup->stop.on_contact && k < sim->group->touch_count; k++) {
        const Touch *touch = &sim->group->touches[k];
        if (touch->impact.normal_impulse > 0 &&
            setup_stops_on_contact(sim->setup, touch->body, partner_id(touch->partner)))
            return true;
    }
    return false;
}

static carom_status refuse_lock(const Simulation *sim, Fault *fault)
{
    return fail(fault, lacking(sim, FEATURE_PILE),
                "at t = %.9g the bodies around %s lock one another in place, which the events model cannot follow; "
                "leave them a little room",
                absolute_time(sim, sim->group->time), NAME_OF(sim->setup, sim->group->touches[0].body));
}

/* Whether the walls and growth leave any velocities possible does not depend on how the free bodies move now.
 * If they do, it was only contacts that nearly lock that defeated the solver. */
static carom_status refuse_wedge(Simulation *sim, Fault *fault)
{
    Group *group = sim->group;
    for (size_t k = 0; k < group->member_count; k++)
        if (is_free(sim, group->members[k].code)) group->bodies[k].velocity = vec3(0, 0, 0);
    group->outcome.wedged = false;
    TRY(test_for_wedge(sim, fault));
    if (!group->outcome.wedged) return refuse_lock(sim, fault);
    return fail(fault, lacking(sim, FEATURE_CRUSHING),
                "at t = %.9g body %s is crushed by moving walls or by growth, and has no way out; end the run sooner",
                absolute_time(sim, group->time), NAME_OF(sim->setup, group->touches[0].body));
}

static bool is_solved(const Simulation *sim)
{
    return !sim->group->outcome.wedged && !sim->group->unsolved && !stall_is_over_limit(sim);
}

carom_status resolve_event(Simulation *sim, const Appointment *event, Halt *halt, Fault *fault)
{
    Group *group = sim->group;
    const bool swapped = !is_free(sim, event->owner) && is_body(event->partner);
    if (!group_gather(sim, swapped ? event->partner : event->owner, swapped ? event->owner : event->partner,
                      event->time))
        return fail_memory(fault);
    check_touches(sim, event);

    group->impact = starts_with_impact(group);
    if (group->impact) TRY(resolve_impact(sim, fault));
    if (meets_stop(sim)) {
        *halt = HALT_CONTACT;
        return CAROM_OK;
    }
    if (sim->presses && is_solved(sim)) TRY(settle_group(sim, fault));
    if (group->outcome.wedged) return refuse_wedge(sim, fault);
    TRY(stall_check_event(sim, fault));
    if (group->unsolved) return refuse_lock(sim, fault);

    TRY(commit_group(sim, fault));
    count_group_event(sim);
    if (group->impact) check_group(sim);
    record_group(sim);
    for (size_t k = 0; k < group->member_count; k++)
        if (is_free(sim, group->members[k].code)) sim->loop->schedule(sim, group->members[k].code);
    if (!is_free(sim, event->owner)) sim->loop->schedule(sim, event->owner);
    return CAROM_OK;
}

static bool is_near_support(const Simulation *sim, uint32_t body)
{
    const NeighbourList list = neighbours_of(&sim->shells[body]);
    for (uint32_t k = 0; k < list.count; k++)
        if (signbit(sim->flights[list.bodies[k]].radius)) return true;
    return sim->shells[body].near_walls != 0;
}

/* An island that cannot be held is left as it is. Unless an impact is about to change it, the run cannot begin. */
static carom_status settle_at_start(Simulation *sim, uint32_t body, Fault *fault)
{
    Group *group = sim->group;
    if (!group_gather(sim, body, REVIEW_CONTACTS, 0)) return fail_memory(fault);
    if (group->touch_count == 0 && !has_flag(sim, body, BODY_HELD)) return CAROM_OK;
    group->at_start = true;
    const bool struck = starts_with_impact(group);
    const SceneFeature lacked = sim->host->journal->lacking;
    const carom_status status = settle_group(sim, fault);
    sim->host->journal->lacking = lacked;
    if (status != CAROM_OK && status != CAROM_RUN_FAILED) return status;
    if (status == CAROM_OK && is_solved(sim)) return commit_group(sim, fault);

    if (!struck && sim->blocked == sim->nobody) sim->blocked = body;
    sim->serial++;
    for (size_t k = 0; k < group->member_count; k++)
        if (is_free(sim, group->members[k].code)) sim->shells[group->members[k].code].changed = sim->serial;
    return CAROM_OK;
}

carom_status resolve_start(Simulation *sim, Fault *fault)
{
    const uint32_t before = sim->serial;
    sim->blocked = sim->nobody;
    for (uint32_t body = 0; body < sim->count && sim->presses; body++) {
        if (!is_free(sim, body) || sim->shells[body].changed > before) continue;
        if (has_flag(sim, body, BODY_HELD) || is_near_support(sim, body)) TRY(settle_at_start(sim, body, fault));
    }
    return CAROM_OK;
}
