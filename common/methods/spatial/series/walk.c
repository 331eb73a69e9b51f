#include "methods/spatial/series/walk.h"

#include "base/text.h"
#include "stats/dense.h"
#include "stats/elementary.h"

#include <string.h>

enum { SCALE_ROUNDS = 2 };

/* The nugget's share of a step's variance is one of these, the first unless another adds this much
   to the log-likelihood. */
static const double NOISE_SHARES[] = {1e-9, 0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95, 0.99};
static const double EVIDENCE = 2;
/* Real series jump, so one-step errors are weighed as Student's with these degrees of freedom. */
static const double FREEDOM = 4;
/* At 0.5, maps of a few series added 0.5% to the RMSE on refugee masks. */
static const double SIGNAL_PRIOR_SD = 0.2;
static const double LEAST_SCALE = 1e-12;

double walk_nugget(const Series *series, size_t unit, size_t cell) {
    return series->nugget * series->size[unit] * series->imprecision[cell];
}

static void set_variances(Series *series, double share, double scale) {
    series->step = scale * (1 - share);
    series->nugget = scale * share / 2;
    for (size_t unit = 0; unit < series->line.units; unit++) {
        for (size_t cell = series->line.first[unit];
             series->seen[unit] && cell < series->line.first[unit + 1]; cell++) {
            series->noise[cell] = isnan(series->sites.value[cell])
                                      ? INFINITY
                                      : walk_nugget(series, unit, cell) + series->sites.noise[cell];
        }
    }
}

static void filter_all(const Series *series, const double *values, Normal *level) {
    for (size_t unit = 0; unit < series->line.units; unit++) {
        const Track track = series_track(series, unit);
        const size_t first = series->line.first[unit];
        if (series->seen[unit]) {
            track_filter(&track, values + first, level + first);
        }
    }
}

typedef struct {
    double height; /* the log-likelihood */
    double factor; /* by which the variances should change */
} Verdict;

/* Exact values are judged by Laplace's likelihood, so that a few jumps do not pass for noise. With
   sites it is the normal one, in which a cell counts as far as its variance is not its site's. */
static Verdict judge(const Series *series, const double *values, Normal *level) {
    filter_all(series, values, level);
    const bool exact = !series->sites.approximate;
    double height = 0;
    double score = 0;
    double information = 0;
    for (size_t unit = 0; unit < series->line.units; unit++) {
        bool started = false;
        for (size_t cell = series->line.first[unit];
             series->seen[unit] && cell < series->line.first[unit + 1]; cell++) {
            if (isfinite(series->noise[cell]) && started) {
                const double variance = level[cell].variance + series->noise[cell];
                const double miss = values[cell] - level[cell].mean;
                const double own = 1 - series->sites.noise[cell] / variance;
                const double squared = miss * miss / variance;
                const double size = exact ? sqrt(2 * squared) : squared;
                height -= math_log(variance) / 2 + (exact ? size : size / 2);
                score += own * own * size;
                information += own * own;
            }
            started = started || isfinite(series->noise[cell]);
        }
    }
    const double ratio = information > 0 ? score / information : 1;
    return (Verdict){height, exact ? ratio * ratio : ratio};
}

void walk_fit(Series *series, const double *values, Normal *level) {
    double scale = series->step + 2 * series->nugget;
    double best_scale = scale;
    double best_share = NOISE_SHARES[0];
    double highest = -INFINITY;
    for (size_t k = 0; k < COUNT_OF(NOISE_SHARES); k++) {
        double height = 0;
        for (int round = 0; round < SCALE_ROUNDS; round++) {
            set_variances(series, NOISE_SHARES[k], scale);
            const Verdict verdict = judge(series, values, level);
            height = verdict.height - (k > 0 ? EVIDENCE : 0);
            scale = fmax(scale * verdict.factor, LEAST_SCALE);
        }
        if (height > highest) {
            highest = height;
            best_share = NOISE_SHARES[k];
            best_scale = scale;
        }
    }
    set_variances(series, best_share, best_scale);
}

/* Each column's one-step errors, times the root of their weights. */
static void whiten(const Series *series, const double *values, const double *root_weight,
                   Normal *level, double *white) {
    filter_all(series, values, level);
    for (size_t cell = 0; cell < series->line.first[series->line.units]; cell++) {
        white[cell] =
            root_weight[cell] > 0 ? root_weight[cell] * (values[cell] - level[cell].mean) : 0;
    }
}

static void find_weights(const Series *series, const double *residual, Normal *level,
                         double *root_weight) {
    filter_all(series, residual, level);
    for (size_t cell = 0; cell < series->line.first[series->line.units]; cell++) {
        const double variance = level[cell].variance + series->noise[cell];
        const double miss = residual[cell] - level[cell].mean;
        root_weight[cell] =
            isfinite(variance) ? sqrt((FREEDOM + 1) / (FREEDOM * variance + miss * miss)) : 0;
    }
}

/* A covariate that never moves within a unit gets no weight, and no standard error. */
static bool solve(Series *series, const double *white, double *gram) {
    const size_t cells = series->line.first[series->line.units];
    const size_t size = series->columns;
    for (size_t j = 0; j < size; j++) {
        for (size_t i = 0; i <= j; i++) {
            gram[j * size + i] = dense_dot(white + i * cells, white + j * cells, cells);
        }
        series->beta[j] = dense_dot(white + j * cells, white + size * cells, cells);
        double *const diagonal = &gram[j * size + j];
        series->beta_error[j] = *diagonal > 0 ? 1 : NAN;
        *diagonal += j < SIGNALS || *diagonal == 0 ? 1 / (SIGNAL_PRIOR_SD * SIGNAL_PRIOR_SD)
                                                   : 1e-9 * *diagonal;
    }
    if (!dense_cholesky(gram, size)) {
        return false;
    }
    dense_cholesky_solve(gram, size, series->beta);
    dense_cholesky_invert(gram, size);
    for (size_t j = 0; j < size; j++) {
        series->beta_error[j] *= sqrt(gram[j * size + j]);
    }
    return true;
}

bool walk_regress(Series *series, Normal *level, double *residual, Error *error) {
    const size_t cells = series->line.first[series->line.units];
    const size_t size = series->columns;
    Arena scratch = {0};
    double *const root_weight = ARENA_ARRAY(&scratch, double, cells);
    double *const white = ARENA_ARRAY(&scratch, double, ((size + 1) * cells));
    double *const gram = ARENA_ARRAY(&scratch, double, (size * size));
    bool ok = !scratch.failed || error_memory(error);
    if (ok) {
        /* The levels absorb whatever is constant, so only movements count. */
        const Normal start = series->start;
        series->start = (Normal){0, INFINITY};
        find_weights(series, residual, level, root_weight);
        for (size_t j = 0; j <= size; j++) {
            whiten(series, j < size ? series->x + j * cells : series->sites.value, root_weight,
                   level, white + j * cells);
        }
        series->start = start;
        ok = solve(series, white, gram) ||
             error_set(error, "the values are too large to be squared; rescale them");
    }
    memcpy(residual, series->sites.value, cells * sizeof *residual);
    dense_add_product(series->x, cells, size, series->beta, -1, residual);
    arena_free(&scratch);
    return ok;
}
