#include "engines/impulse/planar/sweep.h"

#include "base/heap.h"
#include "engines/impulse/planar/distant.h"
#include "engines/impulse/planar/flight.h"
#include "engines/impulse/planar/impact.h"
#include "engines/impulse/planar/narrow_phase.h"
#include "engines/impulse/planar/pair_list.h"
#include "engines/impulse/planar/ties.h"
#include "engines/impulse/planar/widening.h"

/* After so many looks at a pair, slow vertices may sink. After the second number, the search gives up. */
enum { PATIENT_LOOKS = 256, MOST_LOOKS = 100000 };

/* In effort, about a second, and a tenth of a millisecond for each body: what a step may spend on bodies that outrun
 * it. */
enum { MOST_EFFORT = 20000000, MOST_EFFORT_FOR_A_BODY = 2000 };

enum { STRING_BISECTIONS = 48 };

/* In sizes: a search takes the best edge of two polygons once they are nearer than this. */
static const double near_gap = 0.05;

/* ---- One pair ---- */

ALWAYS_INLINE double leeway_of(const Planar *planar, const Pair *pair, double size)
{
    if (!pair_lands(planar, pair)) return 0;
    const double depth = pair->count > 0 ? greater(-pair->gaps[0], 0) : 0;
    return depth + clamp(STRAINED_OVERLAP * size - depth, LANDING_GAP * size, LANDING_LEEWAY * size);
}

double planar_first_touch(const Planar *planar, Pair *pair, double t, double end, uint64_t *effort)
{
    if (pair->passing || pair->chatter >= chatter_limit(planar, pair) + EVENTS_PAST_THE_LIMIT * CHATTER_OF_A_BOUNCE)
        return INFINITY;
    const Party *a = &planar->parties[pair->parties[0]], *b = &planar->parties[pair->parties[1]];
    PatchHints hints = pair_hints(planar, pair, planar->span);
    hints.far = near_gap * hints.size;
    Outlook outlook = {.acceleration = vec2_sub(acceleration_in_step(a), acceleration_in_step(b)),
                       .shaking = pair->piece != NONE && b->stirs ? planar->wall_shaking : 0,
                       .growth = growth_of(planar, pair),
                       .leeway = leeway_of(planar, pair, hints.size)};
    const bool is_tolerant = pair->captured || pair->lasting || pair->loaded || outlook.leeway > 0 ||
                             (pair_is_supported(planar, pair) && !pair_is_watched(planar, pair));
    Parting parting = pair->parting;
    for (int looks = 0; t <= end && looks < MOST_LOOKS; looks++) {
        Placed placed[2];
        Patch patch;
        pair_place_at(planar, pair, t, placed);
        patch_find(placed, &hints, &parting, &patch);
        hints.last_normal = patch.normal;
        *effort += 4;
        outlook.tolerated = looks < PATIENT_LOOKS ? -1 : GENTLE_OVERLAP * hints.size / planar->span;
        for (uint32_t k = 0; k < patch.count; k++) {
            const double closing = outlook.growth - vec2_dot(patch.normal, patch_velocity(placed, patch.points[k]));
            const double least =
                is_tolerant ? planar_capture_speed(planar, pair, placed, &patch, k) : speed_round_off(planar);
            if (patch.gaps[k] + outlook.leeway <= hints.touching && closing > least) return t;
            if (is_tolerant) outlook.tolerated = greater(least, outlook.tolerated);
        }
        outlook.horizon = end - t;
        t += patch_clear_time(placed, &patch, &hints, &outlook);
    }
    pair->normal = hints.last_normal;
    pair->is_turned = true;
    return INFINITY;
}

