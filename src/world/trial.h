/* A short run whose only purpose is to see what the real one will do. */
#pragma once

#include "world/world.h"

/* Takes the world towards its end, for about that much more effort at most. A run that fails is a finding, which the
 * world's ending tells; only a lack of memory is a failure here. */
carom_status trial_run(carom_world *world, uint64_t effort, Fault *fault);
