/* What the model's two steppers share of the clock: the choice of a step, and where steps end. */
#pragma once

#include "engines/impulse/tolerances.h"
#include "model/journal.h"
#include "model/state.h"

typedef struct {
    double step;
    double length;       /* The smallest diameter, or the spacing where all bodies are points. */
    double acceleration; /* The largest from gravity and steady forces, those of pistons too. */
    bool has_points;
} StepScales;

/* A run as it is about to start. */
typedef struct {
    const Setup *setup;
    Journal *journal;
    const BodyList *bodies;
    const WallState *walls;
    double time;
    double kept_step;    /* That of a run which is under way, or 0. */
    double longest_step; /* The stepper's own limit on the default. */
} StepRequest;

/* The bodies' scales, with the step that is to be kept. */
StepScales impulse_measure_scene(const StepRequest *request);

/* Measures the bodies. Unless there is a step to keep, chooses one or checks the scene's. */
carom_status impulse_fit_step(const StepRequest *request, StepScales *scales, Fault *fault);

/* The default for the bodies as they now move, in a run with no end and nothing that presses them together. */
double impulse_step_from_now_on(const StepRequest *request);

/* The longest step for a scene whose bodies reach `speed`. It is infinite if nothing moves. */
double impulse_longest_step(const Setup *setup, double length, double speed, double acceleration);

/* The largest share of its speed that drag takes from a body in a second, at any speed that the scene may reach. */
double impulse_greatest_drag_rate(const StepRequest *request, double peak_speed);

/* 1, 2 or 5 times a power of ten, so that round times fall on steps. */
double impulse_round_step(double step);

/* Whether the step can be computed with, and is long enough to move the clock. */
static inline bool step_moves_the_clock(double step, double time)
{
    return step > 0 && isfinite(square(step)) && time <= MOST_STEPS * step;
}

static inline bool time_is_on_a_step(double time, double step)
{
    return fabs(time - rint(time / step) * step) <= ON_THE_STEP * step;
}

/* Steps end on whole multiples of the step, wherever the run started. */
static inline double time_after_step(double time, double step)
{
    return ((time_is_on_a_step(time, step) ? rint(time / step) : floor(time / step)) + 1) * step;
}

/* Whether the step is too long for a contact to follow the wall as it shakes or turns. */
static inline bool wall_outpaces_step(const Wall *wall, double step)
{
    const double shaking = wall->amplitude != 0 ? fabs(wall->frequency) : 0;
    return greater(shaking, vec3_length(wall->spin) / (2 * PI)) * step > COARSE_SHAKE;
}

/* Showing that a run has finished may take a look at every pair, so a larger scene tries it less often. */
static inline uint64_t steps_between_looks(size_t body_count)
{
    return 16 + body_count / 4;
}

/* A small scene also tries it after each step in which something happened. */
static inline bool is_time_to_look_for_the_end(uint64_t steps, size_t body_count, bool eventful)
{
    return steps % steps_between_looks(body_count) == 0 || (body_count <= 32 && eventful);
}
