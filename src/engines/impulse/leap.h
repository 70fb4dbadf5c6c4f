/* Leaps. Once nothing more can happen, every body keeps a steady acceleration and every contact a steady force, so the
 * run is a polynomial in time. A leap lasts until the world is edited. */
#pragma once

#include "engines/impulse/stepper.h"

/* Call it at most once between two steps. Returns whether a leap has begun. */
bool impulse_try_leap(Stepper *stepper);

/* Brings the bodies and the totals to the end of the first step that reaches `time`. They are worked out from where the
 * leap began, so the stops on the way change no bit. */
void impulse_leap_to(Stepper *stepper, double time);

void impulse_transfer_leap(Archive *cache, Stepper *stepper);
void impulse_leap_destroy(Leap *leap);
