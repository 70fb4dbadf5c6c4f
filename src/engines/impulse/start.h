/* From the portable state to a stepper, and back. */
#pragma once

#include "engines/impulse/stepper.h"

/* Gives an empty stepper the state's totals, and takes over its bodies. Returns false when out of memory. */
bool impulse_take_state(Stepper *stepper, State *state);

/* That, and then the scales and the contacts. */
carom_status impulse_start(Stepper *stepper, State *state, Fault *fault);

/* The pair of a history, whose `a` may be either of its two, with the first class of periodic copies. False if one is
 * missing, or if neither is free. */
bool impulse_pair_of_history(const Stepper *stepper, const ContactHistory *history, Pair *pair);

void impulse_export_totals(const Stepper *stepper, State *state);
void impulse_export_contacts(const Stepper *stepper, HistoryVisitor *visit, void *context);

/* Whether impulse_export_contacts gives it. */
static inline bool has_history(const Contact *contact)
{
    return contact->state == CONTACT_HELD || contact->lasting;
}

/* The most momentum that has moved, or could have with the most kinetic energy so far. */
double impulse_peak_momentum(const Stepper *stepper);
