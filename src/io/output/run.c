/* Takes a world to its end, feeding its outputs and saving on the way. */
#include "io/output/run.h"

#include "base/clock.h"
#include "base/memory.h"

static const double DEFAULT_SAVE_MINUTES = 10, MOST_SAMPLES = 1e9;

carom_status carom_run_create(carom_world *world, carom_run **run, carom_error *error)
{
    if (!world || !run) return refuse_null(__func__, error);
    Fault fault = {.language = world->setup.language};
    *run = allocate(1, sizeof **run);
    if (!*run) return fault_publish(&fault, fail_memory(&fault), error);
    **run = (carom_run){.world = world, .sample_time = INFINITY, .saver.minutes = DEFAULT_SAVE_MINUTES};
    return CAROM_OK;
}

static void remove_channels(carom_run *run)
{
    if (run->channels) run->world->has_open_outputs = false;
    while (run->channels) channel_remove(run, run->channels);
}

void carom_run_destroy(carom_run *run)
{
    if (!run) return;
    remove_channels(run);
    release(run->saver.path);
    release(run->resumed_from);
    release(run->saved_in);
    release(run);
}

/* Explanations cost much, and a report holds only those of the first events. */
static void choose_recording(carom_run *run)
{
    carom_recording recording = CAROM_RECORD_NONE;
    for (const Channel *channel = run->channels; channel; channel = channel->next) {
        if (channel->output.type->event) recording = CAROM_RECORD_EVENTS;
        if (channel->kind->type->impulse && run->world->setup.measure.stress)
            run->world->journal.impacts.is_listed = true;
    }
    if (run->own_recording == CAROM_RECORD_EXPLANATIONS && !run->world->journal.history_cut)
        recording = CAROM_RECORD_EXPLANATIONS;
    carom_world_record(run->world, recording);
}

static bool pauses_at_events(const carom_run *run)
{
    for (const Channel *channel = run->channels; channel; channel = channel->next) {
        const Output *output = &channel->output;
        if (output->type->pauses_at_events && output->type->pauses_at_events(output)) return true;
    }
    return false;
}

/* Such a run would only fill the disk. */
static carom_status check_interval(const carom_run *run, Fault *fault)
{
    const carom_world *world = run->world;
    const double every = run->schedule.every, span = lesser(world->time_scale, world->setup.until);
    if (run->schedule.per_decade > 0 || every == 0 || every * MOST_SAMPLES > span) return CAROM_OK;
    return fail(fault, CAROM_BAD_INPUT,
                "a sample every %g s makes over a billion in the first %.3g s; give a longer interval, or --per-decade",
                every, span);
}

static carom_status plan_samples(carom_run *run, Fault *fault)
{
    bool any = false;
    for (const Channel *channel = run->channels; channel; channel = channel->next)
        any |= channel->output.type->sample != NULL;
    if (!any) {
        run->sample_time = INFINITY;
        return CAROM_OK;
    }
    TRY(check_interval(run, fault));
    TRY(schedule_plan(&run->schedule, run->world, fault));
    /* A resumed run may have been saved just before a sample that was already due. */
    const double now = carom_world_time(run->world);
    if (!(run->sample_time <= now)) run->sample_time = schedule_next(&run->schedule, now);
    return CAROM_OK;
}

static carom_status start(carom_run *run, Fault *fault)
{
    run->own_recording = run->world->journal.recording;
    TRY(channels_open(run, fault));
    TRY(saver_probe(&run->saver, fault));
    TRY(plan_samples(run, fault));
    run->world->has_open_outputs = run->channels != NULL;
    TRY(channels_begin(run, fault));
    TRY(channels_sample(run, SAMPLE_FIRST, fault));
    run->phase = PHASE_RUNNING;
    run->saver.saved_at = clock_seconds();
    return run->saver.path && run->saver.every > 0 ? run_save(run, fault) : CAROM_OK;
}

/* Some milliseconds of work, or less if a sample falls due. */
static carom_status work(carom_run *run, Fault *fault)
{
    carom_world *world = run->world;
    bool done;
    choose_recording(run);
    const Target target = {.time = run->sample_time, .pauses_at_events = pauses_at_events(run)};
    const carom_status status = world_work(world, &target, &done, fault);
    if (status != CAROM_OK) {
        channels_take_events(run, &(Fault){0});
        return status;
    }
    TRY(channels_take_events(run, fault));
    const bool has_ended = done && world->ending != ENDING_NONE;
    const double now = carom_world_time(world);
    if (done && (!has_ended || now >= run->sample_time)) {
        TRY(channels_sample(run, SAMPLE_REGULAR, fault));
        run->sample_time = schedule_next(&run->schedule, greater(now, run->sample_time));
    }
    if (has_ended) run->phase = PHASE_ENDED;
    return !has_ended && saver_is_due(&run->saver, now) ? run_save(run, fault) : CAROM_OK;
}

static carom_status advance(carom_run *run, Fault *fault)
{
    if (run->phase == PHASE_NEW) TRY(start(run, fault));
    while (run->phase == PHASE_RUNNING) {
        TRY(work(run, fault));
        if (run->phase == PHASE_RUNNING) TRY(world_ask_monitor(run->world, world_progress(run->world), fault));
    }
    return CAROM_OK;
}

/* So that the result tells of a failed output too. */
static void note_failure(carom_world *world, const Fault *fault)
{
    if (world->ending == ENDING_FAILURE) return;
    world->ending = ENDING_FAILURE;
    world->failure = fault->error;
}

carom_status carom_run_advance(carom_run *run, carom_error *error)
{
    if (!run) return refuse_null(__func__, error);
    Fault fault = {.language = run->world->setup.language};
    const carom_status status = advance(run, &fault);
    if (status == CAROM_OK || status == CAROM_PAUSED) return fault_publish(&fault, status, error);
    if (status != CAROM_BAD_INPUT) note_failure(run->world, &fault);
    if (run->phase == PHASE_NEW) remove_channels(run);
    run->phase = run->phase == PHASE_NEW ? PHASE_FINISHED : PHASE_ENDED;
    return fault_publish(&fault, status, error);
}

/* The checkpoint comes first, so that a resumed run cuts away what only an ending writes.
 * A failed run is not saved, since its last checkpoint is worth more. One that could not begin a stage is still sound.
 */
static carom_status finish(carom_run *run, Fault *fault)
{
    carom_world *world = run->world;
    if (run->phase == PHASE_RUNNING && world->ending == ENDING_NONE) world->ending = ENDING_SIGNAL;
    carom_world_record(world, run->own_recording);
    if (!run->saver.path || (world->ending == ENDING_FAILURE && !protocol_is_blocked(&world->protocol)))
        return channels_end(run, fault);
    const carom_status saved = run_save(run, fault);
    const carom_status ended = channels_end(run, saved == CAROM_OK ? fault : &(Fault){0});
    return saved == CAROM_OK ? ended : saved;
}

carom_status carom_run_finish(carom_run *run, carom_error *error)
{
    if (!run) return refuse_null(__func__, error);
    if (run->phase == PHASE_FINISHED) return CAROM_OK;
    Fault fault = {.language = run->world->setup.language};
    carom_status status = run->phase == PHASE_NEW ? start(run, &fault) : CAROM_OK;
    if (status == CAROM_OK) status = finish(run, &fault);
    if (status != CAROM_OK && status != CAROM_BAD_INPUT) note_failure(run->world, &fault);
    remove_channels(run);
    run->phase = PHASE_FINISHED;
    return fault_publish(&fault, status, error);
}
