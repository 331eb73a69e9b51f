/* The value and status of each row. */
#ifndef LACUNA_PANEL_CELLS_H
#define LACUNA_PANEL_CELLS_H

#include "frame/range.h"
#include "frame/table.h"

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
    bool prefixed; /* the first three are named for the value column, as gdp_status */
    bool foreign;  /* the table's `status` is about another column */
} CellColumns;

/* Given no name, the value column is the one that the stream's status is about, or `value`. */
bool cell_columns_find(const Header *header, const char *value, bool counts, CellColumns *columns,
                       Error *error);
/* For one of several value columns: turns to VALUE_status, VALUE_lower and VALUE_upper. */
void cell_columns_prefix(const Header *header, CellColumns *columns);

typedef struct {
    const Table *table;
    CellColumns columns;
    double *value;  /* of each row; NAN where the kind is CELL_MISSING */
    uint8_t *kind;  /* a CellKind */
    bool *redacted; /* still missing, or filled since */
    double *least;  /* NULL unless some cell is censored, as <10 is; such a cell is missing */
    double *most;
    bool restyled;   /* values such as NA or 1,5 must be rewritten, not passed through */
    bool unlabelled; /* some row has no status */
} Cells;

bool cells_read(const Table *table, CellColumns columns, Arena *arena, Cells *cells, Error *error);

/* Whether a status is a method's, and none of those that the source gives. */
bool cells_status_is_filled(Text status);

static inline bool cells_is_censored(const Cells *cells, size_t row) {
    return cells->least != NULL && range_is_limited((Range){cells->least[row], cells->most[row]});
}

/* The values that a gap may hold, by what the table says of it. */
static inline Range cells_range(const Cells *cells, size_t row) {
    const Range any = {cells->columns.counts ? 0 : -INFINITY, INFINITY};
    if (cells->redacted[row]) {
        return (Range){REDACTED_LEAST, REDACTED_MOST};
    }
    return cells->least != NULL ? range_within((Range){cells->least[row], cells->most[row]}, any)
                                : any;
}

#endif
