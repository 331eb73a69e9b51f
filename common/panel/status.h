/* A table has one status, and an imputer must be sure that it is about the column to fill. */
#ifndef LACUNA_PANEL_STATUS_H
#define LACUNA_PANEL_STATUS_H

#include "panel/cells.h"

/* Renames status, lower and upper as AFTER_status and so on, for the column that was filled before.
   With `after` NULL it does nothing. */
bool status_set_aside(Table *table, const char *after, Error *error);

/* Refuses a status that would pass observed values off as filled: that of another column, or
   someone else's flags. */
bool status_check(const Cells *cells, Error *error);

/* Draws repeat whatever was filled before them, as if it were known. This refuses a table that is
   about to get draws and has such cells, in any column. */
bool status_check_unfilled(const Table *table, Error *error);

#endif
