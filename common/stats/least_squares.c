#include "stats/least_squares.h"

#include "stats/blas.h"
#include "stats/dense.h"
#include "stats/elementary.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_ROWS = 512, SINGLE_DIGITS = 9 };

/* A column is collinear if no more than this share of its length lies outside the earlier ones. */
static const double COLLINEAR = 1e-9;
static const double COLLINEAR_IN_SINGLE = 1e-7;

double vector_length(const double *x, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = fabs(x[i]) > largest ? fabs(x[i]) : largest;
    }
    const double scale = largest > 0 ? largest : 1;
    double squares = 0;
    for (size_t i = 0; i < count; i++) {
        squares += (x[i] / scale) * (x[i] / scale);
    }
    return scale * sqrt(squares);
}

static bool starts_with_ones(Matrix x) {
    size_t ones = 0;
    while (x.columns > 0 && ones < x.rows && x.cell[ones] == 1) {
        ones++;
    }
    return ones > 0 && ones == x.rows;
}

/* Of the first block, which is near enough for centring. */
static double rough_mean(const double *column, size_t rows) {
    const size_t count = rows < BLOCK_ROWS ? rows : BLOCK_ROWS;
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += column[i];
    }
    return sum / (double)count;
}

/* Reduces [X y] to a triangle, a block of rows at a time so that the work stays in the cache. Given
   a constant, the other columns are centred meanwhile, so that an offset costs them no digits. */
static bool triangulate(Matrix x, const double *y, size_t width, double *triangle) {
    double *const centre = malloc((1 + BLOCK_ROWS) * width * sizeof(double));
    if (centre == NULL) {
        return false;
    }
    double *const block = centre + width;
    bool ok = true;
    const bool constant = starts_with_ones(x);
    for (size_t j = 0; j < width; j++) {
        const double *const column = j < x.columns ? x.cell + j * x.rows : y;
        centre[j] = constant && j > 0 ? rough_mean(column, x.rows) : 0;
    }
    for (size_t first = 0; ok && first < x.rows; first += BLOCK_ROWS) {
        const size_t count = x.rows - first < BLOCK_ROWS ? x.rows - first : BLOCK_ROWS;
        for (size_t j = 0; j < width; j++) {
            const double *const column = (j < x.columns ? x.cell + j * x.rows : y) + first;
            for (size_t i = 0; i < count; i++) {
                block[j * count + i] = column[i] - centre[j];
            }
        }
        ok = lapack_tpqrt(count, width, triangle, width, block, count);
    }
    for (size_t j = 1; j < width; j++) {
        triangle[j * width] += centre[j] * triangle[0];
    }
    free(centre);
    return ok;
}

/* Stata stores fractions in single precision, so its exact sums are off in the eighth digit. */
static bool looks_single_precision(const double *column, size_t rows) {
    bool fractions = false;
    for (size_t i = 0; i < rows; i++) {
        if (column[i] == rint(column[i])) {
            continue;
        }
        char digits[32];
        snprintf(digits, sizeof digits, "%.*g", SINGLE_DIGITS, column[i]);
        if ((double)(float)column[i] != column[i] && strtod(digits, NULL) != column[i]) {
            return false;
        }
        fractions = true;
    }
    return fractions;
}

static bool is_collinear(Matrix x, size_t column, const double *reduced, size_t rank) {
    const double outside = vector_length(reduced + rank, column + 1 - rank);
    const double length = vector_length(reduced, column + 1);
    return outside <= COLLINEAR * length ||
           (outside <= COLLINEAR_IN_SINGLE * length &&
            looks_single_precision(x.cell + column * x.rows, x.rows));
}

/* After a dropped column, later ones reach below the diagonal: rotate this one back up. */
static void restore_triangle(double *triangle, size_t width, size_t column, size_t rank) {
    for (size_t row = column; row > rank; row--) {
        double *const lower = triangle + column * width + row;
        const double length = vector_length(lower - 1, 2);
        const double cosine = lower[-1] / length;
        const double sine = lower[0] / length;
        for (double *at = lower; length > 0 && at < triangle + width * width; at += width) {
            const double upper = at[-1];
            at[-1] = cosine * upper + sine * at[0];
            at[0] = cosine * at[0] - sine * upper;
        }
    }
}

