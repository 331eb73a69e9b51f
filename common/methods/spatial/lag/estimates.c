#include "methods/spatial/lag/estimates.h"

#include "methods/spatial/lag/leave_out.h"
#include "stats/dense.h"

#include "stats/elementary.h"
#include <string.h>

/* The expected information needs factors of all of A'A, several times the cost of the fit. On a
   larger map than this the observed one is as good. */
enum { EXPECTED_INFORMATION_UNITS = 10000 };

/* What is known of rho, and how the coefficients on U move with it. */
typedef struct {
    double information;
    double *slope;
} RhoEffect;

/* dt / drho */
static double stretch_of(const SpatialFit *fit) {
    return math_cosh(fit->t) * math_cosh(fit->t) / fit->sample.map->radius;
}

static bool coefficients_at(SpatialFit *fit, double t, double *coefficients, Error *error) {
    const bool ok = spatial_fit_move(fit, t, error);
    likelihood_coefficients(&fit->likelihood, fit->likelihood.gamma, coefficients);
    return ok;
}

static bool observed_effect(SpatialFit *fit, double *scratch, RhoEffect *effect, Error *error) {
    const double step = 1e-4;
    const double stretch = stretch_of(fit);
    if (!coefficients_at(fit, fit->t + step, effect->slope, error) ||
        !coefficients_at(fit, fit->t - step, scratch, error)) {
        return false;
    }
    for (size_t j = 0; j < fit->likelihood.columns; j++) {
        effect->slope[j] = (effect->slope[j] - scratch[j]) / (2 * step) * stretch;
    }
    effect->information = fit->curvature * stretch * stretch;
    return true;
}

/* With G = W A^-1, the information is tr(GG) + tr(G'G) - 2 tr(G)^2 / n. The traces are derivatives:
   of ln|A| by rho, and of ln|Q + b W'W| by b. This leaves `whole` as the factor of Q. */
static bool trace_information(const SpatialFit *fit, Cholesky *whole, double *information,
                              Error *error) {
    const double rho = fit->likelihood.rho;
    const double place = math_tanh(fit->t);
    const double stretch = stretch_of(fit);
    const double t_step = 1e-3;
    const double b_step = 1e-4 * (1 - fabs(place)) * (1 - fabs(place));
    static const int sides[] = {-1, 1, 0};
    double of_a[3];
    double of_q[3];
    for (size_t i = 0; i < 3; i++) {
        if (!prepared_log_determinant(fit->sample.map, fit->t + sides[i] * t_step, DETERMINANT_FINE,
                                      &of_a[i], error) ||
            !cholesky_factor(whole, rho, rho * rho + sides[i] * b_step, error)) {
            return false;
        }
        of_q[i] = cholesky_log_determinant(whole);
    }
    const double first = (of_a[1] - of_a[0]) / (2 * t_step);
    const double second = (of_a[1] - 2 * of_a[2] + of_a[0]) / (t_step * t_step);
    const double trace = -first * stretch;
    *information = -(second + 2 * place * first) * stretch * stretch +
                   (of_q[1] - of_q[0]) / (2 * b_step) -
                   2 * trace * trace / (double)fit->sample.units;
    return true;
}

/* In a lag model the mean moves with rho by G X beta. What X cannot absorb of that
   is information. */
static void add_mean_information(const SpatialFit *fit, Cholesky *whole, const double *coefficients,
                                 double *scratch, RhoEffect *effect) {
    const Sample *const sample = &fit->sample;
    const size_t columns = fit->likelihood.columns;
    const double rho = fit->likelihood.rho;
    double *const mean = memset(scratch, 0, sample->units * sizeof(double));
    double *const lag = scratch + sample->units;
    dense_add_product(sample->basis, sample->units, columns, coefficients, 1, mean);
    weights_lag(&sample->map->transpose, mean, lag);
    dense_add_product(lag, sample->units, 1, &rho, -1, mean);
    cholesky_solve(whole, SOLVE_WHOLE, mean, 1);
    weights_lag(&sample->map->weights, mean, lag);
    for (size_t j = 0; j < columns; j++) {
        effect->slope[j] = -dense_dot(sample->basis + j * sample->units, lag, sample->units);
    }
    dense_add_product(sample->basis, sample->units, columns, effect->slope, 1, lag);
    effect->information += dense_dot(lag, lag, sample->units) * (double)sample->units / fit->sse;
}

