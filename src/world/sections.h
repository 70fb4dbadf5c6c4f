/* The named sections of a checkpoint. Each is its name, its length (8 bytes) and its bytes, which are a table unless
 * said otherwise. A reader skips those that it does not know. */
#pragma once

#include "base/table.h"

typedef enum {
    SECTION_OF_SETUP,
    SECTION_OF_BOOKS,
    SECTION_OF_FAILURE,   /* Only if the run has failed. */
    SECTION_OF_FALLBACKS, /* Only if there were any. */
    SECTION_OF_METER,
    SECTION_OF_EVENTS,
    SECTION_OF_PARTIES,    /* Of all the events, in their order. */
    SECTION_OF_STAGES,     /* Only if the scene has any. */
    SECTION_OF_TRUST,      /* Only if it was asked for. */
    SECTION_OF_TWIN,       /* A whole checkpoint, while the twin follows. */
    SECTION_OF_ATTACHMENT, /* The client's own bytes. */
    SECTION_OF_TOTALS,
    SECTION_OF_BODIES,
    SECTION_OF_CONTACTS,
    SECTION_OF_IMPACTS,
    SECTION_OF_CACHE, /* The engine's revision (4 bytes), and its own bytes. It is the last, and has no length. */
    SECTION_KIND_COUNT
} SectionKind;

void section_begin(Archive *archive, SectionKind kind, uint64_t length);

/* Begins a table whose rows have a fixed size. The caller writes that many. */
void section_begin_table(Archive *archive, SectionKind kind, const Schema *schema, uint64_t count);

void section_write_table(Archive *archive, SectionKind kind, const Schema *schema, const void *rows, size_t count);

/* The engine writes the rest. */
void section_begin_cache(Archive *archive, uint32_t revision);

/* A reader for each section. That of one which is missing has no bytes. */
typedef struct {
    Archive parts[SECTION_KIND_COUNT];
} Sections;

/* Goes through all that is left of the archive. */
void sections_find(Archive *archive, Sections *sections);
