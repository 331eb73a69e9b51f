/* A unit with no value in any period has no series to start from. Its mean over time is a hole in
   a map of the other units' means. */
#include "methods/spatial/series/parts.h"

#include "stats/dense.h"

/* NAN for a unit with no value. */
static void find_means(const Timeline *line, const double *values, double *means) {
    for (size_t unit = 0; unit < line->units; unit++) {
        double sum = 0;
        double count = 0;
        for (size_t cell = line->first[unit]; cell < line->first[unit + 1]; cell++) {
            sum += isnan(values[cell]) ? 0 : values[cell];
            count += !isnan(values[cell]);
        }
        means[unit] = sum / count;
    }
}

/* The part of each cell that its regressors explain, about its unit's mean. */
static void find_movement(const Series *series, double *movement, double *means) {
    const Timeline *const line = &series->line;
    dense_add_product(series->x, line->first[line->units], series->columns, series->beta, 1,
                      movement);
    find_means(line, movement, means);
    for (size_t unit = 0; unit < line->units; unit++) {
        for (size_t cell = line->first[unit]; cell < line->first[unit + 1]; cell++) {
            movement[cell] -= means[unit];
        }
    }
}

/* A dummy of a period is the same in each unit's mean, and is left out. */
static void average_covariates(const Series *series, Covariates *means) {
    const Covariates *const all = &series->input.covariates;
    for (size_t j = 0; j < all->columns; j++) {
        double *const mean = means->x + means->columns * means->units;
        find_means(&series->line, all->x + j * all->units, mean);
        bool varies = j == all->constant;
        for (size_t unit = 0; unit < means->units; unit++) {
            varies = varies || !(fabs(mean[unit] - mean[0]) <= 1e-12 * fabs(mean[0]));
        }
        means->names[means->columns] = all->names[j];
        means->columns += varies;
    }
}

/* Of the seen cells, less their movement, about their units' means. */
static double variance_within(const Series *series, const double *steady, const double *means) {
    double squares = 0;
    double count = 0;
    for (size_t unit = 0; unit < series->line.units; unit++) {
        for (size_t cell = series->line.first[unit]; cell < series->line.first[unit + 1]; cell++) {
            if (!isnan(steady[cell])) {
                const double miss = steady[cell] - means[unit];
                squares += miss * miss;
                count++;
            }
        }
    }
    return squares / count;
}

/* One more unit passes the largest of n with a chance of 1 / (n + 1). Where that is less than an
   interval leaves out, and nothing marks it as larger, its tail ends at the scale's knee. */
static double find_end(const Series *series, const double *means) {
    double seen = 0;
    for (size_t unit = 0; unit < series->line.units; unit++) {
        seen += !isnan(means[unit]);
    }
    const bool alike =
        series->input.covariates.columns <= 1 && series->input.outcome.offset == NULL;
    return alike && 1 / (seen + 1) <= (1 - MATCHED_LEVEL) / 2
               ? series->input.outcome.scale.latent_knee
               : INFINITY;
}

bool unseen_fill(Series *series, const double *latent, Error *error) {
    const Timeline *const line = &series->line;
    const Covariates *const covariates = &series->input.covariates;
    const size_t cells = line->first[line->units];
    double *const movement = ARENA_ARRAY(&series->arena, double, cells);
    double *const steady = ARENA_ARRAY(&series->arena, double, cells);
    double *const means = ARENA_ARRAY(&series->arena, double, line->units);
    BlendInput input = {
        .outcome = {.units = line->units, .value = means, .domain = {KIND_REAL, RANGE_ALL}},
        .covariates = {line->units, 0,
                       ARENA_ARRAY(&series->arena, double, (covariates->columns * line->units)),
                       covariates->constant,
                       ARENA_ARRAY(&series->arena, const char *, covariates->columns)},
        .geography = series->input.geography};
    if (series->arena.failed) {
        return error_memory(error);
    }
    find_movement(series, movement, means);
    for (size_t cell = 0; cell < cells; cell++) {
        steady[cell] = latent[cell] - movement[cell];
    }
    find_means(line, steady, means);
    average_covariates(series, &input.covariates);
    series->has_levels = true;
    if (!blend_fit(&input, &series->levels, error)) {
        error_prefix(error, "filling the units that have no value in any period");
        return false;
    }
    const double within = variance_within(series, steady, means);
    /* Heavy tails were measured on steps, and tell nothing of a level. */
    const Shape shape = {.lean = 1, .end = find_end(series, means)};
    for (size_t unit = 0; unit < line->units; unit++) {
        const Marginal level = forecasts_marginal(&series->levels.forecasts, unit);
        const double sd = isnan(means[unit]) ? marginal_sd(&level) : 0;
        for (size_t cell = line->first[unit]; isnan(means[unit]) && cell < line->first[unit + 1];
             cell++) {
            const double variance = sd * sd + within;
            series->forecasts.cavity[cell] = (Normal){level.latent.mean + movement[cell], variance};
            series->forecasts.shape[cell] = shape;
            series->shared[cell] = variance > 0 ? sd * sd / variance : 0;
        }
    }
    return true;
}
