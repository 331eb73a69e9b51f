/* Errors beyond the ends of series can grow faster than the fitted process says, as where series
   are quiet for years and then leap. Hiding known ends shows by how much. */
#include "methods/joint/model.h"

#include "stats/elementary.h"
#include "stats/order.h"
#include "stats/special.h"

#include <string.h>

enum { MOST_TRIALS = 256, PRIOR_TRIALS = 20 };
static const double COVERED = 0.9;
static const double FEW = 0.1;         /* imagined changes of the series' usual size */
static const double QUIETEST = 0.25;   /* as a part of the usual scale */
static const double MOST_HIDDEN = 0.7; /* of a series */

typedef struct {
    const Model *model;
    Band precision; /* of a window */
    Residual residual;
    double *truth;  /* by cell of the window: z if it is hidden */
    size_t *beyond; /* likewise, the periods from the part that is kept; otherwise 0 */
    double *needs;  /* by variable and check: the growth that would just have covered it */
    size_t room;    /* for one variable's checks */
    size_t *checks; /* by variable */
    size_t *trials;
    double *calm; /* by variable: how the series' scale would change without the hidden part */
} Trial;

/* What the growth multiplies. A quiet series gains the most, since it need not stay so. */
static double exposure(const Grid *grid, size_t series, double calm, double beyond) {
    const double scale = calm * grid->size[series] * grid->volatility[series];
    return math_log1p(beyond) / fmax(scale / grid->measure[series % grid->variables], QUIETEST);
}

double horizon_widening(const Model *model, size_t cell) {
    const Grid *const grid = &model->grid;
    const double growth = model->scalings[cell % grid->variables].growth;
    if (growth == 0) {
        return 1;
    }
    const size_t series = grid_series_of(grid, cell);
    const Stretch extent = grid->extent[series];
    const double period = (double)(cell / grid->variables % grid->periods);
    const double beyond =
        fmax((double)extent.start - period, period + 1 - (double)(extent.start + extent.length));
    return beyond > 0 ? 1 + growth * exposure(grid, series, 1, beyond) : 1;
}

/* Of the gaps beyond the ends of series, the share that lie before the start; NAN if none do. */
static double share_before(const Grid *grid) {
    double before = 0;
    double all = 0;
    for (size_t series = 0; series < grid->units * grid->variables; series++) {
        if (!grid_is_empty(grid, series)) {
            before += (double)grid->extent[series].start;
            all += (double)(grid->periods - grid->extent[series].length);
        }
    }
    return all > 0 ? before / all : NAN;
}

/* Of the changes between a series' reported values. */
typedef struct {
    double squares;
    double count;
} Changes;

static Changes changes_of(const Trial *trial, size_t p) {
    const Residual *const residual = &trial->residual;
    Changes changes = {0};
    double last = NAN;
    for (size_t cell = p; cell < trial->precision.size; cell += trial->model->grid.variables) {
        if (residual->certainty[cell] == INFINITY) {
            const double change = residual->value[cell] - last;
            changes.squares += isnan(last) ? 0 : change * change;
            changes.count += !isnan(last);
            last = residual->value[cell];
        }
    }
    return changes;
}

static void hide_end(Trial *trial, size_t p, bool early, double share) {
    const Grid *const grid = &trial->model->grid;
    const size_t length = trial->model->timing.window;
    double *const certainty = trial->residual.certainty;
    const Changes all = changes_of(trial, p);
    const size_t hidden = (size_t)(share * (all.count + 1));
    if (hidden == 0 || all.squares == 0) {
        return;
    }
    trial->trials[p]++;
    for (size_t i = 0, edge = 0, kept = (size_t)all.count + 1 - hidden; i < length; i++) {
        const size_t cell = (early ? length - 1 - i : i) * grid->variables + p;
        if (kept > 0) {
            kept -= certainty[cell] == INFINITY;
            edge = i;
        } else {
            trial->beyond[cell] = certainty[cell] == INFINITY ? i - edge : 0;
            trial->truth[cell] = trial->residual.value[cell];
            certainty[cell] = 0;
        }
    }
    /* The series' scale was fitted to the hidden part too. */
    const Changes rest = changes_of(trial, p);
    const double ratio = (rest.squares * all.count / all.squares + FEW) / (rest.count + FEW);
    trial->calm[p] = math_exp(grid->adaptation[p] * math_log(ratio) / 2);
}

