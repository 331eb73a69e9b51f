#include "methods/joint/fit.h"

#include "methods/joint/component.h"
#include "methods/joint/evidence.h"
#include "stats/dense.h"

#include <string.h>

enum { STEPS = 12, MOST_WINDOWS = 16 };
/* Imagined observations that shrink a component's correlations, for each variable. */
static const double UNIT_PRIOR = 0.5;
static const double LAYER_PRIOR = 1.5;
static const double LAYER_LIKENESS = 0.8; /* of the units' correlations, for a layer's prior */
/* Over the number of values, the imagined steps that keep a short series' intervals open. */
static const double ANCHOR = 0.5;
/* Beside time effects, a few units that agree by chance would be left no variance of their own.
   This over the square of their number is added. More would blur smooth series, as of population.
 */
static const double FEW_UNITS_ANCHOR = 40;

/* The two sides of the likelihood's gradient in B_k: M_k sums K_k(t, s) times the block (t, s) of
   the precision, and N_k the same of the scores' outer product. */
typedef struct {
    Process expected;
    Process observed;
} Gradient;

typedef struct {
    const Grid *grid;
    const Timing *timing;
    Fit *fit;
    Window window;
    Evidence evidence;
    Effects effects[MOST_WINDOWS];
    size_t window_count;
    Band prior[MOST_LAYERS]; /* the precision of each layer's time effects */
    Band marginal;
    Band by_lag; /* only its first `variables` rows */
    Gradient of_units;
    Gradient of_layers[MOST_LAYERS];
    Band correlations;
    double *anchor;
    double *work;
} Fitting;

static void contract(const Fitting *fitting, Band matrix, double scale, Process *sums) {
    const Timing *const timing = fitting->timing;
    const size_t variables = timing->variables;
    const Band by_lag = fitting->by_lag;
    memset(by_lag.at, 0, variables * by_lag.stride * sizeof(double));
    for (size_t i = 0; i < matrix.size; i++) {
        const size_t first = i - i % variables;
        dense_add_scaled(band_row(matrix, i) + first, matrix.size - first, scale,
                         band_row(by_lag, i % variables));
    }
    for (size_t k = 0; k < timing->kernel_count; k++) {
        for (size_t lag = 0; lag < timing->window; lag++) {
            const double kernel = timing->kernel[k][lag] * (lag == 0 ? 0.5 : 1);
            for (size_t p = 0; p < variables; p++) {
                for (size_t q = 0; q < variables; q++) {
                    band_row(sums->component[k], p)[q] +=
                        kernel * (band_row(by_lag, p)[lag * variables + q] +
                                  band_row(by_lag, q)[lag * variables + p]);
                }
            }
        }
    }
}

/* Moves a group's time effects g to their posterior mean, with covariance V = (G + Q_g)^-1, and
   adds their part to the gradients. */
static void update_group(Fitting *fitting, size_t l, size_t group) {
    const Grid *const grid = fitting->grid;
    Evidence *const evidence = &fitting->evidence;
    const Band prior = fitting->prior[l];
    const size_t cells = prior.size;
    evidence_of_group(&fitting->window, &grid->layers[l], group, evidence);
    if (evidence->units == 0) {
        return;
    }
    /* Estimating g uses up G V G = G - (Q_g - Q_g V Q_g) of the units' information. */
    const double sharing = fmax((double)evidence->units, (double)grid->layer_count + 1);
    const double used = (double)evidence->units / (sharing * evidence->weight);
    contract(fitting, evidence->information, -used, &fitting->of_units.expected);

    const Band factor = evidence->information;
    band_add(factor, 0, prior, 1);
    band_factor(factor);
    double *const mean = effects_of_group(fitting->window.effects, grid, l, group);
    for (size_t cell = 0; cell < cells; cell++) {
        evidence->score[cell] -= band_row_times(prior, cell, mean);
    }
    band_solve(factor, evidence->score, 1);
    dense_add_scaled(evidence->score, cells, 1, mean);

    const Band marginal = fitting->marginal;
    double *const whitened = fitting->window.work[0];
    memcpy(marginal.at, prior.at, band_room(prior) * sizeof(double));
    memcpy(whitened, prior.at, band_room(prior) * sizeof(double));
    band_forward(factor, whitened, cells);
    band_add_gram(marginal, whitened, cells, -1);
    contract(fitting, marginal, 1, &fitting->of_layers[l].expected);
    contract(fitting, marginal, used, &fitting->of_units.expected);

    for (size_t cell = 0; cell < cells; cell++) {
        evidence->score[cell] = band_row_times(prior, cell, mean);
    }
    band_clear(marginal);
    band_add_gram(marginal, evidence->score, 1, 1);
    contract(fitting, marginal, 1, &fitting->of_layers[l].observed);
}

