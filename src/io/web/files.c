/* A browser has no file system, so files come from the page. This takes the place of io/formats/input_file.c. */
#include "base/memory.h"
#include "io/formats/body_file.h"
#include "io/mesh/mesh_read.h"
#include "io/web/page.h"

/* The caller releases `*bytes`. */
static carom_status copy_from_page(const char *path, Place asked_at, char **bytes, size_t *length, Fault *fault)
{
    const int found = page_file_length(path);
    if (found < 0) return refuse(fault, asked_at, "the lab has no file '%s'; open it together with the scene", path);
    *length = (size_t)found;
    *bytes = allocate(*length, 1);
    if (!*bytes) return fail_memory(fault);
    page_copy_file(path, *bytes);
    return CAROM_OK;
}

carom_status body_file_read(const BodyFileRequest *request, BodyTable *table, Fault *fault)
{
    char *bytes = NULL;
    size_t length = 0;
    TRY(copy_from_page(request->path, request->place, &bytes, &length, fault));
    MemoryBytes memory = {.bytes = bytes, .length = length};
    const ByteSource source = source_from_memory(&memory, request->path);
    const carom_status status = body_file_parse(&source, request, (RowShare){0, 1}, table, NULL, fault);
    release(bytes);
    return status;
}

carom_status mesh_file_read(const MeshRequest *request, MeshFile *mesh, Fault *fault)
{
    char *bytes = NULL;
    size_t length = 0;
    TRY(copy_from_page(request->path, request->place, &bytes, &length, fault));
    MemoryBytes memory = {.bytes = bytes, .length = length};
    const ByteSource source = source_from_memory(&memory, request->path);
    const carom_status status = mesh_file_parse(&source, request, mesh, fault);
    release(bytes);
    return status;
}
