#include "engines/spring/start.h"

#include "engines/spring/clumps.h"
#include "engines/spring/export.h"
#include "engines/spring/layout.h"
#include "engines/spring/links.h"
#include "engines/spring/report.h"
#include "engines/spring/settings.h"
#include "engines/spring/step.h"
#include "model/drive.h"

carom_status start_before_lists(Spring *spring, Fault *fault)
{
    const double first_skin = 0.2; /* In radii. */
    set_clock(spring, spring->tally.time, spring->tally.steps);
    TRY(measure_sizes(spring, fault));
    if (spring->terms.has_necks) spring_derive_laws(spring); /* For their range. */
    spring->skin = greater(first_skin * spring->settings.typical_radius, SKIN_PER_RANGE * spring->range);
    spring->settings.force_unit = 1; /* Any will do for contacts that have no last force. */
    pose_walls(spring, spring->tally.time);
    return CAROM_OK;
}

/* A hard model's overlaps hold no energy, and in the usual springs they could hold far more than the scene has. So
 * after a hand-over the springs are soft enough that the deepest holds a small part of what one contact may meet. */
static void allow_for_overlaps(Spring *spring, const Scales *scales)
{
    const double overlap = INHERITED_OVERLAP_ROOM * scales->overlap_length;
    if (!(overlap > 0)) return;
    Scales loaded = *scales;
    loaded.contact_energy += 2 * scales->weight * overlap;
    const double stiffness = stiffness_for_overlap(spring, &loaded, overlap / spring->settings.smallest_radius);
    if (stiffness < stiffness_for_overlap(spring, scales, default_overlap(spring)))
        spring->settings.default_stiffness = stiffness;
}

static carom_status find_settings(Spring *spring, const State *state, Fault *fault)
{
    const ModelRecord *record = &state->record;
    Scales scales = {0};
    const bool measured = measure_scales(spring, &scales);
    if (measured && spring->setup->automatic && state->under_way && !(record->step > 0))
        allow_for_overlaps(spring, &scales);
    const carom_status status = measured ? choose_settings(spring, &scales, fault) : spring_fail_memory(spring, fault);
    release(scales.materials.items);
    if (record->step > 0) {
        spring->settings.initial_overlap = record->initial_overlap;
        spring->settings.earlier_tolerance = record->step_error;
    }
    return status;
}

/* Under a hard model, two in lasting contact do not overlap. They wait in the list while their load presses them in.
 * `added` is for every contact. */
static uint32_t starting_flags(const Spring *spring, int64_t a, int64_t b, const PieceCopy *copy, uint32_t flags,
                               uint32_t added)
{
    const bool is_awaited =
        flags & CONTACT_LASTING && depth_between(spring, a, b, copy).overlap <= 2 * spring->settings.touch_tolerance;
    return flags | added | (is_awaited ? CONTACT_AWAITED : 0);
}

/* Another model's overlaps mean nothing to the stiff spring, which would throw the bodies apart. */
static void take_up_contacts(Spring *spring, const ModelRecord *record)
{
    const uint32_t added = is_adaptive(spring) && !(record->step > 0) ? CONTACT_SOFT : 0;
    for (Slab *slab = spring->slabs; slab < spring->slabs + spring->slab_count; slab++) {
        for (size_t k = 0; k < slab->contacts.count; k++) {
            const IndexPair pair = *contact_pair(&slab->contacts, k);
            uint32_t *tag = contact_tag(&slab->contacts, k);
            *tag = starting_flags(spring, pair.a, pair.b, NULL, *tag, added);
        }
        for (size_t k = 0; k < slab->walls.active.count; k++) {
            WallContact *own = active_contact(&slab->walls, k);
            own->range = law_range(spring->terms.law, own->law, own->radius); /* The stiffness is known only now. */
            own->history.flags =
                starting_flags(spring, own->grain, wall_id(own->wall), &own->copy, own->history.flags, added);
        }
    }
}

typedef struct {
    const Spring *spring;
    double listed;
} OpenImpacts;

/* The state may have been edited in mid-impact, so the restitution that is due is no longer known. A disturbance as
 * large as the impact tells the audit so, and still leaves the impact a restitution of its own to report. */