static bool expected_effect(SpatialFit *fit, const double *coefficients, double *scratch,
                            RhoEffect *effect, Error *error) {
    const PreparedMap *const map = fit->sample.map;
    Cholesky *const whole =
        cholesky_of_precision(&map->weights, &map->transpose, NULL, map->weights.units, error);
    const bool ok = whole != NULL && trace_information(fit, whole, &effect->information, error);
    if (ok && fit->likelihood.lag) {
        add_mean_information(fit, whole, coefficients, scratch, effect);
    }
    cholesky_free(whole);
    return ok;
}

static bool residual_moran(SpatialFit *fit, double *scratch, double *moran, Error *error) {
    const Sample *const sample = &fit->sample;
    double *const residual = scratch + sample->units;
    if (!spatial_innovations(fit, scratch, residual, error)) {
        return false;
    }
    for (size_t h = 0; h < sample->holes; h++) {
        residual[sample->hole[h]] = NAN;
    }
    *moran = fit->likelihood.exact ? NAN : weights_moran(&sample->map->weights, residual);
    return true;
}

/* From coefficients on U to those on X. */
static void to_design(const SpatialFit *fit, double *coefficients) {
    dense_back_substitute(fit->sample.triangle, fit->likelihood.columns, fit->sample.rank,
                          coefficients);
}

/* Given rho, gamma has the covariance sigma2 (R'R)^-1: a sum over the columns of R^-1. */
static void variances_given_rho(const SpatialFit *fit, double sigma2, double *column,
                                double *variances) {
    const size_t columns = fit->likelihood.columns;
    for (size_t j = 0; j < columns; j++) {
        memset(column, 0, columns * sizeof *column);
        column[j] = 1;
        dense_back_substitute(fit->likelihood.triangle, columns, columns + 1, column);
        to_design(fit, column);
        for (size_t i = 0; i < columns; i++) {
            variances[i] += sigma2 * column[i] * column[i];
        }
    }
}

bool spatial_estimates(SpatialFit *fit, Estimates *estimates, Error *error) {
    Sample *const sample = &fit->sample;
    const size_t columns = fit->likelihood.columns;
    *estimates = (Estimates){.beta = ARENA_ARRAY(&sample->arena, double, columns),
                             .beta_error = ARENA_ARRAY(&sample->arena, double, columns),
                             .rho = prepared_rho(sample->map, fit->t),
                             .sigma2 = fit->sse / (double)sample->observed};
    RhoEffect effect = {.slope = ARENA_ARRAY(&sample->arena, double, columns)};
    double *const scratch = ARENA_ARRAY(&sample->arena, double, 2 * sample->units);
    if (sample->arena.failed) {
        return error_memory(error);
    }
    if (!coefficients_at(fit, fit->t, estimates->beta, error) ||
        !residual_moran(fit, scratch, &estimates->moran, error)) {
        return false;
    }
    variances_given_rho(
        fit, model_has_rho(fit->model) ? estimates->sigma2 : fit->sse / spatial_fit_freedom(fit),
        scratch, estimates->beta_error);
    if (fit->curvature > 0 && !(sample->holes == 0 && sample->units <= EXPECTED_INFORMATION_UNITS
                                    ? expected_effect(fit, estimates->beta, scratch, &effect, error)
                                    : observed_effect(fit, scratch, &effect, error))) {
        return false;
    }
    to_design(fit, estimates->beta);
    to_design(fit, effect.slope);
    const double rho_variance = effect.information > 0 ? 1 / effect.information : 0;
    estimates->rho_error = rho_variance > 0 ? sqrt(rho_variance) : NAN;
    for (size_t j = 0; j < columns; j++) {
        estimates->beta_error[j] =
            sqrt(estimates->beta_error[j] + rho_variance * effect.slope[j] * effect.slope[j]);
    }
    return true;
}
