/* carom-mpi: the command line of carom, with its runs on a cluster. */
#include "cli.h"
#include "mpi/program.h"

static volatile sig_atomic_t signalled;

static void note_signal(int number)
{
    (void)number;
    signalled = 1;
}

static void print_abort(const char *message)
{
    fprintf(stderr, "%s\n", message);
}

static carom_status create_world(void *cluster, const carom_scene *scene, carom_world **world, carom_error *error)
{
    return cluster_world_create(cluster, scene, world, error);
}

static carom_status resume_run(void *cluster, const char *path, const char *language, carom_world **world,
                               carom_run **run, carom_error *error)
{
    return cluster_run_resume(cluster, path, language, world, run, error);
}

static carom_status run_study(void *cluster, carom_study *study, carom_style style, carom_write_fn *write,
                              void *context, carom_error *error)
{
    return cluster_study_run(cluster, study, style, write, context, error);
}

/* A scheduler signals every rank. The others carry on, so that the leader can stop the run cleanly and save it. */
static void serve(Cluster *cluster)
{
    const struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGINT, &action, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, NULL);
    signal(SIGXFSZ, SIG_IGN);
    cluster_serve(cluster);
}

int main(int count, char **arguments)
{
    Cluster *cluster = cluster_join(&count, &arguments, (ClusterHooks){print_abort, &signalled});
    if (cluster == NULL) return complain(STATUS_FAILED, "out of memory; use fewer bodies, or free some memory");
    int status = STATUS_DONE;
    if (cluster_leads(cluster)) {
        use_backend((Backend){cluster, create_world, resume_run, run_study});
        status = cli_main(count, arguments);
    } else {
        serve(cluster);
    }
    cluster_leave(cluster);
    return status;
}
