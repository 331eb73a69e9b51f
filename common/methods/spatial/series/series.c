#include "methods/spatial/series/walk.h"

#include "stats/dense.h"

#include <string.h>

enum { EXACT_ROUNDS = 2, SITE_ROUNDS = 8 };
/* A unit's size is drawn towards the map's, as if by this many more steps. */
static const double PRIOR_STEPS = 6;

/* All by cell. */
typedef struct {
    Series *series;
    size_t cells;
    Normal *level;
    double *residual;
    double *latent;
    double *alone; /* the variance from its own series alone */
} Fitting;

static void find_seen(const Series *series) {
    for (size_t unit = 0; unit < series->line.units; unit++) {
        for (size_t cell = series->line.first[unit]; cell < series->line.first[unit + 1]; cell++) {
            series->seen[unit] |= !isnan(series->sites.value[cell]);
            series->noise[cell] = INFINITY;
        }
    }
}

/* Units that differ in their sites' noise, or in their precision, have one size. */
double series_size(const Series *series, StepSum steps) {
    if (series->sites.approximate || series->input.outcome.precision != NULL) {
        return series->typical;
    }
    return (steps.squares + PRIOR_STEPS * series->typical) / (steps.count + PRIOR_STEPS);
}

static void find_sizes(Series *series) {
    const Timeline *const line = &series->line;
    const double borrowed = line->usual_step > 0 ? BORROWED_STEPS : 0;
    StepSum all = {0, borrowed};
    for (size_t unit = 0; unit < line->units; unit++) {
        const StepSum own =
            timeline_steps(line, series->sites.value, line->first[unit], line->first[unit + 1]);
        all = (StepSum){all.squares + own.squares, all.count + own.count};
    }
    series->still = all.squares == 0;
    all.squares += borrowed * line->usual_step;
    series->typical = all.squares > 0 ? all.squares / all.count : 1;
    for (size_t unit = 0; unit < line->units; unit++) {
        series->size[unit] =
            series_size(series, timeline_steps(line, series->sites.value, line->first[unit],
                                               line->first[unit + 1]));
    }
}

/* Each counts from its unit's first period, so that one that never moves is exactly 0. So is one
   that a unit never has. */
static bool take_covariates(const Fitting *fitting, Error *error) {
    const Series *const series = fitting->series;
    const Covariates *const covariates = &series->input.covariates;
    const size_t cells = fitting->cells;
    for (size_t j = 0; j < covariates->columns; j++) {
        double *const x = series->x + (SIGNALS + j) * cells;
        double *const given = covariates->x + j * cells;
        bool holes = false;
        for (size_t cell = 0; cell < cells; cell++) {
            holes |= isnan(given[cell]) != 0;
        }
        if (holes && !timeline_interpolate(&series->line, given,
                                           series->x_variance + (SIGNALS + j) * cells, error)) {
            return false;
        }
        for (size_t unit = 0; unit < series->line.units; unit++) {
            const size_t first = series->line.first[unit];
            for (size_t cell = first; cell < series->line.first[unit + 1]; cell++) {
                x[cell] = isnan(given[cell]) ? 0 : given[cell] - given[first];
            }
        }
    }
    return true;
}

static bool start(Fitting *fitting, Error *error) {
    Series *const series = fitting->series;
    Arena *const arena = &series->arena;
    const size_t cells = fitting->cells;
    series->columns = SIGNALS + series->input.covariates.columns;
    series->seen = ARENA_ARRAY(arena, bool, series->line.units);
    series->size = ARENA_ARRAY(arena, double, series->line.units);
    series->noise = ARENA_ARRAY(arena, double, cells);
    series->imprecision = ARENA_ARRAY(arena, double, cells);
    series->x = ARENA_ARRAY(arena, double, (series->columns * cells));
    series->x_variance = ARENA_ARRAY(arena, double, (series->columns * cells));
    series->beta = ARENA_ARRAY(arena, double, series->columns);
    series->beta_error = ARENA_ARRAY(arena, double, series->columns);
    series->unseen = ARENA_ARRAY(arena, double, cells);
    series->shared = ARENA_ARRAY(arena, double, cells);
    series->scratch =
        ARENA_ARRAY(arena, double, 3 * cells + series->line.periods + series->line.units);
    series->forecasts.cavity = ARENA_ARRAY(arena, Normal, cells);
    series->forecasts.shape = ARENA_ARRAY(arena, Shape, cells);
    fitting->level = ARENA_ARRAY(arena, Normal, cells);
    fitting->residual = ARENA_ARRAY(arena, double, cells);
    fitting->latent = ARENA_ARRAY(arena, double, cells);
    fitting->alone = ARENA_ARRAY(arena, double, cells);
    outcome_set_form(&series->input.outcome, series->input.outcome.scale.form.form);
    /* A count that falls far enough is 0. Cutting its tail off instead would raise its median. */
    if (series->input.outcome.domain.kind == KIND_COUNT) {
        series->input.outcome.reached.least = 0;
    }
    if (!sites_create(&series->input.outcome, arena, &series->sites, error)) {
        return false;
    }
    outcome_imprecision(&series->input.outcome, series->imprecision);
    find_seen(series);
    find_sizes(series);
    return take_covariates(fitting, error);
}

