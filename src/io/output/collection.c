#include "io/output/collection.h"

#include "io/file.h"
#include "io/formats/span.h"
#include "io/xml.h"

#define EXTENSION ".pvd"

carom_status collection_accepts(const Output *output, Fault *fault)
{
    const size_t length = output->path != NULL ? strlen(output->path) : 0;
    if (length >= strlen(EXTENSION) && span_is(span_of(output->path + length - strlen(EXTENSION)), EXTENSION))
        return CAROM_OK;
    return refuse(fault, (Place){0}, "a ParaView series is a set of plain files; give a path that ends in .pvd");
}

carom_status collection_begin(Output *output, Fault *fault)
{
    (void)fault;
    stream_string(&output->stream,
                  "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"0.1\">\n<Collection>\n");
    return CAROM_OK;
}

carom_status collection_end(Output *output, Fault *fault)
{
    (void)fault;
    stream_string(&output->stream, "</Collection>\n</VTKFile>\n");
    return CAROM_OK;
}

void collection_stem(const Output *output, Text *path)
{
    text_append(path, output->path, strlen(output->path) - strlen(EXTENSION));
}

static carom_status write_member(const Output *output, const char *path, MemberWriter *write, Fault *fault)
{
    const Setup *setup = &output->world->setup;
    File *file;
    Stream stream;
    TRY(file_spare_inputs(path, setup->input_paths, setup->input_path_count, fault));
    TRY(file_open(path, FILE_EMPTY, &file, &stream, fault));
    return file_close(file, write(output, &stream, fault), fault);
}

static void list_member(Output *output, const char *path)
{
    Stream *stream = &output->stream;
    const char *slash = strrchr(path, '/');
    stream_string(stream, "<DataSet timestep=\"");
    stream_number(stream, carom_world_time(output->world));
    stream_string(stream, "\" file=\"");
    xml_text(stream, slash != NULL ? slash + 1 : path);
    stream_string(stream, "\"/>\n");
}

carom_status collection_add(Output *output, const char *extension, MemberWriter *write, Fault *fault)
{
    Text path = {0};
    collection_stem(output, &path);
    text_format(&path, "_%06lld.%s", (long long)output->samples, extension);
    const carom_status status = path.failed ? fail_memory(fault) : write_member(output, path.bytes, write, fault);
    if (status == CAROM_OK) list_member(output, path.bytes);
    text_release(&path);
    return status;
}
