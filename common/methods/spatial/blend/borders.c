#include "methods/spatial/blend/borders.h"

#include "stats/dense.h"

/* With no links, a unit's neighbours are this many of its nearest. */
enum { NEAREST = 4 };

/* It may end in NO_UNIT. */
static UnitList neighbors_of(const Blend *blend, size_t unit) {
    if (blend->input.geography.map == NULL) {
        const Stencils *const near = &blend->process.near.stencils;
        return (UnitList){near->source + unit * near->width, NEAREST};
    }
    const Weights *const weights = &blend->input.geography.map->weights;
    return (UnitList){weights->neighbor + weights->first[unit],
                      weights->first[unit + 1] - weights->first[unit]};
}

/* Of a plain regression; NAN in a hole. */
static bool find_residuals(Blend *blend, const double *y, double *residual, Error *error) {
    const Trend *const trend = &blend->trend;
    const size_t units = blend->input.outcome.units;
    double *const variance = residual;
    for (size_t i = 0; i < units; i++) {
        variance[i] = 1;
    }
    Coefficients plain;
    if (!trend_regress(trend, y, variance, units, &blend->arena, &plain, error)) {
        return false;
    }
    for (size_t i = 0; i < units; i++) {
        residual[i] = y[i] - dense_dot(trend->rows + i * trend->stride, plain.beta, plain.columns);
    }
    return true;
}

bool borders_variance(Blend *blend, const double *y, double *variance, Error *error) {
    const uint32_t *const state = blend->input.geography.states.first;
    const size_t units = blend->input.outcome.units;
    *variance = 0;
    if (state == NULL) {
        return true;
    }
    double *const residual = ARENA_ARRAY(&blend->arena, double, units);
    if (residual == NULL) {
        return error_memory(error);
    }
    if (!find_residuals(blend, y, residual, error)) {
        return false;
    }
    enum { WITHIN, ACROSS };
    double squares[2] = {0};
    double pairs[2] = {0};
    for (size_t i = 0; i < units; i++) {
        const UnitList others = neighbors_of(blend, i);
        for (size_t k = 0; k < others.count && others.index[k] != NO_UNIT; k++) {
            const double apart = residual[i] - residual[others.index[k]];
            const size_t kind = state[i] == state[others.index[k]] ? WITHIN : ACROSS;
            squares[kind] += isnan(apart) ? 0 : apart * apart / 2;
            pairs[kind] += !isnan(apart);
        }
    }
    if (pairs[ACROSS] > 0 && pairs[ACROSS] < pairs[WITHIN]) {
        *variance = fmax(squares[ACROSS] / pairs[ACROSS] - squares[WITHIN] / pairs[WITHIN], 0);
    }
    return true;
}
