#include "methods/spatial/trend/trend.h"

#include "stats/dense.h"
#include "stats/elementary.h"

#include <string.h>

enum { BLOCK = 8, MOST_BENDS = 16, UNITS_PER_BEND = 12 };

/* The waves are cosines of the angle atan(z / REACH), for a standardised covariate z. */
static const double REACH = 1.5;
/* A prior starts as wide as this many standard errors, squared, and may narrow to the second. */
static const double FIRST_PRIOR = 20;
static const double LEAST_PRIOR = 1e-6;
/* The logarithm of a Bayes factor that Kass and Raftery (1995) call strong. */
static const double PLAIN_EVIDENCE = 3;
static const double FLAT = 1e-12; /* the precision of a plain coefficient's prior, over its own */

static bool has_three_values(const double *x, size_t units) {
    double second = x[0];
    for (size_t i = 1; i < units; i++) {
        if (x[i] != x[0] && x[i] != second && second != x[0]) {
            return true;
        }
        second = x[i] != x[0] ? x[i] : second;
    }
    return false;
}

static void standardise(const Covariates *covariates, size_t j, const Trend *trend) {
    const size_t units = covariates->units;
    const double *const x = covariates->x + j * units;
    const bool centred = covariates->constant != NO_CONSTANT && j != covariates->constant;
    const double centre = centred ? dense_sum(x, units) / (double)units : 0;
    double squares = 0;
    for (size_t i = 0; i < units; i++) {
        squares += (x[i] - centre) * (x[i] - centre);
    }
    trend->centre[j] = centre;
    trend->spread[j] = squares > 0 ? sqrt(squares / (double)units) : 1;
    const double scale = 1 / trend->spread[j];
    for (size_t i = 0; i < units; i++) {
        trend->rows[i * trend->stride + j] = (x[i] - centre) * scale;
    }
}

/* Chebyshev's recurrence. Shorter waves are smaller, which is a prior for smoothness. */
static void add_waves(const Trend *trend, size_t units, size_t from, size_t to) {
    static const double HEIGHT[WAVES] = {1, 1. / 2, 1. / 4, 1. / 6, 1. / 9};
    for (double *row = trend->rows; row < trend->rows + units * trend->stride;
         row += trend->stride) {
        const double cosine = row[from] / sqrt(REACH * REACH + row[from] * row[from]);
        double before = 1;
        double wave = cosine;
        for (size_t k = 0; k < WAVES; k++) {
            row[to + k] = HEIGHT[k] * wave;
            const double next = 2 * cosine * wave - before;
            before = wave;
            wave = next;
        }
    }
}

bool trend_create(const Covariates *covariates, bool bends, Arena *arena, Trend *trend,
                  Error *error) {
    const size_t units = covariates->units;
    size_t bent[MOST_BENDS];
    size_t count = 0;
    bends = bends && covariates->constant != NO_CONSTANT;
    for (size_t j = 0; bends && j < covariates->columns; j++) {
        if (count < MOST_BENDS && (count + 2) * UNITS_PER_BEND <= units &&
            has_three_values(covariates->x + j * units, units)) {
            bent[count++] = j;
        }
    }
    const size_t columns = covariates->columns + count * WAVES;
    const size_t stride = (columns / BLOCK + 1) * BLOCK;
    *trend = (Trend){.plain = covariates->columns,
                     .columns = columns,
                     .stride = stride,
                     .rows = ARENA_ARRAY(arena, double, (units * stride)),
                     .centre = ARENA_ARRAY(arena, double, covariates->columns),
                     .spread = ARENA_ARRAY(arena, double, covariates->columns),
                     .gram = ARENA_ARRAY(arena, double, (stride * stride))};
    if (arena->failed) {
        return error_memory(error);
    }
    for (size_t j = 0; j < trend->plain; j++) {
        standardise(covariates, j, trend);
    }
    for (size_t k = 0; k < count; k++) {
        add_waves(trend, units, bent[k], trend->plain + k * WAVES);
    }
    return true;
}

VECTOR_CLONES void trend_gather(const Trend *trend, const double *rows, const double *variance,
                                size_t count) {
    const size_t stride = trend->stride;
    memset(trend->gram, 0, stride * stride * sizeof(double));
    for (size_t i = 0; i < count; i++) {
        const double *const row = rows + i * stride;
        const double weight = 1 / variance[i];
        for (size_t j = 0; weight > 0 && j <= trend->columns; j++) {
            const double factor = weight * row[j];
            for (size_t start = 0; start <= j; start += BLOCK) {
#pragma omp simd
                for (size_t k = 0; k < BLOCK; k++) {
                    trend->gram[j * stride + start + k] += factor * row[start + k];
                }
            }
        }
    }
}

