/* A browser has no file system, so body files come from the page. This takes the place of io/formats/input_file.c. */
#include "base/memory.h"
#include "io/formats/body_file.h"
#include "io/web/page.h"

carom_status body_file_read(const BodyFileRequest *request, BodyTable *table, Fault *fault)
{
    const int length = page_file_length(request->path);
    if (length < 0)
        return refuse(fault, request->place, "the lab has no file '%s'; open it together with the scene",
                      request->path);
    char *bytes = allocate(length, 1);
    if (!bytes) return fail_memory(fault);
    page_copy_file(request->path, bytes);
    MemoryBytes memory = {.bytes = bytes, .length = length};
    const ByteSource source = source_from_memory(&memory, request->path);
    const carom_status status = body_file_parse(&source, request, (RowShare){0, 1}, table, NULL, fault);
    release(bytes);
    return status;
}
