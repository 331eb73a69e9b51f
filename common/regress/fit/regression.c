#include "regress/fit/regression.h"

#include "base/vector.h"
#include "stats/blas.h"
#include "stats/dense.h"
#include "stats/elementary.h"

#include <math.h>
#include <string.h>

enum { BLOCK_ROWS = 512 };

void uncertainty_move(const Uncertainty *uncertainty, const double *coefficient, size_t draw,
                      size_t first, size_t count, double *move) {
    memset(move, 0, count * sizeof *move);
    for (size_t k = 0; k < uncertainty->columns; k++) {
        dense_add_scaled(uncertainty_deviation(uncertainty, k, draw) + first, count,
                         coefficient[uncertainty->column[k]], move);
    }
}

VECTOR_CLONES static void combine_columns(Matrix x, const double *coefficient, size_t first,
                                          size_t count, double *restrict out) {
    memset(out, 0, count * sizeof *out);
    for (size_t j = 0; j < x.columns; j++) {
        const double *const column = x.cell + j * x.rows + first;
        for (size_t i = 0; i < count; i++) {
            out[i] += coefficient[j] * column[i];
        }
    }
}

void linear_predictor(Matrix x, const double *coefficient, size_t first, size_t count,
                      double *out) {
    combine_columns(x, coefficient, first, count, out);
}

void symmetric_times(const double *matrix, size_t size, const double *x, double *out) {
    for (size_t k = 0; k < size; k++) {
        out[k] = dense_dot(matrix + k * size, x, k + 1);
        dense_add_scaled(matrix + k * size, k, x[k], out);
    }
}

bool regression_create(Matrix x, Arena *arena, Regression *fit, Error *error) {
    const size_t rank = fit->qr.rank;
    if (rank == 0) {
        return error_set(error, "every column of the model is 0, so there is nothing to estimate");
    }
    fit->rows = x.rows;
    fit->columns = x.columns;
    fit->inverse = ARENA_ARRAY(arena, double, (rank * rank));
    fit->information = ARENA_ARRAY(arena, double, (rank * rank));
    fit->bread = ARENA_ARRAY(arena, double, (rank * rank));
    fit->basis = ARENA_ARRAY(arena, double, (rank * x.rows));
    fit->coefficient = ARENA_ARRAY(arena, double, x.columns);
    fit->score = ARENA_ARRAY(arena, double, x.rows);
    fit->weight = ARENA_ARRAY(arena, double, x.rows);
    return !arena->failed || error_memory(error);
}

void regression_set_basis(Matrix x, Regression *fit) {
    const size_t rank = fit->qr.rank;
    qr_inverse(&fit->qr, fit->inverse);
    for (size_t first = 0; first < x.rows; first += BLOCK_ROWS) {
        const size_t count = x.rows - first < BLOCK_ROWS ? x.rows - first : BLOCK_ROWS;
        for (size_t k = 0; k < rank; k++) {
            memcpy(fit->basis + k * x.rows + first, x.cell + fit->qr.kept[k] * x.rows + first,
                   count * sizeof(double));
        }
        blas_trmm('R', 'U', 'N', count, rank, 1, fit->inverse, rank, fit->basis + first, x.rows);
    }
}

void regression_copy_basis(const Regression *fit, size_t first, size_t count, double *block) {
    for (size_t k = 0; k < fit->qr.rank; k++) {
        memcpy(block + k * count, fit->basis + k * fit->rows + first, count * sizeof(double));
    }
}

void regression_to_basis(const Regression *fit, const double *by_column, double *by_basis) {
    const size_t rank = fit->qr.rank;
    for (size_t k = 0; k < rank; k++) {
        by_basis[k] = by_column[fit->qr.kept[k]];
    }
    for (size_t k = rank; k-- > 0;) {
        by_basis[k] = dense_dot(fit->inverse + k * rank, by_basis, k + 1);
    }
}

void regression_advance(Regression *fit, const double *step) {
    const size_t rank = fit->qr.rank;
    for (size_t k = 0; k < rank; k++) {
        for (size_t j = k; j < rank; j++) {
            fit->coefficient[fit->qr.kept[k]] += fit->inverse[j * rank + k] * step[j];
        }
    }
}

