/* A sweep on many ranks. Each asks the leader for more runs when it is free, and sends back their lines.
 * The leader does runs too, and answers between their slices. */
#include "study/sweep.h"

#include "base/clock.h"
#include "mpi/cluster.h"

enum { MOST_RUNS_AT_ONCE = 1024 };

/* Short runs are asked for in batches that last about this long, so that waiting for an answer costs little. */
static const double seconds_per_batch = 0.2;

/* A count of 0 dismisses the rank. */
typedef struct {
    uint64_t first, count;
} Runs;

typedef struct {
    int rank;
    bool is_done;
    Text lines;
} Batch;

typedef struct {
    const Ranks *ranks;
    Sweep *sweep;
    Batch *batches; /* Those not yet written, in order. */
    size_t batch_count, batch_capacity, next_run;
    carom_status status;
    Fault *fault;
} Scheduler;

/* The sweep's own type, from which its runner finds the cluster again. */
typedef struct {
    StudyType type;
    Cluster *cluster;
} ClusterSweep;

/* ---- The leader ---- */

static Runs assign_runs(Scheduler *scheduler, int rank, uint64_t wanted)
{
    const size_t left = scheduler->sweep->grid.run_count - scheduler->next_run;
    /* Batches shrink towards the end, so that the ranks finish together. */
    const size_t fair = left / (2 * (size_t)scheduler->ranks->size) + 1;
    const Runs runs = {scheduler->next_run, wanted < fair ? wanted : fair};
    ranks_need(scheduler->ranks, RESERVE(scheduler->batches, scheduler->batch_capacity, scheduler->batch_count + 1));
    scheduler->batches[scheduler->batch_count++] = (Batch){.rank = rank};
    scheduler->next_run += runs.count;
    return runs;
}

static void store_lines(Scheduler *scheduler, int rank, Text *lines)
{
    for (Batch *batch = scheduler->batches; batch < scheduler->batches + scheduler->batch_count; batch++) {
        if (batch->rank != rank || batch->is_done) continue;
        *batch = (Batch){rank, true, *lines};
        return;
    }
    text_release(lines);
}

/* Returns how many runs the rank asks for next. */
static uint64_t receive_lines(Scheduler *scheduler, int rank)
{
    MPI_Comm communicator = scheduler->ranks->communicator;
    uint64_t request[2]; /* Runs wanted, and bytes of lines. */
    MPI_Recv(request, 2, MPI_UINT64_T, rank, TAG_WANTED, communicator, MPI_STATUS_IGNORE);
    Text lines = {.bytes = ranks_allocate(scheduler->ranks, request[1] + 1, 1), .length = request[1]};
    MPI_Recv(lines.bytes, (int)lines.length, MPI_CHAR, rank, TAG_LINES, communicator, MPI_STATUS_IGNORE);
    store_lines(scheduler, rank, &lines);
    return request[0];
}

static void send_runs(const Scheduler *scheduler, int rank, Runs runs)
{
    MPI_Send(&runs, 2, MPI_UINT64_T, rank, TAG_RUNS, scheduler->ranks->communicator);
}

static void write_finished_batches(Scheduler *scheduler)
{
    size_t done = 0;
    for (; done < scheduler->batch_count && scheduler->batches[done].is_done; done++) {
        Span rest = span_of(text_string(&scheduler->batches[done].lines));
        while (scheduler->status == CAROM_OK && !span_is_empty(rest)) {
            const char *start = span_take_until(&rest, '\n').start;
            scheduler->status = sweep_accept(scheduler->sweep, (Span){start, rest.start}, scheduler->fault);
        }
        text_release(&scheduler->batches[done].lines);
    }
    if (done > 0)
        memmove(scheduler->batches, scheduler->batches + done,
                (scheduler->batch_count - done) * sizeof *scheduler->batches);
    scheduler->batch_count -= done;
}

