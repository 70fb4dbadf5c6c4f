/* A table of measurements, read against a scene: which columns set keys, and which hold results. */
#pragma once

#include "study/study.h"

enum { MOST_MEASURED_COLUMNS = 32, MOST_MEASURED_ROWS = 100000, MEASURED_NAME_SIZE = 128 };

/* The column of a deviation comes just after that of its result. */
typedef enum { ROLE_IGNORED, ROLE_SETTING, ROLE_RESULT, ROLE_DEVIATION } ColumnRole;

typedef struct {
    ColumnRole role;
    char name[MEASURED_NAME_SIZE]; /* A key of the scene, or a path into the result. */
    bool is_magnitude;             /* Written |path|: the sign was not measured. */
} MeasuredColumn;

typedef struct {
    MeasuredColumn columns[MOST_MEASURED_COLUMNS];
    size_t column_count, row_count;
    double *values; /* By rows, in SI units. NaN where a cell is empty. */
    int *lines;     /* Of each row in the file. */
    size_t value_capacity, line_capacity;
    bool is_tracked[MOST_MEASURED_COLUMNS]; /* For each "report": columns such as x and y have taken it. */
    bool has_deviations, wants_events;
} Measurements;

/* Reads the study's "data". Start with a zeroed table, and release it after a failure too. */
carom_status measurements_read(Measurements *table, carom_study *study, Fault *fault);
void measurements_release(Measurements *table);

static inline const double *measurements_row(const Measurements *table, size_t row)
{
    return table->values + row * table->column_count;
}

static inline size_t measurements_count_role(const Measurements *table, ColumnRole role)
{
    size_t count = 0;
    for (size_t i = 0; i < table->column_count; i++) count += table->columns[i].role == role;
    return count;
}

/* A cell is an index into `values`. This one holds a result that was measured. */
static inline bool cell_is_measured(const Measurements *table, size_t cell)
{
    return table->columns[cell % table->column_count].role == ROLE_RESULT && !isnan(table->values[cell]);
}

/* NaN in a table without deviations. */
static inline double cell_deviation(const Measurements *table, size_t cell)
{
    return table->has_deviations ? table->values[cell + 1] : NAN;
}
