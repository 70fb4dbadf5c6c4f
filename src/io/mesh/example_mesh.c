/* The meshes of the built-in examples, which are part of the library. */
#include "base/embedded.h"
#include "io/mesh/mesh_read.h"
#include <string.h>

carom_status example_mesh_read(const MeshRequest *request, MeshFile *mesh, Fault *fault)
{
    for (const EmbeddedFile *file = embedded_meshes; file->name != NULL; file++) {
        if (strcmp(file->name, request->path) != 0) continue;
        MemoryBytes memory = {.bytes = file->bytes, .length = file->length};
        const ByteSource source = source_from_memory(&memory, request->path);
        return mesh_file_parse(&source, request, mesh, fault);
    }
    return refuse(fault, request->place, "no example has this mesh; give the path of a file, or 'example:%s'",
                  embedded_meshes->name);
}
