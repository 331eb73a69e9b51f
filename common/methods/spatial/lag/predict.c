#include "methods/spatial/lag/predict.h"

#include "stats/dense.h"

#include "stats/elementary.h"
#include "stats/special.h"
#include <string.h>

/* The standard deviation of t. A flat prior on rho gives t the variance pi^2 / 12, which bounds it
   where the data say little. */
static double spread_of_t(const SpatialFit *fit) {
    const bool estimated = model_has_rho(fit->model) && !fit->likelihood.exact;
    return estimated ? 1 / sqrt(fit->curvature + 12 / (MATH_PI * MATH_PI)) : 0;
}

static bool move_to(SpatialFit *fit, double t, Error *error) {
    return spatial_fit_move(fit, fmax(-T_LIMIT, fmin(T_LIMIT, t)), error);
}

typedef struct {
    SpatialFit *fit;
    Prediction kind;
    Cholesky *whole; /* of Q, for the trend */
    double *column;  /* scratch, by unit */
    double *lag;
    double *coefficients;
    Arena arena;
} Predictor;

static bool predictor_create(SpatialFit *fit, Prediction kind, Predictor *predictor, Error *error) {
    /* Without rho the two kinds are one, and this is the cheaper. */
    *predictor = (Predictor){fit, model_has_rho(fit->model) ? kind : PREDICT_CONDITIONAL};
    const size_t units = predictor->kind == PREDICT_TREND ? fit->sample.units : 0;
    predictor->column = ARENA_ARRAY(&predictor->arena, double, units);
    predictor->lag = ARENA_ARRAY(&predictor->arena, double, units);
    predictor->coefficients = ARENA_ARRAY(&predictor->arena, double, fit->likelihood.columns);
    return !predictor->arena.failed || error_memory(error);
}

static void predictor_free(Predictor *predictor) {
    cholesky_free(predictor->whole);
    arena_free(&predictor->arena);
}

static void gather(const Sample *sample, const double *by_unit, double *by_hole) {
    for (size_t h = 0; h < sample->holes; h++) {
        by_hole[h] = by_unit[sample->hole[h]];
    }
}

/* The holes' part of the column; in a lag model, of A^-1 = Q^-1 A' times it. */
static void trend_of_column(Predictor *predictor, double *values) {
    const Likelihood *const likelihood = &predictor->fit->likelihood;
    const Sample *const sample = likelihood->sample;
    if (likelihood->lag) {
        weights_lag(&sample->map->transpose, predictor->column, predictor->lag);
        dense_add_product(predictor->lag, sample->units, 1, &likelihood->rho, -1,
                          predictor->column);
        cholesky_solve(predictor->whole, SOLVE_WHOLE, predictor->column, 1);
    }
    gather(sample, predictor->column, values);
}

static bool factor_whole(Predictor *predictor, Error *error) {
    const PreparedMap *const map = predictor->fit->sample.map;
    if (predictor->whole == NULL) {
        predictor->whole =
            cholesky_of_precision(&map->weights, &map->transpose, NULL, map->weights.units, error);
    }
    const double rho = predictor->fit->likelihood.rho;
    return predictor->whole != NULL && cholesky_factor(predictor->whole, rho, rho * rho, error);
}

/* At the likelihood's latest rho and gamma. */
static bool find_trend(Predictor *predictor, double *trend, Error *error) {
    const Likelihood *const likelihood = &predictor->fit->likelihood;
    const Sample *const sample = likelihood->sample;
    likelihood_coefficients(likelihood, likelihood->gamma, predictor->coefficients);
    memset(predictor->column, 0, sample->units * sizeof(double));
    dense_add_product(sample->basis, sample->units, likelihood->columns, predictor->coefficients, 1,
                      predictor->column);
    if (likelihood->lag && !factor_whole(predictor, error)) {
        return false;
    }
    trend_of_column(predictor, trend);
    return true;
}

static bool mean_at(Predictor *predictor, double t, double *mean, Error *error) {
    const Likelihood *const likelihood = &predictor->fit->likelihood;
    memset(mean, 0, likelihood->sample->holes * sizeof *mean);
    if (!move_to(predictor->fit, t, error)) {
        return false;
    }
    if (predictor->kind == PREDICT_TREND) {
        return find_trend(predictor, mean, error);
    }
    likelihood_holes(likelihood, likelihood->gamma, mean);
    return true;
}

/* Each hole's variance over sigma2, and the derivatives of its mean by gamma. */
static bool sensitivities(Predictor *predictor, double *variance, double *slopes, Error *error) {
    const Likelihood *const likelihood = &predictor->fit->likelihood;
    const Sample *const sample = likelihood->sample;
    if (predictor->kind == PREDICT_CONDITIONAL) {
        memcpy(slopes, likelihood->forward, likelihood->columns * sample->holes * sizeof *slopes);
        cholesky_solve(sample->block, SOLVE_BACKWARD, slopes, likelihood->columns);
        return cholesky_inverse_diagonal(sample->block, variance, error);
    }
    if ((!likelihood->lag && !factor_whole(predictor, error)) ||
        !cholesky_inverse_diagonal(predictor->whole, predictor->column, error)) {
        return false;
    }
    gather(sample, predictor->column, variance);
    for (size_t j = 0; j < likelihood->columns; j++) {
        memcpy(predictor->column, sample->basis + j * sample->units,
               sample->units * sizeof(double));
        trend_of_column(predictor, slopes + j * sample->holes);
    }
    return true;
}