static void add_checks(Trial *trial, size_t series, size_t p) {
    const Grid *const grid = &trial->model->grid;
    const Holes *const holes = &trial->residual.holes;
    const Spread spread = trial->model->spreads[series];
    double student = 0;
    for (size_t a = 0; a < holes->count; a++) {
        const size_t cell = holes->cell[a];
        if (trial->beyond[cell] > 0 && cell % grid->variables == p) {
            student = student > 0 ? student : student_quantile((1 + COVERED) / 2, spread.df);
            const double variance = band_row(holes->covariance, a)[a];
            const double reach = student * sqrt(variance) * trial->calm[p] *
                                 spread_at(spread, variance / grid->step[p]);
            const double miss = fabs(trial->truth[cell] - trial->residual.value[cell]) / reach;
            trial->needs[p * trial->room + trial->checks[p]++] =
                (miss - 1) / exposure(grid, series, trial->calm[p], (double)trial->beyond[cell]);
        }
    }
}

static void check_unit(Trial *trial, size_t unit, bool early, Random *random) {
    const Model *const model = trial->model;
    const Grid *const grid = &model->grid;
    const Stretch span = grid->span[unit];
    const size_t length = model->timing.window;
    const size_t end = span.start + span.length;
    Stretch window = {early ? span.start : end - (end < length ? end : length), length};
    window.start = window.start + length > grid->periods ? grid->periods - length : window.start;
    Residual *const residual = &trial->residual;
    residual_read(residual, grid, &model->time_effects.effects, unit, window, true);
    memset(trial->beyond, 0, trial->precision.size * sizeof *trial->beyond);
    for (size_t p = 0; p < grid->variables; p++) {
        const double share = MOST_HIDDEN * random_uniform(random);
        if (!grid->dichotomy[p] && (grid->variables == 1 || random_bits(random) % 2 == 0)) {
            hide_end(trial, p, early, share);
        }
    }
    const Holes *const holes = &residual->holes;
    holes_factor(&residual->holes, trial->precision, residual->certainty);
    holes_fill(holes, trial->precision, residual->value);
    holes_invert(holes);
    for (size_t p = 0; p < grid->variables; p++) {
        add_checks(trial, unit * grid->variables + p, p);
    }
}

bool horizons_fit(const Model *model) {
    const Grid *const grid = &model->grid;
    const double before = share_before(grid);
    if (isnan(before)) {
        return true;
    }
    const size_t count = grid->units < MOST_TRIALS ? grid->units : MOST_TRIALS;
    const size_t length = model->timing.window;
    const size_t cells = length * grid->variables;
    Arena arena = {0};
    Trial trial = {model,
                   .residual = residual_create(cells, &arena),
                   .truth = ARENA_ARRAY(&arena, double, cells),
                   .beyond = ARENA_ARRAY(&arena, size_t, cells),
                   .needs = ARENA_ARRAY(&arena, double, (count * cells)),
                   .room = count * length,
                   .checks = ARENA_ARRAY(&arena, size_t, grid->variables),
                   .trials = ARENA_ARRAY(&arena, size_t, grid->variables),
                   .calm = ARENA_ARRAY(&arena, double, grid->variables)};
    double *const room = ARENA_ARRAY(&arena, double, 2 * cells * cells);
    if (!arena.failed) {
        trial.precision = process_precision(&model->fit.units, &model->timing, length, room,
                                            room + cells * cells);
        Random random = random_start(0, "joint horizons", 0, 0, 0);
        for (size_t i = 0; i < count; i++) {
            check_unit(&trial, i * grid->units / count, random_uniform(&random) < before, &random);
        }
    }
    for (size_t p = 0; !arena.failed && p < grid->variables; p++) {
        if (trial.checks[p] > 0) {
            const double trials = (double)trial.trials[p];
            const double need =
                order_quantile(trial.needs + p * trial.room, trial.checks[p], COVERED);
            model->scalings[p].growth = trials / (trials + PRIOR_TRIALS) * math_clamp(need, 0, 1);
        }
    }
    const bool ok = residual_free(&trial.residual) && !arena.failed;
    arena_free(&arena);
    return ok;
}
