/* Checkpoints, in the format of a serial run. The leader makes all but the engine's lists, which are then written
 * into the middle of that by every rank. */
#include "mpi/by_id.h"
#include "mpi/shared_file.h"

/* A rank's share of the engine's books. */
typedef struct {
    Tally tally;
    Ledger ledger;
    Rates rates;
    uint64_t events_begun;
} Books;

/* The engine as if it ran alone, but for its grains. Release its wall_impulses. */
static Spring whole_books(const Cluster *cluster)
{
    const Ranks *ranks = &cluster->ranks;
    Spring whole = *cluster->spring;
    Books *parts =
        ranks_collect(ranks, &(Books){whole.tally, whole.ledger, whole.rates, whole.events_begun}, sizeof(Books));
    for (const Books *part = parts + 1; part < parts + ranks->size; part++) {
        whole.tally.collisions += part->tally.collisions;
        whole.tally.body_collisions += part->tally.body_collisions;
        whole.tally.kinetic_integral += part->tally.kinetic_integral;
        whole.tally.virial_integral += part->tally.virial_integral;
        ledger_add(&whole.ledger, &part->ledger);
        rates_add(&whole.rates, &part->rates);
        whole.events_begun += part->events_begun;
    }
    release(parts);
    if (whole.events_begun > JOURNAL_HISTORY) whole.events_begun = JOURNAL_HISTORY;
    whole.deepest = deepest_overall(cluster->spring, whole.deepest);

    const size_t walls = whole.setup->wall_count;
    double *totals = ranks_allocate(ranks, 2 * walls, sizeof *totals);
    whole.wall_impulses = memcpy(totals, whole.wall_impulses, walls * sizeof *totals);
    whole.wall_forces = memcpy(totals + walls, whole.wall_forces, walls * sizeof *totals);
    ranks_reduce(ranks, totals, 2 * walls, 0);
    return whole;
}

/* Only cluster_save can complete what this begins. */
void cluster_save_books(Engine *engine, Archive *archive)
{
    Outline *outline = ((Cluster *)engine)->outline;
    if (outline == NULL) {
        archive->state = ARCHIVE_UNWRITABLE;
        return;
    }
    books_transfer(archive, outline->books);
    outline->lists_at = outline->bytes.length + archive->buffered;
}

static void put_count(SharedFile *file, uint64_t own_count)
{
    const uint64_t total = ranks_total(file->ranks, own_count);
    shared_write(file, &total, file->ranks->rank == 0 ? sizeof total : 0);
}

static void end_piece(SharedFile *file, Archive *archive)
{
    archive_close(archive);
    ranks_need(file->ranks, archive_good(archive));
    shared_end(file);
}

static void put_lists(Cluster *cluster, SharedFile *file)
{
    const Spring *spring = cluster->spring;
    put_count(file, spring->grains.count - cluster->halo.ghosts.count);
    walk_start(cluster);
    for (Leg leg; walk_on(cluster, cluster->ranks.size, true, &leg); release(leg.grains)) {
        Archive archive = archive_writer(shared_put, file);
        shared_begin(file, leg.count * SAVED_GRAIN_BYTES);
        for (size_t k = 0; k < leg.count; k++) saved_grain_transfer(&archive, spring, &leg.grains[k]);
        end_piece(file, &archive);
    }

    put_count(file, spring->contact_count);
    Archive contacts = archive_writer(shared_put, file);
    shared_begin(file, spring->contact_count * saved_contact_bytes(spring));
    save_contacts(spring, &contacts);
    end_piece(file, &contacts);

    const uint64_t first = ranks_total_before(file->ranks, spring->contact_count), watch_count = count_watches(spring);
    put_count(file, watch_count);
    Archive watches = archive_writer(shared_put, file);
    shared_begin(file, watch_count * SAVED_WATCH_BYTES);
    save_watches(spring, &watches, first);
    end_piece(file, &watches);
}

typedef struct {
    carom_world *world;
    Attachment attachment;
    Stream *stream;
    carom_status status;
    Fault *fault;
} Saving;

static void put_checkpoint(Cluster *cluster, Stream *stream, Outline *outline)
{
    SharedFile file = shared_open(&cluster->ranks, stream, true);
    const size_t trailer = stream != NULL ? CHECKPOINT_TRAILER_SIZE : 0, checked = outline->bytes.length - trailer;
    char *bytes = stream != NULL ? outline->bytes.bytes : "";
    shared_write(&file, bytes, outline->lists_at);
    put_lists(cluster, &file);
    shared_write(&file, bytes + outline->lists_at, checked - outline->lists_at);
    if (stream != NULL) memcpy(bytes + checked, &file.checksum, sizeof file.checksum);
    shared_write(&file, bytes + checked, trailer);
    shared_close(&file);
}

void save_part(Cluster *cluster, const Order *order, void *task)
{
    (void)order;
    Saving unread = {.fault = &(Fault){0}}, *saving = task != NULL ? task : &unread;
    Spring books = whole_books(cluster);
    Outline outline = {.books = &books};
    if (task != NULL) {
        cluster->outline = &outline;
        saving->status = checkpoint_save(saving->world, saving->attachment, text_write, &outline.bytes, saving->fault);
        cluster->outline = NULL;
    }
    saving->status = ranks_agree(&cluster->ranks, saving->status, saving->fault);
    if (saving->status == CAROM_OK) put_checkpoint(cluster, saving->stream, &outline);
    text_release(&outline.bytes);
    release(books.wall_impulses);
}

carom_status cluster_save(carom_world *world, Attachment attachment, Stream *stream, Fault *fault)
{
    Saving saving = {.world = world, .attachment = attachment, .stream = stream, .fault = fault};
    cluster_order((Cluster *)world->engine, (Order){.kind = ORDER_SAVE}, &saving);
    return saving.status;
}
