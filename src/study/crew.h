/* Shares independent runs among threads, while the calling thread keeps the monitor informed. */
#pragma once

#include "study/study.h"
#include <stdatomic.h>

typedef struct Crew Crew;

/* One thread's view of the crew. */
typedef struct {
    Crew *crew;
    bool is_caller;
} Hand;

typedef void Job(void *context, size_t index, Hand *hand);

/* Called on the calling thread, between and during its jobs. Sets the fraction done; false stops the crew. */
typedef bool Tick(void *context, double *fraction);

/* The caller fills in the first group. */
struct Crew {
    const carom_study *study;
    Job *job;
    Tick *tick; /* May be NULL. */
    void *context;

    size_t end;
    atomic_size_t next, busy;
    atomic_bool stopped;
    double last_tick;
};

/* Does jobs `first` to `end` - 1. Returns CAROM_PAUSED if the monitor or the tick stopped it. */
carom_status crew_work(Crew *crew, size_t first, size_t end, Fault *fault);

/* Whether the job should go on. */
bool hand_may_continue(Hand *hand);

/* Runs a world to its end. Returns CAROM_PAUSED if the crew was stopped first. */
carom_status hand_run(Hand *hand, carom_world *world, Fault *fault);
