/* The files that the lab offers, from the command line's own writers. A run that fails gives its results so far. */
#include "base/memory.h"
#include "io/formats/trajectory.h"
#include "io/output/logs.h"
#include "io/web/exports.h"
#include <string.h>

enum { SERIES_INTERVALS = 500 };

/* Takes the world to `time` or to its end, and gives the output its events on the way. */
static carom_status feed_events(Output *output, double time, Fault *fault)
{
    carom_world *world = output->world;
    for (bool done = false; !done && output->stream.status == CAROM_OK;) {
        if (world_work(world, &(Target){.time = time}, &done, fault) != CAROM_OK) done = true;
        for (const carom_event *event; (event = carom_world_poll_event(world));)
            TRY(output->type->event(output, event, fault));
    }
    return CAROM_OK;
}

static carom_status feed(Output *output, Fault *fault)
{
    const OutputType *type = output->type;
    carom_world *world = output->world;
    carom_world_record(world, type->event ? CAROM_RECORD_EVENTS : CAROM_RECORD_NONE);
    TRY(type->begin(output, fault));
    for (; type->sample && output->samples <= SERIES_INTERVALS; output->samples++) {
        const double time = world->setup.until * ((double)output->samples / SERIES_INTERVALS);
        if (output->samples > 0 && (world->ending != ENDING_NONE || carom_world_time(world) >= time)) continue;
        if (output->samples > 0) TRY(feed_events(output, time, fault));
        TRY(type->sample(output, fault));
    }
    TRY(feed_events(output, INFINITY, fault));
    return type->end ? type->end(output, fault) : CAROM_OK;
}

static carom_status write_log(carom_world *world, const OutputType *type, Fault *fault)
{
    Output output = {.type = type, .world = world, .state = allocate(1, type->state_size)};
    const bool is_ready = output.state && stream_open(&output.stream, answer, NULL);
    const carom_status status = is_ready ? feed(&output, fault) : fail_memory(fault);
    if (output.state && type->release) type->release(&output);
    release(output.state);
    return stream_close(&output.stream, status, fault);
}

static carom_status write_bodies(carom_world *world, Fault *fault)
{
    Stream stream;
    if (!stream_open(&stream, answer, NULL)) return fail_memory(fault);
    trajectory_put_frame(&stream, &csv_frames, world, 0);
    return stream_close(&stream, CAROM_OK, fault);
}

static carom_status write_run(carom_world *world, const char *what, Fault *fault)
{
    if (strcmp(what, "events") == 0) return write_log(world, &events_output, fault);
    if (strcmp(what, "series") == 0) return write_log(world, &series_output, fault);
    const bool is_result = strcmp(what, "result") == 0;
    /* At time 0 the stage shows the bodies as they were written, before any impact that they start with. */
    if (is_result || world->setup.until > 0)
        while (!web_work_to_end(world)) continue;
    return is_result ? carom_world_report(world, CAROM_JSON, answer, NULL, &fault->error) : write_bodies(world, fault);
}

void web_write(carom_world *world, const char *what, double until)
{
    Fault fault = {.language = world->setup.language};
    if (!isnan(until)) world_set_until(world, until);
    succeeded(write_run(world, what, &fault), &fault.error);
}
