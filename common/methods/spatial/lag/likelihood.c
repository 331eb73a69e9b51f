#include "methods/spatial/lag/likelihood.h"

#include "stats/dense.h"

#include "stats/elementary.h"
#include <float.h>
#include <string.h>

/* Regresses x on the basis over the observed rows, and leaves the residual in all rows. */
static void project(const Sample *sample, size_t columns, double *x, double *scratch,
                    double *coefficients) {
    memcpy(scratch, x, sample->units * sizeof *x);
    for (size_t h = 0; h < sample->holes; h++) {
        scratch[sample->hole[h]] = 0;
    }
    for (size_t j = 0; j < columns; j++) {
        coefficients[j] = dense_dot(sample->basis + j * sample->units, scratch, sample->units);
    }
    dense_add_product(sample->basis, sample->units, columns, coefficients, -1, x);
}

static void start_from_ols(Likelihood *likelihood, double *residual, double *scratch) {
    const Sample *const sample = likelihood->sample;
    memcpy(likelihood->filled, sample->y, sample->units * sizeof(double));
    for (size_t h = 0; h < sample->holes; h++) {
        likelihood->filled[sample->hole[h]] = 0;
    }
    memcpy(residual, likelihood->filled, sample->units * sizeof(double));
    const double total = dense_dot(residual, residual, sample->units);
    project(sample, likelihood->columns, residual, scratch, likelihood->ols);
    for (size_t h = 0; h < sample->holes; h++) {
        likelihood->filled[sample->hole[h]] = -residual[sample->hole[h]];
        residual[sample->hole[h]] = 0;
    }
    likelihood->exact = dense_dot(residual, residual, sample->units) <= 1e-26 * total;
}

/* A column of V is base + (1 - rho) slope. Expanding around 1, not 0, keeps the digits of smooth
   surfaces. Where rho does not enter, the slope is NULL. */
typedef struct {
    const double *base;
    const double *slope;
} Column;

/* x - rho slope, where the base takes the first half of `room` and the slope is in the second. */
static Column difference(const double *x, size_t units, double *room) {
    for (size_t i = 0; i < units; i++) {
        room[i] = x[i] - room[units + i];
    }
    return (Column){room, room + units};
}

/* `room` has three columns, and two more for each column of Z that depends on rho. */
static void build_columns(Likelihood *likelihood, RhoPlace rho_place, double *room, Column *v) {
    const Sample *const sample = likelihood->sample;
    const Weights *const weights = &sample->map->weights;
    const size_t units = sample->units;
    double *const scratch = room;
    double *const residual = room + units;
    double *const slope = residual + units;
    start_from_ols(likelihood, residual, scratch);
    v[likelihood->columns] = (Column){residual, NULL};
    if (rho_place != RHO_NOWHERE) {
        weights_lag(weights, likelihood->lag ? likelihood->filled : residual, slope);
        if (likelihood->lag) {
            project(sample, likelihood->columns, slope, scratch, likelihood->lag_part);
        }
        v[likelihood->columns] = difference(residual, units, residual);
    }
    for (size_t j = 0; j < likelihood->columns; j++) {
        v[j] = (Column){sample->basis + j * units, NULL};
        if (rho_place == RHO_IN_ERROR) {
            double *const own = room + (3 + 2 * j) * units;
            weights_lag(weights, v[j].base, own + units);
            v[j] = difference(v[j].base, units, own);
        }
    }
}

static double block_dot(const double *a, const double *b, size_t start, size_t count) {
    return a != NULL && b != NULL ? dense_dot(a + start, b + start, count) : 0;
}

static void build_gram(Likelihood *likelihood, const Column *v) {
    const size_t block = 1024; /* rows that stay in the cache */
    const size_t units = likelihood->sample->units;
    const size_t width = likelihood->columns + 1;
    for (size_t start = 0; start < units; start += block) {
        const size_t count = units - start < block ? units - start : block;
        for (size_t j = 0; j < width; j++) {
            for (size_t i = 0, at = j * width; i <= j; i++, at++) {
                likelihood->gram[0][at] += block_dot(v[i].base, v[j].base, start, count);
                likelihood->gram[1][at] += block_dot(v[i].base, v[j].slope, start, count) +
                                           block_dot(v[i].slope, v[j].base, start, count);
                likelihood->gram[2][at] += block_dot(v[i].slope, v[j].slope, start, count);
            }
        }
    }
}

/* B' = (I - W')_m + (1 - rho) W'_m */
static void build_cross(Likelihood *likelihood, const Column *v) {
    const Sample *const sample = likelihood->sample;
    const Weights *const inward = &sample->map->transpose;
    for (size_t j = 0, at = 0; j <= likelihood->columns; j++) {
        const double *const slope = v[j].slope;
        for (size_t h = 0; h < sample->holes; h++, at++) {
            const uint32_t unit = sample->hole[h];
            const double base_lag = weights_lag_at(inward, v[j].base, unit);
            const double slope_lag = slope != NULL ? weights_lag_at(inward, slope, unit) : 0;
            likelihood->cross[0][at] = v[j].base[unit] - base_lag;
            likelihood->cross[1][at] = (slope != NULL ? slope[unit] : 0) - slope_lag + base_lag;
            likelihood->cross[2][at] = slope_lag;
        }
    }
}

