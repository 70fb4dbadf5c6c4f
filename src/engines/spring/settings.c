#include "engines/spring/settings.h"

#include "engines/spring/cohesion.h"
#include "engines/spring/extremes.h"
#include "engines/spring/forecast.h"
#include "math/elementary.h"
#include "model/drive.h"

enum {
    STEPS_PER_CONTACT = 50,
    FEW_BODIES = 32, /* Up to this many get twice the steps, unless heavy damping has shortened the step already. */
    COARSE_STEPS_PER_CONTACT = 15,
    MOST_ADAPTIVE_BODIES = 1000 /* With more, some impact is nearly always under way, and planning gains nothing. */
};

/* Rounds down to a step such as 1/1250 s, so that round times fall on whole steps. */
static double round_step_down(double step)
{
    static const double rates[] = {1, 1.25, 1.6, 2, 2.5, 3.2, 4, 5, 6.25, 8, 10};
    const double exponent = floor(-portable_log10(step));
    const double decade = portable_pow(10, fabs(exponent));
    for (size_t k = 0; k < COUNT_OF(rates); k++) {
        const double rounded =
            exponent < 0 ? decade / rates[k] : 1 / (exponent < 2 ? rates[k] * decade : floor(rates[k] * decade + 0.5));
        if (rounded <= step) return rounded;
    }
    return step;
}

/* The step that divides the quickest change in free flight into `steps`: a body's travel past its own size, drag, or a
 * wall's vibration or turning. */
static double step_for_flight(const Spring *spring, const Scales *scales, double steps)
{
    double time = 2.5 * spring->settings.smallest_radius / scales->speed;
    if (scales->drag_rate > 0) time = lesser(1 / scales->drag_rate, time);
    for (const Wall *wall = spring->setup->walls; wall < spring->setup->walls + spring->setup->wall_count; wall++) {
        if (wall->amplitude != 0 && wall->frequency != 0) time = lesser(0.5 / fabs(wall->frequency), time);
        if (!vec3_is_zero(wall->spin)) time = lesser(PI / vec3_length(wall->spin), time);
    }
    return time / steps;
}

static double steps_per_contact(const Spring *spring, const Extremes *extremes)
{
    const bool few = spring->setup->initial_body_count <= FEW_BODIES && spring->setup->source_count == 0 &&
                     extremes->least_restitution > 0.1;
    return few ? 2 * STEPS_PER_CONTACT : STEPS_PER_CONTACT;
}

static double default_step(const Spring *spring, const Scales *scales, const Extremes *extremes)
{
    const double steps = steps_per_contact(spring, extremes);
    const double stable = lesser(extremes->stable_step, lesser(extremes->crowded_step, extremes->clumped_step));
    const double for_contacts = lesser(extremes->shortest / steps, stable / STABILITY_MARGIN);
    const double for_forces = lesser(drives_longest_step(spring->setup), scales->links.step);
    const double step =
        round_step_down(lesser(lesser(for_contacts, for_forces), step_for_flight(spring, scales, steps)));
    /* Where nothing can touch, steps are leapt, so they may as well land on times as people type them. */
    const double everyday_step = 1e-3, longest_everyday_step = 1e3;
    return !isfinite(extremes->shortest) && step < longest_everyday_step ? lesser(everyday_step, step) : step;
}