static void take_up_impact(void *context, const Contact *contact)
{
    OpenImpacts *open = context;
    ImpactTrace *trace = contact->trace;
    if (trace == NULL) return;
    const Touch touch = touch_between(open->spring, contact->a, contact->b, &contact->copy);
    trace->last_closing_speed = touch.closing_speed;
    trace->step_per_mass = step_per_mass(open->spring, contact->a, contact->b, &touch);
    trace->disturbance = greater(trace->disturbance, fabs(trace->pending.closing_speed));
    open->listed += trace->pending.listed;
}

/* An event has its place in a result's list from when it begins. Only the leader's journal has the earlier ones. */
static void take_up_impacts(Spring *spring)
{
    OpenImpacts open = {spring, team_leads(spring->team) ? (double)spring->host->journal->history_count : 0};
    each_contact(spring, take_up_impact, &open);
    spring->events_begun = (uint64_t)lesser(team_sum(spring->team, open.listed), JOURNAL_HISTORY);
}

/* A force is booked by its power, which misses the work that it does in its first step on a body at rest. */
static double first_work_of_forces(const Spring *spring)
{
    double work = 0;
    for (size_t i = 0; spring->has_applied_forces && i < spring->grains.count; i++) {
        if (!is_own_and_free(spring, i)) continue;
        const Vec3 impulse = vec3_scale(kind_of(spring, i)->force, spring->settings.step);
        work += vec3_dot(impulse, impulse) * spring->grains.motions[i].inverse_mass / 2;
        if (!spring->has_drives) continue;
        const Body body = grains_body(&spring->grains, i);
        work += body.mass * square(drive_peak_acceleration(spring->setup, &body) * spring->settings.step) / 2;
    }
    return work;
}

static void count_supply(Spring *spring, const ElasticEnergy *elastic)
{
    const Grains *grains = &spring->grains;
    double energy = elastic->normal + elastic->shear + first_work_of_forces(spring);
    for (size_t i = 0; i < grains->count; i++) {
        if (!is_own_and_free(spring, i)) continue;
        const Motion *motion = &grains->motions[i];
        const double response = grains->anchors[i].spin_response;
        const double inertia = response > 0 ? grains->balls[i].radius / response : 0;
        energy += (grains->identities[i].mass * vec3_dot(motion->velocity, motion->velocity) +
                   inertia * vec3_dot(motion->spin, motion->spin)) /
                  2;
        if (is_hub(grains, i)) energy += hub_spin_energy(grains, i);
    }
    spring->supply = team_sum(spring->team, energy);
    spring->greatest_supply = spring->peak_kinetic;
}

carom_status start_after_lists(Spring *spring, const State *state, Fault *fault)
{
    TRY(check_clump_parties(spring, fault));
    if (spring->links != NULL) TRY(weigh_links(spring, fault));
    TRY(find_settings(spring, state, fault));
    if (spring->links != NULL && !start_links(spring, state->totals.tally.time > 0))
        return spring_fail_memory(spring, fault);
    if (state->under_way) {
        take_up_contacts(spring, &state->record);
        take_up_impacts(spring);
    }
    if (!find_forces(spring, 0)) return spring_fail_memory(spring, fault);
    remember_elastic_energy(spring);
    const ElasticEnergy elastic = spring->elastic;
    count_supply(spring, &elastic);
    /* The engine's ledger counts what the stretches hold as dissipated, and takes it off when it is read. */
    if (!state->dissipated_holds_stretches) sum_add(&spring->ledger.dissipated, elastic.shear);
    return CAROM_OK;
}

static carom_status set_up_scene(Spring *spring, State *state, Fault *fault)
{
    BodyList *bodies = &state->bodies;
    spring_import_totals(spring, state);
    if (!import_links(spring, state) || !grains_reserve(&spring->grains, bodies->count))
        return spring_fail_memory(spring, fault);
    for (size_t i = 0; i < bodies->count; i++) {
        grains_append(&spring->grains, spring->setup, &bodies->items[i], 0);
        body_list_pass(bodies, i);
    }
    body_list_release(bodies);
    TRY(start_before_lists(spring, fault));
    return lay_out(spring) ? start_after_lists(spring, state, fault) : spring_fail_memory(spring, fault);
}

carom_status spring_start_scene(const Host *host, Team *team, State *state, Spring **spring, Fault *fault)
{
    *spring = spring_allocate(host, team);
    if (*spring == NULL) return fail_memory(fault);
    const carom_status status = set_up_scene(*spring, state, fault);
    if (status == CAROM_OK) return CAROM_OK;
    spring_destroy(*spring);
    *spring = NULL;
    return status;
}
