#include "engines/spring/remedies.h"

#include "engines/spring/deformation.h"
#include "engines/spring/scales.h"
#include "math/elementary.h"
#include "model/advice.h"

/* The stiffness that keeps the hardest contact to that overlap, in units of the smallest radius. */
static double stiffness_allowing(const Spring *spring, double overlap)
{
    const double power = spring_power(spring->setup->spring.law) + 1;
    return round_up(spring->settings.default_stiffness * portable_pow(default_overlap(spring) / overlap, power));
}

/* Whether a wall that nothing can stop may close on another. */
static bool is_crushing_wall(const Setup *setup, const Wall *wall)
{
    const bool advances =
        wall->shape == WALL_HALF_SPACE ? vec3_dot(wall->velocity, wall->normal) > 0 : !vec3_is_zero(wall->velocity);
    if (!advances || wall_is_piston(wall)) return false;
    for (const Wall *other = setup->walls; other < setup->walls + setup->wall_count; other++) {
        const Vec3 closing = vec3_sub(wall->velocity, wall_is_piston(other) ? wall->velocity : other->velocity);
        if (other->shape == WALL_HALF_SPACE ? vec3_dot(closing, other->normal) < 0 : !vec3_is_zero(closing))
            return true;
    }
    return false;
}

static bool has_crushing_wall(const Setup *setup)
{
    for (size_t w = 0; w < setup->wall_count; w++)
        if (is_crushing_wall(setup, &setup->walls[w])) return true;
    return false;
}

/* Whether the softest spring can be pressed in that far, and a stiffer one could not. No spring stops a crushing wall,
 * a strain or growth. */
static bool springs_allow(const Spring *spring, double overlap)
{
    const Setup *setup = spring->setup;
    double softest = INFINITY;
    for (size_t k = 0; k < law_count(setup); k++) softest = lesser(spring->laws[k].stiffness, softest);
    return !has_crushing_wall(setup) && !is_squeezed(spring) && softest < stiffness_allowing(spring, overlap);
}

/* The audit's limits shrink with the step, so a step that is sound already gains nothing from being shorter. */
double step_for_failed_audit(const Spring *spring)
{
    const Settings *settings = &spring->settings;
    const bool went_through =
        team_greatest(spring->team, spring->ledger.tunnelled > 0 || spring->deepest.depth > 1) > 0;
    if (went_through && (springs_allow(spring, 1) || has_crushing_wall(spring->setup))) return 0;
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
    } else if (has_crushing_wall(spring->setup)) {
        journal_warn(journal,
                     "bodies have overlapped by more than a tenth of a diameter; a wall with a steady `velocity` "
                     "crushes whatever is in its way, so end the run sooner, or press with a half-space that has a "
                     "`mass` and a `force`");
    } else if (is_squeezed(spring)) {
        journal_warn(journal, "bodies have overlapped by more than a tenth of a diameter; a `strain_rate` or `growth` "
                              "goes on however they are crushed, so end it sooner, or press with `box.pressure`");
    } else {
        journal_warn(journal, "bodies have overlapped by more than a tenth of a diameter, so they behave as soft ones");
    }
}

static bool holds_notable_energy(const Spring *spring, const Touch *touch)
{
    if (!(touch->law->restitution + WARNED_EXCESS_OF_RESTITUTION < 1)) return false;
    const double share = normal_energy(spring, touch) / spring->peak_kinetic;
    return share > NOTABLE_SHARE_OF_ENERGY && share < 1 && !is_deforming(spring);
}

/* With that share of the damping ratio that its restitution asks for. */
static bool is_far_bouncier(const Spring *spring, const Touch *touch, double share)
{
    const double restitution = touch->law->restitution;
    const bool attraction = spring->terms.attraction;
    const double ratio = share * spring_damping_ratio(restitution, attraction);
    return spring_restitution(ratio, attraction) > restitution + WARNED_EXCESS_OF_RESTITUTION;
}

/* What the spring holds tells the least mass that it is stopping. With a like spring behind it, that mass has half of
 * the damping ratio that it would have on this one. */
bool is_pinched(const Spring *spring, const Touch *touch)
{
    if (!holds_notable_energy(spring, touch)) return false;
    const double mass_ratio = 2 * normal_energy(spring, touch) / (touch->mass * square(spring->settings.speed));
    return mass_ratio >= PINCHING_MASS_RATIO && !has_crushing_wall(spring->setup) &&
           is_far_bouncier(spring, touch, 0.5 / sqrt(mass_ratio));
}

/* A light body that is free cannot turn a heavy one round, and one that is backed should do so no faster than a wall.
 */