static void warn(const Spring *spring, const Scales *scales, const Extremes *extremes, double sound_step)
{
    const Setup *setup = spring->setup;
    Journal *journal = spring->host->journal;
    const double step = spring->settings.step;
    const bool is_coarse = step > extremes->shortest / COARSE_STEPS_PER_CONTACT || step > extremes->stable_step / 2;
    if (is_coarse && spring->terms.pulls) {
        journal_warn(journal,
                     "the step of %.3g s is coarse, as the shortest contact with this cohesion lasts %.3g s, so bodies "
                     "may cling or part wrongly; a step of %.3g s would do",
                     step, extremes->shortest, sound_step);
    } else if (is_coarse) {
        journal_warn(journal,
                     "the step of %.3g s is coarse, as the shortest contact lasts %.3g s, so impacts will be "
                     "inexact; a step of %.3g s would do",
                     step, extremes->shortest, sound_step);
    } else if (step > extremes->crowded_step) {
        journal_warn(journal,
                     "the step of %.3g s is unstable if many bodies touch so light a piston at once; a step of %.3g s "
                     "would do",
                     step, sound_step);
    } else if (isfinite(extremes->shortest) && step > step_for_flight(spring, scales, 5)) {
        journal_warn(journal,
                     "the step of %.3g s is coarse for the speeds in this scene, so contacts may be missed; "
                     "a step of %.3g s would do",
                     step, sound_step);
    }
    if (step > scales->links.coarse_step)
        journal_warn(
            journal,
            "the step of %.3g s is coarse for link '%s', so its motion will be inexact; a step of %.3g s would do",
            step, scales->links.coarsest->name, sound_step);
    if (extremes->least_restitution < SPRING_LEAST_RESTITUTION)
        journal_warn(journal, "no spring has a restitution of %.3g, so %.3g is used", extremes->least_restitution,
                     SPRING_LEAST_RESTITUTION);
    if (extremes->ignores_young)
        journal_warn(journal,
                     "`young` has no effect under the linear law; add `spring: {law: hertz}`, or give a `stiffness`");
    if (scales->overlap.depth > WARNED_INITIAL_OVERLAP && extremes->stiffness == spring->settings.default_stiffness &&
        extremes->stiffness > stiffness_for_overlap(spring, scales, scales->overlap.depth)) {
        journal_warn(journal,
                     "%s and %s start %.3g diameters into each other, so the default stiffness will throw them "
                     "apart; move them, or give a `stiffness`",
                     NAME_OF(setup, scales->overlap.pair[0]), NAME_OF(setup, scales->overlap.pair[1]),
                     scales->overlap.depth);
    }
}

/* Only a scene that leaves its springs and its step to the defaults gets soft contacts and the adaptive step. */
static bool may_adapt(const Spring *spring)
{
    const Setup *setup = spring->setup;
    bool may = !(setup->spring.step > 0) && spring->terms.law == LAW_linear && !setup->spring.attraction &&
               !is_deforming(spring) && !setup->box.is_sheared && !has_clumps(&spring->grains) &&
               setup->initial_body_count <= MOST_ADAPTIVE_BODIES && setup->source_count + setup->sink_count == 0;
    for (const ContactLaw *law = setup->laws; law < setup->laws + law_count(setup); law++)
        may &= isnan(law->stiffness) && isnan(law->tangential_stiffness) && isnan(law->damping) &&
               isnan(law->tangential_damping);
    return may;
}

/* Softer contacts allow longer strides, and make a resting body ring more. Few bodies can afford stiffer ones. */
static double soft_frequency(const Spring *spring, const Scales *scales, const Extremes *extremes)
{
    const double depth = spring->settings.soft.depth;
    const double under_weight = greater(sqrt(scales->pull / depth), SOFT_SHARE_OF_SPEED * scales->speed / depth);
    const double affordable = 120 / (scales->count + 4) * sqrt(extremes->stable_phase / 2);
    return round_up(greater(affordable, 1) * under_weight);
}