/* A series of zeros, or of ranges, would sink for ever without a prior on its level. */
static Normal prior_of_levels(const Series *series, const double *values, size_t cells) {
    if (!series->sites.approximate) {
        return (Normal){0, INFINITY};
    }
    Normal moments = normal_of(values, cells);
    moments.variance += series->typical;
    return moments;
}

/* Fits the walk to the residuals, and finds each cell's cavity and its latent value given all. */
static void smooth(const Fitting *fitting) {
    Series *const series = fitting->series;
    series->start = prior_of_levels(series, fitting->residual, fitting->cells);
    walk_fit(series, fitting->residual, fitting->level);
    Normal *const cavity = series->forecasts.cavity;
    memset(fitting->latent, 0, fitting->cells * sizeof(double));
    dense_add_product(series->x, fitting->cells, series->columns, series->beta, 1, fitting->latent);
    for (size_t unit = 0; unit < series->line.units; unit++) {
        const size_t first = series->line.first[unit];
        const Track track = series_track(series, unit);
        track_leave_out(&track, fitting->residual + first, cavity + first);
        for (size_t cell = first; cell < first + track.count; cell++) {
            cavity[cell].mean += fitting->latent[cell];
            cavity[cell].variance += walk_nugget(series, unit, cell);
            const double site = series->sites.value[cell];
            const double noise = series->sites.noise[cell];
            const double kept = noise > 0 ? noise / (noise + cavity[cell].variance) : 0;
            fitting->latent[cell] =
                isnan(site) ? cavity[cell].mean : site + kept * (cavity[cell].mean - site);
        }
    }
}

static void update_sites(const Fitting *fitting) {
    const Series *const series = fitting->series;
    for (size_t cell = 0; series->sites.approximate && cell < fitting->cells; cell++) {
        const double before = series->sites.value[cell];
        site_update(&series->input.outcome, cell, series->forecasts.cavity[cell], &series->sites);
        fitting->residual[cell] += series->sites.value[cell] - before;
    }
}

/* Where the neighbours are missing too, so is what they would have explained. */
static void widen(const Fitting *fitting) {
    const Series *const series = fitting->series;
    for (size_t cell = 0; cell < fitting->cells; cell++) {
        Normal *const cavity = &series->forecasts.cavity[cell];
        const double explained = fitting->alone[cell] - cavity->variance;
        const double lost = explained > 0 ? explained * series->unseen[cell] : 0;
        cavity->variance += lost;
        for (size_t j = SIGNALS; j < series->columns; j++) {
            cavity->variance +=
                series->beta[j] * series->beta[j] * series->x_variance[j * fitting->cells + cell];
        }
        series->shared[cell] = lost / cavity->variance;
    }
}

static bool finish(const Fitting *fitting, Error *error) {
    Series *const series = fitting->series;
    widen(fitting);
    if (!series->sites.approximate && !horizons_calibrate(series, fitting->residual, error)) {
        return false;
    }
    const double tails = series->forecasts.tails;
    for (size_t cell = 0; cell < fitting->cells; cell++) {
        series->forecasts.shape[cell] = (Shape){{tails, tails}, 1, INFINITY};
    }
    if (series->line.reach != NULL) {
        reach_apply(series);
    }
    if (series->still) {
        forecasts_unsettle(&series->forecasts);
    }
    forecasts_restrain(&series->forecasts, &series->sites);
    size_t unseen = 0;
    for (size_t unit = 0; unit < series->line.units; unit++) {
        const bool seen = series->seen[unit];
        unseen += !seen;
        for (size_t cell = series->line.first[unit]; !seen && cell < series->line.first[unit + 1];
             cell++) {
            series->forecasts.cavity[cell].mean = fitting->latent[cell] = NAN;
        }
    }
    return unseen == 0 || !series->line.fills_unseen || unseen_fill(series, fitting->latent, error);
}

bool series_fit(const BlendInput *input, const Timeline *line, Series *series, Error *error) {
    *series = (Series){.input = *input, .line = *line, .step = 1};
    series->forecasts = (Forecasts){.outcome = &series->input.outcome,
                                    .median = input->outcome.family == FAMILY_GAUSSIAN,
                                    .draw = series_draw,
                                    .model = series};
    Fitting fitting = {series, input->outcome.units};
    if (!start(&fitting, error)) {
        return false;
    }
    const int rounds = series->sites.approximate ? SITE_ROUNDS : EXACT_ROUNDS;
    memcpy(fitting.residual, series->sites.value, fitting.cells * sizeof(double));
    smooth(&fitting);
    for (int round = 0; series->sites.approximate && round < rounds / 2; round++) {
        update_sites(&fitting);
        smooth(&fitting);
    }
    for (size_t cell = 0; cell < fitting.cells; cell++) {
        fitting.alone[cell] = series->forecasts.cavity[cell].variance;
    }
    if (!signals_find(series, fitting.latent, error)) {
        return false;
    }
    for (int round = 0; round < rounds; round++) {
        update_sites(&fitting);
        if (!walk_regress(series, fitting.level, fitting.residual, error)) {
            return false;
        }
        smooth(&fitting);
    }
    return finish(&fitting, error);
}

void series_free(Series *series) {
    blend_free(&series->levels);
    arena_free(&series->arena);
}