static bool has_batch(const Scheduler *scheduler, int rank)
{
    for (size_t i = 0; i < scheduler->batch_count; i++) {
        if (scheduler->batches[i].rank == rank && !scheduler->batches[i].is_done) return true;
    }
    return false;
}

/* A rank for which there are no more runs waits, unanswered, to be dismissed. */
static void answer_ranks(Scheduler *scheduler)
{
    for (;;) {
        int has_asked;
        MPI_Status asked;
        MPI_Iprobe(MPI_ANY_SOURCE, TAG_WANTED, scheduler->ranks->communicator, &has_asked, &asked);
        if (!has_asked) break;
        const uint64_t wanted = receive_lines(scheduler, asked.MPI_SOURCE);
        if (scheduler->next_run < scheduler->sweep->grid.run_count) {
            send_runs(scheduler, asked.MPI_SOURCE, assign_runs(scheduler, asked.MPI_SOURCE, wanted));
        }
    }
    write_finished_batches(scheduler);
}

static bool poll_ranks(void *context, double *fraction)
{
    Scheduler *scheduler = context;
    Sweep *sweep = scheduler->sweep;
    answer_ranks(scheduler);
    if (scheduler->status == CAROM_OK && sweep->out != NULL)
        scheduler->status = stream_check(sweep->out, scheduler->fault);
    *fraction = (double)sweep->runs_done / (double)sweep->grid.run_count;
    return scheduler->status == CAROM_OK;
}

static void dismiss_ranks(Scheduler *scheduler)
{
    for (int rank = 1; rank < scheduler->ranks->size; rank++) send_runs(scheduler, rank, (Runs){0});
    for (int rank = 1; rank < scheduler->ranks->size; rank++) {
        if (has_batch(scheduler, rank)) receive_lines(scheduler, rank);
    }
    for (size_t i = 0; i < scheduler->batch_count; i++) text_release(&scheduler->batches[i].lines);
    release(scheduler->batches);
}

static void lead(Scheduler *scheduler)
{
    Sweep *sweep = scheduler->sweep;
    JobQueue queue = {.study = sweep->study, .tick = poll_ranks, .context = scheduler};
    Worker worker = {&queue, true};
    for (int rank = 1; rank < scheduler->ranks->size && scheduler->next_run < sweep->grid.run_count; rank++) {
        send_runs(scheduler, rank, assign_runs(scheduler, rank, 1));
    }
    while (sweep->runs_done < sweep->grid.run_count && worker_may_continue(&worker)) {
        if (scheduler->next_run < sweep->grid.run_count) {
            Text line = {0};
            const carom_status status = sweep_run_one(sweep, assign_runs(scheduler, 0, 1).first, &worker, &line);
            ranks_need(scheduler->ranks, status != CAROM_NO_MEMORY);
            if (status == CAROM_OK) store_lines(scheduler, 0, &line);
            if (status != CAROM_OK) text_release(&line);
        }
        answer_ranks(scheduler);
    }
    if (scheduler->status == CAROM_OK && queue.stopped) scheduler->status = fail_interrupted(scheduler->fault);
    dismiss_ranks(scheduler);
}

/* ---- The others ---- */

/* While a rank is busy, the only message that the leader sends it is a dismissal. */
static bool is_still_wanted(void *ranks, double *fraction)
{
    int has_spoken;
    *fraction = NAN;
    MPI_Iprobe(0, TAG_RUNS, ((const Ranks *)ranks)->communicator, &has_spoken, MPI_STATUS_IGNORE);
    return !has_spoken;
}

