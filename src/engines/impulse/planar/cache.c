/* What the same bits need beyond the state: every pair in its order, and a few numbers for each party and tie. */
#include "engines/impulse/planar/distant.h"
#include "engines/impulse/planar/neighbours.h"
#include "engines/impulse/planar/start.h"
#include "engines/impulse/planar/ties.h"

enum { LEAST_PAIR_BYTES = 40, MOST_PARTS_STORED = 1024 };

static void transfer_numbers(Archive *cache, double *numbers, size_t count)
{
    archive_doubles(cache, numbers, count);
    for (size_t i = 0; cache->loading && i < count; i++) archive_require(cache, !isnan(numbers[i]));
}

static void transfer_vector(Archive *cache, Vec2 *vector)
{
    transfer_numbers(cache, &vector->x, 1);
    transfer_numbers(cache, &vector->y, 1);
}

static uint32_t transfer_small(Archive *cache, uint32_t value, uint32_t limit)
{
    archive_u32(cache, &value);
    return archive_require(cache, value < limit) ? value : 0;
}

static void transfer_scalars(Planar *planar, Archive *cache)
{
    double *const numbers[] = {&planar->scales.step, &planar->scales.length, &planar->scales.acceleration,
                               &planar->next_span,   &planar->span,          &planar->lists_until,
                               &planar->usual_speed, &planar->shaking,       &planar->peak_speed,
                               &planar->solver_loss, &planar->overlap_now,   &planar->strain_now};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) transfer_numbers(cache, numbers[i], 1);
    bool *const flags[] = {&planar->lists_are_stale, &planar->primed,         &planar->has_stepped,
                           &planar->stopped,         &planar->eventful,       &planar->solved_in_full,
                           &planar->warned_of_step,  &planar->warned_of_load, &planar->warned_of_drag};
    for (size_t i = 0; i < COUNT_OF(flags); i++) archive_bool(cache, flags[i]);
    archive_u64(cache, &planar->escapes);
    planar->parts = transfer_small(cache, planar->parts, MOST_PARTS_STORED);
}

static void transfer_party(Planar *planar, size_t index, Archive *cache)
{
    Party *party = &planar->parties[index];
    if (party->free) {
        archive_bool(cache, &party->supported);
        transfer_vector(cache, &party->acceleration.linear);
        transfer_numbers(cache, &party->acceleration.angular, 1);
    }
    if (index < planar->first_body) return;
    if (planar->periodic) transfer_vector(cache, &planar->stances[index].position);
    transfer_numbers(cache, party->ball.centre.axis, 2);
    transfer_numbers(cache, &party->ball.radius, 1);
    archive_require(cache, !cache->loading || (party->ball.radius >= 0 && isfinite(party->ball.radius) &&
                                               vec3_is_finite(party->ball.centre)));
    if (!party->free) return;
    archive_bool(cache, &party->stirs);
    transfer_numbers(cache, &party->sunk, 1);
    archive_u32(cache, &party->still_steps);
    if (setup_has_table(planar->setup)) transfer_vector(cache, &planar->table[index].force);
}

static void transfer_tie(Planar *planar, uint32_t index, Archive *cache)
{
    Tie *tie = &planar->ties.items[index];
    double forces[3];
    planar_tie_forces(planar, index, forces);
    transfer_numbers(cache, cache->loading ? tie->forces : forces, 3);
    transfer_numbers(cache, &tie->stretch, 1);
    transfer_numbers(cache, &tie->rate, 1);
    archive_bool(cache, &tie->held);
    archive_bool(cache, &tie->loaded);
}

static const Shape *shape_of(const Planar *planar, const Pair *pair, int side)
{
    if (side == 0 || pair->piece == NONE) return planar->parties[pair->parties[side]].shape;
    return planar->piece_forms[pair->piece].shape;
}

static bool pair_fits(const Planar *planar, const Pair *pair)
{
    const uint32_t a = pair->parties[0], b = pair->parties[1];
    const WallSet *set = planar->setup->wall_set;
    if (a == b || !is_free_body(planar, a) || pair->count > 2) return false;
    if (pair->is_distant && (pair->piece != NONE || pair->count > 0 || pair->held != 0)) return false;
    if (pair->piece == NONE ? !is_body(planar, b)
                            : pair->piece >= set->piece_count || set->pieces[pair->piece].wall + 1 != b)
        return false;
    const Shape *own = shape_of(planar, pair, 0), *viewer = shape_of(planar, pair, pair->parting.side);
    const Shape *seen = shape_of(planar, pair, 1 - pair->parting.side);
    const Placed *form = pair->piece != NONE ? &planar->piece_forms[pair->piece] : NULL;
    if (form != NULL && form->form == FORM_RING) {
        const bool is_end = pair->site == SITE_FIRST_END || pair->site == SITE_LAST_END;
        return pair->site < SITE_VERTICES + (own != NULL ? own->vertex_count : 0) && (!is_end || form->arc != NULL);
    }
    if (pair->site != 0) return false;
    if (own == NULL || (form != NULL ? form->form == FORM_DISK : planar->parties[b].shape == NULL)) return true;
    if (form != NULL && form->form != FORM_POLYGON) return pair->parting.vertex < own->vertex_count;
    return pair->parting.edge < viewer->edge_count && pair->parting.vertex < seen->vertex_count;
}

