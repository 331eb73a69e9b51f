/* A table seen as series in time. */
#ifndef LACUNA_PANEL_PANEL_H
#define LACUNA_PANEL_PANEL_H

#include "frame/factor.h"
#include "frame/time.h"
#include "panel/columns.h"
#include "panel/fill.h"

/* Series are in the natural order of their keys, and a series' cells in time order. Residual rows
   belong to no series, so a key that has only such rows is a series with no cells. */
typedef struct {
    Cells cells; /* by row */
    Factor unit; /* a level is a series */
    size_t series_count;
    size_t cell_count;
    size_t period_count;
    TimeForm time;
    double *times;        /* of each period, rising; a cross-section has one, at 0 */
    uint32_t *row_period; /* of each row, residual ones too */
    uint32_t *order;      /* the rows by series and time; NULL if they stand so */
    uint32_t *first;      /* series s has the cells first[s] to first[s + 1] - 1 */
    bool *has_value;      /* of each series: some cell is observed */
    uint32_t *row;        /* of each cell */
    uint32_t *period;     /* of each cell */
    double *observed;     /* of each cell: its reported value, or NAN */
} Panel;

/* Reads the rows and checks their keys: one that occurs twice is an error. It makes no cells. */
bool panel_read(const Table *table, const PanelColumns *columns, Arena *arena, Panel *panel,
                Error *error);

/* Makes the cells of a panel that has been read. */
bool panel_list_cells(Panel *panel, Arena *arena, Error *error);
/* The same for some whole series, from the row at `*next` in their order on, which it advances. In
   the piece they are numbered from 0, so its `unit` is of no use. */
bool panel_list_piece(const Panel *panel, size_t *next, Arena *arena, Panel *piece, Error *error);

/* Reads the rows, and makes the cells. */
bool panel_build(const Table *table, const PanelColumns *columns, Arena *arena, Panel *panel,
                 Error *error);

static inline size_t panel_series_length(const Panel *panel, size_t series) {
    return panel->first[series + 1] - panel->first[series];
}

/* Whether an imputer should fill the cell. One that an earlier stage filled is neither a gap nor
   observed. */
static inline bool panel_is_gap(const Panel *panel, size_t cell) {
    return panel->cells.kind[panel->row[cell]] == CELL_MISSING;
}

static inline double panel_time(const Panel *panel, size_t cell) {
    return panel->times[panel->period[cell]];
}

static inline size_t panel_ordered_row(const Panel *panel, size_t place) {
    return panel->order != NULL ? panel->order[place] : place;
}

/* The periods in the natural cycle of its times: 12 for months, 7 for days; 0 if there is none. */
size_t panel_season(const Panel *panel);

/* The number of different observed values in a series, counted up to `enough`, at most 8. */
size_t panel_distinct_values(const Panel *panel, size_t series, size_t enough);

#endif
