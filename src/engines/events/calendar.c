#include "engines/events/calendar.h"

#include "base/memory.h"
#include "math/scalar.h"
#include <string.h>

enum {
    FEWEST_BODIES_FOR_RING = 48,
    RING_SPAN = 16, /* In mean waits of an event. */
    BINS_PER_EVENT = 2,
    CROWDED_BIN = 24 /* Insertion sort is too slow beyond this. */
};

static bool create_ring(Calendar *calendar, size_t body_count)
{
    calendar->bucket_size = (size_t)lesser(1024, 1.5 * sqrt((double)body_count));
    calendar->ring_size = 1;
    while (calendar->ring_size * calendar->bucket_size < 2 * RING_SPAN * body_count) calendar->ring_size *= 2;
    const size_t chunk_count = calendar->capacity / CHUNK_SIZE + calendar->ring_size + 2;
    calendar->ring = allocate(calendar->ring_size, sizeof *calendar->ring);
    calendar->chunks = allocate_aligned(chunk_count, sizeof *calendar->chunks);
    calendar->older_chunk = allocate(chunk_count, sizeof *calendar->older_chunk);
    calendar->unsorted = allocate(LARGEST_BUCKET + CALENDAR_LOOKAHEAD, sizeof *calendar->unsorted);
    calendar->bins = allocate(BINS_PER_EVENT * LARGEST_BUCKET + 1, sizeof *calendar->bins);
    return calendar->ring != NULL && calendar->chunks != NULL && calendar->older_chunk != NULL &&
           calendar->unsorted != NULL && calendar->bins != NULL;
}

bool calendar_create(Calendar *calendar, size_t body_count, Stamps stamps)
{
    const bool has_ring = body_count >= FEWEST_BODIES_FOR_RING;
    *calendar = (Calendar){.stamps = stamps, .capacity = 5 * body_count + 256};
    calendar->heap = allocate(calendar->capacity, sizeof *calendar->heap);
    calendar->due = allocate((has_ring ? LARGEST_BUCKET : 0) + CALENDAR_LOOKAHEAD, sizeof *calendar->due);
    calendar->next_due = calendar->due_end = calendar->due;
    return calendar->heap != NULL && calendar->due != NULL && (!has_ring || create_ring(calendar, body_count));
}

void calendar_destroy(Calendar *calendar)
{
    release(calendar->ring);
    release_aligned(calendar->chunks);
    release(calendar->older_chunk);
    release(calendar->due);
    release(calendar->unsorted);
    release(calendar->bins);
    release(calendar->heap);
}

/* Bucket numbers are whole doubles, so the ring closes where they would stop being exact. */
static void set_present(Calendar *calendar, double number)
{
    calendar->present = number;
    calendar->horizon = number < 0x1p52 ? number + calendar->ring_size : 0;
}

void calendar_reset(Calendar *calendar, double now, double rate)
{
    calendar->count = calendar->heap_count = 0;
    calendar->next_due = calendar->due_end = calendar->due;
    calendar->free_chunk = calendar->chunks_used = 0;
    if (calendar->ring_size == 0) return;
    memset(calendar->ring, 0, calendar->ring_size * sizeof *calendar->ring);
    calendar->inverse_width = isfinite(rate) ? rate / (double)calendar->bucket_size : 0;
    set_present(calendar, floor(now * calendar->inverse_width));
}

