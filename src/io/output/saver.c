/* Checkpoint files: a world, with a note of how far its run and each of its output files had got. */
#include "io/output/run.h"

#include "base/clock.h"
#include "base/memory.h"
#include "io/formats/input_file.h"
#include "io/output/shared_io.h"
#include "scene/make_world.h"
#include <string.h>

enum { NOTE_VERSION = 4 };

/* The run goes on for at least this many times as long as the last save took, so that saving cannot swamp it. */
enum { WORK_PER_SAVE = 4 };

/* Returns the note's version. */
static int transfer_options(Archive *archive, carom_run *run)
{
    const int version = archive_choice(archive, NOTE_VERSION, NOTE_VERSION + 1);
    archive_require(archive, version > 0);
    schedule_transfer(archive, &run->schedule);
    archive_double(archive, &run->sample_time);
    archive_double(archive, &run->saver.every);
    archive_double(archive, &run->saver.minutes);
    archive_require(archive, run->saver.every >= 0 && isfinite(run->saver.every) && run->saver.minutes > 0);
    return version;
}

static void transfer_channel(Archive *archive, Channel *channel)
{
    Output *output = &channel->output;
    archive_u64(archive, &channel->length);
    archive_u64(archive, &channel->fingerprint);
    archive_double(archive, &channel->sampled_time);
    archive_u64(archive, &channel->sampled_collisions);
    archive_u64(archive, &output->samples);
    if (output->type->transfer) output->type->transfer(archive, output);
}

/* The absolute folder of a file, ending in its slash, or "" if there is none. */
static void folder_of(const char *path, char folder[FILE_PATH_SIZE])
{
    char *end = file_resolve(path, folder) ? strrchr(folder, '/') + 1 : folder;
    *end = '\0';
}

/* ---- Saving ---- */

static bool is_saved(const Channel *channel)
{
    return channel->file && file_is_regular(channel->file);
}

static void save_text(Archive *archive, const char *text)
{
    archive_text(archive, (char **)&text);
}

static bool write_note(carom_run *run, Text *note)
{
    Archive archive = archive_writer(text_write, note);
    size_t count = 0;
    for (const Channel *channel = run->channels; channel; channel = channel->next) count += is_saved(channel);
    char path[FILE_PATH_SIZE] = "";
    if (count > 0) folder_of(run->saver.path, path);
    transfer_options(&archive, run);
    save_text(&archive, path);
    archive_count(&archive, &count, 1);
    for (Channel *channel = run->channels; channel; channel = channel->next) {
        if (!is_saved(channel)) continue;
        save_text(&archive, channel->kind->kind);
        save_text(&archive, channel->kind->format);
        save_text(&archive, file_resolve(channel->path, path) ? path : channel->path);
        transfer_channel(&archive, channel);
    }
    archive_close(&archive);
    return archive_good(&archive);
}

static carom_status write_checkpoint(carom_run *run, Attachment note, Fault *fault)
{
    File *file;
    Stream stream;
    TRY(file_open(run->saver.path, FILE_REPLACE, &file, &stream, fault));
    const SharedIo *shared = run->world->shared_io;
    const carom_status status = shared ? shared->save(run->world, note, &stream, fault)
                                       : checkpoint_save(run->world, note, stream.write, stream.context, fault);
    /* The file knows the cause better. */
    if (status == CAROM_OUTPUT_FAILED) file_flush(file, fault);
    return file_close(file, status, fault);
}

/* The outputs reach the disk before the checkpoint that counts on them. */
carom_status run_save(carom_run *run, Fault *fault)
{
    Saver *saver = &run->saver;
    const double started = clock_seconds();
    for (Channel *channel = run->channels; channel; channel = channel->next) {
        if (!is_saved(channel)) continue;
        TRY(file_mark(channel->file, &channel->length, fault));
        file_fingerprint(channel->path, channel->length, &channel->fingerprint);
    }
    Text note = {0};
    const carom_status status = write_note(run, &note)
                                    ? write_checkpoint(run, (Attachment){note.bytes, note.length}, fault)
                                    : fail_memory(fault);
    text_release(&note);
    saver->saved_at = clock_seconds();
    saver->save_took = saver->saved_at - started;
    if (saver->every > 0) saver->due_time = schedule_next(&(Schedule){saver->every, 0}, carom_world_time(run->world));
    return status;
}

bool saver_is_due(const Saver *saver, double time)
{
    if (!saver->path) return false;
    const double since = clock_seconds() - saver->saved_at;
    if (since < WORK_PER_SAVE * saver->save_took) return false;
    return since >= saver->minutes * 60 || (saver->every > 0 && time >= saver->due_time);
}

carom_status saver_probe(const Saver *saver, Fault *fault)
{
    if (!saver->path) return CAROM_OK;
    File *file;
    Stream stream;
    TRY(file_open(saver->path, FILE_REPLACE, &file, &stream, fault));
    file_close(file, CAROM_PAUSED, fault);
    return CAROM_OK;
}

/* ---- Resuming ---- */

