#include "base/parallel.h"

#ifdef _OPENMP
#include <omp.h>
#endif

enum { MAX_THREADS = 1024 };

carom_status parallel_choose_threads(int asked, int *threads, Fault *fault)
{
    if (asked < 0 || asked > MAX_THREADS) {
        return fail(fault, CAROM_BAD_INPUT, "cannot use %d threads; give 1 to %d, or 0 for every core", asked,
                    MAX_THREADS);
    }
    *threads = asked > 0 ? asked : parallel_cores();
    return CAROM_OK;
}

static void run_in_turn(size_t count, Task *task, void *context)
{
    for (size_t i = 0; i < count; i++) task(context, i, 0);
}

#ifdef _OPENMP

void parallel_for(int threads, size_t count, Task *task, void *context)
{
    if (threads < 2 || count < 2) {
        run_in_turn(count, task, context);
        return;
    }
#pragma omp parallel for num_threads(threads) schedule(static)
    for (size_t i = 0; i < count; i++) task(context, i, omp_get_thread_num());
}

void parallel_for_uneven(int threads, size_t count, Task *task, void *context)
{
    if (threads < 2 || count < 2) {
        run_in_turn(count, task, context);
        return;
    }
#pragma omp parallel for num_threads(threads) schedule(dynamic)
    for (size_t i = 0; i < count; i++) task(context, i, omp_get_thread_num());
}

int parallel_cores(void)
{
    return omp_get_max_threads();
}

#else

void parallel_for(int threads, size_t count, Task *task, void *context)
{
    (void)threads;
    run_in_turn(count, task, context);
}

void parallel_for_uneven(int threads, size_t count, Task *task, void *context)
{
    parallel_for(threads, count, task, context);
}

int parallel_cores(void)
{
    return 1;
}

#endif
