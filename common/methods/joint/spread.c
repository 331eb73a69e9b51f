#include "methods/joint/spread.h"

#include "stats/elementary.h"

#include <string.h>

static const double PRIOR_DF = 4;
/* In degrees of freedom: neighbouring errors are correlated, and their tails heavy. */
static const double ERROR_WORTH = 0.5;
/* About how many parameters a variable's fit uses up: of its own, and with each variable. */
static const double OWN_PARAMETERS = 12;
static const double PAIR_PARAMETERS = 2;
static const double PRIOR_SCATTER = 0.1; /* draws a slope towards 1 */
/* At the variance of this many steps, a series' own errors count half. */
static const double TRUSTED_STEPS = 2;

double spread_at(Spread spread, double steps) {
    const double trust = 1 / (1 + steps / TRUSTED_STEPS);
    return sqrt(trust * spread.scale * spread.scale + (1 - trust) * spread.usual * spread.usual);
}

typedef struct {
    double squares;
    double count;
    /* Of a dichotomy: sums of its values y, of their predictions m, and of m m and m y. */
    double y, m, mm, my;
} Errors;

static void add_prediction(const Grid *grid, size_t cell, double error, Errors *sum) {
    const size_t series = grid_series_of(grid, cell);
    const double y = grid->centre[series] + grid->size[series] * grid->value[cell];
    const double m = y - grid->size[series] * error;
    sum->y += y;
    sum->m += m;
    sum->mm += m * m;
    sum->my += m * y;
}

/* Left out, cell t has the error (Q_i z)_t / (Q_i)_tt, with variance 1 / (Q_i)_tt. */
static void add_errors(const Window *window, size_t unit, Residual *residual, double *whitened,
                       Errors *errors) {
    const Grid *const grid = window->grid;
    const Band precision = window->precision;
    const size_t cells = precision.size;
    const Holes *const holes = &residual->holes;
    residual_complete(residual, grid, window->effects, unit, window->stretch, true, precision);
    for (size_t a = 0; a < holes->count; a++) {
        memcpy(whitened + a * cells, band_row(precision, holes->cell[a]), cells * sizeof(double));
    }
    band_forward(holes->factor, whitened, cells);
    double *const left = whitened + holes->count * cells;
    for (size_t cell = 0; cell < cells; cell++) {
        left[cell] = band_row(precision, cell)[cell];
    }
    for (size_t a = 0; a < holes->count; a++) {
        for (size_t cell = 0; cell < cells; cell++) {
            left[cell] -= whitened[a * cells + cell] * whitened[a * cells + cell];
        }
    }
    for (size_t cell = 0; cell < cells; cell++) {
        /* A series' only value is predicted by nothing but the diffuse level. */
        if (residual->certainty[cell] == INFINITY && left[cell] > 2 / LEVEL_VARIANCE) {
            const double error =
                band_row_times(precision, cell, residual->value) / sqrt(left[cell]);
            Errors *const sum = &errors[cell % grid->variables];
            sum->squares += error * error;
            sum->count++;
            if (grid->dichotomy[cell % grid->variables]) {
                const size_t at =
                    (unit * grid->periods + window->stretch.start) * grid->variables + cell;
                add_prediction(grid, at, error / sqrt(left[cell]), sum);
            }
        }
    }
}

static bool gather_errors(Window window, const Timing *timing, Errors *errors) {
    const Grid *const grid = window.grid;
    const size_t cells = window.precision.size;
    bool failed = false;
#pragma omp parallel reduction(|| : failed) firstprivate(window)
    {
        Arena arena = {0};
        Residual residual = residual_create(cells, &arena);
        double *const whitened = ARENA_ARRAY(&arena, double, (cells + 1) * cells);
#pragma omp for schedule(dynamic)
        for (size_t unit = 0; unit < grid->units; unit++) {
            for (size_t w = 0; !arena.failed && w < timing->window_count; w++) {
                window.stretch = timing_window(timing, w);
                if (grid_has_data(grid, unit, window.stretch)) {
                    add_errors(&window, unit, &residual, whitened, errors + unit * grid->variables);
                }
            }
        }
        failed = !residual_free(&residual) || arena.failed;
        arena_free(&arena);
    }
    return !failed;
}

/* A series' variance is uncertain, so its errors are Student's. With many values they keep the
   model's variance on average: draws with more would weaken the relations between variables. */
static void shrink_variable(const Grid *grid, const Errors *errors, size_t p, Spread *spreads) {
    Errors all = {0};
    for (size_t series = p; series < grid->units * grid->variables; series += grid->variables) {
        all.squares += errors[series].squares;
        all.count += errors[series].count;
        all.y += errors[series].y;
        all.m += errors[series].m;
        all.mm += errors[series].mm;
        all.my += errors[series].my;
    }
    const double mean = all.y / fmax(all.count, 1);
    const double scatter = all.mm - all.m * all.m / fmax(all.count, 1);
    const double slope = (all.my - all.m * mean + PRIOR_SCATTER) / (scatter + PRIOR_SCATTER);
    const double pooled = (all.squares + PRIOR_DF) / (all.count + PRIOR_DF);
    /* The variances were fitted to these very errors, which matters if they are few. */
    const double parameters = OWN_PARAMETERS + PAIR_PARAMETERS * (double)grid->variables;
    const double doubt = sqrt(1 + parameters / (all.count + 2));
    for (size_t series = p; series < grid->units * grid->variables; series += grid->variables) {
        const Errors own = errors[series];
        const double df = PRIOR_DF + ERROR_WORTH * own.count;
        const double squares = PRIOR_DF + ERROR_WORTH * own.squares / pooled;
        const double usual = doubt * sqrt((df - 2) / df);
        spreads[series] = (Spread){usual * sqrt(squares / df), usual,
                                   fmax(fmin(df, all.count + 1), 2), mean, math_clamp(slope, 0, 1)};
    }
}

Spread *spreads_find(const Grid *grid, const Timing *timing, const Fit *fit, const Effects *effects,
                     Arena *arena) {
    const size_t series_count = grid->units * grid->variables;
    const size_t cells = timing->window * grid->variables;
    Spread *const spreads = ARENA_ARRAY(arena, Spread, series_count);
    Arena scratch = {0};
    Errors *const errors = ARENA_ARRAY(&scratch, Errors, series_count);
    double *const room = ARENA_ARRAY(&scratch, double, 2 * cells * cells);
    bool ok = !scratch.failed && spreads != NULL;
    if (ok) {
        const Band precision =
            process_precision(&fit->units, timing, timing->window, room, room + cells * cells);
        ok = gather_errors((Window){grid, effects, .precision = precision}, timing, errors);
    }
    for (size_t p = 0; ok && p < grid->variables; p++) {
        shrink_variable(grid, errors, p, spreads);
    }
    arena_free(&scratch);
    return ok ? spreads : NULL;
}
