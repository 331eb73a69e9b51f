/* Fits each part of the data, and pools the draws of each replicate. */
#ifndef LACUNA_REGRESS_JOB_H
#define LACUNA_REGRESS_JOB_H

#include "frame/selection.h"
#include "regress/fit/covariance.h"
#include "regress/stocks/stocks.h"

typedef struct {
    const char *formula;
    Where where;
    int link; /* a LinkChoice */
    bool robust;
    const char *cluster;
    const char *dyadic;
    const char *margins;
    const char *imputation; /* a column, "none", or NULL for the usual names */
    double level;
    bool exact;
    StockOptions stocks;
    Output *roc;
    Output *covariances;
    Output *save;
} RegressOptions;

bool regress_run(const Run *run, const void *options, Error *error);

#endif
