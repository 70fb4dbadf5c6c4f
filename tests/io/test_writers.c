/* Streams, JSON, CSV cells and tables. */
#include "io/csv.h"
#include "io/json.h"
#include "io/report/table.h"
#include "support/check.h"
#include <math.h>

typedef struct {
    Text text;
    Stream stream;
} Capture;

static Stream *capture(Capture *captured)
{
    captured->text = (Text){0};
    assert_true(stream_open(&captured->stream, text_write, &captured->text));
    return &captured->stream;
}

static void assert_text(Text *text, const char *wanted)
{
    assert_string_equal(text_string(text), wanted);
    text_release(text);
}

static void assert_captured(Capture *captured, const char *wanted)
{
    assert_int_equal(stream_close(&captured->stream, CAROM_OK, &(Fault){0}), CAROM_OK);
    assert_text(&captured->text, wanted);
}

TEST(a_stream_keeps_its_bytes_across_flushes)
{
    Capture captured;
    Stream *stream = capture(&captured);
    Text wanted = {0};
    for (int k = -20000; k < 20000; k++) {
        stream_integer(stream, k);
        stream_char(stream, ' ');
        stream_number(stream, k + 0.5);
        stream_string(stream, "; ");
        text_format(&wanted, "%d %.1f; ", k, k + 0.5);
    }
    stream_integer(stream, INT64_MIN);
    text_format(&wanted, "-9223372036854775808");
    assert_captured(&captured, text_string(&wanted));
    text_release(&wanted);
}

static bool refuse_and_count(void *calls, const char *bytes, size_t length)
{
    (void)bytes, (void)length;
    ++*(int *)calls;
    return false;
}

TEST(a_stream_writes_no_more_after_a_failure)
{
    int calls = 0;
    Stream stream;
    assert_true(stream_open(&stream, refuse_and_count, &calls));
    for (int k = 0; k < 3 * STREAM_BUFFER_SIZE; k++) stream_char(&stream, 'x');
    assert_int_equal(stream_close(&stream, CAROM_OK, &(Fault){0}), CAROM_OUTPUT_FAILED);
    assert_int_equal(calls, 1);
}

TEST(json_nests_and_has_null_for_what_is_missing)
{
    Capture captured;
    JsonWriter json = json_writer(capture(&captured));
    Emitter *emitter = &json.emitter;
    emit_object(emitter, NULL);
    emit_list(emitter, "items");
    emit_object(emitter, "ignored");
    emit_vector(emitter, "v", (double[]){0.1, INFINITY, NAN}, 3);
    emit_text(emitter, "t", NULL);
    emit_end(emitter);
    emit_end(emitter);
    emit_vector(emitter, "none", NULL, 0);
    emit_flag(emitter, "yes", true);
    emit_end(emitter);
    assert_captured(&captured, "{\n  \"items\": [\n    {\"v\": [0.1, null, null], \"t\": null}\n  ],\n"
                               "  \"none\": [],\n  \"yes\": true\n}\n");
}

TEST(json_escapes_text_and_mends_bad_utf8)
{
    Capture captured;
    JsonWriter json = json_writer(capture(&captured));
    emit_text(&json.emitter, NULL, "\"\\\n\x01 ñ€😀 \xF1o \xED\xA0\x80 \xE2\x82");
    assert_captured(&captured, "\"\\\"\\\\\\n\\u0001 ñ€😀 \\ufffdo \\ufffd\\ufffd\\ufffd \\ufffd\\ufffd\"");
}

TEST(a_csv_cell_is_quoted_and_never_a_formula)
{
    static const char *const cases[][2] = {
        {"A", "A"},        {"", ""},          {"-3", "-3"},  {"a,b", "\"a,b\""},  {"a\"b", "\"a\"\"b\""},
        {"=1+1", "'=1+1"}, {"-2+3", "'-2+3"}, {"@x", "'@x"}, {" =1", "\"' =1\""}, {"a;=1", "\"a;=1\""},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        Capture captured;
        csv_text(capture(&captured), cases[k][0]);
        assert_captured(&captured, cases[k][1]);
    }
}

TEST(a_table_lines_up_points_and_drops_empty_columns)
{
    Table table = {.alignment = "ldd", .has_heading = true};
    text_format(&table.cells, "Name\tUnused (J)\tSpeed (m/s)\n");
    const double speeds[] = {-12.5, 0.125, 1e-20};
    for (size_t k = 0; k < COUNT_OF(speeds); k++) {
        table_name(&table, k == 0 ? "ñ\tú" : "b");
        table_skip(&table, 1);
        table_quantity(&table, speeds[k], 12.5);
        table_end_row(&table);
    }
    Text text = {0};
    table_finish(&table, &text);
    assert_text(&text, "  Name   Speed\n"
                       "         (m/s)\n"
                       "  ────  ───────\n"
                       "  ñ ú   -12.5\n"
                       "  b       0.125\n"
                       "  b       0\n");
}

TEST(counts_are_grouped)
{
    Text text = {0};
    text_count(&text, 1000);
    text_format(&text, "|");
    text_count(&text, 31415926);
    assert_text(&text, "1000|31 415 926");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_keeps_its_bytes_across_flushes),
        cmocka_unit_test(a_stream_writes_no_more_after_a_failure),
        cmocka_unit_test(json_nests_and_has_null_for_what_is_missing),
        cmocka_unit_test(json_escapes_text_and_mends_bad_utf8),
        cmocka_unit_test(a_csv_cell_is_quoted_and_never_a_formula),
        cmocka_unit_test(a_table_lines_up_points_and_drops_empty_columns),
        cmocka_unit_test(counts_are_grouped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