/* Given rho, the error of a prediction is a least-squares one, and so Student's t. To its variance
   is added the square of how far the prediction moves with one standard deviation of rho. */
static bool add_uncertainty(Predictor *predictor, double level, Forecast forecast, Error *error) {
    const SpatialFit *const fit = predictor->fit;
    const size_t holes = fit->sample.holes;
    const size_t columns = fit->likelihood.columns;
    double *const variance = ARENA_ARRAY(&predictor->arena, double, (columns + 3) * holes);
    if (variance == NULL) {
        return error_memory(error);
    }
    double *const below = variance + holes;
    double *const above = below + holes;
    double *const slopes = above + holes;
    if (!sensitivities(predictor, variance, slopes, error)) {
        return false;
    }
    dense_divide(slopes, holes, columns, fit->likelihood.triangle, columns + 1);
    const double spread = spread_of_t(fit);
    if (spread > 0 && !(mean_at(predictor, fit->t - spread, below, error) &&
                        mean_at(predictor, fit->t + spread, above, error))) {
        return false;
    }
    const double freedom = spatial_fit_freedom(fit);
    const double quantile = student_quantile((1 + level) / 2, freedom);
    for (size_t h = 0; h < holes; h++) {
        if (forecast.known != NULL) {
            forecast.known[h] = fit->sse / (double)fit->sample.observed * variance[h];
        }
        for (size_t j = 0; j < columns; j++) {
            variance[h] += slopes[j * holes + h] * slopes[j * holes + h];
        }
        const double shift = (above[h] - below[h]) / 2;
        forecast.half_width[h] = quantile * sqrt(fit->sse / freedom * variance[h] + shift * shift);
    }
    return true;
}

bool spatial_predict(SpatialFit *fit, Prediction kind, double level, Forecast forecast,
                     Error *error) {
    if (fit->sample.holes == 0) {
        return true;
    }
    Predictor predictor;
    const bool ok =
        predictor_create(fit, kind, &predictor, error) &&
        mean_at(&predictor, fit->t, forecast.mean, error) &&
        (forecast.half_width == NULL || add_uncertainty(&predictor, level, forecast, error));
    predictor_free(&predictor);
    return ok;
}

static void draw_noise(double sigma, size_t count, Random *random, double *noise) {
    for (size_t i = 0; i < count; i++) {
        noise[i] = sigma * random_normal(random);
    }
}

/* The trend, and errors with the covariance sigma2 Q^-1. */
static bool draw_about_trend(SpatialFit *fit, double sigma, Random *random, double *values,
                             Error *error) {
    const Sample *const sample = &fit->sample;
    Predictor predictor;
    const bool ok = predictor_create(fit, PREDICT_TREND, &predictor, error) &&
                    find_trend(&predictor, values, error) &&
                    (fit->likelihood.lag || factor_whole(&predictor, error));
    if (ok) {
        draw_noise(sigma, sample->units, random, predictor.column);
        cholesky_solve(predictor.whole, SOLVE_BACKWARD, predictor.column, 1);
    }
    for (size_t h = 0; ok && h < sample->holes; h++) {
        values[h] += predictor.column[sample->hole[h]];
    }
    predictor_free(&predictor);
    return ok;
}

/* t comes from the normal approximation to its posterior; given it, the rest is exact under flat
   priors on beta and ln sigma2. */
bool spatial_draw(SpatialFit *fit, Prediction kind, Random *random, double *values, Error *error) {
    Likelihood *const likelihood = &fit->likelihood;
    const size_t columns = likelihood->columns;
    if (!move_to(fit, fit->t + spread_of_t(fit) * random_normal(random), error)) {
        return false;
    }
    const double chi_square =
        2 * random_gamma(random, (double)(fit->sample.observed - columns) / 2);
    const double sigma = likelihood->exact ? 0 : sqrt(likelihood->sse / chi_square);
    /* gamma = R^-1 (r + sigma z), where r is the last column of the triangle. */
    for (size_t j = 0; j < columns; j++) {
        likelihood->gamma[j] =
            likelihood->triangle[columns * (columns + 1) + j] + sigma * random_normal(random);
    }
    dense_back_substitute(likelihood->triangle, columns, columns + 1, likelihood->gamma);
    if (kind == PREDICT_TREND && model_has_rho(fit->model)) {
        return draw_about_trend(fit, sigma, random, values, error);
    }
    draw_noise(sigma, fit->sample.holes, random, values);
    likelihood_holes(likelihood, likelihood->gamma, values);
    return true;
}
