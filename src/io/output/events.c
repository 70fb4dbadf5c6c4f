/* A row for each event, with two of its parties. One with more parties goes on in further rows. */
#include "io/csv.h"
#include "io/output/logs.h"

typedef struct {
    uint64_t written;
} EventLog;

/* Spin has no axis in 1D, z in 2D, and all three in 3D. */
static int spin_axes(int dimension)
{
    return dimension == 3 ? 3 : dimension - 1;
}

static void motion_headings(Stream *stream, char party, const char *when, int dimension)
{
    for (int axis = 0; axis < dimension; axis++) stream_format(stream, ",%c_v%c_%s", party, 'x' + axis, when);
    if (dimension == 2) stream_format(stream, ",%c_spin_%s", party, when);
    if (dimension == 3)
        for (int axis = 0; axis < 3; axis++) stream_format(stream, ",%c_spin_%c_%s", party, 'x' + axis, when);
}

static void party_headings(Stream *stream, char party, int dimension)
{
    for (int axis = 0; axis < dimension; axis++) stream_format(stream, ",%c_%c", party, 'x' + axis);
    motion_headings(stream, party, "before", dimension);
    motion_headings(stream, party, "after", dimension);
}

static carom_status begin(Output *output, Fault *fault)
{
    (void)fault;
    const Setup *setup = &output->world->setup;
    stream_string(&output->stream, "time,kind,a,b,energy_lost");
    party_headings(&output->stream, 'a', setup->dimension);
    party_headings(&output->stream, 'b', setup->dimension);
    if (setup->model == MODEL_SPRING) stream_string(&output->stream, ",duration,peak_force,peak_overlap,restitution");
    stream_string(&output->stream, ",event,parties,order_dependent\n");
    return CAROM_OK;
}

static void motion_cells(Stream *stream, const carom_state *state, int dimension)
{
    csv_more_numbers(stream, state->velocity, dimension);
    csv_more_numbers(stream, state->spin + 3 - spin_axes(dimension), spin_axes(dimension));
}

static void party_cells(Stream *stream, const carom_party *party, int dimension)
{
    if (!party || party->id < 0) {
        for (int k = 0; k < 3 * dimension + 2 * spin_axes(dimension); k++) stream_char(stream, ',');
        return;
    }
    csv_more_numbers(stream, party->before.position, dimension);
    motion_cells(stream, &party->before, dimension);
    motion_cells(stream, &party->after, dimension);
}

static void write_row(Output *output, const carom_event *event, size_t first_party)
{
    Stream *stream = &output->stream;
    const Setup *setup = &output->world->setup;
    const carom_party *pair[2] = {carom_event_party(event, first_party), carom_event_party(event, first_party + 1)};
    stream_number(stream, event->time);
    stream_char(stream, ',');
    stream_string(stream, event_kind_name(event->kind));
    for (int k = 0; k < 2; k++) {
        stream_char(stream, ',');
        if (pair[k]) csv_text(stream, NAME_OF(setup, pair[k]->id));
    }
    stream_char(stream, ',');
    stream_number(stream, first_party == 0 ? event->energy_lost : 0);
    for (int k = 0; k < 2; k++) party_cells(stream, pair[k], setup->dimension);
    if (setup->model == MODEL_SPRING)
        csv_more_numbers(stream,
                         (double[]){event->duration, event->peak_force, event->peak_overlap, event->restitution}, 4);
    const EventLog *log = output->state;
    const uint64_t counts[] = {log->written, event->party_count, event->order_dependent};
    for (size_t k = 0; k < COUNT_OF(counts); k++) {
        stream_char(stream, ',');
        stream_integer(stream, (int64_t)counts[k]);
    }
    stream_char(stream, '\n');
}

static carom_status write_event(Output *output, const carom_event *event, Fault *fault)
{
    (void)fault;
    EventLog *log = output->state;
    log->written++;
    for (size_t first = 0; first < event->party_count; first += 2) write_row(output, event, first);
    return CAROM_OK;
}

static void transfer(Archive *archive, Output *output)
{
    EventLog *log = output->state;
    archive_u64(archive, &log->written);
}

const OutputType events_output = {
    .state_size = sizeof(EventLog), .begin = begin, .event = write_event, .transfer = transfer};
