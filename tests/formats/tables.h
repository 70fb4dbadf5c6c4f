/* Reading body files from memory in tests. The file is called "file" in messages. */
#pragma once

#include "io/formats/body_file.h"
#include "support/check.h"

/* Each fails the test if the text is refused. The caller releases the table. */
BodyTable table_from(const char *text);
BodyTable table_from_bytes(const char *bytes, size_t length, int64_t frame, RowShare share);

/* Fails the test unless the text is refused at `line`, with `cause` in the message. */
void expect_refusal(const char *text, int line, const char *cause);
void expect_frame_refusal(const char *text, int64_t frame, int line, const char *cause);

#define assert_values(got, ...) \
    check_values((got), (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})), __FILE__, __LINE__)
void check_values(const double *got, const double *wanted, size_t count, const char *file, int line);

void assert_same_tables(const BodyTable *a, const BodyTable *b);

static inline const char *name_in_row(const BodyTable *table, size_t row)
{
    return table->name_bytes + table->name_offsets[row];
}
