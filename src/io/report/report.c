#include "io/report/report.h"

#include "io/report/plain.h"
#include "io/report/result.h"
#include <string.h>

carom_status report_open(Report *report, carom_style style, carom_write_fn *write, void *context, Fault *fault)
{
    *report = (Report){.style = style, .text.language = fault->language};
    if (style != CAROM_TEXT && style != CAROM_JSON)
        return fail(fault, CAROM_BAD_INPUT, "there is no style %d; use CAROM_TEXT or CAROM_JSON", (int)style);
    if (!stream_open(&report->stream, write, context)) return fail_memory(fault);
    report->json = json_writer(&report->stream);
    if (style == CAROM_JSON) emit_object(&report->json.emitter, NULL);
    return CAROM_OK;
}

carom_status report_close(Report *report, carom_status status, Fault *fault, carom_error *error)
{
    if (status == CAROM_OK && report->style == CAROM_JSON) emit_end(&report->json.emitter);
    if (status == CAROM_OK) stream_text(&report->stream, &report->text);
    text_release(&report->text);
    return fault_publish(fault, stream_close(&report->stream, status, fault), error);
}

carom_status carom_world_report(carom_world *world, carom_style style, carom_write_fn *write, void *context,
                                carom_error *error)
{
    if (!world || !write) return refuse_null(__func__, error);
    Fault fault = {.language = world->setup.language};
    Report report;
    carom_status status = report_open(&report, style, write, context, &fault);
    if (status == CAROM_OK)
        status = style == CAROM_JSON ? result_emit(world, &report.json.emitter, &fault)
                                     : plain_report(world, &report.text, &fault);
    return report_close(&report, status, &fault, error);
}

carom_status carom_world_report_event(carom_world *world, const carom_event *event, carom_style style,
                                      carom_write_fn *write, void *context, carom_error *error)
{
    if (!world || !event || !write) return refuse_null(__func__, error);
    Fault fault = {.language = world->setup.language};
    Report report;
    const carom_status status = report_open(&report, style, write, context, &fault);
    if (status == CAROM_OK && style == CAROM_JSON) result_emit_event(&world->setup, event, &report.json.emitter);
    if (status == CAROM_OK && style == CAROM_TEXT) plain_event(world, event, 0, &report.text);
    return report_close(&report, status, &fault, error);
}

const char *carom_world_warning(const carom_world *world, size_t index)
{
    return world && index < world->journal.warning_count ? world->journal.warnings[index] : NULL;
}

const char *carom_translate(const char *language, const char *english)
{
    const bool spanish = language && english && strcmp(language, "es") == 0;
    return spanish ? translate(LANGUAGE_SPANISH, english) : english;
}