/* An output in or under the checkpoint's folder is first looked for there, since the folder may have moved. */
static bool follow_folder(Channel *channel, const char *old_folder, const char *checkpoint)
{
    const size_t shared = strlen(old_folder);
    if (strncmp(channel->path, old_folder, shared) != 0) return true;
    char folder[FILE_PATH_SIZE];
    folder_of(checkpoint, folder);
    Text moved = {0};
    text_format(&moved, "%s%s", folder, channel->path + shared);
    const bool had_memory = !moved.failed && (!file_exists(moved.bytes) || channel_set_path(channel, moved.bytes));
    text_release(&moved);
    return had_memory;
}

static void load_channel(Archive *archive, carom_run *run, const char *old_folder, int version)
{
    enum { KIND, FORMAT, PATH, TEXT_COUNT };
    char *texts[TEXT_COUNT] = {0};
    for (int k = 0; k < TEXT_COUNT; k++) {
        archive_text(archive, &texts[k]);
        archive_require(archive, texts[k] && *texts[k]);
    }
    const OutputKind *kind;
    if (archive_good(archive) &&
        archive_require(archive, output_kind_find(texts[KIND], texts[FORMAT], &kind, &(Fault){0}) == CAROM_OK)) {
        Channel *channel = channel_add(run, kind, texts[PATH]);
        if (archive_allocated(archive, channel && follow_folder(channel, old_folder, run->resumed_from))) {
            channel->is_restored = true;
            channel->output.note_version = version;
            transfer_channel(archive, channel);
        }
    }
    for (int k = 0; k < TEXT_COUNT; k++) release(texts[k]);
}

static carom_status read_note(carom_run *run, Attachment note, Fault *fault)
{
    if (note.length == 0) return CAROM_OK;
    Archive archive = archive_reader(note.bytes, note.length);
    size_t count = 0;
    const int version = transfer_options(&archive, run);
    archive_text(&archive, &run->saved_in);
    archive_count(&archive, &count, 1);
    for (size_t k = 0; k < count && archive_good(&archive); k++)
        load_channel(&archive, run, run->saved_in ? run->saved_in : "", version);
    if (archive.state == ARCHIVE_NO_MEMORY) return fail_memory(fault);
    if (archive_good(&archive)) return CAROM_OK;
    return refuse(fault, (Place){run->resumed_from, 0, 0},
                  "the checkpoint's record of its outputs is corrupt or from a newer version; use another checkpoint");
}

/* The checkpoint of a run that had ended is a result, and is left as it is unless the run saved on a schedule. */
static bool saves_again(const carom_run *run)
{
    return strcmp(run->resumed_from, "-") != 0 && (run->world->ending == ENDING_NONE || run->saver.every > 0);
}

carom_status run_take_up(carom_world *world, const char *path, Attachment note, carom_run **run, Fault *fault)
{
    TRY(carom_run_create(world, run, &fault->error));
    (*run)->resumed_from = duplicate_text(path);
    if (!(*run)->resumed_from) return fail_memory(fault);
    TRY(read_note(*run, note, fault));
    return saves_again(*run) ? carom_run_set(*run, "save", path, &fault->error) : CAROM_OK;
}

carom_status run_settle_resumed(carom_status status, const Language *language, carom_world **world, carom_run **run)
{
    if (status == CAROM_OK) {
        if (language) (*world)->setup.language = (*world)->journal.explanation.language = *language;
        return CAROM_OK;
    }
    carom_run_destroy(*run);
    carom_world_destroy(*world);
    *world = NULL;
    *run = NULL;
    return status;
}

/* A plain checkpoint is read in place. One that is compressed or comes through a pipe is read into memory first. */
static carom_status resume(const char *path, carom_world **world, carom_run **run, Fault *fault)
{
    const Mapping file = strcmp(path, "-") != 0 ? mapping_open(path) : (Mapping){0};
    Text bytes = {0};
    Attachment note;
    carom_status status;
    if (file.bytes != NULL && checkpoint_is_signed(file.bytes, file.length)) {
        status = checkpoint_restore_mapped(file, path, world, &note, fault);
    } else {
        status = input_file_read_bytes(path, SIZE_MAX, checkpoint_is_signed, &bytes, fault);
        if (status == CAROM_OK) status = checkpoint_restore(bytes.bytes, bytes.length, path, world, &note, fault);
    }
    if (status == CAROM_OK) status = make_pending_fills(world, fault);
    if (status == CAROM_OK) status = run_take_up(*world, path, note, run, fault);
    text_release(&bytes);
    mapping_close(file);
    return status;
}

carom_status carom_run_resume(const char *path, const char *language, carom_world **world, carom_run **run,
                              carom_error *error)
{
    if (!path || !world || !run) return refuse_null(__func__, error);
    *world = NULL;
    *run = NULL;
    Fault fault = {.language = language && strcmp(language, "es") == 0 ? LANGUAGE_SPANISH : LANGUAGE_ENGLISH};
    const carom_status status = resume(path, world, run, &fault);
    return fault_publish(&fault, run_settle_resumed(status, language ? &fault.language : NULL, world, run), error);
}
