#include "engines/impulse/planar/pair_list.h"

#include "engines/impulse/planar/distant.h"
#include <string.h>

/* A crowd's list is rewritten once this share of it is needless or missing. */
static const double untidy_share = 0.2;

/* The separation of a pair that has not been looked at. */
static const double unknown_separation = -1e100;

static Pair new_pair(const PairKey *key)
{
    return (Pair){.parties = {key->parties[0], key->parties[1]},
                  .piece = key->piece,
                  .slot = NONE,
                  .site = key->site,
                  .passing = key->was_joined,
                  .shift = key->shift,
                  .separation = unknown_separation};
}

static bool has_key(const Planar *planar, uint32_t index, const PairKey *key)
{
    if (links_of(planar, index)->parties[1] != key->parties[1]) return false;
    if (key->piece == NONE && !planar->periodic) return true;
    const Pair *pair = &planar->pairs.items[index];
    return pair->piece == key->piece && pair->site == key->site && pair->shift.x == key->shift.x &&
           pair->shift.y == key->shift.y;
}

static void link_pair(Planar *planar, uint32_t index)
{
    PairLinks *links = links_of(planar, index);
    for (int side = 0; side < 2; side++) {
        if (!is_free_body(planar, links->parties[side])) continue;
        links->next[side] = planar->parties[links->parties[side]].first_pair;
        planar->parties[links->parties[side]].first_pair = index;
    }
}

static void link_pairs(Planar *planar)
{
    for (size_t i = planar->first_body; i < planar->party_count; i++) planar->parties[i].first_pair = NONE;
    for (uint32_t i = 0; i < planar->pairs.count; i++) link_pair(planar, i);
    planar->is_arranged = false;
}

/* Returns false when out of memory. */
static bool append_pair(Planar *planar, PairList *list, Pair pair)
{
    if (!planar_reserve_pairs(planar, list, list->count + 1)) return false;
    list->items[list->count] = pair;
    enter_pair(list, list->count++);
    return true;
}

static void add_new_pair(Planar *planar, const PairKey *key)
{
    if (append_pair(planar, &planar->pairs, new_pair(key))) link_pair(planar, (uint32_t)planar->pairs.count - 1);
}

void planar_add_pair(Planar *planar, const PairKey *key)
{
    FOR_PAIRS_OF(i, planar, key->parties[0]) if (has_key(planar, i, key)) return;
    add_new_pair(planar, key);
}

void planar_relink_pairs(Planar *planar)
{
    if (!planar_reserve_pairs(planar, &planar->pairs, planar->pairs.count + 1)) planar->pairs.count = 0;
    for (size_t i = 0; i < planar->pairs.count; i++) enter_pair(&planar->pairs, i);
    link_pairs(planar);
}

void planar_pairs_of(Planar *planar, uint32_t party, IndexList *list)
{
    list->count = 0;
    if (is_body(planar, party)) {
        FOR_PAIRS_OF(i, planar, party) PUSH(planar, *list, i);
        for (size_t k = 0; k < list->count; k++) planar_recall_pair(planar, list->items[k]);
        return;
    }
    for (uint32_t i = 0; i < planar->pairs.count; i++)
        if (planar->pairs.items[i].parties[1] == party) PUSH(planar, *list, i);
}

/* ---- Carrying the pairs over to a new list ---- */

/* A counting sort by first body. It leaves the keys' indices in `found`, and in `scratch` the place there at which each
 * body's keys end. Every pass over the pairs then goes through memory in order, and each thread keeps to the same
 * bodies. */
static void sort_keys(Planar *planar)
{
    const PairKey *keys = planar->keys.items;
    const size_t count = planar->keys.count;
    if (!had_memory(planar, RESERVE(planar->found.items, planar->found.capacity, count + 1))) return;
    uint32_t *places = planar->scratch, total = 0;
    memset(places, 0, planar->party_count * sizeof *places);
    for (size_t i = 0; i < count; i++) places[keys[i].parties[0]]++;
    for (size_t i = 0; i < planar->party_count; i++) total += places[i], places[i] = total - places[i];
    for (uint32_t i = 0; i < count; i++) planar->found.items[places[keys[i].parties[0]]++] = i;
}

