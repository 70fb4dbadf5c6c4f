/* A checkpoint of either format, as every rank sees it: the state's totals, and where the rows of its lists are. */
#pragma once

#include "mpi/ranks.h"
#include "world/checkpoint.h"
#include "world/format_1/spring.h"

/* Where part `index` of so many begins. */
static inline uint64_t share_start(uint64_t count, int index, int parts)
{
    return count / parts * index + count % parts * index / parts;
}

bool read_exactly(MPI_File file, uint64_t offset, void *bytes, size_t length);

typedef struct {
    uint64_t offset, count, row_bytes;
} StoredList;

typedef struct {
    MPI_File file;
    const unsigned char *bytes; /* The whole file, mapped. Only its totals and headings are read from here. */
    const Setup *setup;
    State state; /* Without its lists. */
    StoredList bodies, contacts, impacts;
    Archive cache; /* It has no bytes if there is no cache of this revision. */

    bool is_format_1;
    Format1Spring head;
    TableReader body_table, contact_table, impact_table;
} StoredRun;

/* Fills in all after the setup, from readers over `bytes`. Release the state even if the archive fails. */
void stored_run_open(StoredRun *run, const StoredState *stored);

/* Notes where `count` rows are, and steps over them. */
StoredList stored_list_pass(const StoredRun *run, Archive *archive, uint64_t count, size_t row_bytes);

/* Each reads one row, and marks the archive unless it is sound. A body of format 1 also adds to `totals`. */
Body stored_body(const StoredRun *run, Archive *row, Totals *totals);
ContactHistory stored_contact(const StoredRun *run, Archive *row);
OpenImpact stored_impact(const StoredRun *run, Archive *row);

/* Goes through this rank's share of a list, by MPI-IO. */
typedef struct {
    MPI_File file;
    StoredList list;
    uint64_t next, end;
    char *buffer;
    Archive archive; /* At the next row, once row_reader_next has said that there is one. */
} RowReader;

RowReader row_reader_open(const Ranks *ranks, MPI_File file, StoredList list);
bool row_reader_next(RowReader *reader);
void row_reader_release(RowReader *reader);
