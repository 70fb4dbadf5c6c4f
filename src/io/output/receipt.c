/* Keeps a resumed run from destroying finished work.
 *
 * Resuming cuts each file back to the checkpoint. That is right for the tail that a crash left, but not for what a run
 * has finished since. To tell them apart, a run that ends leaves a receipt, .NAME.carom, beside each file that a
 * checkpoint may know of. The receipt is gone for as long as the file is being written. */
#include "io/output/run.h"

#include "world/setup_table.h"
#include <stdio.h>
#include <string.h>

/* A later version may add to the end. */
typedef struct {
    uint64_t length, fingerprint; /* Of the finished file. */
    uint64_t scene;               /* See scene_fingerprint. */
    double time, until;           /* Where the run ended, and where it was to end. */
    double every, per_decade;
} Receipt;

static bool name_receipt(const char *path, char name[FILE_PATH_SIZE])
{
    char resolved[FILE_PATH_SIZE];
    if (!file_resolve(path, resolved)) return false;
    const char *base = strrchr(resolved, '/') + 1;
    return snprintf(name, FILE_PATH_SIZE, "%.*s.%s.carom", (int)(base - resolved), resolved, base) < FILE_PATH_SIZE;
}

static bool read_receipt(const char *path, Receipt *receipt)
{
    char name[FILE_PATH_SIZE];
    const Mapping file = name_receipt(path, name) ? mapping_open(name) : (Mapping){0};
    const bool is_whole = file.bytes != NULL && file.length >= sizeof *receipt;
    if (is_whole) memcpy(receipt, file.bytes, sizeof *receipt);
    mapping_close(file);
    return is_whole;
}

static bool add_to_checksum(void *context, const char *bytes, size_t length)
{
    uint32_t *checksum = context;
    *checksum = checksum_update(*checksum, bytes, length);
    return true;
}

/* The same from every checkpoint of one run. */
static uint64_t scene_fingerprint(const carom_world *world)
{
    Setup setup = world->setup;
    setup.until = 0;
    setup.language = LANGUAGE_ENGLISH;
    setup.model = world_first_model(world);
    uint32_t checksum = 0;
    Archive archive = archive_writer(add_to_checksum, &checksum);
    setup_table_write(&archive, &setup);
    archive_double(&archive, &(double){world->time_scale});
    archive_double(&archive, &(double){world->auditor.initial_energy});
    archive_close(&archive);
    return checksum;
}

/* ---- Before a resumed run starts ---- */

static bool is_as_finished(const Channel *channel, const Receipt *receipt)
{
    uint64_t fingerprint;
    if (file_length(channel->path) != receipt->length) return false;
    if (!file_fingerprint(channel->path, receipt->length, &fingerprint) || fingerprint != receipt->fingerprint)
        return false;
    /* A plot or a distribution is empty until the end, so its start cannot show which run wrote it. */
    return channel->length > 0 || receipt->scene == scene_fingerprint(channel->output.world);
}

static bool will_reach(const carom_world *world, const Receipt *receipt)
{
    const double until = world->setup.until;
    if (world->ending != ENDING_NONE) return false;
    return until == receipt->until || (isfinite(until) && until >= lesser(receipt->time, receipt->until));
}

static bool samples_alike(const carom_run *run, const Channel *channel, const Receipt *receipt)
{
    return !channel->output.type->sample ||
           (run->schedule.every == receipt->every && run->schedule.per_decade == receipt->per_decade);
}

Tail receipt_judge_tail(const carom_run *run, const Channel *channel, double *finished_at)
{
    Receipt receipt;
    if (!channel->is_restored || !read_receipt(channel->path, &receipt)) return TAIL_SPARE;
    if (file_length(channel->path) <= channel->length || !channel_wrote(channel, channel->path)) return TAIL_SPARE;
    const double now = carom_world_time(run->world);
    const bool is_known = is_as_finished(channel, &receipt) && receipt.time >= now;
    *finished_at = receipt.time;
    if (is_known && receipt.time == now) return TAIL_SPARE;
    if (receipt.time > now && !will_reach(run->world, &receipt)) return TAIL_BEYOND;
    if (is_known && samples_alike(run, channel, &receipt)) return TAIL_REPEATED;
    return channel->output.type->has_side_files ? TAIL_BEYOND : TAIL_DIFFERENT;
}

/* ---- While a run writes ---- */

bool receipt_withdraw(const Channel *channel)
{
    char name[FILE_PATH_SIZE];
    return name_receipt(channel->path, name) && remove(name) == 0;
}

/* A run does not fail for want of a receipt: its folder may take no new files. */
void receipt_issue(const carom_run *run, const Channel *channel)
{
    const carom_world *world = run->world;
    Receipt receipt = {.length = file_length(channel->path),
                       .scene = scene_fingerprint(world),
                       .time = carom_world_time(world),
                       .until = world->setup.until,
                       .every = run->schedule.every,
                       .per_decade = run->schedule.per_decade};
    char name[FILE_PATH_SIZE];
    File *file;
    Stream stream;
    Fault ignored = {0};
    if (!file_fingerprint(channel->path, receipt.length, &receipt.fingerprint)) return;
    if (!name_receipt(channel->path, name) || file_open(name, FILE_EMPTY, &file, &stream, &ignored) != CAROM_OK) return;
    stream_write(&stream, (const char *)&receipt, sizeof receipt);
    file_close(file, CAROM_OK, &ignored);
}
