/* The observed rows have the precision P = Q_oo - Q_om Q_mm^-1 Q_mo, and a row's error given the
   others is (A'e)_i / P_ii. Only the diagonal of Q_mm is used for P_ii. */
#include "methods/spatial/lag/leave_out.h"

#include "stats/dense.h"

#include <string.h>

bool spatial_innovations(SpatialFit *fit, double *scratch, double *innovations, Error *error) {
    const Likelihood *const likelihood = &fit->likelihood;
    const Sample *const sample = &fit->sample;
    memcpy(innovations, sample->y, sample->units * sizeof(double));
    memset(scratch, 0, sample->units * sizeof(double));
    if (!spatial_fit_move(fit, fit->t, error)) {
        return false;
    }
    likelihood_holes(likelihood, likelihood->gamma, scratch);
    for (size_t h = 0; h < sample->holes; h++) {
        innovations[sample->hole[h]] = scratch[h];
    }
    if (likelihood->lag) {
        weights_lag(&sample->map->weights, innovations, scratch);
        dense_add_scaled(scratch, sample->units, -likelihood->rho, innovations);
    }
    likelihood_coefficients(likelihood, likelihood->gamma, scratch);
    dense_add_product(sample->basis, sample->units, likelihood->columns, scratch, -1, innovations);
    if (!likelihood->lag) {
        weights_lag(&sample->map->weights, innovations, scratch);
        dense_add_scaled(scratch, sample->units, -likelihood->rho, innovations);
    }
    return true;
}

/* column += scale A'[, row] */
static void add_row(const Weights *weights, double rho, size_t row, double scale, double *column) {
    column[row] += scale;
    for (size_t p = weights->first[row]; p < weights->first[row + 1]; p++) {
        column[weights->neighbor[p]] -= scale * rho * weights->weight[p];
    }
}

static void take_row(const Weights *weights, size_t row, double scale, double *column,
                     double *precision) {
    for (size_t p = weights->first[row]; p <= weights->first[row + 1]; p++) {
        const size_t unit = p < weights->first[row + 1] ? weights->neighbor[p] : row;
        precision[unit] -= scale * column[unit] * column[unit];
        column[unit] = 0;
    }
}

/* `column` starts and ends as zeros. */
static void discount_hole(const PreparedMap *map, double rho, size_t hole, double *column,
                          double *precision) {
    const Weights *const in = &map->transpose;
    add_row(&map->weights, rho, hole, 1, column);
    for (size_t p = in->first[hole]; p < in->first[hole + 1]; p++) {
        add_row(&map->weights, rho, in->neighbor[p], -rho * in->weight[p], column);
    }
    const double scale = 1 / column[hole];
    take_row(&map->weights, hole, scale, column, precision);
    for (size_t p = in->first[hole]; p < in->first[hole + 1]; p++) {
        take_row(&map->weights, in->neighbor[p], scale, column, precision);
    }
}

bool spatial_leave_out(SpatialFit *fit, double *mean, double *variance, Error *error) {
    const Sample *const sample = &fit->sample;
    const Weights *const in = &sample->map->transpose;
    double *const column = ARENA_ARRAY(&fit->sample.arena, double, 3 * sample->units);
    if (column == NULL) {
        return error_memory(error);
    }
    double *const precision = column + sample->units;
    double *const innovations = precision + sample->units;
    if (!spatial_innovations(fit, precision, innovations, error)) {
        return false;
    }
    const double rho = fit->likelihood.rho;
    for (size_t i = 0; i < sample->units; i++) {
        const double *const weight = in->weight + in->first[i];
        precision[i] = 1 + rho * rho * dense_dot(weight, weight, in->first[i + 1] - in->first[i]);
    }
    for (size_t h = 0; h < sample->holes; h++) {
        discount_hole(sample->map, rho, sample->hole[h], column, precision);
    }
    /* The mean leverage stands in for each row's own. */
    const double inflation = (double)sample->observed / spatial_fit_freedom(fit);
    const double sigma2 = fit->sse / spatial_fit_freedom(fit);
    const double least_precision = 0.05;
    for (size_t i = 0; i < sample->units; i++) {
        if (!isnan(sample->y[i])) {
            const double own = precision[i] > least_precision ? precision[i] : least_precision;
            const double score = innovations[i] - rho * weights_lag_at(in, innovations, i);
            mean[i] = sample->y[i] - inflation * score / own;
            variance[i] = inflation * sigma2 / own;
        }
    }
    return true;
}
