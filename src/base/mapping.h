/* A plain file, read in place. Its pages take memory only while they are in use. */
#pragma once

#include <stddef.h>

typedef struct {
    const unsigned char *bytes; /* NULL if the file could not be mapped, as a pipe or an empty file cannot. */
    size_t length;
} Mapping;

Mapping mapping_open(const char *path);
void mapping_close(Mapping mapping);

/* Gives back the memory of the pages read so far. They can still be read again. */
void mapping_forget(Mapping mapping);
