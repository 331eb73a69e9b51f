/* The value and status of each row. */
#ifndef LACUNA_PANEL_CELLS_H
#define LACUNA_PANEL_CELLS_H

#include "frame/table.h"

#include <math.h>

typedef enum { CELL_REPORTED, CELL_MISSING, CELL_FILLED, CELL_RESIDUAL } CellKind;

/* The host or origin of a residual row. */
#define UNKNOWN_CODE "9999"

/* A redacted cell holds this many people. */
enum { REDACTED_LEAST = 1, REDACTED_MOST = 4 };

/* NO_COLUMN where the table has none. */
typedef struct {
    size_t value;
    size_t status;
    size_t lower;
    size_t upper;
    size_t replicate;
    size_t draw;
    bool counts;
} CellColumns;

bool cell_columns_find(const Header *header, const char *value, bool counts, CellColumns *columns,
                       Error *error);

typedef struct {
    const Table *table;
    CellColumns columns;
    double *value;   /* of each row; NAN where the kind is CELL_MISSING */
    uint8_t *kind;   /* a CellKind */
    bool *redacted;  /* still missing, or filled since */
    bool restyled;   /* values such as NA or 1,5 must be rewritten, not passed through */
    bool unlabelled; /* some row has no status */
} Cells;

bool cells_read(const Table *table, CellColumns columns, Arena *arena, Cells *cells, Error *error);

#endif
