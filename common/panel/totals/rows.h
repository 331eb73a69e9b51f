/* The rows of one replicate and draw that enter the totals. */
#ifndef LACUNA_PANEL_TOTALS_ROWS_H
#define LACUNA_PANEL_TOTALS_ROWS_H

#include "panel/totals/plan.h"

typedef struct {
    Table *table;
    Cells *cells;     /* of each value column */
    const bool *keep; /* of each row; NULL keeps all */
    ColumnList key;   /* the unit and time, if they are known */
    size_t absent;    /* rows that were added for periods that a series skips */
    size_t undecided; /* rows in which --where met a missing value */
} Summands;

/* The table gains its absent rows, and its arena holds the arrays. `spare` may get a selection of
   its rows, which then takes its place: free it afterwards. */
bool summands_read(const TotalsPlan *plan, Table *table, Table *spare, Summands *summands,
                   Error *error);

#endif