static void clear_gradient(const Timing *timing, const Gradient *gradient) {
    for (size_t k = 0; k < timing->kernel_count; k++) {
        band_clear(gradient->expected.component[k]);
        band_clear(gradient->observed.component[k]);
    }
}

static void find_gradients(Fitting *fitting) {
    const Grid *const grid = fitting->grid;
    const Timing *const timing = fitting->timing;
    Window *const window = &fitting->window;
    process_precision(&fitting->fit->units, timing, timing->window, window->precision.at,
                      window->work[0]);
    clear_gradient(timing, &fitting->of_units);
    for (size_t l = 0; l < grid->layer_count; l++) {
        process_precision(&fitting->fit->layers[l], timing, timing->window, fitting->prior[l].at,
                          window->work[0]);
        clear_gradient(timing, &fitting->of_layers[l]);
    }
    for (size_t w = 0; w < fitting->window_count; w++) {
        window->effects = &fitting->effects[w];
        window->stretch = window->effects->stretch;
        for (size_t l = 0; l < grid->layer_count; l++) {
            for (size_t group = 0; group < grid->layers[l].group_count; group++) {
                update_group(fitting, l, group);
            }
        }
        evidence_of_units(window, &fitting->evidence);
        contract(fitting, fitting->evidence.information, 1, &fitting->of_units.expected);
        contract(fitting, fitting->evidence.scatter, 1, &fitting->of_units.observed);
    }
}

/* The variance at which one kernel alone would explain the changes between periods. */
static double variance_for_step(const Fitting *fitting, size_t k, size_t p) {
    const double *const kernel = fitting->timing->kernel[k];
    return fitting->grid->step[p] / (2 * (kernel[0] - kernel[1]));
}

/* Weighs each component's correlations by the observations that it rests on. */
static void pool_correlations(const Fitting *fitting, Band pooled) {
    const Fit *const fit = fitting->fit;
    const size_t variables = pooled.size;
    double counts[MOST_KERNELS];
    double total = UNIT_PRIOR * (double)variables;
    for (size_t k = 0; k < fitting->timing->kernel_count; k++) {
        counts[k] = dense_dot(fit->units.component[k].at, fit->information.component[k].at,
                              variables * variables);
        counts[k] = fmax(counts[k], 0) / (double)variables;
        total += counts[k];
    }
    band_clear(pooled);
    for (size_t k = 0; k < fitting->timing->kernel_count; k++) {
        component_add_correlations(fit->units.component[k], counts[k] / total, pooled);
    }
}

/* The units' correlations lean towards those of all their components, and a layer's towards the
   units' in the same component. */
static void update_process(const Fitting *fitting, const Gradient *gradient, Process *process) {
    const Timing *const timing = fitting->timing;
    const size_t variables = timing->variables;
    const bool of_units = process == &fitting->fit->units;
    const ComponentPrior prior = {(of_units ? UNIT_PRIOR : LAYER_PRIOR) * (double)variables,
                                  fitting->correlations, fitting->anchor};
    double anchor = 0;
    if (of_units) {
        const double units = (double)fitting->grid->units;
        anchor = ANCHOR + (fitting->grid->layer_count > 0 ? FEW_UNITS_ANCHOR / (units * units) : 0);
        pool_correlations(fitting, prior.correlations);
    }
    for (size_t k = 0; k < timing->kernel_count; k++) {
        if (!of_units) {
            band_clear(prior.correlations);
            component_add_correlations(fitting->fit->units.component[k], LAYER_LIKENESS,
                                       prior.correlations);
        }
        for (size_t p = 0; p < variables; p++) {
            const double weight = anchor / ((double)fitting->grid->known[p] + 1);
            fitting->anchor[p] = k == KERNEL_WALK ? weight * variance_for_step(fitting, k, p) : 0;
        }
        component_update(process->component[k], gradient->expected.component[k],
                         gradient->observed.component[k], prior, fitting->work);
    }
}

