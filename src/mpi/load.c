/* A contact names its grains by id, and no rank knows where all ids are. So the rank that read a grain keeps its
 * anchor, and a contact goes to the reader of its first grain, then to that of its second, and then home. */
#include "mpi/load.h"

#include <stdlib.h>

enum { RECORDS_PER_PIECE = 1 << 15 };

bool read_exactly(MPI_File file, uint64_t offset, void *bytes, size_t length)
{
    MPI_Status status;
    int count = 0;
    if (MPI_File_read_at(file, (MPI_Offset)offset, bytes, (int)length, MPI_BYTE, &status) == MPI_SUCCESS)
        MPI_Get_count(&status, MPI_BYTE, &count);
    return (size_t)count == length;
}

/* Goes through this rank's share of a list. */
typedef struct {
    MPI_File file;
    StoredList list;
    uint64_t next, end;
    char *buffer;
    Archive archive; /* At the next record, once reader_has_next has said that there is one. */
} Reader;

static Reader reader_open(const Ranks *ranks, MPI_File file, StoredList list)
{
    return (Reader){file,
                    list,
                    share_start(list.count, ranks->rank, ranks->size),
                    share_start(list.count, ranks->rank + 1, ranks->size),
                    ranks_allocate(ranks, RECORDS_PER_PIECE, list.record_bytes),
                    archive_reader("", 0)};
}

static bool reader_has_next(Reader *reader)
{
    if (reader->next == reader->end || !archive_good(&reader->archive)) return false;
    if (reader->archive.next == reader->archive.end) {
        const uint64_t left = reader->end - reader->next, size = reader->list.record_bytes;
        const size_t length = (left < RECORDS_PER_PIECE ? left : RECORDS_PER_PIECE) * size;
        reader->archive = archive_reader(reader->buffer, length);
        archive_require(&reader->archive,
                        read_exactly(reader->file, reader->list.offset + reader->next * size, reader->buffer, length));
    }
    reader->next++;
    return true;
}

/* Whether all was well on every rank. */
static bool reader_close(const Ranks *ranks, Reader *reader)
{
    release(reader->buffer);
    return ranks_all(ranks, archive_good(&reader->archive));
}

typedef struct {
    int64_t id;
    Vec3 anchor;
} Address;

typedef struct {
    Cluster *cluster;
    const Ranks *ranks;
    const StoredLists *lists;
    Restoring restoring;
    Address *addresses; /* Of the grains that this rank read, by ascending id. */
    size_t address_count;
    int64_t *last_ids; /* The greatest that each rank, or one before it, read. */
    bool is_sound;
} Loading;

/* The ids must ascend from rank to rank too. */
static bool index_readers(Loading *loading)
{
    const size_t count = loading->address_count;
    loading->last_ids =
        ranks_collect(loading->ranks, &(int64_t){count > 0 ? loading->addresses[count - 1].id : -1}, sizeof(int64_t));
    for (int rank = 1; rank < loading->ranks->size; rank++)
        if (loading->last_ids[rank] < loading->last_ids[rank - 1])
            loading->last_ids[rank] = loading->last_ids[rank - 1];
    const int rank = loading->ranks->rank;
    return ranks_all(loading->ranks, rank == 0 || count == 0 || loading->addresses[0].id > loading->last_ids[rank - 1]);
}

static bool is_in_periods(const Box *box, Vec3 point)
{
    for (int k = 0; k < 3; k++)
        if (box->boundary[k] == BOUNDARY_PERIODIC &&
            !(point.axis[k] >= box->min.axis[k] && point.axis[k] < box->max.axis[k]))
            return false;
    return true;
}

static bool read_grains(Loading *loading, Post *post)
{
    const Spring *spring = loading->cluster->spring;
    Reader reader = reader_open(loading->ranks, loading->lists->file, loading->lists->grains);
    loading->addresses = ranks_allocate(loading->ranks, reader.end - reader.next, sizeof(Address));
    for (int64_t last_id = -1; reader_has_next(&reader);) {
        SavedGrain grain = {0};
        saved_grain_transfer(&reader.archive, spring, &grain);
        archive_require(&reader.archive, grain.body.id > last_id && is_in_periods(&spring->setup->box, grain.anchor));
        last_id = grain.body.id;
        loading->addresses[loading->address_count++] = (Address){grain.body.id, grain.anchor};
        post_add(loading->ranks, post, 0, &grain);
    }
    return reader_close(loading->ranks, &reader) && index_readers(loading);
}

/* The sort finds these same domains again, and so moves no grain. */
static bool load_grains(Loading *loading)
{
    const Ranks *ranks = loading->ranks;
    Domains *domains = &loading->cluster->halo.domains;
    Post post = {.size = sizeof(SavedGrain)};
    if (!read_grains(loading, &post)) {
        post_release(&post);
        return false;
    }
    domains_balance(
        domains, ranks,
        (Points){.first = &loading->addresses->anchor, .count = loading->address_count, .stride = sizeof(Address)});
    for (size_t k = 0; k < post.count; k++) post.ranks[k] = domain_of(domains, loading->addresses[k].anchor);
    Delivery delivery = post_send(ranks, &post);
    ranks_need(ranks, grains_reserve(&loading->cluster->spring->grains, delivery.count));
    for (size_t k = 0; k < delivery.count; k++)
        ranks_need(ranks, restore_grain(&loading->restoring, (const SavedGrain *)delivery.items + k));
    delivery_release(&delivery);
    ranks_need(ranks, restore_sort(&loading->restoring));
    return true;
}

