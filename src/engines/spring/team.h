/* How one run is shared among processes. src/mpi implements this; a run on its own has no team.
 *
 * Each rank steps its own grains and holds ghosts: copies of others' grains that it needs. Every contact is on one
 * rank only, which sends the force on a ghost back to its owner. All ranks make each of these calls together.
 *
 * Partners (model/partners.h) are the same ranks while they build or change a scene. Any of those may give up between
 * two calls, so each call first asks whether all are still there. A team's calls, made at every step, do not. */
#pragma once

#include "engines/spring/contacts.h"
#include "engines/spring/grains.h"

typedef struct Spring Spring;
typedef struct Team Team;

struct Team {
    int rank, size;

    /* Adds up the first `sums` values over the ranks, and takes the greatest of each of the next `maxima`. */
    void (*reduce)(Team *team, double *values, size_t sums, size_t maxima);

    /* Replaces an array from reserve() by those of all ranks, joined in order. */
    void (*gather)(Team *team, void *array, size_t *count, size_t *capacity, size_t size);

    /* Before a sort: hands grains to their new owners, and brings in ghosts afresh. Contacts that may change rank are
     * taken out of their lists, and `arrivals` gets those that are now this rank's, by id. */
    void (*regroup)(Team *team, Spring *spring, Contacts *arrivals);

    /* After the sort, which moved grain i to place_of[i]. */
    void (*renumber)(Team *team, const uint32_t *place_of);

    void (*refresh_ghosts)(Team *team, Grains *grains);

    /* Adds the loads on ghosts to their grains. */
    void (*return_loads)(Team *team, Grains *grains);

    /* Ends every rank. The others would wait for ever for one that has run out of memory. */
    void (*abandon)(Team *team);
};

static inline void team_reduce(Team *team, double *values, size_t sums, size_t maxima)
{
    if (team != NULL) team->reduce(team, values, sums, maxima);
}

static inline double team_sum(Team *team, double value)
{
    team_reduce(team, &value, 1, 0);
    return value;
}

static inline double team_greatest(Team *team, double value)
{
    team_reduce(team, &value, 0, 1);
    return value;
}

/* The box round those of all ranks. */
static inline Aabb team_bounds(Team *team, Aabb own)
{
    double most[] = {own.max.x, own.max.y, own.max.z, -own.min.x, -own.min.y, -own.min.z};
    team_reduce(team, most, 0, COUNT_OF(most));
    return (Aabb){vec3(-most[3], -most[4], -most[5]), vec3(most[0], most[1], most[2])};
}

#define TEAM_GATHER(team, list) \
    ((team) ? (team)->gather((team), &(list).items, &(list).count, &(list).capacity, sizeof *(list).items) : (void)0)

/* Whether this rank is the one to do what must be done once. */
static inline bool team_leads(const Team *team)
{
    return team == NULL || team->rank == 0;
}
