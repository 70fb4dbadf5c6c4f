/* Resuming a checkpoint that any number of ranks saved, or none.
 *
 * The leader maps the file, and touches only its two ends. Each rank reads a share of the rest through MPI-IO. */
#include "io/file.h"
#include "io/output/run.h"
#include "mpi/cluster.h"
#include "mpi/load.h"
#include "mpi/shared_file.h"
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_SIZE = 1 << 22 };

struct Resumption {
    char path[FILE_PATH_SIZE];
    const unsigned char *bytes;
    size_t length;
    uint32_t checksum; /* Of all but the trailer, as the ranks read it. */
    bool is_readable;  /* By all of them. */
    carom_status refusal;
    Fault fault;
};

static bool open_together(const Ranks *ranks, char path[FILE_PATH_SIZE], MPI_File *file)
{
    ranks_broadcast(ranks, path, FILE_PATH_SIZE);
    return ranks_all(ranks, access(path, R_OK) == 0) &&
           MPI_File_open(ranks->communicator, path, MPI_MODE_RDONLY, MPI_INFO_NULL, file) == MPI_SUCCESS;
}

void check_file_part(Cluster *cluster, const Order *order, void *task)
{
    (void)order;
    const Ranks *ranks = &cluster->ranks;
    struct Resumption unread = {0}, *resumption = task != NULL ? task : &unread;
    MPI_File file;
    ranks_broadcast(ranks, &resumption->length, sizeof resumption->length);
    if (!open_together(ranks, resumption->path, &file)) return;

    const uint64_t checked =
        resumption->length > CHECKPOINT_TRAILER_SIZE ? resumption->length - CHECKPOINT_TRAILER_SIZE : 0;
    const uint64_t end = share_start(checked, ranks->rank + 1, ranks->size);
    char *buffer = ranks_allocate(ranks, READ_SIZE, 1);
    uint32_t own = 0;
    bool good = true;
    for (uint64_t next = share_start(checked, ranks->rank, ranks->size); next < end; next += READ_SIZE) {
        const size_t length = end - next < READ_SIZE ? end - next : READ_SIZE;
        good &= read_exactly(file, next, buffer, length);
        own = checksum_update(own, buffer, length);
    }
    release(buffer);
    MPI_File_close(&file);

    uint32_t *parts = ranks_collect(ranks, &own, sizeof own);
    for (int rank = 0; rank < ranks->size; rank++) {
        const uint64_t length = share_start(checked, rank + 1, ranks->size) - share_start(checked, rank, ranks->size);
        resumption->checksum = checksum_join(resumption->checksum, parts[rank], length);
    }
    release(parts);
    resumption->is_readable = ranks_all(ranks, good);
}

/* The others get the setup and the books as bytes. They start their own shares of the totals from nothing. */
static bool share_books(Cluster *cluster, const Host *host, Archive *source)
{
    const Ranks *ranks = &cluster->ranks;
    Text bytes = {0};
    if (host != NULL) {
        take_up_run(cluster, host);
        cluster->spring = spring_allocate(host, &cluster->halo.team);
        ranks_need(ranks, cluster->spring != NULL);
        books_transfer(source, cluster->spring);
        Archive archive = archive_writer(text_write, &bytes);
        setup_transfer(&archive, (Setup *)host->setup);
        books_transfer(&archive, cluster->spring);
        archive_close(&archive);
    }
    const bool good = ranks_all(ranks, host == NULL || archive_good(source));
    if (good) ranks_broadcast_text(ranks, &bytes);
    if (good && host == NULL) {
        Archive archive = archive_reader(bytes.bytes, bytes.length);
        setup_transfer(&archive, &cluster->built.setup);
        ranks_need(ranks, archive_good(&archive));
        take_up_run(cluster, NULL);
        cluster->spring = spring_allocate(cluster->host, &cluster->halo.team);
        ranks_need(ranks, cluster->spring != NULL);
        books_transfer(&archive, cluster->spring);
        spring_clear_share(cluster->spring);
    }
    text_release(&bytes);
    return good;
}

/* Notes where the next list is, and steps over it. */
static StoredList pass_list(Archive *archive, const unsigned char *file, size_t record_bytes)
{
    size_t count = 0;
    archive_count(archive, &count, record_bytes);
    const StoredList list = {(uint64_t)(archive->next - file), count, record_bytes};
    if (archive_good(archive)) archive->next += count * record_bytes;
    return list;
}

typedef struct {
    const Host *host;
    Archive *archive;
} Restore;

