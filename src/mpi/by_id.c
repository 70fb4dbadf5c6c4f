#include "mpi/by_id.h"

#include "engines/spring/flight.h"

void walk_start(Cluster *cluster)
{
    grains_order_by_id(&cluster->spring->grains);
    cluster->next_by_id = 0;
    cluster->window.is_current = false;
}

/* The id of this rank's next own grain, or INT64_MAX. */
static int64_t next_id(Cluster *cluster)
{
    const Spring *spring = cluster->spring;
    for (; cluster->next_by_id < spring->grains.count; cluster->next_by_id++) {
        const uint32_t grain = spring->grains.by_id[cluster->next_by_id];
        if (is_own(spring, grain)) return id_of(spring, grain);
    }
    return INT64_MAX;
}

static Leg in_order(const Ranks *ranks, const Delivery *delivery, int64_t first_id)
{
    const CachedGrain *grains = delivery->items;
    const CachedGrain **slots = ranks_allocate(ranks, delivery->count > 0 ? IDS_PER_RANK : 0, sizeof *slots);
    for (size_t k = 0; k < delivery->count; k++) slots[grains[k].body.id - first_id] = &grains[k];
    Leg leg = {ranks_allocate(ranks, delivery->count, sizeof(CachedGrain)), 0};
    for (size_t slot = 0; leg.count < delivery->count && slot < IDS_PER_RANK; slot++)
        if (slots[slot] != NULL) leg.grains[leg.count++] = *slots[slot];
    release(slots);
    return leg;
}

bool walk_on(Cluster *cluster, int takers, bool as_stored, Leg *leg)
{
    const Ranks *ranks = &cluster->ranks;
    const Spring *spring = cluster->spring;
    const int64_t first_id = ranks_least(ranks, next_id(cluster));
    *leg = (Leg){0};
    if (first_id == INT64_MAX) return false;

    Post post = {.size = sizeof(CachedGrain)};
    for (int64_t taker; (taker = (next_id(cluster) - first_id) / IDS_PER_RANK) < takers; cluster->next_by_id++) {
        const uint32_t grain = spring->grains.by_id[cluster->next_by_id];
        const CachedGrain saved =
            as_stored ? cached_grain(spring, grain) : (CachedGrain){.body = present_body(spring, grain, NULL)};
        post_add(ranks, &post, (int)taker, &saved);
    }
    Delivery delivery = post_send(ranks, &post);
    *leg = in_order(ranks, &delivery, first_id + (int64_t)ranks->rank * IDS_PER_RANK);
    delivery_release(&delivery);
    return true;
}

void read_part(Cluster *cluster, const Order *order, void *task)
{
    (void)task;
    Window *window = &cluster->window;
    if (order->from_the_start) {
        walk_start(cluster);
        window->first = window->count = 0;
    }
    Leg leg;
    walk_on(cluster, 1, false, &leg);
    release(window->bodies);
    *window = (Window){ranks_allocate(&cluster->ranks, leg.count, sizeof(Body)), window->first + window->count,
                       leg.count, true};
    for (size_t k = 0; k < leg.count; k++) window->bodies[k] = leg.grains[k].body;
    release(leg.grains);
}

/* Readers go from first to last, so the window only ever moves on or starts again. */
void cluster_read(Engine *engine, size_t first, size_t count, Body *bodies)
{
    Cluster *cluster = (Cluster *)engine;
    const Window *window = &cluster->window;
    for (size_t place = first; place < first + count; place++) {
        while (!window->is_current || place < window->first || place >= window->first + window->count)
            cluster_order(cluster,
                          (Order){.kind = ORDER_READ, .from_the_start = !window->is_current || place < window->first},
                          NULL);
        bodies[place - first] = window->bodies[place - window->first];
    }
}
