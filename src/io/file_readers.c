#include "io/file_readers.h"

#include "io/formats/body_file.h"

const FileReaders file_readers = {.bodies = body_file_read};