void restore_part(Cluster *cluster, const Order *order, void *task)
{
    (void)order;
    const Ranks *ranks = &cluster->ranks;
    struct Resumption unread = {0}, *resumption = task != NULL ? cluster->resumption : &unread;
    const Restore restore = task != NULL ? *(const Restore *)task : (Restore){0};
    if (!share_books(cluster, restore.host, restore.archive)) return;
    resumption->refusal = check_room(cluster, cluster->spring, &resumption->fault);

    StoredLists lists = {0};
    if (task != NULL) {
        lists.grains = pass_list(restore.archive, resumption->bytes, SAVED_GRAIN_BYTES);
        lists.contacts = pass_list(restore.archive, resumption->bytes, saved_contact_bytes(cluster->spring));
        lists.watches = pass_list(restore.archive, resumption->bytes, SAVED_WATCH_BYTES);
    }
    ranks_broadcast(ranks, &lists, sizeof lists);
    bool good = ranks_all(ranks, resumption->refusal == CAROM_OK && (task == NULL || archive_good(restore.archive))) &&
                open_together(ranks, resumption->path, &lists.file);
    if (good) {
        good = load_lists(cluster, &lists);
        MPI_File_close(&lists.file);
    }
    if (good) take_stock(cluster);
    if (task != NULL) archive_require(restore.archive, good);
}

Engine *cluster_restore(const Host *host, Archive *archive)
{
    Cluster *cluster = cluster_of_host(host);
    struct Resumption *resumption = cluster->resumption;
    resumption->refusal = check_model(host->setup, host->setup->model, &resumption->fault);
    if (archive_require(archive, resumption->refusal == CAROM_OK))
        cluster_order(cluster, (Order){.kind = ORDER_RESTORE}, &(Restore){host, archive});
    return archive_good(archive) ? (Engine *)cluster : NULL;
}

static carom_status map_file(const char *path, struct Resumption *resumption, Fault *fault)
{
    const Place place = {.file = path};
    struct stat about;
    const int descriptor = file_resolve(path, resumption->path) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    const bool is_plain =
        descriptor >= 0 && fstat(descriptor, &about) == 0 && S_ISREG(about.st_mode) && about.st_size > 0;
    void *bytes = is_plain ? mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0) : NULL;
    if (descriptor >= 0) close(descriptor);
    if (bytes == NULL || bytes == MAP_FAILED) /* NOLINT(performance-no-int-to-ptr): the system's own constant */
        return refuse(fault, place, "this is not a file that can be read; give a checkpoint that --save wrote");
    resumption->bytes = bytes;
    resumption->length = (size_t)about.st_size;
    if (!file_is_gzip(path)) return CAROM_OK;
    return refuse(fault, place, "ranks cannot share out a compressed checkpoint; unpack it with gunzip first");
}

static carom_status resume(Cluster *cluster, const char *path, carom_world **world, carom_run **run, Fault *fault)
{
    struct Resumption *resumption = cluster->resumption;
    TRY(map_file(path, resumption, fault));
    cluster_order(cluster, (Order){.kind = ORDER_CHECK_FILE}, resumption);
    if (!resumption->is_readable)
        return refuse(fault, (Place){.file = path}, "some ranks cannot read this file; put it where they all can");

    Attachment note;
    const Restorer restorer = {&cluster->type, resumption->checksum, NULL};
    const carom_status status =
        checkpoint_restore_with(&restorer, resumption->bytes, resumption->length, path, world, &note, fault);
    if (resumption->refusal != CAROM_OK) *fault = resumption->fault;
    if (status != CAROM_OK) {
        cluster_order(cluster, (Order){.kind = ORDER_DESTROY}, NULL);
        return status;
    }
    (*world)->shared_io = &cluster_io;
    return run_take_up(*world, path, note, run, fault);
}

carom_status cluster_run_resume(Cluster *cluster, const char *path, const char *language, carom_world **world,
                                carom_run **run, carom_error *error)
{
    Fault fault = {.language = strcmp(language, "es") == 0 ? LANGUAGE_SPANISH : LANGUAGE_ENGLISH};
    struct Resumption resumption = {.fault = fault};
    *world = NULL;
    *run = NULL;
    cluster->ranks.language = fault.language;
    cluster->resumption = &resumption;
    const carom_status status = resume(cluster, path, world, run, &fault);
    cluster->resumption = NULL;
    if (resumption.bytes != NULL) munmap((void *)resumption.bytes, resumption.length);
    return fault_publish(&fault, run_settle_resumed(status, &cluster->ranks.language, world, run), error);
}