static void adopt_adaptive_step(Spring *spring, const Scales *scales, const Extremes *extremes, bool is_new)
{
    Settings *settings = &spring->settings;
    settings->soft.depth = SOFT_SHARE_OF_OVERLAP * DEFAULT_OVERLAP * settings->smallest_radius;
    if (is_new) settings->soft.frequency = soft_frequency(spring, scales, extremes);
    settings->damping_per_frequency = extremes->damping_per_frequency;
    settings->soft_speed =
        settings->soft.depth * settings->soft.frequency * greater(extremes->damping_per_frequency / 2, 1);
    settings->quiet_phase = extremes->undamped_stable_phase / STABILITY_MARGIN;
    settings->impact_phase = lesser(lesser(extremes->shortest_phase / steps_per_contact(spring, extremes),
                                           extremes->stable_phase / STABILITY_MARGIN),
                                    extremes->frequency * settings->step);
    settings->soft.damped_phase =
        clamp(MOST_DAMPING_PER_STEP / extremes->damping_per_frequency, settings->impact_phase, 1);
    settings->soft.settling_speed = PI * scales->pull / settings->soft.frequency;
    settings->weight = scales->weight;
    settings->wall_speed = scales->wall_speed;
    settings->longest_step = lesser(DRAG_PER_STEP / scales->drag_rate, (double)LONGEST_STRIDE * settings->step);
    settings->longest_step =
        lesser(DRIVE_STEPS_PER_STRIDE * drives_longest_step(spring->setup), settings->longest_step);
    settings->longest_step = lesser(scales->links.step, settings->longest_step);
    for (const Wall *wall = spring->setup->walls; wall < spring->setup->walls + spring->setup->wall_count; wall++) {
        const double shaking = wall->amplitude != 0 ? fabs(2 * PI * wall->frequency) : 0;
        const double rate = greater(shaking, vec3_length(wall->spin));
        if (rate > 0) settings->longest_step = lesser(WALL_PHASE_PER_STEP / rate, settings->longest_step);
    }
    const double review_interval =
        8 * (PI + extremes->damping_per_frequency) / settings->soft.frequency / settings->step;
    settings->review_interval = (uint64_t)clamp(ceil(review_interval), (double)settings->review_interval, 0x1p40);
    spring->terms.soft = true;
}

double stiffness_for_overlap(const Spring *spring, const Scales *scales, double share)
{
    const double radius = spring->settings.smallest_radius, overlap = share * radius;
    const NormalLaw dry = choose_normal_law(spring->setup->spring.law, false);
    const double of_pull = PULL_AS_LOAD * scales->pull_off * overlap;
    return round_up((scales->contact_energy + of_pull) /
                    law_dent(dry, &(SpringLaw){.stiffness = 1}, overlap, radius / 2).energy);
}

bool try_stiffness(Spring *copy, const Scales *scales, double stiffness)
{
    const size_t count = law_count(copy->setup);
    copy->laws = allocate(count, sizeof *copy->laws);
    if (copy->laws == NULL) return false;
    for (size_t k = 0; k < count; k++) {
        ContactLaw law = copy->setup->laws[k];
        law.stiffness = stiffness;
        copy->laws[k] = spring_law(&law, copy->setup->spring.law, copy->terms.attraction, stiffness);
    }
    const Extremes extremes = find_extremes(copy, scales);
    copy->terms.soft = false;
    copy->settings.step = default_step(copy, scales, &extremes);
    copy->settings.contact_time = extremes.shortest;
    return true;
}

static void adopt(Spring *spring, const Scales *scales, const Extremes *extremes)
{
    Settings *settings = &spring->settings;
    const bool can_touch = isfinite(extremes->shortest);
    settings->stiffness = can_touch ? extremes->stiffness : spring->laws[0].stiffness;
    settings->contact_time = can_touch ? extremes->shortest : STEPS_PER_CONTACT * settings->step;
    settings->frequency = extremes->frequency;
    settings->damping_rate = greater(extremes->damping_rate, scales->drag_rate);
    settings->speed = scales->speed;
    settings->bodies_sharing_energy = scales->bodies_sharing_energy;
    settings->initial_overlap = scales->overlap.depth;
    /* Contacts that stiffen last longer the gentler they are. */
    const double review_interval = (law_traits(spring->terms.law).scaled ? 16 : 8) * extremes->longest / settings->step;
    settings->review_interval = (uint64_t)clamp(ceil(review_interval), 64, 0x1p40);
    settings->lightest_mass = INFINITY;
    for (size_t p = 0; p < spring->setup->material_count; p++)
        settings->lightest_mass = lesser(scales->materials.items[p].lightest[0], settings->lightest_mass);
    if (!isfinite(settings->lightest_mass)) settings->lightest_mass = 1;
    const double bond = strongest_adhesion(spring, settings->smallest_radius / 2).energy;
    settings->speed = greater(sqrt(bond / settings->lightest_mass), settings->speed);

    int exponent;
    frexp(settings->lightest_mass * settings->speed / settings->contact_time, &exponent);
    settings->force_unit = ldexp(1, (int)clamp(exponent, -1000, 1000));
    for (size_t s = 0; s < spring->slab_count; s++) spring->slabs[s].contacts.force_unit = settings->force_unit;
}