/* Whether what the narrow phase found shows that it has no event in the step. */
ALWAYS_INLINE bool stays_clear(const Planar *planar, const Pair *pair)
{
    const Party *a = &planar->parties[pair->parties[0]], *b = &planar->parties[pair->parties[1]];
    const Twist own = planar->movers[pair->parties[0]].twist, other = planar->movers[pair->parties[1]].twist;
    const double span = planar->span, size = size_of(planar, pair);
    Vec2 velocity = vec2_sub(own.linear, other.linear);
    double turning = corner_speed(a, own) + corner_speed(b, other);
    double pull =
        a->bound & (b->bound | !b->free) ? 0 : rough_length(vec2_sub(acceleration_in_step(a), acceleration_in_step(b)));
    if (pair->piece != NONE && b->free) {
        velocity = vec2_add_scaled(own.linear, vec2_of(wall_of(planar, pair->parties[1])->normal), -other.angular);
    } else if (pair->piece != NONE && b->stirs) {
        const Vec2 arm = vec2_sub(planar->stances[pair->parties[0]].position,
                                  vec2_add(planar->stances[pair->parties[1]].position, pair->shift));
        velocity = vec2_sub(own.linear, velocity_at_arm(other, arm));
        turning += fabs(other.angular) * a->radius;
        pull += planar->wall_shaking +
                fabs(other.angular) * (fabs(other.angular) * rough_length(arm) + 2 * rough_length(velocity));
    }
    const double speed = rough_length(velocity), along = vec2_dot(pair->normal, velocity) - growth_of(planar, pair);
    if (pair->held == 0) {
        const double closing = (pair->curved ? speed + growth_of(planar, pair) : flat_greater(-along, 0)) + turning;
        return pair->separation + leeway_of(planar, pair, size) > (closing + pull * span / 2) * span;
    }
    if ((speed + 2 * turning) * span > (is_crowd(planar) ? SWEPT_TRAVEL / 2 : SWEPT_TRAVEL) * size) return false;
    const int k = pair->held == 1;
    const double rate =
        along + pair->arms[k][0] * own.angular + (pair->piece != NONE ? 0 : pair->arms[k][1] * other.angular);
    const double bend = pull + (fabs(own.angular) + (is_piston(planar, pair->parties[1]) ? 0 : fabs(other.angular))) *
                                   (turning + 2 * speed);
    const double spread = pair->piece != NONE && !b->free ? fabs(other.angular) * a->radius : 0;
    const double approach = (flat_greater(spread - rate, 0) + bend * span) * span;
    if ((pair->count < 2) | (pair->held == 3) | (pair->gaps[k] > approach)) return true;
    return pair->gaps[k] + leeway_of(planar, pair, size) > approach;
}

static uint64_t effort_for_a_part(const Planar *planar)
{
    return (MOST_EFFORT + MOST_EFFORT_FOR_A_BODY * (uint64_t)body_count_of(planar)) / planar->parts;
}

/* Each share may spend its part of the effort on bodies that outrun the step. `largest` says that one gave up. */
static void screen_share(Planar *planar, size_t first, size_t end, Sums *total)
{
    Sums sums = *total;
    const uint64_t most_effort = sums.effort + effort_for_a_part(planar) / (1 + planar->pairs.count / PAIR_SHARE);
    Pick near;
    planar_follow_distant(planar, first, end, &sums);
    planar_pick_near(planar, first, end, &near);
    for (size_t k = 0; k < near.count; k++) {
        Pair *pair = picked_pair(planar, &near, k, sizeof(Pair));
        pair->was_slipping = pair->slipping;
        pair->is_due = pair->landed = false;
        if (pair->slot != NONE) planar_take_outcome(planar, pair, true, &sums);
        if (!pair_stirs(planar, pair) || stays_clear(planar, pair)) continue;
        if (sums.effort > most_effort && outruns_the_step(planar, pair->parties[0])) {
            sums.largest = 1;
            continue;
        }
        pair->due = planar_first_touch(planar, pair, 0, planar->span, &sums.effort);
        pair->is_due = pair->due < INFINITY;
        sums.flagged += pair->is_due;
    }
    *total = sums;
}

