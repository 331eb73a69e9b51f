#include "methods/hier/season.h"

#include "stats/dense.h"
#include "stats/elementary.h"

#include <string.h>

/* The model is level[t] = profile[phase of t] + a random walk with drift. The profile's entries
   are independent normals, whose variance is chosen by marginal likelihood among these multiples of
   a step's variance, or is 0. */
static const double VARIANCE_RATIOS[] = {0.1, 1, 10, 100, 10000};

/* The normal equations of the changes between neighbouring observations, less their drifts. */
typedef struct {
    size_t phases;
    double period;
    double *gram;
    double *cross;
    double square;
    double changes;
    double *factor; /* scratch */
    double *trial;
    double *profile; /* the result */
} System;

static size_t phase_of(const System *system, const HierSeries *series, size_t cell) {
    const double index = rint(hier_time(series, cell) / system->period);
    const double phases = (double)system->phases;
    return (size_t)(index - phases * floor(index / phases));
}

static void system_clear(System *system) {
    memset(system->gram, 0, system->phases * system->phases * sizeof(double));
    memset(system->cross, 0, system->phases * sizeof(double));
    system->square = 0;
    system->changes = 0;
}

/* Adds weight * x x' and so on, where x is +1 at the phase `to` and -1 at the phase `from`. */
static void add_change(System *system, size_t from, size_t to, double change, double weight) {
    const size_t n = system->phases;
    system->gram[from * n + from] += weight;
    system->gram[to * n + to] += weight;
    system->gram[from * n + to] -= weight;
    system->gram[to * n + from] -= weight;
    system->cross[to] += weight * change;
    system->cross[from] -= weight * change;
    system->square += weight * change * change;
}

/* The drift is removed by taking away the change from the first observation to the last. */
static void add_series(System *system, const HierSeries *series, const HierScale *scale) {
    size_t first = SIZE_MAX;
    size_t last = SIZE_MAX;
    double first_level = 0;
    double last_level = 0;
    for (size_t cell = 0; cell < series->cells; cell++) {
        if (isnan(series->observed[cell])) {
            continue;
        }
        const double level = hier_level(scale, cell, series->observed[cell]);
        if (first == SIZE_MAX) {
            first = cell;
            first_level = level;
        } else {
            add_change(system, phase_of(system, series, last), phase_of(system, series, cell),
                       level - last_level, 1 / (hier_time(series, cell) - hier_time(series, last)));
            system->changes++;
        }
        last = cell;
        last_level = level;
    }
    if (last != first) {
        add_change(system, phase_of(system, series, first), phase_of(system, series, last),
                   last_level - first_level,
                   -1 / (hier_time(series, last) - hier_time(series, first)));
        system->changes--;
    }
}

/* Minus twice the log marginal likelihood, up to a constant; the profile is left in `trial`. */
static double try_ratio(System *system, double ratio) {
    const size_t n = system->phases;
    const double ridge = 1 / (ratio * system->period);
    memcpy(system->factor, system->gram, n * n * sizeof(double));
    memcpy(system->trial, system->cross, n * sizeof(double));
    for (size_t i = 0; i < n; i++) {
        system->factor[i * n + i] += ridge;
    }
    if (!dense_cholesky(system->factor, n)) {
        return INFINITY;
    }
    dense_cholesky_solve(system->factor, n, system->trial);
    const double left = system->square - dense_dot(system->trial, system->cross, n);
    return system->changes * math_log(left) + dense_log_determinant(system->factor, n) -
           (double)n * math_log(ridge);
}

/* Gives the mean leverage of a change, which is 0 if there is no season. */
static double solve(System *system) {
    const size_t n = system->phases;
    memset(system->profile, 0, n * sizeof(double));
    /* A season must be seen twice. */
    if (system->changes <= (double)n || !(system->square > 0)) {
        return 0;
    }
    double best = system->changes * math_log(system->square);
    double leverage = 0;
    for (size_t i = 0; i < sizeof VARIANCE_RATIOS / sizeof *VARIANCE_RATIOS; i++) {
        const double cost = try_ratio(system, VARIANCE_RATIOS[i]);
        if (cost < best) {
            /* A phase enters two changes in each cycle. */
            const double information = 2 * VARIANCE_RATIOS[i] * system->changes / (double)n;
            leverage = (double)(n - 1) / system->changes * information / (1 + information);
            best = cost;
            memcpy(system->profile, system->trial, n * sizeof(double));
        }
    }
    return leverage;
}

static void add_profile(const System *system, const HierSeries *series, double *season) {
    for (size_t cell = 0; cell < series->cells; cell++) {
        season[cell] += system->profile[phase_of(system, series, cell)];
    }
}

bool hier_seasons_fit(HierSample sample, const uint32_t *members, size_t count,
                      const HierScaling *scaling, Arena *arena, HierScale *scales) {
    const size_t n = scaling->season;
    System system = {n,
                     scaling->period,
                     ARENA_ARRAY(arena, double, n *n),
                     ARENA_ARRAY(arena, double, n),
                     .factor = ARENA_ARRAY(arena, double, n *n),
                     .trial = ARENA_ARRAY(arena, double, n),
                     .profile = ARENA_ARRAY(arena, double, n)};
    double **const seasons = ARENA_ARRAY(arena, double *, count);
    for (size_t m = 0; m < count && !arena->failed; m++) {
        seasons[m] = ARENA_ARRAY(arena, double, sample.series[members[m]].cells);
        add_series(&system, &sample.series[members[m]], &scales[members[m]]);
    }
    if (arena->failed) {
        return false;
    }
    const double shared = count > 1 ? solve(&system) : 0;
    for (size_t m = 0; m < count; m++) {
        add_profile(&system, &sample.series[members[m]], seasons[m]);
        scales[members[m]].season = seasons[m];
    }
    for (size_t m = 0; m < count; m++) {
        system_clear(&system);
        add_series(&system, &sample.series[members[m]], &scales[members[m]]);
        const double leverage = fmax(solve(&system), shared);
        add_profile(&system, &sample.series[members[m]], seasons[m]);
        /* Errors in the sample have the variance 1 - h, and those outside it 1 + h. */
        scales[members[m]].doubt = sqrt((1 + leverage) / (1 - leverage));
    }
    return true;
}