bool qr_factor(Matrix x, const double *y, Arena *arena, Qr *qr, Error *error) {
    const size_t width = x.columns + (y != NULL);
    double *const triangle = ARENA_ARRAY(arena, double, (width * width));
    *qr = (Qr){.kept = ARENA_ARRAY(arena, size_t, x.columns),
               .dropped = ARENA_ARRAY(arena, bool, x.columns),
               .r = ARENA_ARRAY(arena, double, (x.columns * x.columns))};
    if (arena->failed || (width > 0 && !triangulate(x, y, width, triangle))) {
        return error_memory(error);
    }
    for (size_t j = 0; j < x.columns; j++) {
        qr->dropped[j] = qr->rank == x.rows || is_collinear(x, j, triangle + j * width, qr->rank);
        if (!qr->dropped[j]) {
            restore_triangle(triangle, width, j, qr->rank);
            qr->kept[qr->rank++] = j;
        }
    }
    for (size_t k = 0; k < qr->rank; k++) {
        memcpy(qr->r + k * qr->rank, triangle + qr->kept[k] * width, (k + 1) * sizeof(double));
    }
    qr->target = triangle + x.columns * width;
    return true;
}

void qr_inverse(const Qr *qr, double *inverse) {
    if (qr->rank > 0) {
        memcpy(inverse, qr->r, qr->rank * qr->rank * sizeof(double));
        lapack_trtri('U', qr->rank, inverse, qr->rank);
    }
}

/* Adds a b to the sum high + low, and keeps both roundings in `low`: Dekker's product and Knuth's
   sum. That is twice the working precision. */
ALWAYS_INLINE void add_product(double a, double b, double *high, double *low) {
    const double a_high = math_upper_half(a);
    const double b_high = math_upper_half(b);
    const double product = a * b;
    const double rest = (a_high * b_high - product) + a_high * (b - b_high) +
                        (a - a_high) * b_high + (a - a_high) * (b - b_high);
    const double sum = *high + product;
    const double taken = sum - *high;
    *low += (*high - (sum - taken)) + (product - taken) + rest;
    *high = sum;
}

VECTOR_CLONES static void find_residuals(Matrix x, const double *y, LeastSquares *fit) {
    for (size_t first = 0; first < x.rows; first += BLOCK_ROWS) {
        const size_t count = x.rows - first < BLOCK_ROWS ? x.rows - first : BLOCK_ROWS;
        double high[BLOCK_ROWS];
        double low[BLOCK_ROWS] = {0};
        memcpy(high, y + first, count * sizeof *high);
        for (size_t j = 0; j < x.columns; j++) {
            const double *const column = x.cell + j * x.rows + first;
            const double factor = -fit->coefficient[j];
            for (size_t i = 0; i < count; i++) {
                add_product(column[i], factor, &high[i], &low[i]);
            }
        }
        for (size_t i = 0; i < count; i++) {
            fit->residual[first + i] = high[i] + low[i];
        }
    }
    fit->sse = dense_dot(fit->residual, fit->residual, x.rows);
}

VECTOR_CLONES static double precise_dot(const double *a, const double *b, size_t count) {
    enum { LANES = 16 };
    double high[LANES] = {0};
    double low[LANES] = {0};
    size_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            add_product(a[i + lane], b[i + lane], &high[lane], &low[lane]);
        }
    }
    double total = 0;
    double rest = dense_sum(low, LANES);
    for (; i < count; i++) {
        add_product(a[i], b[i], &total, &rest);
    }
    for (size_t lane = 0; lane < LANES; lane++) {
        add_product(high[lane], 1, &total, &rest);
    }
    return total + rest;
}

static void add_step(LeastSquares *fit, double *step) {
    dense_back_substitute(fit->qr.r, fit->qr.rank, fit->qr.rank, step);
    for (size_t k = 0; k < fit->qr.rank; k++) {
        fit->coefficient[fit->qr.kept[k]] += step[k];
    }
}

bool least_squares_fit(Matrix x, const double *y, Arena *arena, LeastSquares *fit, Error *error) {
    fit->coefficient = ARENA_ARRAY(arena, double, x.columns);
    fit->residual = ARENA_ARRAY(arena, double, x.rows);
    double *const step = ARENA_ARRAY(arena, double, x.columns);
    if (!qr_factor(x, y, arena, &fit->qr, error)) {
        return false;
    }
    memcpy(step, fit->qr.target, fit->qr.rank * sizeof(double));
    add_step(fit, step);

    /* One round of refinement, R'R d = X'(y - Xb), wins back digits that collinearity cost. */
    find_residuals(x, y, fit);
    for (size_t k = 0; k < fit->qr.rank; k++) {
        step[k] = precise_dot(x.cell + fit->qr.kept[k] * x.rows, fit->residual, x.rows);
    }
    dense_forward_substitute(fit->qr.r, fit->qr.rank, fit->qr.rank, step);
    add_step(fit, step);
    find_residuals(x, y, fit);
    return true;
}
