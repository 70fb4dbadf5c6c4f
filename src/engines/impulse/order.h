/* The order of points on a line. The solver leaves small overlaps, and a point has no width to take them up, so after
 * one its position no longer tells which side of its neighbour it is on. Its position at the start of the step does. */
#pragma once

#include "engines/impulse/stepper.h"

/* At the start of a step. If the scene has points on a line, `keeps_order` then holds until the order is restored. */
void impulse_note_order(Stepper *stepper);

/* The offset from b to a, or a tiny one with the right sign if they have changed sides. */
double impulse_offset_in_order(const Stepper *stepper, Pair pair, double a_position, double b_position, double offset);

/* At the end of a step: moves those that have changed sides to their centre of mass, in order. */
void impulse_restore_order(Stepper *stepper);

void impulse_order_destroy(Order *order);
