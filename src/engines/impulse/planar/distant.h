/* Most pairs of a crowd are well apart, with nothing going on between them. Such a pair is "distant": a step only keeps
 * a bound on its separation, in its page, and leaves its record alone. All others are "near". */
#pragma once

#include "engines/impulse/planar/books.h"

/* Whether a pair may go by its last look, or become distant. */
static inline bool keeps_pairs(const Planar *planar)
{
    return planar->primed && is_crowd(planar) && !planar->has.growth;
}

/* Makes room for that many pairs and their pages. Returns false when out of memory. */
bool planar_reserve_pairs(Planar *planar, PairList *list, size_t count);

/* Enters a pair in its page, but for the links to the next. The pairs of a page must be entered in order. */
static inline void enter_pair(PairList *list, size_t index)
{
    const Pair *pair = &list->items[index];
    PairPage *page = &list->pages[index / PAGE_PAIRS];
    const size_t place = index % PAGE_PAIRS;
    if (place == 0) *page = (PairPage){0};
    page->near |= (uint64_t)!pair->is_distant << place;
    page->distant |= (uint64_t)pair->is_distant << place;
    page->links[place].parties[0] = pair->parties[0], page->links[place].parties[1] = pair->parties[1];
    page->normals[0][place] = pair->normal.x, page->normals[1][place] = pair->normal.y;
    page->separations[place] = pair->separation;
}

static inline double separation_of(const PairList *list, size_t index)
{
    const double paged = list->pages[index / PAGE_PAIRS].separations[index % PAGE_PAIRS];
    return list->items[index].is_distant ? paged : list->items[index].separation;
}

/* Brings the separations in the records up to date, before they are saved or renumbered. */
void planar_record_separations(Planar *planar);

/* Makes a near pair distant. */
void planar_dismiss_pair(Planar *planar, size_t index);

/* Makes any pair near. */
void planar_recall_pair(Planar *planar, size_t index);

/* Once the paths of a step are known: notes each body's pace, and then follows each share of the distant pairs to the
 * end of the step. Those that may not stay distant are recalled. */
void planar_note_paces(Planar *planar);
void planar_follow_distant(Planar *planar, size_t first, size_t end, Sums *sums);

/* Indices of pairs from one share. A loop over pairs that are alike is spared most wrong guesses at branches. */
typedef struct {
    uint32_t items[PAIR_SHARE + 1];
    size_t count;
} Pick;

static inline void pick_if(Pick *pick, size_t index, bool condition)
{
    pick->items[pick->count] = (uint32_t)index;
    pick->count += condition;
}

void planar_pick_near(const Planar *planar, size_t first, size_t end, Pick *pick);

static inline void prefetch_bytes(const void *start, size_t size)
{
    for (size_t at = 0; at < size; at += CACHE_LINE) __builtin_prefetch((const char *)start + at);
}

/* The records are too scattered for the processor to foresee, so this asks for the first bytes of a later one. */
static inline Pair *picked_pair(const Planar *planar, const Pick *pick, size_t k, size_t bytes)
{
    enum { AHEAD = 8 };
    if (k + AHEAD < pick->count) prefetch_bytes(&planar->pairs.items[pick->items[k + AHEAD]], bytes);
    return &planar->pairs.items[pick->items[k]];
}
