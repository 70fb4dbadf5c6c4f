#include "mpi/cluster.h"

#include <stddef.h>

Cluster *cluster_join(int *count, char ***arguments, ClusterHooks hooks)
{
    Cluster *cluster = allocate(1, sizeof *cluster);
    if (cluster == NULL) return NULL;
    int threading;
    MPI_Init_thread(count, arguments, MPI_THREAD_FUNNELED, &threading);
    cluster->type = cluster_engine;
    cluster->ranks = (Ranks){.communicator = MPI_COMM_WORLD, .hooks = hooks};
    MPI_Comm_rank(MPI_COMM_WORLD, &cluster->ranks.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &cluster->ranks.size);
    return cluster;
}

bool cluster_leads(const Cluster *cluster)
{
    return cluster->ranks.rank == 0;
}

Cluster *cluster_of_host(const Host *host)
{
    const carom_world *world = (const void *)((const char *)host - offsetof(carom_world, host));
    return (Cluster *)world->type;
}

static void do_part(Cluster *cluster, const Order *order, void *task)
{
    static Part *const parts[ORDER_COUNT] = {
        [ORDER_LEAVE] = destroy_part,   [ORDER_BUILD] = build_part,
        [ORDER_CREATE] = create_part,   [ORDER_CHECK_FILE] = check_file_part,
        [ORDER_RESTORE] = restore_part, [ORDER_DESTROY] = destroy_part,
        [ORDER_ADVANCE] = advance_part, [ORDER_INSPECT] = inspect_part,
        [ORDER_FIGURES] = figures_part, [ORDER_READ] = read_part,
        [ORDER_FRAME] = frame_part,     [ORDER_SAVE] = save_part,
        [ORDER_SWEEP] = sweep_part,     [ORDER_EXPORT] = export_part,
    };
    parts[order->kind](cluster, order, task);
}

void cluster_order(Cluster *cluster, Order order, void *task)
{
    order.language = cluster->ranks.language;
    ranks_broadcast(&cluster->ranks, &order, sizeof order);
    do_part(cluster, &order, task);
}

void cluster_serve(Cluster *cluster)
{
    Order order;
    do {
        ranks_broadcast(&cluster->ranks, &order, sizeof order);
        cluster->ranks.language = order.language;
        do_part(cluster, &order, NULL);
    } while (order.kind != ORDER_LEAVE);
}

void cluster_leave(Cluster *cluster)
{
    if (cluster_leads(cluster)) cluster_order(cluster, (Order){.kind = ORDER_LEAVE}, NULL);
    release(cluster);
    MPI_Finalize();
}