static void follow(Ranks *ranks, const Sweep *sweep)
{
    JobQueue queue = {.study = sweep->study, .tick = is_still_wanted, .context = ranks};
    Text lines = {0};
    for (Runs runs;;) {
        MPI_Recv(&runs, 2, MPI_UINT64_T, 0, TAG_RUNS, ranks->communicator, MPI_STATUS_IGNORE);
        if (runs.count == 0) break;
        const double began = clock_seconds();
        text_clear(&lines);
        for (uint64_t k = 0; k < runs.count && !queue.stopped; k++) {
            ranks_need(ranks, sweep_run_one(sweep, runs.first + k, &(Worker){&queue, true}, &lines) != CAROM_NO_MEMORY);
        }
        const double wanted = (double)runs.count * seconds_per_batch / (clock_seconds() - began);
        const uint64_t request[2] = {(uint64_t)clamp(wanted, 1, MOST_RUNS_AT_ONCE), lines.length};
        MPI_Send(request, 2, MPI_UINT64_T, 0, TAG_WANTED, ranks->communicator);
        MPI_Send(text_string(&lines), (int)lines.length, MPI_CHAR, 0, TAG_LINES, ranks->communicator);
    }
    text_release(&lines);
}

/* ---- Starting ---- */

/* Gives the others the leader's scene and options. On them `*study` starts as NULL and is made here. */
static void share_study(const Ranks *ranks, carom_study **study)
{
    const bool leads = *study != NULL;
    carom_scene scene = leads ? *(*study)->scene : (carom_scene){0};
    Text name = {0}, options = {0};
    for (size_t i = 0; leads && i < (*study)->setting_count; i++) {
        const Setting *setting = &(*study)->settings[i];
        text_format(&options, "%s%c%s%c", setting->option->name, '\0', setting->value, '\0');
    }
    share_scene(ranks, &scene, &name);
    ranks_broadcast_text(ranks, &options);
    if (!leads) {
        ranks_need(ranks, carom_study_create(&scene, "sweep", study, NULL) == CAROM_OK);
        for (const char *option = options.bytes; option < options.bytes + options.length;) {
            const char *value = option + strlen(option) + 1;
            ranks_need(ranks, carom_study_set(*study, option, value, NULL) == CAROM_OK);
            option = value + strlen(value) + 1;
        }
        document_release(&scene.document);
    }
    text_release(&name);
    text_release(&options);
}

void handle_sweep(Cluster *cluster, const Command *command, void *task)
{
    Ranks *ranks = &cluster->ranks;
    Scheduler *scheduler = task;
    carom_study *study = scheduler != NULL ? scheduler->sweep->study : NULL;
    share_study(ranks, &study);
    if (scheduler != NULL) {
        scheduler->status = ranks_agree(ranks, CAROM_OK, scheduler->fault);
        if (scheduler->status == CAROM_OK) lead(scheduler);
        return;
    }
    /* Each plans for itself, which also shows that it can read the scene's files. */
    Fault fault = {.language = command->language};
    Sweep *sweep = ranks_allocate(ranks, 1, sizeof *sweep);
    if (ranks_agree(ranks, sweep_plan(sweep, study, &fault), &fault) == CAROM_OK) follow(ranks, sweep);
    sweep_release(sweep);
    release(sweep);
    carom_study_destroy(study);
}

static carom_status run_on_ranks(Sweep *sweep, Fault *fault)
{
    Cluster *cluster = ((const ClusterSweep *)sweep->study->type)->cluster;
    Scheduler scheduler = {.ranks = &cluster->ranks, .sweep = sweep, .next_run = sweep->runs_done, .fault = fault};
    cluster->ranks.language = fault->language;
    cluster_command(cluster, (Command){.kind = COMMAND_SWEEP}, &scheduler);
    return scheduler.status;
}

static carom_status conduct(carom_study *study, Report *report, Fault *fault)
{
    return sweep_conduct(study, run_on_ranks, report, fault);
}

carom_status cluster_study_run(Cluster *cluster, carom_study *study, carom_style style, carom_write_fn *write,
                               void *context, carom_error *error)
{
    const StudyType *own_type = study->type;
    ClusterSweep shared = {sweep_study, cluster};
    shared.type.run = conduct;
    if (!cluster->allows_threads) study->threads = 1;
    if (own_type == &sweep_study) study->type = &shared.type;
    const carom_status status = carom_study_run(study, style, write, context, error);
    study->type = own_type;
    return status;
}
