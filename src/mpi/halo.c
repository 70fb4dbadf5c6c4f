#include "mpi/halo.h"

#include "engines/spring/layout.h"

enum { TAG_STATES = 1, TAG_LOADS };
enum { STATE_VECTORS = 3, LOAD_VECTORS = 2 };

void contact_post_add(const Ranks *ranks, ContactPost *post, int rank, const Parcel *parcel)
{
    post->parcels.size = sizeof(Parcel);
    post->watches.size = sizeof(Watch);
    post_add(ranks, &post->parcels, rank, parcel);
    if (parcel->contact.watch != NULL) post_add(ranks, &post->watches, rank, parcel->contact.watch);
    release(parcel->contact.watch);
}

/* Watches come in the order of their parcels, whose old pointers say only that they had one. */
Delivery contact_post_send(const Ranks *ranks, ContactPost *post)
{
    post->parcels.size = sizeof(Parcel);
    post->watches.size = sizeof(Watch);
    Delivery parcels = post_send(ranks, &post->parcels), watches = post_send(ranks, &post->watches);
    const Watch *next = watches.items;
    for (Parcel *parcel = parcels.items; parcel < (Parcel *)parcels.items + parcels.count; parcel++) {
        if (parcel->contact.watch == NULL) continue;
        parcel->contact.watch = ranks_allocate(ranks, 1, sizeof(Watch));
        *parcel->contact.watch = *next++;
    }
    delivery_release(&watches);
    return parcels;
}

static void links_release(Links *links)
{
    release(links->links);
    release(links->grains);
    release(links->buffer);
    *links = (Links){0};
}

/* Makes room for so many grains from or to each rank. */
static void links_make(Links *links, const Ranks *ranks, const int *counts)
{
    links_release(links);
    links->links = ranks_allocate(ranks, (size_t)ranks->size, sizeof *links->links);
    for (int rank = 0; rank < ranks->size; rank++) {
        if (counts[rank] > 0)
            links->links[links->link_count++] = (struct Link){rank, links->count, (size_t)counts[rank]};
        links->count += (size_t)counts[rank];
    }
    links->grains = ranks_allocate(ranks, links->count, sizeof *links->grains);
    links->buffer = ranks_allocate(ranks, links->count, STATE_VECTORS * sizeof(Vec3));
}

static void append_all(const Halo *halo, Spring *spring, const Delivery *delivery, unsigned role)
{
    const Body *bodies = delivery->items;
    ranks_need(halo->ranks, grains_reserve(&spring->grains, spring->grains.count + delivery->count));
    for (size_t k = 0; k < delivery->count; k++) grains_append(&spring->grains, spring->setup, &bodies[k], role);
}

/* Old ghosts leave too, and come back if they are still wanted. */
static Post send_off_grains(const Halo *halo, Grains *grains)
{
    const Region *region = &halo->domains.regions[halo->ranks->rank];
    Post post = {.size = sizeof(Body)};
    for (size_t i = 0; i < grains->count; i++) {
        if (!(grains->roles[i] & (ROLE_GHOST | ROLE_LEAVING))) {
            if (LIKELY(is_deep_inside(region, grains->balls[i].centre, 0))) continue;
            const Body body = grains_body(grains, i);
            post_add(halo->ranks, &post, domain_of(&halo->domains, body.position), &body);
        }
        grains->roles[i] |= ROLE_LEAVING;
    }
    return post;
}

/* This rank has both grains of each of its contacts, so it can tell where each goes. */
static void move_contacts(const Halo *halo, Spring *spring, Contacts *arrivals)
{
    const Ball *balls = spring->grains.balls;
    Contacts taken = {0};
    ContactPost post = {0};
    ranks_need(halo->ranks, take_contacts(spring, ROLE_LEAVING, &taken));
    for (const Contact *contact = taken.items; contact < taken.items + taken.count; contact++) {
        const Vec3 a = balls[contact->a].centre, b = contact->b < 0 ? a : balls[contact->b].centre;
        const int rank = domain_of_pair(&halo->domains, pair_reach(spring), a, b);
        const Parcel parcel = {
            .contact = {id_of(spring, contact->a), id_of(spring, contact->b), contact->history, contact->watch}};
        contact_post_add(halo->ranks, &post, rank, &parcel);
    }
    release(taken.items);
    Delivery delivery = contact_post_send(halo->ranks, &post);
    for (size_t k = 0; k < delivery.count; k++)
        ranks_need(halo->ranks, contacts_add(arrivals, &((Parcel *)delivery.items)[k].contact));
    delivery_release(&delivery);
}

