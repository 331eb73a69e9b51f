/* One LASSO path. The solution is linear in the penalty between changes of the active set, so it
   is followed from change to change and read off at glmnet's penalties. */
#ifndef LACUNA_METHODS_LASSO_PATH_H
#define LACUNA_METHODS_LASSO_PATH_H

#include "methods/lasso/active.h"

typedef struct {
    LassoDesign design;
    LassoActive active;
    size_t predictors;                /* of the problem, constant ones too */
    const double *y;                  /* by row of the problem */
    double *response;                 /* by training row: centred, of length 1 */
    double grids[2][LASSO_PENALTIES]; /* as shares of the first penalty: for tall and wide fits */
} LassoSolver;

typedef struct {
    size_t length; /* 1, with the penalty 0, if no predictor can enter */
    double penalty[LASSO_PENALTIES];
    size_t width;         /* Lanes for the testing rows */
    Lanes *predictions;   /* `width` for each penalty; the padding holds no meaning */
    double *coefficients; /* NULL, or zeros to be set as lasso_fit says */
} LassoPath;

void lasso_solver_allocate(size_t rows, size_t predictors, Arena *arena, LassoSolver *solver);

/* Stops where glmnet does, or at the first penalty below `enough`. */
void lasso_path_follow(LassoSplit split, double enough, LassoPath *path, LassoSolver *solver);

#endif
