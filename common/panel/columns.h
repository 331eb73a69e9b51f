/* Which columns of a table are a panel's key and its values. */
#ifndef LACUNA_PANEL_COLUMNS_H
#define LACUNA_PANEL_COLUMNS_H

#include "call/run.h"
#include "panel/cells.h"

typedef struct {
    ColumnList unit;   /* empty for a lone series */
    bool assumed_lone; /* no one has said that it is one */
    size_t time;       /* NO_COLUMN in a cross-section */
    CellColumns cells;
} PanelColumns;

/* Where the unit is host and origin, in either order, the place of the host; else NO_COLUMN. */
size_t panel_host_part(const Header *header, ColumnList unit);

bool panel_columns_find(const Header *header, const ColumnNames *names, Arena *arena,
                        PanelColumns *columns, Error *error);

#endif
