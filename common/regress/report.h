/* A regression's results as tables. */
#ifndef LACUNA_REGRESS_REPORT_H
#define LACUNA_REGRESS_REPORT_H

#include "call/parts.h"
#include "regress/fit/roc.h"
#include "regress/results.h"

typedef struct {
    double level;
    bool exact;      /* every digit, not ten */
    bool replicates; /* a first column, replicate */
    bool pooled;     /* the data have draws */
} ReportStyle;

/* The estimates with their tests and intervals. */
bool report_results(const ReportStyle *style, uint64_t replicate, const Results *results,
                    Output *output, Error *error);
/* A row for each pair of coefficients. */
bool report_covariances(const ReportStyle *style, uint64_t replicate, const Results *results,
                        Output *output, Error *error);
bool report_roc(const ReportStyle *style, const Part *part, const Roc *roc, Output *output,
                Error *error);

#endif
