/* Telling the user, at its start, that a run will be very long. */
#pragma once

#include "engines/spring/scales.h"

/* Needs the settings. It warns only where the scene makes the work likely, so it misses some long runs. */
void warn_of_long_run(const Spring *spring, const Scales *scales);
