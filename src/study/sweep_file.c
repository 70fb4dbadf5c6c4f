/* While a sweep's output is incomplete, a small file beside it holds the sweep's fingerprint, and a copy is kept
 * of whatever the output replaced. */
#include "io/formats/input_file.h"
#include "io/output/output.h"
#include "study/sweep.h"
#include <stdio.h>

static const size_t largest_table = (size_t)1 << 30;
static const char MARKER_OPENING[] = "Run the same carom sweep again to finish it. ";
enum { FIRST_RELEASE_DIGITS = 8 };

static bool name_marker(const char *path, char marker[FILE_PATH_SIZE])
{
    return snprintf(marker, FILE_PATH_SIZE, "%s.unfinished", path) < FILE_PATH_SIZE;
}

static carom_status replace_file(const char *path, const char *text, Fault *fault)
{
    File *file;
    Stream stream;
    TRY(file_open(path, FILE_REPLACE, &file, &stream, fault));
    stream_string(&stream, text);
    return file_close(file, CAROM_OK, fault);
}

static carom_status refuse_other_sweep(const char *path, const char *marker, Fault *fault)
{
    return fail(fault, CAROM_BAD_INPUT,
                "'%s' holds part of a different sweep; name another output, or delete '%s' to start afresh", path,
                marker);
}

/* The fingerprint of 1.0.0 was made of the bytes of its engines, and cannot be found again. */
static bool is_of_first_release(const Text *marker)
{
    const size_t opening = strlen(MARKER_OPENING);
    return marker->length == opening + FIRST_RELEASE_DIGITS + 1 && memcmp(marker->bytes, MARKER_OPENING, opening) == 0;
}

static carom_status keep_copy(Sweep *sweep, const char *path, Fault *fault)
{
    return sweep->kept_copy == NULL ? file_keep_copy(path, &sweep->kept_copy, fault) : CAROM_OK;
}

/* Leaves the file with the sweep's table at its start, if any rows were taken over. */
static carom_status take_over(Sweep *sweep, const char *path, const char *marker, bool is_proven, Text *held,
                              Fault *fault)
{
    TRY(input_file_read_text(path, (Place){0}, largest_table, held, fault));
    const bool all_fit = sweep_take_over_rows(sweep, (Span){text_string(held), text_string(held) + held->length});
    const Text *table = &sweep->table;
    if (table->failed) return fail_memory(fault);
    if (!all_fit && !is_proven) return refuse_other_sweep(path, marker, fault);
    if (!all_fit) TRY(keep_copy(sweep, path, fault));
    if (sweep->runs_done == 0) return CAROM_OK;
    Journal *journal = &sweep->study->journal;
    journal_warn(journal, "went on from the %zu runs that '%s' already held", sweep->runs_done, path);
    if (!is_proven)
        journal_warn(journal, "Carom 1.0.0 began this sweep, so only its columns and varied values could be checked; "
                              "if the scene has changed since, run the sweep again");
    const bool is_in_place = held->length >= table->length && memcmp(held->bytes, table->bytes, table->length) == 0;
    return is_in_place ? CAROM_OK : replace_file(path, table->bytes, fault);
}

static carom_status continue_from(Sweep *sweep, const char *path, const char *marker, const char *note, Fault *fault)
{
    Text found = {0};
    carom_status status = input_file_read_text(marker, (Place){0}, FILE_PATH_SIZE, &found, fault);
    const bool is_proven = strcmp(text_string(&found), note) == 0;
    if (status == CAROM_OK && !is_proven && !is_of_first_release(&found))
        status = refuse_other_sweep(path, marker, fault);
    text_clear(&found);
    if (status == CAROM_OK) status = take_over(sweep, path, marker, is_proven, &found, fault);
    text_release(&found);
    return status;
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
    TRY(study_spare_inputs(sweep->study, &sweep->setup, path, fault));
    TRY(check_format(path, fault));
    snprintf(note, sizeof note, "%s%016llx\n", MARKER_OPENING, (unsigned long long)sweep_fingerprint(sweep));
    const bool can_continue = name_marker(path, marker) && !file_is_gzip(path);
    if (can_continue && file_exists(marker) && file_exists(path))
        TRY(continue_from(sweep, path, marker, note, fault));
    else if (file_length(path) > 0)
        TRY(keep_copy(sweep, path, fault));

    TRY(file_open(path, FILE_KEEP, file, stream, fault));
    TRY(file_cut(*file, sweep->runs_done > 0 ? sweep->table.length : 0, fault));
    if (sweep->runs_done == 0) stream_text(stream, &sweep->table);
    return can_continue && file_is_regular(*file) ? replace_file(marker, note, fault) : CAROM_OK;
}

void sweep_file_settle(Sweep *sweep, const char *path, bool is_complete)
{
    char marker[FILE_PATH_SIZE];
    if (is_complete && name_marker(path, marker)) remove(marker);
    if (sweep->kept_copy == NULL) return;
    if (is_complete)
        remove(sweep->kept_copy);
    else
        journal_warn(&sweep->study->journal, "what %s held before is kept as %s", path, sweep->kept_copy);
}
