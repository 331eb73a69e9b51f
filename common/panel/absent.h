/* Many downloads leave out the row of a missing value. Within a series' span, that is a gap. */
#ifndef LACUNA_PANEL_ABSENT_H
#define LACUNA_PANEL_ABSENT_H

#include "panel/panel.h"

/* As panel_read, but first gives the table a row for each period that a series skips, beside the
   row before it. Such a row repeats the columns that are constant within every series, except the
   `values` and those of the cells; the rest of it is missing. Its arrays go in the table's arena.
 */
bool panel_read_completed(Table *table, const PanelColumns *columns, ColumnList values,
                          Panel *panel, size_t *added, Error *error);

#endif
