/* Each model's motion on the same axes, their kinetic energies together, and their convergence. */
#include "io/plot/panels.h"
#include "math/elementary.h"
#include "study/compare.h"

enum { PANEL_HEIGHT = 300, STRIP_HEIGHT = 270 };

/* Later models are thinner, so that those which agree all show. */
static Pen pen_of(Model model)
{
    return (Pen){.colour = (int)model, .width = 5 - 1.25 * (int)model};
}

static void name_models(const Comparison *comparison, Chart *chart, size_t first, size_t end)
{
    unsigned named = 0;
    chart_end(chart);
    for (const Trial *trial = comparison->trials + first; trial < comparison->trials + end; trial++) {
        if (!trial->completed || (named >> trial->model & 1)) continue;
        chart_legend(chart, pen_of(trial->model), model_name(trial->model));
        named |= 1U << trial->model;
    }
}

static double kinetic_energy(const LedgerRow *row)
{
    return row->terms[TERM_KINETIC] + row->terms[TERM_ROTATIONAL];
}

static void include_energy(Chart *chart, const Trace *trace)
{
    const LedgerRow *row;
    for (LedgerCursor cursor = {0}; (row = trace_next_row(trace, &cursor)) != NULL;) {
        range_include(&chart->x.range, row->time);
        range_include(&chart->y.range, kinetic_energy(row));
    }
}

static void draw_energy(Chart *chart, const Trace *trace, Pen pen)
{
    const LedgerRow *row;
    chart_path_begin(chart, pen);
    for (LedgerCursor cursor = {0}; (row = trace_next_row(trace, &cursor)) != NULL;)
        chart_path_add(chart, row->time, kinetic_energy(row));
    chart_path_end(chart, false);
}

static void draw_energies(const Comparison *comparison, Chart *chart, Language language)
{
    const Trial *first = comparison->trials, *end = first + MODEL_COUNT;
    chart->title = translate(language, "Kinetic energy");
    chart->x = time_axis(language, range_empty());
    chart->y = (Axis){.range = {0, 0}, .label = translate(language, "energy"), .unit = "J"};
    for (const Trial *trial = first; trial < end; trial++)
        if (trial->completed) include_energy(chart, &trial->trace);
    chart_begin(chart);
    for (const Trial *trial = first; trial < end; trial++)
        if (trial->completed) draw_energy(chart, &trial->trace, pen_of(trial->model));
    name_models(comparison, chart, 0, MODEL_COUNT);
}

/* What is below round-off is drawn at round-off. */
static double decades_off(const Comparison *comparison, const Trial *trial)
{
    return trial->completed ? portable_log10(greater(1e-16 * comparison->speed, trial->distance.velocity)) : NAN;
}

static void draw_convergence(const Comparison *comparison, Chart *chart, Language language)
{
    const Trial *first = comparison->trials + MODEL_COUNT, *end = comparison->trials + comparison->trial_count;
    chart->title = translate(language, "Convergence as the step shrinks");
    chart->x = (Axis){.range = range_empty(), .label = translate(language, "log₁₀ of the step"), .unit = "s"};
    chart->y = (Axis){.range = range_empty(), .label = translate(language, "log₁₀ of velocity off"), .unit = "m/s"};
    for (const Trial *trial = first; trial < end; trial++) {
        range_include(&chart->x.range, portable_log10(trial->given_step));
        range_include(&chart->y.range, decades_off(comparison, trial));
    }
    chart_begin(chart);
    for (const Trial *trial = first; trial < end; trial++) {
        chart_dot(chart, (int)trial->model, portable_log10(trial->given_step), decades_off(comparison, trial));
        if (trial == first || trial[-1].model != trial->model) continue;
        chart_path_begin(chart, (Pen){.colour = (int)trial->model, .width = 1.8});
        for (int k = -1; k <= 0; k++)
            chart_path_add(chart, portable_log10(trial[k].given_step), decades_off(comparison, &trial[k]));
        chart_path_end(chart, false);
    }
    name_models(comparison, chart, MODEL_COUNT, comparison->trial_count);
}

void comparison_plot(const Comparison *comparison, Stream *stream)
{
    const Setup *setup = &comparison->reference->world->setup;
    Range x = range_empty(), y = range_empty();
    int panels = 0;
    for (const Trial *trial = comparison->trials; trial < comparison->trials + MODEL_COUNT; trial++) {
        if (trial->completed) motion_extent(&trial->trace, trial->world, &x, &y);
        panels += trial->completed;
    }
    const int columns = panels == 4 ? 2 : panels, rows = panels == 4 ? 2 : 1;
    const bool has_steps = comparison->trial_count > MODEL_COUNT;
    const double top = setup->title != NULL ? PAGE_HEADING : 8, below = top + rows * PANEL_HEIGHT;
    const double width = (double)PAGE_WIDTH / columns;
    page_begin(stream, below + (1 + has_steps) * STRIP_HEIGHT, setup->title);

    int panel = 0;
    for (const Trial *trial = comparison->trials; trial < comparison->trials + MODEL_COUNT; trial++) {
        if (!trial->completed) continue;
        const int row = panel / columns, column = panel++ % columns;
        Chart chart = {.stream = stream, .title = model_name(trial->model)};
        chart.frame = (Rectangle){column * width, top + row * PANEL_HEIGHT, width, PANEL_HEIGHT};
        draw_motion(&chart, &trial->trace, trial->world, x, y);
    }
    Chart chart = {.stream = stream, .frame = {0, below, PAGE_WIDTH, STRIP_HEIGHT}, .has_legend = true};
    draw_energies(comparison, &chart, setup->language);
    chart = (Chart){.stream = stream, .frame = {0, below + STRIP_HEIGHT, PAGE_WIDTH, STRIP_HEIGHT}, .has_legend = true};
    if (has_steps) draw_convergence(comparison, &chart, setup->language);
    page_end(stream);
}
