#include "math/lemke.h"

#include "base/random.h"
#include "math/scalar.h"

/* Smaller pivots than this are taken for round-off. */
static const double LEAST_PIVOT = 1e-11;

/* The search ends when the artificial variable is below this. Waiting for exactly 0 would miss the end wherever it ties
 * with another variable for leaving, and round-off breaks the tie the wrong way. */
static const double NEGLIGIBLE = 1e-11;

/* How far below 0 a variable may go so that a larger pivot can be chosen. With none, ties force tiny pivots. */
static const double TIE_MARGIN = 1e-15;

/* Each row gives a basic variable in terms of the others, one for each column. The variables are
 * labelled from 0 for w, from `size` for z, and 2 `size` for the artificial one. */
typedef struct {
    double *entries;
    size_t size, width;
    uint32_t *row_labels, *column_labels;
} Tableau;

static double *row_of(const Tableau *tableau, size_t row)
{
    return tableau->entries + row * tableau->width;
}

static void exchange(Tableau *tableau, size_t pivot_row, size_t column)
{
    double *source = row_of(tableau, pivot_row);
    const double inverse = 1 / source[column];
    for (size_t j = 0; j < tableau->width; j++) source[j] *= -inverse;
    source[column] = inverse;
    for (size_t i = 0; i < tableau->size; i++) {
        double *row = row_of(tableau, i);
        const double factor = row[column];
        if (i == pivot_row || factor == 0) continue;
        row[column] = 0;
        for (size_t j = 0; j < tableau->width; j++) row[j] += factor * source[j];
    }
    const uint32_t leaving = tableau->row_labels[pivot_row];
    tableau->row_labels[pivot_row] = tableau->column_labels[column];
    tableau->column_labels[column] = leaving;
}

/* The row that first reaches 0 as the column's variable grows, or `size` if none does. Of rows that
 * all but tie (Harris's test) the artificial variable's is best, as it ends the search, and then the largest pivot. */
static size_t blocking_row(const Tableau *tableau, size_t column)
{
    const size_t size = tableau->size;
    double reach = INFINITY;
    for (size_t i = 0; i < size; i++) {
        const double *row = row_of(tableau, i);
        if (row[column] < -LEAST_PIVOT) reach = lesser(reach, (greater(row[size + 1], 0) + TIE_MARGIN) / -row[column]);
    }
    size_t best = size;
    for (size_t i = 0; i < size; i++) {
        const double *row = row_of(tableau, i);
        if (!(row[column] < -LEAST_PIVOT) || row[size + 1] / -row[column] > reach) continue;
        if (tableau->row_labels[i] == 2 * size) return i;
        if (best == size || row[column] < row_of(tableau, best)[column]) best = i;
    }
    return best;
}

/* Sets up the artificial variable, and returns the row where it must enter, or `size` if z = 0 will do. */
static size_t cover(Tableau *tableau, unsigned attempt)
{
    const size_t size = tableau->size;
    Random random = random_stream(attempt, 0, 0);
    size_t worst = size;
    double lowest = 0;
    for (size_t i = 0; i < size; i++) {
        double *row = row_of(tableau, i);
        row[size] = random_between(&random, 0.5, 1.5);
        tableau->row_labels[i] = (uint32_t)i;
        tableau->column_labels[i] = (uint32_t)(size + i);
        if (row[size + 1] / row[size] < lowest) {
            lowest = row[size + 1] / row[size];
            worst = i;
        }
    }
    tableau->column_labels[size] = (uint32_t)(2 * size);
    return worst;
}

static size_t column_of_complement(const Tableau *tableau, uint32_t label)
{
    const size_t complement = label < tableau->size ? label + tableau->size : label - tableau->size;
    size_t column = 0;
    while (tableau->column_labels[column] != complement) column++;
    return column;
}

bool lemke_solve(double *tableau, size_t size, uint32_t *labels, unsigned attempt, double *z, size_t *pivots)
{
    Tableau state = {tableau, size, lemke_row_length(size), labels, labels + size};
    size_t row = cover(&state, attempt), column = size;
    const size_t artificial_row = row;
    bool solved = row == size;
    const size_t most_pivots = *pivots < 50 + 10 * size ? *pivots : 50 + 10 * size;
    for (*pivots = 0; !solved && row < size && *pivots < most_pivots;) {
        const uint32_t leaving = state.row_labels[row];
        exchange(&state, row, column);
        ++*pivots;
        solved = leaving == 2 * size || row_of(&state, artificial_row)[size + 1] < NEGLIGIBLE;
        if (solved) break;
        column = column_of_complement(&state, leaving);
        row = blocking_row(&state, column);
    }
    for (size_t i = 0; i < size; i++) z[i] = 0;
    for (size_t i = 0; solved && i < size; i++) {
        const uint32_t label = state.row_labels[i];
        if (label >= size && label < 2 * size) z[label - size] = greater(row_of(&state, i)[size + 1], 0);
    }
    return solved;
}
