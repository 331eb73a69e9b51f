/* A regression from files to files: one result for each replicate, pooled over its draws. */
#ifndef LACUNA_REGRESS_REGRESS_H
#define LACUNA_REGRESS_REGRESS_H

#include "frame/selection.h"
#include "regress/stocks.h"
#include "stats/covariance.h"

typedef struct {
    const char *formula;
    int link; /* a Link */
    ErrorKind errors;
    const char *groups;     /* the columns of clustered or dyadic errors */
    const char *margins;    /* or NULL */
    const char *imputation; /* a column, "none", or NULL for the usual names */
    double level;
    bool exact;
    StockOptions stocks; /* unless its path is NULL */
    const char *roc;     /* where the curve goes, or NULL */
    const char *save;    /* where the data go with their stocks, or NULL */
    Where where;

} RegressOptions;

bool regress_run(const Run *run, const RegressOptions *options, Error *error);

#endif
