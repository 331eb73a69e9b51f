/* What a picture shows of a filled table: one replicate, with its draws side by side. */
#ifndef LACUNA_IO_PLOT_FILLED_H
#define LACUNA_IO_PLOT_FILLED_H

#include "io/plot/page.h"
#include "io/plot/plot.h"
#include "panel/panel.h"

/* One column of values. Its arrays are by row, with NAN where the table has nothing. */
typedef struct {
    const char *name;
    CellColumns columns;
    double *value; /* of an estimate with draws: their median */
    double *lower;
    double *upper;
    double *truth;
    double *imputed;  /* the part of a total that is */
    uint32_t *slot;   /* the row's place among the estimates, or NO_LEVEL if it is none */
    size_t estimates; /* rows whose value is filled in, or partly so */
    Buffer draws;     /* doubles: each draw's estimates, one draw after another */
} Variable;

typedef struct {
    Table table; /* the rows that --where keeps; its arena holds all arrays */
    PanelColumns columns;
    Panel panel;
    Variable *variables;
    size_t count;
    size_t draws; /* 0 without such a column */
    double level;
} Filled;

/* Call filled_free whether or not this succeeds. */
bool filled_read(const Run *run, Where where, Filled *filled, Error *error);
void filled_free(Filled *filled);

static inline bool variable_is_estimate(const Variable *variable, size_t row) {
    return variable->slot[row] != NO_LEVEL;
}

static inline double variable_draw(const Variable *variable, size_t draw, size_t row) {
    const double *const draws = (const void *)variable->draws.bytes;
    return variable_is_estimate(variable, row)
               ? draws[draw * variable->estimates + variable->slot[row]]
               : variable->value[row];
}

/* The column called as `column` is, with that ending; or NO_COLUMN. */
size_t filled_column_beside(Filled *filled, size_t column, const char *ending);

/* A column's numbers by row; all NAN for NO_COLUMN. NULL on failure. */
double *filled_numbers(Table *table, size_t column, Error *error);

bool draw_series(Filled *filled, const PlotOptions *options, const Observer *observer, Page *page,
                 Error *error);
bool draw_maps(Filled *filled, const PlotOptions *options, const Observer *observer, Page *page,
               Error *error);

#endif
