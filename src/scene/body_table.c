#include "scene/body_table.h"

#include "base/memory.h"

void body_table_release(BodyTable *table)
{
    void *const columns[] = {table->ids,        table->types,  table->name_offsets, table->name_bytes, table->positions,
                             table->velocities, table->spins,  table->radii,        table->masses,     table->densities,
                             table->images,     table->angles, table->vertices};
    for (size_t i = 0; i < COUNT_OF(columns); i++) release(columns[i]);
    *table = (BodyTable){0};
}
