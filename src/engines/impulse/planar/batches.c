#include "engines/impulse/planar/batches.h"

#include "base/parallel.h"
#include "engines/impulse/planar/contacts.h"
#include "engines/impulse/planar/distant.h"
#include "engines/impulse/planar/ties.h"
#include <string.h>

/* The zone of a pair that gets no lane. */
enum { NO_ZONE = UINT8_MAX };

bool planar_reserve_batches(Planar *planar, void *array, size_t *capacity, size_t count, size_t size)
{
    void **batches = array;
    if (count <= *capacity) return true;
    release_aligned(*batches);
    *batches = allocate_aligned(count + count / 4 + 4, size);
    *capacity = *batches != NULL ? count + count / 4 + 4 : 0;
    planar->out_of_memory |= *batches == NULL;
    return *batches != NULL;
}

Batches planar_batches(const Planar *planar, bool opening)
{
    const size_t count = batch_count_of(&planar->contact_colours) + batch_count_of(&planar->tie_colours);
    return (Batches){.movers = planar->movers,
                     .before = planar->before,
                     .stances = planar->stances,
                     .contacts = planar->contact_batches,
                     .ties = planar->tie_batches,
                     .details = planar->tie_details,
                     .relaxation = count >= FEWEST_BATCHES_TO_RELAX ? RELAXATION : 1,
                     .friction_relaxation = 1,
                     .tie_relaxation = count >= FEWEST_BATCHES_TO_RELAX ? TIE_RELAXATION : 1,
                     .span = planar->span,
                     .opening = opening};
}

static void note_support(Planar *planar, const Pair *pair)
{
    const double depth = pair->on_a_corner ? 0 : -pair->gaps[0];
    for (int side = 0; side < 2; side++) {
        Party *party = &planar->parties[pair->parties[side]];
        if (!party->free) continue;
        party->supported = true;
        if (is_body(planar, pair->parties[side])) party->sunk = flat_greater(depth, party->sunk);
    }
}

static void forget_supports(Planar *planar, size_t first, size_t end)
{
    const bool has_table = setup_has_table(planar->setup);
    for (size_t i = first; i < end; i++) {
        Party *party = &planar->parties[i];
        if (!is_awake(party)) continue;
        party->supported = i >= planar->first_body && (has_table || party->first_tie != NONE);
        party->sunk = 0;
    }
}

static void zone_share(Planar *planar, size_t first, size_t end, Sums *sums)
{
    (void)sums;
    uint8_t *zones = planar->zones.items;
    Pick near;
    planar_pick_near(planar, first, end, &near);
    memset(zones + first, NO_ZONE, end - first);
    for (size_t k = 0; k < near.count; k++) {
        Pair *pair = picked_pair(planar, &near, k, CACHE_LINE);
        const uint8_t zone = zone_of(planar, &planar->contact_colours, pair->parties);
        const bool acts = (pair->held != 0) & planar->parties[pair->parties[0]].stirs;
        pair->slot = NONE;
        zones[near.items[k]] = (uint8_t)(zone | (acts - 1));
    }
}

typedef struct {
    Planar *planar;
    bool notes_supports;
    ColourCounts counts[MOST_REGIONS + 1];
} Colouring;

static void colour_zone(Colouring *colouring, size_t zone)
{
    Planar *planar = colouring->planar;
    const uint8_t *zones = planar->zones.items, *end = zones + planar->pairs.count;
    ColourCounts counts = {{0}};
    for (const uint8_t *at = zones; at != NULL;) {
        Pick pick;
        for (pick.count = 0; pick.count < PAIR_SHARE && (at = memchr(at, (int)zone, (size_t)(end - at))) != NULL; at++)
            pick.items[pick.count++] = (uint32_t)(at - zones);
        for (size_t k = 0; k < pick.count; k++) {
            Pair *pair = picked_pair(planar, &pick, k, CACHE_LINE);
            pair->slot = take_colour(planar, pair->parties, &counts);
            if (zone == SEAM && !is_free_body(planar, pair->parties[1])) PUSH(planar, planar->anchored, pick.items[k]);
            if (colouring->notes_supports && pair->lasting) note_support(planar, pair);
        }
    }
    colouring->counts[zone] = counts;
}

static void colour_region(void *context, size_t index, int worker)
{
    (void)worker;
    Colouring *colouring = context;
    Planar *planar = colouring->planar;
    const size_t first = region_start(&planar->contact_colours, index + 1);
    const size_t end = region_start(&planar->contact_colours, index + 2);
    if (colouring->notes_supports) forget_supports(planar, first, end);
    memset(planar->scratch + first, 0, (end - first) * sizeof *planar->scratch);
    colour_zone(colouring, index + 1);
}

