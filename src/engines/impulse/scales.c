#include "engines/impulse/scales.h"

#include "engines/impulse/step_size.h"
#include "engines/impulse/tie_pace.h"

/* A step is lengthened by this factor, and to no more than this share of the time so far. So an end time of three
 * digits still falls on a step. */
static const double lengthening = 10, share_of_the_past = 1e-3;

void impulse_note_features(Stepper *stepper)
{
    const Setup *setup = stepper->setup;
    Scales *scales = &stepper->scales;
    scales->has = influences_of(setup);
    for (const Wall *wall = setup->walls; wall < setup->walls + setup->wall_count; wall++)
        scales->has_moving_walls |= wall_moves(wall) && !wall_is_piston(wall);
    for (size_t i = 0; i < setup->material_count * setup->material_count && setup->dimension == 3; i++)
        scales->resists |= setup->laws[i].rolling_friction > 0 || setup->laws[i].twisting_friction > 0;
    if (setup->dimension == 3) stepper->contacts.width = scales->resists ? MOST_EXTRAS : EXTRA_RESISTANCE;
    for (int k = 0; k < 3; k++) {
        const Boundary boundary = setup->box.boundary[k];
        scales->periodic |= boundary == BOUNDARY_PERIODIC;
        scales->walled_low.axis[k] = boundary == BOUNDARY_WALL ? setup->box.min.axis[k] : -INFINITY;
        scales->walled_high.axis[k] = boundary == BOUNDARY_WALL ? setup->box.max.axis[k] : INFINITY;
    }
}

static StepRequest request_of(const Stepper *stepper)
{
    return (StepRequest){.setup = stepper->setup,
                         .journal = stepper->journal,
                         .bodies = &stepper->bodies,
                         .walls = stepper->wall_states,
                         .time = stepper->tally.time,
                         .longest_step = INFINITY};
}

void impulse_lengthen_step(Stepper *stepper)
{
    Scales *scales = &stepper->scales;
    const double longer = impulse_round_step(lengthening * scales->step);
    if (scales->acceleration > 0 || is_driven(scales) || scales->has.drives || stepper->pistons.count > 0 ||
        has_ties(stepper) || longer > share_of_the_past * stepper->tally.time)
        return;
    const StepRequest request = request_of(stepper);
    if (impulse_step_from_now_on(&request) >= longer) scales->step = longer;
}

static double step_for_peak_speed(const Stepper *stepper)
{
    const Scales *scales = &stepper->scales;
    return impulse_longest_step(stepper->setup, scales->length, stepper->peak_speed, scales->acceleration);
}

bool impulse_step_is_coarse(const Stepper *stepper)
{
    return stepper->scales.step > step_for_peak_speed(stepper);
}

/* In which the links go through that many radians. */
static double step_at_pace(const Stepper *stepper, double radians)
{
    return stepper->ties != NULL ? radians / stepper->ties->pace : INFINITY;
}

double impulse_advised_step(const Stepper *stepper)
{
    const double step = lesser(step_for_peak_speed(stepper), stepper->scales.step / 2);
    return impulse_round_step(greater(lesser(step_at_pace(stepper, ADVISED_PACE), step), 1e-300));
}

double impulse_drag_rate(const Stepper *stepper)
{
    const StepRequest request = request_of(stepper);
    return impulse_greatest_drag_rate(&request, stepper->peak_speed);
}

bool impulse_shorter_step_would_help(const Stepper *stepper)
{
    if (stepper->wedged) return false;
    /* Overlap detection misses points at any step. */
    if (stepper->ledger.tunnelled > 0) return !stepper->scales.has_points;
    if (stepper->scales.step > step_at_pace(stepper, ADVISED_PACE)) return true;
    return impulse_step_is_coarse(stepper) || stepper->max_overlap > OVERLAP_LIMIT || contacts_added_energy(stepper);
}

carom_status impulse_choose_scales(Stepper *stepper, bool under_way, Fault *fault)
{
    Scales *scales = &stepper->scales;
    StepRequest request = request_of(stepper);
    request.kept_step = under_way ? scales->step : 0;
    StepScales fitted;
    if (stepper->ties != NULL && !step_moves_the_clock(request.kept_step, request.time)) {
        fitted = impulse_measure_scene(&request);
        scales->length = fitted.length;
        scales->acceleration = fitted.acceleration;
        impulse_measure_pace(stepper);
        request.longest_step = step_at_pace(stepper, DEFAULT_PACE);
    }
    TRY(impulse_fit_step(&request, &fitted, fault));
    scales->step = fitted.step;
    scales->length = fitted.length;
    scales->acceleration = fitted.acceleration;
    scales->has_points = fitted.has_points;
    return CAROM_OK;
}
