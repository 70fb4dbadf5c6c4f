/* All ranks writing on where the leader's stream has got to.
 *
 * A plain file is written in parallel through MPI-IO. Anything else, such as a pipe, a compressed file or one that some
 * rank cannot reach, gets the same bytes through the leader. All ranks call each of these together, but shared_put. */
#pragma once

#include "io/stream.h"
#include "mpi/ranks.h"

typedef struct {
    const Ranks *ranks;
    Stream *stream; /* On the leader. */
    MPI_File file;  /* MPI_FILE_NULL if the bytes go through the leader. */
    uint64_t start, end;
    uint64_t *lengths; /* Of each rank's piece. */
    uint64_t next;     /* Where this rank's piece goes on. */
    bool is_checkpoint, failed;
    uint32_t checksum, piece_checksum; /* Kept for a checkpoint. */
} SharedFile;

SharedFile shared_open(const Ranks *ranks, Stream *stream, bool is_checkpoint);

/* Each rank writes one piece, of a length that it knows beforehand. The pieces follow in order of rank. */
void shared_begin(SharedFile *file, uint64_t length);
carom_write_fn shared_put;
void shared_end(SharedFile *file);

/* The same for a piece that is at hand. */
void shared_write(SharedFile *file, const void *bytes, size_t length);

/* Hands the file back to the stream, which then reports any rank's failure. */
void shared_close(SharedFile *file);

/* The CRC-32 of two pieces together, from that of each. */
uint32_t checksum_join(uint32_t first, uint32_t second, uint64_t second_length);