/* Posts the index of each grain to each rank that needs it. */
static Post choose_ghosts(const Halo *halo, const Spring *spring)
{
    const Ranks *ranks = halo->ranks;
    const Grains *grains = &spring->grains;
    const double reach = pair_reach(spring);
    const Region interior = domain_interior(&halo->domains, ranks->rank);
    int *neighbours = ranks_allocate(ranks, (size_t)ranks->size, sizeof *neighbours), neighbour_count = 0;
    for (int rank = 0; rank < ranks->size; rank++)
        if (domains_adjoin(&halo->domains, reach, ranks->rank, rank)) neighbours[neighbour_count++] = rank;

    Post chosen = {.size = sizeof(uint32_t)};
    for (uint32_t i = 0; i < grains->count; i++) {
        const Ball *ball = &grains->balls[i];
        const double own_reach = reach - (spring->settings.largest_radius - ball->radius);
        if (grains->roles[i] & ROLE_LEAVING || LIKELY(is_deep_inside(&interior, ball->centre, own_reach))) continue;
        for (int k = 0; k < neighbour_count; k++)
            if (domain_needs_ghost(&halo->domains, reach, ranks->rank, neighbours[k], ball->centre, own_reach))
                post_add(ranks, &chosen, neighbours[k], &i);
    }
    release(neighbours);
    return chosen;
}

static void lend_ghosts(Halo *halo, Spring *spring)
{
    const Ranks *ranks = halo->ranks;
    Post chosen = choose_ghosts(halo, spring), bodies = {.size = sizeof(Body)};
    int *counts = ranks_allocate(ranks, (size_t)ranks->size, sizeof *counts);
    for (size_t k = 0; k < chosen.count; k++) counts[chosen.ranks[k]]++;
    links_make(&halo->lent, ranks, counts);
    for (size_t k = 0; k < halo->lent.link_count; k++)
        counts[halo->lent.links[k].rank] = (int)halo->lent.links[k].first;
    for (size_t k = 0; k < chosen.count; k++) {
        const uint32_t grain = ((const uint32_t *)(void *)chosen.items)[k];
        const Body body = grains_body(&spring->grains, grain);
        halo->lent.grains[counts[chosen.ranks[k]]++] = grain;
        post_add(ranks, &bodies, chosen.ranks[k], &body);
    }
    release(counts);
    post_release(&chosen);

    Delivery delivery = post_send(ranks, &bodies);
    links_make(&halo->ghosts, ranks, delivery.from_each);
    for (size_t k = 0; k < delivery.count; k++) halo->ghosts.grains[k] = (uint32_t)(spring->grains.count + k);
    append_all(halo, spring, &delivery, ROLE_GHOST);
    delivery_release(&delivery);
}

static void regroup(Team *team, Spring *spring, Contacts *arrivals)
{
    Halo *halo = (Halo *)team;
    Grains *grains = &spring->grains;
    ranks_need(halo->ranks, grains_reserve(grains, grains->count));
    domains_balance(
        &halo->domains, halo->ranks,
        (Points){&grains->balls->centre, grains->count, sizeof(Ball), grains->roles, ROLE_GHOST | ROLE_LEAVING});
    Post migrants = send_off_grains(halo, grains);
    move_contacts(halo, spring, arrivals);
    Delivery delivery = post_send(halo->ranks, &migrants);
    append_all(halo, spring, &delivery, 0);
    delivery_release(&delivery);
    lend_ghosts(halo, spring);
}

static void renumber(Team *team, const uint32_t *place_of)
{
    const Halo *halo = (Halo *)team;
    for (size_t k = 0; k < halo->lent.count; k++) halo->lent.grains[k] = place_of[halo->lent.grains[k]];
    for (size_t k = 0; k < halo->ghosts.count; k++) halo->ghosts.grains[k] = place_of[halo->ghosts.grains[k]];
}

