/* Stretches of steps that are leapt, and reading the grains in the middle of one. */
#pragma once

#include "engines/spring/touch.h"

/* A grain at the engine's present time, inside the box. The impulse and work that it has had since the ledger was
 * last brought up to date are added to `ledger`, which may be NULL. */
Body present_body(const Spring *spring, size_t grain, Ledger *ledger);

/* The same for a piston's offset and speed. */
WallState present_piston(const Spring *spring, size_t wall);

double time_in_leap(const Spring *spring);

/* The same if the leap is part of a stride, and else 0. */
double time_in_stride(const Spring *spring);

/* What a contact has taken from its bodies in that time. */
typedef struct {
    double stored, dissipated;
} StrideWork;

StrideWork work_within_stride(const Spring *spring, const Contact *contact, const Touch *touch);

/* The integral of the kinetic energy over the leap so far. */
double leap_kinetic_integral(const Spring *spring);

/* Moves the grains to the present step, and ends the leap. */
void end_leap(Spring *spring);

/* Whether every velocity and net force is down to what the rounding of the positions leaves. */
bool is_at_rest_to_round_off(const Spring *spring);
