/* The setup's part of a checkpoint. */
#pragma once

#include "model/setup.h"

uint64_t setup_table_size(const Setup *setup);
void setup_table_write(Archive *archive, const Setup *setup);

/* Reads into a zeroed setup, and checks it. Release the setup even if the archive fails. */
void setup_table_read(Archive *archive, Setup *setup);

/* Returns false when out of memory. Release the copy then too. */
bool setup_copy(const Setup *setup, Setup *copy);
