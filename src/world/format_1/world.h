/* Reads a checkpoint of format 1, whose values are known by their position alone. That layout is frozen:
 *
 *     setup, journal, audit, meter, time scale, ending, the engine's part, attachment */
#pragma once

#include "world/world.h"

/* Reads into a zeroed setup, and checks it. */
void format_1_read_setup(Archive *archive, Setup *setup);

/* All between the setup and the engine's part. The world has its setup and an empty journal. */
void format_1_read_books(Archive *archive, carom_world *world);

/* Makes the state from the engine's part; release it even if the archive fails. `*saved_at` is the time of the save,
 * which under `rigid` may be later than the state's. */
void format_1_read_state(Archive *archive, const Setup *setup, State *state, double *saved_at);
