/* A sweep on many ranks. Each asks the leader for more runs when it is free, and sends back their lines.
 * The leader does runs too, and answers between their slices. */
#include "study/sweep.h"

#include "base/clock.h"
#include "mpi/cluster.h"

enum { TAG_LINES = 7001, TAG_WANTED, TAG_RUNS, MOST_RUNS_AT_ONCE = 1024 };

/* Short runs are asked for in lots that last about this long, so that waiting for an answer costs little. */
static const double seconds_per_lot = 0.2;

/* A count of 0 dismisses the rank. */
typedef struct {
    uint64_t first, count;
} Runs;

typedef struct {
    int rank;
    bool is_done;
    Text lines;
} Lot;

typedef struct {
    const Ranks *ranks;
    Sweep *sweep;
    Lot *lots; /* Those not yet passed on, in order. */
    size_t lot_count, lot_capacity, next_run;
    carom_status status;
    Fault *fault;
} Desk;

/* The sweep's own type, from which its runner finds the cluster again. */
typedef struct {
    StudyType type;
    Cluster *cluster;
} ClusterSweep;

/* ---- The leader ---- */

static Runs hand_out(Desk *desk, int rank, uint64_t wanted)
{
    const size_t left = desk->sweep->grid.run_count - desk->next_run;
    /* Lots shrink towards the end, so that the ranks finish together. */
    const size_t fair = left / (2 * (size_t)desk->ranks->size) + 1;
    const Runs runs = {desk->next_run, wanted < fair ? wanted : fair};
    ranks_need(desk->ranks, RESERVE(desk->lots, desk->lot_capacity, desk->lot_count + 1));
    desk->lots[desk->lot_count++] = (Lot){.rank = rank};
    desk->next_run += runs.count;
    return runs;
}

static void hand_in(Desk *desk, int rank, Text *lines)
{
    for (Lot *lot = desk->lots; lot < desk->lots + desk->lot_count; lot++) {
        if (lot->rank != rank || lot->is_done) continue;
        *lot = (Lot){rank, true, *lines};
        return;
    }
    text_release(lines);
}

/* Returns how many runs the rank asks for next. */
static uint64_t receive_lines(Desk *desk, int rank)
{
    MPI_Comm communicator = desk->ranks->communicator;
    uint64_t request[2]; /* Runs wanted, and bytes of lines. */
    MPI_Recv(request, 2, MPI_UINT64_T, rank, TAG_WANTED, communicator, MPI_STATUS_IGNORE);
    Text lines = {.bytes = ranks_allocate(desk->ranks, request[1] + 1, 1), .length = request[1]};
    MPI_Recv(lines.bytes, (int)lines.length, MPI_CHAR, rank, TAG_LINES, communicator, MPI_STATUS_IGNORE);
    hand_in(desk, rank, &lines);
    return request[0];
}

static void send_runs(const Desk *desk, int rank, Runs runs)
{
    MPI_Send(&runs, 2, MPI_UINT64_T, rank, TAG_RUNS, desk->ranks->communicator);
}

static void pass_on_lots(Desk *desk)
{
    size_t done = 0;
    for (; done < desk->lot_count && desk->lots[done].is_done; done++) {
        Span rest = span_of(text_string(&desk->lots[done].lines));
        while (desk->status == CAROM_OK && !span_is_empty(rest)) {
            const char *start = span_take_until(&rest, '\n').start;
            desk->status = sweep_accept(desk->sweep, (Span){start, rest.start}, desk->fault);
        }
        text_release(&desk->lots[done].lines);
    }
    if (done > 0) memmove(desk->lots, desk->lots + done, (desk->lot_count - done) * sizeof *desk->lots);
    desk->lot_count -= done;
}

static bool has_lot(const Desk *desk, int rank)
{
    for (size_t i = 0; i < desk->lot_count; i++) {
        if (desk->lots[i].rank == rank && !desk->lots[i].is_done) return true;
    }
    return false;
}

/* A rank for which there are no more runs waits, unanswered, to be dismissed. */
static void answer_ranks(Desk *desk)
{
    for (;;) {
        int has_asked;
        MPI_Status asked;
        MPI_Iprobe(MPI_ANY_SOURCE, TAG_WANTED, desk->ranks->communicator, &has_asked, &asked);
        if (!has_asked) break;
        const uint64_t wanted = receive_lines(desk, asked.MPI_SOURCE);
        if (desk->next_run < desk->sweep->grid.run_count) {
            send_runs(desk, asked.MPI_SOURCE, hand_out(desk, asked.MPI_SOURCE, wanted));
        }
    }
    pass_on_lots(desk);
}

static bool attend_desk(void *context, double *fraction)
{
    Desk *desk = context;
    Sweep *sweep = desk->sweep;
    answer_ranks(desk);
    if (desk->status == CAROM_OK && sweep->out != NULL) desk->status = stream_check(sweep->out, desk->fault);
    *fraction = (double)sweep->runs_done / (double)sweep->grid.run_count;
    return desk->status == CAROM_OK;
}

