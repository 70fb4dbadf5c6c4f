/* Which parts of space the bodies can reach, for the volume of enclosure.h. */
#pragma once

#include "model/journal.h"

/* Notes on which side of each interior the bodies begin. If walls leave them a room whose volume that does not give, it
 * marks the room as unknown and warns, or refuses a scene that would stop by it. */
carom_status survey_compartments(Setup *setup, const BodyList *bodies, Journal *journal, Fault *fault);