bool threw_back_a_heavy_body(const Spring *spring, const Contact *contact, const Touch *touch,
                             const PendingEvent *impact)
{
    if (contact->b < 0 || is_deforming(spring)) return false;
    const double of_a = spring->grains.motions[contact->a].inverse_mass,
                 of_b = spring->grains.motions[contact->b].inverse_mass, of_heavy = lesser(of_a, of_b);
    if (of_heavy == 0 || greater(of_a, of_b) < HEAVY_MASS_RATIO * of_heavy) return false;
    const int64_t id = id_of(spring, of_a < of_b ? contact->a : contact->b);
    const carom_party *heavy = &impact->parties[impact->parties[1].id == id];
    const Vec3 away = vec3_scale(touch->normal, of_a < of_b ? 1 : -1);
    double before = 0, after = 0;
    for (int k = 0; k < 3; k++) {
        before += heavy->before.velocity[k] * away.axis[k];
        after += heavy->after.velocity[k] * away.axis[k];
    }
    const double speed = greater(impact->closing_speed, -before);
    return after - before > (1 + touch->law->restitution + WARNED_EXCESS_OF_RESTITUTION) * speed &&
           square(speed) / of_heavy / 2 > NOTABLE_SHARE_OF_ENERGY * spring->peak_kinetic &&
           !has_crushing_wall(spring->setup);
}

/* The grain's contacts with walls act along the sum of their normals as one spring and one dashpot. Returns how many
 * times those of one contact they are, or NaN unless the grain is driving into each wall and friction lets it out. */
static double leverage_of_wedge(const Spring *spring, const WallLists *walls, size_t first, size_t end)
{
    Vec3 axis = {0};
    for (size_t k = first; k < end; k++)
        if (active_contact(walls, k)->reaches) axis = vec3_add(axis, active_contact(walls, k)->from.normal);
    double leverage = 0;
    for (size_t k = first; k < end; k++) {
        const WallContact *side = active_contact(walls, k);
        if (!side->reaches) continue;
        const Touch touch = touch_between(spring, side->grain, wall_id(side->wall), &side->copy);
        const double sine_squared = square(vec3_dot(touch.normal, axis)) / vec3_dot(axis, axis);
        const bool jams = sine_squared <= square(touch.law->friction) * (1 - sine_squared);
        if (jams || touch.closing_speed <= 0) return NAN;
        leverage += sine_squared;
    }
    return leverage;
}

bool is_wedged(const Spring *spring, const WallLists *walls, int64_t grain, const Touch *touch)
{
    if (!holds_notable_energy(spring, touch)) return false;
    size_t first = 0;
    while (first < walls->active.count && active_contact(walls, first)->grain != grain) first++;
    size_t end = first;
    while (end < walls->active.count && active_contact(walls, end)->grain == grain) end++;
    if (end - first < 2) return false;
    const double leverage = leverage_of_wedge(spring, walls, first, end);
    return leverage > 0 && leverage < 1 && !has_crushing_wall(spring->setup) &&
           is_far_bouncier(spring, touch, sqrt(leverage));
}

void warn_of_pinch(const Spring *spring, const PendingEvent *pinch)
{
    const Setup *setup = spring->setup;
    Journal *journal = spring->host->journal;
    const Model model = model_would_help(setup, MODEL_RIGID, FEATURE_NONE) ? MODEL_RIGID : MODEL_IMPULSE;
    const int64_t a = pinch->parties[0].id, b = pinch->parties[1].id;
    Text remedy = {.language = journal->explanation.language};
    if (model_would_help(setup, model, FEATURE_NONE)) {
        if (pinch->in_wedge) {
            text_say(&remedy, "; use the %s model", model_name(model));
        } else {
            text_say(&remedy, "; or use the %s model", model_name(model));
        }
    }
    journal->out_of_memory |= remedy.failed;
    const char *other_model = remedy.bytes != NULL && !remedy.failed ? remedy.bytes : "";
    if (pinch->in_wedge) {
        journal_warn_once(journal,
                          "springs have too little damping in a narrow wedge, so %s leaves %s at t = %.6g far faster "
                          "than a hard body would%s",
                          NAME_OF(setup, a), NAME_OF(setup, b), pinch->event.time, other_model);
    } else {
        journal_warn_once(journal,
                          "a light body that is pinched has too little damping to stop a heavy one, so the contact of "
                          "%s and %s at t = %.6g is far bouncier than its restitution; make the light body `fixed`, "
                          "or as heavy as the other%s",
                          NAME_OF(setup, a), NAME_OF(setup, b), pinch->event.time, other_model);
    }
    text_release(&remedy);
}
