/* Writing the sections of a checkpoint. The lists go straight from the engine to the archive, with no copy. */
#include "base/memory.h"
#include "world/books_tables.h"
#include "world/checkpoint_contents.h"
#include "world/restart.h"
#include "world/setup_table.h"
#include "world/state_tables.h"

void checkpoint_write_head(Archive *archive, carom_world *world, Attachment attachment)
{
    section_begin(archive, SECTION_OF_SETUP, setup_table_size(&world->setup));
    setup_table_write(archive, &world->setup);
    books_write_sections(archive, world);
    protocol_write_section(archive, &world->protocol);
    twin_write_sections(archive, world);
    section_begin(archive, SECTION_OF_ATTACHMENT, attachment.length);
    archive_bytes(archive, (void *)attachment.bytes, attachment.length);

    State state;
    if (archive_allocated(archive, world_export_totals(world, &state, &(Fault){0}) == CAROM_OK) &&
        archive_require(archive, state_totals_are_sound(&state, &world->setup)))
        totals_write_section(archive, &state, &world->setup);
    state_release(&state);
}

/* A list on its way out. What would be refused on loading is refused now, while the last good checkpoint stands. */
typedef struct {
    Archive *archive;
    const Setup *setup;
    const Schema *schema;
    uint64_t count;
    OpenImpact *impacts;
    size_t impact_count, impact_capacity;
} ListWriter;

/* Any id will do here: whether it was poured is known from the totals. */
static const uint64_t any_number_poured = UINT64_C(1) << 60;

static carom_status write_bodies(void *context, const Body *bodies, size_t count)
{
    const ListWriter *writer = context;
    for (size_t i = 0; i < count; i++)
        archive_require(writer->archive, body_is_sound(&bodies[i], writer->setup, any_number_poured));
    table_write_rows(writer->archive, writer->schema, bodies, count);
    return archive_good(writer->archive) ? CAROM_OK : CAROM_OUTPUT_FAILED;
}

static void count_contact(void *count, const ContactHistory *contact, const OpenImpact *impact)
{
    (void)contact, (void)impact;
    ++*(uint64_t *)count;
}

static void write_contact(void *context, const ContactHistory *contact, const OpenImpact *impact)
{
    ListWriter *writer = context;
    archive_require(writer->archive, contact_is_sound(contact, writer->setup, any_number_poured));
    table_write_rows(writer->archive, writer->schema, contact, 1);
    if (impact != NULL && archive_allocated(writer->archive, RESERVE(writer->impacts, writer->impact_capacity,
                                                                     writer->impact_count + 1))) {
        writer->impacts[writer->impact_count] = *impact;
        writer->impacts[writer->impact_count++].contact = writer->count;
    }
    writer->count++;
}

void checkpoint_write_lists(Archive *archive, carom_world *world)
{
    const EngineType *type = world->type;
    NarrowSchema narrow;
    ListWriter writer = {.archive = archive, .setup = &world->setup};
    writer.schema = narrow_body_schema(&world->setup, &narrow);
    section_begin_table(archive, SECTION_OF_BODIES, writer.schema, type->body_count(world->engine));
    world_visit_bodies(world, write_bodies, &writer);

    uint64_t contacts = 0;
    type->export_contacts(world->engine, count_contact, &contacts);
    writer.schema = narrow_contact_schema(&world->setup, &narrow);
    section_begin_table(archive, SECTION_OF_CONTACTS, writer.schema, contacts);
    type->export_contacts(world->engine, write_contact, &writer);
    section_write_table(archive, SECTION_OF_IMPACTS, &impact_schema, writer.impacts, writer.impact_count);
    release(writer.impacts);

    section_begin_cache(archive, type->revision);
    type->save_cache(world->engine, archive);
}
