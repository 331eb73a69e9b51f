#include "methods/spatial/blend/doubt.h"

#include "stats/dense.h"

#include <string.h>

/* Of an error's variance. Correlations that were measured on different units need not fit
   together, and two covariates may be all but the same. */
static const double LEAST_SHARE = 0.01;

static bool has_hole(const double *x, size_t units) {
    bool any = false;
    for (size_t i = 0; i < units; i++) {
        any |= isnan(x[i]) != 0;
    }
    return any;
}

/* A constant, and the columns that had no hole. */
static Covariates complete_columns(const Covariates *all, const Doubts *doubts, Arena *arena) {
    const size_t units = all->units;
    Covariates some = {units, 1, ARENA_ARRAY(arena, double, ((all->columns + 1) * units)), 0,
                       ARENA_ARRAY(arena, const char *, all->columns + 1)};
    for (size_t i = 0; !arena->failed && i < units; i++) {
        some.x[i] = 1;
        some.names[0] = "_cons";
    }
    for (size_t j = 0, k = 0; !arena->failed && j < all->columns; j++) {
        if (k < doubts->count && doubts->column[k] == j) {
            k++;
        } else if (j != all->constant && all->constant != NO_CONSTANT) {
            memcpy(some.x + some.columns * units, all->x + j * units, units * sizeof(double));
            some.names[some.columns++] = all->names[j];
        }
    }
    return some;
}

/* From the map and the complete columns. */
static bool fit_column(const BlendInput *input, const Doubts *doubts, size_t k, Arena *arena,
                       Blend *blend, Error *error) {
    const Covariates *const all = &input->covariates;
    const char *const name = all->names[doubts->column[k]];
    const double *const x = all->x + doubts->column[k] * all->units;
    const BlendInput own = {.outcome = {.units = all->units,
                                        .value = x,
                                        .domain = domain_find(&(Observations){
                                            .values = x, .count = all->units, .name = name})},
                            .covariates = complete_columns(all, doubts, arena),
                            .geography = input->geography,
                            .choose_form = true};
    if (!(!arena->failed || error_memory(error)) || !blend_fit(&own, blend, error)) {
        error_prefix(error, "filling the covariate '%s'", name);
        return false;
    }
    for (size_t i = 0; i < all->units; i++) {
        const Normal cavity = blend->forecasts.cavity[i];
        const double miss = safe_scale_apply(&blend->input.outcome.scale, x[i]) - cavity.mean;
        doubts->errors[k * all->units + i] = miss / sqrt(cavity.variance);
    }
    return true;
}

static double correlation(const double *a, const double *b, size_t units) {
    double sums[3] = {0};
    for (size_t i = 0; i < units; i++) {
        if (isfinite(a[i] + b[i])) {
            sums[0] += a[i] * a[i];
            sums[1] += a[i] * b[i];
            sums[2] += b[i] * b[i];
        }
    }
    return sums[1] != 0 ? sums[1] / sqrt(sums[0] * sums[2]) : 0;
}

/* Conditions a unit's errors, as jointly normal, on each that it has in turn. Without this, what
   one covariate tells of another's hole would go to its own slope. False if it has no hole. */
static bool condition(const Doubts *doubts, size_t units, size_t unit) {
    const size_t count = doubts->count;
    double *const covariance = doubts->covariance;
    bool lacks = false;
    for (size_t k = 0; k < count; k++) {
        lacks |= isnan(doubts->errors[k * units + unit]) != 0;
        doubts->mean[k] = 0;
    }
    memcpy(covariance, doubts->correlation, count * count * sizeof *covariance);
    for (size_t seen = 0; lacks && seen < count; seen++) {
        const double *const with_seen = covariance + seen * count;
        const double miss = doubts->errors[seen * units + unit] - doubts->mean[seen];
        for (size_t k = 0; isfinite(miss) && with_seen[seen] > LEAST_SHARE && k < count; k++) {
            if (k != seen) {
                const double slope = with_seen[k] / with_seen[seen];
                doubts->mean[k] += slope * miss;
                dense_add_scaled(with_seen, count, -slope, covariance + k * count);
            }
        }
    }
    for (size_t k = 0; k < count; k++) {
        covariance[k * count + k] = fmax(covariance[k * count + k], LEAST_SHARE);
    }
    return lacks;
}

