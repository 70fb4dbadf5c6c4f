#include "targets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

FuzzTarget *fuzz_target_named(const char *name)
{
    static const struct {
        const char *name;
        FuzzTarget *target;
    } targets[] = {{"expression", fuzz_expression},
                   {"scene", fuzz_scene},
                   {"checkpoint", fuzz_checkpoint},
                   {"lammps-data", fuzz_lammps_data},
                   {"lammps-dump", fuzz_lammps_dump},
                   {"xyz", fuzz_xyz},
                   {"table", fuzz_table},
                   {"trajectory", fuzz_trajectory},
                   {"mesh", fuzz_mesh},
                   {"gzip", fuzz_gzip}};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        if (strcmp(name, targets[i].name) == 0) return targets[i].target;
    return NULL;
}

void fuzz_broken(const char *promise, const char *file, int line)
{
    fprintf(stderr, "%s:%d: broken promise: %s\n", file, line, promise);
    abort();
}

bool fuzz_accepted(carom_status status, const carom_error *error)
{
    if (status == CAROM_OK) return true;
    PROMISE(status == CAROM_BAD_INPUT || status == CAROM_NO_MEMORY);
    PROMISE(error->status == status && error->message[0] != '\0');
    return false;
}