/* ---- One string ---- */

static bool snaps_at(const Planar *planar, uint32_t tie, double t)
{
    const StringLook look = planar_look_at_string(planar, tie, t);
    return look.excess >= 0 && look.rate > look.capture;
}

/* A path's length is convex along straight lines, so one that snaps in a step is still stretching at its end. */
static double first_snap(Planar *planar, uint32_t tie, double t)
{
    double late = planar->span;
    planar->sums.effort += 2;
    if (planar->ties.items[tie].snaps > EVENTS_PAST_THE_LIMIT || !snaps_at(planar, tie, late)) return INFINITY;
    for (int i = 0; i < STRING_BISECTIONS; i++) *(snaps_at(planar, tie, (t + late) / 2) ? &late : &t) = (t + late) / 2;
    planar->sums.effort += 2 * STRING_BISECTIONS;
    return late;
}

/* ---- The queue ---- */

static bool is_earlier(const QueuedEvent *a, const QueuedEvent *b)
{
    if (a->t != b->t) return a->t < b->t;
    return a->is_string != b->is_string ? b->is_string : a->index < b->index;
}

DEFINE_HEAP(event_heap, QueuedEvent, is_earlier)

static const uint32_t *parties_of(const Planar *planar, uint32_t index, bool is_string)
{
    return is_string ? planar->ties.items[index].parties : planar->pairs.items[index].parties;
}

static void enqueue(Planar *planar, double t, uint32_t index, bool is_string)
{
    const uint32_t *parties = parties_of(planar, index, is_string);
    const QueuedEvent event = {
        t, index, {planar->parties[parties[0]].version, planar->parties[parties[1]].version}, is_string};
    if (t != INFINITY && PUSH(planar, planar->events, event))
        event_heap_add(planar->events.items, planar->events.count - 1, event);
}

static void look_at_pair(Planar *planar, uint32_t index, double t)
{
    Pair *pair = &planar->pairs.items[index];
    if (!pair->joined)
        enqueue(planar, planar_first_touch(planar, pair, t, planar->span, &planar->sums.effort), index, false);
}

/* Along the new paths of all that an impact has deflected. A pair of two such is looked at from its first. */
static void look_again(Planar *planar, double t)
{
    const IndexList *deflected = &planar->deflected;
    for (size_t k = 0; k < deflected->count; k++) {
        const uint32_t party = deflected->items[k];
        planar->parties[party].version++;
        planar->parties[party].mark = 0;
        if (is_body(planar, party) && may_leave_its_ball(planar, party, planar->span - t))
            planar_widen(planar, party, planar->span - t);
    }
    for (size_t k = 0; k < deflected->count; k++) {
        const uint32_t party = deflected->items[k];
        planar_pairs_of(planar, party, &planar->found);
        for (size_t i = 0; i < planar->found.count; i++) {
            Pair *pair = &planar->pairs.items[planar->found.items[i]];
            const uint32_t first = pair->parties[0];
            pair->is_turned = true;
            if (first == party || planar->parties[first].mark == NONE) look_at_pair(planar, planar->found.items[i], t);
        }
        FOR_TIES_OF(i, planar, party)
        {
            const Tie *tie = &planar->ties.items[i];
            if (tie->kind == LINK_STRING && tie->slot == NONE) enqueue(planar, first_snap(planar, i, t), i, true);
        }
    }
    for (size_t k = 0; k < deflected->count; k++) planar->parties[deflected->items[k]].mark = NONE;
}