static void transfer_flags(Archive *cache, Pair *pair)
{
    const uint32_t stored =
        (uint32_t)pair->count | (uint32_t)pair->held << 2 | (uint32_t)pair->closed << 4 | (uint32_t)pair->loaded << 6 |
        (uint32_t)pair->lasting << 8 | (uint32_t)pair->slipping << 9 | (uint32_t)pair->on_a_corner << 10 |
        (uint32_t)pair->curved << 11 | (uint32_t)pair->passing << 12 | (uint32_t)pair->joined << 13 |
        (uint32_t)pair->parting.side << 14 | (uint32_t)pair->is_distant << 15 | (uint32_t)pair->chatter << 16;
    const uint32_t flags = transfer_small(cache, stored, UINT32_MAX);
    pair->count = flags & 3, pair->held = flags >> 2 & 3, pair->closed = flags >> 4 & 3, pair->loaded = flags >> 6 & 3;
    pair->lasting = flags >> 8 & 1, pair->slipping = flags >> 9 & 1, pair->on_a_corner = flags >> 10 & 1;
    pair->curved = flags >> 11 & 1, pair->passing = flags >> 12 & 1, pair->joined = flags >> 13 & 1;
    pair->parting.side = flags >> 14 & 1, pair->is_distant = flags >> 15 & 1;
    pair->chatter = (uint16_t)(flags >> 16);
}

static void transfer_pair(const Planar *planar, Pair *pair, Archive *cache)
{
    if (cache->loading) *pair = (Pair){0};
    for (int side = 0; side < 2; side++)
        pair->parties[side] = transfer_small(cache, pair->parties[side], (uint32_t)planar->party_count);
    archive_u32(cache, &pair->piece);
    transfer_flags(cache, pair);
    pair->site = (uint16_t)transfer_small(cache, pair->site, UINT16_MAX);
    pair->parting.edge = (uint16_t)transfer_small(cache, pair->parting.edge, UINT16_MAX);
    pair->parting.vertex = (uint16_t)transfer_small(cache, pair->parting.vertex, UINT16_MAX);
    if (planar->periodic) transfer_vector(cache, &pair->shift);
    transfer_vector(cache, &pair->normal);
    transfer_numbers(cache, &pair->separation, 1);
    for (int k = 0; k < 3 && pair->count > 0; k++) transfer_numbers(cache, pair->arms[k], 2);
    if (pair->count > 0) transfer_numbers(cache, pair->gaps, 2);
    if (pair->held != 0) transfer_numbers(cache, pair->targets, 3);
    if (pair->held != 0) transfer_numbers(cache, pair->forces, 4);
    if (!cache->loading) return;
    pair->slot = NONE;
    archive_require(cache, archive_good(cache) && pair_fits(planar, pair));
}

void planar_transfer_cache(Planar *planar, const State *state, Archive *cache)
{
    transfer_scalars(planar, cache);
    if (cache->loading) {
        const double step = planar->scales.step;
        if (!archive_require(cache, step_moves_the_clock(step, state->totals.tally.time) && planar->scales.length > 0 &&
                                        planar->parts > 0 && planar->next_span > 0 && planar->next_span <= step) ||
            !archive_allocated(cache, planar_take_state(planar, state)))
            return;
    }
    transfer_numbers(cache, &planar->spring_frequency, 1);
    transfer_numbers(cache, &planar->compliance, 1);
    archive_require(cache, planar->compliance >= 0);
    for (size_t i = 1; i < planar->party_count; i++) transfer_party(planar, i, cache);
    for (uint32_t i = 0; i < planar->ties.count; i++) transfer_tie(planar, i, cache);
    if (!cache->loading) planar_record_separations(planar);
    size_t count = planar->pairs.count;
    archive_count(cache, &count, LEAST_PAIR_BYTES);
    if (cache->loading && !archive_allocated(cache, planar_reserve_pairs(planar, &planar->pairs, count))) return;
    planar->pairs.count = count;
    for (size_t i = 0; i < planar->pairs.count && archive_good(cache); i++)
        transfer_pair(planar, &planar->pairs.items[i], cache);
    if (!cache->loading || !archive_good(cache)) return;
    planar->may_chatter = true;
    planar_count_bodies(planar);
    planar_index_pairs(planar);
    archive_allocated(cache, !planar->out_of_memory);
}
