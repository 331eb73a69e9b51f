/* Fills each series by a cross-validated LASSO on the series related to it. */
#ifndef LACUNA_METHODS_LASSO_FILL_H
#define LACUNA_METHODS_LASSO_FILL_H

#include "methods/lasso/pool.h"
#include "panel/impute.h"

typedef enum { RULES_BY_KEY = -1, RULES_PAPER, RULES_GUARDED } LassoRules;

typedef struct {
    const Table *context;
    int rules;      /* a LassoRules */
    int lambda;     /* a LassoRule */
    int predictors; /* a PredictorRule */
} LassoOptions;

typedef struct {
    const LassoOptions *options;
    LassoPool context; /* set by lasso_prepare */
} LassoImputer;

/* An Imputer's `prepare` and `fill`, whose state is a LassoImputer. */
bool lasso_prepare(void *state, const Panel *context, Arena *arena, Error *error);
bool lasso_fill(void *state, ImputeJob *job, Error *error);

#endif
