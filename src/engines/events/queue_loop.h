/* Working through the event queue: the outline of both fast loops, that of hard spheres and that of wells and tethers.
 * The kernel that includes this defines the steps that are declared first, so that they are inlined. */
#pragma once

#include "engines/events/loop.h"

/* How many entries ahead in the sorted bucket the bodies of an event are fetched, and then their neighbours. Past its
 * end the bucket holds older entries, which are harmless to fetch. */
enum { BODIES_AHEAD = 8, NEIGHBOURS_AHEAD = 3 };

/* Fewer bodies than this stay in the nearer caches by themselves. */
enum { FEWEST_TO_PREFETCH = 2000 };

/* Whatever a kernel keeps from one event to the next. */
typedef struct Loop Loop;

ALWAYS_INLINE void prefetch_coming(const Simulation *sim, const Loop *loop);
ALWAYS_INLINE void predict_again(Simulation *sim, uint32_t body, const Loop *loop);

/* Returns false, with nothing changed, for an event that needs the general path. */
ALWAYS_INLINE bool resolve_pair(Simulation *sim, const Event *event, Loop *loop);

/* The count that `LoopLimits.collisions` limits. */
ALWAYS_INLINE uint64_t events_counted(const Simulation *sim, const Loop *loop);

ALWAYS_INLINE bool is_left_to_caller(const Simulation *sim, const LoopLimits *limits, const Event *event)
{
    if (LIKELY(event->time <= limits->latest)) return false;
    return event->time > limits->latest_unheard || journal_may_hear(sim->host->journal, id_at(sim, event->owner)) ||
           journal_may_hear(sim->host->journal, id_at(sim, partner_id(event->partner)));
}

ALWAYS_INLINE void take_entry(Simulation *sim, const Event *first, const Loop *loop)
{
    queue_remove(&sim->queue, first);
    if (sim->count >= FEWEST_TO_PREFETCH) prefetch_coming(sim, loop);
}

/* `bodies` starts with one whose shell is due for renewal at `time`. This takes from the queue others that are due then
 * too, and returns the number in all. */
ALWAYS_INLINE uint32_t take_renewals(Simulation *sim, double time, uint32_t bodies[RENEWAL_BATCH], const Loop *loop)
{
    uint32_t count = 1;
    while (count < RENEWAL_BATCH && sim->queue.next_due < sim->queue.due_end) {
        const Event *next = sim->queue.next_due;
        if (next->partner != RENEW_SHELL || next->time != time) break;
        take_entry(sim, next, loop);
        sim->tuning.countdown--;
        bodies[count] = next->owner;
        count += sim->shells[next->owner].changed <= next->serial;
    }
    return count;
}

/* See `FastLoop.run`. */
ALWAYS_INLINE bool work_through_queue(Simulation *sim, const LoopLimits *limits, Event *handed_back, Loop *loop)
{
    for (; sim->tuning.countdown > 0; sim->tuning.countdown--) {
        const Event *first = queue_first(&sim->queue);
        if (UNLIKELY(first == NULL || first->time > limits->horizon)) return false;
        const Event event = *first;
        take_entry(sim, first, loop);
        if (sim->shells[event.owner].changed > event.serial) continue;

        sim->frontier = greater(event.time, sim->frontier);
        uint32_t owners[RENEWAL_BATCH], count = 1;
        owners[0] = event.owner;
        if (event.partner == RENEW_SHELL) {
            count = take_renewals(sim, event.time, owners, loop);
            sim->renew_shells(sim, owners, count, false);
            if (UNLIKELY(sim->out_of_memory)) return false;
        } else if (!is_body(event.partner) || sim->shells[event.partner].changed <= event.serial) {
            if (UNLIKELY(!is_body(event.partner) || is_left_to_caller(sim, limits, &event) ||
                         !resolve_pair(sim, &event, loop))) {
                *handed_back = event;
                return true;
            }
            if (UNLIKELY(events_counted(sim, loop) >= limits->collisions || queue_is_cluttered(sim))) return false;
            continue;
        }
        for (uint32_t k = 0; k < count; k++) predict_again(sim, owners[k], loop);
    }
    return false;
}
