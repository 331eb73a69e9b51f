#include "methods/spatial/lag/autoregression.h"

#include "methods/spatial/sparse/cholesky.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With symmetric weights the factor is of a symmetric matrix that is similar to A; with others it
   is of A'A. */
struct Autoregression {
    const Weights *weights;
    Weights transpose;
    double rho;
    Cholesky *cholesky;
    Arena arena;
};

Autoregression *autoregression_create(const Weights *weights, Error *error) {
    Autoregression *const matrix = calloc(1, sizeof *matrix);
    if (matrix == NULL) {
        (void)error_memory(error);
        return NULL;
    }
    matrix->weights = weights;
    if (weights->symmetric) {
        matrix->cholesky = cholesky_of_similar(weights, error);
    } else if (weights_transpose(weights, &matrix->arena, &matrix->transpose, error)) {
        matrix->cholesky =
            cholesky_of_precision(weights, &matrix->transpose, NULL, weights->units, error);
    }
    if (matrix->cholesky == NULL) {
        autoregression_free(matrix);
        return NULL;
    }
    return matrix;
}

void autoregression_free(Autoregression *matrix) {
    if (matrix != NULL) {
        cholesky_free(matrix->cholesky);
        arena_free(&matrix->arena);
        free(matrix);
    }
}

static bool is_definite(Autoregression *matrix, double rho) {
    Error ignored;
    return cholesky_factor(matrix->cholesky, matrix->weights->symmetric ? rho : rho / 2, 0,
                           &ignored);
}

/* Bisection on the eigenvalue. */
double autoregression_least_rho(Autoregression *matrix) {
    double below = -0.999;
    double above = -0.05;
    if (!is_definite(matrix, 1 / below)) {
        return -1;
    }
    while (above - below > 1e-5) {
        const double middle = (below + above) / 2;
        *(is_definite(matrix, 1 / middle) ? &below : &above) = middle;
    }
    return 1 / below;
}

bool autoregression_set(Autoregression *matrix, double rho, Error *error) {
    matrix->rho = rho;
    return cholesky_factor(matrix->cholesky, rho, rho * rho, error);
}

bool autoregression_log_determinants(Autoregression *matrix, const double *rho, double *logarithms,
                                     Error *error) {
    const bool ok = cholesky_log_determinants(matrix->cholesky, rho, logarithms, error);
    for (size_t lane = 0; ok && !matrix->weights->symmetric && lane < THIN_LANES; lane++) {
        logarithms[lane] /= 2;
    }
    return ok;
}

static bool solve_similar(const Autoregression *matrix, double *x, size_t columns, Error *error) {
    const Weights *const weights = matrix->weights;
    const size_t units = weights->units;
    for (size_t i = 0; i < units; i++) {
        const double scale = sqrt(weights->total[i]);
        for (size_t j = 0; j < columns; j++) {
            x[j * units + i] *= scale;
        }
    }
    const bool ok = cholesky_solve_shared(matrix->cholesky, x, columns, error);
    for (size_t i = 0; i < units; i++) {
        const double scale = sqrt(weights->total[i]);
        for (size_t j = 0; j < columns; j++) {
            x[j * units + i] /= scale;
        }
    }
    return ok;
}

/* out = x - rho W x */
static void multiply(const Weights *weights, double rho, const double *x, double *out) {
    weights_lag(weights, x, out);
    for (size_t i = 0; i < weights->units; i++) {
        out[i] = x[i] - rho * out[i];
    }
}

/* The normal equations square the condition of A; a second pass on the residual wins that back. */
static bool solve_normal(const Autoregression *matrix, double *x, Error *error) {
    const size_t units = matrix->weights->units;
    double *const residual = malloc(3 * units * sizeof(double));
    if (residual == NULL) {
        return error_memory(error);
    }
    double *const step = residual + units;
    double *const image = step + units;
    memcpy(residual, x, units * sizeof(double));
    memset(x, 0, units * sizeof(double));
    bool ok = true;
    for (int pass = 0; ok && pass < 2; pass++) {
        multiply(&matrix->transpose, matrix->rho, residual, step);
        ok = cholesky_solve_shared(matrix->cholesky, step, 1, error);
        multiply(matrix->weights, matrix->rho, step, image);
        for (size_t i = 0; i < units; i++) {
            x[i] += step[i];
            residual[i] -= image[i];
        }
    }
    free(residual);
    return ok;
}

bool autoregression_solve(const Autoregression *matrix, double *x, size_t columns, Error *error) {
    if (matrix->weights->symmetric) {
        return solve_similar(matrix, x, columns, error);
    }
    bool ok = true;
    for (size_t j = 0; ok && j < columns; j++) {
        ok = solve_normal(matrix, x + j * matrix->weights->units, error);
    }
    return ok;
}
