/* One regression on one table: from its sample to its results. */
#ifndef LACUNA_REGRESS_ESTIMATE_H
#define LACUNA_REGRESS_ESTIMATE_H

#include "regress/fit/roc.h"
#include "regress/results.h"
#include "regress/sample.h"

typedef struct {
    const Link *link;
    bool covariances;    /* of the coefficients are wanted */
    const bool *margins; /* of each variable of the formula */
    const Observer *observer;
} Estimator;

/* Rows that are predicted perfectly leave the sample. The curve's thresholds are predictions; it
   has no points unless the outcome is binary. */
bool estimate_model(const Estimator *estimator, EstimationSample *sample, Arena *arena,
                    Results *results, Roc *roc, Error *error);

#endif