bool coefficients_create(size_t columns, Arena *arena, Coefficients *coefficients, Error *error) {
    *coefficients = (Coefficients){.columns = columns,
                                   .beta = ARENA_ARRAY(arena, double, columns),
                                   .root = ARENA_ARRAY(arena, double, (columns * columns)),
                                   .prior = ARENA_ARRAY(arena, double, columns / WAVES)};
    return !arena->failed || error_memory(error);
}

static double diagonal_at(const Trend *trend, size_t j) {
    return trend->gram[j * trend->stride + j];
}

static bool solve(const Trend *trend, Coefficients *fit) {
    const size_t size = fit->columns;
    double log_priors = 0;
    for (size_t j = 0; j < size; j++) {
        memcpy(fit->root + j * size, trend->gram + j * trend->stride, (j + 1) * sizeof(double));
        fit->beta[j] = trend->gram[trend->columns * trend->stride + j];
        if (j < trend->plain) {
            fit->root[j * size + j] *= 1 + FLAT;
        } else {
            const double prior = fit->prior[(j - trend->plain) / WAVES];
            fit->root[j * size + j] += 1 / prior;
            log_priors += math_log(prior);
        }
    }
    if (!dense_cholesky(fit->root, size)) {
        return false;
    }
    dense_forward_substitute(fit->root, size, size, fit->beta);
    fit->evidence = (dense_dot(fit->beta, fit->beta, size) -
                     dense_log_determinant(fit->root, size) - log_priors) /
                    2;
    dense_back_substitute(fit->root, size, size, fit->beta);
    dense_invert_triangle(fit->root, size);
    return true;
}

/* The waves' sum of squares, over how many of them the data determine. */
static double next_prior(const Coefficients *fit, size_t first, double prior) {
    double variances = 0;
    for (size_t i = first; i < first + WAVES; i++) {
        for (size_t j = i; j < fit->columns; j++) {
            variances += fit->root[j * fit->columns + i] * fit->root[j * fit->columns + i];
        }
    }
    const double determined = fmax(WAVES - variances / prior, LEAST_PRIOR);
    return dense_dot(fit->beta + first, fit->beta + first, WAVES) / determined;
}

bool coefficients_fit(const Trend *trend, int rounds, Coefficients *coefficients, Error *error) {
    const size_t bends = (coefficients->columns - trend->plain) / WAVES;
    for (int round = 0; round <= (bends > 0 ? rounds : 0); round++) {
        for (size_t k = 0; k < bends; k++) {
            const size_t first = trend->plain + k * WAVES;
            const double unit = 1 / diagonal_at(trend, first + 1);
            double *const prior = &coefficients->prior[k];
            *prior = *prior > 0 ? fmax(next_prior(coefficients, first, *prior), LEAST_PRIOR * unit)
                                : FIRST_PRIOR * unit;
        }
        if (!solve(trend, coefficients)) {
            return error_set(error, "the covariates are too nearly collinear, or the values too "
                                    "large to be squared; drop or rescale some");
        }
    }
    return true;
}

const Coefficients *coefficients_choose(const Coefficients *straight, const Coefficients *bent) {
    return bent->evidence > straight->evidence + PLAIN_EVIDENCE ? bent : straight;
}

VECTOR_CLONES double coefficients_loadings(const Coefficients *coefficients, const double *row,
                                           double *loadings) {
    const size_t size = coefficients->columns;
    for (size_t j = 0; j < size; j++) {
        loadings[j] = dense_dot(coefficients->root + j * size, row, j + 1);
    }
    return dense_dot(loadings, loadings, size);
}

bool trend_regress(const Trend *trend, const double *values, double *variance, size_t count,
                   Arena *arena, Coefficients *straight, Error *error) {
    for (size_t i = 0; i < count; i++) {
        trend->rows[i * trend->stride + trend->columns] = isnan(values[i]) ? 0 : values[i];
        variance[i] = isnan(values[i]) ? INFINITY : variance[i];
    }
    trend_gather(trend, trend->rows, variance, count);
    return coefficients_create(trend->plain, arena, straight, error) &&
           coefficients_fit(trend, 0, straight, error);
}
