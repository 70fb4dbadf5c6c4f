#include "model/drive.h"

#include "math/scalar.h"

/* A run with no end is surveyed for this many seconds, or until its drive has begun to change. */
static const double usual_duration = 10;

/* A fixed step is at most this share of the time in which a drive, at its fastest, changes by its greatest size. */
static const double change_per_step = 0.01;

enum { PEAK_SAMPLES = 32, MOST_PIECES = 256, SAMPLES_PER_PIECE = 8, MOST_DOUBLINGS = 20 };

bool setup_has_drives(const Setup *setup)
{
    for (size_t k = 0; k < setup->kind_count; k++)
        if (kind_has_drive(&setup->kinds[k])) return true;
    return false;
}

static Wrench wrench_of(const double outputs[FORMULA_OUTPUTS])
{
    const double *force = outputs + DRIVE_FORCE, *torque = outputs + DRIVE_TORQUE;
    return (Wrench){vec3(force[0], force[1], force[2]), vec3(torque[0], torque[1], torque[2])};
}

Wrench drive_at(const BodyKind *kind, double time)
{
    double outputs[FORMULA_OUTPUTS];
    formula_evaluate(&kind->drive, time, outputs);
    for (int k = 0; k < FORMULA_OUTPUTS; k++)
        if (!isfinite(outputs[k])) outputs[k] = 0;
    return wrench_of(outputs);
}

static DriveSize size_of(const Setup *setup, const Body *body, Wrench wrench)
{
    const double inertia = body_inertia(body, setup_kind(setup, body), setup->dimension);
    const bool turns = inertia > 0 && body->radius > 0;
    return (DriveSize){vec3_length(wrench.force) / body->mass,
                       turns ? vec3_length(wrench.torque) * body->radius / inertia : 0};
}

DriveSize drive_change(const Setup *setup, const Body *body, double from, double to)
{
    const BodyKind *kind = setup_kind(setup, body);
    if (!kind_has_drive(kind)) return (DriveSize){0};
    const FormulaBounds bounds = formula_bounds(&kind->drive, from, to);
    double widths[FORMULA_OUTPUTS];
    for (int k = 0; k < FORMULA_OUTPUTS; k++) widths[k] = bounds.outputs[k].high - bounds.outputs[k].low;
    return size_of(setup, body, wrench_of(widths));
}

double drive_acceleration(const Setup *setup, const Body *body, double time)
{
    const BodyKind *kind = setup_kind(setup, body);
    if (!kind_has_drive(kind)) return 0;
    const DriveSize size = size_of(setup, body, drive_at(kind, time));
    return size.centre + size.rim;
}

/* ---- Surveying a run ---- */

/* For each output: its greatest size, and its greatest rate of change. */
typedef struct {
    double peaks[FORMULA_OUTPUTS], rates[FORMULA_OUTPUTS];
} Survey;

static void survey_piece(const Formula *formula, double from, double length, Survey *survey)
{
    const double spacing = length / SAMPLES_PER_PIECE;
    double earlier[FORMULA_OUTPUTS] = {0}, values[FORMULA_OUTPUTS];
    for (int n = 0; n <= SAMPLES_PER_PIECE; n++) {
        formula_evaluate(formula, from + n * spacing, values);
        for (int k = 0; k < FORMULA_OUTPUTS; k++) {
            const double rate = n > 0 ? fabs(values[k] - earlier[k]) / spacing : 0;
            if (isfinite(values[k])) survey->peaks[k] = greater(fabs(values[k]), survey->peaks[k]);
            if (isfinite(rate)) survey->rates[k] = greater(rate, survey->rates[k]);
            earlier[k] = values[k];
        }
    }
}

static bool is_yet_to_begin(const Formula *formula, double time)
{
    const FormulaBounds before = formula_bounds(formula, 0, time), ever = formula_bounds(formula, 0, INFINITY);
    for (int k = 0; k < FORMULA_OUTPUTS; k++) {
        const double early = before.outputs[k].high - before.outputs[k].low;
        const double whole = ever.outputs[k].high - ever.outputs[k].low;
        if (whole > 0 && early <= (isfinite(whole) ? change_per_step * whole : 0)) return true;
    }
    return false;
}

static double duration_of(const Setup *setup, const Formula *formula)
{
    if (isfinite(setup->until)) return setup->until;
    double duration = usual_duration;
    for (int k = 0; k < MOST_DOUBLINGS && is_yet_to_begin(formula, duration); k++) duration *= 2;
    return duration;
}

/* Each part of the run is sampled as a whole, and from its start as finely as the formula needs there. One in which it
 * is not finite ends the survey, as it will the run. */
static Survey survey_of(const Setup *setup, const Formula *formula)
{
    const double length = duration_of(setup, formula) / MOST_PIECES;
    Survey survey = {0};
    for (int n = 0; n < MOST_PIECES && formula_first_fault(formula, n * length, (n + 1) * length) == INFINITY; n++) {
        const double smooth = formula_smooth_length(formula, n * length, length);
        survey_piece(formula, n * length, length, &survey);
        if (smooth < length) survey_piece(formula, n * length, smooth, &survey);
    }
    return survey;
}

/* It is asked of every body, so it takes few samples. */
double drive_peak_acceleration(const Setup *setup, const Body *body)
{
    if (!kind_has_drive(setup_kind(setup, body))) return 0;
    const double duration = duration_of(setup, &setup_kind(setup, body)->drive);
    double sampled = 0;
    for (int n = 0; n < PEAK_SAMPLES; n++)
        sampled = greater(drive_acceleration(setup, body, duration * (n + 1 / PI) / PEAK_SAMPLES), sampled);
    /* The bounds catch a pulse between the samples. */
    const DriveSize change = drive_change(setup, body, 0, duration);
    const double bound = (change.centre + change.rim) / 2;
    return isfinite(bound) ? greater(bound, sampled) : sampled;
}

double drives_longest_step(const Setup *setup)
{
    double step = INFINITY;
    for (const BodyKind *kind = setup->kinds; kind < setup->kinds + setup->kind_count; kind++) {
        if (!kind_has_drive(kind)) continue;
        const Survey survey = survey_of(setup, &kind->drive);
        for (int k = 0; k < FORMULA_OUTPUTS; k++)
            if (survey.rates[k] > 0) step = lesser(change_per_step * survey.peaks[k] / survey.rates[k], step);
    }
    return step;
}
