/* While a sweep's output is incomplete, a small file beside it holds the sweep's fingerprint. */
#include "io/formats/input_file.h"
#include "io/output/output.h"
#include "study/sweep.h"
#include <stdio.h>

static const size_t largest_table = (size_t)1 << 30;

static bool name_marker(const char *path, char marker[FILE_PATH_SIZE])
{
    return snprintf(marker, FILE_PATH_SIZE, "%s.unfinished", path) < FILE_PATH_SIZE;
}

void sweep_file_complete(const char *path)
{
    char marker[FILE_PATH_SIZE];
    if (name_marker(path, marker)) remove(marker);
}

/* Takes whole rows for as long as they are the ones that are due; a kill may have left half a line. */
static void take_over_rows(Sweep *sweep, Span rest)
{
    Text keys = {0};
    if (span_length(rest) < sweep->table.length || memcmp(rest.start, sweep->table.bytes, sweep->table.length) != 0)
        return;
    rest.start += sweep->table.length;
    while (span_holds(rest, '\n') && sweep->runs_done < sweep->grid.run_count) {
        const Span row = span_take_until(&rest, '\n');
        text_clear(&keys);
        sweep_write_keys(sweep, sweep->runs_done, &keys);
        if (span_length(row) <= keys.length || memcmp(row.start, text_string(&keys), keys.length) != 0) break;
        text_append(&sweep->table, row.start, span_length(row) + 1);
        sweep->runs_done += sweep->replicas;
    }
    sweep->table.failed |= keys.failed;
    text_release(&keys);
}

static carom_status continue_from(Sweep *sweep, const char *path, const char *marker, const char *note, Fault *fault)
{
    Text found = {0};
    carom_status status = input_file_read_text(marker, (Place){0}, FILE_PATH_SIZE, &found, fault);
    if (status == CAROM_OK && strcmp(text_string(&found), note) != 0) {
        status = fail(fault, CAROM_BAD_INPUT,
                      "'%s' holds part of a different sweep; name another output, or delete '%s' to start afresh", path,
                      marker);
    }
    text_clear(&found);
    if (status == CAROM_OK) status = input_file_read_text(path, (Place){0}, largest_table, &found, fault);
    if (status == CAROM_OK) take_over_rows(sweep, (Span){text_string(&found), text_string(&found) + found.length});
    text_release(&found);
    return status == CAROM_OK && sweep->table.failed ? fail_memory(fault) : status;
}

static carom_status write_marker(const char *marker, const char *note, Fault *fault)
{
    File *file;
    Stream stream;
    TRY(file_open(marker, FILE_REPLACE, &file, &stream, fault));
    stream_string(&stream, note);
    return file_close(file, CAROM_OK, fault);
}

static carom_status check_format(const char *path, Fault *fault)
{
    char extension[FILE_EXTENSION_SIZE];
    file_extension(path, extension);
    if (strcmp(extension, "csv") == 0 || extension_is_neutral(extension)) return CAROM_OK;
    return fail(fault, CAROM_BAD_INPUT,
                "a sweep's table is CSV and not '.%s'; end its name in .csv, or print it with --json", extension);
}

carom_status sweep_file_open(Sweep *sweep, const char *path, File **file, Stream *stream, Fault *fault)
{
    char marker[FILE_PATH_SIZE], note[96];
    snprintf(note, sizeof note, "Run the same carom sweep again to finish it. %08x\n", (unsigned)sweep->fingerprint);
    TRY(study_spare_inputs(sweep->study, &sweep->setup, path, fault));
    TRY(check_format(path, fault));
    const bool can_continue = name_marker(path, marker) && !file_is_gzip(path);
    if (can_continue && file_exists(marker) && file_exists(path)) TRY(continue_from(sweep, path, marker, note, fault));

    TRY(file_open(path, FILE_KEEP, file, stream, fault));
    TRY(file_cut(*file, sweep->runs_done > 0 ? sweep->table.length : 0, fault));
    if (sweep->runs_done > 0) {
        journal_warn(&sweep->study->journal, "went on from the %zu runs that '%s' already held", sweep->runs_done,
                     path);
        return CAROM_OK;
    }
    stream_text(stream, &sweep->table);
    return can_continue && file_is_regular(*file) ? write_marker(marker, note, fault) : CAROM_OK;
}
