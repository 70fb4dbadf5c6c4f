/* A ParaView collection: NAME.pvd lists the times of NAME_000000.vtp, NAME_000001.vtp and so on. The walls go
 * in NAME_walls.vtp, or if they move in NAME_walls_000000.vtp and so on. */
#include "io/file.h"
#include "io/formats/span.h"
#include "io/formats/trajectory.h"
#include "io/formats/wall_file.h"
#include "io/xml.h"

#define EXTENSION ".pvd"

static carom_status accepts(const Output *output, Fault *fault)
{
    const size_t length = output->path != NULL ? strlen(output->path) : 0;
    if (length >= strlen(EXTENSION) && span_is(span_of(output->path + length - strlen(EXTENSION)), EXTENSION))
        return CAROM_OK;
    return refuse(fault, (Place){0}, "a ParaView series is a set of plain files; give a path that ends in .pvd");
}

static carom_status begin(Output *output, Fault *fault)
{
    (void)fault;
    stream_string(&output->stream,
                  "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"0.1\">\n<Collection>\n");
    return CAROM_OK;
}

static carom_status write_vtp(const Output *output, const char *path, Fault *fault)
{
    const Setup *setup = &output->world->setup;
    File *file;
    Stream stream;
    TRY(file_spare_inputs(path, setup->input_paths, setup->input_path_count, fault));
    TRY(file_open(path, FILE_EMPTY, &file, &stream, fault));
    trajectory_put_frame(&stream, &vtp_frames, output->world, output->samples);
    return file_close(file, CAROM_OK, fault);
}

static void list_vtp(Output *output, const char *path)
{
    Stream *stream = &output->stream;
    const char *slash = strrchr(path, '/');
    stream_string(stream, "<DataSet timestep=\"");
    stream_number(stream, carom_world_time(output->world));
    stream_string(stream, "\" file=\"");
    xml_text(stream, slash != NULL ? slash + 1 : path);
    stream_string(stream, "\"/>\n");
}

static carom_status write_walls(const Output *output, Fault *fault)
{
    const Setup *setup = &output->world->setup;
    const bool moves = written_walls_move(setup);
    if (!has_walls_to_write(setup) || (!moves && output->samples > 0)) return CAROM_OK;
    Text path = {0};
    text_append(&path, output->path, strlen(output->path) - strlen(EXTENSION));
    text_format(&path, "_walls");
    if (moves) text_format(&path, "_%06lld", (long long)output->samples);
    text_format(&path, ".vtp");
    const carom_status status = path.failed ? fail_memory(fault) : write_wall_file(output->world, path.bytes, fault);
    text_release(&path);
    return status;
}

static carom_status sample(Output *output, Fault *fault)
{
    Text path = {0};
    text_append(&path, output->path, strlen(output->path) - strlen(EXTENSION));
    text_format(&path, "_%06lld.vtp", (long long)output->samples);
    const carom_status status = path.failed ? fail_memory(fault) : write_vtp(output, path.bytes, fault);
    if (status == CAROM_OK) list_vtp(output, path.bytes);
    text_release(&path);
    TRY(status);
    return write_walls(output, fault);
}

static carom_status end(Output *output, Fault *fault)
{
    (void)fault;
    stream_string(&output->stream, "</Collection>\n</VTKFile>\n");
    return CAROM_OK;
}

const OutputType pvd_trajectory = {
    .has_side_files = true, .accepts = accepts, .begin = begin, .sample = sample, .end = end};
