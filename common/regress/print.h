/* Results with their tests and intervals: as the stream, or aligned for a reader. */
#ifndef LACUNA_REGRESS_PRINT_H
#define LACUNA_REGRESS_PRINT_H

#include "regress/results.h"

typedef struct {
    double level;
    bool exact;      /* every digit, not ten */
    bool aligned;    /* for a terminal */
    bool replicates; /* a first column, replicate */
    bool pooled;     /* last columns, df and fmi */
} ReportStyle;

void print_header(const ReportStyle *style, Buffer *out);
void print_results(const ReportStyle *style, uint64_t replicate, const Results *results,
                   Buffer *out);

#endif
