/* What aggregate knows once it has seen the columns, and the totals that it makes. */
#ifndef LACUNA_PANEL_TOTALS_PLAN_H
#define LACUNA_PANEL_TOTALS_PLAN_H

#include "panel/totals.h"
#include "panel/totals/groups.h"
#include "panel/totals/pairs.h"
#include "panel/values.h"

typedef enum {
    SUM_VALUE,
    SUM_REPORTED,
    SUM_IMPUTED,
    SUM_MISSING,
    SUM_RESIDUAL,
    SUM_BENCHMARK,
    SUM_UNPLACED,
    SUM_COUNT
} Sum;

typedef struct {
    const TotalsOptions *options;
    ColumnNames names;
    bool keyed; /* the table's key is named, or is the usual one */
    ValueColumns values;
    size_t unplaced; /* the column that reconcile writes, or NO_COLUMN */
    Keys keys;
    Pairs pairs; /* if the options have them */
} TotalsPlan;

/* Sum s of value column v in row r of `keys` is sums[(r * values + v) * SUM_COUNT + s]. */
typedef struct {
    Table *keys;
    double *sums;
} Totals;

#endif
