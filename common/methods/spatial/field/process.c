#include "methods/spatial/field/process.h"

#include "methods/spatial/field/scoring.h"
#include "stats/dense.h"

#include <string.h>

enum { LIKELIHOOD_NEIGHBORS = 10, MOST_ROUNDS = 20, FIRST_PRIOR_ROUNDS = 3 };

/* The search ends when the log posterior rises by less than the first, and the sites move their
   units by less than the second, in standard deviations and in root mean square. */
static const double SETTLED_RISE = 0.5;
static const double SETTLED_SITES = 0.01;
static const double MOST_LEVERAGE = 0.9;
/* Of the values' variance: a floor for that of their residuals, which may all be 0. */
static const double LEAST_VARIANCE = 1e-12;

typedef struct {
    Process *process;
    UnitList sources; /* the units with a site, scattered */
    Kriging earlier;
    Scoring scoring;
    double *noise; /* the ground's */
    double *filtered;
    double *residual;
    double *loadings;
} Fitting;

static bool has_site(const Process *process, size_t unit) {
    return !isnan(process->sites.value[unit]);
}

static void load_sites(const Fitting *fitting) {
    const Process *const process = fitting->process;
    const Trend *const trend = process->trend;
    for (size_t i = 0; i < process->outcome->units; i++) {
        trend->rows[i * trend->stride + trend->columns] =
            has_site(process, i) ? process->sites.value[i] : 0;
        fitting->noise[i] =
            process->sites.noise[i] + (process->doubt != NULL ? process->doubt[i] : 0);
    }
}

static void find_residuals(const Fitting *fitting, const Coefficients *fit) {
    const Trend *const trend = fitting->process->trend;
    for (size_t k = 0; k < fitting->sources.count; k++) {
        const double *const row = trend->rows + fitting->sources.index[k] * trend->stride;
        fitting->residual[fitting->sources.index[k]] =
            row[trend->columns] - dense_dot(row, fit->beta, fit->columns);
    }
}

/* Of the residuals of a plain regression, less a share for the sites' own noise. */
static bool find_variance(const Fitting *fitting, double *variance, Error *error) {
    Process *const process = fitting->process;
    const size_t units = process->outcome->units;
    double *const ones = process->near.variance;
    for (size_t i = 0; i < units; i++) {
        ones[i] = has_site(process, i) ? 1 : INFINITY;
    }
    trend_gather(process->trend, process->trend->rows, ones, units);
    if (!coefficients_fit(process->trend, 0, &process->straight, error)) {
        return false;
    }
    find_residuals(fitting, &process->straight);
    const double count = (double)fitting->sources.count;
    const double all = dense_dot(fitting->residual, fitting->residual, units) /
                       (count - (double)process->trend->plain);
    double noise = 0;
    double squares = 0;
    for (size_t k = 0; k < fitting->sources.count; k++) {
        const uint32_t unit = fitting->sources.index[k];
        noise += process->sites.noise[unit] / count;
        squares += process->sites.value[unit] * process->sites.value[unit] / count;
    }
    *variance = fmax(all - noise, fmax(all, noise) / 8);
    *variance = fmax(*variance, LEAST_VARIANCE * LEAST_VARIANCE * (squares > 0 ? squares : 1));
    return true;
}

static bool find_stencils(Fitting *fitting, Arena *arena, Error *error) {
    Process *const process = fitting->process;
    const size_t units = process->outcome->units;
    uint32_t *const all = ARENA_ARRAY(arena, uint32_t, units);
    uint32_t *const sources = ARENA_ARRAY(arena, uint32_t, units);
    if (arena->failed) {
        return error_memory(error);
    }
    size_t count = 0;
    for (uint32_t i = 0; i < units; i++) {
        all[i] = sources[count] = i;
        count += has_site(process, i);
    }
    units_scatter(sources, count);
    fitting->sources = (UnitList){sources, count};
    const Place *const places = process->ground.places;
    Stencils earlier;
    Stencils near;
    return stencils_find(places, fitting->sources, fitting->sources, SOURCES_EARLIER,
                         LIKELIHOOD_NEIGHBORS, arena, &earlier, error) &&
           stencils_find(places, fitting->sources, (UnitList){all, units}, SOURCES_OTHERS,
                         PROCESS_NEIGHBORS, arena, &near, error) &&
           kriging_create(earlier, arena, &fitting->earlier, error) &&
           kriging_create(near, arena, &process->near, error);
}

