/* What is true of a pair, what it gives the solver, and what its impulses did. */
#pragma once

#include "engines/impulse/planar/parties.h"
#include <float.h>

/* Each bounce adds to a pair's chatter. It stops bouncing at MOST_CHATTER, or at MOST_ELASTIC_CHATTER if it is elastic
 * and rests on nothing. */
enum { CHATTER_OF_A_BOUNCE = 4, MOST_CHATTER = 32, MOST_ELASTIC_CHATTER = 60000 };

/* A pair or string that has had so many more events than its limit is left to the closing solve. */
enum { EVENTS_PAST_THE_LIMIT = 100 };

static inline double size_of(const Planar *planar, const Pair *pair)
{
    const double a = planar->parties[pair->parties[0]].radius, b = planar->parties[pair->parties[1]].radius;
    const double smaller = flat_lesser(a, b);
    return smaller > 0 ? 2 * smaller : a + b > 0 ? 2 * (a + b) : planar->scales.length;
}

static inline bool pair_is_supported(const Planar *planar, const Pair *pair)
{
    return planar->parties[pair->parties[0]].supported || planar->parties[pair->parties[1]].supported;
}

static inline bool pair_stirs(const Planar *planar, const Pair *pair)
{
    return (planar->parties[pair->parties[0]].stirs || planar->parties[pair->parties[1]].stirs) && !pair->joined;
}

static inline double growth_of(const Planar *planar, const Pair *pair)
{
    return planar->has.growth ? planar->parties[pair->parties[0]].growth + planar->parties[pair->parties[1]].growth : 0;
}

static inline bool pair_stops_the_run(const Planar *planar, const Pair *pair)
{
    return planar->setup->stop.on_contact && setup_stops_on_contact(planar->setup, planar->parties[pair->parties[0]].id,
                                                                    planar->parties[pair->parties[1]].id);
}

/* However slowly it meets, that is an event. */
static inline bool pair_is_watched(const Planar *planar, const Pair *pair)
{
    return (law_of(planar, pair)->sticky || pair_stops_the_run(planar, pair)) && !pair->lasting;
}

/* Its impacts are left to the solver. */
static inline bool pair_lands(const Planar *planar, const Pair *pair)
{
    return is_crowd(planar) && law_of(planar, pair)->restitution == 0 && !pair_is_watched(planar, pair);
}

static inline int chatter_limit(const Planar *planar, const Pair *pair)
{
    return law_of(planar, pair)->restitution < 1 || pair_is_supported(planar, pair) ? MOST_CHATTER
                                                                                    : MOST_ELASTIC_CHATTER;
}

/* Whatever raises a pair's chatter goes through this. */
static inline void set_chatter(Planar *planar, Pair *pair, int chatter)
{
    pair->chatter = (uint16_t)chatter;
    planar->may_chatter |= chatter >= MOST_CHATTER;
}

/* All but `far`, `kept` and `overhang`, which are 0. */
static inline PatchHints pair_hints(const Planar *planar, const Pair *pair, double span)
{
    const Party *a = &planar->parties[pair->parties[0]], *b = &planar->parties[pair->parties[1]];
    const Vec2 place = planar->stances[pair->parties[0]].position;
    const double size = size_of(planar, pair);
    const double touching = flat_greater(TOUCHING_GAP * size, 64 * DBL_EPSILON * (fabs(place.x) + fabs(place.y)));
    const double sunk = flat_lesser(flat_greater(a->sunk, b->sunk), LANDING_LEEWAY * size);
    return (PatchHints){.last_normal = pair->normal,
                        .gravity = vec2_of(planar->setup->gravity),
                        .size = size,
                        .touching = touching,
                        .seam = a->supported || b->supported ? SEAM_DEPTH * size + sunk : 4 * touching,
                        .sunk = pair->lasting ? 0 : sunk,
                        .span = span,
                        .least_speed = speed_round_off(planar) + STILL_IN_A_CROWD * planar->scales.acceleration * span,
                        .site = pair->site,
                        .on_a_line = planar->setup->dimension == 1,
                        .of_wall = pair->piece != NONE};
}

/* Gives its lane the targets, friction and first impulses of a solve over that span. */
void planar_load_lane(const Planar *planar, const Pair *pair, bool opening, double span);

/* Adds up what the last solve gave those batches, but for what passes to a wall or fixed body, and notes outcomes. */
void planar_sum_contacts(Planar *planar, size_t first, size_t end, Sums *sums);

/* Does so for all, and books the whole of it. */
void planar_book_contacts(Planar *planar);

/* After either, gives a pair that has a lane its outcome. */
void planar_take_outcome(const Planar *planar, Pair *pair, bool opening, Sums *sums);

/* After the closing solve: books it, keeps the forces, and loads the lanes for the next step. */
void planar_review_pairs(Planar *planar);

/* The sum of a pair's impulses or forces as one kick. */
Kick planar_pair_kick(const Planar *planar, const Pair *pair, const double amounts[4]);