static void colour_pairs(Planar *planar, bool after_narrow_phase)
{
    Colours *colours = &planar->contact_colours;
    colours_begin(colours, planar->first_body, planar->party_count);
    planar->anchored.count = 0;
    if (planar->pairs.count == 0 ||
        !had_memory(planar, RESERVE(planar->zones.items, planar->zones.capacity, planar->pairs.count)))
        return;
    planar_share_out(planar, planar->pairs.count, PAIR_SHARE, zone_share);
    Colouring colouring;
    colouring.planar = planar, colouring.notes_supports = after_narrow_phase;
    if (after_narrow_phase)
        forget_supports(planar, 1, colours->region_count > 0 ? planar->first_body : planar->party_count);
    parallel_for(planar->host->threads, colours->region_count, colour_region, &colouring);
    memset(planar->scratch, 0, planar->party_count * sizeof *planar->scratch);
    colour_zone(&colouring, SEAM);
    colours_lay_out(colours, colouring.counts);
}

/* Lanes that stay empty join the ground to itself. */
static void clear_last_batches(Planar *planar, const uint32_t starts[MOST_COLOURS + 2])
{
    for (int c = 0; c < MOST_COLOURS && starts[c] < starts[MOST_COLOURS]; c++)
        if (starts[c + 1] > starts[c]) planar->contact_batches[starts[c + 1] - 1] = (ContactBatch){0};
    for (size_t i = starts[MOST_COLOURS]; i < starts[MOST_COLOURS + 1]; i++)
        planar->contact_batches[i] = (ContactBatch){0};
}

static double rolling_arm(const Planar *planar, const Pair *pair)
{
    const double coefficient = law_of(planar, pair)->rolling_friction;
    if (coefficient == 0 || planar->setup->dimension == 1) return 0;
    const Party *own = &planar->parties[pair->parties[0]], *other = &planar->parties[pair->parties[1]];
    const double a = own->shape == NULL ? own->radius : 0, b = other->shape == NULL ? other->radius : 0;
    return coefficient * (a > 0 && b > 0 ? a * b / (a + b) : a + b);
}

static void fill_share(Planar *planar, size_t first, size_t end, Sums *sums)
{
    (void)sums;
    Pick near, acting;
    planar_pick_near(planar, first, end, &near);
    acting.count = 0;
    for (size_t k = 0; k < near.count; k++)
        pick_if(&acting, near.items[k], planar->zones.items[near.items[k]] != NO_ZONE);
    for (size_t i = 0; i < acting.count; i++) {
        Pair *pair = picked_pair(planar, &acting, i, sizeof(Pair));
        pair->slot = lane_of(&planar->contact_colours, planar->zones.items[acting.items[i]], pair->slot);
        ContactBatch *batch = &planar->contact_batches[pair->slot / BATCH_LANES];
        const uint32_t lane = pair->slot % BATCH_LANES;
        prefetch_next_batch(planar, pair->slot, 0, sizeof *batch);
        for (int side = 0; side < 2; side++) {
            batch->ends.parties[side][lane] = pair->parties[side];
            batch->ends.inverse_inertias[side][lane] = planar->parties[pair->parties[side]].inverse_inertia;
            for (int k = 0; k < 3; k++) batch->arms[k][side][lane] = pair->arms[k][side];
        }
        batch->normal[0][lane] = pair->normal.x;
        batch->normal[1][lane] = pair->normal.y;
        batch->rolling[lane] = rolling_arm(planar, pair);
        planar_load_lane(planar, pair, planar->arranges_opening, planar->span);
    }
}

static void weigh_share(Planar *planar, size_t first, size_t end, Sums *sums)
{
    (void)sums;
    const Batches batches = planar_batches(planar, false);
    planar->kernel->weigh_contacts(&batches, first, end);
}

void planar_arrange(Planar *planar, bool opening, bool after_narrow_phase)
{
    colour_pairs(planar, after_narrow_phase);
    const size_t count = batch_count_of(&planar->contact_colours);
    if (!planar_reserve_batches(planar, &planar->contact_batches, &planar->contact_batch_capacity, count,
                                sizeof(ContactBatch)) ||
        !had_memory(planar, RESERVE(planar->outcomes.items, planar->outcomes.capacity, count + 1)))
        return;
    for (size_t zone = 0; zone <= planar->contact_colours.region_count; zone++)
        clear_last_batches(planar, planar->contact_colours.starts[zone]);
    planar->arranges_opening = opening;
    if (count > 0) {
        planar_share_out(planar, planar->pairs.count, PAIR_SHARE, fill_share);
        planar_share_out(planar, count, BATCH_SHARE, weigh_share);
    }
    planar_pose_ties(planar);
    planar->is_arranged = true;
}
