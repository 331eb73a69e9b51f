/* A table has one status, and an imputer must be sure that it is about the column to fill. */
#ifndef LACUNA_PANEL_STATUS_H
#define LACUNA_PANEL_STATUS_H

#include "panel/cells.h"

/* The header with status, lower and upper renamed as AFTER_status and so on, for the column that
   was filled before. With `after` NULL it is a plain copy. */
bool status_set_aside(const Header *input, const char *after, Arena *arena, Header *header,
                      Error *error);

/* Refuses a status that would pass observed values off as filled: that of another column, or
   someone else's flags. */
bool status_check(const Cells *cells, Error *error);

#endif
