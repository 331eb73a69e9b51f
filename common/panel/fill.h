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

/* Sets only the values again, as for a further draw. */
void fill_values(const Cells *cells, const Fill *fill, Table *out);

/* Sets a further column of numbers, which is added if absent, in the rows that are filled. */
void fill_column(const Fill *fill, const double *values, const char *name, Table *out);

/* Inserts a column with one whole number throughout, such as `draw` or `replicate`. */
void fill_label(Table *out, size_t at, const char *name, uint64_t number);

#endif