/* Fills row k of sum_i weight_i S_i / M, with an entry for each column of X. */
static void find_noise(const Regression *fit, const Uncertainty *uncertainty, size_t k,
                       double *weighted, double *noise) {
    const double *const weight = fit->weight + fit->rows - uncertainty->rows;
    const double draws = (double)uncertainty->draws;
    memset(noise, 0, fit->columns * sizeof *noise);
    for (size_t draw = 0; draw < uncertainty->draws; draw++) {
        const double *const deviation = uncertainty_deviation(uncertainty, k, draw);
        for (size_t i = 0; i < uncertainty->rows; i++) {
            weighted[i] = weight[i] * deviation[i] / (draws * (draws - 1));
        }
        for (size_t other = 0; other < uncertainty->columns; other++) {
            noise[uncertainty->column[other]] += dense_dot(
                weighted, uncertainty_deviation(uncertainty, other, draw), uncertainty->rows);
        }
    }
}

bool regression_allow_for_draws(Regression *fit, const Uncertainty *uncertainty, const double *lost,
                                Arena *arena, Error *error) {
    const size_t rank = fit->qr.rank;
    double *const weighted = ARENA_ARRAY(arena, double, uncertainty->rows);
    double *const noise = ARENA_ARRAY(arena, double, fit->columns);
    double *const unit = ARENA_ARRAY(arena, double, fit->columns);
    double *const left = ARENA_ARRAY(arena, double, fit->qr.rank);
    double *const right = ARENA_ARRAY(arena, double, fit->qr.rank);
    double *const linear_lost = ARENA_ARRAY(arena, double, fit->qr.rank);
    if (arena->failed) {
        return error_memory(error);
    }
    memcpy(fit->bread, fit->information, rank * rank * sizeof(double));
    for (size_t k = 0; k < uncertainty->columns; k++) {
        const size_t column = uncertainty->column[k];
        find_noise(fit, uncertainty, k, weighted, noise);
        regression_to_basis(fit, noise, right);
        unit[column] = 1;
        regression_to_basis(fit, unit, left);
        unit[column] = 0;
        for (size_t j = 0; j < rank; j++) {
            dense_add_scaled(left, rank, -right[j], fit->bread + j * rank);
        }
        dense_add_scaled(right, rank, fit->coefficient[column], linear_lost);
    }
    if (!lapack_potrf('U', rank, fit->bread, rank)) {
        return error_set(error, "the draws differ so much that their means are mere noise; use "
                                "more draws, or fewer terms with the stocks in them");
    }
    lapack_potri('U', rank, fit->bread, rank);
    symmetric_times(fit->bread, rank, lost != NULL ? lost : linear_lost, left);
    regression_advance(fit, left);
    return true;
}

bool regression_fit_linear(Matrix x, const double *y, const Uncertainty *uncertainty, Arena *arena,
                           Regression *fit, Error *error) {
    LeastSquares squares;
    if (!least_squares_fit(x, y, arena, &squares, error)) {
        return false;
    }
    if (squares.qr.rank >= x.rows) {
        return error_set(error, "%zu rows are too few for %zu coefficients and their errors",
                         x.rows, x.columns);
    }
    const double rows = (double)x.rows;
    *fit = (Regression){.link = &LINKS[LINK_LINEAR],
                        .qr = squares.qr,
                        .dispersion = squares.sse / (rows - (double)squares.qr.rank),
                        .loglik = squares.sse > 0
                                      ? -rows / 2 * (math_log(2 * MATH_PI * squares.sse / rows) + 1)
                                      : NAN};
    if (!regression_create(x, arena, fit, error)) {
        return false;
    }
    regression_set_basis(x, fit);
    fit->coefficient = squares.coefficient;
    fit->score = squares.residual;
    for (size_t i = 0; i < x.rows; i++) {
        fit->weight[i] = 1;
    }
    for (size_t k = 0; k < fit->qr.rank; k++) {
        fit->information[k * fit->qr.rank + k] = fit->bread[k * fit->qr.rank + k] = 1;
    }
    return uncertainty->rows == 0 ||
           regression_allow_for_draws(fit, uncertainty, NULL, arena, error);
}