static void dismiss_ranks(Desk *desk)
{
    for (int rank = 1; rank < desk->ranks->size; rank++) send_runs(desk, rank, (Runs){0});
    for (int rank = 1; rank < desk->ranks->size; rank++) {
        if (has_lot(desk, rank)) receive_lines(desk, rank);
    }
    for (size_t i = 0; i < desk->lot_count; i++) text_release(&desk->lots[i].lines);
    release(desk->lots);
}

static void lead(Desk *desk)
{
    Sweep *sweep = desk->sweep;
    Crew crew = {.study = sweep->study, .tick = attend_desk, .context = desk};
    Hand hand = {&crew, true};
    for (int rank = 1; rank < desk->ranks->size && desk->next_run < sweep->grid.run_count; rank++) {
        send_runs(desk, rank, hand_out(desk, rank, 1));
    }
    while (sweep->runs_done < sweep->grid.run_count && hand_may_continue(&hand)) {
        if (desk->next_run < sweep->grid.run_count) {
            Text line = {0};
            const carom_status status = sweep_run_one(sweep, hand_out(desk, 0, 1).first, &hand, &line);
            ranks_need(desk->ranks, status != CAROM_NO_MEMORY);
            if (status == CAROM_OK) hand_in(desk, 0, &line);
            if (status != CAROM_OK) text_release(&line);
        }
        answer_ranks(desk);
    }
    if (desk->status == CAROM_OK && crew.stopped)
        desk->status = fail(desk->fault, CAROM_PAUSED, "the runs were interrupted");
    dismiss_ranks(desk);
}

/* ---- The others ---- */

/* The leader speaks out of turn only to dismiss. */
static bool is_still_wanted(void *ranks, double *fraction)
{
    int has_spoken;
    *fraction = NAN;
    MPI_Iprobe(0, TAG_RUNS, ((const Ranks *)ranks)->communicator, &has_spoken, MPI_STATUS_IGNORE);
    return !has_spoken;
}

static void follow(Ranks *ranks, const Sweep *sweep)
{
    Crew crew = {.study = sweep->study, .tick = is_still_wanted, .context = ranks};
    Text lines = {0};
    for (Runs runs;;) {
        MPI_Recv(&runs, 2, MPI_UINT64_T, 0, TAG_RUNS, ranks->communicator, MPI_STATUS_IGNORE);
        if (runs.count == 0) break;
        const double began = clock_seconds();
        text_clear(&lines);
        for (uint64_t k = 0; k < runs.count && !crew.stopped; k++) {
            ranks_need(ranks, sweep_run_one(sweep, runs.first + k, &(Hand){&crew, true}, &lines) != CAROM_NO_MEMORY);
        }
        const double wanted = (double)runs.count * seconds_per_lot / (clock_seconds() - began);
        const uint64_t request[2] = {(uint64_t)clamp(wanted, 1, MOST_RUNS_AT_ONCE), lines.length};
        MPI_Send(request, 2, MPI_UINT64_T, 0, TAG_WANTED, ranks->communicator);
        MPI_Send(text_string(&lines), (int)lines.length, MPI_CHAR, 0, TAG_LINES, ranks->communicator);
    }
    text_release(&lines);
}

/* ---- Setting out ---- */

/* Gives the others the leader's scene and options. On them `*study` starts as NULL and is made here. */
static void share_study(const Ranks *ranks, carom_study **study)
{
    const bool leads = *study != NULL;
    carom_scene scene = leads ? *(*study)->scene : (carom_scene){0};
    Text name = {0}, options = {0};
    text_format(&name, "%s", scene.name != NULL ? scene.name : "");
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

void sweep_part(Cluster *cluster, const Order *order, void *task)
{
    Ranks *ranks = &cluster->ranks;
    Desk *desk = task;
    carom_study *study = desk != NULL ? desk->sweep->study : NULL;
    share_study(ranks, &study);
    if (desk != NULL) {
        desk->status = ranks_agree(ranks, CAROM_OK, desk->fault);
        if (desk->status == CAROM_OK) lead(desk);
        return;
    }
    /* Each plans for itself, which also shows that it can read the scene's files. */
    Fault fault = {.language = order->language};
    Sweep *sweep = ranks_allocate(ranks, 1, sizeof *sweep);
    if (ranks_agree(ranks, sweep_plan(sweep, study, &fault), &fault) == CAROM_OK) follow(ranks, sweep);
    sweep_release(sweep);
    release(sweep);
    carom_study_destroy(study);
}

static carom_status run_on_ranks(Sweep *sweep, Fault *fault)
{
    Cluster *cluster = ((const ClusterSweep *)sweep->study->type)->cluster;
    Desk desk = {.ranks = &cluster->ranks, .sweep = sweep, .next_run = sweep->runs_done, .fault = fault};
    cluster->ranks.language = fault->language;
    cluster_order(cluster, (Order){.kind = ORDER_SWEEP}, &desk);
    return desk.status;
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
    if (own_type == &sweep_study) study->type = &shared.type;
    const carom_status status = carom_study_run(study, style, write, context, error);
    study->type = own_type;
    return status;
}
