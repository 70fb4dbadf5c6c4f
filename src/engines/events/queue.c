#include "engines/events/queue.h"

#include "base/memory.h"
#include "math/scalar.h"
#include <float.h>
#include <string.h>

enum {
    FEWEST_BODIES_FOR_RING = 48,
    FEWEST_TO_PREFETCH_STAMPS = 4000,
    RING_SPAN = 16, /* In mean waits of an event. */
    BINS_PER_EVENT = 2,
    CROWDED_BIN = 24 /* Insertion sort is too slow beyond this. */
};

static bool create_ring(EventQueue *queue, size_t body_count)
{
    queue->bucket_size = (size_t)lesser(1024, 1.5 * sqrt((double)body_count));
    queue->ring_size = 1;
    while (queue->ring_size * queue->bucket_size < 2 * RING_SPAN * body_count) queue->ring_size *= 2;
    const size_t chunk_count = queue->capacity / CHUNK_SIZE + queue->ring_size + 2;
    queue->ring = allocate(queue->ring_size, sizeof *queue->ring);
    queue->chunks = allocate_aligned(chunk_count, sizeof *queue->chunks);
    queue->older_chunk = allocate(chunk_count, sizeof *queue->older_chunk);
    queue->unsorted = allocate(LARGEST_BUCKET, sizeof *queue->unsorted);
    queue->orphaned = allocate(LARGEST_BUCKET, sizeof *queue->orphaned);
    queue->bins = allocate(BINS_PER_EVENT * LARGEST_BUCKET + 1, sizeof *queue->bins);
    return queue->ring != NULL && queue->chunks != NULL && queue->older_chunk != NULL && queue->unsorted != NULL &&
           queue->orphaned != NULL && queue->bins != NULL;
}

bool queue_create(EventQueue *queue, size_t body_count, Stamps stamps, bool groups_chores)
{
    const bool has_ring = body_count >= FEWEST_BODIES_FOR_RING;
    *queue = (EventQueue){.stamps = stamps,
                          .body_count = (uint32_t)body_count,
                          .groups_chores = groups_chores,
                          .capacity = 5 * body_count + 256};
    queue->heap = allocate(queue->capacity, sizeof *queue->heap);
    queue->due = allocate((has_ring ? LARGEST_BUCKET : 0) + QUEUE_LOOKAHEAD, sizeof *queue->due);
    queue->next_due = queue->due_end = queue->due;
    return queue->heap != NULL && queue->due != NULL && (!has_ring || create_ring(queue, body_count));
}

void queue_destroy(EventQueue *queue)
{
    release(queue->ring);
    release_aligned(queue->chunks);
    release(queue->older_chunk);
    release(queue->due);
    release(queue->unsorted);
    release(queue->orphaned);
    release(queue->bins);
    release(queue->heap);
}

/* Bucket numbers are whole doubles, so the ring closes where they would stop being exact. */
static void set_present(EventQueue *queue, double number)
{
    queue->present = number;
    queue->horizon = number < 0x1p52 ? number + queue->ring_size : 0;
}

void queue_reset(EventQueue *queue, double now, double rate)
{
    queue->count = queue->heap_count = 0;
    queue->next_due = queue->due_end = queue->due;
    queue->free_chunk = queue->chunks_used = 0;
    if (queue->ring_size == 0) return;
    memset(queue->ring, 0, queue->ring_size * sizeof *queue->ring);
    queue->inverse_width = isfinite(rate) ? rate / (double)queue->bucket_size : 0;
    set_present(queue, floor(now * queue->inverse_width));
}

ALWAYS_INLINE void prefetch_chunk(const Chunk *chunk)
{
    for (size_t offset = 0; offset < sizeof *chunk; offset += 64) __builtin_prefetch((const char *)chunk + offset);
}

void queue_list_latest(const EventQueue *queue, RingEntry *entries)
{
    for (const Bucket *bucket = queue->ring; bucket < queue->ring + queue->ring_size; bucket++) {
        size_t left = bucket->count, in_chunk = (left - 1) % CHUNK_SIZE + 1;
        for (uint32_t chunk = bucket->newest_chunk; left > 0; left -= in_chunk, in_chunk = CHUNK_SIZE) {
            const RingEntry *items = queue->chunks[chunk].items;
            chunk = queue->older_chunk[chunk];
            prefetch_chunk(&queue->chunks[chunk]);
            for (const RingEntry *item = items; item < items + in_chunk; item++) {
                RingEntry *const kept = &entries[item->owner];
                const RingEntry *const both[2] = {kept, item};
                *kept = *both[item->serial >= kept->serial];
            }
        }
    }
}

