#include "io/report/plain.h"
#include "io/report/result.h"

/* A table holds all of the events up to MOST_EVENTS, and else only the first few. */
enum { MOST_EVENTS = 50, FIRST_EVENTS = 20, MOST_PARTIES = 12 };

/* What the rows of one table share. */
typedef struct {
    const Setup *setup;
    double speed, spin, energy; /* The largest of each, by which round-off is judged. */
} Layout;

static const char *kind_phrase(carom_event_kind kind)
{
    static const char *const phrases[] = {[CAROM_IMPACT] = PHRASE("impact"),
                                          [CAROM_REST] = PHRASE("rest"),
                                          [CAROM_SLIP] = PHRASE("slip"),
                                          [CAROM_STICK] = PHRASE("stick"),
                                          [CAROM_LIFTOFF] = PHRASE("lift-off")};
    return phrases[kind];
}

static void widen_layout(Layout *layout, const carom_event *event)
{
    layout->energy = greater(fabs(event->energy_lost), layout->energy);
    for (size_t k = 0; k < event->party_count; k++) {
        const carom_party *party = carom_event_party(event, k);
        for (int axis = 0; axis < 3; axis++) {
            const double speed = greater(fabs(party->before.velocity[axis]), fabs(party->after.velocity[axis]));
            layout->speed = greater(speed, layout->speed);
        }
        layout->spin = greater(greater(fabs(party->before.spin[2]), fabs(party->after.spin[2])), layout->spin);
    }
}

static void velocity_headings(Table *table, int dimension, bool after)
{
    for (int axis = 0; axis < dimension; axis++) {
        if (dimension == 1)
            text_say(&table->cells, after ? PHRASE("Velocity after (m/s)") : PHRASE("Velocity before (m/s)"));
        else
            text_say(&table->cells, after ? PHRASE("v%c after (m/s)") : PHRASE("v%c before (m/s)"), 'x' + axis);
        table_end_cell(table);
    }
    table_skip(table, 3 - dimension);
}

/* A party takes nine columns: its name, two velocities of three, and two spins. */
static void party_headings(Table *table, int dimension)
{
    table_phrase(table, PHRASE("Between"));
    velocity_headings(table, dimension, false);
    velocity_headings(table, dimension, true);
    table_phrase(table, PHRASE("Spin before (rad/s)"));
    table_phrase(table, PHRASE("Spin after (rad/s)"));
}

static void velocity_cells(Table *table, const Layout *layout, const carom_state *state)
{
    for (int axis = 0; axis < layout->setup->dimension; axis++)
        table_quantity(table, state->velocity[axis], layout->speed);
    table_skip(table, 3 - layout->setup->dimension);
}

static void party_cells(Table *table, const Layout *layout, const carom_party *party)
{
    table_name(table, NAME_OF(layout->setup, party->id));
    if (party->id < 0) {
        table_skip(table, 8);
        return;
    }
    velocity_cells(table, layout, &party->before);
    velocity_cells(table, layout, &party->after);
    if (layout->spin > 0 && layout->setup->dimension == 2) {
        table_quantity(table, party->before.spin[2], layout->spin);
        table_quantity(table, party->after.spin[2], layout->spin);
    } else
        table_skip(table, 2);
}

static void outcome_headings(Table *table)
{
    table_phrase(table, PHRASE("Energy lost (J)"));
    table_phrase(table, PHRASE("Duration (s)"));
    table_phrase(table, PHRASE("Peak force (N)"));
    table_phrase(table, PHRASE("Restitution"));
}

static void outcome_cells(Table *table, const Layout *layout, const carom_event *event)
{
    table_quantity(table, event->energy_lost, layout->energy);
    if (layout->setup->model != MODEL_SPRING || event->kind != CAROM_IMPACT) return;
    table_quantity(table, event->duration, 0);
    table_quantity(table, event->peak_force, 0);
    table_quantity(table, event->restitution, 1);
}