static carom_status check_choice(const Spring *spring, const Scales *scales, const Extremes *extremes,
                                 double sound_step, Fault *fault)
{
    const SpringOptions *options = &spring->setup->spring;
    if (!(isnormal(spring->settings.default_stiffness) && isnormal(sound_step) && isfinite(extremes->frequency))) {
        return refuse(fault, (Place){.file = spring->setup->file},
                      "the scene's sizes, masses and speeds are too extreme to choose a spring for; use other units");
    }
    if (extremes->swallowing_cohesion > 0) {
        return refuse(fault, place_of_model(spring->setup),
                      "a cohesion of %.6g J/m² would pull bodies into each other by more than a radius; lower it, or "
                      "raise the stiffness",
                      extremes->swallowing_cohesion);
    }
    if (options->step >= extremes->stable_step && spring->terms.pulls) {
        return refuse(fault, options->step_place,
                      "a step of %.6g s is past the stability limit of %.4g s for a contact with this cohesion, "
                      "stiffness and damping; use a step of %.3g s",
                      options->step, extremes->stable_step, sound_step);
    }
    if (options->step >= extremes->stable_step) {
        return refuse(fault, options->step_place,
                      "a step of %.6g s is past the stability limit of %.4g s for this stiffness and damping; "
                      "use a step of %.3g s",
                      options->step, extremes->stable_step, sound_step);
    }
    if (options->step >= scales->links.stable_step) {
        return refuse(fault, options->step_place,
                      "a step of %.6g s is too long for the stiffness and damping of link '%s'; use a step of %.3g s",
                      options->step, scales->links.stiffest->name, sound_step);
    }
    return CAROM_OK;
}

carom_status choose_settings(Spring *spring, const Scales *scales, Fault *fault)
{
    Settings *settings = &spring->settings;
    const bool is_new = !(settings->step > 0);
    const bool adapts = may_adapt(spring) && (is_new ? spring->team == NULL : settings->soft.frequency > 0);
    if (!(settings->default_stiffness > 0))
        settings->default_stiffness =
            stiffness_for_overlap(spring, scales, default_overlap(spring) * (adapts ? 1 - SOFT_SHARE_OF_OVERLAP : 1));
    spring_derive_laws(spring);
    const Extremes extremes = find_extremes(spring, scales);
    const double sound_step = default_step(spring, scales, &extremes);
    if (is_new) {
        TRY(check_choice(spring, scales, &extremes, sound_step, fault));
        settings->step = spring->setup->spring.step > 0 ? spring->setup->spring.step : sound_step;
    }
    set_clock(spring, spring->tally.time, spring->tally.steps);
    settings->advised_step = lesser(isnormal(sound_step) ? sound_step : INFINITY, settings->step);
    adopt(spring, scales, &extremes);
    if (adapts && isfinite(extremes.shortest)) {
        adopt_adaptive_step(spring, scales, &extremes, is_new);
    } else {
        settings->soft.frequency = 0;
    }
    if (!is_new) return CAROM_OK;
    warn(spring, scales, &extremes, sound_step);
    warn_of_long_run(spring, scales);
    return CAROM_OK;
}