void queue_heap_add(EventQueue *queue, Event event)
{
    Event *heap = queue->heap;
    size_t hole = queue->heap_count++;
    for (; hole > 0 && event_precedes(&event, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = event;
}

void queue_heap_remove(EventQueue *queue)
{
    Event *heap = queue->heap;
    const size_t count = --queue->heap_count;
    const Event last = heap[count];
    size_t hole = 0;
    for (size_t child = 1; child < count; hole = child, child = 2 * child + 1) {
        child += child + 1 < count && event_precedes(&heap[child + 1], &heap[child]);
        if (!event_precedes(&heap[child], &last)) break;
        heap[hole] = heap[child];
    }
    heap[hole] = last;
}

static Event event_of(const RingEntry *entry, double time)
{
    return (Event){time, entry->owner, entry->partner, entry->serial};
}

static const uint32_t *stamp_of(Stamps stamps, uint32_t body)
{
    return (const uint32_t *)((const char *)stamps.first + body * stamps.stride);
}

/* Strictly before every entry of the present bucket, so that no tie can put an event ahead of a chore. */
static double start_of_bucket(const EventQueue *queue)
{
    const double start = queue->present / queue->inverse_width;
    return start - (4 * DBL_EPSILON * fabs(start) + DBL_MIN);
}

/* The ends of the three lists into which a bucket is parted. */
typedef struct {
    Event *chores;
    RingEntry *orphaned, *unsorted;
} Parts;

ALWAYS_INLINE void prefetch_stamps(const EventQueue *queue, const Chunk *chunk, bool partners_too)
{
    const uint32_t nobody = queue->body_count;
    for (const RingEntry *entry = chunk->items; entry < chunk->items + CHUNK_SIZE; entry++) {
        __builtin_prefetch(stamp_of(queue->stamps, entry->owner));
        if (partners_too)
            __builtin_prefetch(stamp_of(queue->stamps, entry->partner < nobody ? entry->partner : nobody));
    }
}

/* A third of the entries are stale, and are dropped. It has no branch, so that the cache misses overlap. */
static Parts part_entries(const EventQueue *queue, const RingEntry *entries, size_t count, double start, Parts parts)
{
    const Stamps stamps = queue->stamps;
    const uint32_t nobody = queue->body_count;
    for (size_t k = 0; k < count; k++) {
        const RingEntry entry = entries[k];
        const size_t live = *stamp_of(stamps, entry.owner) <= entry.serial, chore = entry.partner == CHORE;
        const size_t orphaned = *stamp_of(stamps, entry.partner < nobody ? entry.partner : nobody) > entry.serial;
        *parts.chores = event_of(&entry, start);
        memcpy(parts.orphaned, &entries[k], sizeof entry);
        memcpy(parts.unsorted, &entries[k], sizeof entry);
        parts.chores += live & chore;
        parts.orphaned += live & orphaned;
        parts.unsorted += live & ~(chore | orphaned);
    }
    return parts;
}

/* The same where chores are sorted with the rest. Returns the new end of `kept`. */
static RingEntry *keep_live_entries(Stamps stamps, const RingEntry *entries, size_t count, RingEntry *kept)
{
    for (const RingEntry *entry = entries; entry < entries + count; entry++) {
        const bool live = *stamp_of(stamps, entry->owner) <= entry->serial;
        *kept = *entry;
        kept += live;
    }
    return kept;
}

/* One that is too full to be sorted goes to the heap. */
static Parts empty_bucket(EventQueue *queue, Bucket *bucket, double start)
{
    const size_t count = bucket->count;
    const bool prefetches = queue->body_count >= FEWEST_TO_PREFETCH_STAMPS;
    Parts parts = {queue->due, queue->orphaned, queue->unsorted};
    size_t moved = 0, in_chunk = (count - 1) % CHUNK_SIZE + 1;
    for (uint32_t chunk = bucket->newest_chunk; moved < count; moved += in_chunk, in_chunk = CHUNK_SIZE) {
        const uint32_t older = queue->older_chunk[chunk];
        const RingEntry *items = queue->chunks[chunk].items;
        prefetch_chunk(&queue->chunks[queue->older_chunk[older]]);
        if (count > LARGEST_BUCKET) {
            for (size_t k = 0; k < in_chunk; k++) queue_heap_add(queue, event_of(&items[k], items[k].time));
        } else if (queue->groups_chores) {
            if (prefetches) prefetch_stamps(queue, &queue->chunks[older], true);
            parts = part_entries(queue, items, in_chunk, start, parts);
        } else {
            if (prefetches) prefetch_stamps(queue, &queue->chunks[older], false);
            parts.unsorted = keep_live_entries(queue->stamps, items, in_chunk, parts.unsorted);
        }
        queue->older_chunk[chunk] = queue->free_chunk;
        queue->free_chunk = chunk;
        chunk = older;
    }
    if (count <= LARGEST_BUCKET)
        queue->count -= count - (size_t)((parts.chores - queue->due) + (parts.orphaned - queue->orphaned) +
                                         (parts.unsorted - queue->unsorted));
    *bucket = (Bucket){0};
    return parts;
}

/* Puts back in the ring those that have a reprieve, and makes chores of the rest. */
static void reprieve_orphaned(EventQueue *queue, const RingEntry *end, double start)
{
    const double width = 1 / queue->inverse_width;
    RingEntry *reprieved = queue->orphaned;
    for (const RingEntry *next = queue->orphaned; next < end; next++) {
        const RingEntry entry = {next->time + next->reprieve * width, next->owner, next->partner, next->serial,
                                 FLT_MIN};
        const double number = entry.time * queue->inverse_width;
        const bool waits = (number >= queue->present + 1) & (number < queue->horizon);
        *queue->due_end = event_of(&entry, start);
        *reprieved = entry;
        queue->due_end += !waits;
        reprieved += waits;
    }
    for (const RingEntry *entry = queue->orphaned; entry < reprieved; entry++)
        queue_ring_add(queue, *entry, entry->time * queue->inverse_width);
}

static void finish_sorting(Event *items, size_t count)
{
    for (size_t k = 1; k < count; k++) {
        const Event *last = &items[k - 1];
        const bool is_twin = (items[k].owner == last->partner) & (items[k].partner == last->owner);
        if (LIKELY((items[k].time > last->time) | ((items[k].time == last->time) & is_twin))) continue;
        const Event item = items[k];
        size_t hole = k;
        for (; hole > 0 && event_precedes(&item, &items[hole - 1]); hole--) items[hole] = items[hole - 1];
        items[hole] = item;
    }
}

/* A counting sort leaves little for an insertion sort to do. */
static void sort_bucket(EventQueue *queue, size_t count)
{
    const RingEntry *unsorted = queue->unsorted;
    const size_t bin_count = BINS_PER_EVENT * count;
    const double inverse_width = queue->inverse_width, start = queue->present, scale = (double)bin_count - 0.5;
    uint32_t *bins = queue->bins, fullest = 0;
    uint16_t bin_of[LARGEST_BUCKET];

    memset(bins, 0, (bin_count + 1) * sizeof *bins);
    for (size_t k = 0; k < count; k++) {
        bin_of[k] = (uint16_t)((unsorted[k].time * inverse_width - start) * scale);
        const uint32_t filled = ++bins[bin_of[k] + 1];
        fullest = filled > fullest ? filled : fullest;
    }
    if (fullest > CROWDED_BIN) {
        for (size_t k = 0; k < count; k++) queue_heap_add(queue, event_of(&unsorted[k], unsorted[k].time));
        return;
    }
    uint32_t before = 0;
    for (size_t bin = 1; bin < bin_count; bin++) bins[bin] = before += bins[bin];
    Event *sorted = queue->due_end;
    for (size_t k = 0; k < count; k++) sorted[bins[bin_of[k]]++] = event_of(&unsorted[k], unsorted[k].time);
    finish_sorting(sorted, count);
    queue->due_end += count;
}

void queue_turn(EventQueue *queue)
{
    while (queue->next_due == queue->due_end) {
        const double heap_number = queue->heap_count > 0 ? queue->heap->time * queue->inverse_width : INFINITY;
        if (heap_number < queue->present + 1) return;
        if (queue->count == queue->heap_count) {
            if (queue->ring_size > 0 && queue->count > 0) set_present(queue, floor(heap_number));
            return;
        }
        set_present(queue, queue->present + 1);
        Bucket *bucket = &queue->ring[(int64_t)queue->present & (queue->ring_size - 1)];
        if (bucket->count == 0) continue;
        const double start = start_of_bucket(queue);
        const Parts parts = empty_bucket(queue, bucket, start);
        queue->next_due = queue->due;
        queue->due_end = parts.chores;
        reprieve_orphaned(queue, parts.orphaned, start);
        if (parts.unsorted > queue->unsorted) sort_bucket(queue, (size_t)(parts.unsorted - queue->unsorted));
    }
}
