/* Reads every frame of a trajectory in turn, and holds only one at a time. */
#pragma once

#include "audit/frames/auditor.h"
#include "io/formats/body_rows.h"
#include "io/formats/digits.h"

/* What a file says of a frame, beside its bodies. */
typedef struct {
    int64_t index;           /* From 0. */
    int64_t line, last_line; /* Where it starts, and its last row. */
    double time, step;       /* NaN if not given. */
    bool announces_count;    /* Else a file that was cut between two rows looks whole. */
    bool keeps_order;        /* Without ids or names, a row's place tells which body it is. */
    int64_t not_finite_line; /* Of the first row with a NaN or an infinity, or 0. They are stored as 0. */
    int64_t not_finite_row;  /* Its id if there are ids, and else its place from 0. */
    Rounding rounding;
} FrameFacts;

/* Any status but CAROM_OK ends the scan. */
typedef carom_status FrameVisitor(void *context, const BodyTable *table, const FrameFacts *facts);

carom_status scan_frames(const ByteSource *source, FrameVisitor *visit, void *context, Fault *fault);

/* ---- For the readers. Those that take any `rows` do nothing unless it is being scanned. ---- */

enum { SCANNED_QUANTITY_COUNT = 6 };

struct Scan {
    FrameVisitor *visit;
    void *context;
    FrameFacts frame;
    bool has[FIELD_COUNT], scaled[3]; /* Of the layout that the table's arrays were made for. */
    double largest[FIELD_COUNT];      /* In this frame. */
    Digits digits[SCANNED_QUANTITY_COUNT], time_digits;
};

/* The latest line is the frame's first. */
void scan_begin_frame(BodyRows *rows);
void scan_begin_table_frame(BodyRows *rows, const Layout *layout, const Row *first);

/* Sorts the rows, visits them and forgets them. */
carom_status scan_end_frame(BodyRows *rows);

/* These need a scan. */
carom_status scan_read_clock(const BodyRows *rows, Span word, double *value);
void scan_begin_rows(BodyRows *rows, const Layout *layout);

/* Returns the row to store: `row` itself, or a copy in `mended` that has only finite numbers. */
const Row *scan_note_row(BodyRows *rows, const Row *row, Row *mended);