static bool start(Fitting *fitting, Arena *arena, Error *error) {
    Process *const process = fitting->process;
    const Outcome *const outcome = process->outcome;
    const Trend *const trend = process->trend;
    const size_t units = outcome->units;
    double *const imprecision = ARENA_ARRAY(arena, double, units);
    fitting->noise = ARENA_ARRAY(arena, double, units);
    fitting->filtered = ARENA_ARRAY(arena, double, (units * trend->stride));
    fitting->residual = ARENA_ARRAY(arena, double, units);
    fitting->loadings = ARENA_ARRAY(arena, double, trend->columns);
    process->cavity = ARENA_ARRAY(arena, Normal, units);
    process->ground.imprecision = imprecision;
    process->ground.noise = fitting->noise;
    if (!sites_create(outcome, arena, &process->sites, error) ||
        !coefficients_create(trend->plain, arena, &process->straight, error) ||
        !coefficients_create(trend->columns, arena, &process->bent, error) ||
        !find_stencils(fitting, arena, error)) {
        return false;
    }
    Magnitudes magnitudes = {.spread = places_spread(process->ground.places, units),
                             .sampling = outcome->precision != NULL};
    outcome_imprecision(outcome, imprecision);
    load_sites(fitting);
    return find_variance(fitting, &magnitudes.variance, error) &&
           scoring_create(&process->ground, &fitting->earlier, magnitudes, arena, &fitting->scoring,
                          error);
}

/* Generalised least squares, on Vecchia's conditionals. */
static bool regress(Fitting *fitting, int prior_rounds, Error *error) {
    Process *const process = fitting->process;
    const Trend *const trend = process->trend;
    process->covariance = scoring_covariance(&fitting->scoring);
    kriging_filter(&fitting->earlier, trend->rows, trend->stride, fitting->filtered);
    trend_gather(trend, fitting->filtered, fitting->earlier.variance, fitting->sources.count);
    if (!coefficients_fit(trend, prior_rounds, &process->bent, error) ||
        !coefficients_fit(trend, 0, &process->straight, error)) {
        return false;
    }
    process->fit = coefficients_choose(&process->straight, &process->bent);
    return true;
}

/* Kriging leaves a unit out of its own prediction, and its leverage takes it out of the trend. */
static void find_cavities(const Fitting *fitting) {
    const Process *const process = fitting->process;
    const Trend *const trend = process->trend;
    const Coefficients *const coefficients = process->fit;
    kriging_solve(&process->ground, &process->covariance, &process->near);
    kriging_filter(&process->near, trend->rows, trend->stride, fitting->filtered);
    for (size_t i = 0; i < process->outcome->units; i++) {
        const double *const row = fitting->filtered + i * trend->stride;
        const double own = trend->rows[i * trend->stride + trend->columns];
        const double miss =
            row[trend->columns] - dense_dot(row, coefficients->beta, coefficients->columns);
        const double variance = process->near.variance[i];
        const double of_trend = coefficients_loadings(coefficients, row, fitting->loadings);
        const double leverage = has_site(process, i) ? fmin(of_trend / variance, MOST_LEVERAGE) : 0;
        const double latent = fmax(variance - process->sites.noise[i], LEAST_VARIANCE * variance);
        process->cavity[i] =
            (Normal){own - miss / (1 - leverage), latent + of_trend / (1 - leverage)};
    }
}

/* Gives how far they moved. */
static double update_sites(const Fitting *fitting) {
    const Process *const process = fitting->process;
    find_cavities(fitting);
    double squares = 0;
    for (size_t i = 0; i < process->outcome->units; i++) {
        const double move = site_update(process->outcome, i, process->cavity[i], &process->sites);
        squares += move * move;
    }
    load_sites(fitting);
    return sqrt(squares / (double)fitting->sources.count);
}

bool process_fit(Process *process, const Observer *observer, Arena *arena, Error *error) {
    Fitting fitting = {.process = process};
    if (!start(&fitting, arena, error) || !regress(&fitting, FIRST_PRIOR_ROUNDS, error)) {
        return false;
    }
    bool settled = false;
    for (size_t round = 0; !settled && round < MOST_ROUNDS; round++) {
        if (!observer_progress(observer, "rounds", round, 0)) {
            return error_cancelled(error);
        }
        const double move = process->sites.approximate ? update_sites(&fitting) : 0;
        find_residuals(&fitting, process->fit);
        const double rise = scoring_step(&fitting.scoring, fitting.residual);
        settled = rise < SETTLED_RISE && move < SETTLED_SITES;
        if (!regress(&fitting, 0, error)) {
            return false;
        }
    }
    process->sill_doubt = fitting.scoring.sill_doubt;
    find_cavities(&fitting);
    return true;
}
