/* The forces of an island's lasting contacts. The solver projects velocities; given accelerations in their place, its
 * impulses are forces. The island's `trial` bodies hold those accelerations. */
#pragma once

#include "engines/events/island.h"

typedef struct {
    Simulation *sim;
    Island *island;
    Fault *fault;
    double pressing; /* No contact is pressed shut by more than this acceleration. */
} Settling;

/* Its amplitude is 0 for a body, and for a wall that does not vibrate. */
Wave wall_wave(const Settling *settling, uint32_t code);

/* Gives the free bodies `of_free_bodies`. The walls get 0, or with waves their acceleration or their amplitude. */
void load_trial(const Settling *settling, Vec3 of_free_bodies, bool with_waves, bool as_amplitudes);

carom_status project_accelerations(const Settling *settling, Cluster *cluster);

/* The lasting contacts, as constraints that may neither open nor close. */
Cluster lasting_cluster(Island *island);

/* Sets each lasting contact's steady force, or the amplitude of its oscillating one, to `scale` times the solver's. */
carom_status solve_forces(const Settling *settling, Cluster *cluster, double scale, bool oscillating);