/* Gives each key the index of the pair that it already has, and counts those in `flagged`. */
static void match_share(Planar *planar, size_t first, size_t end, Sums *sums)
{
    const uint32_t *order = planar->found.items, *ends = planar->scratch;
    PairKey *keys = planar->keys.items;
    for (uint32_t i = (uint32_t)first; i < end; i++) {
        const uint32_t body = links_of(planar, i)->parties[0];
        for (uint32_t k = ends[body - 1]; k < ends[body]; k++) {
            if (!has_key(planar, i, &keys[order[k]])) continue;
            keys[order[k]].pair = i;
            sums->flagged++;
            break;
        }
    }
}

/* Makes the spare list, with each pair's history from the present one. */
static void inherit_share(Planar *planar, size_t first, size_t end, Sums *sums)
{
    (void)sums;
    PairList *spare = &planar->spare_pairs;
    for (size_t i = first; i < end; i++) {
        const PairKey *key = &planar->keys.items[planar->found.items[i]];
        const uint32_t old = key->pair;
        if (old == NONE) {
            spare->items[i] = new_pair(key);
        } else {
            Pair *pair = &planar->pairs.items[old];
            spare->items[i] = *pair;
            spare->items[i].separation = separation_of(&planar->pairs, old);
            if (!pair->is_distant) pair->lasting = false, pair->loaded = 0;
        }
        enter_pair(spare, i);
    }
}

/* A pair that bore load stays, even with no key, until its liftoff has been reported. */
static void keep_loaded_pairs(Planar *planar)
{
    for (size_t first = 0; first < planar->pairs.count; first += PAIR_SHARE) {
        Pick near;
        planar_pick_near(planar, first, end_of_pair_share(planar, first), &near);
        for (size_t k = 0; k < near.count; k++) {
            const Pair *pair = picked_pair(planar, &near, k, CACHE_LINE);
            if ((pair->lasting || pair->loaded) && !pair->joined) append_pair(planar, &planar->spare_pairs, *pair);
        }
    }
}

/* Makes a list of just the keys' pairs, in their order. */
static void rewrite_pairs(Planar *planar)
{
    PairList *spare = &planar->spare_pairs;
    spare->count = 0;
    if (!planar_reserve_pairs(planar, spare, planar->keys.count + 1)) return;
    spare->count = planar->keys.count;
    planar_share_out(planar, spare->count, PAIR_SHARE, inherit_share);
    keep_loaded_pairs(planar);
    const PairList old = planar->pairs;
    planar->pairs = planar->spare_pairs;
    planar->spare_pairs = old;
    link_pairs(planar);
}

static void add_missing_pairs(Planar *planar)
{
    for (const PairKey *key = planar->keys.items; key < planar->keys.items + planar->keys.count; key++)
        if (key->pair == NONE) add_new_pair(planar, key);
    planar->is_arranged = false;
}

/* A crowd keeps a few needless pairs. They are distant, so that costs less than moving all the others. */
void planar_renew_pairs(Planar *planar)
{
    sort_keys(planar);
    if (planar->out_of_memory) return;
    const size_t count = planar->keys.count;
    const size_t matched = (size_t)planar_share_out(planar, planar->pairs.count, PAIR_SHARE, match_share).flagged;
    const size_t missing = count - matched, needless = planar->pairs.count - matched;
    if (keeps_pairs(planar) && !planar->lists_are_stale &&
        (double)(needless + missing) < untidy_share * (double)count) {
        add_missing_pairs(planar);
    } else {
        rewrite_pairs(planar);
    }
    planar->lists_are_stale = false;
}
