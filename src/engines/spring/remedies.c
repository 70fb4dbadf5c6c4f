#include "engines/spring/remedies.h"

#include "engines/spring/scales.h"
#include "math/elementary.h"
#include "model/advice.h"

/* The stiffness that keeps the hardest contact to that overlap, in units of the smallest radius. */
static double stiffness_allowing(const Spring *spring, double overlap)
{
    const double power = spring->terms.hertz ? 2.5 : 2;
    return round_up(spring->settings.default_stiffness * portable_pow(DEFAULT_OVERLAP / overlap, power));
}

static bool has_piston(const Setup *setup)
{
    for (const Wall *wall = setup->walls; wall < setup->walls + setup->wall_count; wall++)
        if (vec3_dot(wall->velocity, wall->normal) > 0) return setup->wall_count > 1;
    return false;
}

/* Whether the softest spring can be pressed in that far, and a stiffer one could not. No spring stops a piston. */
static bool springs_allow(const Spring *spring, double overlap)
{
    const Setup *setup = spring->setup;
    double softest = INFINITY;
    for (size_t k = 0; k < setup->material_count * setup->material_count; k++)
        softest = lesser(spring->laws[k].stiffness, softest);
    return !has_piston(setup) && softest < stiffness_allowing(spring, overlap);
}

/* The audit's limits shrink with the step, so a step that is sound already gains nothing from being shorter. */
double step_for_failed_audit(const Spring *spring)
{
    const Settings *settings = &spring->settings;
    const bool went_through =
        team_greatest(spring->team, spring->ledger.tunnelled > 0 || spring->deepest.depth > 1) > 0;
    if (went_through && springs_allow(spring, 1)) return 0;
    return 2 * settings->advised_step <= settings->step ? settings->advised_step : 0;
}

void fail_for_crossing(const Spring *spring, int64_t a, int64_t b, double time)
{
    const Setup *setup = spring->setup;
    Journal *journal = spring->host->journal;
    if (springs_allow(spring, 1)) {
        journal_fail_audit(
            journal, "%s passed through %s at t = %.9g; a `stiffness` of %.2g, with no `spring.step`, would stop it",
            NAME_OF(setup, a), NAME_OF(setup, b), time, stiffness_allowing(spring, ADVISED_OVERLAP));
    } else {
        journal_fail_audit(journal, "%s passed through %s at t = %.9g", NAME_OF(setup, a), NAME_OF(setup, b), time);
    }
}

void warn_of_deep_overlaps(const Spring *spring)
{
    const double depth = team_greatest(spring->team, spring->deepest.depth);
    if (!(depth > greater(WARNED_OVERLAP, 1.5 * spring->settings.initial_overlap))) return;
    Journal *journal = spring->host->journal;
    if (springs_allow(spring, WARNED_OVERLAP)) {
        journal_warn(journal,
                     "bodies have overlapped by more than a tenth of a diameter, so they behave as soft ones; if they "
                     "should not, give a `stiffness` of %.2g, with no `spring.step`",
                     stiffness_allowing(spring, ADVISED_OVERLAP));
    } else {
        journal_warn(journal, "bodies have overlapped by more than a tenth of a diameter, so they behave as soft ones");
    }
}

/* What the spring holds tells the least mass that it is stopping. With a like spring behind it, that mass has half of
 * the damping ratio that it would have on this one. */
bool is_pinched(const Spring *spring, const Touch *touch)
{
    const double restitution = touch->law->restitution;
    if (!(restitution + WARNED_EXCESS_OF_RESTITUTION < 1)) return false;
    const double held = normal_energy(spring, touch), share = held / spring->peak_kinetic;
    const double mass_ratio = 2 * held / (touch->mass * square(spring->settings.speed));
    if (mass_ratio < PINCHING_MASS_RATIO || !(share > NOTABLE_SHARE_OF_ENERGY && share < 1) ||
        has_piston(spring->setup))
        return false;
    const bool attraction = spring->terms.attraction;
    const double ratio = spring_damping_ratio(restitution, attraction) / sqrt(mass_ratio) / 2;
    return spring_restitution(ratio, attraction) > restitution + WARNED_EXCESS_OF_RESTITUTION;
}

void warn_of_pinch(const Spring *spring, const PendingEvent *pinch)
{
    const Setup *setup = spring->setup;
    Journal *journal = spring->host->journal;
    const Model model = model_would_help(setup, MODEL_RIGID, FEATURE_NONE) ? MODEL_RIGID : MODEL_IMPULSE;
    Text remedy = {.language = journal->explanation.language};
    text_say(&remedy, "make the light body `fixed`, or as heavy as the other");
    if (model_would_help(setup, model, FEATURE_NONE)) text_say(&remedy, "; or use the %s model", model_name(model));
    journal->out_of_memory |= remedy.failed;
    if (!remedy.failed) {
        journal_warn_once(journal,
                          "a light body that is pinched has too little damping to stop a heavy one, so the contact of "
                          "%s and %s at t = %.6g is far bouncier than its restitution; %s",
                          NAME_OF(setup, pinch->parties[0].id), NAME_OF(setup, pinch->parties[1].id), pinch->event.time,
                          remedy.bytes);
    }
    text_release(&remedy);
}