static size_t count_known(const Grid *grid, Stretch stretch) {
    size_t count = 0;
    for (size_t unit = 0; unit < grid->units; unit++) {
        const size_t first = (unit * grid->periods + stretch.start) * grid->variables;
        for (size_t i = 0; i < stretch.length * grid->variables; i++) {
            count += grid->certainty[first + i] > 0;
        }
    }
    return count;
}

/* Of a very long panel, the fullest window in each of MOST_WINDOWS eras. */
static void choose_windows(Fitting *fitting, Arena *arena) {
    const size_t all = fitting->timing->window_count;
    fitting->window_count = all < MOST_WINDOWS ? all : MOST_WINDOWS;
    for (size_t era = 0; era < fitting->window_count; era++) {
        Stretch fullest = {0};
        size_t most = 0;
        for (size_t w = era * all / fitting->window_count;
             w < (era + 1) * all / fitting->window_count; w++) {
            const Stretch stretch = timing_window(fitting->timing, w);
            const size_t count = count_known(fitting->grid, stretch);
            if (count >= most) {
                most = count;
                fullest = stretch;
            }
        }
        fitting->effects[era] = effects_create(fitting->grid, fullest, arena);
    }
}

static void start_process(const Fitting *fitting, const Process *process) {
    for (size_t k = 0; k < fitting->timing->kernel_count; k++) {
        for (size_t p = 0; p < fitting->timing->variables; p++) {
            band_row(process->component[k], p)[p] =
                fmin(variance_for_step(fitting, k, p) / (double)fitting->timing->kernel_count,
                     LEVEL_VARIANCE);
        }
    }
}

static void allocate(Fitting *fitting, Arena *lasting, Arena *arena) {
    const Timing *const timing = fitting->timing;
    const size_t cells = timing->window * timing->variables;
    *fitting->fit = (Fit){.units = process_create(timing, lasting),
                          .information = process_create(timing, lasting)};
    fitting->of_units = (Gradient){fitting->fit->information, process_create(timing, arena)};
    for (size_t l = 0; l < fitting->grid->layer_count; l++) {
        fitting->fit->layers[l] = process_create(timing, lasting);
        fitting->of_layers[l] =
            (Gradient){process_create(timing, arena), process_create(timing, arena)};
        fitting->prior[l] = band_create(cells, cells, arena);
    }
    fitting->marginal = band_create(cells, cells, arena);
    fitting->by_lag =
        (Band){ARENA_ARRAY(arena, double, (timing->variables * cells)), cells, cells, cells};
    fitting->work = ARENA_ARRAY(arena, double, component_room(timing->variables));
    fitting->anchor = ARENA_ARRAY(arena, double, timing->variables);
    fitting->correlations = band_create(timing->variables, timing->variables, arena);
    choose_windows(fitting, arena);
    fitting->window = window_create(fitting->grid, timing, &fitting->evidence, arena);
}

bool fit_processes(const Grid *grid, const Timing *timing, const Observer *observer, Arena *arena,
                   Fit *fit, Error *error) {
    Arena scratch = {0};
    Fitting fitting = {grid, timing, fit};
    allocate(&fitting, arena, &scratch);
    bool ok = !scratch.failed && !arena->failed;
    if (ok) {
        start_process(&fitting, &fit->units);
        for (size_t l = 0; l < grid->layer_count; l++) {
            start_process(&fitting, &fit->layers[l]);
        }
    }
    bool cancelled = false;
    for (size_t step = 0; ok && !cancelled && step < STEPS; step++) {
        find_gradients(&fitting);
        update_process(&fitting, &fitting.of_units, &fit->units);
        for (size_t l = 0; l < grid->layer_count; l++) {
            update_process(&fitting, &fitting.of_layers[l], &fit->layers[l]);
        }
        cancelled = !observer_progress(observer, "steps", step + 1, STEPS);
    }
    ok = batch_free(fitting.window.batch) && ok;
    arena_free(&scratch);
    if (cancelled) {
        return error_cancelled(error);
    }
    return ok || error_memory(error);
}

bool fit_perturb(const Fit *fit, const Timing *timing, Random *random, Process *drawn) {
    Arena arena = {0};
    double *const work = ARENA_ARRAY(&arena, double, component_room(timing->variables));
    for (size_t k = 0; work != NULL && k < timing->kernel_count; k++) {
        component_draw(fit->units.component[k], fit->information.component[k],
                       UNIT_PRIOR * (double)timing->variables, random, drawn->component[k], work);
    }
    arena_free(&arena);
    return work != NULL;
}
