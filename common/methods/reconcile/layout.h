/* A panel's rows, set out as the model's stocks. */
#ifndef LACUNA_METHODS_RECONCILE_LAYOUT_H
#define LACUNA_METHODS_RECONCILE_LAYOUT_H

#include "methods/reconcile/keys.h"
#include "methods/reconcile/stocks.h"

/* By row. The arrivals may be NULL. */
typedef struct {
    const double *median;
    const double *arrivals;
} Imputed;

#define NO_SLOT UINT32_MAX

typedef struct {
    Imputed imputed;
    Stocks stocks;
    /* Of each row: the slot whose estimate it takes. NO_SLOT in a pair that nothing points to, and
       in a state's last year if its successor has that year too. */
    uint32_t *slot;
} Layout;

/* The stocks go into `lasting`, and the rest into `arena`. */
bool layout_build(const Keys *keys, const Imputed *imputed, Arena *lasting, Arena *arena,
                  Layout *layout, Error *error);

/* A count that was withheld, such as 1 to 4, is a report too. */
static inline bool layout_is_report(const Cells *cells, size_t row) {
    return cells->kind[row] == CELL_REPORTED || cells->redacted[row] ||
           cells_is_censored(cells, row);
}

/* The place of a row's host and year in `stocks.years`. */
static inline size_t layout_host_year(const Keys *keys, size_t row) {
    const Panel *const panel = keys->panel;
    const Codes *const hosts = &keys->side[SIDE_HOST];
    return hosts->heir[hosts->code[panel->unit.level[row]]] * panel->period_count +
           panel->row_period[row];
}

/* Whether the model would read the same from both. */
bool stocks_equal(const Stocks *a, const Stocks *b);

#endif
