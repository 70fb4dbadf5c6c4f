#include "base/mapping.h"

#ifdef __wasi__

Mapping mapping_open(const char *path)
{
    (void)path;
    return (Mapping){0};
}

void mapping_close(Mapping mapping)
{
    (void)mapping;
}

void mapping_forget(Mapping mapping)
{
    (void)mapping;
}

#else

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A pipe is not even opened, since closing it again would cut off its writer. */
Mapping mapping_open(const char *path)
{
    struct stat about;
    const int descriptor = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (descriptor < 0) return (Mapping){0};
    void *bytes = fstat(descriptor, &about) == 0 && about.st_size > 0
                      ? mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0)
                      : NULL;
    close(descriptor);
    if (bytes == NULL || bytes == MAP_FAILED) /* NOLINT(performance-no-int-to-ptr): the system's own constant */
        return (Mapping){0};
    return (Mapping){bytes, (size_t)about.st_size};
}

void mapping_close(Mapping mapping)
{
    if (mapping.bytes != NULL) munmap((void *)mapping.bytes, mapping.length);
}

void mapping_forget(Mapping mapping)
{
    if (mapping.bytes != NULL) madvise((void *)mapping.bytes, mapping.length, MADV_DONTNEED);
}

#endif
