/* Looking ahead: leaping over steps in which nothing can touch, and seeing that a run is over. */
#pragma once

#include "engines/spring/touch.h"

/* A grain at the engine's present time, inside the box. What has flowed to it and is not yet in the ledger is added to
 * `ledger`, which may be NULL. */
Body present_body(const Spring *spring, size_t grain, Ledger *ledger);

double time_in_flight(const Spring *spring);

/* The same if the flight is part of a stride, and else 0. */
double time_in_stride(const Spring *spring);

/* What a contact has taken from its bodies in that time. */
typedef struct {
    double stored, dissipated;
} StrideWork;

StrideWork work_within_stride(const Spring *spring, const Contact *contact, const Touch *touch);

/* The integral of the kinetic energy over the flight so far. */
double flight_kinetic_integral(const Spring *spring);

/* When gap + rate t + acceleration t^2 / 2 first falls to 0. */
static inline double time_to_close(double gap, double rate, double acceleration)
{
    gap = greater(gap, 0);
    const double discriminant = square(rate) - 2 * acceleration * gap;
    if (discriminant < 0) return INFINITY;
    if (rate < 0) return 2 * gap / (sqrt(discriminant) - rate);
    return acceleration < 0 ? (rate + sqrt(discriminant)) / -acceleration : INFINITY;
}

/* The number of steps for which nothing can touch, which may be infinite, or 0 if something may touch within
 * the time `least`.
 * Drag may make it less than `*time_to_touch`. There must be no contact now. */
double steps_of_free_flight(const Spring *spring, double least, double *time_to_touch);

/* Moves the grains to the present step, and ends the flight. */
void land(Spring *spring);

/* Whether every velocity and net force is down to what the rounding of the positions leaves. */
bool is_at_rest_to_round_off(const Spring *spring);
