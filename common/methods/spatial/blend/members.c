#include "methods/spatial/blend/members.h"

#include "methods/spatial/lag/leave_out.h"
#include "methods/spatial/lag/predict.h"
#include "methods/spatial/trend/forest.h"
#include "stats/dense.h"

enum { PRIOR_ROUNDS = 4, DIRECTIONS = 4 };

static double *on_mainland(Blend *blend, const double *values, size_t columns) {
    const Geography *const geography = &blend->input.geography;
    const size_t count = geography->mainland->weights.units;
    double *const some = ARENA_ARRAY(&blend->arena, double, (columns * count));
    for (size_t j = 0; some != NULL && j < columns; j++) {
        for (size_t i = 0; i < count; i++) {
            some[j * count + i] =
                values[j * blend->input.outcome.units + geography->mainland_units[i]];
        }
    }
    return some;
}

bool member_lag(Blend *blend, const double *y, bool hole_variances, Normal *cavity, Error *error) {
    const Geography *const geography = &blend->input.geography;
    const Covariates *const covariates = &blend->input.covariates;
    const size_t count = geography->mainland->weights.units;
    const Regressors regressors = {on_mainland(blend, y, 1),
                                   on_mainland(blend, covariates->x, covariates->columns),
                                   covariates->columns, covariates->constant, covariates->names};
    double *const mean = ARENA_ARRAY(&blend->arena, double, 5 * count);
    if (blend->arena.failed) {
        return error_memory(error);
    }
    double *const variance = mean + count;
    blend->lag_mean = variance + count;
    blend->lag_sd = blend->lag_mean + count;
    blend->lag_draw = blend->lag_sd + count;
    const Forecast forecast = {.mean = blend->lag_mean,
                               .half_width = hole_variances ? blend->lag_sd : NULL};
    if (!spatial_fit(geography->mainland, &regressors, MODEL_AICC, &blend->lag, error) ||
        !spatial_leave_out(&blend->lag, mean, variance, error) ||
        !spatial_predict(&blend->lag, PREDICT_CONDITIONAL, MATCHED_LEVEL, forecast, error)) {
        return false;
    }
    const double quantile = matched_limit(0);
    for (size_t h = 0; h < blend->lag.sample.holes; h++) {
        blend->lag_sd[h] /= quantile;
        mean[blend->lag.sample.hole[h]] = blend->lag_mean[h];
        variance[blend->lag.sample.hole[h]] = blend->lag_sd[h] * blend->lag_sd[h];
    }
    for (size_t i = 0; i < count; i++) {
        cavity[geography->mainland_units[i]] = (Normal){mean[i], variance[i]};
    }
    blend->has_lag = true;
    return true;
}

/* The straight fit to the errors of predictions that have the cavities' variances. */
static bool regress_errors(Blend *blend, const double *errors, const Normal *cavity,
                           Coefficients *straight, Error *error) {
    const size_t units = blend->input.outcome.units;
    double *const variance = ARENA_ARRAY(&blend->arena, double, units);
    if (blend->arena.failed) {
        return error_memory(error);
    }
    for (size_t i = 0; i < units; i++) {
        variance[i] = cavity[i].variance;
    }
    return trend_regress(&blend->trend, errors, variance, units, &blend->arena, straight, error);
}

bool errors_bend(Blend *blend, const double *y, const Normal *cavity, bool *bends, Error *error) {
    const Trend *const trend = &blend->trend;
    const size_t units = blend->input.outcome.units;
    if (trend->columns == trend->plain || blend->lag.likelihood.exact) {
        return true;
    }
    double *const errors = ARENA_ARRAY(&blend->arena, double, units);
    for (size_t i = 0; errors != NULL && i < units; i++) {
        errors[i] = y[i] - cavity[i].mean;
    }
    Coefficients straight;
    Coefficients bent;
    if (!regress_errors(blend, errors, cavity, &straight, error) ||
        !coefficients_create(trend->columns, &blend->arena, &bent, error) ||
        !coefficients_fit(trend, PRIOR_ROUNDS, &bent, error)) {
        return false;
    }
    *bends = coefficients_choose(&straight, &bent) == &bent;
    return true;
}

/* Trees cut along one feature at a time, so they get the two diagonals as well as the axes. */
static size_t list_features(const Blend *blend, float *values) {
    const Trend *const trend = &blend->trend;
    const size_t units = blend->input.outcome.units;
    size_t count = 0;
    for (size_t i = 0; i < units; i++) {
        const double *const at = blend->process.ground.places[i].at;
        const double directions[DIRECTIONS] = {at[0], at[1], at[0] + at[1], at[0] - at[1]};
        for (count = 0; count < DIRECTIONS; count++) {
            values[count * units + i] = (float)directions[count];
        }
        for (size_t j = 0; j < trend->plain; j++) {
            if (j != blend->input.covariates.constant) {
                values[count++ * units + i] = (float)trend->rows[i * trend->stride + j];
            }
        }
    }
    return count;
}

/* Trees flatten a straight line, and a regression on the draws would inherit that. So the plain
   regression of their errors is added back, shrunk by 1 - 1 / F, as far as it is no chance. Like
   the trees, it stays within what the observed units have. */
static bool restore_slopes(Blend *blend, double *prediction, double *errors, Error *error) {
    const Trend *const trend = &blend->trend;
    const Normal *const cavity = blend->process.cavity;
    const size_t units = blend->input.outcome.units;
    Coefficients lost;
    if (!regress_errors(blend, errors, cavity, &lost, error)) {
        return false;
    }
    Range span = {INFINITY, -INFINITY};
    double explained = 0;
    double left = 0;
    double freedom = -(double)lost.columns;
    for (size_t i = 0; i < units; i++) {
        if (!isnan(errors[i])) {
            const double line = dense_dot(trend->rows + i * trend->stride, lost.beta, lost.columns);
            const double miss = errors[i] - line;
            range_extend(&span, line);
            explained += line * line / cavity[i].variance;
            left += miss * miss / cavity[i].variance;
            freedom++;
        }
    }
    const double kept = 1 - (left / freedom) / (explained / (double)lost.columns);
    for (size_t i = 0; kept > 0 && i < units; i++) {
        const double line = dense_dot(trend->rows + i * trend->stride, lost.beta, lost.columns);
        prediction[i] += kept * range_clamp(span, line);
        errors[i] -= kept * range_clamp(span, line);
    }
    return true;
}

bool member_forest(Blend *blend, double *prediction, double *kriged, Error *error) {
    const Process *const process = &blend->process;
    const size_t units = blend->input.outcome.units;
    float *const values =
        ARENA_ARRAY(&blend->arena, float, ((blend->trend.plain + DIRECTIONS) * units));
    double *const errors = ARENA_ARRAY(&blend->arena, double, units);
    if (blend->arena.failed) {
        return error_memory(error);
    }
    const Features features = {units, list_features(blend, values), values};
    if (!forest_predict(&features, process->sites.value, prediction, error)) {
        return false;
    }
    for (size_t i = 0; i < units; i++) {
        errors[i] = process->sites.value[i] - prediction[i];
    }
    if (blend->trend.plain > 1 && !restore_slopes(blend, prediction, errors, error)) {
        return false;
    }
    for (size_t i = 0; i < units; i++) {
        kriged[i] = prediction[i] + kriging_predict(&process->near, i, errors);
    }
    return true;
}
