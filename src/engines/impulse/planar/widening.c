#include "engines/impulse/planar/widening.h"

#include "engines/impulse/planar/balls.h"
#include "engines/impulse/planar/neighbours.h"
#include <stdlib.h>

static int compare_indices(const void *one, const void *other)
{
    const uint32_t a = *(const uint32_t *)one, b = *(const uint32_t *)other;
    return (a > b) - (a < b);
}

/* There are seldom more than a few. */
static void sort_indices(IndexList *list)
{
    enum { MOST_TO_INSERT = 48 };
    if (list->count > MOST_TO_INSERT) {
        qsort(list->items, list->count, sizeof *list->items, compare_indices);
        return;
    }
    for (size_t i = 1; i < list->count; i++) {
        const uint32_t item = list->items[i];
        size_t place = i;
        for (; place > 0 && list->items[place - 1] > item; place--) list->items[place] = list->items[place - 1];
        list->items[place] = item;
    }
}

/* Takes the bodies that it has a pair with already out of a list, which counts from the first body. */
static void drop_partners(Planar *planar, uint32_t body, IndexList *list)
{
    uint32_t *is_new = planar->scratch;
    for (size_t i = 0; i < list->count; i++) is_new[planar->first_body + list->items[i]] = true;
    FOR_PAIRS_OF(i, planar, body) is_new[other_of(links_of(planar, i)->parties, body)] = false;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        list->items[kept] = list->items[i];
        kept += is_new[planar->first_body + list->items[i]];
    }
    list->count = kept;
}

/* The grid has the balls that the bodies had when it was built, so those that have left theirs are tried one by one.
 * The candidates are sorted, so that the order of the new pairs does not depend on when the grid was built. */
void planar_widen(Planar *planar, uint32_t body, double time)
{
    const uint32_t first = (uint32_t)planar->first_body;
    const Ball ball = planar->parties[body].ball = new_ball(planar, body, time);
    planar->parties[body].escaped = false;
    IndexList *found = &planar->found;
    if (!isfinite(ball.radius + ball.centre.x + ball.centre.y) || lacks_pairs(planar)) return;
    planar->out_of_memory |= !grid_find_near(&planar->grid, planar->host->simd, wrapped_ball(planar, body), found);
    for (const Escapee *other = planar->escapees.items; other < planar->escapees.items + planar->escapees.count;
         other++) {
        const Vec2 apart = vec2_sub(other->centre, vec2_of(ball.centre));
        if (planar->periodic || vec2_dot(apart, apart) <= square(other->radius + ball.radius))
            PUSH(planar, *found, other->body - first);
    }
    if (!planar->periodic) drop_partners(planar, body, found);
    sort_indices(found);
    planar_add_pairs_of(planar, body, found);
    PUSH(planar, planar->escapees, ((Escapee){vec2_of(ball.centre), ball.radius, body}));
    planar->escapes++;
    planar->sums.effort += 20 + found->count;
}

void planar_widen_escaped(Planar *planar, double time)
{
    for (uint32_t i = (uint32_t)planar->first_body; i < planar->party_count; i++)
        if (planar->parties[i].escaped) planar_widen(planar, i, time);
}

void planar_update_pairs(Planar *planar, uint64_t escaped)
{
    const double count = (double)body_count_of(planar), most_escapes = lesser(count / 5, 8 * sqrt(count));
    const bool has_expired = planar->has_travelling_walls && planar_time(planar) > planar->lists_until;
    if (planar->lists_are_stale || has_expired || (double)(planar->escapes + escaped) > most_escapes) {
        planar_list_pairs(planar);
    } else if (escaped > 0) {
        planar_widen_escaped(planar, planar->next_span);
    }
}
