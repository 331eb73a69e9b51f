/* Fills each series by a cross-validated LASSO on the series related to it. */
#ifndef LACUNA_METHODS_LASSO_LASSO_H
#define LACUNA_METHODS_LASSO_LASSO_H

#include "call/operation.h"
#include "methods/lasso/pool.h"
#include "panel/impute.h"

extern const Operation IMPUTE_LASSO;

/* All zeros gives the paper's method. */
typedef struct {
    int rule;          /* a LassoRule */
    int predictors;    /* a PredictorRule */
    LassoPool context; /* set by lasso_prepare */
} LassoImputer;

/* An Imputer's `prepare` and `fill`, whose state is a LassoImputer. */
bool lasso_prepare(void *state, const Panel *context, Arena *arena, Error *error);
bool lasso_fill(void *state, ImputeJob *job, Error *error);

#endif
