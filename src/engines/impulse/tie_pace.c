#include "engines/impulse/tie_pace.h"

#include "engines/impulse/contacts.h"
#include "engines/impulse/scales.h"

enum { STEPS_OF_A_JOLT = 3 };

/* The length of the straight part at that end, or for a spring no less than it has at rest. */
static double leg_of_end(const Tie *tie, int end)
{
    const Link *link = tie->link;
    if (link->over_count == 0) return greater(tie->geometry.length, link->length);
    return vec3_length(link_leg(link, &tie->geometry, end));
}

static double swing_of_end(const Tie *tie, int end)
{
    const LinkGeometry *geometry = &tie->geometry;
    const Vec3 other = tie->link->over_count == 0 ? geometry->velocities[1 - end] : vec3(0, 0, 0);
    return vec3_length(vec3_across(vec3_sub(geometry->velocities[end], other), geometry->directions[end]));
}

/* How fast an end's compound turns for a unit of impulse across its arm. */
static double turning_of_end(const Stepper *stepper, const Tie *tie, int end)
{
    const Knot *knot = knot_of(stepper, tie->parties[end]);
    return vec3_is_zero(tie->geometry.arms[end])
               ? 0
               : knot->end_count * vec3_length(tie->geometry.arms[end]) / stepper->ties->knots[knot->compound].inertia;
}

/* In the worst case, in which all the ties at that body and the far end work together. */
static double mobility_of_end(const Stepper *stepper, const Tie *tie, int end)
{
    const Knot *knot = knot_of(stepper, tie->parties[end]);
    return 2 * (knot->end_count / stepper->ties->knots[knot->compound].mass +
                vec3_length(tie->geometry.arms[end]) * turning_of_end(stepper, tie, end));
}

static double curvature_of_end(const Tie *tie, int end)
{
    return leg_of_end(tie, end) > 0 && tie->link->length > 0 ? 1 / leg_of_end(tie, end) : 0;
}

static double ringing_of_end(const Stepper *stepper, const Tie *tie, int end, double tension)
{
    if (tie->link->kind == LINK_WELD || !tie_end_is_free(stepper, tie, end)) return 0;
    const double pull = fabs(tension) * mobility_of_end(stepper, tie, end) + stepper->scales.acceleration;
    return sqrt(pull * curvature_of_end(tie, end) + fabs(tension) * turning_of_end(stepper, tie, end));
}

double impulse_ringing(const Stepper *stepper, const Tie *tie, double tension)
{
    return greater(ringing_of_end(stepper, tie, 0, tension), ringing_of_end(stepper, tie, 1, tension));
}

/* The ringing need only be stable, while a turn or a true spring has to be followed. */
static double pace_of_end(const Stepper *stepper, const Tie *tie, int end)
{
    const Link *link = tie->link;
    const double spin = vec3_length(stepper->bodies.items[tie->parties[end]].spin);
    if (link->kind == LINK_WELD) return FOLLOWED_PACE * spin;
    const double mobility = mobility_of_end(stepper, tie, end);
    const double springing = sqrt(link->stiffness * mobility) + link->damping * mobility / 2;
    const double turn =
        greater(swing_of_end(tie, end) * curvature_of_end(tie, end), vec3_is_zero(tie->geometry.arms[end]) ? 0 : spin);
    return greater(FOLLOWED_PACE * greater(springing, turn), ringing_of_end(stepper, tie, end, tie->state->force));
}

const Tie *impulse_measure_pace(Stepper *stepper)
{
    Ties *ties = stepper->ties;
    const Tie *fastest = NULL;
    ties->pace = 0;
    for (const Tie *tie = ties->items; tie < ties->items + ties->count; tie++) {
        if (tie->state->broken || (is_string(tie) && !tie->held)) continue;
        for (int end = 0; end < 2; end++) {
            const double pace = tie_end_is_free(stepper, tie, end) ? pace_of_end(stepper, tie, end) : 0;
            if (pace > ties->pace && isfinite(pace)) ties->pace = pace, fastest = tie;
        }
    }
    return fastest;
}

void impulse_keep_pace(Stepper *stepper, bool starting)
{
    Ties *ties = stepper->ties;
    const Tie *fastest = impulse_measure_pace(stepper);
    const double step = stepper->scales.step;
    if (starting) ties->shortest_step = stepper->setup->impulse.step != 0 ? step : step / MOST_SHORTENING;
    /* A jolt comes out of a calm, and passes. A pace that has built up, as in a whip, cannot wait another step. */
    ties->strained_steps = ties->pace * step > ADVISED_PACE ? ties->strained_steps + 1 : 0;
    if (ties->pace * step <= COARSE_PACE || ties->strained_steps <= (starting ? 0 : STEPS_OF_A_JOLT)) return;
    ties->strained_steps = 0;
    const double advised = impulse_advised_step(stepper);
    if (advised >= ties->shortest_step) {
        impulse_scale_impulses(stepper, advised / step);
        stepper->scales.step = advised;
        /* What the ties have given, they must not take back with a greater force. */
        if (ties->compliance > LINK_COMPLIANCE)
            ties->compliance = lesser(ties->compliance * square(step / advised), MOST_COMPLIANCE);
    } else if (!ties->warned) {
        ties->warned = true;
        journal_warn(stepper->journal,
                     "the step of %g s is too coarse for the links of %s, which bear too much or move too fast; use a "
                     "step of %.3g s",
                     step, NAME_OF(stepper->setup, free_party_of(stepper, fastest)), advised);
    }
}