static void fill_unit(const Doubts *doubts, const Blend *blends, size_t unit,
                      const Covariates *covariates) {
    for (size_t k = 0; k < doubts->count; k++) {
        const size_t cell = doubts->column[k] * covariates->units + unit;
        if (isnan(covariates->x[cell])) {
            Normal *const cavity = &blends[k].forecasts.cavity[unit];
            cavity->mean += doubts->mean[k] * sqrt(cavity->variance);
            cavity->variance *= doubts->covariance[k * doubts->count + k];
            const Marginal marginal = forecasts_marginal(&blends[k].forecasts, unit);
            covariates->x[cell] = marginal_mean(&marginal);
            covariates->sd[cell] = marginal_sd(&marginal);
        }
    }
}

static bool fill_columns(const BlendInput *input, const Doubts *doubts, Error *error) {
    const size_t units = input->covariates.units;
    const size_t count = doubts->count;
    Arena scratch = {0};
    Blend *const blends = ARENA_ARRAY(&scratch, Blend, count);
    bool ok = blends != NULL || error_memory(error);
    for (size_t k = 0; ok && k < count; k++) {
        ok = fit_column(input, doubts, k, &scratch, &blends[k], error);
    }
    for (size_t k = 0; ok && k < count * count; k++) {
        doubts->correlation[k] = k / count == k % count
                                     ? 1
                                     : correlation(doubts->errors + k / count * units,
                                                   doubts->errors + k % count * units, units);
    }
    for (size_t i = 0; ok && i < units; i++) {
        if (condition(doubts, units, i)) {
            fill_unit(doubts, blends, i, &input->covariates);
        }
    }
    for (size_t k = 0; blends != NULL && k < count; k++) {
        blend_free(&blends[k]);
    }
    arena_free(&scratch);
    return ok;
}

bool doubts_fill(BlendInput *input, Arena *arena, Doubts *doubts, Error *error) {
    Covariates *const covariates = &input->covariates;
    const size_t units = covariates->units;
    *doubts = (Doubts){.column = ARENA_ARRAY(arena, size_t, covariates->columns)};
    for (size_t j = 0; !arena->failed && j < covariates->columns; j++) {
        doubts->column[doubts->count] = j;
        doubts->count += has_hole(covariates->x + j * units, units);
    }
    const size_t count = doubts->count;
    if (count > 0) {
        covariates->sd = ARENA_ARRAY(arena, double, (covariates->columns * units));
        doubts->errors = ARENA_ARRAY(arena, double, (count * units));
        doubts->correlation = ARENA_ARRAY(arena, double, (count * count));
        doubts->mean = ARENA_ARRAY(arena, double, count);
        doubts->covariance = ARENA_ARRAY(arena, double, (count * count));
    }
    return (!arena->failed || error_memory(error)) &&
           (count == 0 || fill_columns(input, doubts, error));
}

void doubts_variance(const Doubts *doubts, const Covariates *covariates, const Process *process,
                     double *variance) {
    const size_t units = covariates->units;
    const size_t count = doubts->count;
    /* What each standard error adds to the latent value. It takes the place of their means. */
    double *const effect = doubts->mean;
    for (size_t i = 0; i < units; i++) {
        if (!condition(doubts, units, i)) {
            continue;
        }
        for (size_t k = 0; k < count; k++) {
            const size_t j = doubts->column[k];
            effect[k] = process->straight.beta[j] / process->trend->spread[j] *
                        covariates->sd[j * units + i] / sqrt(doubts->covariance[k * count + k]);
        }
        for (size_t k = 0; k < count; k++) {
            variance[i] += effect[k] * dense_dot(doubts->covariance + k * count, effect, count);
        }
        variance[i] = fmax(variance[i], 0);
    }
}
