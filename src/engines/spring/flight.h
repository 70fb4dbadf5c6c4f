/* Looking ahead: leaping over steps in which nothing can touch, and seeing that a run is over. */
#pragma once

#include "engines/spring/touch.h"

/* A grain at the engine's present time, inside the box. What has flowed to it and is not yet in the ledger is added to
 * `ledger`, which may be NULL. */
Body present_body(const Spring *spring, size_t grain, Ledger *ledger);

double time_in_flight(const Spring *spring);

/* The integral of the kinetic energy over the flight so far. */
double flight_kinetic_integral(const Spring *spring);

/* The number of steps for which nothing can touch, which may be infinite, or 0 if that is too few to be worth a leap.
 * `*endless` says that nothing ever will. There must be no contact now. */
double steps_of_free_flight(const Spring *spring, bool *endless);

/* Moves the grains to the present step, and ends the flight. */
void land(Spring *spring);

typedef enum {
    CALM_NOT,
    CALM_GLIDING, /* Bodies move, but steadily, and will never meet anything. */
    CALM_STILL
} Calm;

Calm find_calm(const Spring *spring);

/* Whether every velocity and net force is down to what the rounding of the positions leaves. */
bool is_at_rest_to_round_off(const Spring *spring);
