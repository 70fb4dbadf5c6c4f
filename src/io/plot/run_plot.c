/* `--plot` for a run: its motion above its energy ledger. */
#include "io/plot/panels.h"

#include "io/report/plain.h"
#include <stdio.h>

enum { DIAGRAM_HEIGHT = 330, PICTURE_HEIGHT = 560, STRIP_HEIGHT = 250, NOTE_GAP = 10 };

/* The first versions of a checkpoint's note that hold these parts of a trace. */
enum { NOTE_WITH_RADII = 3, NOTE_WITH_JUMPS = 4 };

static double ledger_value(const LedgerRow *row, LedgerTerm term)
{
    return term == TERM_COUNT ? ledger_balance(row) : row->terms[term];
}

static Pen ledger_pen(LedgerTerm term)
{
    return (Pen){.colour = term == TERM_COUNT ? COLOUR_INK : (int)term, .width = 2, .dashed = term == TERM_COUNT};
}

static void draw_ledger(Chart *chart, const Trace *trace, Language language)
{
    static const char *const names[TERM_COUNT + 1] = {
        PHRASE("kinetic"),    PHRASE("rotational"),  PHRASE("potential"),     PHRASE("elastic"),
        PHRASE("dissipated"), PHRASE("work put in"), PHRASE("sum, less work")};
    bool shown[TERM_COUNT + 1] = {[TERM_KINETIC] = true, [TERM_COUNT] = true};
    chart->x = time_axis(language, range_empty());
    chart->y = (Axis){.range = {0, 0}, .label = translate(language, "energy"), .unit = "J"};
    const LedgerRow *row;
    for (LedgerCursor cursor = {0}; (row = trace_next_row(trace, &cursor)) != NULL;) {
        range_include(&chart->x.range, row->time);
        for (LedgerTerm term = 0; term <= TERM_COUNT; term++) {
            range_include(&chart->y.range, ledger_value(row, term));
            shown[term] |= ledger_value(row, term) != 0;
        }
    }
    chart_begin(chart);
    for (LedgerTerm term = 0; term <= TERM_COUNT; term++) {
        if (!shown[term]) continue;
        chart_path_begin(chart, ledger_pen(term));
        for (LedgerCursor cursor = {0}; (row = trace_next_row(trace, &cursor)) != NULL;)
            chart_path_add(chart, row->time, ledger_value(row, term));
        chart_path_end(chart, false);
    }
    chart_end(chart);
    for (LedgerTerm term = 0; term <= TERM_COUNT; term++) {
        if (shown[term]) chart_legend(chart, ledger_pen(term), translate(language, names[term]));
    }
}

/* A chart across the page, below those so far. */
static Chart next_chart(Output *output, double *top, double height, const char *title)
{
    const Rectangle frame = {0, *top, PAGE_WIDTH, height};
    *top += height;
    return (Chart){.stream = &output->stream,
                   .frame = frame,
                   .title = translate(output->world->setup.language, title),
                   .has_legend = true};
}

static const char *motion_title(const Trace *trace, int dimension)
{
    if (dimension == 1)
        return trace->is_crowd ? PHRASE("Space-time diagram of a few bodies") : PHRASE("Space-time diagram");
    if (trace->is_crowd) return PHRASE("The bodies at the end, and the paths of a few");
    return dimension == 2 ? PHRASE("Paths, with outlines at equal intervals") : PHRASE("Paths, projected");
}

static void mark_changes(Chart *chart, const carom_world *world)
{
    for (const Handover *one = world->handovers; one < world->handovers + world->handover_count; one++) {
        char label[32];
        snprintf(label, sizeof label, "→ %s", model_name(one->to));
        chart_rule(chart, one->time, label);
    }
    const Protocol *protocol = &world->protocol;
    for (size_t k = 1; k <= protocol->current; k++)
        chart_rule(chart, protocol->results[k - 1].to, protocol->stages.items[k].name);
}

