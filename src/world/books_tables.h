/* The world's own part of a checkpoint: the audit, the meter, the first events, the warnings and the hand-overs. */
#pragma once

#include "world/sections.h"
#include "world/world.h"

void books_write_sections(Archive *archive, carom_world *world);

/* The world has its setup and an empty journal. A fault shows in the section that has it. */
void books_read_sections(Sections *sections, carom_world *world);

/* Whether books that were loaded, in any format, can be used safely. */
bool books_are_sound(const carom_world *world);