/* Returns false if the run stops there. */
static bool meet(Planar *planar, uint32_t index, double t)
{
    Pair *pair = &planar->pairs.items[index];
    if (pair->joined) return true;
    if (pair_stops_the_run(planar, pair)) return false;
    set_chatter(planar, pair, pair->chatter + CHATTER_OF_A_BOUNCE);
    if (pair->chatter >= chatter_limit(planar, pair)) {
        const bool is_elastic = chatter_limit(planar, pair) == MOST_ELASTIC_CHATTER;
        journal_note_fallback(planar->journal, is_elastic ? FALLBACK_ELASTIC_COLLAPSE : FALLBACK_DROPPED_BOUNCE);
    }
    (law_of(planar, pair)->sticky ? planar_stick : planar_collide)(planar, index, t);
    pair = &planar->pairs.items[index];
    if (planar->deflected.count == 0) pair->captured = true;
    if (!pair->struck || planar->deflected.count == 0) look_at_pair(planar, index, t);
    return true;
}

/* Chatter ends the impacts of each pair. But a body that goes many sizes in a step has pairs with all others. */
static bool is_outrun(const Planar *planar, uint64_t effort)
{
    if (effort <= effort_for_a_part(planar)) return false;
    const QueuedEvent *next = planar->events.items;
    return outruns_the_step(planar, parties_of(planar, next->index, next->is_string)[0]);
}

bool planar_sweep_gave_up(const Planar *planar)
{
    return planar->events.count > 0 || planar->meets_too_many;
}

static void queue_first_events(Planar *planar)
{
    planar_note_paces(planar);
    const Sums sums = planar_share_out(planar, planar->pairs.count, PAIR_SHARE, screen_share);
    planar->meets_too_many |= sums.largest > 0;
    planar->events.count = 0;
    for (size_t share = 0; sums.flagged > 0 && share < planar->shares.count; share++) {
        const size_t end = end_of_pair_share(planar, share * PAIR_SHARE);
        for (size_t i = share * PAIR_SHARE; planar->shares.items[share].flagged > 0 && i < end; i++)
            if (planar->pairs.items[i].is_due) enqueue(planar, planar->pairs.items[i].due, (uint32_t)i, false);
    }
    for (size_t k = 0; k < planar->strings.count; k++) {
        const uint32_t tie = planar->strings.items[k];
        if (!planar->ties.items[tie].held) enqueue(planar, first_snap(planar, tie, 0), tie, true);
    }
}

/* For a few steps after a pair's chatter has reached its limit, the opening solve holds points that would have bounced.
 * A crowd's overlaps are not judged so finely that the auditor needs to know, so it is spared the pass. */
static void note_bounces_held_back(Planar *planar)
{
    if (!planar->may_chatter || is_crowd(planar)) return;
    planar->may_chatter = false;
    for (const Pair *pair = planar->pairs.items; pair < planar->pairs.items + planar->pairs.count; pair++) {
        if (pair->chatter < MOST_CHATTER) continue;
        planar->may_chatter = true;
        if (pair->held != 0 && pair->chatter >= chatter_limit(planar, pair))
            journal_note_fallback(planar->journal, FALLBACK_DROPPED_BOUNCE);
    }
}

void planar_sweep(Planar *planar)
{
    note_bounces_held_back(planar);
    queue_first_events(planar);
    const uint64_t effort = planar->sums.effort;
    while (planar->events.count > 0 && !planar->out_of_memory && !lacks_pairs(planar) &&
           !is_outrun(planar, planar->sums.effort - effort)) {
        const QueuedEvent event = event_heap_take(planar->events.items, planar->events.count--);
        const uint32_t *parties = parties_of(planar, event.index, event.is_string);
        if (planar->parties[parties[0]].version != event.versions[0] ||
            planar->parties[parties[1]].version != event.versions[1])
            continue;
        planar->deflected.count = 0;
        if (event.is_string) {
            planar->ties.items[event.index].snaps++;
            if (!planar->ties.items[event.index].broken) planar_snap(planar, event.index, event.t);
        } else if (!meet(planar, event.index, event.t)) {
            planar->stopped = true;
            planar->duration = event.t;
            planar->events.count = 0;
            return;
        }
        look_again(planar, event.t);
    }
}
