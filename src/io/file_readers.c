#include "io/file_readers.h"

#include "io/formats/body_file.h"
#include "io/mesh/mesh_read.h"

const FileReaders file_readers = {.bodies = body_file_read, .mesh = mesh_file_read, .example_mesh = example_mesh_read};
