/* The guarded rules: the LASSO only corrects the straight line between a series' own values, and
   only where that is safe and is likely to help. */
#ifndef LACUNA_METHODS_LASSO_GUARD_H
#define LACUNA_METHODS_LASSO_GUARD_H

#include "methods/lasso/solver.h"

typedef struct {
    const LassoProblem *problem;
    const double *times;        /* of each row */
    const double *coefficients; /* of each predictor, at the chosen penalty */
    double error;    /* the cross-validated mean absolute error, plus its standard error */
    double *fitted;  /* room for a number for each row */
    uint32_t *known; /* likewise */
} GuardedFit;

/* Sets predicted[row] for the rows without y: NAN where interpolation is to stand. */
void guard_predict(const GuardedFit *fit, double *predicted);

#endif
