/* The queue of predicted events, earliest first.
 *
 * Most events go unsorted into a ring of buckets, and a bucket is sorted when it comes due. That costs O(1) an event,
 * and shows the next few events in time to prefetch their bodies. Whatever does not suit the ring (events due in the
 * present bucket or beyond the last, and many at one instant) goes into a heap, so the worst case is O(log n).
 *
 * Half of the entries only ask for a new prediction, which may as well be made early. These chores are moved to the
 * start of their bucket and grouped by kind, so they need no sorting and the fast loop's branches become predictable.
 * Bodies on a line have hardly any chores, so there it does not pay to look for them. */
#pragma once

#include "base/compiler.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    double time;
    uint32_t owner, partner;
    uint32_t serial; /* How many events had happened when this was predicted. */
} Event;

/* The partner in an entry that is a chore from the start. Others become one when their partner changes. */
#define CHORE UINT32_MAX

/* These keep a reprieve short of its runner-up, whatever the round-off of a float and of a time. */
#define REPRIEVE_SHARE 0.999
#define REPRIEVE_OF_TIME (1 - 0x1p-40)

enum { CHUNK_SIZE = 16, LARGEST_BUCKET = 8192, QUEUE_LOOKAHEAD = 16 };

/* An event in the ring. If its partner changes, the owner needs no new prediction for `reprieve` more buckets: no
 * other body on its old course will meet it sooner, and any on a new one has looked for itself. By then most owners
 * have been struck, and need none at all. A reprieve that has been used is all but 0. */
typedef struct {
    double time;
    uint32_t owner, partner, serial;
    float reprieve;
} RingEntry;

typedef struct {
    RingEntry items[CHUNK_SIZE];
} Chunk;

typedef struct {
    uint32_t newest_chunk, count;
} Bucket;

/* Where to read each body's `changed`: an event with a lower serial number is stale. One more, which stays 0, stands
 * for every partner that is no body. */
typedef struct {
    const void *first;
    size_t stride;
} Stamps;

typedef struct {
    Stamps stamps;
    uint32_t body_count;
    bool groups_chores;
    double inverse_width;
    double present, horizon; /* The ring holds the buckets numbered above the one and below the other. */
    Bucket *ring;
    uint32_t ring_size; /* A power of two, or 0 when the heap does all the work. */
    Chunk *chunks;
    uint32_t *older_chunk;
    uint32_t free_chunk, chunks_used;
    Event *due, *next_due, *due_end; /* The present bucket, sorted. */
    RingEntry *unsorted, *orphaned;  /* Scratch for a bucket's events, and for those whose partners have changed. */
    uint32_t *bins;
    Event *heap;
    size_t heap_count;
    size_t count, capacity;
    size_t bucket_size; /* The number of events in a bucket that works best. */
} EventQueue;

bool queue_create(EventQueue *queue, size_t body_count, Stamps stamps, bool groups_chores);
void queue_destroy(EventQueue *queue);

/* Empties it. The rate, in events per unit time, affects only the speed. */
void queue_reset(EventQueue *queue, double now, double rate);

/* Gives each owner in the zeroed `entries` its latest one from the ring. It may be stale, and has a reprieve above 0
 * only if its runner-up was known. */
void queue_list_latest(const EventQueue *queue, RingEntry *entries);

void queue_heap_add(EventQueue *queue, Event event);
void queue_heap_remove(EventQueue *queue);
void queue_turn(EventQueue *queue);

/* Ties go by body number, so that the order of events owes nothing to the order of predictions. */
static inline bool event_precedes(const Event *a, const Event *b)
{
    if (LIKELY(a->time != b->time)) return a->time < b->time;
    const uint32_t first_a = a->owner < a->partner ? a->owner : a->partner;
    const uint32_t first_b = b->owner < b->partner ? b->owner : b->partner;
    if (first_a != first_b) return first_a < first_b;
    return (a->owner ^ a->partner ^ first_a) < (b->owner ^ b->partner ^ first_b);
}

/* For an entry that belongs in the ring, in the bucket with this number. */
ALWAYS_INLINE void queue_ring_add(EventQueue *queue, RingEntry entry, double number)
{
    Bucket *bucket = &queue->ring[(int64_t)number & (queue->ring_size - 1)];
    const uint32_t slot = bucket->count++ % CHUNK_SIZE;
    if (slot == 0) {
        uint32_t chunk = queue->free_chunk;
        if (chunk != 0)
            queue->free_chunk = queue->older_chunk[chunk];
        else
            chunk = ++queue->chunks_used;
        queue->older_chunk[chunk] = bucket->newest_chunk;
        bucket->newest_chunk = chunk;
    }
    queue->chunks[bucket->newest_chunk].items[slot] = entry;
}

ALWAYS_INLINE bool queue_ring_holds(const EventQueue *queue, double number)
{
    return number >= queue->present + 1 && number < queue->horizon;
}

/* `runner_up` is when the owner's next event would be without this partner. The caller keeps `count` below `capacity`.
 */
ALWAYS_INLINE void queue_add_ranked(EventQueue *queue, Event event, double runner_up)
{
    const double number = event.time * queue->inverse_width;
    const float reprieve = (float)(REPRIEVE_SHARE * (REPRIEVE_OF_TIME * runner_up * queue->inverse_width - number));
    queue->count++;
    if (LIKELY(queue_ring_holds(queue, number)))
        queue_ring_add(queue, (RingEntry){event.time, event.owner, event.partner, event.serial, reprieve}, number);
    else
        queue_heap_add(queue, event);
}

ALWAYS_INLINE void queue_add(EventQueue *queue, Event event)
{
    queue_add_ranked(queue, event, 0);
}

/* NULL if it is empty. */
ALWAYS_INLINE const Event *queue_first(EventQueue *queue)
{
    if (UNLIKELY(queue->next_due == queue->due_end)) {
        queue_turn(queue);
        if (queue->next_due == queue->due_end) return queue->heap_count > 0 ? queue->heap : NULL;
    }
    const bool from_heap = queue->heap_count > 0 && event_precedes(queue->heap, queue->next_due);
    return UNLIKELY(from_heap) ? queue->heap : queue->next_due;
}

ALWAYS_INLINE void queue_remove(EventQueue *queue, const Event *first)
{
    queue->count--;
    if (LIKELY(first == queue->next_due))
        queue->next_due++;
    else
        queue_heap_remove(queue);
}
