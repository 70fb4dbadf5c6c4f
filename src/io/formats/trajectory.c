#include "io/formats/trajectory.h"

#include "io/output/shared_io.h"

typedef struct {
    const FrameFormat *format;
    FramePiece piece;
} SectionWriter;

static carom_status survey(void *context, const Body *bodies, size_t count)
{
    frame_survey(context, bodies, count);
    return CAROM_OK;
}

static carom_status put_bodies(void *context, const Body *bodies, size_t count)
{
    SectionWriter *writer = context;
    if (writer->piece.stream->status == CAROM_OK) frame_put_bodies(writer->format, &writer->piece, bodies, count);
    return CAROM_OK;
}

void trajectory_put_frame(Stream *stream, const FrameFormat *format, carom_world *world, uint64_t index)
{
    if (world->shared_io && world->shared_io->put_frame(world, stream, format, index)) return;
    Frame frame = frame_start(&world->setup, carom_world_time(world), index);
    world_visit_bodies(world, survey, &frame);
    for (int section = 0; section < format->section_count; section++) {
        SectionWriter writer = {format, {.stream = stream, .frame = &frame, .section = section}};
        format->heading(&writer.piece);
        world_visit_bodies(world, put_bodies, &writer);
    }
    stream_string(stream, format->footer);
}

/* The run checks the stream, so there is no fault to report here. */
static carom_status put_frame(Output *output, const FrameFormat *format, Fault *fault)
{
    (void)fault;
    trajectory_put_frame(&output->stream, format, output->world, output->samples);
    return CAROM_OK;
}

static carom_status put_csv(Output *output, Fault *fault)
{
    return put_frame(output, &csv_frames, fault);
}

static carom_status put_tsv(Output *output, Fault *fault)
{
    return put_frame(output, &tsv_frames, fault);
}

static carom_status put_xyz(Output *output, Fault *fault)
{
    return put_frame(output, &xyz_frames, fault);
}

static carom_status put_dump(Output *output, Fault *fault)
{
    return put_frame(output, &lammps_dump_frames, fault);
}

static carom_status put_data(Output *output, Fault *fault)
{
    return put_frame(output, &lammps_data_frames, fault);
}

static carom_status put_vtp(Output *output, Fault *fault)
{
    return put_frame(output, &vtp_frames, fault);
}

static carom_status accept_round_bodies(const Output *output, Fault *fault)
{
    const Setup *setup = &output->world->setup;
    for (size_t i = 0; i < setup->kind_count; i++)
        if (setup->kinds[i].vertex_count > 0)
            return refuse(fault, setup->kinds[i].place,
                          "a LAMMPS data file holds only round bodies; write this scene as .csv or .xyz");
    return CAROM_OK;
}

const OutputType csv_trajectory = {.sample = put_csv};
const OutputType tsv_trajectory = {.sample = put_tsv};
const OutputType xyz_trajectory = {.sample = put_xyz};
const OutputType lammps_dump_trajectory = {.sample = put_dump};
const OutputType lammps_data_state = {.accepts = accept_round_bodies, .end = put_data};
const OutputType vtp_state = {.end = put_vtp};
