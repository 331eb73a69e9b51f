/* The LASSO with an intercept and standardised predictors, solved exactly, on the penalties and
   with the cross-validation of R's glmnet. */
#ifndef LACUNA_METHODS_LASSO_SOLVER_H
#define LACUNA_METHODS_LASSO_SOLVER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LASSO_PENALTIES = 100 };

typedef struct {
    const double *y;        /* of each row; NAN where it is to be predicted */
    const double *const *x; /* each predictor's value in each row; their squares must be finite */
    size_t rows;
    size_t predictors;
} LassoProblem;

typedef enum { LASSO_1SE, LASSO_MIN } LassoRule;

/* Penalties are on glmnet's scale: they weigh |coefficients| against RSS / 2n. */
typedef struct {
    size_t length; /* 0 if no predictor is correlated with y */
    double penalty[LASSO_PENALTIES];
    double error[LASSO_PENALTIES];    /* mean absolute error, after lasso_validate */
    double error_se[LASSO_PENALTIES]; /* its standard error */
} LassoCurve;

/* For one thread. It grows to the largest problem that it has seen. */
typedef struct LassoWork LassoWork;

/* NULL if memory is short. */
LassoWork *lasso_work_create(void);
void lasso_work_free(LassoWork *work);

/* Fits all observed rows; there must be one. Of tied predictors the first enters. `coefficients`
   is NULL, or gets a row of `predictors` values for each penalty. False if memory is short. */
bool lasso_fit(const LassoProblem *problem, LassoCurve *curve, double *coefficients,
               LassoWork *work);

/* After a fit of positive length: the error of each penalty on rows left out. `fold` gives each
   observed row, in order, a number below `folds`; no fold may hold all of them. */
void lasso_validate(const uint32_t *fold, size_t folds, LassoCurve *curve, LassoWork *work);

/* The place of the penalty with the least error, or of the largest within a standard error. */
size_t lasso_choose(const LassoCurve *curve, LassoRule rule);

/* Sets out[row] for the rows without y, from the fit at that place on the curve. Place 0 is the
   mean, also on an empty curve. */
void lasso_predict(size_t place, double *out, const LassoWork *work);

#endif
