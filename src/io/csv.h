/* Cells of a CSV or TSV table. The caller writes the separators and line ends. */
#pragma once

#include "io/stream.h"
#include "math/tensor.h"

/* Quotes the text if it needs that. Text that a spreadsheet would take for a formula gets a leading apostrophe. */
void csv_text(Stream *stream, const char *text);

/* A value that is missing (NaN) leaves the cell empty. */
void csv_number(Stream *stream, double value);

/* A comma before each of `count` numbers. */
void csv_more_numbers(Stream *stream, const double *values, int count);

/* A comma before each heading of a vector: PREFIXx, PREFIXy and so on. */
void csv_more_axis_names(Stream *stream, const char *prefix, int dimension);

/* A comma before each of a tensor's components xx, xy and so on, or of their headings NAME_xx, NAME_xy. */
void csv_more_tensor(Stream *stream, const Tensor *tensor, int dimension);
void csv_more_tensor_names(Stream *stream, const char *name, int dimension);
