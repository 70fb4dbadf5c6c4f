/* Splits one record of a table into cells. */
#pragma once

#include "base/text.h"
#include "io/formats/span.h"

/* Each cell is trimmed and unquoted, and is followed by a NUL. Running out of memory shows in `bytes.failed`. */
typedef struct {
    Text bytes;
    Span *items;
    size_t count, capacity;
    bool unclosed; /* A quote is still open, so the record goes on in the next line. */
} Cells;

/* The most frequent of tab, semicolon, comma and bar outside quotes and brackets, or else a space. */
char cells_delimiter(Span header);

/* A `delimiter` of ' ' stands for any run of blanks. A unit in brackets then belongs to the word before it. */
void cells_split(Cells *cells, Span record, char delimiter);

void cells_release(Cells *cells);

/* Empty past the last. */
static inline Span cells_get(const Cells *cells, size_t index)
{
    return index < cells->count ? cells->items[index] : span_of("");
}

/* The number of cells up to the last that is not empty. */
size_t cells_width(const Cells *cells);
