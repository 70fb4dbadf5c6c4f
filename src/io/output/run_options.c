/* What may be asked of a run before it starts. */
#include "io/output/run.h"

#include "base/memory.h"
#include "scene/scene.h"
#include <string.h>

static carom_status require_new(const carom_run *run, Fault *fault)
{
    if (run->phase == PHASE_NEW) return CAROM_OK;
    return fail(fault, CAROM_BAD_INPUT, "the run has already started; give its outputs and options before that");
}

static carom_status require_name(const char *path, Fault *fault)
{
    return *path ? CAROM_OK : fail(fault, CAROM_BAD_INPUT, "the name of an output file is empty; give it one");
}

/* A saved output carries on in the file that it wrote, even if that has been moved or copied. */
static bool carries_on(const Channel *saved, const OutputKind *kind, const char *path)
{
    if (!saved->is_restored || saved->is_named || saved->kind != kind) return false;
    if (file_is_gzip(saved->path) != file_is_gzip(path)) return false;
    return channel_wrote(saved, path) || (file_exists(path) && file_same(path, saved->path));
}

static carom_status add_file(carom_run *run, const char *kind_name, const char *path, Fault *fault)
{
    const OutputKind *kind;
    TRY(require_new(run, fault));
    TRY(require_name(path, fault));
    TRY(run_spare_inputs(run, path, fault));
    TRY(output_kind_for_path(kind_name, path, &kind, fault));
    for (Channel *saved = run->channels; saved; saved = saved->next) {
        if (!carries_on(saved, kind, path)) continue;
        saved->is_named = true;
        return channel_set_path(saved, path) ? CAROM_OK : fail_memory(fault);
    }
    Channel *channel = channel_add(run, kind, path);
    if (!channel) return fail_memory(fault);
    channel->is_named = true;
    return CAROM_OK;
}

carom_status carom_run_add_file(carom_run *run, const char *kind, const char *path, carom_error *error)
{
    if (!run || !kind || !path) return refuse_null(__func__, error);
    Fault fault = {.language = run->world->setup.language};
    return fault_publish(&fault, add_file(run, kind, path, &fault), error);
}

carom_status carom_run_add_writer(carom_run *run, const char *kind, const char *format, carom_write_fn *write,
                                  void *context, carom_error *error)
{
    if (!run || !kind || !write) return refuse_null(__func__, error);
    Fault fault = {.language = run->world->setup.language};
    const OutputKind *found;
    carom_status status = require_new(run, &fault);
    if (status == CAROM_OK) status = output_kind_find(kind, format, &found, &fault);
    if (status != CAROM_OK) return fault_publish(&fault, status, error);
    Channel *channel = channel_add(run, found, NULL);
    if (!channel) return fault_publish(&fault, fail_memory(&fault), error);
    channel->write = write;
    channel->context = context;
    return CAROM_OK;
}

static carom_status read_number(const char *key, const char *value, const char *unit, double *number, Fault *fault)
{
    Fault cause = {.language = fault->language};
    const carom_status status = scene_read_number(value, unit, number, &cause);
    return status == CAROM_OK ? CAROM_OK : fail(fault, status, "%s: %s", key, cause.error.message);
}

static carom_status read_positive(const char *key, const char *value, const char *unit, double *result, Fault *fault)
{
    double number;
    TRY(read_number(key, value, unit, &number, fault));
    if (!(number > 0 && isfinite(number)))
        return fail(fault, CAROM_BAD_INPUT, "%s: %s is not positive and finite; give a number above 0", key, value);
    *result = number;
    return CAROM_OK;
}

static carom_status set_per_decade(carom_run *run, const char *value, Fault *fault)
{
    double count;
    TRY(read_number("per_decade", value, NULL, &count, fault));
    if (!(count >= 1 && count <= 1e6) || count != floor(count))
        return fail(fault, CAROM_BAD_INPUT, "%s is no count of samples per decade; give a whole number such as 10",
                    value);
    run->schedule.per_decade = count;
    return CAROM_OK;
}

static carom_status set_minutes(carom_run *run, const char *value, Fault *fault)
{
    /* A unit would turn it into seconds. */
    if (value[strspn(value, "0123456789.,eE+-*/ ")] != '\0')
        return fail(fault, CAROM_BAD_INPUT, "'%s' is no number of minutes; give a plain one such as 30", value);
    return read_positive("save_minutes", value, NULL, &run->saver.minutes, fault);
}

static carom_status set_until(carom_run *run, const char *value, Fault *fault)
{
    double until;
    TRY(read_number("until", value, "s", &until, fault));
    const double now = carom_world_time(run->world);
    if (!isfinite(until) || (until < now && until < run->world->setup.until))
        return fail(fault, CAROM_BAD_INPUT, "the run is already at t = %.6g s and cannot end at %s; give a later time",
                    now, value);
    world_set_until(run->world, until);
    if (run->world->ending != ENDING_NONE && until > now)
        journal_warn(&run->world->journal, "the run met its `stop` at t = %.6g s, so a later end time changes nothing",
                     now);
    return CAROM_OK;
}

static carom_status set_checkpoint(carom_run *run, const char *path, Fault *fault)
{
    TRY(require_name(path, fault));
    TRY(file_spare_inputs(path, run->world->setup.input_paths, run->world->setup.input_path_count, fault));
    char *copy = duplicate_text(path);
    if (!copy) return fail_memory(fault);
    release(run->saver.path);
    run->saver.path = copy;
    return CAROM_OK;
}

static carom_status set_option(carom_run *run, const char *key, const char *value, Fault *fault)
{
    TRY(require_new(run, fault));
    if (strcmp(key, "every") == 0) return read_positive(key, value, "s", &run->schedule.every, fault);
    if (strcmp(key, "per_decade") == 0) return set_per_decade(run, value, fault);
    if (strcmp(key, "until") == 0) return set_until(run, value, fault);
    if (strcmp(key, "save") == 0) return set_checkpoint(run, value, fault);
    const bool is_every = strcmp(key, "save_every") == 0;
    if (!is_every && strcmp(key, "save_minutes") != 0)
        return fail(fault, CAROM_BAD_INPUT, "a run has no option '%s'; use one such as every or save", key);
    if (!run->saver.path && !run->resumed_from)
        return fail(fault, CAROM_BAD_INPUT, "there is nowhere to save; name a checkpoint file with --save");
    TRY(is_every ? read_positive(key, value, "s", &run->saver.every, fault) : set_minutes(run, value, fault));
    return run->saver.path ? CAROM_OK : set_checkpoint(run, run->resumed_from, fault);
}

carom_status carom_run_set(carom_run *run, const char *key, const char *value, carom_error *error)
{
    if (!run || !key || !value) return refuse_null(__func__, error);
    Fault fault = {.language = run->world->setup.language};
    return fault_publish(&fault, set_option(run, key, value, &fault), error);
}

const char *carom_run_checkpoint(const carom_run *run)
{
    return run ? run->saver.path : NULL;
}
