/* The queue of forecast events, earliest first.
 *
 * Most events go unsorted into a ring of buckets, and a bucket is sorted when it comes due. That costs O(1) an event,
 * and shows the next few events in time to prefetch their bodies. Whatever does not suit the ring (events due in the
 * present bucket or beyond the last, and crowds at one instant) goes into a heap, so the worst case is O(log n). */
#pragma once

#include "base/compiler.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    double time;
    uint32_t owner, partner;
    uint32_t serial; /* How many events had happened when this was forecast. */
} Appointment;

enum { CHUNK_SIZE = 16, LARGEST_BUCKET = 8192, CALENDAR_LOOKAHEAD = 16 };

typedef struct {
    Appointment items[CHUNK_SIZE];
} Chunk;

typedef struct {
    uint32_t newest_chunk, count;
} Bucket;

/* Where to read each owner's `changed`: an appointment with a lower serial number is stale. */
typedef struct {
    const void *first;
    size_t stride;
} Stamps;

typedef struct {
    Stamps stamps;
    double inverse_width;
    double present, horizon; /* The ring holds the buckets numbered above the one and below the other. */
    Bucket *ring;
    uint32_t ring_size; /* A power of two, or 0 when the heap does all the work. */
    Chunk *chunks;
    uint32_t *older_chunk;
    uint32_t free_chunk, chunks_used;
    Appointment *due, *next_due, *due_end; /* The present bucket, sorted. */
    Appointment *unsorted;
    uint32_t *bins;
    Appointment *heap;
    size_t heap_count;
    size_t count, capacity;
    size_t bucket_size; /* The number of events in a bucket that works best. */
} Calendar;

bool calendar_create(Calendar *calendar, size_t body_count, Stamps stamps);
void calendar_destroy(Calendar *calendar);

/* Empties it. The rate, in events per unit time, affects only the speed. */
void calendar_reset(Calendar *calendar, double now, double rate);

void calendar_heap_add(Calendar *calendar, Appointment appointment);
void calendar_heap_remove(Calendar *calendar);
void calendar_turn(Calendar *calendar);

/* Ties go by body number, so that the order of events owes nothing to the order of forecasts. */
static inline bool appointment_precedes(const Appointment *a, const Appointment *b)
{
    if (LIKELY(a->time != b->time)) return a->time < b->time;
    const uint32_t first_a = a->owner < a->partner ? a->owner : a->partner;
    const uint32_t first_b = b->owner < b->partner ? b->owner : b->partner;
    if (first_a != first_b) return first_a < first_b;
    return (a->owner ^ a->partner ^ first_a) < (b->owner ^ b->partner ^ first_b);
}

/* The caller keeps `count` below `capacity`. */
ALWAYS_INLINE void calendar_add(Calendar *calendar, Appointment appointment)
{
    const double number = appointment.time * calendar->inverse_width;
    calendar->count++;
    if (UNLIKELY(!(number >= calendar->present + 1 && number < calendar->horizon))) {
        calendar_heap_add(calendar, appointment);
        return;
    }
    Bucket *bucket = &calendar->ring[(int64_t)number & (calendar->ring_size - 1)];
    const uint32_t slot = bucket->count++ % CHUNK_SIZE;
    if (slot == 0) {
        uint32_t chunk = calendar->free_chunk;
        if (chunk != 0)
            calendar->free_chunk = calendar->older_chunk[chunk];
        else
            chunk = ++calendar->chunks_used;
        calendar->older_chunk[chunk] = bucket->newest_chunk;
        bucket->newest_chunk = chunk;
    }
    calendar->chunks[bucket->newest_chunk].items[slot] = appointment;
}

/* NULL if it is empty. */
ALWAYS_INLINE const Appointment *calendar_first(Calendar *calendar)
{
    if (UNLIKELY(calendar->next_due == calendar->due_end)) {
        calendar_turn(calendar);
        if (calendar->next_due == calendar->due_end) return calendar->heap_count > 0 ? calendar->heap : NULL;
    }
    const bool from_heap = calendar->heap_count > 0 && appointment_precedes(calendar->heap, calendar->next_due);
    return UNLIKELY(from_heap) ? calendar->heap : calendar->next_due;
}

ALWAYS_INLINE void calendar_remove(Calendar *calendar, const Appointment *first)
{
    calendar->count--;
    if (LIKELY(first == calendar->next_due))
        calendar->next_due++;
    else
        calendar_heap_remove(calendar);
}
