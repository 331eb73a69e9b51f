/* A table with its gaps filled, and all else as it came. */
#ifndef LACUNA_PANEL_FILL_H
#define LACUNA_PANEL_FILL_H

#include "panel/cells.h"

/* New values by row. A row whose `status` is NULL stays as it is. */
typedef struct {
    const char **status; /* a method's name; "+redacted" or "+censored" is added where it is due */
    double *value;
    double *lower; /* NULL without intervals */
    double *upper;
    double level; /* of the intervals, which the stream then tells later tools; 0 if unchanged */
} Fill;

/* With no row filled. */
bool fill_create(size_t rows, bool intervals, Arena *arena, Fill *fill, Error *error);

/* Sets the value, status, lower and upper of `out`, the cells' table or a view of it, and adds
   those that it lacks. Every number is kept within cells_range. Call it once for each value column.
 */
bool fill_apply(const Cells *cells, const Fill *fill, Table *out, Error *error);

typedef struct {
    const char *status;
    double value;
    double lower; /* these two are read only if there are intervals */
    double upper;
} FilledCell;

enum { FILLED_COLUMNS = 4 };

/* The same as fill_apply, a row at a time. `out` may gain no column until it has ended. */
typedef struct {
    const Cells *cells;
    Column *column[FILLED_COLUMNS]; /* in the order of FilledCell */
    size_t columns;
    FilledCell last; /* a run of equal cells is entered only once */
    uint32_t code[FILLED_COLUMNS];
    size_t first; /* the rows of that run, which are still to be set */
    size_t end;
    Buffer text;
} Filler;

bool filler_begin(const Cells *cells, bool intervals, double level, Table *out, Filler *filler,
                  Error *error);
void filler_enter(Filler *filler, size_t row, const FilledCell *cell);
bool filler_end(Filler *filler, const Table *out, Error *error);

static inline void filler_set(Filler *filler, size_t row, const FilledCell *cell) {
    const FilledCell *const last = &filler->last;
    if (row != filler->end || cell->status != last->status || cell->value != last->value ||
        cell->lower != last->lower || cell->upper != last->upper || filler->cells->redacted[row] ||
        cells_is_censored(filler->cells, row)) {
        filler_enter(filler, row, cell);
    }
    filler->end = row + 1;
}

/* Sets only the values again, as for a further draw. */
void fill_values(const Cells *cells, const Fill *fill, Table *out);

/* Sets a further column of numbers, which is added if absent, in the rows that are filled. */
void fill_column(const Fill *fill, const double *values, const char *name, Table *out);

/* Inserts a column with one whole number throughout, such as `draw` or `replicate`. */
void fill_label(Table *out, size_t at, const char *name, uint64_t number);

#endif