bool likelihood_create(Sample *sample, size_t columns, RhoPlace rho_place, Likelihood *likelihood,
                       Error *error) {
    Arena *const arena = &sample->arena;
    const size_t width = columns + 1;
    const size_t units = sample->units;
    *likelihood = (Likelihood){.sample = sample,
                               .columns = columns,
                               .lag = rho_place == RHO_IN_LAG,
                               .ols = ARENA_ARRAY(arena, double, columns),
                               .filled = ARENA_ARRAY(arena, double, units),
                               .lag_part = ARENA_ARRAY(arena, double, columns),
                               .forward = ARENA_ARRAY(arena, double, width * sample->holes),
                               .triangle = ARENA_ARRAY(arena, double, width *width),
                               .gamma = ARENA_ARRAY(arena, double, columns)};
    for (size_t power = 0; power < 3; power++) {
        likelihood->gram[power] = ARENA_ARRAY(arena, double, width *width);
        likelihood->cross[power] = ARENA_ARRAY(arena, double, width * sample->holes);
    }
    Arena scratch = {0};
    const size_t needed = 3 + (rho_place == RHO_IN_ERROR ? 2 * columns : 0);
    double *const room = ARENA_ARRAY(&scratch, double, (needed * units));
    Column *const v = ARENA_ARRAY(&scratch, Column, width);
    const bool ok = room != NULL && v != NULL && !arena->failed;
    if (ok) {
        build_columns(likelihood, rho_place, room, v);
        build_gram(likelihood, v);
        build_cross(likelihood, v);
    }
    arena_free(&scratch);
    return ok || error_memory(error);
}

static void evaluate(double *const powers[3], size_t count, double s, double *restrict out) {
    for (size_t i = 0; i < count; i++) {
        out[i] = powers[0][i] + s * (powers[1][i] + s * powers[2][i]);
    }
}

/* Cholesky, in place. A pivot that rounding has eaten, as in a perfect fit, is kept positive. */
static void factor(double *gram, size_t size) {
    for (size_t j = 0; j < size; j++) {
        double *const column = gram + j * size;
        const double least = fmax(DBL_EPSILON * fabs(column[j]), 1e-300);
        for (size_t i = 0; i <= j; i++) {
            double rest = column[i];
            for (size_t p = 0; p < i; p++) {
                rest -= gram[i * size + p] * column[p];
            }
            column[i] = i < j ? rest / gram[i * size + i] : sqrt(rest < least ? least : rest);
        }
    }
}

bool likelihood_move(Likelihood *likelihood, double rho, Error *error) {
    const Sample *const sample = likelihood->sample;
    const size_t columns = likelihood->columns;
    const size_t width = columns + 1;
    likelihood->rho = rho;
    evaluate(likelihood->gram, width * width, 1 - rho, likelihood->triangle);
    if (sample->holes > 0) {
        evaluate(likelihood->cross, width * sample->holes, 1 - rho, likelihood->forward);
        if (!cholesky_factor(sample->block, rho, rho * rho, error)) {
            return false;
        }
        cholesky_solve(sample->block, SOLVE_FORWARD, likelihood->forward, width);
        likelihood->log_block = cholesky_log_determinant(sample->block);
        dense_subtract_gram(likelihood->forward, sample->holes, width, likelihood->triangle);
    }
    factor(likelihood->triangle, width);
    const double *const last = likelihood->triangle + columns * width;
    memcpy(likelihood->gamma, last, columns * sizeof *last);
    dense_back_substitute(likelihood->triangle, columns, width, likelihood->gamma);
    likelihood->sse = last[columns] * last[columns];
    return isfinite(likelihood->sse) ||
           error_set(error, "the values are too large to be squared; rescale them");
}

double likelihood_height(const Likelihood *likelihood) {
    const double observed = (double)likelihood->sample->observed;
    return -observed / 2 * (math_log(2 * MATH_PI * likelihood->sse / observed) + 1) -
           likelihood->log_block / 2;
}

void likelihood_coefficients(const Likelihood *likelihood, const double *gamma,
                             double *coefficients) {
    for (size_t j = 0; j < likelihood->columns; j++) {
        coefficients[j] = likelihood->ols[j] - likelihood->rho * likelihood->lag_part[j] + gamma[j];
    }
}

/* delta = Q_mm^-1 B'(Z gamma - v) */
void likelihood_holes(const Likelihood *likelihood, const double *gamma, double *values) {
    const Sample *const sample = likelihood->sample;
    const double *const last = likelihood->forward + likelihood->columns * sample->holes;
    for (size_t h = 0; h < sample->holes; h++) {
        values[h] -= last[h];
    }
    dense_add_product(likelihood->forward, sample->holes, likelihood->columns, gamma, 1, values);
    if (sample->holes > 0) {
        cholesky_solve(sample->block, SOLVE_BACKWARD, values, 1);
    }
    for (size_t h = 0; h < sample->holes; h++) {
        values[h] += likelihood->filled[sample->hole[h]];
    }
}