/* Sends one buffer and fills the other, with so many vectors for each grain. */
static void swap_buffers(Halo *halo, const Links *out, const Links *in, size_t vectors, int tag)
{
    MPI_Request *request = halo->requests;
    for (const struct Link *link = in->links; link < in->links + in->link_count; link++)
        MPI_Irecv(in->buffer + 3 * vectors * link->first, (int)(3 * vectors * link->count), MPI_DOUBLE, link->rank, tag,
                  halo->ranks->communicator, request++);
    for (const struct Link *link = out->links; link < out->links + out->link_count; link++)
        MPI_Isend(out->buffer + 3 * vectors * link->first, (int)(3 * vectors * link->count), MPI_DOUBLE, link->rank,
                  tag, halo->ranks->communicator, request++);
    MPI_Waitall((int)(request - halo->requests), halo->requests, MPI_STATUSES_IGNORE);
}

static void refresh_ghosts(Team *team, Grains *grains)
{
    Halo *halo = (Halo *)team;
    Vec3 *out = (Vec3 *)halo->lent.buffer;
    for (const uint32_t *grain = halo->lent.grains; grain < halo->lent.grains + halo->lent.count; grain++) {
        *out++ = grains->balls[*grain].centre;
        *out++ = grains->motions[*grain].velocity;
        *out++ = grains->motions[*grain].spin;
    }
    swap_buffers(halo, &halo->lent, &halo->ghosts, STATE_VECTORS, TAG_STATES);
    const Vec3 *in = (const Vec3 *)halo->ghosts.buffer;
    for (const uint32_t *grain = halo->ghosts.grains; grain < halo->ghosts.grains + halo->ghosts.count; grain++) {
        grains->balls[*grain].centre = *in++;
        grains->motions[*grain].velocity = *in++;
        grains->motions[*grain].spin = *in++;
    }
}

static void return_loads(Team *team, Grains *grains)
{
    Halo *halo = (Halo *)team;
    Vec3 *out = (Vec3 *)halo->ghosts.buffer;
    for (const uint32_t *grain = halo->ghosts.grains; grain < halo->ghosts.grains + halo->ghosts.count; grain++) {
        *out++ = grains->loads[*grain].force;
        *out++ = grains->loads[*grain].twist;
    }
    swap_buffers(halo, &halo->ghosts, &halo->lent, LOAD_VECTORS, TAG_LOADS);
    const Vec3 *in = (const Vec3 *)halo->lent.buffer;
    for (const uint32_t *grain = halo->lent.grains; grain < halo->lent.grains + halo->lent.count; grain++) {
        Load *load = &grains->loads[*grain];
        load->force = vec3_add(load->force, *in++);
        load->twist = vec3_add(load->twist, *in++);
    }
}

size_t halo_bytes_per_step(const Halo *halo)
{
    return (STATE_VECTORS * halo->lent.count + LOAD_VECTORS * halo->ghosts.count) * sizeof(Vec3);
}

static void reduce(Team *team, double *values, size_t sums, size_t maxima)
{
    ranks_reduce(((Halo *)team)->ranks, values, sums, maxima);
}

static void gather(Team *team, void *array, size_t *count, size_t *capacity, size_t size)
{
    ranks_join(((Halo *)team)->ranks, array, count, capacity, size);
}

static void abandon(Team *team)
{
    ranks_abandon(((Halo *)team)->ranks);
}

void halo_init(Halo *halo, const Ranks *ranks, const Setup *setup)
{
    *halo = (Halo){
        .team = {ranks->rank, ranks->size, reduce, gather, regroup, renumber, refresh_ghosts, return_loads, abandon},
        .ranks = ranks,
        .requests = ranks_allocate(ranks, 2 * (size_t)ranks->size, sizeof(MPI_Request))};
    domains_init(&halo->domains, ranks, &setup->box, setup->dimension);
}

void halo_release(Halo *halo)
{
    domains_release(&halo->domains);
    links_release(&halo->lent);
    links_release(&halo->ghosts);
    release(halo->requests);
    *halo = (Halo){0};
}
