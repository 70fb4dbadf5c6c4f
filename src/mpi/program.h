/* What a program needs to run on a cluster. Only the leader calls those that take an error. */
#pragma once

#include <carom/carom.h>
#include <signal.h>

typedef struct Cluster Cluster;

typedef struct {
    /* Prints the message of a rank that is about to abort them all. */
    void (*report_abort)(const char *message);

    /* Set by a signal handler on a rank that does not lead. The leader then gets SIGTERM at its next pause. */
    const volatile sig_atomic_t *signalled;
} ClusterHooks;

/* Starts MPI, and returns NULL when out of memory. */
Cluster *cluster_join(int *count, char ***arguments, ClusterHooks hooks);

bool cluster_leads(const Cluster *cluster);

/* Follows the leader's commands until it leaves. */
void cluster_serve(Cluster *cluster);

void cluster_leave(Cluster *cluster);

/* Like carom_world_create and carom_run_resume. There may be one such world at a time, and it cannot be written to. */
carom_status cluster_world_create(Cluster *cluster, const carom_scene *scene, carom_world **world, carom_error *error);
carom_status cluster_run_resume(Cluster *cluster, const char *path, const char *language, carom_world **world,
                                carom_run **run, carom_error *error);

/* Like carom_study_run. A sweep's runs go to every rank; the leader does other studies alone. */
carom_status cluster_study_run(Cluster *cluster, carom_study *study, carom_style style, carom_write_fn *write,
                               void *context, carom_error *error);
