/* libFuzzer's entry points. The variable CAROM_FUZZ_TARGET names the target. */
#include "targets.h"
#include <stdlib.h>

/* A few characters can ask for a million bodies. Refusing the memory keeps the search quick, and tries the paths
 * that run out of it. The linker sends the library's allocations here. */
enum { LARGEST_ALLOCATION = 1 << 20 };

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size), *__wrap_realloc(void *block, size_t size);

void *__wrap_calloc(size_t count, size_t size)
{
    return size > 0 && count > LARGEST_ALLOCATION / size ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size)
{
    return size > LARGEST_ALLOCATION ? NULL : __real_realloc(block, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length)
{
    const char *name = getenv("CAROM_FUZZ_TARGET");
    PROMISE(name != NULL && fuzz_target_named(name) != NULL);
    return fuzz_target_named(name)((const char *)bytes, length) ? 0 : -1;
}
