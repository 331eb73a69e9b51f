/* Lets R see inside one cross-validated fit. Input and output are native doubles.
   In: rows, predictors, y, x by column, and a fold (from 1) for each observed row.
   Out: the path's length and the places of lambda.min and lambda.1se (from 1); then for each
   penalty itself, its error and standard error, the coefficients, and y with predictions. */
#include "base/arena.h"
#include "methods/lasso/solver.h"

#include <stdio.h>

static double *take(size_t count, Arena *arena) {
    double *const values = ARENA_ARRAY(arena, double, count);
    return values != NULL && fread(values, sizeof(double), count, stdin) == count ? values : NULL;
}

static void give(const double *values, size_t count) {
    fwrite(values, sizeof(double), count, stdout);
}

static bool probe(Arena *arena, LassoWork *work) {
    const double *const shape = take(2, arena);
    if (shape == NULL) {
        return false;
    }
    const size_t rows = (size_t)shape[0];
    const size_t predictors = (size_t)shape[1];
    double *const y = take(rows, arena);
    const double *const x = take(rows * predictors, arena);
    const double **const columns = ARENA_ARRAY(arena, const double *, predictors);
    uint32_t *const fold = ARENA_ARRAY(arena, uint32_t, rows);
    double *const coefficients = ARENA_ARRAY(arena, double, (LASSO_PENALTIES * predictors));
    if (arena->failed || y == NULL || x == NULL) {
        return false;
    }
    for (size_t j = 0; j < predictors; j++) {
        columns[j] = x + j * rows;
    }
    size_t folds = 0;
    double number = 0;
    for (size_t i = 0; i < rows && fread(&number, sizeof number, 1, stdin) == 1; i++) {
        fold[i] = (uint32_t)number - 1;
        folds = fold[i] >= folds ? fold[i] + 1 : folds;
    }
    LassoCurve curve;
    if (!lasso_fit(&(LassoProblem){y, columns, rows, predictors}, &curve, coefficients, work) ||
        curve.length == 0) {
        return false;
    }
    lasso_validate(fold, folds, &curve, work);
    give((double[]){(double)curve.length, (double)lasso_choose(&curve, LASSO_MIN) + 1,
                    (double)lasso_choose(&curve, LASSO_1SE) + 1},
         3);
    for (size_t place = 0; place < curve.length; place++) {
        give((double[]){curve.penalty[place], curve.error[place], curve.error_se[place]}, 3);
        give(coefficients + place * predictors, predictors);
        lasso_predict(place, y, work);
        give(y, rows);
    }
    return true;
}

int main(void) {
    Arena arena = {0};
    LassoWork *const work = lasso_work_create();
    const bool done = work != NULL && probe(&arena, work);
    lasso_work_free(work);
    arena_free(&arena);
    return done ? 0 : 1;
}
