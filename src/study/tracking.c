#include "study/tracking.h"

#include "io/formats/span.h"
#include <stdio.h>

static const struct {
    const char *step, *headings[3];
} vectors[] = {{"position", {"x", "y", "z"}}, {"velocity", {"vx", "vy", "vz"}}};

typedef struct {
    Measurements *table;
    carom_study *study;
    const Setup *setup;
    int64_t free_count, free_id;
} Tracking;

static bool names_time(const char *heading)
{
    return same_word(heading, "t") || same_word(heading, "time") || same_word(heading, "tiempo");
}

/* Trackers write vx as v_x or v_{x} too. */
static bool spells(const char *heading, const char *word)
{
    for (; *heading != '\0'; heading++)
        if (!strchr("_{} ", *heading) && lower_case(*heading) != *word++) return false;
    return *word == '\0';
}

bool is_tracking_heading(const char *heading)
{
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        for (int k = 0; k < 3; k++)
            if (spells(heading, vectors[i].headings[k])) return true;
    return names_time(heading);
}

static MeasuredColumn *spare_column(Measurements *table, const char *word)
{
    for (MeasuredColumn *column = table->columns; column < table->columns + table->column_count; column++)
        if (column->role == ROLE_IGNORED && spells(column->name, word)) return column;
    return NULL;
}

static void measure(MeasuredColumn *column, const char *path)
{
    if (column == NULL) return;
    column->role = ROLE_RESULT;
    span_copy(span_of(path), column->name, sizeof column->name);
}

/* A scene of one dimension may lie along either axis of the video. */
static MeasuredColumn *column_along_line(const Tracking *tracking, size_t vector)
{
    const char *const *headings = vectors[vector].headings;
    MeasuredColumn *x = spare_column(tracking->table, headings[0]), *y = spare_column(tracking->table, headings[1]);
    if (x == NULL || y == NULL) return x ? x : y ? y : spare_column(tracking->table, headings[2]);
    MeasuredColumn *chosen = tracking->setup->gravity.x != 0 ? y : x;
    journal_warn(&tracking->study->journal,
                 "the scene has one dimension, which was taken to be the column '%s'; if it is not, remove that column",
                 chosen->name);
    return chosen;
}

/* `axis` is -1 for all of them. */
static void track_vector(const Tracking *tracking, Span body, size_t vector, int axis)
{
    static const char *const components[] = {".x", ".y", ".z"};
    const int dimension = tracking->setup->dimension;
    for (int k = 0; k < dimension; k++) {
        if (axis >= 0 && axis != k) continue;
        char path[MEASURED_NAME_SIZE];
        snprintf(path, sizeof path, "%.*s.%s%s", (int)span_length(body), body.start, vectors[vector].step,
                 dimension > 1 ? components[k] : "");
        measure(dimension > 1 ? spare_column(tracking->table, vectors[vector].headings[k])
                              : column_along_line(tracking, vector),
                path);
    }
}

/* The path is a body's, its position's or velocity's, or that of one component. Returns whether a column took it. */
static bool track_report(const Tracking *tracking, const char *path)
{
    const size_t before = measurements_count_role(tracking->table, ROLE_RESULT);
    Span rest = span_of(path);
    if (!span_take_prefix(&rest, "bodies.")) return false;
    const Span body = {path, span_take_until(&rest, '.').end}, step = span_take_until(&rest, '.');
    static const char axes[] = "xyz012";
    const char *axis = span_length(rest) == 1 ? strchr(axes, lower_case(*rest.start)) : NULL;
    for (size_t i = 0; i < COUNT_OF(vectors) && (axis != NULL || span_is_empty(rest)); i++)
        if (span_is(step, vectors[i].step) || (i == 0 && span_is_empty(step)))
            track_vector(tracking, body, i, axis != NULL ? (int)(axis - axes) % 3 : -1);
    return measurements_count_role(tracking->table, ROLE_RESULT) > before;
}

static carom_status count_free(void *context, const Body *bodies, size_t count)
{
    Tracking *tracking = context;
    for (const Body *body = bodies; body < bodies + count; body++)
        if (!setup_kind(tracking->setup, body)->fixed && tracking->free_count++ == 0) tracking->free_id = body->id;
    return CAROM_OK;
}

/* A tracker works its velocities out from its positions, so they serve only where there are none of those. */
static carom_status track_only_body(Tracking *tracking, carom_world *world, Place header, Fault *fault)
{
    char body[MEASURED_NAME_SIZE];
    TRY(world_visit_bodies(world, count_free, tracking));
    if (tracking->free_count == 0) return CAROM_OK;
    snprintf(body, sizeof body, "bodies.%s", NAME_OF(tracking->setup, tracking->free_id));
    for (size_t i = 0; i < COUNT_OF(vectors) && measurements_count_role(tracking->table, ROLE_RESULT) == 0; i++)
        track_vector(tracking, span_of(body), i, -1);
    if (tracking->free_count == 1 || measurements_count_role(tracking->table, ROLE_RESULT) == 0) return CAROM_OK;
    return refuse(fault, header, "the table does not say which body was tracked; name it, as in --report %s.position",
                  body);
}

/* A time may be a measurement instead: that of a fall, in a table of heights. */
static MeasuredColumn *find_clock(const Tracking *tracking)
{
    Measurements *table = tracking->table;
    const bool has_reports = study_has(tracking->study, "report");
    for (size_t i = 0; study_setting(tracking->study, "report", i) != NULL; i++)
        if (path_quantity(study_setting(tracking->study, "report", i)) == QUANTITY_TIME) return NULL;
    MeasuredColumn *clock = NULL;
    bool has_motion = false;
    for (MeasuredColumn *column = table->columns; column < table->columns + table->column_count; column++) {
        if (column->role == ROLE_SETTING && same_word(column->name, "until")) return NULL;
        const bool is_clock = column->role != ROLE_SETTING && names_time(column->name);
        if (is_clock && clock == NULL) clock = column;
        has_motion |= !is_clock && column->role == ROLE_IGNORED && is_tracking_heading(column->name);
    }
    if (clock == NULL || has_reports || has_motion) return clock;
    const size_t other_results = measurements_count_role(table, ROLE_RESULT) - (clock->role == ROLE_RESULT);
    return other_results > 0 && measurements_count_role(table, ROLE_SETTING) == 0 ? clock : NULL;
}

carom_status assign_tracked_columns(Measurements *table, carom_study *study, carom_world *world, Place header,
                                    Fault *fault)
{
    Tracking tracking = {.table = table, .study = study, .setup = &world->setup};
    MeasuredColumn *clock = find_clock(&tracking);
    if (clock != NULL) *clock = (MeasuredColumn){.role = ROLE_SETTING, .name = "until"};
    if (clock != NULL && !study_has(study, "report")) return track_only_body(&tracking, world, header, fault);
    for (size_t i = 0; i < MOST_MEASURED_COLUMNS && study_setting(study, "report", i) != NULL; i++)
        table->is_tracked[i] = track_report(&tracking, study_setting(study, "report", i));
    return CAROM_OK;
}
