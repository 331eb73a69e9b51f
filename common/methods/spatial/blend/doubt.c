#include "methods/spatial/blend/doubt.h"

#include <string.h>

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

static void take_fill(const Forecasts *forecasts, double *x, double *sd, double *errors) {
    for (size_t i = 0; i < forecasts->outcome->units; i++) {
        const Normal cavity = forecasts->cavity[i];
        const double miss = safe_scale_apply(&forecasts->outcome->scale, x[i]) - cavity.mean;
        errors[i] = miss / sqrt(cavity.variance);
        if (isnan(x[i])) {
            const Marginal marginal = forecasts_marginal(forecasts, i);
            x[i] = marginal_mean(&marginal);
            sd[i] = marginal_sd(&marginal);
        }
    }
}

static bool fill_column(const BlendInput *input, const Doubts *doubts, size_t k, Error *error) {
    const Covariates *const all = &input->covariates;
    const size_t start = doubts->column[k] * all->units;
    Arena scratch = {0};
    const BlendInput own = {
        .outcome = {.units = all->units,
                    .value = all->x + start,
                    .domain = domain_find(&(Observations){.values = all->x + start,
                                                          .count = all->units,
                                                          .name = all->names[doubts->column[k]]})},
        .covariates = complete_columns(all, doubts, &scratch),
        .geography = input->geography,
        .choose_form = true};
    Blend blend = {0};
    const bool ok = (!scratch.failed || error_memory(error)) && blend_fit(&own, &blend, error);
    if (ok) {
        take_fill(&blend.forecasts, all->x + start, all->sd + start,
                  doubts->errors + k * all->units);
    } else {
        error_prefix(error, "filling the covariate '%s'", all->names[doubts->column[k]]);
    }
    blend_free(&blend);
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
    if (doubts->count > 0) {
        covariates->sd = ARENA_ARRAY(arena, double, (covariates->columns * units));
        doubts->errors = ARENA_ARRAY(arena, double, (doubts->count * units));
    }
    bool ok = !arena->failed || error_memory(error);
    for (size_t k = 0; ok && k < doubts->count; k++) {
        ok = fill_column(input, doubts, k, error);
    }
    return ok;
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

void doubts_variance(const Doubts *doubts, const Covariates *covariates, const Process *process,
                     double *variance) {
    const size_t units = covariates->units;
    const double *const beta = process->straight.beta;
    const double *const spread = process->trend->spread;
    for (size_t k = 0; k < doubts->count; k++) {
        for (size_t l = 0; l < doubts->count; l++) {
            const size_t a = doubts->column[k];
            const size_t b = doubts->column[l];
            const double product =
                beta[a] / spread[a] * beta[b] / spread[b] *
                correlation(doubts->errors + k * units, doubts->errors + l * units, units);
            for (size_t i = 0; i < units; i++) {
                variance[i] +=
                    product * covariates->sd[a * units + i] * covariates->sd[b * units + i];
            }
        }
    }
    for (size_t i = 0; i < units; i++) {
        variance[i] = fmax(variance[i], 0);
    }
}
