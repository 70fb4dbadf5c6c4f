#include "io/mesh/mesh_read.h"

#include "io/mesh/mesh_formats.h"

enum { HEAD_BYTES = 1024 };

/* A source whose first bytes have been looked at, and are given out again. A pipe could not be restarted. */
typedef struct {
    const ByteSource *rest;
    char head[HEAD_BYTES];
    size_t length, used;
} Peeked;

static carom_status read_peeked(void *context, char *buffer, size_t capacity, size_t *length, Fault *fault)
{
    Peeked *peeked = context;
    const size_t left = peeked->length - peeked->used, held = left < capacity ? left : capacity;
    memcpy(buffer, peeked->head + peeked->used, held);
    peeked->used += held;
    *length = 0;
    if (held < capacity) TRY(peeked->rest->read(peeked->rest->context, buffer + held, capacity - held, length, fault));
    *length += held;
    return CAROM_OK;
}

/* A binary STL's header may say anything, "solid" included. But its count and its numbers hold zero bytes, which text
 * has only as halves of UTF-16 characters. */
static bool is_binary(const char *head, size_t length)
{
    size_t mark_length;
    if (encoding_detect(head, length, &mark_length) == ENCODING_BYTES) return memchr(head, 0, length) != NULL;
    for (size_t i = 0; i + 1 < length; i += 2)
        if (head[i] == 0 && head[i + 1] == 0) return true;
    return false;
}

/* Other formats that CAD programs save, or NULL. */
static const char *foreign_format(Span head)
{
    static const struct {
        const char *start, *name;
    } formats[] = {{"ply\n", "PLY"},       {"ply\r", "PLY"},   {"ISO-10303-21;", "STEP"}, {"PK\3\4", "ZIP/3MF"},
                   {"Kaydara FBX", "FBX"}, {"glTF\2", "glTF"}, {"# vtk DataFile", "VTK"}, {"<?xml", "XML"}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (span_take_prefix(&head, formats[i].start)) return formats[i].name;
    return NULL;
}

/* The first line that only one of the two formats could have decides. */
static bool is_text_stl(Span text)
{
    while (!span_is_empty(text)) {
        Span line = span_take_until(&text, '\n'), word = span_take_word(&line);
        if (is_keyword(word, "v")) return false;
        if (is_keyword(word, "facet") || span_take_prefix(&word, "solid")) return true;
    }
    return false;
}

static carom_status read_text(const ByteSource *source, MeshBuilder *builder)
{
    Lines lines;
    carom_status status = lines_open(&lines, source, builder->fault);
    if (status == CAROM_OK)
        status = is_text_stl(lines.ahead) ? read_text_stl(&lines, builder) : read_obj(&lines, builder);
    lines_close(&lines);
    return status;
}

carom_status mesh_file_parse(const ByteSource *source, const MeshRequest *request, MeshFile *mesh, Fault *fault)
{
    const Place file = {.file = source->name};
    Peeked peeked = {.rest = source};
    TRY(source->read(source->context, peeked.head, HEAD_BYTES, &peeked.length, fault));
    if (peeked.length == 0) return refuse(fault, file, "the file is empty; export the mesh again");
    const char *foreign = foreign_format((Span){peeked.head, peeked.head + peeked.length});
    if (foreign) return refuse(fault, file, "this is a file of type %s; export the mesh as STL or OBJ", foreign);

    const ByteSource whole = {.read = read_peeked, .context = &peeked, .name = source->name};
    MeshBuilder builder = {.request = request, .mesh = mesh, .fault = fault, .place = file};
    carom_status status =
        is_binary(peeked.head, peeked.length) ? read_binary_stl(&whole, &builder) : read_text(&whole, &builder);
    if (status == CAROM_OK) status = mesh_finish(&builder);
    mesh_builder_release(&builder);
    return status;
}
