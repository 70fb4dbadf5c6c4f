/* Laying the held pairs out in batches for the solver's kernel. */
#pragma once

#include "engines/impulse/planar/colours.h"
#include "engines/impulse/planar/parties.h"

/* A solve with at least so many batches is over-relaxed, or gathers momentum from its first sweep. */
enum { FEWEST_BATCHES_TO_RELAX = 64 };

/* Puts the held pairs of the bodies that are awake, and their links, into batches for the next solve. After the
 * narrow phase it also notes what each body rests on. */
void planar_arrange(Planar *planar, bool opening, bool after_narrow_phase);

/* What the kernel is given. */
Batches planar_batches(const Planar *planar, bool opening);

/* The batches of each colour are filled in order, but too many colours are filled at once for the processor to foresee
 * that. So the first lane of a batch prefetches the bytes from `first` to `end` of the next batch. */
static inline void prefetch_next_batch(const Planar *planar, uint32_t slot, size_t first, size_t end)
{
    const size_t next = slot / BATCH_LANES + 1;
    if (slot % BATCH_LANES != 0 || next >= planar->contact_batch_capacity) return;
    for (size_t at = first; at < end; at += CACHE_LINE)
        __builtin_prefetch((const char *)&planar->contact_batches[next] + at);
}

/* Makes an aligned array hold that many. Its content may be lost. */
bool planar_reserve_batches(Planar *planar, void *array, size_t *capacity, size_t count, size_t size);
