/* The solver of lasting contacts: projected Gauss-Seidel with warm starts and Coulomb friction.
 *
 * A step gives each held contact two impulses, as RATTLE does (Andersen 1983): one at its start, such that the gap
 * is not negative at its end, and one at its end, such that the pair is not closing then. */
#pragma once

#include "engines/impulse/stepper.h"

/* The first impulses. Sets `had_contacts` and `unconverged`. */
void impulse_hold_gaps(Stepper *stepper);

/* The second impulses, with the bodies at the end of the step; then the push that takes out what overlap remains. */
void impulse_hold_velocities(Stepper *stepper);

void impulse_solver_destroy(Solver *solver);
