/* What lies between the header and the trailer of a checkpoint. */
#pragma once

#include "world/checkpoint.h"

/* The sections that follow checkpoint_write_head. */
void checkpoint_write_lists(Archive *archive, carom_world *world);

/* Fills a world from world_allocate, which is fit only to be destroyed if the archive fails. `restorer` may be NULL. */
Attachment checkpoint_read(Archive *archive, uint32_t version, Mapping file, const Restorer *restorer,
                           carom_world *world);

/* ---- twin_tables.c ---- */

void twin_write_sections(Archive *archive, const carom_world *world);

/* Faults go to `archive`. Unless it `may_follow`, the twin is abandoned. */
void twin_read_sections(Archive *archive, Sections *sections, bool may_follow, carom_world *world);
