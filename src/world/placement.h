/* Whether bodies may stand where they have been put. */
#pragma once

#include "model/setup.h"

/* Refuses round bodies that overlap one another or a wall by more than the setup's model can take. */
carom_status check_placement(const Setup *setup, const BodyList *bodies, const WallState *walls, double time,
                             Fault *fault);