static int reader_of_id(const Loading *loading, int64_t id)
{
    int low = 0, high = loading->ranks->size - 1;
    while (low < high) {
        const int middle = (low + high) / 2;
        const bool later = id > loading->last_ids[middle];
        *(later ? &low : &high) = middle + later;
    }
    return low;
}

static int compare_addresses(const void *id, const void *address)
{
    return (*(const int64_t *)id > ((const Address *)address)->id) -
           (*(const int64_t *)id < ((const Address *)address)->id);
}

static Vec3 anchor_of(Loading *loading, int64_t id)
{
    const Address *address =
        bsearch(&id, loading->addresses, loading->address_count, sizeof(Address), compare_addresses);
    loading->is_sound &= address != NULL;
    return address != NULL ? address->anchor : vec3(0, 0, 0);
}

typedef struct {
    uint64_t contact;
    Watch watch;
} NumberedWatch;

/* Brings each watch to the rank that reads its contact. */
static Delivery load_watches(Loading *loading)
{
    const Ranks *ranks = loading->ranks;
    Reader reader = reader_open(ranks, loading->lists->file, loading->lists->watches);
    Post post = {.size = sizeof(NumberedWatch)};
    for (int rank = 0; reader_has_next(&reader);) {
        NumberedWatch numbered = {0};
        watch_transfer(&reader.archive, loading->cluster->spring, &numbered.contact, &numbered.watch);
        while (rank + 1 < ranks->size &&
               numbered.contact >= share_start(loading->lists->contacts.count, rank + 1, ranks->size))
            rank++;
        post_add(ranks, &post, rank, &numbered);
    }
    loading->is_sound &= reader_close(ranks, &reader);
    return post_send(ranks, &post);
}

static Delivery read_contacts(Loading *loading)
{
    const Ranks *ranks = loading->ranks;
    Delivery watches = load_watches(loading);
    const NumberedWatch *next = watches.items, *end = next + watches.count;
    Reader reader = reader_open(ranks, loading->lists->file, loading->lists->contacts);
    ContactPost post = {0};
    while (reader_has_next(&reader)) {
        Parcel parcel = {.number = reader.next - 1};
        contact_transfer(&reader.archive, loading->cluster->spring, &parcel.contact);
        if (next < end && next->contact == parcel.number) {
            parcel.contact.watch = ranks_allocate(ranks, 1, sizeof(Watch));
            *parcel.contact.watch = next++->watch;
        }
        contact_post_add(ranks, &post, reader_of_id(loading, parcel.contact.a), &parcel);
    }
    loading->is_sound &= reader_close(ranks, &reader) && next == end;
    delivery_release(&watches);
    return contact_post_send(ranks, &post);
}

static int to_reader_of_second(Loading *loading, Parcel *parcel)
{
    parcel->anchor = anchor_of(loading, parcel->contact.a);
    return parcel->contact.b < 0 ? loading->ranks->rank : reader_of_id(loading, parcel->contact.b);
}

static int to_home(Loading *loading, Parcel *parcel)
{
    const Vec3 other = parcel->contact.b < 0 ? parcel->anchor : anchor_of(loading, parcel->contact.b);
    return domain_of_pair(&loading->cluster->halo.domains, pair_reach(loading->cluster->spring), parcel->anchor, other);
}

static Delivery forward(Loading *loading, Delivery parcels, int (*route)(Loading *, Parcel *))
{
    ContactPost post = {0};
    for (Parcel *parcel = parcels.items; parcel < (Parcel *)parcels.items + parcels.count; parcel++)
        contact_post_add(loading->ranks, &post, route(loading, parcel), parcel);
    delivery_release(&parcels);
    return contact_post_send(loading->ranks, &post);
}

static int compare_numbers(const void *first, const void *second)
{
    const Parcel *one = first, *other = second;
    return (one->number > other->number) - (one->number < other->number);
}

/* In their old order, so that as many ranks as saved the run go on with the same bits. */
static bool load_contacts(Loading *loading)
{
    const Ranks *ranks = loading->ranks;
    Delivery parcels = forward(loading, forward(loading, read_contacts(loading), to_reader_of_second), to_home);
    qsort(parcels.items, parcels.count, sizeof(Parcel), compare_numbers);
    Contacts contacts = {0};
    for (size_t k = 0; k < parcels.count; k++)
        ranks_need(ranks, contacts_add(&contacts, &((Parcel *)parcels.items)[k].contact));
    delivery_release(&parcels);
    ranks_need(ranks, restore_contacts(&loading->restoring, &contacts) && restore_end(&loading->restoring));
    const bool complete = ranks_total(ranks, loading->cluster->spring->contact_count) == loading->lists->contacts.count;
    return ranks_all(ranks, loading->is_sound) && complete;
}

bool load_lists(Cluster *cluster, const StoredLists *lists)
{
    Loading loading = {cluster, &cluster->ranks, lists, {.spring = cluster->spring}, .is_sound = true};
    const bool good = load_grains(&loading) && load_contacts(&loading);
    restoring_release(&loading.restoring);
    release(loading.addresses);
    release(loading.last_ids);
    return good;
}
