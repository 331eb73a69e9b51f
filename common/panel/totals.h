/* Sums of a stream by any columns, with reported, imputed and residual people kept apart. */
#ifndef LACUNA_PANEL_TOTALS_H
#define LACUNA_PANEL_TOTALS_H

#include "call/operation.h"
#include "frame/selection.h"

typedef struct {
    const char *by;
    Where where;
    const Table *groups; /* or NULL */
    const Table *pairs;  /* or NULL */
    bool pool;
    double level; /* 0 for the stream's */
} TotalsOptions;

extern const Operation AGGREGATE;

#endif
