#include "io/web/page.h"

bool answer(void *context, const char *bytes, size_t length)
{
    (void)context;
    page_write(bytes, length);
    return true;
}

bool succeeded(carom_status status, const carom_error *error)
{
    if (status != CAROM_OK) page_fail(error->message, error->line, error->column);
    return status == CAROM_OK;
}

bool answer_object(Members *emit, void *subject, Language language)
{
    Fault fault = {.language = language};
    Report report;
    carom_status status = report_open(&report, CAROM_JSON, answer, NULL, &fault);
    if (status == CAROM_OK) status = emit(subject, &report.json.emitter, &fault);
    return succeeded(report_close(&report, status, &fault, NULL), &fault.error);
}
