#include "study/crew.h"

#include "base/clock.h"
#include "base/parallel.h"
#include <time.h>

static const double seconds_between_ticks = 0.02;

bool hand_may_continue(Hand *hand)
{
    Crew *crew = hand->crew;
    if (hand->is_caller && !crew->stopped && clock_seconds() - crew->last_tick >= seconds_between_ticks) {
        const carom_study *study = crew->study;
        double fraction = NAN;
        crew->stopped = (crew->tick != NULL && !crew->tick(crew->context, &fraction)) ||
                        (study->monitor != NULL && !study->monitor(study->monitor_context, fraction));
        crew->last_tick = clock_seconds();
    }
    return !crew->stopped;
}

carom_status hand_run(Hand *hand, carom_world *world, Fault *fault)
{
    for (bool done = false; !done;) {
        if (!hand_may_continue(hand)) return CAROM_PAUSED;
        TRY(world_work(world, &(Target){.time = INFINITY}, &done, fault));
    }
    return CAROM_OK;
}

static void work_shift(void *context, size_t shift, int worker)
{
    (void)shift;
    Hand hand = {context, worker == 0};
    Crew *crew = hand.crew;
    crew->busy++;
    for (size_t index; hand_may_continue(&hand) && (index = crew->next++) < crew->end;) {
        crew->job(crew->context, index, &hand);
    }
    crew->busy--;

    /* The others' last jobs may be long, and must still be shown and be stoppable. */
    while (hand.is_caller && crew->busy > 0 && hand_may_continue(&hand)) {
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    }
}

carom_status crew_work(Crew *crew, size_t first, size_t end, Fault *fault)
{
    const size_t threads = (size_t)crew->study->threads < end - first ? (size_t)crew->study->threads : end - first;
    crew->next = first;
    crew->end = end;
    parallel_for((int)threads, threads, work_shift, crew);
    return crew->stopped ? fail(fault, CAROM_PAUSED, "the runs were interrupted") : CAROM_OK;
}