void calendar_heap_add(Calendar *calendar, Appointment appointment)
{
    Appointment *heap = calendar->heap;
    size_t hole = calendar->heap_count++;
    for (; hole > 0 && appointment_precedes(&appointment, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = appointment;
}

void calendar_heap_remove(Calendar *calendar)
{
    Appointment *heap = calendar->heap;
    const size_t count = --calendar->heap_count;
    const Appointment last = heap[count];
    size_t hole = 0;
    for (size_t child = 1; child < count; hole = child, child = 2 * child + 1) {
        child += child + 1 < count && appointment_precedes(&heap[child + 1], &heap[child]);
        if (!appointment_precedes(&heap[child], &last)) break;
        heap[hole] = heap[child];
    }
    heap[hole] = last;
}

/* Moves a bucket's events to `unsorted`, or to the heap if they are too many. Returns how many are to be sorted. */
static size_t empty_bucket(Calendar *calendar, Bucket *bucket)
{
    const size_t count = bucket->count;
    size_t moved = 0, in_chunk = (count - 1) % CHUNK_SIZE + 1;
    for (uint32_t chunk = bucket->newest_chunk; moved < count; moved += in_chunk, in_chunk = CHUNK_SIZE) {
        const uint32_t older = calendar->older_chunk[chunk];
        const Appointment *items = calendar->chunks[chunk].items;
        for (size_t offset = 0; offset < sizeof(Chunk); offset += 64)
            __builtin_prefetch((const char *)&calendar->chunks[older] + offset);
        if (count <= LARGEST_BUCKET)
            memcpy(calendar->unsorted + moved, items, in_chunk * sizeof *items);
        else
            for (size_t k = 0; k < in_chunk; k++) calendar_heap_add(calendar, items[k]);
        calendar->older_chunk[chunk] = calendar->free_chunk;
        calendar->free_chunk = chunk;
        chunk = older;
    }
    *bucket = (Bucket){0};
    return count <= LARGEST_BUCKET ? count : 0;
}

static const uint32_t *stamp_of(const Calendar *calendar, uint32_t owner)
{
    return (const uint32_t *)((const char *)calendar->stamps.first + owner * calendar->stamps.stride);
}

/* A third of a bucket is stale by the time it comes due. Here that costs no branch, and the cache misses overlap. */
static size_t drop_stale(Calendar *calendar, size_t count)
{
    Appointment *items = calendar->unsorted;
    size_t kept = 0;
    for (size_t k = 0; k < count; k++) {
        __builtin_prefetch(stamp_of(calendar, items[k + CALENDAR_LOOKAHEAD].owner));
        const Appointment item = items[k];
        items[kept] = item;
        kept += *stamp_of(calendar, item.owner) <= item.serial;
    }
    calendar->count -= count - kept;
    return kept;
}

static void finish_sorting(Appointment *items, size_t count)
{
    for (size_t k = 1; k < count; k++) {
        if (LIKELY(items[k].time > items[k - 1].time)) continue;
        const Appointment item = items[k];
        size_t hole = k;
        for (; hole > 0 && appointment_precedes(&item, &items[hole - 1]); hole--) items[hole] = items[hole - 1];
        items[hole] = item;
    }
}

/* A counting sort leaves little for an insertion sort to do. */
static void sort_bucket(Calendar *calendar, size_t count)
{
    const Appointment *unsorted = calendar->unsorted;
    const size_t bin_count = BINS_PER_EVENT * count;
    const double inverse_width = calendar->inverse_width, start = calendar->present, scale = (double)bin_count - 0.5;
    uint32_t *bins = calendar->bins, fullest = 0;
    uint16_t bin_of[LARGEST_BUCKET];

    memset(bins, 0, (bin_count + 1) * sizeof *bins);
    for (size_t k = 0; k < count; k++) {
        bin_of[k] = (uint16_t)((unsorted[k].time * inverse_width - start) * scale);
        const uint32_t filled = ++bins[bin_of[k] + 1];
        fullest = filled > fullest ? filled : fullest;
    }
    if (fullest > CROWDED_BIN) {
        for (size_t k = 0; k < count; k++) calendar_heap_add(calendar, unsorted[k]);
        return;
    }
    for (size_t bin = 1; bin < bin_count; bin++) bins[bin] += bins[bin - 1];
    for (size_t k = 0; k < count; k++) calendar->due[bins[bin_of[k]]++] = unsorted[k];
    finish_sorting(calendar->due, count);
    calendar->next_due = calendar->due;
    calendar->due_end = calendar->due + count;
}

void calendar_turn(Calendar *calendar)
{
    while (calendar->next_due == calendar->due_end) {
        const double heap_number = calendar->heap_count > 0 ? calendar->heap->time * calendar->inverse_width : INFINITY;
        if (heap_number < calendar->present + 1) return;
        if (calendar->count == calendar->heap_count) {
            if (calendar->ring_size > 0 && calendar->count > 0) set_present(calendar, floor(heap_number));
            return;
        }
        set_present(calendar, calendar->present + 1);
        Bucket *bucket = &calendar->ring[(int64_t)calendar->present & (calendar->ring_size - 1)];
        const size_t count = bucket->count > 0 ? drop_stale(calendar, empty_bucket(calendar, bucket)) : 0;
        if (count > 0) sort_bucket(calendar, count);
    }
}
