/* The panel with the model's estimates in its filled cells, and what is left of each residual. */
#ifndef LACUNA_METHODS_RECONCILE_RESULT_H
#define LACUNA_METHODS_RECONCILE_RESULT_H

#include "methods/reconcile/layout.h"
#include "methods/reconcile/model.h"

#define MEDIAN_COLUMN "median"
#define UNPLACED_COLUMN "unplaced"

typedef struct {
    const Keys *keys;
    const Layout *layout;
    const Estimates *summary;
    const Estimates *shown; /* a draw, or the summary */
    double level;
    bool strict;
} Findings;

/* `out` is a view of the panel's table. */
bool result_write(const Findings *findings, Arena *arena, Table *out, Error *error);

/* Whether the cells have been through reconcile, whose evidence must not count twice. */
bool result_is_present(const Cells *cells);

/* For such cells: refuses them if they are past their bounds, and changes only `unplaced`. */
bool result_confirm(const Keys *keys, bool strict, Arena *arena, Table *out, Error *error);

#endif
