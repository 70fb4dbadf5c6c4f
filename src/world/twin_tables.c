/* The twin's part of a checkpoint: what has been found, and the twin itself as a checkpoint within. */
#include "world/checkpoint_contents.h"

static const Column trust_columns[] = {
    PLAIN_COLUMN(Trust, state, "state"),
    PLAIN_COLUMN(Trust, point_size, "point_size"),
    PLAIN_COLUMN(Trust, next_check, "next_check"),
    PLAIN_COLUMN(Trust, first.time, "first_time"),
    PLAIN_COLUMN(Trust, first.distance, "first_distance"),
    PLAIN_COLUMN(Trust, last.time, "last_time"),
    PLAIN_COLUMN(Trust, last.distance, "last_distance"),
    PLAIN_COLUMN(Trust, largest, "largest"),
    PLAIN_COLUMN(Trust, parted_body, "parted_body"),
};
static const Schema trust_schema = SCHEMA(Trust, trust_columns);

void twin_write_sections(Archive *archive, const carom_world *world)
{
    const Trust *trust = &world->trust;
    if (trust->state == TRUST_NOT_ASKED) return;
    section_write_table(archive, SECTION_OF_TRUST, &trust_schema, trust, 1);
    if (trust->twin == NULL) return;
    Text bytes = {0};
    const carom_status status = checkpoint_save(trust->twin, (Attachment){0}, text_write, &bytes, &(Fault){0});
    /* A twin that has blown up cannot be saved, and must not keep its world from being. */
    if (archive_allocated(archive, status != CAROM_NO_MEMORY && !bytes.failed) && status == CAROM_OK) {
        section_begin(archive, SECTION_OF_TWIN, bytes.length);
        archive_bytes(archive, bytes.bytes, bytes.length);
    }
    text_release(&bytes);
}

/* Twins within twins could overflow the stack. */
static bool has_twin(Archive checkpoint)
{
    Sections sections;
    archive_take(&checkpoint, CHECKPOINT_HEADER_SIZE);
    if (archive_left(&checkpoint) < CHECKPOINT_TRAILER_SIZE) return false;
    checkpoint.end -= CHECKPOINT_TRAILER_SIZE;
    sections_find(&checkpoint, &sections);
    return archive_left(&sections.parts[SECTION_OF_TWIN]) > 0;
}

static void read_twin(Archive *archive, const Archive *stored, Trust *trust)
{
    if (!archive_require(archive, !has_twin(*stored))) return;
    const carom_status status =
        checkpoint_restore(stored->next, archive_left(stored), NULL, &trust->twin, NULL, &(Fault){0});
    archive_allocated(archive, status != CAROM_NO_MEMORY);
    archive_require(archive, status == CAROM_OK);
}

void twin_read_sections(Archive *archive, Sections *sections, bool may_follow, carom_world *world)
{
    Trust *trust = &world->trust;
    Archive *record = &sections->parts[SECTION_OF_TRUST], *twin = &sections->parts[SECTION_OF_TWIN];
    if (archive_left(record) == 0) return;
    table_read_record(record, &trust_schema, trust);
    archive_rejoin(archive, record);
    archive_require(archive, (unsigned)trust->state < TRUST_STATE_COUNT && trust->parted_body >= 0);
    if (!archive_require(archive, trust->next_check > 0) || trust->state != TRUST_FOLLOWING) return;
    if (may_follow && archive_left(twin) > 0)
        read_twin(archive, twin, trust);
    else
        trust->state = may_follow ? TRUST_TWIN_STOPPED : TRUST_ABANDONED;
}
