/* Files that the build copies into the program; see cmake/Embed.cmake. */
#pragma once

#include <stddef.h>

/* Tables are sorted by name and end with a NULL name. */
typedef struct {
    const char *name;  /* Without folder or extension. */
    const char *bytes; /* Followed by a NUL. */
    size_t length;
} EmbeddedFile;

extern const EmbeddedFile embedded_scenes[], embedded_meshes[];
