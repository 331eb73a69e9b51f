/* Sums of a stream by any columns, with reported, imputed and residual people kept apart. */
#ifndef LACUNA_PANEL_TOTALS_H
#define LACUNA_PANEL_TOTALS_H

#include "call/run.h"
#include "frame/selection.h"

typedef struct {
    const char *by;
    const Table *groups; /* or NULL */
    bool pool;
    double level;
    Where where;

} TotalsOptions;

bool totals_stream(const Run *run, const TotalsOptions *options, Error *error);

#endif