/* Says when and why the model changed. Returns the height that this takes; a NULL stream only measures it. */
static double explain_handovers(Stream *stream, double top, const carom_world *world)
{
    double height = 0;
    for (const Handover *one = world->handovers; one < world->handovers + world->handover_count; one++) {
        Text note = {.language = world->setup.language};
        plain_handover(one, &note);
        height += page_note(stream, top + height, note.failed ? one->reason : note.bytes) + NOTE_GAP;
        text_release(&note);
    }
    return height;
}

static void draw_page(Output *output, carom_world *world)
{
    const Trace *trace = output->state;
    const Setup *setup = &world->setup;
    const bool on_a_line = setup->dimension == 1;
    Range x = range_empty(), y = range_empty();
    motion_extent(trace, world, &x, &y);
    const double to_scale = 90 + 0.74 * PAGE_WIDTH * range_span(y) / range_span(x);
    const double motion_height = on_a_line ? DIAGRAM_HEIGHT : floor(clamp(to_scale, STRIP_HEIGHT, PICTURE_HEIGHT));

    double top = setup->title != NULL ? PAGE_HEADING : 8;
    const double notes_top = top + motion_height + (1 + on_a_line + (trace->link_count > 0)) * STRIP_HEIGHT;
    page_begin(&output->stream, notes_top + explain_handovers(NULL, notes_top, world), setup->title);
    Chart chart = next_chart(output, &top, motion_height, motion_title(trace, setup->dimension));
    draw_motion(&chart, trace, world, x, y);
    if (on_a_line) {
        mark_changes(&chart, world);
        chart = next_chart(output, &top, STRIP_HEIGHT, PHRASE("Velocities"));
        draw_velocity_curves(&chart, trace, setup);
        mark_changes(&chart, world);
    }
    if (trace->link_count > 0) {
        chart = next_chart(output, &top, STRIP_HEIGHT, PHRASE("Forces in the links"));
        draw_link_forces(&chart, trace, setup);
        mark_changes(&chart, world);
    }
    chart = next_chart(output, &top, STRIP_HEIGHT, PHRASE("Energy ledger"));
    draw_ledger(&chart, trace, setup->language);
    mark_changes(&chart, world);
    explain_handovers(&output->stream, notes_top, world);
    page_end(&output->stream);
}

/* The last impact would lie on the edge of the page, so a copy of a finished world goes on a little. */
static carom_status draw(Output *output, Fault *fault)
{
    Trace *trace = output->state;
    if (output->world->ending != ENDING_FINISHED || trace->is_crowd) {
        draw_page(output, output->world);
        return CAROM_OK;
    }
    carom_world *later;
    TRY(carom_world_copy(output->world, &later, &fault->error));
    carom_world_record(later, CAROM_RECORD_NONE);
    const carom_status status = trace_aftermath(trace, later, fault);
    if (status == CAROM_OK) draw_page(output, later);
    carom_world_destroy(later);
    return status;
}

static carom_status sample(Output *output, Fault *fault)
{
    return trace_sample(output->state, output->world, output->closing, fault);
}

static carom_status note_event(Output *output, const carom_event *event, Fault *fault)
{
    return trace_event(output->state, output->world, event, fault);
}

static bool pauses_at_events(const Output *output)
{
    return trace_pauses_at_events(output->state, output->world);
}

static void transfer(Archive *archive, Output *output)
{
    const int version = archive->loading ? output->note_version : NOTE_WITH_JUMPS;
    trace_transfer(archive, output->state, &output->world->setup, version >= NOTE_WITH_RADII);
    if (version >= NOTE_WITH_JUMPS) trace_transfer_jumps(archive, output->state);
}

static void release_state(Output *output)
{
    trace_release(output->state);
}

const OutputType plot_output = {.state_size = sizeof(Trace),
                                .sample = sample,
                                .event = note_event,
                                .pauses_at_events = pauses_at_events,
                                .end = draw,
                                .transfer = transfer,
                                .release = release_state};
