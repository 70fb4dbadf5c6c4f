#include "io/formats/source.h"

#include <string.h>

static carom_status read_memory(void *context, char *buffer, size_t capacity, size_t *length, Fault *fault)
{
    (void)fault;
    MemoryBytes *memory = context;
    *length = memory->length < capacity ? memory->length : capacity;
    if (*length == 0) return CAROM_OK;
    memcpy(buffer, memory->bytes, *length);
    memory->bytes += *length;
    memory->length -= *length;
    return CAROM_OK;
}

ByteSource source_from_memory(MemoryBytes *memory, const char *name)
{
    return (ByteSource){read_memory, memory, name};
}
