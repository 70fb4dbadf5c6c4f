/* What the public reports share. */
#pragma once

#include "io/json.h"
#include <carom/output.h>

/* A report writes either to `text` or to the JSON object that is open in `json`. */
typedef struct {
    carom_style style;
    Stream stream;
    Text text;
    JsonWriter json;
} Report;

/* Call report_close whatever this returns. */
carom_status report_open(Report *report, carom_style style, carom_write_fn *write, void *context, Fault *fault);

/* Sends the report unless `status` is a failure, and publishes the outcome. */
carom_status report_close(Report *report, carom_status status, Fault *fault, carom_error *error);
