/* A series' filled cells, as estimates to reconcile. */
#ifndef LACUNA_METHODS_RECONCILE_SERIES_H
#define LACUNA_METHODS_RECONCILE_SERIES_H

#include "methods/reconcile/host.h"
#include "panel/panel.h"

typedef struct {
    const Panel *panel;
    const double *bound[TAILS]; /* of each row, or NULL without intervals */
    double score;               /* the half-width of those intervals, in standard deviations */
    bool is_draw;
} Imputed;

/* Whether the cell is one that reconciling may change. */
static inline bool imputed_is_open(const Imputed *imputed, size_t row) {
    const Cells *const cells = &imputed->panel->cells;
    return cells->kind[row] == CELL_FILLED && !cells->redacted[row];
}

static inline bool imputed_is_report(const Imputed *imputed, size_t row) {
    const Cells *const cells = &imputed->panel->cells;
    return cells->kind[row] == CELL_REPORTED || cells->redacted[row];
}

/* Appends each open cell to the estimates of its year, years[period], which has room. A pair
   that was never reported adds only cells that may be above 0. */
void reconcile_series(const Imputed *imputed, size_t series, HostYear *years);

#endif
