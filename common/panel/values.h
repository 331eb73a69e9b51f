/* The value columns of a table that may have several. */
#ifndef LACUNA_PANEL_VALUES_H
#define LACUNA_PANEL_VALUES_H

#include "panel/columns.h"

typedef struct {
    PanelColumns *of; /* each has the same key */
    size_t count;
    ColumnList list; /* the value columns themselves */
} ValueColumns;

/* `names->value` is comma-separated. One of several has its own status, as gdp_status. Unless the
   table is `keyed`, only the cells' columns are found. */
bool value_columns_find(const Header *header, const ColumnNames *names, bool keyed, Arena *arena,
                        ValueColumns *values, Error *error);

/* The name of a column that goes with a value column: `role` itself, or VALUE_role. */
const char *value_column_name(const Header *header, const CellColumns *cells, const char *role,
                              Arena *arena);

#endif