/* A row for each party, after `lead` cells that the caller has filled in the first. */
static void party_rows(Table *table, const Layout *layout, const carom_event *event, int lead)
{
    for (size_t k = 0; k < event->party_count && k <= MOST_PARTIES; k++) {
        if (k > 0) table_skip(table, lead);
        if (k == MOST_PARTIES)
            text_say(&table->cells, "and %lld more", (long long)(event->party_count - k));
        else
            party_cells(table, layout, carom_event_party(event, k));
        if (k == 0) outcome_cells(table, layout, event);
        table_end_row(table);
    }
}

static void event_table(const carom_world *world, size_t count, Text *text)
{
    Entry *const *history = world->journal.history;
    Layout layout = {.setup = &world->setup, .energy = fabs(world->auditor.initial_energy)};
    for (size_t k = 0; k < count; k++) widen_layout(&layout, &history[k]->event);

    Table table = {.alignment = "rdlldddddddddddd", .has_heading = true, .cells.language = text->language};
    table_name(&table, "#");
    table_phrase(&table, PHRASE("Time (s)"));
    table_phrase(&table, PHRASE("Event"));
    party_headings(&table, world->setup.dimension);
    outcome_headings(&table);
    table_end_row(&table);
    bool any_marked = false;
    for (size_t k = 0; k < count; k++) {
        const carom_event *event = &history[k]->event;
        text_format(&table.cells, "%zu\t", k + 1);
        table_quantity(&table, event->time, 0);
        text_format(&table.cells, "%s%s\t", translate(text->language, kind_phrase(event->kind)),
                    event->order_dependent ? "*" : "");
        party_rows(&table, &layout, event, 3);
        any_marked |= event->order_dependent;
    }
    table_finish(&table, text);
    if (any_marked)
        text_say(text, "\n  * Taken one pair at a time, the order of the pairs would change the outcome.\n");
}

void plain_events(const carom_world *world, Text *text)
{
    const size_t known = world->journal.history_count;
    const size_t shown = known <= MOST_EVENTS ? known : FIRST_EVENTS;
    const bool has_more = shown < known || result_has_more_events(world);
    plain_heading(text, PHRASE("Events"));
    if (known == 0 && !has_more) text_say(text, "  There were none.\n");
    event_table(world, shown, text);
    if (has_more)
        text_say(text, "\n  These are the first %lld; --events FILE.csv writes them all.\n", (long long)shown);
}

void plain_event(const Setup *setup, const carom_event *event, size_t number, Text *text)
{
    if (number > 0) text_format(text, "%zu. ", number);
    text_format(text, "t = %.6g s · %s ·", event->time, translate(text->language, kind_phrase(event->kind)));
    for (size_t k = 0; k < event->party_count && k <= MOST_PARTIES; k++) {
        text_format(text, k > 0 ? ", " : " ");
        text_name(text, k < MOST_PARTIES ? NAME_OF(setup, carom_event_party(event, k)->id) : "…");
    }
    text_format(text, "\n\n");
    text_paragraph(text, event->explanation, 2);
    if (*event->explanation) text_format(text, "\n");

    Layout layout = {.setup = setup};
    widen_layout(&layout, event);
    Table table = {.alignment = "ldddddddddddd", .has_heading = true, .cells.language = text->language};
    party_headings(&table, setup->dimension);
    outcome_headings(&table);
    table_end_row(&table);
    party_rows(&table, &layout, event, 0);
    table_finish(&table, text);
}

void plain_explanations(const carom_world *world, Text *text)
{
    bool any = false;
    for (size_t k = 0; k < world->journal.history_count; k++) {
        const carom_event *event = &world->journal.history[k]->event;
        if (!*event->explanation) continue;
        text_format(text, "\n");
        plain_event(&world->setup, event, k + 1, text);
        any = true;
    }
    if (any && result_has_more_events(world))
        text_say(text, "\nOnly the first %d events of a run are explained.\n", JOURNAL_HISTORY);
}
